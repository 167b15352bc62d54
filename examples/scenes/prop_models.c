#include "examples/scenes/prop_models.h"

#include "examples/scenes/palette.h"
#include "examples/scenes/try.h"

#include <math.h>

static void build_pine(mesh_builder *builder) {
    const surface_paint needles = {0x2F5A34, FINISH_MATT, true};
    mesh_add_cylinder(builder, TIMBER, POINT(0, -1, 0), POINT(0, 2, 0), 0.25F, 0.2F, 5);
    for (int i = 0; i < 4; i++) {
        const float base_y = 1.2F + 1.7F * (float)i;
        mesh_add_cylinder(builder, needles, POINT(0, base_y, 0), POINT(0, base_y + 3.4F, 0),
                          2.4F - 0.45F * (float)i, 0, 7);
    }
}

static void build_oak(mesh_builder *builder) {
    const surface_paint leaves = {0x54802F, FINISH_MATT, true};
    mesh_add_cylinder(builder, TIMBER, POINT(0, -1, 0), POINT(0.2F, 3.5F, 0), 0.38F, 0.22F, 5);
    mesh_add_blob(builder, leaves, POINT(0.2F, 5, 0), POINT(2.6F, 2.2F, 2.6F), 1);
    mesh_add_blob(builder, leaves, POINT(-1.6F, 3.8F, 0.8F), POINT(1.7F, 1.4F, 1.7F), 2);
    mesh_add_blob(builder, leaves, POINT(1.5F, 3.7F, -1.1F), POINT(1.8F, 1.4F, 1.8F), 3);
}

static void build_stone(mesh_builder *builder) {
    const surface_paint grey = {0x7D7870, FINISH_MATT, true};
    mesh_add_blob(builder, grey, POINT(0, 0.2F, 0), POINT(1.2F, 0.8F, 0.95F), 4);
    mesh_add_blob(builder, grey, POINT(1.1F, 0, 0.6F), POINT(0.6F, 0.45F, 0.55F), 5);
}

static void build_lighthouse(mesh_builder *builder) {
    const surface_paint red = FIXED_PAINT(0xB92D22);
    mesh_add_cylinder(builder, CONCRETE, POINT(0, -3, 0), POINT(0, 1, 0), 3.6F, 3.3F, 12);
    for (int i = 0; i < 5; i++) {
        const float base_y = 1 + 3.4F * (float)i;
        mesh_add_cylinder(builder, i % 2 ? red : WHITE, POINT(0, base_y, 0),
                          POINT(0, base_y + 3.4F, 0), 2.7F - 0.22F * (float)i,
                          2.48F - 0.22F * (float)i, 16);
    }
    mesh_add_cylinder(builder, IRON, POINT(0, 18, 0), POINT(0, 18.5F, 0), 1.8F, 2.5F, 12);
    mesh_add_cylinder(builder, HEADLAMP, POINT(0, 18.5F, 0), POINT(0, 20.4F, 0), 1.15F, 1.15F, 8);
    mesh_add_cylinder(builder, red, POINT(0, 20.4F, 0), POINT(0, 22.4F, 0), 1.8F, 0, 12);
}

static void build_shed(mesh_builder *builder) {
    mesh_add_extrusion(builder, TINTED_PAINT(0xB8B2A2), -10, 10,
                       PROFILE_ZY({-6, -2}, {6, -2}, {6, 5.5F}, {0, 7.8F}, {-6, 5.5F}));
    for (int side = -1; side <= 1; side += 2) {
        const float eaves = 6.6F * (float)side;
        mesh_add_extrusion(builder, (surface_paint){0x8A3F30, FINISH_MATT, false}, -10.4F, 10.4F,
                           PROFILE_ZY({0, 7.8F}, {eaves, 5.27F}, {eaves, 5.55F}, {0, 8.08F}));
    }
    mesh_set_mirroring(builder, true);
    mesh_add_box(builder, FIXED_PAINT(0x46607A), POINT(2.5F, 0, -6.08F), POINT(7.5F, 4, 6.08F));
    mesh_add_box(builder, WINDOW, POINT(1, 4.4F, -6.05F), POINT(9, 5, 6.05F));
    mesh_add_box(builder, WINDOW, POINT(9.9F, 3, -3.5F), POINT(10.05F, 4.5F, 3.5F));
}

