#include "examples/scenes/vehicle_models.h"

#include "examples/scenes/fleet.h"
#include "examples/scenes/palette.h"
#include "examples/scenes/try.h"

/// Mirroring must be enabled.
static void add_wheel_pair(mesh_builder *builder, float outer_x, float z, float radius) {
    mesh_add_cylinder(builder, RUBBER, POINT(outer_x - 0.42F, radius, z), POINT(outer_x, radius, z),
                      radius, radius, 16);
    mesh_add_cylinder(builder, STEEL, POINT(outer_x - 0.1F, radius, z),
                      POINT(outer_x + 0.04F, radius, z), 0.56F * radius, 0.4F * radius, 8);
}

/// Adds a cab from z = 0.95 to 2.5, and a chassis that extends back to `rear_z`.
static void add_truck_chassis(mesh_builder *builder, surface_paint paint, float rear_z) {
    mesh_add_box(builder, IRON, POINT(-0.5F, 0.55F, rear_z), POINT(0.5F, 1.05F, 2.3F));
    mesh_add_extrusion(
        builder, paint, -1.1F, 1.1F,
        PROFILE_ZY({0.95F, 0.95F}, {2.45F, 0.95F}, {2.45F, 1.7F}, {2.2F, 2.6F}, {0.95F, 2.6F}));
    mesh_add_extrusion(builder, WINDOW, -0.98F, 0.98F,
                       PROFILE_ZY({2.3F, 1.8F}, {2.44F, 1.8F}, {2.25F, 2.48F}, {2.1F, 2.48F}));
    mesh_add_extrusion(builder, WINDOW, -1.115F, 1.115F,
                       PROFILE_ZY({1.35F, 1.8F}, {2.3F, 1.8F}, {2.12F, 2.45F}, {1.35F, 2.45F}));
    mesh_add_box(builder, STEEL, POINT(-1.15F, 0.55F, 2.25F), POINT(1.15F, 0.92F, 2.58F));
    mesh_add_box(builder, IRON, POINT(-0.55F, 1.02F, 2.4F), POINT(0.55F, 1.6F, 2.48F));
    mesh_add_cylinder(builder, STEEL, POINT(1, 1, 0.85F), POINT(1, 2.85F, 0.85F), 0.07F, 0.07F, 6);
    mesh_set_mirroring(builder, true);
    mesh_add_box(builder, HEADLAMP, POINT(0.7F, 1.08F, 2.4F), POINT(1, 1.3F, 2.48F));
    mesh_add_box(builder, TAIL_LAMP, POINT(0.75F, 0.9F, rear_z - 0.04F),
                 POINT(1.1F, 1.04F, rear_z + 0.05F));
    mesh_add_box(builder, IRON, POINT(1.12F, 1.85F, 2.2F), POINT(1.32F, 2.25F, 2.26F));
    mesh_add_cylinder(builder, STEEL, POINT(0.8F, 0.7F, 0.1F), POINT(0.8F, 0.7F, 0.95F), 0.27F,
                      0.27F, 8);
    add_wheel_pair(builder, 1.2F, 1.65F, 0.52F);
    add_wheel_pair(builder, 1.2F, -0.65F, 0.52F);
    add_wheel_pair(builder, 1.2F, -1.8F, 0.52F);
    mesh_set_mirroring(builder, false);
}

