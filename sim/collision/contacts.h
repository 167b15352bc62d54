// Tracks the pairs of colliders that overlap, and emits an event when each contact begins and ends.
#ifndef THL_COLLISION_CONTACTS_H
#define THL_COLLISION_CONTACTS_H

#include "sim/collision/colliders.h"

static inline int thl_get_contact_end(const thl_contact *contact, thl_collider_ref ref) {
    return contact->ends[1].collider == ref;
}

/// Valid only directly after thl_end_contacts on `ref` with the THL_END_SEPARATED filter for the
/// kind of `other`, which sets `cached_contact` in each collider that remains in contact. Scanning
/// contact lists would be O(n³) for n overlapping objects.
static inline bool thl_has_contact(const thl_collision *collision, thl_collider_ref ref,
                                   thl_collider_ref other) {
    const uint32_t index = thl_get_collider(collision, other)->cached_contact;
    if (index >= collision->contact_slots.slot_count ||
        !thl_handle_is_slot_used(&collision->contact_slots, index)) {
        return false;
    }
    const thl_contact *contact = &collision->contacts.items[index];
    const int end = thl_get_contact_end(contact, ref);
    return contact->ends[end].collider == ref && contact->ends[!end].collider == other;
}

/// Returns whether any pair has two contacts. Used to validate a load.
bool thl_has_duplicate_contact(thl_collision *collision);

/// Adds a contact, and with `emit_event` its begin event. Returns false if out of memory.
[[nodiscard]] bool thl_begin_contact(thl_collision *collision, thl_collider_ref a,
                                     thl_collider_ref b, bool emit_event);

typedef enum thl_contact_filter {
    THL_END_ALL,
    THL_END_RESTING,
    THL_END_SEPARATED_DYNAMIC, ///< Those that no longer overlap or pass the filters.
    THL_END_SEPARATED_STATIC,
} thl_contact_filter;

/// Ends the contacts of `ref` that match `filter`.
void thl_end_contacts(thl_collision *collision, thl_collider_ref ref, thl_contact_filter filter);

/// Sorts the events from index `first` on by object id, which makes their order deterministic.
void thl_sort_contact_events(thl_collision *collision, uint32_t first);

/// Moves the contacts of `from` to `to`, which must have none.
void thl_transfer_contacts(thl_collision *collision, thl_collider_ref from, thl_collider_ref to);

#endif
