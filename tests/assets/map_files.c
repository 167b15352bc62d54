// Encodings, line endings, paths and locales of map files.
#include "tests/assets/tiled_fixture.h"
#include "tests/support/subprocess.h"

#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>

SUITE(map_files, ON_CPU);

static const char *add_bom_and_crlf(const char *clean) {
    char *saved = allocate_scratch(2 * strlen(clean) + 4, 1);
    char *end = stpcpy(saved, "\xEF\xBB\xBF");
    for (; *clean; clean++) {
        end = *clean == '\n' ? stpcpy(end, "\r\n") : stpncpy(end, clean, 1);
    }
    return saved;
}

Test(map_files, files_with_bom_and_crlf_give_the_same_map) {
    const char *const names[] = {"yard.tmx", "things.tsx", "crate.tx",
                                 "yard.tmj", "things.tsj", "crate.tj"};
    cr_assert(mkdir(get_temporary_path("Mes cartes d'\xC3\xA9t\xC3\xA9"), S_IRWXU) == 0);
    for (size_t i = 0; i < THL_COUNT_OF(names); i++) {
        const char *name = i % 3 ? names[i] : format_text("YARD.TM%c", i ? 'J' : 'X');
        write_temporary_text(
            format_text("Mes cartes d'\xC3\xA9t\xC3\xA9/%s", name),
            add_bom_and_crlf(read_file(format_text("%s/%s", TEST_MAPS, names[i]), nullptr)));
    }
    for (const char *format = "XJ"; *format; format++) {
        const thl_tiled_map *map = assert_created(try_load_map(
            get_temporary_path(format_text("Mes cartes d'\xC3\xA9t\xC3\xA9/YARD.TM%c", *format))));
        cr_assert(map->id_count == 14 && map->layers[0].chunks->cells[5] == 0x60000004);
        cr_assert_str_eq(thl_tiled_find_property(map->properties, "note")->text,
                         "caf\xC3\xA9\ntwo");
    }
}

Test(map_files, xml_in_latin_1_or_utf_16_gives_utf_8) {
    // The property is longer in UTF-8 than the whole file.
    char *accents = memset(allocate_scratch(2001, 1), 0xE9, 2000);
    const char *body = format_text(
        TMX_START "<properties><property name='a'>%s</property></properties></map>", accents);
    const char *latin = write_temporary_text(
        "latin.tmx", format_text("<?xml version='1.0' encoding='ISO-8859-1'?>%s", body));
    uint16_t *wide = allocate_scratch(strlen(body) + 1, sizeof *wide);
    wide[0] = 0xFEFF;
    for (size_t i = 0; body[i]; i++) {
        wide[i + 1] = (uint8_t)body[i];
    }
    write_file(get_temporary_path("wide.tmx"), wide, (strlen(body) + 1) * sizeof *wide);
    for (int i = 0; i < 2; i++) {
        const thl_tiled_map *map =
            assert_created(try_load_map(i ? latin : get_temporary_path("wide.tmx")));
        const char *value = map->properties.items->text;
        cr_assert(strlen(value) == 4000 && strspn(value, "\xC3\xA9") == 4000);
    }
}

typedef struct memory_files {
    const char *paths[3], *contents[3];
    int read_count;
} memory_files;

static const void *read_memory_file(void *user, const char *path, size_t *size) {
    memory_files *files = user;
    files->read_count++;
    for (int i = 0; i < 3 && files->paths[i]; i++) {
        if (strcmp(path, files->paths[i]) == 0) {
            *size = strlen(files->contents[i]);
            return files->contents[i];
        }
    }
    return nullptr;
}

static thl_tiled_map *try_load_from_memory(memory_files *files) {
    return try_load_map_desc(
        (thl_tiled_desc){.path = files->paths[0], .files = {read_memory_file, files}});
}

Test(map_files, paths_are_relative_to_the_referencing_file) {
    const char *const cases[][4] = {
        // The map's path, the tileset's path as written and as resolved, and the resolved image
        // path.
        {"a/b/m.tmx", "..\\sets\\.\\s.tsx", "a/sets/s.tsx", "a/sets/a.png"},
        {"m.tmx", "../../x/..//s.tsx", "../../s.tsx", "../../a.png"},
        {"C:\\game\\m.tmx", "s.tsx", "C:/game/s.tsx", "C:/game/a.png"},
        {"a/m.tmx", "D:\\s.tsx", "D:/s.tsx", "D:/a.png"},
        {"a/m.tmx", "/sets/s.tsx", "/sets/s.tsx", "/sets/a.png"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        memory_files files = {
            .paths = {cases[i][0], cases[i][2]},
            .contents = {
                format_text(TMX_START "<tileset firstgid='1' source='%s'/></map>", cases[i][1]),
                "<tileset " TMX_SHEET "</tileset>"}};
        const thl_tiled_map *map = assert_created(try_load_from_memory(&files));
        cr_expect_str_eq(map->tiles[1]->image.path, cases[i][3]);
        files.paths[1] = nullptr;
        assert_create_fails(try_load_from_memory(&files), THL_ERROR_FILE, cases[i][2]);
    }
}

Test(map_files, each_file_is_read_once_and_a_dtd_never) {
    memory_files files = {.paths = {"m.tmx", "s.tsx", "t/a.tx"},
                          .contents = {"<!DOCTYPE map SYSTEM 's.tsx'>" TMX_START
                                       "<tileset firstgid='5' source='s.tsx'/>"
                                       "<objectgroup><object template='t/a.tx'/><object "
                                       "template='./t/a.tx'/></objectgroup></map>",
                                       "<tileset " TMX_SHEET "</tileset>",
                                       "<template><tileset firstgid='1' source='../s.tsx'/><object "
                                       "gid='2147483650'/></template>"}};
    const thl_tiled_map *map = assert_created(try_load_from_memory(&files));
    cr_assert(files.read_count == 3 && map->layers->objects[1].cell == 0x80000006);
}

Test(map_files, numbers_parse_the_same_in_a_decimal_comma_locale) {
    const char *source = write_temporary_text(
        "comma",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    // localedef warns about the missing categories, so its exit code is ignored.
    (void)run_command(format_text("localedef -c -i '%s' ./xx", source));
    setenv("LOCPATH", get_temporary_path(""), 1);
    if (!setlocale(LC_NUMERIC, "xx")) {
        cr_skip_test("localedef could not make a locale");
    }
    cr_assert(*localeconv()->decimal_point == ',');
    for (int format = 0; format < 2; format++) {
        const thl_tiled_map *map = assert_created(try_load_map(SAMPLE_MAPS[format]));
        cr_assert(map->tiles[2]->collisions[2].points[2].y == 2.5 &&
                  map->layers[1].parallax.x == 0.5);
    }
    setlocale(LC_NUMERIC, "C");
}