/// Adds an open body from `rear_z` to `front_z`, filled with ore.
static void add_hopper(mesh_builder *builder, surface_paint paint, float half_width, float floor_y,
                       float rim_y, float rear_z, float front_z) {
    const float floor_half_width = half_width - 0.2F;
    const point3 bottom[] = {{-floor_half_width, floor_y, rear_z + 0.25F},
                             {floor_half_width, floor_y, rear_z + 0.25F},
                             {floor_half_width, floor_y, front_z - 0.1F},
                             {-floor_half_width, floor_y, front_z - 0.1F}};
    const point3 top[] = {{-half_width, rim_y, rear_z},
                          {half_width, rim_y, rear_z},
                          {half_width, rim_y, front_z},
                          {-half_width, rim_y, front_z}};
    mesh_add_loft(builder, paint, bottom, top, 4);
    mesh_add_box(builder, ORE, POINT(0.1F - half_width, rim_y - 0.1F, rear_z + 0.1F),
                 POINT(half_width - 0.1F, rim_y + 0.02F, front_z - 0.1F));
    const int heap_count = (int)((front_z - rear_z) / 1.5F);
    for (int i = 0; i < heap_count; i++) {
        const float z = rear_z + (front_z - rear_z) * ((float)i + 1) / ((float)heap_count + 1);
        mesh_add_blob(builder, ORE, POINT(0, rim_y, z), POINT(half_width - 0.3F, 0.45F, 0.95F),
                      (uint64_t)i);
    }
    mesh_set_mirroring(builder, true);
    for (int i = 0; i <= 2 * heap_count; i++) {
        const float z =
            rear_z + 0.35F + (front_z - rear_z - 0.6F) * (float)i / (float)(2 * heap_count);
        mesh_add_cylinder(builder, paint, POINT(floor_half_width, floor_y, z),
                          POINT(half_width, rim_y - 0.05F, z), 0.08F, 0.08F, 4);
    }
    mesh_set_mirroring(builder, false);
}

static void build_truck(mesh_builder *builder) {
    add_truck_chassis(builder, TINTED_PAINT(0xC8321F), -2.4F);
    add_hopper(builder, FIXED_PAINT(0xB9BCBD), 1.2F, 1.1F, 2.25F, -2.55F, 0.72F);
    mesh_add_box(builder, FIXED_PAINT(0xB9BCBD), POINT(-1.05F, 2.2F, 0.6F),
                 POINT(1.05F, 2.72F, 0.74F));
    mesh_add_box(builder, FIXED_PAINT(0xB9BCBD), POINT(-1.05F, 2.68F, 0.6F),
                 POINT(1.05F, 2.75F, 1.5F));
}

static void build_excavator(mesh_builder *builder) {
    const surface_paint paint = TINTED_PAINT(0xEDAE14);
    mesh_set_mirroring(builder, true);
    mesh_add_extrusion(builder, RUBBER, 0.8F, 1.4F,
                       PROFILE_ZY({-1.65F, 0}, {1.65F, 0}, {2, 0.3F}, {2, 0.6F}, {1.7F, 0.85F},
                                  {-1.7F, 0.85F}, {-2, 0.6F}, {-2, 0.3F}));
    for (int i = -2; i <= 2; i++) {
        const float radius = i % 2 || !i ? 0.2F : 0.3F;
        mesh_add_cylinder(builder, STEEL, POINT(1.35F, 0.43F, 0.78F * (float)i),
                          POINT(1.43F, 0.43F, 0.78F * (float)i), radius, radius, 8);
    }
    mesh_set_mirroring(builder, false);
    mesh_add_cylinder(builder, IRON, POINT(0, 0.4F, 0), POINT(0, 1.05F, 0), 0.95F, 0.85F, 10);
    mesh_add_extrusion(builder, paint, -1.25F, 1.25F,
                       PROFILE_ZY({-1.7F, 1}, {1, 1}, {1, 1.5F}, {-0.4F, 1.95F}, {-1.7F, 1.95F}));
    mesh_add_extrusion(builder, IRON, -1.27F, 1.27F,
                       PROFILE_ZY({-1.7F, 1}, {-2, 1.15F}, {-2, 1.75F}, {-1.7F, 1.9F}));
    mesh_add_cylinder(builder, IRON, POINT(-0.7F, 1.9F, -1.1F), POINT(-0.7F, 2.45F, -1.1F), 0.07F,
                      0.07F, 6);
    mesh_add_extrusion(
        builder, paint, 0.3F, 1.27F,
        PROFILE_ZY({-0.3F, 1.02F}, {1.25F, 1.02F}, {1.25F, 1.8F}, {0.95F, 2.7F}, {-0.3F, 2.7F}));
    mesh_add_extrusion(builder, WINDOW, 0.28F, 1.29F,
                       PROFILE_ZY({-0.1F, 1.75F}, {1.15F, 1.75F}, {0.88F, 2.56F}, {-0.1F, 2.56F}));
    mesh_add_extrusion(builder, WINDOW, 0.4F, 1.17F,
                       PROFILE_ZY({1, 1.4F}, {1.27F, 1.4F}, {1.27F, 1.8F}, {1.01F, 2.58F}));
    // The arm, folded for travel.
    mesh_add_extrusion(builder, paint, -0.42F, 0.02F,
                       PROFILE_ZY({0.3F, 1.4F}, {0.7F, 1.25F}, {1.6F, 2.55F}, {1.3F, 3}));
    mesh_add_extrusion(builder, paint, -0.42F, 0.02F,
                       PROFILE_ZY({1.3F, 3}, {1.5F, 2.45F}, {3.05F, 2.65F}, {3.05F, 2.95F}));
    mesh_add_extrusion(builder, paint, -0.36F, -0.04F,
                       PROFILE_ZY({2.8F, 3.1F}, {3.2F, 2.85F}, {3.2F, 1.15F}, {3, 1.15F}));
    mesh_add_cylinder(builder, STEEL, POINT(-0.2F, 1.2F, 1.1F), POINT(-0.2F, 2.55F, 1.9F), 0.09F,
                      0.05F, 6);
    mesh_add_extrusion(builder, IRON, -0.68F, 0.28F,
                       PROFILE_ZY({3.25F, 1.3F}, {3.3F, 0.8F}, {2.9F, 0.45F}, {2.15F, 0.75F}));
}

