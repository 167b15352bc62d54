// The loaded map model. Tests of the sample map run on both its TMX and JSON forms.
#include "tests/assets/tiled_fixture.h"
#include "tests/support/tracking_allocator.h"

SUITE(map_model, ON_CPU);

#define FOR_EACH_SAMPLE_MAP(map)                                                                   \
    for (int form = 0; form < 2 && ((map) = assert_created(try_load_map(SAMPLE_MAPS[form])));      \
         form++)

static const thl_tiled_property *get_property(thl_tiled_properties properties, const char *name,
                                              thl_tiled_type type) {
    const thl_tiled_property *found = thl_tiled_find_property(properties, name);
    cr_assert(found && found->type == type, "%s", name);
    return found;
}

static void assert_image(thl_tiled_image image, const char *name, uint32_t x, uint32_t y,
                         uint32_t width, uint32_t height) {
    cr_assert_str_eq(image.path, format_text("%s/%s", TEST_MAPS, name));
    cr_assert(image.x == x && image.y == y && image.width == width && image.height == height);
}

Test(map_model, the_map_has_its_grid_and_properties) {
    const thl_tiled_map *map = nullptr;
    FOR_EACH_SAMPLE_MAP(map) {
        cr_assert(map->area.columns == 3 && map->area.rows == 2 && !map->infinite);
        cr_assert(map->cell_width == 16 && map->cell_height == 8 && map->parallax_origin.x == 5);
        cr_assert(map->draws_leftward && map->draws_upward);
        cr_assert_arr_eq(map->background, ((uint8_t[]){0x10, 0x20, 0x30, 0x80}), 4);
        cr_assert_str_eq(map->class_name, "yard");

        const thl_tiled_properties properties = map->properties;
        cr_assert(properties.count == 6 && !thl_tiled_find_property(properties, "absent"));
        cr_assert(get_property(properties, "wet", THL_TILED_BOOL)->number == 1);
        cr_assert(get_property(properties, "gate", THL_TILED_OBJECT)->number == 4);
        cr_assert_str_eq(get_property(properties, "note", THL_TILED_STRING)->text,
                         "caf\xC3\xA9\ntwo");
        cr_assert_str_eq(get_property(properties, "sky", THL_TILED_COLOUR)->text, "#ff102030");
        cr_assert_str_eq(
            get_property(properties, "script", THL_TILED_FILE)->text,
            format_text("%.*sscripts/a.lua", (int)(strlen(TEST_MAPS) - strlen("maps")), TEST_MAPS));
        const thl_tiled_properties cargo =
            get_property(properties, "cargo", THL_TILED_CLASS)->members;
        cr_assert(get_property(cargo, "tons", THL_TILED_NUMBER)->number == 2.5);
    }
}

Test(map_model, tiles_come_from_sheets_or_image_collections_and_are_found_by_class) {
    const thl_tiled_map *map = nullptr;
    FOR_EACH_SAMPLE_MAP(map) {
        cr_assert(map->id_count == 14 && !map->tiles[0] && !map->tiles[5] && !map->tiles[11]);
        assert_image(map->tiles[4]->image, "ground.png", 19, 11, 16, 8);
        cr_assert_arr_eq(map->tiles[4]->image.clear_colour, ((uint8_t[]){255, 0, 255, 255}), 4);
        assert_image(thl_tiled_find_tile(map, "tree")->image, "art/tree.png", 0, 0, 16, 24);
        assert_image(thl_tiled_find_tile(map, "box")->image, "art/all.png", 4, 2, 6, 6);
        cr_assert(!thl_tiled_find_tile(map, "absent"));

        const thl_tiled_tile *wall = thl_tiled_find_tile(map, "wall");
        cr_assert(wall == map->tiles[2] && wall->id == 2 && wall->collision_count == 3);
        cr_assert(wall->collisions[0].outline == THL_TILED_BOX && wall->collisions[0].width == 6);
        cr_assert(wall->collisions[1].outline == THL_TILED_ELLIPSE);
        cr_assert(wall->collisions[2].point_count == 3 && wall->collisions[2].points[2].y == 2.5);

        const thl_tiled_tile *water = thl_tiled_find_tile(map, "water");
        cr_assert(water->frame_count == 2 && water->frames[0].tile == water);
        cr_assert(water->frames[1].tile == map->tiles[4] && water->frames[1].milliseconds == 250);

        const thl_tiled_tileset *tileset = map->tiles[13]->tileset;
        cr_assert_str_eq(tileset->name, "things");
        cr_assert(tileset->first_id == 10 && tileset->offset.y == 2 && tileset->keeps_aspect);
        cr_assert(tileset->anchor.y == 0.5 && wall->tileset->anchor.y == 1);
    }
}

Test(map_model, layers_are_in_order_and_inherit_from_their_groups) {
    const char *const names[] = {"csv",  "outer", "inner",  "base64", "zlib",
                                 "gzip", "zstd",  "chunks", "sky",    "things"};
    const thl_tiled_map *map = nullptr;
    FOR_EACH_SAMPLE_MAP(map) {
        cr_assert(map->layer_count == THL_COUNT_OF(names) && !thl_tiled_find_layer(map, "absent"));
        for (size_t i = 0; i < THL_COUNT_OF(names); i++) {
            cr_assert(thl_tiled_find_layer(map, names[i]) == &map->layers[i], "%s", names[i]);
        }
        const thl_tiled_layer *nested = &map->layers[3];
        cr_assert(nested->group == &map->layers[2] && nested->group->group == &map->layers[1]);
        cr_assert(nested->offset.x == 5 && nested->offset.y == -2 && !nested->visible);
        cr_assert(nested->parallax.x == 0.25 && nested->parallax.y == 1);
        cr_assert(nested->colour[0] == 1 && nested->colour[1] == 0 && nested->colour[3] == 0.25F);

        const thl_tiled_layer *sky = &map->layers[8];
        cr_assert(sky->kind == THL_TILED_IMAGE_LAYER && sky->visible && !sky->group);
        cr_assert(sky->repeats_x && !sky->repeats_y);
        assert_image(sky->image, "sky.png", 0, 0, 64, 32);
    }
}

