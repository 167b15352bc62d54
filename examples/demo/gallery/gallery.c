#include "examples/demo/gallery/gallery.h"

#include "examples/demo/gallery/gallery_terrain.h"
#include "examples/demo/screenshot.h"
#include "examples/scenes/fleet.h"
#include "examples/scenes/weather_scenery.h"

#include <stdio.h>

static constexpr int TRUCK = THL_VEHICLE_TRUCK;
static constexpr int TRACKED = THL_VEHICLE_TRACKED;
static constexpr int AMPHIBIAN = THL_VEHICLE_AMPHIBIAN;
static constexpr int SHIP = THL_VEHICLE_SHIP;
static constexpr int IMAGE_WIDTH = 1280;
static constexpr int IMAGE_HEIGHT = 720;
static constexpr int NORTH_LANE = GALLERY_BRIDGE_Z - 3;
static constexpr int SOUTH_LANE = GALLERY_BRIDGE_Z + 3;

typedef struct gallery_vehicle {
    uint32_t kind;
    float x, z, heading;
    bool on_deck;
    uint32_t tint; ///< 0 for the model's default colour.
} gallery_vehicle;

static const gallery_vehicle VEHICLES[] = {
    {TRUCK, -88, SOUTH_LANE, 1.571F, true, 0},
    {TRUCK, -49, SOUTH_LANE, 1.571F, true, 0x2466B0},
    {TRUCK, -12, SOUTH_LANE, 1.571F, true, 0},
    {TRACKED, 9, SOUTH_LANE, 1.571F, true, 0},
    {TRUCK, 31, SOUTH_LANE, 1.571F, true, 0xEAEAE4},
    {TRUCK, 52, SOUTH_LANE, 1.571F, true, 0},
    {TRUCK, 79, SOUTH_LANE, 1.571F, true, 0x2E8B57},
    {TRUCK, -28, NORTH_LANE, -1.571F, true, 0xE8A317},
    {TRUCK, 20, NORTH_LANE, -1.571F, true, 0x2466B0},
    {TRUCK, 43, NORTH_LANE, -1.571F, true, 0},
    {TRUCK, 67, NORTH_LANE, -1.571F, true, 0xE8A317},
    {TRUCK, 36, -56, 0.05F, false, 0x2466B0},
    {TRUCK, 42, -37, 0.2F, false, 0},
    {TRUCK, 41, -78, 0, false, 0xEAEAE4},
    {TRACKED, 54, -41, -1.1F, false, 0},
    {TRACKED, -52, -34, 0.6F, false, 0},
    {TRUCK, -66, -20, 1.1F, false, 0},
    {TRUCK, 82, 14, 0.3F, true, 0x2466B0},
    {TRUCK, 98, 28, 1.571F, true, 0},
    {SHIP, 7, -51, 0.06F, false, 0},
    {SHIP, 92, 48, 1.571F, false, 0x2F5F4A},
    {SHIP, 8, 72, -0.5F, false, 0x8F2A20},
    {SHIP, -105, 420, -0.75F, false, 0},
    {SHIP, -30, 350, -1.2F, false, 0x2F5F4A},
    {AMPHIBIAN, -45, 4, 0.55F, false, 0},
    {AMPHIBIAN, -54, -6, 0.7F, false, 0},
    {AMPHIBIAN, -36, 26, 0.3F, false, 0xE8C11A},
    {AMPHIBIAN, -8, -22, 2.8F, false, 0},
};

static constexpr int VEHICLE_COUNT = sizeof VEHICLES / sizeof *VEHICLES;

typedef struct screenshot_desc {
    const char *name;
    float beaufort, peak_period, wind_heading;
    int64_t tick;
    orbit_view view;
    float to_sun[3];
} screenshot_desc;

static const screenshot_desc SCREENSHOTS[] = {
    {"coast", 3, 0, 2.8F, 40, {{5, 6, -5}, 0.95F, 0.25F, 205, false}, {-0.75F, 0.55F, 0.5F}},
    {"storm",
     9.5F,
     10.5F,
     2.4F,
     45,
     {{-112, 5, 418}, 0.3F, 0.08F, 50, false},
     {0.6F, 0.55F, 0.35F}},
    {"amphibian", 3.5F, 0, 3, 25, {{-49, 1.5F, 0}, 1.45F, 0.17F, 21, false}, {0.3F, 0.6F, 0.75F}},
    {"bridge", 3, 0, 3, 40, {{22, 7, -56}, 0.62F, 0.26F, 66, false}, {-0.45F, 0.66F, 0.6F}},
};

