#include "sim/rail/sections.h"

/// On the tightest curve, an arc exceeds its chord by at most this times the chord's cube.
static constexpr float CURVE_STRETCH = 1.F / (15 * THL_LEAST_TRACK_RADIUS * THL_LEAST_TRACK_RADIUS);

void thl_update_train_totals(const thl_rail *rail, thl_train_data *train) {
    train->mass = train->power = train->tractive_force = train->brake_force = train->length = 0;
    train->max_path_length = train->slope_mass = 0;
    train->top_speed = INFINITY;
    for (uint32_t i = 0; i < train->section_count; i++) {
        const thl_section *section = &train->sections.items[i];
        const thl_section_type *type = &rail->types.items[section->type];
        train->mass += section->mass;
        train->slope_mass += section->mass * section->slope_sine;
        train->power += section->power;
        train->tractive_force += section->power > 0 ? type->tractive_force : 0;
        train->brake_force += type->brake_force;
        train->length += type->length;
        const float spacing = type->bogie_spacing;
        train->max_path_length += type->length + spacing * spacing * spacing * CURVE_STRETCH;
        train->top_speed = THL_MIN(train->top_speed, type->top_speed);
    }
}

void thl_refresh_train(thl_rail *rail, thl_train_data *train) {
    for (uint32_t i = 0; i < train->section_count; i++) {
        rail->section_refs.items[train->sections.items[i].slot] =
            (thl_section_ref){thl_get_train_slot(rail, train), i};
    }
    thl_update_train_totals(rail, train);
    thl_update_section_poses(rail, train);
    thl_update_speed_limits(rail, train);
}

thl_pose2 thl_get_section_pose(const thl_rail *rail, const thl_section *section) {
    const thl_point position = thl_from_fixed(&rail->sim->scale, section->position);
    // The lift assumes that the two heights are `bogie_spacing` apart horizontally.
    const float slope =
        section->slope_sine / sqrtf(THL_MAX(1 - section->slope_sine * section->slope_sine, 0.01F));
    const float rise =
        (section->turned ? -0.5F : 0.5F) * rail->types.items[section->type].bogie_spacing * slope;
    return (thl_pose2){
        .x = position.x,
        .z = position.z,
        .heading = thl_angle_to_radians(section->heading + (section->turned ? THL_HALF_TURN : 0)),
        .front_height = section->height + rise,
        .rear_height = section->height - rise,
        .type = section->type,
        .carrier = THL_CARRIER_GIVEN,
    };
}
