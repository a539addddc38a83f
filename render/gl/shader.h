/* Builds OpenGL programs. */
#ifndef LOCKFIRE_RENDER_GL_SHADER_H
#define LOCKFIRE_RENDER_GL_SHADER_H

#include "sim/sim.h"

#include <epoxy/gl.h>

/* Both sources get "#version 330 core" and then `prelude`, which may be NULL, put before them.
 * Returns 0 on failure, with `name` and the driver's log in the error. The caller deletes the
 * program. */
GLuint shader_build(const char *name, const char *prelude, const char *vertex, const char *fragment,
                    lf_error *error);

#endif
