#include "sim/collision/contacts.h"

#include <stdlib.h>

static uint32_t get_next_contact(const thl_collision *collision, uint32_t index,
                                 thl_collider_ref ref) {
    const thl_contact *contact = &collision->contacts.items[index];
    return contact->ends[thl_get_contact_end(contact, ref)].next;
}

static thl_collider_ref get_other_collider(const thl_collision *collision, uint32_t index,
                                           thl_collider_ref ref) {
    const thl_contact *contact = &collision->contacts.items[index];
    return contact->ends[!thl_get_contact_end(contact, ref)].collider;
}

static bool has_duplicate_contact(thl_collision *collision, thl_collider_ref ref) {
    for (uint32_t index = thl_get_collider(collision, ref)->first_contact; index != THL_NO_SLOT;
         index = get_next_contact(collision, index, ref)) {
        const thl_collider_ref other = get_other_collider(collision, index, ref);
        if (thl_has_contact(collision, ref, other) &&
            thl_get_collider(collision, other)->cached_contact != index) {
            return true;
        }
        thl_get_collider(collision, other)->cached_contact = index;
    }
    return false;
}

bool thl_has_duplicate_contact(thl_collision *collision) {
    bool has_duplicate = false;
    // At least one collider of each pair is dynamic.
    for (uint32_t slot = 0; !has_duplicate && slot < collision->dynamic_slots.slot_count; slot++) {
        has_duplicate = thl_handle_is_slot_used(&collision->dynamic_slots, slot) &&
                        has_duplicate_contact(collision, slot | THL_DYNAMIC_BIT);
    }
    return has_duplicate;
}

static void emit_contact_event(thl_collision *collision, const thl_contact *contact, bool began) {
    thl_contact_event *event = &collision->events.items[collision->event_count++];
    event->began = began;
    for (int end = 0; end < 2; end++) {
        const thl_collider_ref ref = contact->ends[end].collider;
        event->objects[end].id = thl_get_collider(collision, ref)->id;
        event->user_values[end] = thl_get_collider(collision, ref)->user_value;
        event->vehicles[end] = ref & THL_DYNAMIC_BIT
                                   ? thl_get_dynamic_collider(collision, ref)->vehicle
                                   : (thl_vehicle){};
    }
}

/// `change` is 1, or UINT32_MAX for -1.
static void adjust_dynamic_counts(thl_collision *collision, const thl_contact *contact,
                                  uint32_t change) {
    for (int end = 0;
         contact->ends[0].collider & contact->ends[1].collider & THL_DYNAMIC_BIT && end < 2;
         end++) {
        thl_get_dynamic_collider(collision, contact->ends[end].collider)->dynamic_contact_count +=
            change;
    }
}

bool thl_begin_contact(thl_collision *collision, thl_collider_ref a, thl_collider_ref b,
                       bool emit_event) {
    const uint32_t live_count = collision->contact_slots.live_count + 1;
    uint32_t index = 0;
    if (!THL_RESERVE(&collision->sim->allocator, collision->contacts, live_count) ||
        !THL_RESERVE(&collision->sim->allocator, collision->events,
                     collision->event_count + 1 + live_count) ||
        !thl_handle_acquire(&collision->contact_slots, &collision->sim->allocator, &index)) {
        return false;
    }
    thl_contact *contact = &collision->contacts.items[index];
    const bool a_is_older = thl_get_collider(collision, a)->id < thl_get_collider(collision, b)->id;
    for (int end = 0; end < 2; end++) {
        const thl_collider_ref ref = a_is_older == (end == 0) ? a : b;
        thl_collider *collider = thl_get_collider(collision, ref);
        contact->ends[end].collider = ref;
        contact->ends[end].previous = THL_NO_SLOT;
        contact->ends[end].next = collider->first_contact;
        if (collider->first_contact != THL_NO_SLOT) {
            thl_contact *next = &collision->contacts.items[collider->first_contact];
            next->ends[thl_get_contact_end(next, ref)].previous = index;
        }
        collider->first_contact = index;
        collider->contact_count++;
    }
    adjust_dynamic_counts(collision, contact, 1);
    if (emit_event) {
        emit_contact_event(collision, contact, true);
    }
    return true;
}

