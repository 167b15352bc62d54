#include "gpu/context/native.h"
#include "gpu/context_factory.h"
#include "sim/core/error.h"
#include "sim/core/memory.h"

struct thl_context {
    thl_allocator allocator;
    thl_native_context native;
    thl_native_context previous; ///< The context that was current before the last enter_context.
};

static thl_context *create_context(const thl_context_desc *desc, thl_error *error) {
    if (!desc) {
        thl_set_error(error, THL_ERROR_ARGUMENT, "desc is NULL");
        return nullptr;
    }
    thl_context *context = thl_allocate_object(&desc->allocator, sizeof *context, error);
    if (!context || thl_native_create_context(&context->native, desc->debug, error) != THL_OK) {
        thl_release(&desc->allocator, context);
        return nullptr;
    }
    context->allocator = desc->allocator;
    return context;
}

static thl_status enter_context(thl_context *context, thl_error *error) {
    context->previous = thl_native_get_current();
    return thl_native_make_current(&context->native, error);
}

static void leave_context(thl_context *context) {
    (void)thl_native_make_current(&context->previous, nullptr);
}

thl_context *thl_context_create(const thl_context_desc *desc, thl_error *error) {
    thl_context *context = create_context(desc, error);
    if (context && enter_context(context, error) != THL_OK) {
        thl_context_destroy(context);
        return nullptr;
    }
    return context;
}

void thl_context_destroy(thl_context *context) {
    if (!context) {
        return;
    }
    if (thl_native_get_current().handle == context->native.handle) {
        (void)thl_native_make_current(&(thl_native_context){}, nullptr);
    }
    thl_native_destroy_context(&context->native);
    thl_release(&context->allocator, context);
}

thl_gpu_desc thl_gpu_own_context(void) {
    static const thl_context_maker FACTORY = {create_context, enter_context, leave_context,
                                              thl_context_destroy};
    thl_gpu_desc desc = thl_gpu_defaults(thl_context_loader);
    desc.own_context = &FACTORY;
    desc.restore_state = false;
    return desc;
}
