// Serialization of the ground, for hashing, saving and loading.
#include "sim/core/memory.h"
#include "sim/ground/decks.h"
#include "sim/ground/residency.h"

#include <math.h>

/// The serialized size of a key and two flags.
static constexpr size_t MIN_CHANGE_BYTES = 10;

void thl_serialize_ground_desc(thl_ground_desc *desc, thl_serializer *serializer) {
    THL_SERIALIZE(serializer, desc->tile_size);
    THL_SERIALIZE(serializer, desc->sea_level);
    THL_SERIALIZE(serializer, desc->high_water_margin);
}

static void serialize_heights(thl_serializer *serializer, float *heights, size_t count) {
    thl_serialize_bytes(serializer, heights, count * sizeof *heights);
    uint32_t invalid_count = 0;
    for (size_t i = 0; thl_is_loading(serializer) && i < count; i++) {
        invalid_count += fabsf(heights[i]) <= THL_MAX_HEIGHT ? 0 : 1;
    }
    (void)thl_serializer_expect(serializer, !invalid_count, "height");
}

/// Stores heights only for tiles that have a deck. Joins are derived from the heights, so they are
/// omitted.
static void serialize_decks(thl_deck_layer *decks, thl_serializer *serializer) {
    uint8_t kinds[THL_CHUNK_AREA];
    for (size_t i = 0; i < THL_CHUNK_AREA; i++) {
        kinds[i] = decks->flags[i] & (THL_DECK_PRESENT | THL_DECK_IS_SOLID);
    }
    THL_SERIALIZE(serializer, kinds);
    bool has_deck = false;
    for (size_t i = 0; i < THL_CHUNK_AREA; i++) {
        if (kinds[i] &&
            thl_serializer_expect(serializer, (kinds[i] & ~THL_DECK_IS_SOLID) == THL_DECK_PRESENT,
                                  "deck kind")) {
            has_deck = true;
            decks->flags[i] |= kinds[i];
            serialize_heights(serializer, decks->corners[i], 4);
        }
    }
    (void)thl_serializer_expect(serializer, has_deck, "empty deck layer");
}

/// `allocator` is used only by a load.
static void serialize_chunk(thl_chunk *chunk, const thl_allocator *allocator,
                            thl_serializer *serializer) {
    serialize_heights(serializer, chunk->heightfield.heights,
                      THL_COUNT_OF(chunk->heightfield.heights));
    THL_SERIALIZE(serializer, chunk->heightfield.wet);
    THL_SERIALIZE(serializer, chunk->blocked);
    THL_SERIALIZE(serializer, chunk->costs);
    uint8_t min_cost = THL_PLAIN_COST;
    uint8_t max_cost = THL_PLAIN_COST;
    for (size_t i = 0; thl_is_loading(serializer) && i < THL_CHUNK_AREA; i++) {
        min_cost = THL_MIN(min_cost, chunk->costs[i]);
        max_cost = THL_MAX(max_cost, chunk->costs[i]);
    }
    chunk->has_costs |= min_cost != max_cost;
    (void)thl_serializer_expect(serializer, min_cost >= THL_LEAST_COST, "travel cost");
    bool has_decks = chunk->heightfield.decks;
    thl_serialize_bool(serializer, &has_decks);
    if (has_decks && thl_is_loading(serializer)) {
        chunk->heightfield.decks =
            thl_allocate_zeroed(allocator, 1, sizeof *chunk->heightfield.decks);
    }
    if (has_decks && thl_serializer_check_allocation(serializer, chunk->heightfield.decks)) {
        serialize_decks(chunk->heightfield.decks, serializer);
    }
}

void thl_serialize_ground_chunk(thl_ground *ground, thl_chunk **chunk, thl_serializer *serializer) {
    bool exists = *chunk;
    thl_serialize_bool(serializer, &exists);
    if (exists && thl_is_loading(serializer)) {
        *chunk = thl_allocate_zeroed(&ground->allocator, 1, sizeof **chunk);
    }
    if (exists && thl_serializer_check_allocation(serializer, *chunk) && *chunk) {
        serialize_chunk(*chunk, &ground->allocator, serializer);
    }
}

static void serialize_key(thl_chunk_key *key, thl_serializer *serializer) {
    THL_SERIALIZE(serializer, key->x);
    THL_SERIALIZE(serializer, key->z);
}

static void serialize_chunk_for_hash(void *object, thl_serializer *serializer) {
    thl_chunk *chunk = object;
    serialize_key(&chunk->change->key, serializer);
    serialize_chunk(chunk, nullptr, serializer);
}

static void hash_chunks(thl_ground *ground, thl_serializer *serializer) {
    for (thl_chunk_change *change = ground->newest_change;
         change && change->revision > ground->hashed_revision; change = change->older) {
        thl_chunk *chunk = thl_ground_find_chunk(ground, change->key);
        ground->hash -= change->hash;
        change->hash = chunk ? thl_hash_state(serialize_chunk_for_hash, chunk) : 0;
        ground->hash += change->hash;
    }
    ground->hashed_revision = ground->revision;
    THL_SERIALIZE(serializer, ground->hash);
}

static void load_change(thl_ground *ground, thl_chunk_key key, bool is_unloaded, thl_chunk *chunk,
                        thl_serializer *serializer) {
    thl_chunk_map *chunks = &ground->heightfield.chunks;
    const bool is_valid = thl_is_chunk_in_range(&ground->heightfield.scale, key) &&
                          !thl_chunk_map_find(&ground->changes, key) &&
                          (chunk ? !is_unloaded && chunks->count < THL_MAX_CHUNKS
                                 : ground->is_streaming || !is_unloaded);
    thl_chunk_change *change = thl_serializer_expect(serializer, is_valid, "chunk")
                                   ? thl_ground_find_or_add_change(ground, key)
                                   : nullptr;
    if (!thl_serializer_check_allocation(
            serializer,
            change && thl_chunk_map_reserve(chunks, &ground->allocator, chunks->count + 1)) ||
        !change) {
        thl_ground_release_chunk(ground, chunk);
        return;
    }
    thl_ground_mark_changed(ground, change);
    change->is_unloaded = is_unloaded;
    ground->unloaded_count += is_unloaded;
    if (chunk) {
        chunk->change = change;
        thl_chunk_map_put(chunks, key, chunk);
    }
}

void thl_serialize_ground_chunks(thl_ground *ground, thl_serializer *serializer) {
    if (serializer->mode == THL_SERIALIZER_HASH) {
        hash_chunks(ground, serializer);
        return;
    }
    uint32_t count = 0;
    const thl_chunk_change *change = nullptr;
    for (const thl_chunk_change *older = ground->newest_change; older; older = older->older) {
        change = older;
        count++;
    }
    count = thl_serialize_count(serializer, count, UINT32_MAX, MIN_CHANGE_BYTES);
    for (uint32_t i = 0; i < count && serializer->error.status == THL_OK; i++) {
        thl_chunk_key key = change ? change->key : (thl_chunk_key){};
        bool is_unloaded = change && change->is_unloaded;
        thl_chunk *chunk = change ? thl_ground_find_chunk(ground, key) : nullptr;
        serialize_key(&key, serializer);
        thl_serialize_bool(serializer, &is_unloaded);
        thl_serialize_ground_chunk(ground, &chunk, serializer);
        if (change) {
            change = change->newer;
        } else {
            load_change(ground, key, is_unloaded, chunk, serializer);
        }
    }
    if (thl_is_loading_ok(serializer)) {
        thl_ground_update_all_deck_joins(ground);
    }
}
