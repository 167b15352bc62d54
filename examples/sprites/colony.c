// A 2D colony without a lift or a renderer: walking pawns that carry items, stockpiles in several
// materials, and icons, over tile layers. It runs headless for one second and writes colony.png.
#include "examples/sprites/ground_tiles.h"
#include "examples/sprites/sprite_assets.h"

#include "examples/error_check.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <tidehaul/assets.h>
#include <tidehaul/context.h>
#include <tidehaul/sprites.h>

static constexpr int WIDTH = 960;
static constexpr int HEIGHT = 540;
static constexpr int PIXELS_PER_METRE = 48;
static constexpr int PAWN_COUNT = 14;
static constexpr int FRAME_COUNT = 30;

enum : uint8_t {
    LAYER_SHADOWS,
    LAYER_OBJECTS,
    LAYER_ICONS
};

typedef struct colony_scene {
    thl_atlas *atlas;
    thl_sprites *sprites;
    sprite_assets assets;
    thl_image thought_bubbles;
    thl_sprite pawns[PAWN_COUNT];
} colony_scene;

static thl_sprite attach_sprite(colony_scene *colony, const thl_sprite_look *look,
                                thl_sprite parent, const char *socket) {
    thl_sprite sprite;
    check_status(thl_sprites_take(colony->sprites, look, &(thl_sprite_place){}, &sprite, &error));
    check_status(thl_sprites_attach(colony->sprites, sprite, parent, socket, &error));
    return sprite;
}

static thl_sprite_look get_upright_look(thl_image image, uint32_t cell, float size, thl_tint tint) {
    thl_sprite_look look = thl_sprite_look_defaults(image, size, size);
    look.cell = (uint16_t)cell;
    look.anchor[1] = 0.94F;
    look.layer = LAYER_OBJECTS;
    look.tint = tint;
    return look;
}

static thl_sprite add_sprite_with_shadow(colony_scene *colony, thl_sprite_look look, double x,
                                         double z) {
    thl_sprite sprite;
    check_status(thl_sprites_take(colony->sprites, &look, &(thl_sprite_place){.x = x, .z = z},
                                  &sprite, &error));
    const thl_sprite_look shadow =
        thl_sprite_look_defaults(colony->assets.shadow, 0.9F * look.size[0], 0.3F * look.size[0]);
    attach_sprite(colony, &shadow, sprite, nullptr);
    return sprite;
}

/// Bakes each bubble and the icon or item inside it into one atlas cell.
static void bake_thought_bubbles(colony_scene *colony) {
    const thl_image_desc blank = {.width = 192, .height = 64, .cell_width = 64, .cell_height = 64};
    check_status(thl_atlas_add(colony->atlas, &blank, &colony->thought_bubbles, &error));
    const thl_image_part contents[] = {
        {colony->assets.icons, ICON_ALERT, {0.5F, 0.44F}, {0.6F, 0.6F}, 0, {{240, 150, 20}, true}},
        {colony->assets.icons, ICON_HEART, {0.5F, 0.44F}, {0.6F, 0.6F}, 0, {{230, 50, 90}, true}},
        {colony->assets.goods,
         GOODS_INGOTS,
         {0.5F, 0.33F},
         {0.65F, 0.65F},
         0,
         get_material_tint(0)},
    };
    for (uint32_t cell = 0; cell < 3; cell++) {
        const thl_image_part parts[] = {thl_image_part_defaults(colony->assets.icons),
                                        contents[cell]};
        check_status(
            thl_atlas_bake(colony->atlas, colony->thought_bubbles, cell, parts, 2, &error));
    }
}

/// Attaches the head to the body and the hair to the head, so only the body needs moving.
static thl_sprite add_pawn(colony_scene *colony, uint32_t index) {
    static const thl_tint CLOTHES[] = {{{60, 110, 200}, true},
                                       {{235, 235, 225}, true},
                                       {{150, 70, 170}, true},
                                       {{215, 70, 55}, true},
                                       {{70, 75, 85}, true}};
    static const thl_tint HAIR[] = {{{110, 70, 40}, true},
                                    {{235, 200, 110}, true},
                                    {{75, 65, 70}, true},
                                    {{200, 90, 40}, true}};
    thl_sprite_look look = get_upright_look(colony->assets.body, 0, 1.1F, CLOTHES[index % 5]);
    look.frame_count = WALK_FRAME_COUNT;
    look.frame_seconds = 0.15F;
    look.start_seconds = 0.1 * index;
    look.mirrored = index % 2;
    look.selected = index == 4;
    const thl_sprite body = add_sprite_with_shadow(colony, look, 0, 0);

    look = thl_sprite_look_defaults(colony->assets.head, 0.9F, 0.9F);
    look.layer = LAYER_OBJECTS;
    const thl_sprite head = attach_sprite(colony, &look, body, "neck");
    look.image = colony->assets.hair;
    look.cell = (uint16_t)(index % HAIR_STYLE_COUNT);
    look.tint = HAIR[index % 4];
    attach_sprite(colony, &look, head, "crown");

    if (index % 3 == 1) {
        look = get_upright_look(colony->assets.goods, index % GOODS_KIND_COUNT, 0.6F,
                                get_material_tint(index / 3));
        attach_sprite(colony, &look, body, "hands");
    } else if (index % 3 == 0) {
        look = thl_sprite_look_defaults(colony->thought_bubbles, 0.75F, 0.75F);
        look.cell = (uint16_t)(index / 3 % 3);
        look.layer = LAYER_ICONS;
        attach_sprite(colony, &look, head, "thought");
    }
    return body;
}

