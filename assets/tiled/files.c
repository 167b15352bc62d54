#include "assets/tiled/files.h"

#include "assets/file.h"
#include "assets/text.h"
#include "sim/core/hash.h"

#include <limits.h>
#include <string.h>

/// Allocates scratch memory for `size` bytes and a null terminator.
static char *allocate_file_buffer(thl_loader *loader, const char *path, uint64_t size) {
    if (size > INT_MAX / 2) {
        thl_loader_fail(loader, THL_ERROR_LIMIT, (thl_file_location){path, 0},
                        "a file must be under 1 GiB");
    }
    char *bytes = thl_loader_allocate_scratch(loader, size + 1, 1);
    if (bytes) {
        bytes[size] = 0;
    }
    return bytes;
}

static char *read_from_source(thl_loader *loader, const char *path, const char *kind,
                              size_t *size) {
    const thl_file_source *source = &loader->desc->files;
    const void *contents = source->read(source->user, path, size);
    if (!contents) {
        thl_set_error(&loader->error, THL_ERROR_FILE,
                      "cannot open the %s (files.read returned NULL): %s", kind,
                      thl_get_path_tail(path));
        return nullptr;
    }
    char *bytes = allocate_file_buffer(loader, path, *size);
    return bytes ? memcpy(bytes, contents, *size) : nullptr;
}

static char *read_from_disk(thl_loader *loader, const char *path, const char *kind, size_t *size) {
    FILE *file = nullptr;
    if (thl_open_file(path, kind, &file, &loader->error) != THL_OK) {
        return nullptr;
    }
    const long length = thl_get_file_size(file);
    *size = (size_t)length;
    char *bytes = length >= 0 ? allocate_file_buffer(loader, path, *size) : nullptr;
    if (!bytes || fread(bytes, 1, *size, file) != *size) {
        thl_loader_fail(loader, THL_ERROR_FILE, (thl_file_location){path, 0},
                        "cannot read all of the %s", kind);
        bytes = nullptr;
    }
    (void)fclose(file);
    return bytes;
}

const thl_node *thl_read_document(thl_loader *loader, const char *path, const char *kind) {
    if (++loader->file_count > THL_MAX_TILED_FILES) {
        thl_loader_fail(loader, THL_ERROR_LIMIT, (thl_file_location){loader->desc->path, 0},
                        "the map references more than %d files", THL_MAX_TILED_FILES);
    }
    if (!thl_loader_is_ok(loader)) {
        return nullptr;
    }
    size_t size = 0;
    char *bytes =
        (loader->desc->files.read ? read_from_source : read_from_disk)(loader, path, kind, &size);
    if (!bytes) {
        return nullptr;
    }
    const bool is_json =
        thl_ends_with_ignoring_case(path, ".tmj") || thl_ends_with_ignoring_case(path, ".tsj") ||
        thl_ends_with_ignoring_case(path, ".tj") || thl_ends_with_ignoring_case(path, ".json");
    thl_node *root = is_json ? thl_parse_json(loader, path, bytes, size)
                             : thl_parse_xml(loader, path, bytes, size);
    // The root's "type" is optional in JSON.
    if (root && *root->name && strcmp(root->name, kind) != 0) {
        THL_REJECT_NODE(loader, root, "a Tiled %s was expected, but this is a \"%.24s\"", kind,
                        root->name);
        return nullptr;
    }
    if (root) {
        root->name = kind;
    }
    return root;
}

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

/// Removes each "." and "directory/.." component, as Tiled does, so that each file has one path.
static void normalize_path(char *path) {
    char *const start = path + strspn(path, "/");
    char *prefix_end = start; // A ".." cannot remove components before this.
    char *end = start;
    for (const char *component = start; *component;) {
        const size_t length = strcspn(component, "/");
        const size_t length_with_slash = length + (component[length] == '/');
        const bool is_parent = length == 2 && component[0] == '.' && component[1] == '.';
        if (is_parent && end > prefix_end) {
            do {
                end--;
            } while (end > prefix_end && end[-1] != '/');
        } else if (length > 1 || (length == 1 && *component != '.')) {
            memmove(end, component, length_with_slash);
            end += length_with_slash;
            prefix_end = is_parent ? end : prefix_end;
        }
        component += length_with_slash;
    }
    *end = 0;
}

const char *thl_resolve_path(thl_loader *loader, const thl_node *node, const char *source_path) {
    if (!*source_path) {
        return "";
    }
    const bool is_absolute = is_separator(*source_path) || source_path[1] == ':';
    size_t directory_length = is_absolute ? 0 : strlen(node->location.path);
    while (directory_length > 0 && !is_separator(node->location.path[directory_length - 1])) {
        directory_length--;
    }
    const size_t size = strlen(source_path) + 1;
    char *path = thl_loader_allocate(loader, directory_length + size, 1);
    if (!path) {
        return "";
    }
    memcpy(path, node->location.path, directory_length);
    memcpy(path + directory_length, source_path, size);
    for (char *cursor = path; (cursor = strchr(cursor, '\\'));) {
        *cursor = '/';
    }
    normalize_path(path);
    return path;
}

thl_file_cache_entry *thl_get_file_cache_entry(thl_loader *loader, const char *path) {
    thl_file_cache_entry **link =
        &loader->file_cache[XXH3_64bits(path, strlen(path)) % THL_FILE_CACHE_BUCKET_COUNT];
    while (*link && strcmp((*link)->path, path) != 0) {
        link = &(*link)->next;
    }
    if (*link) {
        return *link;
    }
    *link = thl_loader_allocate_scratch(loader, 1, sizeof **link);
    if (*link) {
        **link = (thl_file_cache_entry){.path = path};
    }
    return *link;
}