static void build_amphibian(mesh_builder *builder) {
    const surface_paint paint = TINTED_PAINT(0xE8701A);
    const point3 keel[] = {{-0.85F, 0.5F, -2.5F}, {0.85F, 0.5F, -2.5F}, {0.85F, 0.5F, 1.4F},
                           {0.4F, 0.55F, 2.1F},   {-0.4F, 0.55F, 2.1F}, {-0.85F, 0.5F, 1.4F}};
    const point3 chine[] = {{-1.25F, 1.12F, -2.9F}, {1.25F, 1.12F, -2.9F}, {1.25F, 1.12F, 1.9F},
                            {0.6F, 1.15F, 2.75F},   {-0.6F, 1.15F, 2.75F}, {-1.25F, 1.12F, 1.9F}};
    const point3 deck[] = {{-1.3F, 1.7F, -3},   {1.3F, 1.7F, -3},     {1.3F, 1.7F, 2},
                           {0.65F, 1.7F, 3.1F}, {-0.65F, 1.7F, 3.1F}, {-1.3F, 1.7F, 2}};
    mesh_add_loft(builder, IRON, keel, chine, 6);
    mesh_add_loft(builder, paint, chine, deck, 6);
    mesh_add_box(builder, IRON, POINT(-1.1F, 1.65F, -2.8F), POINT(1.1F, 1.73F, 0.2F));
    mesh_add_extrusion(builder, WHITE, -0.95F, 0.95F,
                       PROFILE_ZY({0.3F, 1.7F}, {1.9F, 1.7F}, {1.55F, 2.55F}, {0.3F, 2.55F}));
    mesh_add_extrusion(builder, WINDOW, -0.85F, 0.85F,
                       PROFILE_ZY({1.6F, 1.95F}, {1.82F, 1.95F}, {1.62F, 2.44F}, {1.4F, 2.44F}));
    mesh_add_extrusion(builder, WINDOW, -0.965F, 0.965F,
                       PROFILE_ZY({0.6F, 1.98F}, {1.65F, 1.98F}, {1.47F, 2.42F}, {0.6F, 2.42F}));
    mesh_add_box(builder, TIMBER, POINT(-0.9F, 1.73F, -1.2F), POINT(0.2F, 2.45F, -0.1F));
    mesh_add_box(builder, FIXED_PAINT(0x54704E), POINT(-0.85F, 1.73F, -2.55F),
                 POINT(0.85F, 2.25F, -1.4F));
    mesh_add_cylinder(builder, FIXED_PAINT(0x2B5C9C), POINT(0.65F, 1.73F, -0.6F),
                      POINT(0.65F, 2.5F, -0.6F), 0.3F, 0.3F, 10);
    mesh_add_cylinder(builder, IRON, POINT(0, 1.7F, 2.5F), POINT(0, 1.92F, 2.5F), 0.2F, 0.14F, 8);
    mesh_set_mirroring(builder, true);
    mesh_add_box(builder, HEADLAMP, POINT(0.55F, 2.55F, 1.25F), POINT(0.8F, 2.68F, 1.42F));
    mesh_add_cylinder(builder, RUBBER, POINT(1.31F, 1.5F, -2.95F), POINT(1.31F, 1.5F, 2), 0.07F,
                      0.07F, 6);
    mesh_add_cylinder(builder, WHITE, POINT(1.22F, 2.1F, -2.9F), POINT(1.22F, 2.1F, 0.3F), 0.035F,
                      0.035F, 4);
    for (int i = 0; i < 3; i++) {
        const float z = -2.9F + 1.6F * (float)i;
        add_wheel_pair(builder, 1.3F, -1.85F + 1.6F * (float)i, 0.55F);
        mesh_add_cylinder(builder, WHITE, POINT(1.22F, 1.7F, z), POINT(1.22F, 2.1F, z), 0.035F,
                          0.035F, 4);
    }
}

