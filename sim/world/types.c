// The public calls that add, change and read vehicle types.
#include "sim/core/error.h"
#include "sim/world/world.h"

static thl_pose_type create_floating_pose_type(float length, float width, float draft) {
    thl_pose_type type = thl_pose_type_box(length, width);
    type.floats = true;
    type.draft = draft;
    return type;
}

thl_vehicle_type thl_vehicle_type_defaults(thl_vehicle_kind kind) {
    switch (kind) {
    case THL_VEHICLE_TRACKED:
        return (thl_vehicle_type){
            .pose = thl_pose_type_box(4, 2.8F),
            .land_speed = 3,
            .acceleration = 1.5F,
            .braking = 3,
            .turn_rate = 0.7F,
            .wade_depth = 1,
            .max_slope = 0.9F,
            .height = 3,
        };
    case THL_VEHICLE_AMPHIBIAN:
        return (thl_vehicle_type){
            .pose = create_floating_pose_type(6, 2.6F, 1),
            .land_speed = 8,
            .water_speed = 3,
            .acceleration = 1.5F,
            .braking = 3,
            .turn_radius = 7,
            .turn_rate = 0.7F,
            .max_slope = 0.7F,
            .height = 2.6F,
        };
    case THL_VEHICLE_SHIP:
        return (thl_vehicle_type){
            .pose = create_floating_pose_type(24, 7, 2),
            .water_speed = 6,
            .acceleration = 0.4F,
            .braking = 0.6F,
            .turn_radius = 25,
            .turn_rate = 0.2F,
            .height = 6,
        };
    case THL_VEHICLE_TRUCK:
        break;
    }
    return (thl_vehicle_type){
        .pose = thl_pose_type_box(5, 2.4F),
        .land_speed = 12,
        .acceleration = 2,
        .braking = 4,
        .turn_radius = 6,
        .turn_rate = 0.9F,
        .wade_depth = 0.5F,
        .max_slope = 0.6F,
        .height = 3,
    };
}

thl_trailer_type thl_trailer_type_defaults(void) {
    return (thl_trailer_type){
        .pose = thl_pose_type_box(5, 2.4F), .height = 3, .eye = 4, .axle = -1.5F, .hitch = -2.8F};
}

thl_section_type thl_section_type_defaults(thl_section_kind kind) {
    if (kind == THL_SECTION_LOCOMOTIVE) {
        return (thl_section_type){
            .length = 50.F / 3,
            .bogie_spacing = 10,
            .coupler = 1.5F,
            .width = 3,
            .mass = 100e3F,
            .power = 2500e3F,
            .tractive_force = 300e3F,
            .brake_force = 120e3F,
            .top_speed = 33,
        };
    }
    return (thl_section_type){
        .length = 13,
        .bogie_spacing = 8,
        .coupler = 1.2F,
        .width = 3,
        .mass = 22e3F,
        .brake_force = 55e3F,
        .top_speed = 33,
    };
}

thl_status thl_world_add_type(thl_world *world, const thl_vehicle_type *type, uint16_t *index,
                              thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    thl_vehicle_store *vehicles = &world->vehicles;
    THL_TRY(thl_reserve_type(vehicles, error));
    thl_vehicle_type_data type_data;
    THL_TRY(thl_init_driven_type_data(world->navigator, vehicles->types.items, type,
                                      vehicles->type_count, &type_data, error));
    thl_add_type_data(vehicles, &type_data, index);
    return THL_OK;
}

thl_status thl_world_add_trailer_type(thl_world *world, const thl_trailer_type *type,
                                      uint16_t *index, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    thl_vehicle_store *vehicles = &world->vehicles;
    THL_TRY(thl_reserve_type(vehicles, error));
    thl_vehicle_type_data type_data;
    THL_TRY(thl_init_trailer_type_data(type, vehicles->type_count, &type_data, error));
    thl_add_type_data(vehicles, &type_data, index);
    return THL_OK;
}

thl_status thl_world_add_section_type(thl_world *world, const thl_section_type *type,
                                      uint16_t *index, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    thl_vehicle_store *vehicles = &world->vehicles;
    THL_TRY(thl_reserve_type(vehicles, error));
    thl_vehicle_type_data type_data;
    THL_TRY(thl_rail_set_type(&world->rail, vehicles->type_count, type, &type_data, error));
    thl_add_type_data(vehicles, &type_data, index);
    return THL_OK;
}

thl_status thl_world_check_type(const thl_world *world, uint16_t index, thl_vehicle_role role,
                                thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_REQUIRE(index < world->vehicles.type_count, error, "there is no type %u", index);
    const thl_vehicle_role actual = world->vehicles.types.items[index].role;
    THL_REQUIRE(actual == role, error, "type %u is that of a %s, not of a %s", index,
                thl_get_role_name(actual), thl_get_role_name(role));
    return THL_OK;
}

thl_status thl_world_set_type(thl_world *world, uint16_t index, const thl_vehicle_type *type,
                              thl_error *error) {
    THL_TRY(thl_world_check_type(world, index, THL_ROLE_DRIVEN, error));
    THL_TRY(thl_replace_driven_type(&world->vehicles, index, type, error));
    thl_traffic_invalidate_type(&world->traffic, index);
    return THL_OK;
}

thl_status thl_world_get_type(const thl_world *world, uint16_t index, thl_vehicle_type *type,
                              thl_error *error) {
    THL_TRY(thl_world_check_type(world, index, THL_ROLE_DRIVEN, error));
    THL_REQUIRE_POINTER(type, error);
    *type = world->vehicles.types.items[index].type;
    return THL_OK;
}

thl_status thl_world_get_trailer_type(const thl_world *world, uint16_t index,
                                      thl_trailer_type *type, thl_error *error) {
    THL_TRY(thl_world_check_type(world, index, THL_ROLE_TRAILER, error));
    THL_REQUIRE_POINTER(type, error);
    *type = thl_get_trailer_type(&world->vehicles.types.items[index]);
    return THL_OK;
}

thl_status thl_world_get_section_type(const thl_world *world, uint16_t index,
                                      thl_section_type *type, thl_error *error) {
    THL_TRY(thl_world_check_type(world, index, THL_ROLE_SECTION, error));
    THL_REQUIRE_POINTER(type, error);
    *type = world->rail.types.items[index];
    return THL_OK;
}

thl_status thl_world_type_class(const thl_world *world, uint16_t index, uint32_t *class_index,
                                thl_error *error) {
    THL_TRY(thl_world_check_type(world, index, THL_ROLE_DRIVEN, error));
    THL_REQUIRE_POINTER(class_index, error);
    *class_index = world->vehicles.types.items[index].class_index;
    return THL_OK;
}
