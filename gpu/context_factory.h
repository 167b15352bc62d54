// The callbacks through which a lift creates and uses a private context. tidehaul::context
// implements them, so that tidehaul::gpu links no window system library.
#ifndef THL_GPU_CONTEXT_FACTORY_H
#define THL_GPU_CONTEXT_FACTORY_H

#include <tidehaul/context.h>

struct thl_context_maker {
    /// Creates a context without making it current.
    thl_context *(*create)(const thl_context_desc *desc, thl_error *error);
    /// Makes `context` current on this thread, and saves the previously current context.
    thl_status (*enter)(thl_context *context, thl_error *error);
    /// Restores the previous context, after which any thread may enter `context`.
    void (*leave)(thl_context *context);
    void (*destroy)(thl_context *context);
};

#endif
