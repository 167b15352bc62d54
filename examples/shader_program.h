// Shader setup, which a game would already have. These examples link the system's OpenGL library.
#ifndef EXAMPLES_SHADER_PROGRAM_H
#define EXAMPLES_SHADER_PROGRAM_H

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <stdio.h>
#include <stdlib.h>

/// Compiles, links and binds a program. `preamble` is inserted after each stage's #version line.
static inline void compile_and_use_program(const char *preamble, const char *vertex,
                                           const char *fragment) {
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        const char *const parts[] = {"#version 450\n", preamble, i == 0 ? vertex : fragment};
        glShaderSource(shader, 3, parts, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1000] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fprintf(stderr, "%s\n", log);
        exit(EXIT_FAILURE);
    }
    glUseProgram(program);
}

#endif
