// Simulates a host application whose OpenGL state differs from the defaults.
#ifndef TESTS_HOST_GL_STATE_H
#define TESTS_HOST_GL_STATE_H

#include "tests/support/gl_context.h"

typedef struct gl_state gl_state;

/// Sets all state that could affect the library to non-default values.
void set_unusual_gl_state(const GladGLContext *gl);

/// Resets the pixel store state and the pack buffer, so that a test can read pixels.
void reset_pixel_store(const GladGLContext *gl);

GLuint bind_host_program(const GladGLContext *gl);

const gl_state *capture_gl_state(const GladGLContext *gl);

/// Reports a failure for each piece of the context's state that differs from `expected`.
void expect_gl_state(const gl_state *expected);

#endif
