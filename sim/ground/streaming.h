// Loading and unloading of chunks. No edit may change a sample shared with an unloaded chunk, so
// chunks loaded at different times agree along their borders.
#ifndef THL_GROUND_STREAMING_H
#define THL_GROUND_STREAMING_H

#include "sim/ground/residency.h"

/// Returns a chunk that is not yet in a ground, with all tiles below high water wet, or NULL if out
/// of memory.
[[nodiscard]] thl_chunk *thl_ground_create_chunk(const thl_ground *ground, const float *heights);

/// Marks `key` as loaded: as open sea if `chunk` is NULL, and otherwise with `chunk`, whose border
/// samples are copied from its neighbours. If out of memory, returns false and the caller still
/// owns `chunk`.
[[nodiscard]] bool thl_ground_load_chunk(thl_ground *ground, thl_chunk_key key, thl_chunk *chunk);

/// Frees the chunk at the loaded `key`, if any, and marks the key as unloaded.
void thl_ground_unload_chunk(thl_ground *ground, thl_chunk_key key);

/// Once the change log has many entries for unloaded chunks, removes the oldest, up to
/// `seen_revision`.
void thl_ground_prune_change_log(thl_ground *ground, uint64_t seen_revision);

#endif