Test(map_model, every_encoding_gives_the_same_cells) {
    const uint32_t cells[] = {1, 2, 3, 0, 0x80000002, 0x60000004};
    const thl_tiled_map *map = nullptr;
    FOR_EACH_SAMPLE_MAP(map) {
        for (uint32_t i = 0; i <= 6; i += i ? 1 : 3) {
            cr_assert(map->layers[i].chunk_count == 1);
            cr_assert_arr_eq(map->layers[i].chunks->cells, cells, sizeof cells, "layer %u", i);
        }
        const thl_tiled_chunk *chunks = map->layers[7].chunks;
        cr_assert(map->layers[7].chunk_count == 2 && chunks[1].cells[0] == 10);
        cr_assert(chunks[0].area.column == -2 && chunks[0].area.row == -1);
        cr_assert(chunks[0].cells[0] == 13 && chunks[0].cells[1] == 0);
    }
}

Test(map_model, objects_are_sorted_by_y_and_inherit_from_templates_and_tiles) {
    const thl_tiled_map *map = nullptr;
    FOR_EACH_SAMPLE_MAP(map) {
        const thl_tiled_layer *layer = thl_tiled_find_layer(map, "things");
        const thl_tiled_object *objects = layer->objects;
        cr_assert(layer->object_count == 6);
        cr_assert(objects[0].id == 2 && objects[0].outline == THL_TILED_POINT);
        cr_assert(objects[1].outline == THL_TILED_POLYLINE && objects[1].points[1].y == -4);
        cr_assert(objects[2].degrees == 90 && strcmp(objects[2].class_name, "zone") == 0);

        cr_assert_str_eq(objects[3].class_name, "wall");
        cr_assert(objects[3].properties.count == 2);
        cr_assert(get_property(objects[3].properties, "hard", THL_TILED_NUMBER)->number == 7);
        cr_assert(get_property(objects[3].properties, "hot", THL_TILED_NUMBER)->number == 2);

        cr_assert_str_eq(objects[4].name, "crate");
        cr_assert(objects[4].cell == 13 && objects[4].width == 12 && objects[4].height == 18);
        cr_assert(get_property(objects[4].properties, "tons", THL_TILED_NUMBER)->number == 3);

        cr_assert(!objects[5].visible && strcmp(objects[5].text, "Hello") == 0);
    }
}

Test(map_model, objects_can_keep_the_file_order) {
    const thl_tiled_map *map =
        assert_created(try_load_map_text(TMX_START "<objectgroup draworder='index'><object id='1' "
                                                   "y='9'/><object id='2'/></objectgroup></map>"));
    cr_assert(map->layers->objects[0].id == 1 && map->layers->objects[1].id == 2);
}

Test(map_model, a_template_adds_a_tileset_that_the_map_lacks) {
    const thl_tiled_map *map = assert_created(
        try_load_map_text(TMX_START TMX_TILESET "<objectgroup><object template='" TEST_MAPS
                                                "/crate.tj'/></objectgroup></map>"));
    cr_assert_str_eq(map->tiles[map->layers->objects->cell]->class_name, "box");
    cr_assert(map->layers->objects->cell == 8);
}

Test(map_model, an_enlarged_sheet_does_not_overlap_the_ids_of_the_next_tileset) {
    const thl_tiled_map *map = assert_created(try_load_map_text(
        TMX_START TMX_TILESET "<tileset firstgid='3' source='" TEST_MAPS "/things.tsx'/></map>"));
    cr_assert(map->tiles[3] == thl_tiled_find_tile(map, "tree") && !map->tiles[4]);
}

Test(map_model, an_infinite_map_is_as_large_as_its_chunks) {
    const thl_tiled_map *map = assert_created(try_load_map_text(
        "<map infinite='1' width='9' height='9' tilewidth='8' tileheight='8'>"
        "<layer width='9' height='9'><data "
        "encoding='csv'>\n</data></layer><layer><data encoding='csv'>"
        "<chunk x='-4' y='2' width='1' height='1'>0</chunk>"
        "<chunk x='6' y='-3' width='2' height='1'>0,0</chunk></data></layer></map>"));
    cr_assert(map->infinite && map->layers[0].chunk_count == 0);
    cr_assert_arr_eq(&map->area, &((thl_tiled_area){-4, -3, 12, 6}), sizeof map->area);
}

static int load_and_place_sample_maps(thl_allocator allocator) {
    int failures = 0;
    for (int form = 0; form < 2; form++) {
        const thl_tiled_desc desc = {.path = SAMPLE_MAPS[form], .allocator = allocator};
        const thl_tiled_placement placement = thl_tiled_placement_defaults();
        thl_tiled_map *map = thl_tiled_load(&desc, &last_error);
        if (!check_out_of_memory(map, &failures) &&
            check_out_of_memory(thl_tiled_place(map, &placement, &last_error) == THL_OK,
                                &failures)) {
            assert_ok(thl_tiled_place(map, &placement, &last_error));
        }
        thl_tiled_destroy(map);
    }
    return failures;
}

Test(map_model, running_out_of_memory_leaks_nothing) {
    fail_each_allocation(load_and_place_sample_maps);
}
