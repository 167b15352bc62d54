// Decodes a fuzz input into call arguments, and tracks the calls' allocations.
#ifndef FUZZ_INPUT_READER_H
#define FUZZ_INPUT_READER_H

#include "tests/fuzz/support/target.h"

#include <tidehaul/core.h>

typedef struct input_reader {
    const uint8_t *input, *end;
    uint32_t requests_until_failure; ///< 0 disables the failure.
    int64_t live_blocks;
    thl_error error; ///< Passed to every call.
} input_reader;

thl_allocator get_failing_allocator(input_reader *reader);

/// Returns whether `status` is THL_OK. Checks that a failure set `reader->error`, then clears it.
bool check_status(input_reader *reader, thl_status status);

/// Returns 0 after the end of the input.
uint8_t read_byte(input_reader *reader);

/// Returns a value from `low` to `high`, or occasionally an extreme one.
double read_double(input_reader *reader, double low, double high);
float read_float(input_reader *reader, float low, float high);

/// Returns a value in [`first`, `first` + `count`), or occasionally an extreme one.
int32_t read_int(input_reader *reader, int32_t first, int32_t count);

#endif
