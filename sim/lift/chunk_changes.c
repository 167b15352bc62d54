#include "sim/lift/chunk_changes.h"

#include "sim/core/memory.h"

static constexpr int32_t MAX_FREE_COUNT = 32;

static thl_chunk_copy *find_or_add_copy(thl_chunk_changes *changes, const thl_allocator *allocator,
                                        thl_chunk_key key, bool has_decks) {
    thl_chunk_copy *copy = thl_chunk_map_find(&changes->by_key, key);
    if (copy || !thl_chunk_map_reserve(&changes->by_key, allocator, changes->by_key.count + 1)) {
        return copy;
    }
    // A back end may keep its copies, so deck storage must not migrate to chunks without decks.
    thl_chunk_copy **free_link = &changes->free_list;
    while (*free_link && ((*free_link)->deck_storage != nullptr) != has_decks) {
        free_link = &(*free_link)->next;
    }
    if (*free_link) {
        copy = *free_link;
        *free_link = copy->next;
        changes->free_count--;
    } else {
        copy = thl_allocate(allocator, 1, sizeof *copy);
        if (!copy) {
            return nullptr;
        }
        copy->deck_storage = nullptr;
    }
    copy->key = key;
    copy->next = changes->first;
    changes->first = copy;
    thl_chunk_map_put(&changes->by_key, key, copy);
    return copy;
}

static bool copy_chunk(thl_chunk_changes *changes, const thl_allocator *allocator,
                       thl_chunk_key key, const thl_chunk *chunk) {
    const bool is_new = !thl_chunk_map_find(&changes->by_key, key);
    const thl_deck_layer *decks = chunk ? chunk->heightfield.decks : nullptr;
    thl_chunk_copy *copy = find_or_add_copy(changes, allocator, key, decks != nullptr);
    if (!copy) {
        return false;
    }
    if (decks && !copy->deck_storage) {
        copy->deck_storage = thl_allocate(allocator, 1, sizeof *decks);
        if (!copy->deck_storage) {
            if (is_new) {
                thl_chunk_changes_recycle(changes, allocator, thl_chunk_changes_pop(changes));
            }
            return false;
        }
    }
    copy->removed = !chunk;
    if (chunk) {
        copy->heightfield = chunk->heightfield;
    }
    if (decks) {
        *copy->deck_storage = *decks;
        copy->heightfield.decks = copy->deck_storage;
    } else {
        thl_release(allocator, copy->deck_storage);
        copy->deck_storage = nullptr;
    }
    return true;
}

static void cancel_copy(thl_chunk_changes *changes, const thl_allocator *allocator,
                        thl_chunk_copy *copy) {
    thl_chunk_copy **link = &changes->first;
    while (*link != copy) {
        link = &(*link)->next;
    }
    *link = copy->next;
    thl_chunk_map_remove(&changes->by_key, copy->key);
    thl_chunk_changes_recycle(changes, allocator, copy);
}

static bool record_change(thl_chunk_changes *changes, const thl_allocator *allocator,
                          thl_chunk_key key, const thl_chunk *chunk, thl_chunk_map *sent) {
    thl_chunk_copy *pending = thl_chunk_map_find(&changes->by_key, key);
    const bool was_sent = thl_chunk_map_find(sent, key);
    const bool is_new = pending ? pending->is_new : !was_sent;
    if (!chunk && is_new) {
        // Otherwise streaming for a long time without an update would accumulate copies.
        if (pending) {
            cancel_copy(changes, allocator, pending);
        }
    } else if (thl_chunk_map_reserve(sent, allocator, sent->count + !was_sent) &&
               copy_chunk(changes, allocator, key, chunk)) {
        ((thl_chunk_copy *)thl_chunk_map_find(&changes->by_key, key))->is_new = is_new;
    } else {
        return false;
    }
    if (chunk) {
        thl_chunk_map_put(sent, key, sent);
    } else {
        thl_chunk_map_remove(sent, key);
    }
    return true;
}

bool thl_chunk_changes_gather(thl_chunk_changes *changes, const thl_allocator *allocator,
                              const thl_ground *ground, uint64_t revision, thl_chunk_map *sent) {
    // A removal can shift another entry to index i, so that index is checked again.
    for (uint32_t i = 0; revision < ground->pruned_revision && i < sent->capacity;) {
        const thl_chunk_entry entry = sent->entries[i];
        if (!entry.value || thl_ground_find_chunk(ground, entry.key)) {
            i++;
        } else if (!record_change(changes, allocator, entry.key, nullptr, sent)) {
            return false;
        }
    }
    for (const thl_chunk_change *change = ground->newest_change;
         change && change->revision > revision; change = change->older) {
        if (!record_change(changes, allocator, change->key,
                           thl_ground_find_chunk(ground, change->key), sent)) {
            return false;
        }
    }
    return true;
}

thl_chunk_copy *thl_chunk_changes_pop(thl_chunk_changes *changes) {
    thl_chunk_copy *copy = changes->first;
    changes->first = copy->next;
    thl_chunk_map_remove(&changes->by_key, copy->key);
    return copy;
}

void thl_chunk_changes_recycle(thl_chunk_changes *changes, const thl_allocator *allocator,
                               thl_chunk_copy *copy) {
    if (copy && changes->free_count < MAX_FREE_COUNT) {
        copy->next = changes->free_list;
        changes->free_list = copy;
        changes->free_count++;
    } else {
        thl_chunk_copy_release(copy, allocator);
    }
}

static void release_list(thl_chunk_copy *copy, const thl_allocator *allocator) {
    while (copy) {
        thl_chunk_copy *next = copy->next;
        thl_chunk_copy_release(copy, allocator);
        copy = next;
    }
}

void thl_chunk_changes_release(thl_chunk_changes *changes, const thl_allocator *allocator) {
    release_list(changes->first, allocator);
    release_list(changes->free_list, allocator);
    thl_chunk_map_release(&changes->by_key, allocator);
}

void thl_chunk_copy_release(thl_chunk_copy *copy, const thl_allocator *allocator) {
    if (copy) {
        thl_release(allocator, copy->deck_storage);
        thl_release(allocator, copy);
    }
}
