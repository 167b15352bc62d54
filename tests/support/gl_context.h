// The per-test OpenGL debug context. Any debug message other than a notification fails the test.
#ifndef TESTS_GL_CONTEXT_H
#define TESTS_GL_CONTEXT_H

#include <glad/gl.h>

/// Returns the context's function table. The first call creates the context.
const GladGLContext *get_test_gl(void);

/// Returns the number of debug messages so far, excluding notifications.
int count_gl_messages(void);

/// Returns the number of existing buffers, textures, programs and vertex arrays.
int count_gl_objects(void);

/// Returns how many of those have a debug label that starts with "tidehaul".
int count_labelled_gl_objects(void);

#endif
