#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/images.h"
#include "tests/support/subprocess.h"

#include <stdlib.h>

// Release only, because the sanitizers would report leaks in the X11 client libraries.
SUITE(window, ON_GL | RELEASE_ONLY);

#define SCENE "--vehicles 40 --ticks 4"
#define IN_XVFB "xvfb-run --auto-servernum "

Test(window, a_windowed_run_ends_at_the_same_hash_as_a_headless_one) {
    const char *summary =
        get_command_output(IN_XVFB "'" DEMO "' " SCENE " --size 320x180 --screenshot window.png");
    cr_assert(!strstr(summary, "headless"), "no window opened: %s", summary);
    cr_assert_str_eq(parse_summary_hash(summary), get_demo_hash("--headless --backend cpu " SCENE));
    assert_image_has_detail(get_temporary_path("window.png"));
}

/// Advances `log` to just after the next `prefix` at the start of a line, and returns it.
static const char *find_line(const char **log, const char *prefix) {
    const char *found = strstr(*log, format_text("\n%s", prefix));
    cr_assert(found, "no \"%s\" in:\n%s", prefix, *log);
    return *log = found + 1 + strlen(prefix);
}

static thl_point parse_point_line(const char **log, const char *prefix) {
    char *comma = nullptr;
    const double x = strtod(find_line(log, prefix), &comma);
    return (thl_point){x, strtod(comma + 1, nullptr)};
}

static double get_distance(thl_point a, thl_point b) {
    return hypot(a.x - b.x, a.z - b.z);
}

static int count_pixels(rgb_image image, bool (*predicate)(const uint8_t *rgb)) {
    int count = 0;
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        count += predicate(&image.rgb[3 * i]);
    }
    return count;
}

static bool is_outline(const uint8_t *rgb) {
    return rgb[0] == 255 && abs(rgb[1] - 235) < 2 && abs(rgb[2] - 89) < 2;
}

static bool is_heading(const uint8_t *rgb) {
    return rgb[0] > 225 && rgb[1] > 190 && rgb[1] < 220 && rgb[2] > 85 && rgb[2] < 105;
}

static bool is_contact_point(const uint8_t *rgb) {
    return rgb[0] == 255 && rgb[1] == 64 && rgb[2] == 224;
}

Test(window, a_player_can_do_everything_with_mouse_and_keys) {
    const char *log = get_command_output(IN_XVFB "sh '" PLAY_SCRIPT "' '" DEMO "'");
    const long paused_at = strtol(find_line(&log, "paused at tick "), nullptr, 10);
    const char *by_key = find_line(&log, "selected ");
    find_line(&log, "no vehicle there");
    cr_expect(strncmp(find_line(&log, "selected "), by_key, strcspn(by_key, "\n") + 1) == 0,
              "a click found another vehicle");
    const thl_point goal = parse_point_line(&log, "ordered 1 to (");
    const thl_point pit = parse_point_line(&log, "dug at (");
    parse_point_line(&log, "dumped at (");
    parse_point_line(&log, "built a ramp to (");
    cr_expect(get_distance(goal, pit) < 2, "the same pixel gave two positions");

    // The same pixel again, after each way of moving the view.
    thl_point before = pit;
    const char *const moves[] = {"panning", "orbiting", "zooming"};
    for (size_t i = 0; i < THL_COUNT_OF(moves); i++) {
        const thl_point position = parse_point_line(&log, "dug at (");
        cr_expect(get_distance(before, position) > 4, "%s did not move the view", moves[i]);
        before = position;
    }
    cr_expect(strtol(find_line(&log, "wind changing to "), nullptr, 10) == 13);
    cr_expect(strtol(find_line(&log, "game speed "), nullptr, 10) == 2);
    cr_expect(strtol(find_line(&log, "resumed at tick "), nullptr, 10) == paused_at);
    cr_expect(strtol(find_line(&log, "ticks: "), nullptr, 10) > paused_at);

    const rgb_image last = read_png(get_temporary_path("played.png"));
    cr_expect(count_pixels(last, is_outline) > 30, "no outline");
    cr_expect(count_pixels(last, is_heading) > 200, "no text");
    cr_expect(count_pixels(last, is_contact_point) > 10, "no debug view");
}
