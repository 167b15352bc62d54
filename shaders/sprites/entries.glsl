// Looks up the cells and sockets of atlas images.
#include "sprites/atlas.glsl"

layout(std430, binding = THL_ENTRIES_BINDING) restrict readonly buffer Entries {
    thl_atlas_entry entries[];
};

bool has_cell(uint image, uint generation, uint cell) {
    return entries[image].generation == generation && cell < unpack_halves(entries[image].grid).x;
}

Cell find_cell(uint image, uint cell) {
    uvec2 size = unpack_halves(entries[image].cell_size);
    uint columns = unpack_halves(entries[image].grid).y;
    uvec2 corner = unpack_halves(entries[image].corner) +
                   uvec2(cell % columns, cell / columns) * get_padded_size(size);
    return Cell(corner.x | corner.y << 16, entries[image].cell_size, entries[image].page_and_flags);
}

// Returns the socket's entry index, or 0 if there is none. Its C counterpart is find_link in
// render/atlas/sockets.c.
uint find_socket(uint image, uint cell, uint name) {
    uint key = cell | name << 16;
    uint entry = entries[image].children[0];
    for (uint hash = key * THL_SOCKET_HASH; entry != 0u && entries[entry].grid != key; hash <<= 1) {
        entry = entries[entry].children[hash >> 31];
    }
    return entry;
}
