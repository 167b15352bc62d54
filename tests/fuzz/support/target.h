// The functions that a fuzz target defines, and shared helpers. `./dev fuzz` runs each target in
// its own directory.
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

/// Called once, first. A target adds its seeds here.
int LLVMFuzzerInitialize(int *argc, char ***argv);

/// Called for each input. Returns 0.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/// Optional custom mutator. Returns the new size.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/// Adds an input to the corpus.
void fuzz_add_seed(const void *bytes, size_t size);

void fuzz_write_file(const char *path, const void *bytes, size_t size);

/// Aborts, which libFuzzer reports as a crash, unless `condition` is true.
#define FUZZ_CHECK(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

[[noreturn]] void fuzz_fail(const char *condition, const char *file, int line);

#endif