static void build_container(mesh_builder *builder) {
    const surface_paint paint = TINTED_PAINT(0xB5402A);
    mesh_add_box(builder, paint, POINT(-1.17F, 0, -3), POINT(1.17F, 2.55F, 3));
    for (int i = 0; i < 9; i++) {
        const float z = -3 + 0.72F * (float)i;
        mesh_add_box(builder, paint, POINT(-1.22F, 0, z - 0.02F), POINT(1.22F, 2.59F, z + 0.26F));
    }
}

/// The jib points along +z.
static void build_crane(mesh_builder *builder) {
    const surface_paint paint = TINTED_PAINT(0xE3A81C);
    mesh_add_box(builder, paint, POINT(-2.4F, 6.5F, -2.4F), POINT(2.4F, 7.3F, 2.4F));
    mesh_add_box(builder, paint, POINT(-1.7F, 7.5F, -4), POINT(1.7F, 10.2F, 1.8F));
    mesh_add_box(builder, WINDOW, POINT(-1.74F, 8.6F, 0.3F), POINT(1.74F, 9.7F, 1.84F));
    mesh_add_box(builder, IRON, POINT(-1.8F, 7.3F, -5.2F), POINT(1.8F, 9.4F, -4));
    mesh_add_cylinder(builder, IRON, POINT(0, 15.5F, -2), POINT(0, 19, 14), 0.06F, 0.06F, 4);
    mesh_add_cylinder(builder, IRON, POINT(0, 19, 14), POINT(0, 11, 14), 0.06F, 0.06F, 4);
    mesh_add_box(builder, IRON, POINT(-0.4F, 10.2F, 13.6F), POINT(0.4F, 11, 14.4F));
    mesh_set_mirroring(builder, true);
    mesh_add_cylinder(builder, paint, POINT(3, 0, 3), POINT(2, 6.6F, 2), 0.42F, 0.42F, 4);
    mesh_add_cylinder(builder, paint, POINT(3, 0, -3), POINT(2, 6.6F, -2), 0.42F, 0.42F, 4);
    mesh_add_box(builder, IRON, POINT(2.6F, 0, -3.8F), POINT(3.4F, 0.8F, 3.8F));
    mesh_add_cylinder(builder, paint, POINT(1.3F, 8, 1.6F), POINT(0.15F, 19, 14), 0.34F, 0.2F, 4);
    mesh_add_cylinder(builder, paint, POINT(1.3F, 10, -0.5F), POINT(0, 15.5F, -2), 0.2F, 0.15F, 4);
    mesh_add_cylinder(builder, paint, POINT(1.3F, 10, -3.8F), POINT(0, 15.5F, -2), 0.2F, 0.15F, 4);
}

static void add_rails(mesh_builder *builder) {
    mesh_set_mirroring(builder, true);
    mesh_add_box(builder, STEEL, POINT(0.68F, -0.16F, -1), POINT(0.8F, 0, 1));
    mesh_set_mirroring(builder, false);
}

static void build_track(mesh_builder *builder) {
    mesh_add_box(builder, BALLAST, POINT(-1.7F, -0.5F, -1), POINT(1.7F, -0.08F, 1));
    for (int i = -1; i <= 1; i++) {
        const float z = 0.667F * (float)i;
        mesh_add_box(builder, (surface_paint){0x4A382A, FINISH_MATT, false},
                     POINT(-1.25F, -0.2F, z - 0.13F), POINT(1.25F, -0.05F, z + 0.13F));
    }
    add_rails(builder);
}

static void build_level_crossing(mesh_builder *builder) {
    const point3 ends[2][4] = {
        {{-4.5F, -0.9F, -1}, {4.5F, -0.9F, -1}, {1.5F, -0.02F, -1}, {-1.5F, -0.02F, -1}},
        {{-4.5F, -0.9F, 1}, {4.5F, -0.9F, 1}, {1.5F, -0.02F, 1}, {-1.5F, -0.02F, 1}}};
    mesh_add_loft(builder, IRON, ends[0], ends[1], 4);
    add_rails(builder);
}

