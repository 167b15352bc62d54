#include "tests/fuzz/support/target.h"

#include <stdio.h>
#include <stdlib.h>

void fuzz_add_seed(const void *bytes, size_t size) {
    static int count;
    char path[32];
    snprintf(path, sizeof path, "corpus/seed-%d", count++);
    fuzz_write_file(path, bytes, size);
}

void fuzz_write_file(const char *path, const void *bytes, size_t size) {
    // File systems flush a file that is truncated and rewritten, which is many times slower than
    // removing it first.
    remove(path);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: check failed: %s\n", file, line, condition);
    abort();
}
