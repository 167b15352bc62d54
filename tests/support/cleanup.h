// Per-test cleanup. Objects created by tests/support belong to the running test, and are destroyed
// when it ends.
#ifndef TESTS_CLEANUP_H
#define TESTS_CLEANUP_H

#include <stddef.h>

typedef void destructor(void *object);

/// Calls `destroy` on `object` when the test ends. Returns `object`.
void *register_cleanup(void *object, destructor *destroy);

/// Returns zeroed memory, which is freed when the test ends.
void *allocate_scratch(size_t count, size_t item_size);

[[gnu::format(printf, 1, 2)]] char *format_text(const char *format, ...);

/// Destroys all registered objects now, newest first. Loops that create large objects call this.
void run_cleanups(void);

/// Calls `callback` when the test ends, after all other cleanups.
void set_final_cleanup(void (*callback)(void));

void tear_down_test(void);

#endif
