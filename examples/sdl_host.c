// An SDL2 game that simulates on a second thread. The two threads share the lift and the clock
// without a lock. An optional argument gives the number of ticks to run.
#include "error_check.h"
#include "shader_program.h"

#include <SDL.h>
#include <math.h>
#include <tidehaul/gpu.h>

enum {
    BOAT_COUNT = 60,
    TICK_MS = 100
};

// Draws each boat as a triangle, rotated by its quaternion and seen from above and behind.
static const char VERTEX_SHADER[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec4 q;\n"
    "void main() {\n"
    "    vec3 v = vec3[](vec3(-1, 0, -3), vec3(1, 0, -3), vec3(0, 0, 3))[gl_VertexID];\n"
    "    v += position + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);\n"
    "    gl_Position = vec4(v.x, 0.8 * v.y - 0.6 * v.z, 0, 80);\n"
    "}\n";
static const char FRAGMENT_SHADER[] =
    "out vec4 colour; void main() { colour = vec4(1, 0.8, 0.3, 1); }";

typedef struct shared_state {
    thl_lift *lift;
    Uint64 start_ms;
    SDL_atomic_t quit;
} shared_state;

static int run_simulation(void *argument) {
    shared_state *shared = argument;
    const thl_pose_type boat = {.contacts = {{-1, -3}, {1, -3}, {-1, 3}, {1, 3}}, .floats = true};
    for (int tick = 0; !SDL_AtomicGet(&shared->quit); tick++) {
        thl_pose2 poses[BOAT_COUNT];
        for (int i = 0; i < BOAT_COUNT; i++) {
            const double radius = 12 + i;
            const double angle = 2.4 * i + 0.6 * tick / radius;
            poses[i] = (thl_pose2){
                .x = -radius * cos(angle), .z = radius * sin(angle), .heading = (float)angle};
        }
        const thl_hand_over hand_over = {.tick = tick,
                                         .types = &boat,
                                         .type_count = 1,
                                         .poses = poses,
                                         .pose_count = BOAT_COUNT};
        check_status(thl_lift_hand_over(shared->lift, &hand_over, &error));
        const Sint64 remaining_ms =
            (Sint64)(tick + 1) * TICK_MS - (Sint64)(SDL_GetTicks64() - shared->start_ms);
        SDL_Delay((Uint32)SDL_max(remaining_ms, 0));
    }
    return 0;
}

/// The pose buffer's OpenGL name never changes, so it is bound only once.
static void bind_frame_poses(const thl_lift *lift) {
    GLuint vertex_array = 0;
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glBindVertexBuffer(0, thl_lift_get_pose_buffer(lift), 0, sizeof(thl_frame_pose));
    glVertexBindingDivisor(0, 1);
    glVertexAttribFormat(0, 3, GL_FLOAT, GL_FALSE, offsetof(thl_frame_pose, position));
    glVertexAttribFormat(1, 4, GL_FLOAT, GL_FALSE, offsetof(thl_frame_pose, rotation));
    glVertexAttribBinding(1, 0);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

int main(int argc, char **argv) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("tidehaul", SDL_WINDOWPOS_CENTERED,
                                          SDL_WINDOWPOS_CENTERED, 720, 720, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return EXIT_FAILURE;
    }
    SDL_GL_SetSwapInterval(1);

    const thl_sea_desc sea_desc = thl_sea_defaults();
    thl_sea *sea = check_created(thl_sea_create(&sea_desc, &error));
    const thl_gpu_desc gpu = thl_gpu_defaults((thl_gl_loader)SDL_GL_GetProcAddress);
    shared_state shared = {
        .lift = check_created(thl_lift_create_gpu(&(thl_lift_desc){.sea = sea}, &gpu, &error))};
    compile_and_use_program("", VERTEX_SHADER, FRAGMENT_SHADER);
    bind_frame_poses(shared.lift);
    glClearColor(0, 0.2F, 0.3F, 1);

    const Uint64 max_ticks = argc > 1 ? strtoull(argv[1], NULL, 10) : UINT64_MAX;
    shared.start_ms = SDL_GetTicks64();
    SDL_Thread *simulation_thread = SDL_CreateThread(run_simulation, "simulation", &shared);
    int frame_count = 0;
    for (; thl_lift_get_counters(shared.lift).batches < max_ticks && !SDL_QuitRequested();
         frame_count++) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        // Tick n is handed over at n * TICK_MS; frames then interpolate from tick n - 1 to it.
        const Sint64 elapsed_ms = (Sint64)(SDL_GetTicks64() - shared.start_ms);
        check_status(thl_lift_update(
            shared.lift,
            (thl_time){elapsed_ms / TICK_MS - 1, (float)(elapsed_ms % TICK_MS) / TICK_MS}, &error));
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, (GLsizei)thl_lift_slot_count(shared.lift));
        SDL_GL_SwapWindow(window);
    }
    SDL_AtomicSet(&shared.quit, 1);
    SDL_WaitThread(simulation_thread, NULL);
    printf("drew %u boats in %d frames\n", thl_lift_slot_count(shared.lift), frame_count);

    thl_lift_destroy(shared.lift);
    thl_sea_destroy(sea);
    const bool no_gl_errors = glGetError() == GL_NO_ERROR;
    SDL_Quit();
    return !no_gl_errors;
}