static void end_contact(thl_collision *collision, uint32_t index) {
    thl_contact *contacts = collision->contacts.items;
    emit_contact_event(collision, &contacts[index], false);
    adjust_dynamic_counts(collision, &contacts[index], UINT32_MAX);
    for (int end = 0; end < 2; end++) {
        const thl_collider_ref ref = contacts[index].ends[end].collider;
        const uint32_t previous = contacts[index].ends[end].previous;
        const uint32_t next = contacts[index].ends[end].next;
        thl_collider *collider = thl_get_collider(collision, ref);
        *(previous == THL_NO_SLOT
              ? &collider->first_contact
              : &contacts[previous].ends[thl_get_contact_end(&contacts[previous], ref)].next) =
            next;
        if (next != THL_NO_SLOT) {
            contacts[next].ends[thl_get_contact_end(&contacts[next], ref)].previous = previous;
        }
        collider->contact_count--;
    }
    thl_handle_free(&collision->contact_slots, index);
}

static bool matches_filter(const thl_collision *collision, const thl_collider *collider,
                           thl_collider_ref other, thl_contact_filter filter) {
    const bool is_dynamic = other & THL_DYNAMIC_BIT;
    switch (filter) {
    case THL_END_ALL:
        return true;
    case THL_END_RESTING:
        return !is_dynamic || !thl_get_dynamic_collider(collision, other)->moving;
    default:
        return is_dynamic == (filter == THL_END_SEPARATED_DYNAMIC) &&
               !(thl_shapes_overlap(&collider->shape, &thl_get_collider(collision, other)->shape) &&
                 thl_layers_match(collider, thl_get_collider(collision, other)));
    }
}

void thl_end_contacts(thl_collision *collision, thl_collider_ref ref, thl_contact_filter filter) {
    const thl_collider *collider = thl_get_collider(collision, ref);
    for (uint32_t index = collider->first_contact; index != THL_NO_SLOT;) {
        const uint32_t next = get_next_contact(collision, index, ref);
        const thl_collider_ref other = get_other_collider(collision, index, ref);
        if (matches_filter(collision, collider, other, filter)) {
            end_contact(collision, index);
        } else if (!(other & THL_DYNAMIC_BIT) == (filter == THL_END_SEPARATED_STATIC)) {
            thl_get_collider(collision, other)->cached_contact = index;
        }
        index = next;
    }
}

static int compare_events(const void *first, const void *second) {
    const thl_object *a = ((const thl_contact_event *)first)->objects;
    const thl_object *b = ((const thl_contact_event *)second)->objects;
    const int end = a[0].id == b[0].id;
    return (a[end].id > b[end].id) - (a[end].id < b[end].id);
}

void thl_sort_contact_events(thl_collision *collision, uint32_t first) {
    if (collision->event_count > first + 1) {
        qsort(collision->events.items + first, collision->event_count - first,
              sizeof(thl_contact_event), compare_events);
    }
}

void thl_transfer_contacts(thl_collision *collision, thl_collider_ref from, thl_collider_ref to) {
    thl_collider *receiver = thl_get_collider(collision, to);
    receiver->first_contact = thl_get_collider(collision, from)->first_contact;
    receiver->contact_count = thl_get_collider(collision, from)->contact_count;
    for (uint32_t index = receiver->first_contact; index != THL_NO_SLOT;
         index = get_next_contact(collision, index, to)) {
        thl_contact *contact = &collision->contacts.items[index];
        adjust_dynamic_counts(collision, contact, UINT32_MAX);
        contact->ends[thl_get_contact_end(contact, from)].collider = to;
        adjust_dynamic_counts(collision, contact, 1);
    }
}
