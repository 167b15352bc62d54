// Replaces thl_world_load in the stored-hash test, to exchange saves between platforms. It copies
// each save into the directory SAVE_EXPORT_DIR, or loads the matching one from SAVE_IMPORT_DIR
// instead.
#undef thl_world_load

#include <stdio.h>
#include <stdlib.h>
#include <tidehaul/save.h>

// NOLINTNEXTLINE(misc-use-internal-linkage): other files call it as thl_world_load
thl_world *load_exchanged_save(const thl_load_desc *desc, thl_error *error);

static void require(bool condition, const char *path) {
    if (!condition) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

thl_world *load_exchanged_save(const thl_load_desc *desc, thl_error *error) {
    static int load_count;
    const char *import_directory = getenv("SAVE_IMPORT_DIR");
    char path[256];
    (void)snprintf(path, sizeof path, "%s/%d.save",
                   import_directory ? import_directory : getenv("SAVE_EXPORT_DIR"), ++load_count);
    FILE *file = fopen(path, import_directory ? "rb" : "wb");
    require(file, path);
    if (!import_directory) {
        require(fwrite(desc->bytes, desc->size, 1, file) == 1 && fclose(file) == 0, path);
        return thl_world_load(desc, error);
    }
    require(fseek(file, 0, SEEK_END) == 0, path);
    thl_load_desc imported = *desc;
    imported.size = (size_t)ftell(file);
    void *bytes = malloc(imported.size);
    require(fseek(file, 0, SEEK_SET) == 0, path);
    require(fread(bytes, imported.size, 1, file) == 1 && fclose(file) == 0, path);
    imported.bytes = bytes;
    printf("continuing from %s\n", path);
    thl_world *world = thl_world_load(&imported, error);
    free(bytes);
    return world;
}
