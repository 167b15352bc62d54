#include "sim/traffic/trailers.h"

/// A trailer that would collide slips sideways instead: its axle moves by the first of these
/// multiples of the distance driven that avoids the collision. This allows tight manoeuvres.
static constexpr float SIDESLIP_FACTORS[] = {0, 0.5F, -0.5F, 1.5F, -1.5F, 4, -4};

/// A trailer slips only while the cosine of its angle to the body ahead exceeds this.
static constexpr float MIN_SIDESLIP_COSINE = 0.2F;

static thl_vector get_hitch_offset(const thl_traffic *traffic, const thl_body *body) {
    return thl_multiply(body->forward,
                        thl_get_type_data(traffic->vehicles, body)->type.towing.hitch);
}

/// Returns a trailer with its eye on the hitch of `leader`. It copies the leader's speed, priority
/// and intended path for other vehicles to read.
static thl_body attach_trailer(const thl_traffic *traffic, const thl_body *leader, uint16_t type,
                               thl_angle heading) {
    thl_body trailer = *leader;
    trailer.type = type;
    trailer.heading = heading;
    trailer.forward = thl_heading_to_direction(heading);
    trailer.position =
        thl_add_offset(&traffic->sim->scale, leader->position,
                       thl_add_scaled(get_hitch_offset(traffic, leader), trailer.forward,
                                      -traffic->vehicles->types.items[type].eye));
    return trailer;
}

/// Returns the heading of the trailer at `previous` once the body ahead has moved to `leader`.
static thl_angle get_trailer_heading(const thl_traffic *traffic, const thl_body *leader,
                                     const thl_body *previous) {
    const thl_vehicle_type_data *type_data = thl_get_type_data(traffic->vehicles, previous);
    const thl_vector eye_displacement = thl_add_scaled(
        thl_add(thl_get_offset(&traffic->sim->scale, previous->position, leader->position),
                get_hitch_offset(traffic, leader)),
        previous->forward, -type_data->eye);
    // In reverse, a real trailer would jackknife. Here its axle steers, so that it aligns as it
    // does when pulled.
    const thl_vector direction =
        thl_add_scaled(thl_multiply(previous->forward, type_data->eye - type_data->axle),
                       eye_displacement, leader->speed < 0 ? -1 : 1);
    return thl_direction_to_heading(direction.x, direction.z);
}

/// A trailer uses the passable tiles of its tractor's class, with its own footprint.
static bool trailer_fits(const thl_traffic *traffic, const thl_vehicle_type_data *tractor_type,
                         const thl_body *trailer, thl_layer layer) {
    thl_clearance_query query =
        thl_create_clearance_query(traffic->vehicles, tractor_type, trailer->position);
    query.radius = thl_get_type_data(traffic->vehicles, trailer)->radius * query.tiles_per_metre;
    return thl_footprint_fits(&query, layer, (thl_vector){});
}

/// Keeps a trailer in its previous layer if it fits, or else in its leader's, which `*trailer` has
/// on entry. In reverse, it can also leave an apron by the other layer before its leader. Returns
/// false if it fits in neither.
static bool update_trailer_layer(const thl_traffic *traffic,
                                 const thl_vehicle_type_data *tractor_type,
                                 const thl_body *previous, thl_body *trailer) {
    const thl_layer other_layer = (thl_layer)(THL_LAYER_DECK - previous->layer);
    const bool keeps_layer =
        trailer_fits(traffic, tractor_type, trailer, (thl_layer)previous->layer);
    const bool changes_layer = !keeps_layer &&
                               trailer_fits(traffic, tractor_type, trailer, other_layer) &&
                               (trailer->layer == other_layer ||
                                trailer_fits(traffic, tractor_type, previous, THL_LAYER_APRON));
    trailer->layer = changes_layer ? (uint8_t)other_layer : previous->layer;
    return keeps_layer || changes_layer;
}

static void update_surface_info(const thl_traffic *traffic,
                                const thl_vehicle_type_data *tractor_type, thl_body *trailer) {
    const thl_surface_info surface = thl_sample_surface_info(
        traffic->vehicles, tractor_type, trailer->position, (thl_layer)trailer->layer);
    trailer->collision_layers = surface.collision_layers;
    trailer->afloat = surface.afloat;
}

bool thl_align_trailer_behind(const thl_traffic *traffic, const thl_vehicle_type_data *tractor_type,
                              const thl_body *leader, thl_body *trailer) {
    *trailer =
        attach_trailer(traffic, leader, tractor_type->type.towing.trailer_type, leader->heading);
    thl_body midpoint = *trailer;
    midpoint.position = (thl_fixed_point){(leader->position.x + trailer->position.x) / 2,
                                          (leader->position.z + trailer->position.z) / 2};
    if (!update_trailer_layer(traffic, tractor_type, &midpoint, trailer)) {
        return false;
    }
    update_surface_info(traffic, tractor_type, trailer);
    return true;
}

