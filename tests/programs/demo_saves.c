#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/subprocess.h"

SUITE(demo_saves, ON_CPU);

#define HEADLESS "--headless --backend cpu "
#define SMALL_RUN HEADLESS "--vehicles 20 --ticks 1 "

Test(demo_saves, a_run_that_is_saved_and_loaded_half_way_ends_at_the_same_hash) {
    const char *scene = HEADLESS "--vehicles 60 --seed 5 --dig 300 --wind 0";
    const char *half_hash = get_demo_hash(format_text("%s --ticks 150 --save half.save", scene));
    const char *full_hash = get_demo_hash(format_text("%s --ticks 300", scene));
    cr_assert_str_neq(half_hash, full_hash);
    cr_assert_str_eq(get_demo_hash(HEADLESS "--load half.save --ticks 150"), full_hash);
}

Test(demo_saves, an_endless_world_that_is_saved_and_loaded_ends_at_the_same_hash) {
    const char *scene = HEADLESS "--endless --vehicles 30 --wind 0 --camera 9000:-40000:0:20:100";
    get_demo_hash(format_text("%s --ticks 20 --save half.save", scene));
    cr_assert_str_eq(get_demo_hash(HEADLESS "--load half.save --ticks 20"),
                     get_demo_hash(format_text("%s --ticks 40", scene)));
}

static void assert_fails(const char *command, const char *cause) {
    const command_result result = run_command(command);
    cr_assert(result.exit_code == 1 && strstr(result.errors, "game.save") &&
                  strstr(result.errors, cause) && !strstr(result.errors, "Sanitizer"),
              "expected \"%s\", and got %d: %s", cause, result.exit_code, result.errors);
}

Test(demo_saves, a_corrupt_file_is_rejected_with_the_cause) {
    const char *load = "'" DEMO "' " HEADLESS "--load game.save";
    assert_fails(load, "No such file");
    get_demo_hash(SMALL_RUN "--save game.save");
    const char *path = get_temporary_path("game.save");
    size_t size = 0;
    char *bytes = read_file(path, &size);
    const size_t cuts[] = {20, size / 2, size - 1};
    for (size_t i = 0; i < THL_COUNT_OF(cuts); i++) {
        write_file(path, bytes, cuts[i]);
        assert_fails(load, "truncated");
    }
    const size_t flips[] = {0, 20, size / 2};
    for (size_t i = 0; i < THL_COUNT_OF(flips); i++) {
        bytes[flips[i]] ^= 1;
        write_file(path, bytes, size);
        assert_fails(load, i ? "damaged" : "not a save");
        bytes[flips[i]] ^= 1;
    }
}

Test(demo_saves, a_failed_save_keeps_the_old_file_and_leaves_no_temporary_file) {
    const char *hash = get_demo_hash(SMALL_RUN "--save game.save");
    const char *files = get_command_output("ls");
    // A file size limit simulates a full disk.
    assert_fails("trap '' XFSZ; ulimit -f 64; '" DEMO "' " SMALL_RUN "--seed 2 --save game.save",
                 "too large");
    cr_assert_str_eq(get_command_output("ls"), files);
    cr_assert_str_eq(get_demo_hash(HEADLESS "--load game.save --ticks 0"), hash);
}
