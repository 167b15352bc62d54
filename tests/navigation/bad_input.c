#include "tests/navigation/navigation_fixture.h"

SUITE(bad_input, ON_CPU);

static thl_status add_class(const navigation_fixture *fixture, thl_vehicle_class vehicle_class,
                            uint32_t *index) {
    return thl_navigator_add_class(fixture->navigator, &vehicle_class, index, &last_error);
}

Test(bad_input, a_bad_class_is_rejected_with_the_field_name) {
    static const struct {
        thl_vehicle_class vehicle_class;
        const char *cause;
    } CASES[] = {
        {{0, 1, 1, 0, -1, 1}, "width"},          {{48.5F, 1, 1, 0, -1, 1}, "width"},
        {{1, -1, 1, 0, -1, 1}, "height"},        {{1, 1, NAN, 0, -1, 1}, "max_slope"},
        {{1, 1, 1, NAN, -1, 1}, "wade_depth"},   {{1, 1, 1, 0, 101, 1}, "float_depth"},
        {{1, 1, 1, -1, -1, 1}, "both negative"}, {{1, 1, 1, 0, 1, 0}, "water_cost"},
    };
    const navigation_fixture fixture =
        create_navigation_fixture(create_flat_ground(64, 64), get_truck_class(1));
    uint32_t index = 0;
    for (size_t i = 0; i < THL_COUNT_OF(CASES); i++) {
        assert_rejected(add_class(&fixture, CASES[i].vehicle_class, &index), THL_ERROR_ARGUMENT,
                        CASES[i].cause);
    }
    assert_create_fails(thl_navigator_create(&(thl_navigator_desc){.ground = nullptr}, &last_error),
                        THL_ERROR_ARGUMENT, "ground");
}

Test(bad_input, equal_classes_share_an_index_until_the_last_is_removed) {
    const navigation_fixture fixture =
        create_navigation_fixture(create_flat_ground(64, 64), get_truck_class(2));
    thl_vehicle_class vehicle_class = get_truck_class(1.5F);
    uint32_t index = 0;
    for (uint32_t i = 0; i < THL_MAX_CLASSES; i++) {
        assert_ok(add_class(&fixture, vehicle_class, &index));
        cr_assert(index == i);
        vehicle_class.height++;
    }
    assert_rejected(add_class(&fixture, vehicle_class, &index), THL_ERROR_LIMIT, "classes");
    assert_ok(thl_navigator_remove_class(fixture.navigator, 0, &last_error));
    cr_assert(can_reach(&fixture, get_ground_place(5, 5), get_ground_place(50, 50)));
    assert_ok(thl_navigator_remove_class(fixture.navigator, 0, &last_error));
    assert_rejected(thl_navigator_remove_class(fixture.navigator, 0, &last_error),
                    THL_ERROR_ARGUMENT, "no class");
    assert_ok(add_class(&fixture, vehicle_class, &index));
    cr_assert(index == 0);
}

Test(bad_input, a_bad_query_is_rejected_with_the_cause) {
    thl_navigator *navigator =
        create_navigation_fixture(create_flat_ground(64, 64), get_truck_class(1)).navigator;
    const thl_place valid = get_ground_place(5, 5);
    const thl_place nan_position = get_ground_place(NAN, 5);
    const thl_place bad_level = {.level = (thl_level)2};
    const struct {
        thl_route_request request;
        const char *cause;
    } cases[] = {
        {{THL_MAX_CLASSES, 0, valid, &valid, 1}, "no class"},
        {{0, NAN, valid, &valid, 1}, "turn_radius"},
        {{0, 0, nan_position, &valid, 1}, "start"},
        {{0, 0, valid, &bad_level, 1}, "not a thl_level"},
        {{0, 0, valid, nullptr, 1}, "goals"},
        {{0, 0, valid, &valid, 0}, "goal_count"},
    };
    thl_route route;
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        assert_rejected(
            thl_navigator_find_route(navigator, &cases[i].request, nullptr, 0, &route, &last_error),
            THL_ERROR_ARGUMENT, cases[i].cause);
    }
    bool answer = false;
    thl_place nearest;
    assert_rejected(
        thl_navigator_can_reach(navigator, 0, valid, nan_position, &answer, &last_error),
        THL_ERROR_ARGUMENT, "goal");
    assert_rejected(thl_navigator_can_reach(nullptr, 0, valid, valid, &answer, &last_error),
                    THL_ERROR_ARGUMENT, "navigator");
    assert_rejected(thl_navigator_find_nearest(navigator, 0, nullptr, valid.position, -1, &nearest,
                                               &answer, &last_error),
                    THL_ERROR_ARGUMENT, "range");
    assert_rejected(thl_navigator_get_costs(navigator, 0, valid, &valid, 1, nullptr, &last_error),
                    THL_ERROR_ARGUMENT, "costs");
    assert_rejected(thl_navigator_get_passable(navigator, 0, (thl_rect){}, THL_LEVEL_GROUND,
                                               &answer, &last_error),
                    THL_ERROR_ARGUMENT, "tiles");
}
