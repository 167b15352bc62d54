#include "sim/collision/serialization.h"

#include "sim/collision/contacts.h"
#include "sim/core/hash.h"
#include "sim/core/serialize_values.h"

// The minimum size of each record in a save.
static constexpr size_t OBJECT_BYTES = 44;
static constexpr size_t CONTACT_BYTES = 16;
static constexpr size_t EVENT_BYTES = 48;

/// Low enough that ids never wrap.
static constexpr uint64_t MAX_ID = UINT64_C(1) << 61;

typedef enum list_kind {
    RESTING,
    MOVING,
    ATTACHED,
} list_kind;

typedef struct list_context {
    thl_collision *collision;
    const thl_collider_list *list;
    const thl_cell_record *record; ///< NULL for attached colliders.
    list_kind kind;
    bool with_slots; ///< True in a world save, false in a stored cell.
} list_context;

static void serialize_bounded_int(int32_t *value, int32_t min, int32_t max,
                                  thl_serializer *serializer) {
    thl_serialize_bytes(serializer, value, sizeof *value);
    *value =
        thl_serializer_expect(serializer, *value >= min && *value <= max, "object") ? *value : 0;
}

static void serialize_object(const thl_collision *collision, list_kind kind,
                             thl_object_state *state, thl_serializer *serializer) {
    const int32_t max_extent =
        (int32_t)(THL_MAX_OBJECT_REACH * collision->sim->scale.units_per_metre) + 2;
    const int32_t max_speed = (int32_t)(THL_MAX_OBJECT_SPEED * collision->sim->tick_seconds *
                                        collision->sim->scale.units_per_metre) +
                              2;
    THL_SERIALIZE(serializer, state->id);
    THL_SERIALIZE(serializer, state->user_value);
    thl_serialize_position(collision->sim, &state->shape.centre, serializer);
    serialize_bounded_int(&state->shape.radius, 0, max_extent, serializer);
    serialize_bounded_int(&state->shape.half_x, 0, max_extent - state->shape.radius, serializer);
    serialize_bounded_int(&state->shape.half_z, 0, max_extent - state->shape.radius, serializer);
    THL_SERIALIZE(serializer, state->layers);
    THL_SERIALIZE(serializer, state->mask);
    state->moving = kind != RESTING;
    if (state->moving) {
        serialize_bounded_int(&state->velocity.x, -max_speed, max_speed, serializer);
        serialize_bounded_int(&state->velocity.z, -max_speed, max_speed, serializer);
        THL_SERIALIZE(serializer, state->moved_tick);
        (void)thl_serializer_expect(
            serializer, state->moved_tick >= 0 && state->moved_tick <= collision->sim->tick,
            "object's tick");
    }
    if (kind == ATTACHED) {
        THL_SERIALIZE(serializer, state->vehicle.slot);
        THL_SERIALIZE(serializer, state->vehicle.generation);
        (void)thl_serializer_expect(serializer, state->vehicle.generation != 0, "object's vehicle");
    }
}

static bool can_add_object(const list_context *context, const thl_object_state *state) {
    const thl_collision *collision = context->collision;
    const thl_chunk_key key = thl_get_cell_key(&collision->sim->scale, state->shape.centre);
    return state->id > 0 && state->id <= collision->last_id &&
           thl_id_map_find(&collision->id_map, state->id) == THL_NO_COLLIDER &&
           thl_get_collider_count(collision) < THL_MAX_OBJECTS &&
           (!context->record || (context->record->loaded && key.x == context->record->key.x &&
                                 key.z == context->record->key.z));
}

static void load_object(const list_context *context, thl_serializer *serializer) {
    thl_collision *collision = context->collision;
    thl_object_state state = {};
    serialize_object(collision, context->kind, &state, serializer);
    if (!thl_serializer_expect(
            serializer, serializer->error.status == THL_OK && can_add_object(context, &state),
            "object")) {
        return;
    }
    if (!context->with_slots || !thl_needs_dynamic_collider(&collision->sim->scale, &state)) {
        (void)thl_serializer_check_allocation(serializer,
                                              thl_put_collider(collision, THL_NO_COLLIDER, &state));
        return;
    }
    uint32_t slot = 0;
    THL_SERIALIZE(serializer, slot);
    const bool is_unused =
        slot < collision->dynamic_slots.slot_count &&
        thl_handle_is_slot_used(&collision->dynamic_slots, slot) &&
        (slot >= collision->dynamic.capacity || collision->dynamic.items[slot].collider.id == 0);
    if (thl_serializer_expect(serializer, is_unused, "object's slot")) {
        (void)thl_serializer_check_allocation(
            serializer, thl_restore_dynamic_collider(collision, slot, &state));
    }
}

static void serialize_list(void *user, thl_serializer *serializer) {
    const list_context *context = user;
    const uint32_t count =
        thl_serialize_count(serializer, context->list->count, THL_MAX_OBJECTS, OBJECT_BYTES);
    thl_collider_ref ref = context->list->first;
    for (uint32_t i = 0; i < count && serializer->error.status == THL_OK; i++) {
        if (thl_is_loading(serializer)) {
            load_object(context, serializer);
            continue;
        }
        thl_object_state state = thl_get_collider_state(context->collision, ref);
        uint32_t slot = ref & ~THL_DYNAMIC_BIT;
        serialize_object(context->collision, context->kind, &state, serializer);
        if (context->with_slots && ref & THL_DYNAMIC_BIT) {
            THL_SERIALIZE(serializer, slot);
        }
        ref = thl_get_collider(context->collision, ref)->next;
    }
}

