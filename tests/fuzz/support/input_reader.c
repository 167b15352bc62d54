#include "tests/fuzz/support/input_reader.h"

#include "sim/core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(void *user, size_t size) {
    input_reader *reader = user;
    if (reader->requests_until_failure > 0 && --reader->requests_until_failure == 0) {
        return nullptr;
    }
    reader->live_blocks++;
    return memset(malloc(size), 0xA5, size);
}

static void release(void *user, void *memory) {
    ((input_reader *)user)->live_blocks--;
    free(memory);
}

thl_allocator get_failing_allocator(input_reader *reader) {
    return (thl_allocator){allocate, release, reader};
}

bool check_status(input_reader *reader, thl_status status) {
    FUZZ_CHECK(status <= THL_NOT_READY ||
               (reader->error.status == status && reader->error.message[0]));
    reader->error = (thl_error){};
    return status == THL_OK;
}

uint8_t read_byte(input_reader *reader) {
    return reader->input < reader->end ? *reader->input++ : 0;
}

double read_double(input_reader *reader, double low, double high) {
    static const double EXTREME_VALUES[] = {NAN,  INFINITY, -1e30, 1e-40, 0,     -1,     1e-3, 1,
                                            50.0, 100,      256,   1000,  16000, -16000, 5e5,  1e6};
    const uint8_t byte = read_byte(reader);
    const int normal_count = 256 - (int)THL_COUNT_OF(EXTREME_VALUES);
    return byte < normal_count ? low + (high - low) * byte / normal_count
                               : EXTREME_VALUES[byte - normal_count];
}

float read_float(input_reader *reader, float low, float high) {
    return (float)read_double(reader, low, high);
}

int32_t read_int(input_reader *reader, int32_t first, int32_t count) {
    static const int32_t EXTREME_VALUES[] = {INT32_MIN, INT32_MAX, -1, 0, 1 << 24};
    const uint8_t byte = read_byte(reader);
    const int normal_count = 256 - (int)THL_COUNT_OF(EXTREME_VALUES);
    return byte < normal_count ? first + byte % count : EXTREME_VALUES[byte - normal_count];
}
