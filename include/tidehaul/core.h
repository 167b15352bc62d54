// Errors, allocators, loggers and the basic types that every other header uses.
//
// Units are metres, seconds and radians. Coordinates are right-handed with y up, and the 2D plane
// is (x, z). A heading is a rotation about +y: forward is (sin h, cos h), and models face +z.
#ifndef TIDEHAUL_CORE_H
#define TIDEHAUL_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /// The maximum absolute x or z of any position, in metres.
    THL_MAX_COORDINATE = 500000,
    /// The maximum absolute value of any height, in metres.
    THL_MAX_HEIGHT = 16000,
};

typedef enum thl_status {
    THL_OK = 0,
    THL_NOT_READY,          ///< Not a failure: the result is not available yet.
    THL_ERROR_ARGUMENT,     ///< A value is missing, not finite or out of range.
    THL_ERROR_STALE_HANDLE, ///< The handle's object was removed, or never existed.
    THL_ERROR_LIMIT,        ///< A documented size or count limit would be exceeded.
    THL_ERROR_MEMORY,       ///< A CPU or GPU allocation failed.
    THL_ERROR_FILE,         ///< A file could not be read, written or parsed.
    THL_ERROR_DEVICE,       ///< OpenGL is missing, too old or failed, or KissFFT is incompatible.
    THL_ERROR_TIMEOUT,      ///< The GPU did not finish within the timeout.
    THL_ERROR_BUSY,         ///< A resource that the call needs is in use or obstructed.
} thl_status;

/// Error details. Every function that can fail takes a pointer to one, or NULL, as its last
/// parameter, and writes it only on failure. A call that rejects its input has no effect. Functions
/// that create an object return NULL on failure.
typedef struct thl_error {
    thl_status status;
    char message[252]; ///< Describes the cause. Always null-terminated.
} thl_error;

/// A custom allocator. Leave both functions NULL for malloc and free. An object calls them on any
/// thread that uses the object.
typedef struct thl_allocator {
    /// Returns `size` bytes with malloc's alignment, or NULL.
    void *(*allocate)(void *user, size_t size);
    /// Frees `memory`, which is never NULL.
    void (*release)(void *user, void *memory);
    void *user;
} thl_allocator;

typedef enum thl_log_level {
    THL_LOG_INFO,    ///< Diagnostic information, such as the driver name.
    THL_LOG_WARNING, ///< The call continued, with reduced performance or quality.
} thl_log_level;

/// A log callback. Leave `write` NULL to disable logging. An object calls it on any thread that
/// uses the object.
typedef struct thl_logger {
    /// `message` is one line with no newline, valid only during the call. Do not call the library
    /// from this callback.
    void (*write)(void *user, thl_log_level level, const char *message);
    void *user;
} thl_logger;

typedef void thl_task(void *job, uint32_t index);

/// The host's task system (thread pool), as a parallel for. Results do not depend on how it
/// schedules the work.
typedef struct thl_tasks {
    /// Calls task(job, i) for each i below `count`, on any threads and in any order, and returns
    /// when all have finished. If NULL, tasks run on the calling thread.
    void (*run)(void *user, thl_task *task, void *job, uint32_t count);
    void *user;
} thl_tasks;

/// A position on the 2D plane, in metres.
typedef struct thl_point {
    double x, z;
} thl_point;

/// A point in game time: `fraction` (0 to 1) of a tick after `tick`.
typedef struct thl_time {
    int64_t tick;
    float fraction;
} thl_time;

/// Returns the version of the linked or loaded library as a static string, such as "0.1.0". Struct
/// layouts may differ between versions whose major or minor numbers differ.
const char *thl_version(void);

#ifdef __cplusplus
}
#endif
#endif
