#include "bench/harness/result_file.h"

#include "bench/harness/csv.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static constexpr int MAX_BYTES = 16 << 20;
static constexpr int MAX_ROWS = 20000;

typedef enum column_id {
    COLUMN_NAME,
    COLUMN_SIZE,
    COLUMN_VARIANT,
    COLUMN_MEDIAN,
    COLUMN_P99,
    COLUMN_MAX,
    COLUMN_LOW, ///< This column and the following ones are optional.
    COLUMN_HIGH,
    COLUMN_SAMPLES,
    COLUMN_UNIT,
    COLUMN_SETUP,
    COLUMN_COUNT,
} column_id;

static const char *const COLUMN_NAMES[COLUMN_COUNT] = {"name",    "size",   "variant", "median_us",
                                                       "p99_us",  "max_us", "low_us",  "high_us",
                                                       "samples", "unit",   "setup"};

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const char DIGITS[] = "0123456789";

void result_file_write_header(FILE *file) {
    for (int i = 0; i < COLUMN_COUNT; i++) {
        fprintf(file, "%s%c", COLUMN_NAMES[i], i + 1 < COLUMN_COUNT ? ',' : '\n');
    }
}

void result_file_write_group(FILE *file, const report_group *group) {
    for (const report_row *row = group->rows; row < group->rows + group->row_count; row++) {
        if (row->kind == ROW_MISSING) {
            continue;
        }
        const sample_stats *stats = &row->stats;
        fprintf(file, "%s,", group->benchmark);
        csv_write_text(file, group->size);
        fprintf(file, ",%s,%.4f,%.4f,%.4f,%.4f,%.4f,%u,%s,", row->variant, stats->median,
                stats->p99, stats->max, stats->low, stats->high, stats->count,
                row->kind == ROW_TICKS ? "ticks" : "us");
        csv_write_text(file, group->setup);
        fputc('\n', file);
    }
}

typedef struct table_parser {
    csv_reader reader;
    csv_record header, record;
    uint32_t field_indices[COLUMN_COUNT]; ///< By column; CSV_MAX_FIELDS if absent.
    char decimal_mark;                    ///< 0 until a number contains one.
    bool decimal_mark_confirmed;
    /// Describes the first number whose mark may be a thousands separator.
    thl_error ambiguity_error;
} table_parser;

static thl_status read_whole_file(result_file *file, const char *path, thl_error *error) {
    file->text = calloc(MAX_BYTES + 1, 1);
    file->rows = calloc(MAX_ROWS, sizeof *file->rows);
    if (!file->text || !file->rows) {
        return THL_OUT_OF_MEMORY(error, "the results");
    }
    FILE *stream = fopen(path, "rb");
    const size_t size = stream ? fread(file->text, 1, MAX_BYTES, stream) : 0;
    if (!stream || (ferror(stream) | fclose(stream))) {
        return THL_FAIL(error, THL_ERROR_FILE, "%s", strerror(errno));
    }
    THL_REQUIRE(strlen(file->text) == size, error,
                "it is UTF-16 or a workbook; save it as CSV in UTF-8");
    THL_REQUIRE(size < MAX_BYTES, error, "it is larger than %d MB", MAX_BYTES >> 20);
    // Concatenated files may each have a byte order mark.
    for (char *mark = file->text; (mark = strstr(mark, BYTE_ORDER_MARK));) {
        memset(mark, ' ', strlen(BYTE_ORDER_MARK));
    }
    return THL_OK;
}

static uint32_t find_column(const csv_record *record, column_id column) {
    for (uint32_t i = 0; i < record->count; i++) {
        if (strcasecmp(record->fields[i], COLUMN_NAMES[column]) == 0) {
            return i;
        }
    }
    return CSV_MAX_FIELDS;
}

/// Skips title lines up to the first that names the median column, and detects the separator from
/// that line.
static thl_status find_header(csv_reader *reader, thl_error *error) {
    const char *column_name = COLUMN_NAMES[COLUMN_MEDIAN];
    const char *cursor = reader->cursor;
    for (; *cursor && strncasecmp(cursor, column_name, strlen(column_name)) != 0; cursor++) {
        if (*cursor == '\n' || (*cursor == '\r' && cursor[1] != '\n')) {
            reader->cursor += cursor + 1 - reader->cursor;
            reader->lines_read++;
        }
    }
    THL_REQUIRE(*cursor, error, "no column is called %s; give a file that --csv wrote",
                column_name);
    reader->separator = reader->cursor[strcspn(reader->cursor, ",;\t\r\n")];
    THL_REQUIRE(strspn((char[]){reader->separator, 0}, ",;\t") > 0, error,
                "line %u has no comma, semicolon or tab between its columns",
                reader->lines_read + 1);
    return THL_OK;
}

static thl_status parse_header(table_parser *parser, thl_error *error) {
    parser->header = parser->record;
    for (column_id i = COLUMN_NAME; i < COLUMN_COUNT; i++) {
        parser->field_indices[i] = find_column(&parser->header, i);
        THL_REQUIRE(i >= COLUMN_LOW || parser->field_indices[i] < CSV_MAX_FIELDS, error,
                    "line %u has no column called %s", parser->header.line, COLUMN_NAMES[i]);
    }
    return THL_OK;
}

