#include "tests/assets/tiled_fixture.h"

#include <stdlib.h>
#include <unistd.h>

SUITE(bad_maps, ON_CPU);

#define TMX(contents) TMX_START TMX_TILESET contents "</map>"
#define DATA(attributes, contents)                                                                 \
    TMX("<layer name='a'><data " attributes ">" contents "</data></layer>")
#define OBJECT(contents) TMX("<objectgroup><object id='7' " contents "</object></objectgroup>")

/// The memory that rejecting a small file may allocate.
static constexpr int MAX_ALLOCATED_BYTES = 1 << 20;

static void *allocate_counted(void *user, size_t size) {
    size_t *total = user;
    *total += size;
    return malloc(size);
}

static void release_counted(void *user, void *memory) {
    (void)user;
    free(memory);
}

static void assert_rejected_within_budget(thl_tiled_desc desc, thl_status status,
                                          const char *cause) {
    size_t total = 0;
    desc.allocator = (thl_allocator){allocate_counted, release_counted, &total};
    assert_create_fails(try_load_map_desc(desc), status, cause);
    cr_assert(total <= MAX_ALLOCATED_BYTES, "rejecting with \"%s\" allocated %zu bytes", cause,
              total);
}

static void assert_text_rejected(const char *contents, thl_status status, const char *cause) {
    const char *path = write_temporary_text(*contents == '{' ? "map.tmj" : "map.tmx", contents);
    assert_rejected_within_budget((thl_tiled_desc){.path = path}, status, cause);
}

static const char *repeat_text(const char *piece, size_t count) {
    char *result = allocate_scratch(count * strlen(piece) + 1, 1);
    for (char *end = result; count > 0; count--) {
        end = stpcpy(end, piece);
    }
    return result;
}

