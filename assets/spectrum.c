// Parses a wave spectrum from delimited text, as exported by spreadsheets and scripts.
#include "assets/file.h"
#include "assets/text.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/error.h"
#include "sim/core/memory.h"

#include <ctype.h>
#include <errno.h>
#include <tidehaul/assets.h>

static constexpr int MAX_LINE_BYTES = 1024;

typedef struct spectrum_reader {
    const thl_allocator *allocator;
    uint32_t line_number;
    // These three describe the last header line before the data rows.
    uint32_t header_line;
    const char *header_error; ///< Why the header is invalid, or nullptr.
    bool density_first;

    char decimal_mark; ///< '.' or ',', or 0 until a number contains one.
    THL_ARRAY(thl_spectrum_row) rows;
    uint32_t row_count;
} spectrum_reader;

/// The non-empty fields of a line. `count` includes all; only the first two are stored.
typedef struct line_fields {
    char *text[2];
    uint32_t count;
} line_fields;

#define FAIL_AT_LINE(reader, error, format, ...)                                                   \
    THL_FAIL(error, THL_ERROR_FILE, "line %u of the spectrum: " format, (reader)->line_number,     \
             __VA_ARGS__)

/// Returns whether only spaces separate the fields, in which case any comma is a decimal mark.
static bool is_space_separated(const char *line) {
    const char *first = line + strspn(line, " ");
    const char *gap = first + strcspn(first, " ");
    const char *second = gap + strspn(gap, " ");
    return *second && *second != ',' && gap[-1] != ',';
}

static line_fields split_fields(char *line) {
    const char *separators = ",";
    if (strpbrk(line, ";\t")) {
        separators = ";\t";
    } else if (is_space_separated(line)) {
        separators = " ";
    }
    line_fields fields = {};
    bool quoted = false;
    for (char *start = line, *cursor = line; start; cursor++) {
        quoted ^= *cursor == '"';
        if (*cursor && (quoted || !strchr(separators, *cursor))) {
            continue;
        }
        char *next = *cursor ? cursor + 1 : nullptr;
        char *end = cursor;
        while (end > start && strchr(" \"", end[-1])) {
            end--;
        }
        *end = 0;
        start += strspn(start, " \"");
        if (*start && fields.count++ < 2) {
            fields.text[fields.count - 1] = start;
        }
        start = next;
    }
    return fields;
}

static thl_status read_number(spectrum_reader *reader, const char *text, const char *name,
                              int max_value, float *number, thl_error *error) {
    double value = 0;
    if (!thl_parse_number(text, &value) || value < 0 || value > max_value) {
        return FAIL_AT_LINE(reader, error, "the %s \"%.24s\" is not a number from 0 to %d", name,
                            text, max_value);
    }
    const char *mark = strpbrk(text, ".,");
    if (mark && reader->decimal_mark && *mark != reader->decimal_mark) {
        return FAIL_AT_LINE(reader, error,
                            "\"%.24s\" is ambiguous, since the decimal mark so far is '%c'", text,
                            reader->decimal_mark);
    }
    if (mark) {
        reader->decimal_mark = *mark;
    }
    *number = (float)value;
    return THL_OK;
}

static void parse_header(spectrum_reader *reader, line_fields fields, bool has_radians) {
    double number = 0;
    reader->header_line = reader->line_number;
    reader->header_error = nullptr;
    reader->density_first = fields.count == 2 &&
                            thl_contains_ignoring_case(fields.text[1], "freq") &&
                            !thl_contains_ignoring_case(fields.text[0], "freq");
    const char *name = fields.text[reader->density_first];
    if (fields.count == 2 && thl_parse_number(fields.text[1], &number)) {
        reader->header_error = "it is neither a header nor a row of two numbers";
    } else if (has_radians || (!thl_contains_ignoring_case(name, "hz") &&
                               (thl_contains_ignoring_case(name, "omega") ||
                                thl_contains_ignoring_case(name, "period")))) {
        reader->header_error = "the rows must give a frequency in Hz";
    }
}

static thl_status add_row(spectrum_reader *reader, thl_spectrum_row row, thl_error *error) {
    const thl_spectrum_row *rows = reader->rows.items;
    if (reader->row_count > 0) {
        const float previous_frequency = rows[reader->row_count - 1].frequency;
        const bool reverses_order =
            reader->row_count > 1 &&
            (row.frequency > previous_frequency) != (previous_frequency > rows[0].frequency);
        if (row.frequency == previous_frequency || reverses_order) {
            return FAIL_AT_LINE(reader, error, "the frequency %g is %s", (double)row.frequency,
                                row.frequency == previous_frequency ? "repeated" : "out of order");
        }
    }
    if (reader->row_count == THL_MAX_SPECTRUM_FILE_ROWS) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "the spectrum has more than %d rows",
                        THL_MAX_SPECTRUM_FILE_ROWS);
    }
    if (!THL_RESERVE(reader->allocator, reader->rows, reader->row_count + 1)) {
        return THL_OUT_OF_MEMORY(error, "the spectrum");
    }
    reader->rows.items[reader->row_count++] = row;
    return THL_OK;
}

