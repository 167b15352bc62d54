// Validates and records the types of train sections.
#include "sim/core/error.h"
#include "sim/rail/rail.h"

static constexpr float MIN_MASS = 100;

static constexpr float MAX_MASS = 1e7F;

/// The maximum lateral displacement of a coupler, as a fraction of its length.
static constexpr float MAX_COUPLER_SWING = 0.8F;

thl_status thl_check_mass_and_power(float mass, float power, thl_error *error) {
    THL_TRY(thl_check_range("mass", mass, MIN_MASS, MAX_MASS, error));
    return thl_check_range("power", power, 0, 1e9, error);
}

static thl_status check_section_type(const thl_section_type *type, thl_error *error) {
    THL_REQUIRE_POINTER(type, error);
    THL_TRY(thl_check_range("length", type->length, 2, 40, error));
    THL_TRY(thl_check_range("bogie_spacing", type->bogie_spacing, 1, 25, error));
    THL_TRY(thl_check_range("width", type->width, 0.5, 3.2F, error));
    THL_TRY(thl_check_mass_and_power(type->mass, type->power, error));
    THL_TRY(thl_check_range("tractive_force", type->tractive_force, 0, 1e8, error));
    THL_TRY(thl_check_range("brake_force", type->brake_force, 0, 1e8, error));
    THL_TRY(thl_check_range("top_speed", type->top_speed, 1, 200, error));
    const float overhang = 0.5F * (type->length - type->bogie_spacing);
    THL_REQUIRE(overhang >= 0.1F, error,
                "bogie_spacing (%g) must be at least 0.2 m less than length (%g)",
                (double)type->bogie_spacing, (double)type->length);
    THL_TRY(thl_check_range("coupler", type->coupler, 0.1F, 1.0001F * overhang, error));
    const float pivot = overhang - type->coupler;
    const float swing = pivot * (type->bogie_spacing + pivot) / (2 * THL_LEAST_TRACK_RADIUS);
    THL_REQUIRE(
        swing <= MAX_COUPLER_SWING * type->coupler, error,
        "coupler is %g, too short for a pivot that swings out by %g m on the tightest curve",
        (double)type->coupler, (double)swing);
    return THL_OK;
}

thl_status thl_rail_set_type(thl_rail *rail, uint32_t index, const thl_section_type *type,
                             thl_vehicle_type_data *type_data, thl_error *error) {
    THL_TRY(check_section_type(type, error));
    if (!THL_RESERVE(&rail->sim->allocator, rail->types, index + 1)) {
        return THL_OUT_OF_MEMORY(error, "a type of section");
    }
    rail->types.items[index] = *type;
    *type_data =
        (thl_vehicle_type_data){.type.pose = thl_pose_type_box(type->bogie_spacing, type->width),
                                .radius = 0.5F * type->length,
                                .role = THL_ROLE_SECTION};
    return THL_OK;
}
