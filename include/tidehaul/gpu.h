// The OpenGL 4.5 compute back end of the lift (pose solver). Link tidehaul::gpu.
//
// Threads: call these functions on the frame thread, with the game's context current unless the
// lift has a private one.
#ifndef TIDEHAUL_GPU_H
#define TIDEHAUL_GPU_H

#include <tidehaul/lift.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*thl_gl_function)(void);

/// Returns the address of an OpenGL function, like glfwGetProcAddress or eglGetProcAddress.
///
/// It is called at creation, and again by the destructor of every object that owns OpenGL objects.
/// So it must stay callable, and return NULL once the OpenGL library is unloaded, as those of GLFW
/// and SDL do. Every such destructor is then safe with another context current, or with none.
typedef thl_gl_function (*thl_gl_loader)(const char *name);

typedef struct thl_context_maker thl_context_maker;

typedef struct thl_gpu_desc {
    thl_gl_loader loader;
    /// NULL, the default, uses the game's context. Set by thl_gpu_own_context (context.h).
    const thl_context_maker *own_context;
    /// For slow GPUs: compute one cascade per frame instead of a whole keyframe. Default false.
    bool spread_ocean;
    /// Generate mipmaps for the wave textures, so that distant water keeps its detail without
    /// aliasing. Poses are unaffected. Default false.
    bool wave_mips;
    /// Update the buffer of interpolated poses each frame. Disable it if nothing is drawn. Default
    /// true.
    bool frame_poses;
    /// Restore all OpenGL state that a call changes. If false, a frame queries no state, and
    /// framebuffer formats are cached: see thl_culler_invalidate_framebuffers in culling.h. Default
    /// true.
    bool restore_state;
    /// At creation, run a self-test of the ocean and pose shaders, and reject a driver that
    /// computes wrong results. Default true.
    bool check_driver;
    /// Time each pass on the GPU, for thl_lift_get_gpu_times. Default false.
    bool time_passes;
    /// Wrap each pass in a debug group, for tools such as RenderDoc. Default false, because each
    /// group sends two notifications to the game's debug callback.
    bool debug_groups;
    /// How long an update waits for a batch when all four are in use, before it fails with
    /// THL_ERROR_TIMEOUT. 0 to 3600. Default 5.
    double max_wait_seconds;
    thl_logger log;
} thl_gpu_desc;

typedef enum thl_gpu_pass {
    THL_GPU_PASS_GROUND,  ///< Uploading changed chunks.
    THL_GPU_PASS_OCEAN,   ///< Ocean keyframes and their mipmaps.
    THL_GPU_PASS_BATCH,   ///< Solving a tick's poses for readback.
    THL_GPU_PASS_FRAME,   ///< Solving a frame's interpolated poses for rendering.
    THL_GPU_PASS_QUERIES, ///< Point queries and raycasts.
    THL_GPU_PASS_COUNT
} thl_gpu_pass;

/// Totals since creation.
typedef struct thl_gpu_times {
    uint64_t nanoseconds[THL_GPU_PASS_COUNT]; ///< Indexed by thl_gpu_pass.
    uint64_t untimed_passes; ///< Not measured, because the GPU was more than 64 passes behind.
} thl_gpu_times;

/// Returns the default GPU descriptor, with `loader` as its OpenGL function loader.
thl_gpu_desc thl_gpu_defaults(thl_gl_loader loader);

/// Creates a lift that runs on the GPU, and compiles all its shaders, including those for queries.
/// Free the result with thl_lift_destroy. Returns NULL on failure; THL_ERROR_DEVICE or
/// THL_ERROR_TIMEOUT then means that this machine's OpenGL is unusable, so fall back to
/// thl_lift_create_reference. Do not call the lift during conditional rendering or transform
/// feedback.
thl_lift *thl_lift_create_gpu(const thl_lift_desc *desc, const thl_gpu_desc *gpu, thl_error *error);

/// Returns the GPU time of the passes that had finished by the last update. Makes no OpenGL call.
/// All zero for a reference lift, or if `time_passes` is false.
thl_gpu_times thl_lift_get_gpu_times(const thl_lift *lift);

/// Returns the name of the OpenGL buffer that holds one thl_frame_pose per slot, interpolated to
/// the last update's time. Bind it as instanced attributes or a storage buffer. The lift owns the
/// buffer, and its name never changes. Returns 0 for a reference lift, for a lift with a private
/// context, or if `frame_poses` is false.
uint32_t thl_lift_get_pose_buffer(const thl_lift *lift);

enum {
    THL_SAMPLING_UNITS = 6 ///< The number of texture units that the sampling GLSL uses.
};

/// Returns the GLSL source with which poses, queries and rendering sample the ground and the sea,
/// for use in a game's shaders. It is a static string with no #version line. To choose its
/// bindings, define THL_SCENE_BINDING and THL_FIRST_UNIT before it; both default to 0. Any thread.
const char *thl_sampling_glsl(void);

/// Binds the resources of thl_sampling_glsl, and leaves them bound: a uniform buffer at
/// `scene_binding`, and THL_SAMPLING_UNITS textures starting at `first_unit`, whose sampler objects
/// it unbinds. Call it after each update, which may replace a texture. Returns THL_NOT_READY until
/// an update has consumed a hand-over.
thl_status thl_lift_bind_sampling(const thl_lift *lift, uint32_t scene_binding, uint32_t first_unit,
                                  thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