static thl_status parse_line(spectrum_reader *reader, char *line, thl_error *error) {
    line += thl_get_byte_order_mark_size(line);
    line[strcspn(line, "#")] = 0;
    const bool has_radians = thl_contains_ignoring_case(line, "rad/s");
    const line_fields fields = split_fields(line);
    if (fields.count == 0) {
        return THL_OK;
    }
    // A header may contain numbers, but does not start with one.
    const char *start = fields.text[0] + strspn(fields.text[0], "+-.");
    if (reader->row_count == 0 && !isdigit((unsigned char)*start)) {
        parse_header(reader, fields, has_radians);
        return THL_OK;
    }
    if (reader->header_error) {
        reader->line_number = reader->header_line;
        return FAIL_AT_LINE(reader, error, "%s", reader->header_error);
    }
    if (fields.count != 2) {
        return FAIL_AT_LINE(
            reader, error, "a row is a frequency and a density, but this has %u %s", fields.count,
            fields.count == 1 ? "field" : "fields (decimal commas need semicolons between)");
    }
    thl_spectrum_row row;
    THL_TRY(read_number(reader, fields.text[reader->density_first], "frequency",
                        THL_MAX_SPECTRUM_FREQUENCY, &row.frequency, error));
    THL_TRY(read_number(reader, fields.text[!reader->density_first], "density",
                        THL_MAX_SPECTRUM_DENSITY, &row.density, error));
    return add_row(reader, row, error);
}

static thl_status read_rows(spectrum_reader *reader, FILE *file, thl_error *error) {
    char line[MAX_LINE_BYTES] = {};
    size_t length = 0;
    for (int byte = 0, previous_byte = 0; byte != EOF; previous_byte = byte) {
        byte = getc(file);
        if (byte == '\r' || byte == EOF || (byte == '\n' && previous_byte != '\r')) {
            line[length] = 0;
            length = 0;
            THL_TRY(parse_line(reader, line, error));
            reader->line_number++;
        } else if (byte == 0 || length + 1 == sizeof line) {
            return FAIL_AT_LINE(reader, error, "%s",
                                byte ? "it is too long"
                                     : "it is not plain text: save it as UTF-8 CSV");
        } else if (byte != '\n') {
            line[length++] = (char)byte;
        }
    }
    return THL_OK;
}

static void order_by_ascending_frequency(thl_spectrum_row *rows, uint32_t count) {
    const bool is_descending = rows[0].frequency > rows[1].frequency;
    for (uint32_t i = 0; is_descending && i < count / 2; i++) {
        const thl_spectrum_row row = rows[i];
        rows[i] = rows[count - 1 - i];
        rows[count - 1 - i] = row;
    }
}

/// Reduces `rows` to THL_MAX_SPECTRUM_ROWS evenly strided frequencies. The energy between two
/// retained frequencies is split between them by linear weights, which preserves the significant
/// wave height.
static void downsample_rows(const thl_spectrum_row *rows, uint32_t count,
                            thl_spectrum_table *table) {
    const uint32_t last = THL_MAX_SPECTRUM_ROWS - 1;
    double energies[THL_MAX_SPECTRUM_ROWS] = {};
    for (uint32_t output_index = 0; output_index < last; output_index++) {
        const thl_spectrum_row *start = &rows[output_index * (count - 1) / last];
        const thl_spectrum_row *end = &rows[(output_index + 1) * (count - 1) / last];
        table->rows[output_index].frequency = start->frequency;
        table->rows[output_index + 1].frequency = end->frequency;
        for (const thl_spectrum_row *row = start; row < end; row++) {
            const double width = (double)row[1].frequency - row->frequency;
            const double energy = 0.5 * (row->density + row[1].density) * width;
            const double weight = (row->frequency + width / 2 - start->frequency) /
                                  ((double)end->frequency - start->frequency);
            energies[output_index] += energy * (1 - weight);
            energies[output_index + 1] += energy * weight;
        }
    }
    for (uint32_t i = 0; i <= last; i++) {
        const double width =
            (double)table->rows[i + (i < last)].frequency - table->rows[i - (i > 0)].frequency;
        table->rows[i].density = (float)(2 * energies[i] / width);
    }
    table->count = THL_MAX_SPECTRUM_ROWS;
}

static thl_status read_table(spectrum_reader *reader, FILE *file, const char *path,
                             thl_spectrum_table *table, thl_error *error) {
    if (thl_get_file_size(file) > THL_MAX_SPECTRUM_FILE_BYTES) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "the spectrum has more than %d bytes: %s",
                        THL_MAX_SPECTRUM_FILE_BYTES, thl_get_path_tail(path));
    }
    THL_TRY(read_rows(reader, file, error));
    if (ferror(file)) {
        return THL_FAIL(error, THL_ERROR_FILE, "cannot read the spectrum (%s): %s", strerror(errno),
                        thl_get_path_tail(path));
    }
    if (reader->row_count < 2) {
        return THL_FAIL(error, THL_ERROR_FILE,
                        "a spectrum needs two or more rows of frequency and density: %s",
                        thl_get_path_tail(path));
    }
    order_by_ascending_frequency(reader->rows.items, reader->row_count);
    if (reader->row_count > THL_MAX_SPECTRUM_ROWS) {
        downsample_rows(reader->rows.items, reader->row_count, table);
    } else {
        table->count = reader->row_count;
        memcpy(table->rows, reader->rows.items, reader->row_count * sizeof *table->rows);
    }
    return THL_OK;
}

thl_status thl_spectrum_load(const thl_spectrum_desc *desc, thl_spectrum_table *table,
                             thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_REQUIRE_POINTER(table, error);
    THL_REQUIRE(desc->path, error, "path is NULL");
    THL_TRY(thl_check_allocator(&desc->allocator, error));
    spectrum_reader reader = {.allocator = &desc->allocator, .line_number = 1};
    FILE *file = nullptr;
    THL_TRY(thl_open_file(desc->path, "spectrum", &file, error));
    const thl_status status = read_table(&reader, file, desc->path, table, error);
    (void)fclose(file);
    thl_release(reader.allocator, reader.rows.items);
    return status;
}
