#include "assets/file.h"

#include "assets/text.h"
#include "sim/core/error.h"

#include <errno.h>
#include <string.h>

thl_status thl_open_file(const char *path, const char *file_description, FILE **file,
                         thl_error *error) {
    *file = fopen(path, "rb");
    if (*file) {
        // fopen succeeds on a directory and its size is meaningless, so detect one by a failed
        // read.
        (void)ungetc(getc(*file), *file);
        if (!ferror(*file)) {
            return THL_OK;
        }
    }
    thl_set_error(error, THL_ERROR_FILE, "cannot open the %s (%s): %s", file_description,
                  strerror(errno), thl_get_path_tail(path));
    if (*file) {
        (void)fclose(*file);
    }
    return THL_ERROR_FILE;
}

long thl_get_file_size(FILE *file) {
    if (fseek(file, 0, SEEK_END) != 0) {
        return -1;
    }
    const long size = ftell(file);
    return fseek(file, 0, SEEK_SET) == 0 ? size : -1;
}