static const char *get_field(const table_parser *parser, column_id column) {
    const uint32_t field_index = parser->field_indices[column];
    return field_index < parser->record.count ? parser->record.fields[field_index] : "";
}

/// A file uses either decimal points or decimal commas. One number whose mark cannot be a thousands
/// separator confirms which.
static thl_status check_decimal_mark(table_parser *parser, const char *text, const char *mark,
                                     thl_error *error) {
    THL_REQUIRE(!parser->decimal_mark || parser->decimal_mark == *mark, error,
                "line %u has \"%.40s\", but an earlier number has '%c'; use one decimal mark, and "
                "none for thousands",
                parser->record.line, text, parser->decimal_mark);
    parser->decimal_mark = *mark;
    const bool may_be_thousands = strspn(mark + 1, DIGITS) == 3 && !mark[4] && mark - text <= 3 &&
                                  *text != '0' && (*mark == ',' || parser->reader.separator != ',');
    parser->decimal_mark_confirmed |= !may_be_thousands;
    if (may_be_thousands && parser->ambiguity_error.status == THL_OK) {
        thl_set_error(&parser->ambiguity_error, THL_ERROR_ARGUMENT,
                      "line %u has \"%s\", which may be thousands or a fraction; save the times "
                      "with four decimals",
                      parser->record.line, text);
    }
    return THL_OK;
}

/// Leaves `*value` unchanged if the file has no such column.
static thl_status parse_number(table_parser *parser, column_id column, double *value,
                               thl_error *error) {
    if (parser->field_indices[column] == CSV_MAX_FIELDS) {
        return THL_OK;
    }
    const char *text = get_field(parser, column);
    const char *mark = strpbrk(text, ".,");
    char normalized[64];
    const size_t length = (size_t)snprintf(normalized, sizeof normalized, "%s", text);
    if (mark && length < sizeof normalized) {
        normalized[mark - text] = '.';
    }
    char *end = nullptr;
    *value = strtod(normalized, &end);
    THL_REQUIRE(end != normalized && end == normalized + length && isfinite(*value) && *value >= 0,
                error,
                "line %u has \"%.40s\" for %s, which needs a plain number from 0 up, with no unit "
                "or thousands mark",
                parser->record.line, text, COLUMN_NAMES[column]);
    return mark ? check_decimal_mark(parser, text, mark, error) : THL_OK;
}

static thl_status parse_row(table_parser *parser, result_row *row, thl_error *error) {
    const uint32_t line = parser->record.line;
    uint32_t count = parser->record.count;
    while (count > parser->header.count && !*parser->record.fields[count - 1]) {
        count--;
    }
    THL_REQUIRE(count <= parser->header.count, error,
                "line %u has %u columns, and the header %u; decimal commas need quotes, or "
                "semicolons between the columns",
                line, count, parser->header.count);
    *row = (result_row){.name = get_field(parser, COLUMN_NAME),
                        .size = get_field(parser, COLUMN_SIZE),
                        .variant = get_field(parser, COLUMN_VARIANT),
                        .setup = get_field(parser, COLUMN_SETUP),
                        .is_ticks = strcasecmp(get_field(parser, COLUMN_UNIT), "ticks") == 0,
                        .sample_count = 1};
    THL_REQUIRE(*row->name && *row->size && *row->variant, error,
                "line %u lacks its name, size or variant", line);
    THL_TRY(parse_number(parser, COLUMN_MEDIAN, &row->median, error));
    row->low = row->high = row->median;
    THL_TRY(parse_number(parser, COLUMN_P99, &row->p99, error));
    THL_TRY(parse_number(parser, COLUMN_LOW, &row->low, error));
    THL_TRY(parse_number(parser, COLUMN_HIGH, &row->high, error));
    THL_REQUIRE(row->low <= row->median && row->median <= row->high, error,
                "line %u has a median that is not between its low_us and high_us", line);
    return parse_number(parser, COLUMN_SAMPLES, &row->sample_count, error);
}

static bool is_blank(const csv_record *record) {
    bool blank = true;
    for (uint32_t i = 0; i < record->count; i++) {
        blank &= !*record->fields[i];
    }
    return blank;
}

thl_status result_file_read(result_file *file, const char *path, thl_error *error) {
    *file = (result_file){};
    THL_TRY(read_whole_file(file, path, error));
    table_parser parser = {.reader = {.cursor = file->text}};
    THL_TRY(find_header(&parser.reader, error));
    while (*parser.reader.cursor) {
        THL_TRY(csv_read_record(&parser.reader, &parser.record, error));
        if (parser.header.count == 0 ||
            find_column(&parser.record, COLUMN_MEDIAN) < CSV_MAX_FIELDS) {
            THL_TRY(parse_header(&parser, error));
        } else if (!is_blank(&parser.record)) {
            THL_REQUIRE(file->count < MAX_ROWS, error, "it has more than %d rows", MAX_ROWS);
            THL_TRY(parse_row(&parser, &file->rows[file->count++], error));
        }
    }
    THL_REQUIRE(file->count > 0, error, "it has a header, but no results");
    THL_REQUIRE(parser.decimal_mark_confirmed || !parser.decimal_mark, error, "%s",
                parser.ambiguity_error.message);
    return THL_OK;
}

void result_file_release(result_file *file) {
    free(file->text);
    free(file->rows);
}
