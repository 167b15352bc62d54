// Comma-separated values: RFC 4180, and the variations that spreadsheets write.
#ifndef BENCH_HARNESS_CSV_H
#define BENCH_HARNESS_CSV_H

#include "sim/core/error.h"

#include <stdio.h>

static constexpr int CSV_MAX_FIELDS = 64;

typedef struct csv_reader {
    char *cursor; ///< The unread text, which parsing overwrites.
    char separator;
    uint32_t lines_read;
} csv_reader;

typedef struct csv_record {
    uint32_t line;
    uint32_t count;
    char *fields[CSV_MAX_FIELDS]; ///< Unquoted, with leading and trailing spaces removed.
} csv_record;

/// Writes one field, quoted if needed, and escaped so that a spreadsheet does not run it as a
/// formula.
void csv_write_text(FILE *file, const char *text);

/// Reads one record. More remain while `*reader->cursor` is not 0.
[[nodiscard]] thl_status csv_read_record(csv_reader *reader, csv_record *record, thl_error *error);

#endif
