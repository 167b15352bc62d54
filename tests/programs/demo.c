#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/images.h"
#include "tests/support/poses.h"
#include "tests/support/subprocess.h"

#include <stdlib.h>

SUITE(demo, ON_GL);

static constexpr int VEHICLE_COUNT = 270;
static constexpr int WAVE_SAMPLES = 256 * 256;

/// For the seas below, whose significant height is at most 2.5 m.
static const pose_error FLOATING_TOLERANCE = {0.005, 0.2};

static float parse_next_number(char **cursor) {
    char *end = nullptr;
    const float value = strtof(*cursor, &end);
    cr_assert(end != *cursor && (*end == ',' || *end == '\n'), "no number at \"%.20s\"", *cursor);
    *cursor = end + 1;
    return value;
}

/// Reads a row's height and rotation, and returns its other columns.
static const char *parse_next_pose(char **cursor, thl_pose3 *pose) {
    const char *start = *cursor;
    for (int commas = 0; commas < 8; ++*cursor) {
        cr_assert(**cursor, "the table ends early");
        commas += **cursor == ',';
    }
    const char *columns = format_text("%.*s", (int)(*cursor - start), start);
    *pose = (thl_pose3){.position[1] = parse_next_number(cursor)};
    for (int component = 0; component < 4; component++) {
        pose->rotation[component] = parse_next_number(cursor);
    }
    return columns;
}

static char *read_pose_rows(const char *name) {
    static const char HEADER[] = "id,kind,surface,x,z,heading,length,width,y,qx,qy,qz,qw\n";
    char *table = read_file(get_temporary_path(name), nullptr);
    cr_assert(strncmp(table, HEADER, strlen(HEADER)) == 0);
    return table + strlen(HEADER);
}

static void compare_poses(void) {
    static const char *const SURFACES[] = {",ground,", ",deck,", ",water,", ",rail,"};
    char *gpu = read_pose_rows("gpu-poses.csv");
    char *cpu = read_pose_rows("cpu-poses.csv");
    pose_error errors[2] = {};
    int surface_counts[4] = {};
    for (int i = 0; i < VEHICLE_COUNT; i++) {
        thl_pose3 poses[2];
        const char *columns = parse_next_pose(&gpu, &poses[0]);
        cr_assert_str_eq(columns, parse_next_pose(&cpu, &poses[1]));
        for (int surface = 0; surface < 4; surface++) {
            surface_counts[surface] += strstr(columns, SURFACES[surface]) != nullptr;
        }
        // An amphibian on the shore may have one end afloat.
        const bool may_float = strstr(columns, ",water,") || strstr(columns, ",amphibian,");
        accumulate_pose_error(&errors[may_float], &poses[0], &poses[1]);
    }
    cr_assert(!*gpu && !*cpu, "there are more rows than vehicles");
    cr_assert(surface_counts[0] > 0 && surface_counts[1] > 0 && surface_counts[2] > 0 &&
              surface_counts[3] > 0 &&
              surface_counts[0] + surface_counts[1] + surface_counts[2] + surface_counts[3] ==
                  VEHICLE_COUNT);
    expect_pose_error_within("the demo on ground and decks", errors[0], SOLID_TOLERANCE);
    expect_pose_error_within("the demo afloat", errors[1], FLOATING_TOLERANCE);
}

static void compare_waves(void) {
    char *gpu = read_file(get_temporary_path("gpu-waves.csv"), nullptr);
    char *cpu = read_file(get_temporary_path("cpu-waves.csv"), nullptr);
    double max_height = 0;
    double max_error = 0;
    for (int i = 0; i < WAVE_SAMPLES; i++) {
        const float height = parse_next_number(&cpu);
        max_height = max_abs(max_height, height);
        max_error = max_abs(max_error, parse_next_number(&gpu) - height);
        cr_assert((gpu[-1] == '\n') == (i % 256 == 255));
    }
    cr_assert(!*gpu && max_height > 1);
    expect_within("the demo's waves", max_error, FLOATING_TOLERANCE.metres);
}

static void compare_back_ends(const char *scene) {
    const char *hashes[2];
    for (int i = 0; i < 2; i++) {
        const char *name = i ? "cpu" : "gpu";
        hashes[i] = get_demo_hash(
            format_text("--headless %s --vehicles %d --wind 10 --ticks 30 --backend %s "
                        "--poses %s-poses.csv --waves %s-waves.csv",
                        scene, VEHICLE_COUNT, name, name, name));
    }
    cr_assert_str_eq(hashes[0], hashes[1]);
    compare_poses();
    compare_waves();
}

Test(demo, both_back_ends_give_the_same_hash_poses_and_waves_on_the_island) {
    compare_back_ends("--seed 3 --dig 200");
}

Test(demo, both_back_ends_give_the_same_hash_poses_and_waves_on_real_terrain) {
    compare_back_ends(format_text("--terrain '%s' --tile 4 --heights -40:80",
                                  get_data_path("heightmaps/alps-montblanc.png")));
}

Test(demo, with_no_arguments_and_no_display_the_demo_writes_an_image_and_prints_its_path) {
    const char *summary = get_command_output("'" DEMO "'");
    parse_summary_hash(summary);
    const char *name = strstr(summary, ".png");
    cr_assert(name, "no picture is named in: %s", summary);
    while (name > summary && name[-1] != ' ') {
        name--;
    }
    assert_image_has_detail(
        get_temporary_path(format_text("%.*s", (int)strcspn(name, " \n"), name)));
}

Test(demo, the_cpu_back_end_can_render_a_screenshot) {
    get_demo_hash("--headless --backend cpu --ticks 1 --screenshot cpu.png");
    assert_image_has_detail(get_temporary_path("cpu.png"));
}
