// An OpenGL loader that counts the library's calls, and can simulate a slow GPU or failed
// allocations. Every GPU lift in the tests uses it.
#ifndef TESTS_GL_SPY_H
#define TESTS_GL_SPY_H

#include <tidehaul/gpu.h>

/// A test zeroes these before the calls that it measures.
typedef struct gl_counts {
    int ocean_dispatches;
    int other_dispatches;
    int waits; ///< Blocking calls: glFinish, buffer reads, and fence waits with a timeout.
    int polls_before_flush;
    int state_queries;
    int storage_requests;
    size_t storage_bytes;
    size_t uploaded_texels;
} gl_counts;

typedef struct gl_spy {
    gl_counts counts;
    bool delays_new_fences;
    int delayed_fence_count;     ///< The newest this many fences signal only when waited for.
    bool is_hung;                ///< Waiting for a delayed fence times out.
    int failing_storage_request; ///< The value of `storage_requests` at which allocation fails.
    const char *version;         ///< Overrides GL_VERSION unless NULL.
    void (*before_work)(void);   ///< Unless NULL, runs before each dispatch and storage request.
} gl_spy;

extern gl_spy spy;

/// Creates the test's context if it does not exist yet.
thl_gl_function spy_loader(const char *name);

typedef struct gl_wrapper {
    const char *name;
    thl_gl_function function;
} gl_wrapper;

/// For custom loaders: returns the entry of `wrappers` called `name`, or else `fallback(name)`.
thl_gl_function load_wrapped(const char *name, const gl_wrapper *wrappers, size_t count,
                             thl_gl_loader fallback);

#endif
