#include "examples/scenes/random.h"
#include "tests/fuzz/support/tiled.h"

#include <string.h>

/// Defined by libFuzzer.
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static const char *const BOUNDARY_VALUES[] = {
    "0",          "1",           "-1",         "2",          "4",          "0.5",
    "1e-300",     "1e308",       "65536",      "2097151",    "134217728",  "268435455",
    "1073741824", "-1073741824", "2147483647", "2147483648", "4294967295", "-134217728",
};

/// Numbers, words and lines. `bytes` lists the bytes of a token or, with `is_delimiter_set`, those
/// that end it.
static const struct {
    const char *bytes;
    bool is_delimiter_set;
} TOKEN_KINDS[] = {{"0123456789-.", false}, {"\" <>/={}[]:,\n", true}, {"\n", true}};

typedef struct token {
    size_t start, length;
} token;

static bool is_token_byte(int kind, uint8_t byte) {
    return byte &&
           (strchr(TOKEN_KINDS[kind].bytes, byte) != nullptr) != TOKEN_KINDS[kind].is_delimiter_set;
}

static token pick_token(random_stream *random, int kind, const uint8_t *data, size_t size) {
    size_t start = (size_t)next_random_int(random, (int32_t)size);
    while (start < size && !is_token_byte(kind, data[start])) {
        start++;
    }
    size_t end = start;
    while (start > 0 && is_token_byte(kind, data[start - 1])) {
        start--;
    }
    while (end < size && is_token_byte(kind, data[end])) {
        end++;
    }
    return (token){start, end - start};
}

size_t fuzz_mutate_text(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    random_stream random = {.seed = seed};
    const int kind = next_random_int(&random, 4);
    if (kind == 3) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    // A number is replaced by a boundary value, and a word or line by another from the input.
    const token replaced = pick_token(&random, kind, data, size);
    const token replacement = pick_token(&random, kind, data, size);
    const char *boundary_value =
        BOUNDARY_VALUES[next_random_int(&random, sizeof BOUNDARY_VALUES / sizeof *BOUNDARY_VALUES)];
    const size_t length = kind == 0 ? strlen(boundary_value) : replacement.length;
    uint8_t copy[512];
    if (length > sizeof copy || size - replaced.length + length > max_size) {
        return size;
    }
    memcpy(copy, kind == 0 ? (const uint8_t *)boundary_value : data + replacement.start, length);
    memmove(data + replaced.start + length, data + replaced.start + replaced.length,
            size - replaced.start - replaced.length);
    memcpy(data + replaced.start, copy, length);
    return size - replaced.length + length;
}