static void populate_colony(colony_scene *colony) {
    for (uint32_t kind = 0; kind < GOODS_KIND_COUNT; kind++) {
        for (uint32_t material = 0; material < 4; material++) {
            add_sprite_with_shadow(
                colony,
                get_upright_look(colony->assets.goods, kind, 0.9F, get_material_tint(material)),
                material - 1.5, kind - 1.2);
        }
    }
    for (uint32_t i = 0; i < 26; i++) {
        const thl_tint leaves = {{(uint8_t)(50 + i * 37 % 90), (uint8_t)(135 + i * 11 % 30), 60},
                                 true};
        add_sprite_with_shadow(colony, get_upright_look(colony->assets.tree, 0, 2, leaves),
                               (i % 2 ? 1 : -1) * (8.8 + 0.9 * sin(i * 5.)), 0.45 * i - 5);
    }
    for (uint32_t i = 0; i < PAWN_COUNT; i++) {
        colony->pawns[i] = add_pawn(colony, i);
    }
}

static void move_pawns(colony_scene *colony, double seconds) {
    thl_sprite_place positions[PAWN_COUNT];
    for (int i = 0; i < PAWN_COUNT; i++) {
        const double x = 6 * sin(i * 2.4) + (i % 2 ? -seconds : seconds);
        positions[i] =
            (thl_sprite_place){.x = x, .z = (i % 4 < 2 ? -2.7 : 4.1) + 0.9 * cos(i * 1.7)};
    }
    check_status(thl_sprites_move(colony->sprites, colony->pawns, positions, PAWN_COUNT, &error));
}

static GLuint create_framebuffer(void) {
    GLuint framebuffer = 0;
    GLuint colour = 0;
    glCreateRenderbuffers(1, &colour);
    glNamedRenderbufferStorage(colour, GL_RGBA8, WIDTH, HEIGHT);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

int main(void) {
    thl_context *context = check_created(thl_context_create(&(thl_context_desc){}, &error));
    const thl_atlas_desc atlas_desc = thl_atlas_defaults(thl_context_loader);
    colony_scene colony = {.atlas = check_created(thl_atlas_create(&atlas_desc, &error))};
    thl_sprites_desc sprites_desc = thl_sprites_defaults(colony.atlas);
    sprites_desc.sorting = THL_SORT_DOWN_SCREEN;
    colony.sprites = check_created(thl_sprites_create(&sprites_desc, &error));
    check_status(sprite_assets_create(&colony.assets, colony.atlas, &error));
    bake_thought_bubbles(&colony);
    populate_colony(&colony);
    const thl_tile_map_desc map_desc = thl_tile_map_defaults(colony.atlas, 1, 1);
    thl_tile_map *map = check_created(thl_tile_map_create(&map_desc, &error));
    check_status(build_ground_tiles(map, colony.atlas, &error));

    thl_shot shot = thl_shot_flat((thl_point){0, 0}, PIXELS_PER_METRE, WIDTH, HEIGHT);
    shot.framebuffer = create_framebuffer();
    shot.camera.upper_left_origin = true; // Matches PNG row order.
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        shot.seconds = frame / 30.0;
        move_pawns(&colony, shot.seconds);
        check_status(thl_tile_map_draw(map, &shot, &error));
        check_status(thl_sprites_draw(colony.sprites, &shot, nullptr, &error));
    }

    static uint8_t pixels[HEIGHT][WIDTH][3];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    check_status(thl_png_write("colony.png", WIDTH, HEIGHT, pixels[0][0], &error));
    printf("drew %u sprites into colony.png\n", thl_sprites_count(colony.sprites));
    thl_tile_map_destroy(map);
    thl_sprites_destroy(colony.sprites);
    thl_atlas_destroy(colony.atlas);
    thl_context_destroy(context);
    return 0;
}
