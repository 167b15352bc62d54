#include "bench/harness/csv.h"

#include <string.h>

static const char FORMULA_PREFIXES[] = "=+-@\t\r";

void csv_write_text(FILE *file, const char *text) {
    const char *quote = strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    fprintf(file, "%s%s", quote, strspn(text, FORMULA_PREFIXES) > 0 ? "'" : "");
    for (; *text; text++) {
        fprintf(file, "%s%c", *text == '"' ? "\"" : "", *text);
    }
    fputs(quote, file);
}

/// Copies the quoted text at the cursor to `*end`, unescaped. Returns false if it has no closing
/// quote.
static bool read_quoted_text(csv_reader *reader, char **end) {
    for (char *cursor = reader->cursor + 1; *cursor; cursor++) {
        if (*cursor == '"' && *++cursor != '"') {
            reader->cursor = cursor;
            return true;
        }
        reader->lines_read += *cursor == '\n';
        *(*end)++ = *cursor;
    }
    return false;
}

thl_status csv_read_record(csv_reader *reader, csv_record *record, thl_error *error) {
    *record = (csv_record){.line = ++reader->lines_read};
    const char terminators[] = {reader->separator, '\r', '\n', 0};
    char terminator = reader->separator;
    while (terminator == reader->separator) {
        THL_REQUIRE(record->count < CSV_MAX_FIELDS, error, "line %u has more than %d columns",
                    record->line, CSV_MAX_FIELDS);
        reader->cursor += strspn(reader->cursor, " ");
        char *const field = reader->cursor;
        char *end = field;
        THL_REQUIRE(*field != '"' || read_quoted_text(reader, &end), error,
                    "line %u opens a quote that is never closed", record->line);
        while (!strchr(terminators, *reader->cursor)) {
            *end++ = *reader->cursor++;
        }
        terminator = *reader->cursor;
        reader->cursor += (terminator != 0) + (terminator == '\r' && reader->cursor[1] == '\n');
        while (end > field && end[-1] == ' ') {
            end--;
        }
        *end = 0;
        // Remove the formula escape. Some spreadsheets keep it when they save, and others drop it.
        const bool is_escaped = *field == '\'' && strspn(field + 1, FORMULA_PREFIXES) > 0;
        record->fields[record->count++] = field + is_escaped;
    }
    return THL_OK;
}
