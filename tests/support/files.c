#include "tests/support/files.h"

#include "tests/support/assertions.h"

#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char *temporary_directory;

static int remove_entry(const char *path, const struct stat *status, int kind,
                        struct FTW *walk_state) {
    (void)status, (void)kind, (void)walk_state;
    return remove(path);
}

static void remove_directory(void *path) {
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    temporary_directory = nullptr;
}

const char *get_temporary_path(const char *name) {
    if (!temporary_directory) {
        const char *root = getenv("TMPDIR");
        temporary_directory = mkdtemp(format_text("%s/tidehaul-test-XXXXXX", root ? root : "/tmp"));
        cr_assert(temporary_directory, "cannot create a temporary directory");
        register_cleanup(temporary_directory, remove_directory);
    }
    return format_text("%s/%s", temporary_directory, name);
}

const char *get_data_path(const char *name) {
    const char *path = format_text("%s/%s", TEST_DATA, name);
    if (access(path, R_OK) != 0) {
        cr_skip_test("%s is absent: set TIDEHAUL_TEST_DATA in CMake", path);
    }
    return path;
}

const char *get_build_path(const char *name) {
    char *executable = register_cleanup(realpath("/proc/self/exe", nullptr), free);
    return format_text("%s/../%s", dirname(executable), name);
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s",
              path);
}

char *read_file(const char *path, size_t *size) {
    struct stat status;
    cr_assert(stat(path, &status) == 0, "%s was not written", path);
    const size_t length = (size_t)status.st_size;
    char *contents = allocate_scratch(length + 1, 1);
    FILE *file = fopen(path, "rb");
    cr_assert(file && fread(contents, 1, length, file) == length && fclose(file) == 0,
              "cannot read %s", path);
    if (size) {
        *size = length;
    }
    return contents;
}
