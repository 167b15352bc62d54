#include "tests/support/assertions.h"
#include "tests/support/subprocess.h"

SUITE(demo_options, ON_CPU);

#define QUICK_OPTIONS "--headless --backend cpu --vehicles 20 --ticks 2 "

Test(demo_options, the_hash_is_repeatable_and_depends_on_the_options) {
    const char *hash = get_demo_hash(QUICK_OPTIONS);
    cr_assert_str_eq(get_demo_hash(QUICK_OPTIONS), hash);
    const char *const changes[] = {"--seed 2", "--ticks 3", "--vehicles 21",
                                   "--wind 4", "--fetch 5", "--dig 6000"};
    for (size_t i = 0; i < THL_COUNT_OF(changes); i++) {
        cr_expect_str_neq(get_demo_hash(format_text(QUICK_OPTIONS "%s", changes[i])), hash, "%s",
                          changes[i]);
    }
}

Test(demo_options, the_cpu_back_end_needs_no_opengl) {
    // With no vendor library, EGL has no device.
    const char *command = "__EGL_VENDOR_LIBRARY_FILENAMES=absent.json '" DEMO "' " QUICK_OPTIONS;
    parse_summary_hash(get_command_output(command));
    const command_result with_gpu = run_command(format_text("%s --backend gpu", command));
    cr_assert(with_gpu.exit_code != 0 && strstr(with_gpu.errors, "OpenGL 4.5"));
}

Test(demo_options, a_bad_option_fails_with_a_message_that_names_it) {
    const char *const cases[][2] = {
        {"--wind nan", "--wind"},
        {"--fetch -1", "--fetch"},
        {"--ticks 1.5", "--ticks"},
        {"--vehicles -3", "--vehicles"},
        {"--tile 0", "--tile"},
        {"--heights 5", "--heights"},
        {"--backend metal", "metal"},
        {"--seed", "--seed"},
        {"--unheard-of", "unheard-of"},
        {"--wave 3", "--wave is not an option"},
        {"--heights 5:1", "--heights"},
        {"--camera 0:0:0:45", "--camera"},
        {"--size 0x9", "--size"},
        {"stray", "stray"},
        {"--terrain absent.png", "absent.png"},
        {"--endless --terrain absent.png", "--endless"},
        {"--map absent.tmx", "absent.tmx"},
        {"--map absent.tmx --save game.save", "--save"},
        {"--poses absent/poses.csv", "absent/poses.csv"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        const command_result result =
            run_command(format_text("'%s' " QUICK_OPTIONS "%s", DEMO, cases[i][0]));
        cr_expect((result.exit_code == 1 || result.exit_code == 2) &&
                      strstr(result.errors, cases[i][1]) && !strstr(result.errors, "Sanitizer"),
                  "%s gave %d: %s", cases[i][0], result.exit_code, result.errors);
    }
}
