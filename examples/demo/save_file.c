#include "examples/demo/save_file.h"

#include "examples/demo/endless_world.h"
#include "examples/scenes/errors.h"
#include "examples/scenes/random.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tidehaul/save.h>
#include <unistd.h>

static constexpr char MAGIC[8] = {'T', 'H', 'L', 'D', 'E', 'M', 'O', '1'};

/// Every field has 8 bytes, so there is no padding.
typedef struct save_file_header {
    char magic[8];
    int64_t columns, rows, bridge_count, railway_count;
    uint64_t seed, arrived, unreachable, stuck, trapped, train_arrivals;
    double digs_per_minute, viewpoint_x, viewpoint_z;
    uint64_t is_endless;
    uint64_t checksum; ///< The checksum of the fields above.
} save_file_header;

static uint64_t compute_checksum(const save_file_header *header) {
    return XXH3_64bits(header, offsetof(save_file_header, checksum));
}

static bool write_atomically(const char *path, const void *bytes, size_t size) {
    char temporary_path[PATH_MAX + 32];
    snprintf(temporary_path, sizeof temporary_path, "%s.%ld.part", path, (long)getpid());
    FILE *file = fopen(temporary_path, "wb");
    if (!file) {
        return false;
    }
    const bool written =
        fwrite(bytes, 1, size, file) == size && fflush(file) == 0 && fsync(fileno(file)) == 0;
    if (fclose(file) == 0 && written && rename(temporary_path, path) == 0) {
        return true;
    }
    const int saved_errno = errno;
    remove(temporary_path);
    errno = saved_errno;
    return false;
}

thl_status save_file_write(const char *path, const fleet_state *fleet, thl_world *world,
                           thl_error *error) {
    save_file_header header = {{},
                               fleet->area.columns,
                               fleet->area.rows,
                               fleet->bridge_count,
                               fleet->railway_count,
                               fleet->seed,
                               fleet->arrived,
                               fleet->unreachable,
                               fleet->stuck,
                               fleet->trapped,
                               fleet->train_arrivals,
                               fleet->digs_per_minute,
                               fleet->viewpoint.x,
                               fleet->viewpoint.z,
                               fleet->is_endless,
                               0};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    header.checksum = compute_checksum(&header);
    const size_t size = thl_world_save_size(world);
    uint8_t *bytes = malloc(sizeof header + size);
    if (!bytes) {
        return set_memory_error(error, path);
    }
    memcpy(bytes, &header, sizeof header);
    thl_status status = thl_world_save(world, bytes + sizeof header, size, error);
    if (status == THL_OK && !write_atomically(path, bytes, sizeof header + size)) {
        status = set_error(error, THL_ERROR_FILE, path, strerror(errno));
    }
    free(bytes);
    return status;
}

static thl_status read_contents(const char *path, FILE *file, fleet_state *fleet, thl_world **world,
                                thl_error *error) {
    save_file_header header = {};
    struct stat file_info;
    const size_t bytes_read = fread(&header, 1, sizeof header, file);
    if (ferror(file) || fstat(fileno(file), &file_info) != 0) {
        return set_error(error, THL_ERROR_FILE, path, strerror(errno));
    }
    if (memcmp(header.magic, MAGIC, sizeof MAGIC) != 0) {
        return set_error(error, THL_ERROR_FILE, path, "this is not a save of tidehaul-demo");
    }
    if (bytes_read < sizeof header || header.checksum != compute_checksum(&header)) {
        return set_error(error, THL_ERROR_FILE, path,
                         bytes_read < sizeof header ? "the save is truncated"
                                                    : "the save is damaged");
    }
    *fleet = (fleet_state){{0, 0, (int32_t)header.columns, (int32_t)header.rows},
                           header.seed,
                           header.digs_per_minute,
                           (uint32_t)header.bridge_count,
                           (uint32_t)header.railway_count,
                           {header.viewpoint_x, header.viewpoint_z},
                           header.arrived,
                           header.unreachable,
                           header.stuck,
                           header.trapped,
                           header.train_arrivals,
                           header.is_endless != 0};
    uint8_t *bytes = malloc((size_t)file_info.st_size);
    if (!bytes) {
        return set_memory_error(error, path);
    }
    const thl_load_desc desc = {bytes, fread(bytes, 1, (size_t)file_info.st_size, file),
                                .cells = fleet->is_endless ? endless_get_cell_source(fleet)
                                                           : (thl_cell_source){}};
    *world = thl_world_load(&desc, error);
    free(bytes);
    return *world ? THL_OK : set_error(error, error->status, path, error->message);
}

thl_status save_file_read(const char *path, fleet_state *fleet, thl_world **world,
                          thl_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return set_error(error, THL_ERROR_FILE, path, strerror(errno));
    }
    const thl_status status = read_contents(path, file, fleet, world, error);
    fclose(file);
    return status;
}
