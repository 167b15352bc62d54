// The contact cache of a moving collider is an AABB, `cache_bounds`, within which its centre can
// move without changing which static colliders it touches. While it stays inside, no static query
// is needed.
#ifndef THL_COLLISION_CONTACT_CACHE_H
#define THL_COLLISION_CONTACT_CACHE_H

#include "sim/collision/colliders.h"

static constexpr uint32_t THL_CONTACT_CACHE_BATCH = 32;

/// Recomputes `cache_bounds` for up to THL_CONTACT_CACHE_BATCH dynamic slots. Writes those whose
/// contacts may have changed to `changed_slots`, and returns their count. Clears `*complete` if out
/// of memory.
uint32_t thl_update_cache_bounds(thl_collision *collision, const uint32_t *slots, uint32_t count,
                                 uint32_t *changed_slots, bool *complete);

#endif