Test(bad_maps, each_malformed_map_is_rejected_with_the_cause) {
    write_temporary_text("empty.tx", "<template/>");
    write_temporary_text("lost.tx", "<template><object gid='3'/></template>");
    const char *const cases[][2] = {
        {"", "not readable as XML (no element found)"},
        {TMX_START "\n\n<layer>", "on line 3 of"},
        {"<tileset/>", "map was expected, but this is a \"tileset\""},
        {"{\"type\":\"tileset\"}", "map was expected, but this is a \"tileset\""},
        {"<map orientation='isometric'/>", "this one is isometric"},
        {"{\"orientation\":\"staggered\"}", "this one is staggered"},
        {"{}", "the map has no tilewidth"},
        {"<map tilewidth='1,5'/>", "tilewidth, \"1,5\", is not a number"},
        {"<map tilewidth='1.5'/>", "must be an integer"},
        {"<map tilewidth='-8'/>", "tilewidth is -8"},
        {TMX("<tileset firstgid='9' source='Art/absent.tsx'/>"),
         "cannot open the tileset (No such"},
        {TMX("<tileset firstgid='9' source='Art/absent.tsx'/>"), "/Art/absent.tsx"},
        {TMX("<tileset firstgid='9' source='.'/>"), "directory"},
        {TMX("<tileset firstgid='9' source='map.tmx'/>"), "tileset was expected"},
        {TMX("<tileset firstgid='9'/><tileset firstgid='8'/>"), "8 follows 9"},
        {TMX("<tileset firstgid='9' tilewidth='8' tileheight='8'><image "
             "source='a.png'/></tileset>"),
         "image size"},
        {TMX("<tileset firstgid='9'><tile id='2'><image source='a.png'/></tile></tileset>"),
         "tile 2 does not specify"},
        {TMX("<tileset firstgid='9'><tile><animation><frame "
             "tileid='5'/></animation></tile></tileset>"),
         "a frame references tile 5"},
        {TMX("<imagelayer><image><data/></image></imagelayer>"), "embedded"},
        {TMX("<group tintcolor='red'/>"), "\"red\", is not a colour"},
        {TMX("<group opacity='nan'/>"), "opacity"},
        {TMX("<properties><property name='a'/><property name='a'/></properties>"),
         "\"a\" is set twice"},
        {DATA("encoding='hex'", ""), "\"hex\", is not supported"},
        {DATA("encoding='base64' compression='lz4'", ""), "\"lz4\", is not supported"},
        {DATA("encoding='csv'", "1"), "\"a\" has only 1 of the 2 cells"},
        {DATA("encoding='csv'", "1,1,1"), "has more than the 2 cells"},
        {DATA("", "<tile/><tile/><tile/>"), "has more than the 2 cells"},
        {DATA("encoding='csv'", "1 1"), "damaged CSV"},
        {DATA("encoding='csv'", "1,4294967296"), "damaged CSV"},
        {DATA("encoding='csv'", "1,5"), "cell (1, 0) of the layer \"a\" references tile 5"},
        {DATA("encoding='base64'", "AQAA*AEAAAA="), "damaged base64"},
        {DATA("encoding='base64' compression='gzip'", "AQAAAAEAAAA="), "or gzip data"},
        {DATA("encoding='base64' compression='zstd'", "AQAAAAEAAAA="), "or zstd data"},
        {DATA("encoding='base64'", "AQAA\xC3\xA9"
                                   "EAAAA="),
         "damaged base64"},
        {OBJECT("gid='9'>"), "object 7 references tile 9"},
        {OBJECT("x='1e99'>"), "object's x"},
        {OBJECT("><polygon points='0,0 1'/>"), "pairs of pixels"},
        {OBJECT("><polygon points='0,5,0,5'/>"), "pairs of pixels"},
        {OBJECT("template='absent.tx'>"), "cannot open the template"},
        {OBJECT("template='empty.tx'>"), "has no object"},
        {OBJECT("template='lost.tx'>"), "the template references tile 3"},
        {JSON_START "{\"data\":[1,\n1]\n,}]}", "on line 3 of"},
        {JSON_START "{\"data\":[1,-1]}]}", "non-negative integers"},
        {JSON_START "{\"data\":[1,,1]}]}", "damaged CSV"},
        {JSON_START "{\"name\":\"caf\xE9\"}]}", "UTF-8"},
        {JSON_START "{\"type\":\"TileLayer\"}]}", "\"TileLayer\", is not supported"},
        {JSON_START "7]}", "item 0 of \"layers\""},
        {"{\"width\":1,\"height\":1,\"tilewidth\":1,\"tileheight\":1,\"tilesets\":[{\"firstgid\":1,"
         "\"tiles\":{}}]}",
         "before Tiled 1.2"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        assert_text_rejected(cases[i][0], THL_ERROR_FILE, cases[i][1]);
    }
    assert_create_fails(
        try_load_map(get_temporary_path(format_text("%sm.tmx", repeat_text("long/", 99)))),
        THL_ERROR_FILE, "long/m.tmx");
    assert_create_fails(try_load_map(nullptr), THL_ERROR_ARGUMENT, "path");
    assert_create_fails(thl_tiled_load(nullptr, &last_error), THL_ERROR_ARGUMENT, "desc");
}

Test(bad_maps, entities_are_never_expanded) {
    const char *layer = write_temporary_text("layer.xml", "<group/>");
    assert_text_rejected(format_text("<!DOCTYPE map [<!ENTITY a SYSTEM '%s'>]>" TMX("&a;"), layer),
                         THL_ERROR_FILE, "entities");
    assert_text_rejected("<!DOCTYPE map [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]>" TMX("&b;"),
                         THL_ERROR_FILE, "entities");
    const char *dtd = write_temporary_text("map.dtd", "<!ENTITY a '<group/>'>");
    assert_text_rejected(format_text("<!DOCTYPE map SYSTEM '%s'>" TMX("&a;"), dtd), THL_ERROR_FILE,
                         "entity \"a\"");
}

Test(bad_maps, a_decompression_bomb_is_rejected_with_little_memory) {
    const size_t count = 4 << 20;
    const uint32_t *zeros = allocate_scratch(count, sizeof *zeros);
    const char *const compressions[] = {"zlib", "gzip", "zstd"};
    for (size_t i = 0; i < THL_COUNT_OF(compressions); i++) {
        const char *data =
            format_text("<data encoding='base64' compression='%s'>%s</data>", compressions[i],
                        encode_cells(zeros, count, compressions[i]));
        assert_text_rejected(format_text(TMX("<layer>%s</layer>"), data), THL_ERROR_FILE,
                             "decompresses to more than the 2 cells");
        assert_text_rejected(
            format_text(TMX("<layer width='65536' height='65536'>%s</layer>"), data),
            THL_ERROR_LIMIT, "over 134217728 cells");
        const char *large_path = write_temporary_text(
            "whole.tmx", format_text(TMX("<layer width='2048' height='2048'>%s</layer>"), data));
        assert_rejected_within_budget(
            (thl_tiled_desc){.path = large_path, .max_bytes = MAX_ALLOCATED_BYTES}, THL_ERROR_LIMIT,
            "max_bytes");
    }
}

Test(bad_maps, exceeding_each_limit_is_rejected_with_little_memory) {
    assert_text_rejected(TMX("<tileset firstgid='200000000'/>"), THL_ERROR_LIMIT, "tile ids");
    assert_text_rejected(TMX("<tileset firstgid='9' tilewidth='1' tileheight='1'><image "
                             "source='a.png' width='1000000000' height='1000000000'/></tileset>"),
                         THL_ERROR_LIMIT, "tile ids");
    assert_text_rejected(format_text(TMX_START "%s", repeat_text("<group>", 10000)),
                         THL_ERROR_LIMIT, "nested");
    assert_text_rejected(format_text("%s1%s", repeat_text("{\"a\":", 100), repeat_text("}", 100)),
                         THL_ERROR_LIMIT, "nested");

    const char *large_files[] = {
        write_temporary_text("crowd.tmx", format_text(TMX("%s"), repeat_text("<a/>", 50000))),
        write_temporary_text("crowd.tmj", format_text("{\"a\":[%s1]}", repeat_text("{},", 50000))),
        write_temporary_text("tag.tmx", format_text("<map %s/>", repeat_text("a='' ", 20000))),
        write_temporary_text(
            "ids.tmx",
            format_text(TMX("%s"),
                        repeat_text("<tileset firstgid='9'><tile id='20000'/></tileset>", 50)))};
    for (size_t i = 0; i < THL_COUNT_OF(large_files); i++) {
        assert_rejected_within_budget(
            (thl_tiled_desc){.path = large_files[i], .max_bytes = MAX_ALLOCATED_BYTES * 7 / 8},
            THL_ERROR_LIMIT, "max_bytes");
    }

    const char *huge = write_temporary_text("huge.tmx", TMX_START);
    cr_assert(truncate(huge, 5LL << 30) == 0);
    assert_rejected_within_budget((thl_tiled_desc){.path = huge}, THL_ERROR_LIMIT, "under 1 GiB");

    write_temporary_text("s.tsx", "<tileset/>");
    assert_create_fails(
        try_load_map_text(format_text(
            TMX("%s"), repeat_text("<tileset firstgid='9' source='s.tsx'/>", THL_MAX_TILED_FILES))),
        THL_ERROR_LIMIT, "4096 files");
}

Test(bad_maps, a_truncated_map_is_rejected) {
    for (int format = 0; format < 2; format++) {
        size_t size = 0;
        const char *bytes = read_file(SAMPLE_MAPS[format], &size);
        const char *path = get_temporary_path(strrchr(SAMPLE_MAPS[format], '/') + 1);
        for (size_t length = 0; length < size - 1; length += 13) {
            write_file(path, bytes, length);
            assert_create_fails(try_load_map(path), THL_ERROR_FILE, "not readable as");
        }
    }
}