typedef struct gallery_scene {
    thl_sea *sea;
    thl_lift *lift;
    render_target target;
    vegetation_set trees;
} gallery_scene;

static thl_status place_vehicles(gallery_scene *scene, int64_t tick, thl_error *error) {
    thl_pose_type types[SHIP + 1];
    thl_pose2 poses[VEHICLE_COUNT];
    for (int kind = 0; kind <= SHIP; kind++) {
        types[kind] = thl_vehicle_type_defaults((thl_vehicle_kind)kind).pose;
    }
    for (uint32_t i = 0; i < VEHICLE_COUNT; i++) {
        const gallery_vehicle *vehicle = &VEHICLES[i];
        poses[i] = (thl_pose2){.x = vehicle->x,
                               .z = vehicle->z,
                               .heading = vehicle->heading,
                               .type = (uint16_t)vehicle->kind,
                               .carrier = vehicle->on_deck ? THL_CARRIER_DECK : THL_CARRIER_GROUND};
        TRY(thl_renderer_set_look(scene->target.renderer, i,
                                  vehicle->tint ? get_tinted_look(vehicle->tint) : (thl_look){},
                                  error));
    }
    TRY(thl_lift_hand_over(scene->lift,
                           &(thl_hand_over){.tick = tick,
                                            .types = types,
                                            .type_count = SHIP + 1,
                                            .poses = poses,
                                            .pose_count = VEHICLE_COUNT},
                           error));
    return thl_lift_update(scene->lift, (thl_time){tick, 0}, error);
}

static thl_status render_screenshot(gallery_scene *scene, const screenshot_desc *screenshot,
                                    const thl_ground *ground, thl_gl_loader loader,
                                    const char *path, thl_error *error) {
    thl_sea_desc sea = thl_sea_defaults();
    TRY(thl_weather_from_beaufort(screenshot->beaufort, &sea.weather, error));
    sea.weather.wind_heading = screenshot->wind_heading;
    sea.weather.peak_period = screenshot->peak_period;
    sea.cascade_count = THL_MAX_CASCADES;
    thl_gpu_desc gpu = thl_gpu_defaults(loader);
    gpu.wave_mips = true;
    scene->sea = thl_sea_create(&sea, error);
    scene->lift = scene->sea
                      ? thl_lift_create_gpu(&(thl_lift_desc){.ground = ground, .sea = scene->sea},
                                            &gpu, error)
                      : nullptr;
    if (!scene->lift) {
        return error->status;
    }
    thl_renderer_desc desc = thl_renderer_defaults(scene->lift);
    desc.shadow_size = 4096;
    TRY(render_target_init(&scene->target, &desc, loader, SCREENSHOT_MSAA_SAMPLES, error));
    thl_scenery scenery = get_scenery_for_wind(sea.weather.wind_speed);
    for (int axis = 0; axis < 3; axis++) {
        scenery.to_sun[axis] = screenshot->to_sun[axis];
    }
    scenery.shadow_distance = 200 + 3 * screenshot->view.distance;
    scenery.pier_spacing = 12;
    TRY(thl_renderer_set_scenery(scene->target.renderer, &scenery, error));
    TRY(gallery_add_props(&scene->target, &scene->trees, ground, error));
    TRY(place_vehicles(scene, screenshot->tick, error));
    TRY(render_target_draw(&scene->target, IMAGE_WIDTH, IMAGE_HEIGHT, &screenshot->view, error));
    return screenshot_write_target(&scene->target, path, error);
}

thl_status gallery_write(const char *directory, thl_gl_loader loader, thl_error *error) {
    const thl_ground_desc desc = thl_ground_defaults();
    thl_ground *ground = thl_ground_create(&desc, error);
    thl_status status = ground ? gallery_build_terrain(ground, error) : error->status;
    for (size_t i = 0; status == THL_OK && i < sizeof SCREENSHOTS / sizeof *SCREENSHOTS; i++) {
        char path[FILENAME_MAX];
        snprintf(path, sizeof path, "%s/%s.png", directory, SCREENSHOTS[i].name);
        gallery_scene scene = {};
        status = render_screenshot(&scene, &SCREENSHOTS[i], ground, loader, path, error);
        vegetation_release(&scene.trees);
        render_target_release(&scene.target);
        thl_lift_destroy(scene.lift);
        thl_sea_destroy(scene.sea);
        if (status == THL_OK) {
            printf("picture: %s\n", path);
        }
    }
    thl_ground_destroy(ground);
    return status;
}