/// Gets the hull's outline at height `y`, with `beam_scale` times the deck's width and the stem at
/// `bow_z`.
static void get_hull_outline(point3 ring[9], float y, float beam_scale, float bow_z) {
    const float half_outline[4][2] = {{2.6F, -12}, {3.5F, -9}, {3.5F, 5}, {2.3F, 9.3F}};
    for (int i = 0; i < 4; i++) {
        const float z = half_outline[i][1] * (0.4F + 0.05F * bow_z);
        ring[i] = (point3){half_outline[i][0] * beam_scale, y, z};
        ring[8 - i] = (point3){-half_outline[i][0] * beam_scale, y, z};
    }
    ring[4] = (point3){0, y, bow_z};
}

static void build_ship(mesh_builder *builder) {
    static const uint32_t CONTAINER_COLOURS[] = {0xB5402A, 0xD9A520, 0x3F7F5C, 0xCFD2D2, 0x2F6AA0};
    point3 rings[5][9];
    get_hull_outline(rings[0], 0, 0.62F, 9.4F);
    get_hull_outline(rings[1], 2.35F, 0.95F, 11.2F);
    get_hull_outline(rings[2], 3.7F, 1, 12.2F);
    get_hull_outline(rings[3], 3.95F, 1, 12.35F);
    get_hull_outline(rings[4], 3.98F, 0.93F, 11.7F);
    mesh_add_loft(builder, FIXED_PAINT(0x8F2A20), rings[0], rings[1], 9);
    mesh_add_loft(builder, TINTED_PAINT(0x1F3F66), rings[1], rings[2], 9);
    mesh_add_loft(builder, WHITE, rings[2], rings[3], 9);
    mesh_add_loft(builder, (surface_paint){0x6B7F72, FINISH_MATT, false}, rings[2], rings[4], 9);
    mesh_add_box(builder, WHITE, POINT(-2.5F, 3.9F, -10.8F), POINT(2.5F, 6, -6.4F));
    mesh_add_extrusion(builder, WHITE, -2.9F, 2.9F,
                       PROFILE_ZY({-9.2F, 6}, {-6.5F, 6}, {-6.2F, 7.7F}, {-9.2F, 7.7F}));
    mesh_add_extrusion(builder, WINDOW, -2.93F, 2.93F,
                       PROFILE_ZY({-8.2F, 6.75F}, {-6.33F, 6.75F}, {-6.22F, 7.4F}, {-8.2F, 7.4F}));
    mesh_add_cylinder(builder, FIXED_PAINT(0xD9642A), POINT(0, 6, -10), POINT(0, 8.2F, -10.2F),
                      0.72F, 0.6F, 10);
    mesh_add_cylinder(builder, RUBBER, POINT(0, 8.2F, -10.2F), POINT(0, 8.6F, -10.24F), 0.6F, 0.56F,
                      10);
    mesh_add_cylinder(builder, WHITE, POINT(0, 7.7F, -7.6F), POINT(0, 10, -7.6F), 0.1F, 0.05F, 6);
    mesh_add_box(builder, WHITE, POINT(-0.9F, 9, -7.66F), POINT(0.9F, 9.1F, -7.54F));
    mesh_add_cylinder(builder, WHITE, POINT(0, 3.9F, 9.6F), POINT(0, 7.2F, 9.6F), 0.13F, 0.06F, 6);
    mesh_add_box(builder, HEADLAMP, POINT(-0.1F, 7.2F, 9.5F), POINT(0.1F, 7.4F, 9.7F));
    for (int i = 0; i < 4; i++) {
        const float x = i % 2 ? 0.06F : -2.5F;
        const float z = i < 2 ? -5.6F : 0.7F;
        mesh_add_box(builder, FIXED_PAINT(CONTAINER_COLOURS[i]), POINT(x, 3.98F, z),
                     POINT(x + 2.44F, 6, z + 6.05F));
    }
    mesh_set_mirroring(builder, true);
    mesh_add_box(builder, IRON, POINT(0.6F, 3.98F, 7.8F), POINT(1.4F, 4.5F, 8.6F));
    for (int i = 0; i < 3; i++) {
        const float z = -9.9F + 1.3F * (float)i;
        mesh_add_cylinder(builder, WINDOW, POINT(2.4F, 5.1F, z), POINT(2.53F, 5.1F, z), 0.27F,
                          0.27F, 8);
    }
    for (int i = 0; i < 4; i++) {
        const point3 from = rings[3][i];
        const point3 to = rings[3][i + 1];
        mesh_add_cylinder(builder, WHITE, POINT(from.x, 4.75F, from.z), POINT(to.x, 4.75F, to.z),
                          0.05F, 0.05F, 4);
        for (int post = 0; post < 4; post++) {
            const float fraction = (float)(post + 1) / 4;
            const point3 post_base = {from.x + (to.x - from.x) * fraction, 3.9F,
                                      from.z + (to.z - from.z) * fraction};
            mesh_add_cylinder(builder, WHITE, post_base, POINT(post_base.x, 4.75F, post_base.z),
                              0.04F, 0.04F, 4);
        }
    }
}