void thl_serialize_cell_colliders(thl_collision *collision, thl_cell_record *record,
                                  thl_serializer *serializer) {
    serialize_list(&(list_context){collision, &record->colliders.resting, record, RESTING, false},
                   serializer);
    serialize_list(&(list_context){collision, &record->colliders.moving, record, MOVING, false},
                   serializer);
}

void thl_serialize_cell_colliders_with_slots(thl_collision *collision, thl_cell_record *record,
                                             thl_serializer *serializer) {
    list_context resting = {collision, &record->colliders.resting, record, RESTING, true};
    if (serializer->mode == THL_SERIALIZER_HASH) {
        record->colliders.resting_hash = record->colliders.resting_hash
                                             ? record->colliders.resting_hash
                                             : thl_hash_state(serialize_list, &resting);
        THL_SERIALIZE(serializer, record->colliders.resting_hash);
    } else {
        serialize_list(&resting, serializer);
    }
    serialize_list(&(list_context){collision, &record->colliders.moving, record, MOVING, true},
                   serializer);
}

static void load_contact(thl_collision *collision, thl_serializer *serializer) {
    uint64_t ids[2] = {};
    THL_SERIALIZE(serializer, ids);
    const thl_collider_ref a = thl_id_map_find(&collision->id_map, ids[0]);
    const thl_collider_ref b = thl_id_map_find(&collision->id_map, ids[1]);
    const bool is_pair = a != THL_NO_COLLIDER && b != THL_NO_COLLIDER && a != b &&
                         (thl_get_collider_state(collision, a).moving ||
                          thl_get_collider_state(collision, b).moving);
    if (thl_serializer_expect(serializer, is_pair, "contact")) {
        (void)thl_serializer_check_allocation(serializer,
                                              thl_begin_contact(collision, a, b, false));
    }
}

/// The order of contacts is arbitrary, so a hash reads only an order-independent sum.
static void serialize_contacts(thl_collision *collision, thl_serializer *serializer) {
    const uint32_t count = thl_serialize_count(serializer, collision->contact_slots.live_count,
                                               UINT32_MAX / 4, CONTACT_BYTES);
    if (thl_is_loading(serializer)) {
        for (uint32_t i = 0; i < count && serializer->error.status == THL_OK; i++) {
            load_contact(collision, serializer);
        }
        (void)thl_serializer_expect(
            serializer, serializer->error.status == THL_OK && !thl_has_duplicate_contact(collision),
            "contact");
        return;
    }
    uint64_t sum = 0;
    for (uint32_t i = 0; i < collision->contact_slots.slot_count; i++) {
        if (thl_handle_is_slot_used(&collision->contact_slots, i)) {
            const thl_contact *contact = &collision->contacts.items[i];
            uint64_t ids[2] = {thl_get_collider(collision, contact->ends[0].collider)->id,
                               thl_get_collider(collision, contact->ends[1].collider)->id};
            if (serializer->mode == THL_SERIALIZER_HASH) {
                sum += XXH3_64bits(ids, sizeof ids);
            } else {
                THL_SERIALIZE(serializer, ids);
            }
        }
    }
    if (serializer->mode == THL_SERIALIZER_HASH) {
        THL_SERIALIZE(serializer, sum);
    }
}

static void serialize_pending_events(thl_collision *collision, thl_serializer *serializer) {
    const uint32_t first = collision->reported_count;
    const uint32_t count = thl_serialize_count(serializer, collision->event_count - first,
                                               UINT32_MAX / 4, EVENT_BYTES);
    if (!thl_serializer_check_allocation(
            serializer,
            THL_RESERVE(&collision->sim->allocator, collision->events, first + count))) {
        return;
    }
    collision->event_count = first + count;
    for (uint32_t i = 0; i < 2 * count; i++) {
        thl_contact_event *event = &collision->events.items[first + i / 2];
        THL_SERIALIZE(serializer, event->objects[i % 2].id);
        THL_SERIALIZE(serializer, event->user_values[i % 2]);
        THL_SERIALIZE(serializer, event->vehicles[i % 2].slot);
        THL_SERIALIZE(serializer, event->vehicles[i % 2].generation);
    }
}

void thl_serialize_collider_slots(thl_collision *collision, thl_serializer *serializer) {
    THL_SERIALIZE(serializer, collision->last_id);
    (void)thl_serializer_expect(serializer, collision->last_id < MAX_ID, "count of objects");
    thl_serialize_handle_pool(&collision->dynamic_slots, &collision->sim->allocator,
                              THL_MAX_OBJECTS + 1, serializer);
}

void thl_serialize_attached_and_contacts(thl_collision *collision, thl_serializer *serializer) {
    serialize_list(&(list_context){collision, &collision->attached, nullptr, ATTACHED, true},
                   serializer);
    (void)thl_serializer_expect(serializer,
                                thl_get_collider_count(collision) ==
                                    collision->static_count + collision->dynamic_slots.live_count,
                                "count of objects");
    serialize_pending_events(collision, serializer);
    serialize_contacts(collision, serializer);
}
