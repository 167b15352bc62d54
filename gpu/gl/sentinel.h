// Detects, at destruction, whether the context that owns a set of objects is still current. After a
// reset, their names may belong to the game's objects in a new context. After the game has unloaded
// its OpenGL library, even the function pointers are invalid.
#ifndef THL_GPU_SENTINEL_H
#define THL_GPU_SENTINEL_H

#include "gpu/gl/gl.h"

/// Two empty objects, each labelled with the address of this struct, which therefore must not move.
/// A zeroed sentinel matches no context.
typedef struct thl_context_sentinel {
    thl_gl_loader loader;
    GLuint buffer;       ///< Exists in every context of the share group.
    GLuint vertex_array; ///< Exists only in the creating context.
} thl_context_sentinel;

/// Call it before creating any other object of the owner.
void thl_sentinel_init(thl_context_sentinel *sentinel, const thl_gl *gl, thl_gl_loader loader);

/// Returns a copy of `gl` for destructors. Its glDelete* functions do nothing for the object types
/// that the current context, if there is one, does not share with the sentinel's. No other function
/// of the copy may be called.
thl_gl thl_sentinel_get_deletion_table(const thl_context_sentinel *sentinel, const thl_gl *gl);

/// `gl` is a deletion table.
void thl_sentinel_release(const thl_context_sentinel *sentinel, const thl_gl *gl);

#endif