static void add_box_body(mesh_builder *builder, float rear_z, float front_z) {
    mesh_add_box(builder, WHITE, POINT(-1.18F, 1.1F, rear_z), POINT(1.18F, 2.9F, front_z));
    mesh_add_box(builder, TINTED_PAINT(0x218C54), POINT(-1.2F, 1.5F, rear_z + 0.1F),
                 POINT(1.2F, 1.95F, front_z - 0.1F));
}

static void build_tractor(mesh_builder *builder) {
    add_truck_chassis(builder, TINTED_PAINT(0x218C54), -2.4F);
    add_box_body(builder, -2.45F, 0.72F);
    mesh_add_box(builder, IRON, POINT(-0.12F, 0.6F, -2.9F), POINT(0.12F, 0.8F, -2.3F));
}

static void build_trailer(mesh_builder *builder) {
    mesh_add_box(builder, IRON, POINT(-0.5F, 0.6F, -2.4F), POINT(0.5F, 1.1F, 2.4F));
    add_box_body(builder, -2.5F, 2.5F);
    mesh_set_mirroring(builder, true);
    mesh_add_cylinder(builder, IRON, POINT(0.5F, 0.7F, 2.3F), POINT(0, 0.7F, 4), 0.09F, 0.09F, 4);
    mesh_add_box(builder, TAIL_LAMP, POINT(0.75F, 0.9F, -2.54F), POINT(1.1F, 1.04F, -2.4F));
    add_wheel_pair(builder, 1.2F, -0.95F, 0.52F);
    add_wheel_pair(builder, 1.2F, -2.05F, 0.52F);
}

/// Adds the frame, bogies and couplers of a train section.
static void add_running_gear(mesh_builder *builder, thl_section_kind kind) {
    const thl_section_type type = thl_section_type_defaults(kind);
    const float end = type.length / 2;
    mesh_add_box(builder, IRON, POINT(-1.45F, 1, 0.7F - end), POINT(1.45F, 1.3F, end - 0.7F));
    mesh_add_box(builder, IRON, POINT(-0.15F, 0.85F, -end), POINT(0.15F, 1.1F, end));
    mesh_set_mirroring(builder, true);
    for (int side = -1; side <= 1; side += 2) {
        const float z = type.bogie_spacing / 2 * (float)side;
        mesh_add_box(builder, RUBBER, POINT(0.85F, 0.35F, z - 1.4F), POINT(1.05F, 0.95F, z + 1.4F));
        mesh_add_cylinder(builder, STEEL, POINT(0.68F, 0.46F, z - 0.9F),
                          POINT(0.83F, 0.46F, z - 0.9F), 0.46F, 0.46F, 12);
        mesh_add_cylinder(builder, STEEL, POINT(0.68F, 0.46F, z + 0.9F),
                          POINT(0.83F, 0.46F, z + 0.9F), 0.46F, 0.46F, 12);
    }
    mesh_set_mirroring(builder, false);
}

