#ifndef TESTS_FILES_H
#define TESTS_FILES_H

#include <stddef.h>

/// Returns the path of `name` in a per-test directory, which is removed when the test ends.
const char *get_temporary_path(const char *name);

/// Returns the path of `name` under TIDEHAUL_TEST_DATA. Skips the test if the file is absent.
const char *get_data_path(const char *name);

/// The absolute path of `name` in the build directory or bundle that holds this test's executable.
const char *get_build_path(const char *name);

void write_file(const char *path, const void *bytes, size_t size);

/// Returns the contents, followed by a NUL terminator. `size` may be NULL.
char *read_file(const char *path, size_t *size);

#endif