/// Returns the lowest slot that `step` would approach too closely, or THL_NO_SLOT.
static uint32_t find_blocker(const thl_traffic *traffic, const thl_body *previous,
                             thl_vector step) {
    const float radius = thl_get_type_data(traffic->vehicles, previous)->radius;
    const float search_radius = radius + 2 * (thl_length(step) + THL_ROUNDING_MARGIN);
    uint32_t blocker = THL_NO_SLOT;
    for (thl_grid_scan scan = thl_grid_scan_box(&traffic->vehicles->grid, &traffic->sim->scale,
                                                previous->position, search_radius, search_radius);
         thl_grid_scan_next(&scan);) {
        const thl_vector offset =
            thl_get_offset(&traffic->sim->scale, previous->position, scan.disc->centre);
        const float distance = thl_length(offset);
        const thl_body *other = thl_get_body(traffic->vehicles, scan.slot);
        if (thl_dot(step, offset) >
                distance * thl_get_max_approach(distance - radius - scan.disc->radius) &&
            other->tractor != previous->tractor &&
            other->collision_layers & previous->collision_layers) {
            blocker = THL_MIN(blocker, scan.slot);
        }
    }
    return blocker;
}

/// Returns whether a trailer may move from `previous` to `next`, and sets the layer of `next`.
static bool can_trailer_move(const thl_steering_context *context, const thl_body *previous,
                             thl_body *next, uint32_t *blocker) {
    const thl_traffic *traffic = context->traffic;
    const thl_vehicle_type_data *tractor_type = thl_get_type_data(traffic->vehicles, context->body);
    const uint32_t step_blocker =
        find_blocker(traffic, previous,
                     thl_get_offset(&traffic->sim->scale, previous->position, next->position));
    *blocker = THL_MIN(*blocker, step_blocker);
    // A trailer can always be pulled off ground that an edit made impassable.
    return step_blocker == THL_NO_SLOT &&
           (update_trailer_layer(traffic, tractor_type, previous, next) ||
            context->controller->terrain_state != THL_TERRAIN_STATE_PASSABLE ||
            !trailer_fits(traffic, tractor_type, previous, (thl_layer)previous->layer)) &&
           !(context->near_crossing &&
             thl_is_blocked_by_crossing(context, previous, next->position));
}

/// Replaces `*part`, the moved leader, with its moved trailer. Returns false if the trailer is
/// blocked.
static bool predict_trailer_move(const thl_steering_context *context, const thl_body *previous,
                                 thl_body *part) {
    const thl_traffic *traffic = context->traffic;
    const thl_vehicle_type_data *type_data = thl_get_type_data(traffic->vehicles, previous);
    const thl_body leader = *part;
    const thl_angle heading = get_trailer_heading(traffic, &leader, previous);
    const float turn =
        fabsf(leader.speed) * context->tick_seconds / (type_data->eye - type_data->axle);
    uint32_t blocker = THL_NO_SLOT;
    for (size_t i = 0; i < THL_COUNT_OF(SIDESLIP_FACTORS); i++) {
        *part = attach_trailer(
            traffic, &leader, previous->type,
            heading + thl_angle_from_radians(SIDESLIP_FACTORS[i] * THL_MIN(turn, 0.02F)));
        if ((i == 0 || thl_dot(part->forward, leader.forward) > MIN_SIDESLIP_COSINE) &&
            can_trailer_move(context, previous, part, &blocker)) {
            return true;
        }
    }
    context->move->blockers[1] = blocker != THL_NO_SLOT ? blocker : context->move->blockers[1];
    return false;
}

bool thl_can_trailers_follow(const thl_steering_context *context) {
    const thl_traffic *traffic = context->traffic;
    thl_body part = context->move->body;
    for (uint32_t slot = context->trailer; slot != THL_NO_SLOT && part.speed != 0;
         slot = thl_get_trailer_slot(traffic->vehicles, slot)) {
        if (!predict_trailer_move(context, thl_get_body(traffic->vehicles, slot), &part)) {
            return false;
        }
        traffic->controllers.items[slot].next_heading = part.heading;
    }
    return true;
}

void thl_move_trailers(thl_traffic *traffic, uint32_t slot) {
    const thl_body *leader = thl_get_body(traffic->vehicles, slot);
    const thl_vehicle_type_data *tractor_type = thl_get_type_data(traffic->vehicles, leader);
    while ((slot = thl_get_trailer_slot(traffic->vehicles, slot)) != THL_NO_SLOT) {
        const thl_body *body = thl_get_body(traffic->vehicles, slot);
        thl_body trailer = attach_trailer(
            traffic, leader, body->type,
            leader->speed == 0 ? body->heading : traffic->controllers.items[slot].next_heading);
        (void)update_trailer_layer(traffic, tractor_type, body, &trailer);
        update_surface_info(traffic, tractor_type, &trailer);
        thl_set_body(traffic->vehicles, slot, &trailer);
        traffic->active.items[traffic->moved_count++] = slot;
        leader = body;
    }
}

const thl_body *thl_find_nearest_part(const thl_vehicle_store *vehicles, uint32_t slot,
                                      thl_fixed_point point) {
    const thl_body *nearest = thl_get_body(vehicles, slot);
    while ((slot = thl_get_trailer_slot(vehicles, slot)) != THL_NO_SLOT) {
        const thl_body *part = thl_get_body(vehicles, slot);
        if (thl_length(thl_get_offset(&vehicles->sim->scale, point, part->position)) <
            thl_length(thl_get_offset(&vehicles->sim->scale, point, nearest->position))) {
            nearest = part;
        }
    }
    return nearest;
}
