// Sockets: named attachment points in atlas images.
#include "render/atlas/atlas.h"

/// Identifies one child pointer of an entry.
typedef struct tree_link {
    uint32_t slot, child;
} tree_link;

static uint32_t follow_link(const thl_atlas *atlas, tree_link link) {
    return thl_atlas_get_entry(atlas, link.slot)->children[link.child];
}

/// Returns the link that points to the socket with `key`, or the empty link where it would be
/// inserted. Its GLSL counterpart is find_socket in shaders/sprites/entries.glsl.
static tree_link find_link(const thl_atlas *atlas, uint32_t image, uint32_t key) {
    tree_link link = {image, 0};
    for (uint32_t hash = key * THL_SOCKET_HASH;
         follow_link(atlas, link) &&
         thl_atlas_get_entry(atlas, follow_link(atlas, link))->grid != key;
         hash <<= 1) {
        link = (tree_link){follow_link(atlas, link), hash >> 31};
    }
    return link;
}

/// Returns `socket_name_count` if `text` is not a known name.
static uint32_t find_name_index(const thl_atlas *atlas, const char *text) {
    uint32_t index = 0;
    while (index < atlas->socket_name_count &&
           strcmp(atlas->socket_names.items[index].text, text) != 0) {
        index++;
    }
    return index;
}

static thl_status reserve_name(thl_atlas *atlas, thl_error *error) {
    if (atlas->socket_name_count == THL_MAX_SOCKET_NAMES) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "an atlas holds at most %d socket names",
                        THL_MAX_SOCKET_NAMES);
    }
    return THL_RESERVE(&atlas->context.allocator, atlas->socket_names, atlas->socket_name_count + 1)
               ? THL_OK
               : THL_OUT_OF_MEMORY(error, "a socket's name");
}

static void add_socket(thl_atlas *atlas, uint32_t image, tree_link link, uint32_t key) {
    const uint32_t slot = thl_handle_acquire_reserved(&atlas->slots);
    *thl_atlas_edit_entry(atlas, slot) = (thl_atlas_entry){
        .grid = key, .next_socket = thl_atlas_get_entry(atlas, image)->next_socket};
    thl_atlas_edit_entry(atlas, image)->next_socket = slot;
    thl_atlas_edit_entry(atlas, link.slot)->children[link.child] = slot;
}

thl_status thl_atlas_set_socket(thl_atlas *atlas, thl_image image, uint32_t cell, const char *name,
                                float x, float y, thl_error *error) {
    THL_TRY(thl_atlas_check_cell(atlas, image, cell == THL_EVERY_CELL ? 0 : cell, error));
    THL_REQUIRE_POINTER(name, error);
    const size_t length = strlen(name);
    THL_TRY(thl_check_range("the name's length", (double)length, 1, THL_MAX_SOCKET_NAME, error));
    THL_TRY(thl_check_range("x", x, -THL_MAX_IMAGE_UV, THL_MAX_IMAGE_UV, error));
    THL_TRY(thl_check_range("y", y, -THL_MAX_IMAGE_UV, THL_MAX_IMAGE_UV, error));
    const uint32_t name_index = find_name_index(atlas, name);
    const uint32_t key = thl_pack_halves(cell, name_index);
    const tree_link link = find_link(atlas, image.slot, key);
    if (!follow_link(atlas, link)) {
        THL_TRY(thl_atlas_reserve_entry(atlas, error));
        if (name_index == atlas->socket_name_count) {
            THL_TRY(reserve_name(atlas, error));
            memcpy(atlas->socket_names.items[atlas->socket_name_count++].text, name, length + 1);
        }
        add_socket(atlas, image.slot, link, key);
    }
    thl_atlas_entry *socket = thl_atlas_edit_entry(atlas, follow_link(atlas, link));
    memcpy(&socket->corner, &x, sizeof x);
    memcpy(&socket->cell_size, &y, sizeof y);
    return THL_OK;
}

bool thl_atlas_find_socket_name(const thl_atlas *atlas, uint32_t image, const char *text,
                                uint32_t *name_index) {
    *name_index = find_name_index(atlas, text);
    uint32_t slot = thl_atlas_get_entry(atlas, image)->next_socket;
    while (slot && thl_get_high_half(thl_atlas_get_entry(atlas, slot)->grid) != *name_index) {
        slot = thl_atlas_get_entry(atlas, slot)->next_socket;
    }
    return slot != 0;
}
