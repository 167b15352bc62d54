#include "sim/vehicles/vehicle_type.h"

#include "sim/core/error.h"
#include "sim/core/memory.h"
#include "sim/lift/contact_model.h"

/// The footprint's diameter as a fraction of a type's width. The rest is a steering margin.
static constexpr float FOOTPRINT_FRACTION = 0.925F;

static constexpr float MAX_HITCH_OFFSET = 50;

static constexpr float MIN_DRAWBAR_LENGTH = 0.5F;

/// In the tightest turn, the last axle's squared radius is at least this fraction of the tractor's.
static constexpr float MIN_AXLE_RADIUS_RATIO = 0.5F;

const char *thl_get_role_name(thl_vehicle_role role) {
    static const char *const NAMES[] = {[THL_ROLE_DRIVEN] = "vehicle that drives",
                                        [THL_ROLE_TRAILER] = "trailer",
                                        [THL_ROLE_SECTION] = "section of a train"};
    return NAMES[role];
}

static thl_status check_type_parameters(const thl_vehicle_type *type, thl_error *error) {
    const struct {
        const char *name;
        float value, low, high;
    } limits[] = {
        {"max_slope", type->max_slope, 0, 1000},
        {"wade_depth", type->wade_depth, 0, 1000},
        {"land_speed", type->land_speed, 0, 200},
        {"water_speed", type->water_speed, 0, 200},
        {"acceleration", type->acceleration, 0.01F, 1000},
        {"braking", type->braking, 0.01F, 1000},
        {"turn_radius", type->turn_radius, 0, 1000},
        {"turn_rate", type->turn_rate, 0.01F, 100},
        {"trailer_count", type->towing.trailer_count, 0, THL_MAX_TRAILERS},
    };
    for (size_t i = 0; i < THL_COUNT_OF(limits); i++) {
        THL_TRY(
            thl_check_range(limits[i].name, limits[i].value, limits[i].low, limits[i].high, error));
    }
    THL_REQUIRE(type->land_speed > 0 || type->water_speed > 0, error,
                "land_speed and water_speed are both 0");
    THL_REQUIRE(type->water_speed == 0 || type->pose.floats, error,
                "water_speed is set, but pose.floats is not");
    return THL_OK;
}

/// Initialises the data common to driven and trailer types. Sets `*width` to that of the narrowest
/// gap that the type can pass.
static thl_status init_footprint(const thl_vehicle_type *type, uint32_t index,
                                 thl_vehicle_type_data *type_data, float *width, thl_error *error) {
    thl_contact_model contact_model;
    THL_TRY(thl_contact_model_init(&contact_model, &type->pose, index, error));
    THL_TRY(thl_check_range("width", type->width, 0, 1000, error));
    THL_TRY(thl_check_range("height", type->height, 0, 1000, error));
    THL_TRY(
        thl_check_range("hitch", type->towing.hitch, -MAX_HITCH_OFFSET, MAX_HITCH_OFFSET, error));
    *width = type->width > 0 ? type->width : 2 * contact_model.radius / FOOTPRINT_FRACTION;
    *type_data = (thl_vehicle_type_data){
        .type = *type, .radius = 0.5F * *width * FOOTPRINT_FRACTION, .height = type->height};
    return THL_OK;
}

thl_status thl_init_trailer_type_data(const thl_trailer_type *type, uint32_t index,
                                      thl_vehicle_type_data *type_data, thl_error *error) {
    THL_REQUIRE_POINTER(type, error);
    const thl_vehicle_type common = {.pose = type->pose,
                                     .width = type->width,
                                     .height = type->height,
                                     .towing.hitch = type->hitch};
    THL_TRY(init_footprint(&common, index, type_data, &(float){}, error));
    THL_TRY(thl_check_range("eye", type->eye, -MAX_HITCH_OFFSET, MAX_HITCH_OFFSET, error));
    THL_TRY(thl_check_range("axle", type->axle, -MAX_HITCH_OFFSET, type->eye - MIN_DRAWBAR_LENGTH,
                            error));
    type_data->role = THL_ROLE_TRAILER;
    type_data->eye = type->eye;
    type_data->axle = type->axle;
    return THL_OK;
}

