#include "sim/streaming/focuses.h"

#include "sim/core/serialize_values.h"

/// The size of a focus in a save.
static constexpr size_t FOCUS_BYTES = 32;

/// Returns the array position of the first focus whose index is at least `index`.
static uint32_t find_lower_bound(const thl_focus_set *set, uint32_t index) {
    uint32_t position = 0;
    while (position < set->count && set->focuses.items[position].index < index) {
        position++;
    }
    return position;
}

const thl_focus_point *thl_find_focus(const thl_focus_set *set, uint32_t index) {
    const uint32_t position = find_lower_bound(set, index);
    return position < set->count && set->focuses.items[position].index == index
               ? &set->focuses.items[position]
               : nullptr;
}

bool thl_set_focus(thl_focus_set *set, const thl_focus_point *focus) {
    const uint32_t position = find_lower_bound(set, focus->index);
    if (!thl_find_focus(set, focus->index)) {
        if (!THL_RESERVE(&set->sim->allocator, set->focuses, set->count + 1)) {
            return false;
        }
        thl_focus_point *items = set->focuses.items;
        memmove(items + position + 1, items + position, (set->count++ - position) * sizeof *items);
    }
    set->focuses.items[position] = *focus;
    return true;
}

void thl_remove_focus(thl_focus_set *set, uint32_t index) {
    if (thl_find_focus(set, index)) {
        const uint32_t position = find_lower_bound(set, index);
        thl_focus_point *items = set->focuses.items;
        memmove(items + position, items + position + 1, (--set->count - position) * sizeof *items);
    }
}

void thl_update_focus_positions(thl_focus_set *set, thl_vehicle_locator locator) {
    for (uint32_t i = 0; i < set->count; i++) {
        thl_focus_point *focus = &set->focuses.items[i];
        if (!locator.get_position(locator.user, focus->follows, &focus->position)) {
            focus->follows = (thl_vehicle){};
        }
    }
}

void thl_serialize_focuses(thl_focus_set *set, thl_serializer *serializer) {
    const float max_radius = thl_get_max_focus_radius(&set->sim->scale);
    const uint32_t count =
        thl_serialize_count(serializer, set->count, THL_MAX_FOCUSES, FOCUS_BYTES);
    if (!thl_serializer_check_allocation(serializer,
                                         THL_RESERVE(&set->sim->allocator, set->focuses, count))) {
        return;
    }
    set->count = count;
    for (uint32_t i = 0; i < count; i++) {
        thl_focus_point *focus = &set->focuses.items[i];
        THL_SERIALIZE(serializer, focus->index);
        thl_serialize_position(set->sim, &focus->position, serializer);
        THL_SERIALIZE(serializer, focus->follows.slot);
        THL_SERIALIZE(serializer, focus->follows.generation);
        thl_serialize_float(serializer, &focus->active_radius, max_radius);
        thl_serialize_float(serializer, &focus->slow_radius, max_radius);
        thl_serialize_float(serializer, &focus->loaded_radius, max_radius);
        (void)thl_serializer_expect(serializer,
                                    focus->active_radius >= 0 &&
                                        focus->slow_radius >= focus->active_radius &&
                                        focus->loaded_radius >= focus->slow_radius,
                                    "radius");
        (void)thl_serializer_expect(
            serializer,
            focus->index < THL_MAX_FOCUSES && (i == 0 || focus->index > focus[-1].index), "focus");
    }
}
