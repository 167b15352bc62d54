#include "tests/support/cleanup.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct cleanup_entry {
    void *object;
    destructor *destroy;
    struct cleanup_entry *next;
} cleanup_entry;

static cleanup_entry *cleanup_stack;
static void (*final_cleanup)(void);

static void *allocate(size_t count, size_t item_size) {
    void *memory = calloc(count ? count : 1, item_size);
    if (!memory) {
        abort();
    }
    return memory;
}

void *register_cleanup(void *object, destructor *destroy) {
    cleanup_entry *entry = allocate(1, sizeof *entry);
    *entry = (cleanup_entry){object, destroy, cleanup_stack};
    cleanup_stack = entry;
    return object;
}

void *allocate_scratch(size_t count, size_t item_size) {
    return register_cleanup(allocate(count, item_size), free);
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(nullptr, 0, format, arguments) + 1;
    va_end(arguments);
    char *result = allocate_scratch(size, 1);
    va_start(arguments, format);
    (void)vsnprintf(result, size, format, arguments);
    va_end(arguments);
    return result;
}

void run_cleanups(void) {
    while (cleanup_stack) {
        const cleanup_entry entry = *cleanup_stack;
        free(cleanup_stack);
        cleanup_stack = entry.next;
        entry.destroy(entry.object);
    }
}

void set_final_cleanup(void (*callback)(void)) {
    final_cleanup = callback;
}

void tear_down_test(void) {
    run_cleanups();
    if (final_cleanup) {
        final_cleanup();
    }
}
