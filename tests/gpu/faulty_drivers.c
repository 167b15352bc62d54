// Simulates a shader compiler that miscompiles one expression, by editing the source in
// glShaderSource.
#include "tests/support/assertions.h"
#include "tests/support/gl_context.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/sea_fixture.h"

SUITE(faulty_drivers, ON_GL);

typedef struct shader_fault {
    const char *original, *replacement;
    const char *expected_message; ///< A substring of the error message.
} shader_fault;

static const shader_fault *current_fault;
static bool was_injected;

static void GLAD_API_PTR shader_source(GLuint shader, GLsizei count, const GLchar *const *parts,
                                       const GLint *lengths) {
    cr_assert(!lengths);
    const char *source = "";
    for (GLsizei i = 0; i < count; i++) {
        source = format_text("%s%s", source, parts[i]);
    }
    const char *match = strstr(source, current_fault->original);
    if (match) {
        was_injected = true;
        source = format_text("%.*s%s%s", (int)(match - source), source, current_fault->replacement,
                             match + strlen(current_fault->original));
    }
    get_test_gl()->ShaderSource(shader, 1, &source, nullptr);
}

static thl_gl_function faulty_loader(const char *name) {
    const gl_wrapper wrapper = {"glShaderSource", (thl_gl_function)shader_source};
    return load_wrapped(name, &wrapper, 1, spy_loader);
}

static void expect_each_rejected(const shader_fault *faults, size_t count, uint32_t size) {
    const thl_lift_desc desc = {.sea = create_sea(get_gale_desc(size, 1))};
    const thl_gpu_desc gpu = thl_gpu_defaults(faulty_loader);
    for (current_fault = faults; current_fault < faults + count; current_fault++) {
        was_injected = false;
        thl_lift *lift = thl_lift_create_gpu(&desc, &gpu, &last_error);
        cr_assert(was_injected, "no shader has %s", current_fault->original);
        cr_expect(!lift && last_error.status == THL_ERROR_DEVICE &&
                      strstr(last_error.message,
                             format_text("start-up check: %s", current_fault->expected_message)),
                  "with %s: %s", current_fault->replacement,
                  lift ? "it passed" : last_error.message);
        thl_lift_destroy(lift);
    }
    cr_assert(count_gl_objects() == 0);
}

Test(faulty_drivers, a_fault_in_any_ocean_field_is_detected) {
    static const shader_fault FAULTS[] = {
        {"vec4(fields.re.x, fields.im.x,", "vec4(-fields.re.x, fields.im.x,", "a wave's x shift"},
        {"fields.im.x, fields.re.y,", "fields.im.x * 1.03, fields.re.y,", "a wave's height"},
        {"vec4(-1, -1, -1, 1)", "vec4(-1, 1, -1, 1)", "a wave's"},
        {"- fields.im.y * fields.im.y", "+ fields.im.y * fields.im.y", "a wave's foam"},
        {"int(foam) - FOAM_DECAY", "0", "a wave's foam"},
        {"vec4(fields.re.z, fields.im.z, stretch)", "vec4(fields.im.z, fields.re.z, stretch)",
         "a wave's x slope"},
        {"fields.im.z, stretch)", "fields.im.z, stretch.xx)", "a wave's z stretch"},
        {"(phases << 16) - elapsed", "(phases << 16) + elapsed", "a wave's"},
        {"along = sqrt(along)", "along = vec4(uintBitsToFloat(0x7FC00000u))", "a wave's"},
    };
    expect_each_rejected(FAULTS, THL_COUNT_OF(FAULTS), THL_MIN_SEA_SIZE);
}

Test(faulty_drivers, a_fault_in_one_lane_of_any_fft_stage_is_detected) {
    // The default size has four FFT stages. Each fault is in a different lane and input.
    static const shader_fault FAULTS[] = {
        {"run_inverse_fft(points);",
         "if (is_z_pass) points[1].im.z *= -1.0; run_inverse_fft(points);", "a wave's"},
        {"    apply_twiddles(points, float",
         "if (span == 4u) points[2].re.x *= -1.0; apply_twiddles(points, float", "a wave's"},
        {"    apply_twiddles(points, float",
         "if (span == 16u) points[3].im.y *= -1.0; apply_twiddles(points, float", "a wave's"},
        {"    apply_twiddles(points, float",
         "if (span == 64u) points[0].re.w *= -1.0; apply_twiddles(points, float", "a wave's"},
    };
    expect_each_rejected(FAULTS, THL_COUNT_OF(FAULTS), 256);
}

Test(faulty_drivers, a_fault_in_poses_is_detected) {
    static const shader_fault FAULTS[] = {
        {"vec4(1, 1, -1, -1)) * tilt.zwxy", "vec4(1, 1, -1, 1)) * tilt.zwxy", "a pose's rotation"},
        {"model.z * cosine - model.x * sine", "model.z * cosine + model.x * sine", "a pose's"},
        {"if (ends_on_deck) {", "if (false) {", "a pose's position"},
        {"(end_heights.x - end_heights.y)", "(end_heights.y - end_heights.x)", "a pose's position"},
        {"level + waves - model.draft", "level - waves - model.draft", "a pose's position"},
        {"interpolate_slot(slot, STAMP, POSE_LAG);", "", "a pose's position"},
        {"solved.flags << 16 | low_bits", "solved.flags << 16", "a pose's generation"},
    };
    expect_each_rejected(FAULTS, THL_COUNT_OF(FAULTS), THL_MIN_SEA_SIZE);
}

/// Creates a lift, start-up check included, on a driver whose sin and cos are off by 2^-11, the
/// most that Direct3D allows. `sign` is a GLSL expression of the exact result, x.
static thl_lift *create_imprecise_lift(const thl_sea *sea, const char *sign) {
    static shader_fault imprecise = {.original = "#version 450 core\n"};
    imprecise.replacement = format_text("%s#define ADD_ERROR(x) (x + %s / 2048.0)\n"
                                        "#define sin(angle) ADD_ERROR(sin(angle))\n"
                                        "#define cos(angle) ADD_ERROR(cos(angle))\n",
                                        imprecise.original, sign);
    current_fault = &imprecise;
    was_injected = false;
    const thl_gpu_desc gpu = thl_gpu_defaults(faulty_loader);
    thl_lift *lift =
        register_lift(thl_lift_create_gpu(&(thl_lift_desc){.sea = sea}, &gpu, &last_error));
    cr_assert(was_injected);
    return lift;
}

Test(faulty_drivers, imprecise_sin_and_cos_meet_the_field_bounds_at_the_default_size) {
    thl_sea_desc desc = get_gale_desc(256, 1);
    desc.foam_seconds = 0;
    const thl_sea *sea = create_sea(desc);
    expect_fields_within(
        "imprecise sin and cos", read_waves_at(create_imprecise_lift(sea, "1.0"), sea, 5),
        read_waves_at(create_reference_lift(nullptr, sea), sea, 5), get_texel_count(sea), 1e-3);
}

Test(faulty_drivers, imprecise_sin_and_cos_pass_the_start_up_check_at_the_largest_size) {
    create_imprecise_lift(create_sea(get_gale_desc(THL_MAX_SEA_SIZE, 1)), "sign(x)");
}