thl_trailer_type thl_get_trailer_type(const thl_vehicle_type_data *type_data) {
    const thl_vehicle_type *type = &type_data->type;
    return (thl_trailer_type){type->pose,     type->width,     type->height,
                              type_data->eye, type_data->axle, type->towing.hitch};
}

/// Increases the turn radius, footprint and height in `type_data` to what its trailers need.
static void adjust_type_for_trailers(thl_vehicle_type_data *type_data,
                                     const thl_vehicle_type_data *trailer) {
    // In a steady turn, each hitch and the axle behind it form a right triangle with the turn's
    // centre, so their squared radii differ by constants.
    const float drawbar = trailer->eye - trailer->axle;
    float hitch = type_data->type.towing.hitch;
    float hitch_from_axle = hitch;
    float squared_radius_change = 0;
    float max_inward_change = 0;
    float max_outward_change = 0;
    for (uint32_t i = 0; i < type_data->type.towing.trailer_count; i++) {
        squared_radius_change += hitch_from_axle * hitch_from_axle;
        max_outward_change = THL_MAX(max_outward_change, squared_radius_change);
        squared_radius_change -= drawbar * drawbar;
        max_inward_change = THL_MAX(max_inward_change, -squared_radius_change);
        type_data->trailer_length += fabsf(trailer->eye - hitch);
        hitch = trailer->type.towing.hitch;
        hitch_from_axle = hitch - trailer->axle;
    }
    const float radius = THL_MAX(THL_MAX(type_data->type.turn_radius, 1.2F * drawbar),
                                 sqrtf(max_inward_change / (1 - MIN_AXLE_RADIUS_RATIO)));
    const float off_tracking = THL_MAX(radius - sqrtf(radius * radius - max_inward_change),
                                       sqrtf(radius * radius + max_outward_change) - radius);
    type_data->type.turn_radius = radius;
    type_data->radius = THL_MAX(type_data->radius, trailer->radius + off_tracking);
    type_data->height = THL_MAX(type_data->height, trailer->height);
}

thl_status thl_init_driven_type_data(thl_navigator *navigator, const thl_vehicle_type_data *types,
                                     const thl_vehicle_type *type, uint32_t index,
                                     thl_vehicle_type_data *type_data, thl_error *error) {
    THL_REQUIRE_POINTER(type, error);
    float width = 0;
    THL_TRY(init_footprint(type, index, type_data, &width, error));
    THL_TRY(check_type_parameters(type, error));
    if (type->towing.trailer_count > 0) {
        const uint16_t trailer = type->towing.trailer_type;
        THL_REQUIRE(trailer < index && types[trailer].role == THL_ROLE_TRAILER, error,
                    "trailer_type (%u) is not a trailer type", trailer);
        adjust_type_for_trailers(type_data, &types[trailer]);
        width = 2 * type_data->radius / FOOTPRINT_FRACTION;
    }
    const bool moves_on_land = type->land_speed > 0;
    const bool moves_on_water = type->water_speed > 0;
    // A floating vehicle leaves the bottom at its draft, even if it cannot move on water.
    const float wade_depth = moves_on_water      ? type->pose.draft
                             : type->pose.floats ? THL_MIN(type->wade_depth, type->pose.draft)
                                                 : type->wade_depth;
    const thl_vehicle_class vehicle_class = {
        .width = width,
        .height = type_data->height,
        .max_slope = type->max_slope,
        .wade_depth = moves_on_land ? wade_depth : -1,
        .float_depth = moves_on_water ? type->pose.draft : -1,
        .water_cost = moves_on_land && moves_on_water
                          ? thl_clamp(type->land_speed / type->water_speed, 0.25F, 15)
                          : 1,
    };
    return thl_navigator_add_class(navigator, &vehicle_class, &type_data->class_index, error);
}