static void build_embankment(mesh_builder *builder) {
    const point3 ends[2][4] = {{{-3, -1, -1}, {3, -1, -1}, {1.6F, -0.12F, -1}, {-1.6F, -0.12F, -1}},
                               {{-3, -1, 1}, {3, -1, 1}, {1.6F, -0.12F, 1}, {-1.6F, -0.12F, 1}}};
    mesh_add_loft(builder, BALLAST, ends[0], ends[1], 4);
}

static void build_pier(mesh_builder *builder) {
    mesh_add_box(builder, CONCRETE, POINT(-1.2F, -1, -0.4F), POINT(1.2F, -0.04F, 0.4F));
}

/// The lamp is tinted, and faces a train that travels along +z.
static void build_signal(mesh_builder *builder) {
    mesh_add_cylinder(builder, STEEL, POINT(0, -1.5F, 0), POINT(0, 4, 0), 0.09F, 0.09F, 6);
    mesh_add_box(builder, RUBBER, POINT(-0.35F, 3.5F, -0.1F), POINT(0.35F, 4.5F, 0.1F));
    mesh_add_cylinder(builder, (surface_paint){0xE01810, FINISH_LAMP, true}, POINT(0, 4.1F, -0.2F),
                      POINT(0, 4.1F, 0.13F), 0.26F, 0.26F, 10);
}

static void build_platform(mesh_builder *builder) {
    mesh_add_box(builder, CONCRETE, POINT(-1.2F, -1, -14), POINT(1.4F, 0.7F, 0));
    mesh_add_box(builder, FIXED_PAINT(0x8A3F30), POINT(-1.1F, 3.4F, -11), POINT(1.6F, 3.6F, -3));
    for (int i = 0; i < 3; i++) {
        const float z = -10 + 3 * (float)i;
        mesh_add_cylinder(builder, WHITE, POINT(0.9F, 0.7F, z), POINT(0.9F, 3.4F, z), 0.09F, 0.09F,
                          6);
    }
}

thl_status prop_models_add(thl_renderer *renderer, const uint32_t materials[FINISH_COUNT],
                           uint32_t meshes[PROP_KIND_COUNT], thl_error *error) {
    static const struct {
        build_model_fn *build;
        float size;
    } MODELS[PROP_KIND_COUNT] = {
        [PROP_PINE] = {build_pine, 10},
        [PROP_OAK] = {build_oak, 14},
        [PROP_STONE] = {build_stone, 5},
        [PROP_LIGHTHOUSE] = {build_lighthouse, 8},
        [PROP_SHED] = {build_shed, 20},
        [PROP_CONTAINER] = {build_container, 14},
        [PROP_CRANE] = {build_crane, 12},
        [PROP_TRACK] = {build_track, 4},
        [PROP_CROSSING] = {build_level_crossing, 4},
        [PROP_EMBANKMENT] = {build_embankment, 4},
        [PROP_PIER] = {build_pier, 4},
        [PROP_SIGNAL] = {build_signal, 2},
        [PROP_PLATFORM] = {build_platform, 14},
    };
    for (int kind = 0; kind < PROP_KIND_COUNT; kind++) {
        TRY(create_model_mesh(renderer, materials, MODELS[kind].build, MODELS[kind].size,
                              kind == PROP_SHED, &meshes[kind], error));
    }
    return THL_OK;
}

thl_prop_desc get_upright_prop_desc(uint32_t mesh, thl_point position, float y, float heading,
                                    float scale) {
    return (thl_prop_desc){.mesh = mesh,
                           .x = position.x,
                           .z = position.z,
                           .y = y,
                           .rotation = {0, sinf(heading / 2), 0, cosf(heading / 2)},
                           .scale = {scale, scale, scale}};
}

thl_look get_tinted_look(uint32_t rgb) {
    return (thl_look){.tint = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb},
                      .strength = UINT8_MAX};
}