/// The locomotive has a cab at each end.
static void build_locomotive(mesh_builder *builder) {
    add_running_gear(builder, THL_SECTION_LOCOMOTIVE);
    mesh_add_extrusion(builder, TINTED_PAINT(0x1A549E), -1.45F, 1.45F,
                       PROFILE_ZY({-7.6F, 1.3F}, {7.6F, 1.3F}, {7.7F, 2.5F}, {7, 3.9F}, {-7, 3.9F},
                                  {-7.7F, 2.5F}));
    mesh_add_box(builder, FIXED_PAINT(0xF0C020), POINT(-1.47F, 1.75F, -7.72F),
                 POINT(1.47F, 2.15F, 7.72F));
    mesh_add_box(builder, STEEL, POINT(-1.1F, 3.9F, -5.5F), POINT(1.1F, 4.15F, 5.5F));
    mesh_add_box(builder, IRON, POINT(-1.2F, 0.3F, -2.6F), POINT(1.2F, 1, 2.6F));
    mesh_add_box(builder, HEADLAMP, POINT(-0.9F, 2.2F, -7.73F), POINT(0.9F, 2.36F, 7.73F));
    for (int side = -1; side <= 1; side += 2) {
        const float z_sign = (float)side;
        mesh_add_extrusion(builder, WINDOW, -1.25F, 1.25F,
                           PROFILE_ZY({7.2F * z_sign, 2.8F}, {7.58F * z_sign, 2.8F},
                                      {7.14F * z_sign, 3.68F}, {6.8F * z_sign, 3.68F}));
        mesh_add_extrusion(builder, WINDOW, -1.47F, 1.47F,
                           PROFILE_ZY({5.6F * z_sign, 2.8F}, {7.1F * z_sign, 2.8F},
                                      {6.75F * z_sign, 3.6F}, {5.6F * z_sign, 3.6F}));
        mesh_add_box(builder, IRON, POINT(-1.47F, 2.7F, 2.3F * z_sign - 1.6F),
                     POINT(1.47F, 3.55F, 2.3F * z_sign + 1.6F));
        mesh_add_cylinder(builder, IRON, POINT(0, 4.1F, 2.5F * z_sign),
                          POINT(0, 4.3F, 2.5F * z_sign), 0.8F, 0.8F, 12);
    }
}

static void build_wagon(mesh_builder *builder) {
    add_running_gear(builder, THL_SECTION_WAGON);
    add_hopper(builder, TINTED_PAINT(0x78452E), 1.5F, 1.3F, 3.1F, -5.8F, 5.8F);
}

thl_status vehicle_models_add(thl_renderer *renderer, const uint32_t materials[FINISH_COUNT],
                              thl_error *error) {
    static build_model_fn *const MODELS[FLEET_KIND_COUNT] = {
        [THL_VEHICLE_TRUCK] = build_truck,         [THL_VEHICLE_TRACKED] = build_excavator,
        [THL_VEHICLE_AMPHIBIAN] = build_amphibian, [THL_VEHICLE_SHIP] = build_ship,
        [FLEET_LOCOMOTIVE] = build_locomotive,     [FLEET_WAGON] = build_wagon,
        [FLEET_TRAILER] = build_trailer,           [FLEET_TRACTOR] = build_tractor,
    };
    for (uint16_t kind = 0; kind < (uint16_t)FLEET_KIND_COUNT; kind++) {
        uint32_t mesh = 0;
        float length = 0;
        float width = 0;
        fleet_get_kind_size(kind, &length, &width);
        TRY(create_model_mesh(renderer, materials, MODELS[kind], length, false, &mesh, error));
        TRY(thl_renderer_set_type_mesh(renderer, kind, mesh, error));
    }
    return THL_OK;
}
