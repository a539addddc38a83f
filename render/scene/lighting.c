#include "render/scene/lighting.h"

#include <stdio.h>

static const char SHARED[] =
    "layout(std140) uniform Frame {\n"
    "    mat4 u_view, u_shadow;\n"
    "    vec4 u_eye, u_sun_direction, u_sun, u_above, u_below, u_fog, u_roof;\n"
    "    vec4 u_flash_places[4], u_flash_colours[4];\n"
    "};\n"
    "uniform sampler2DShadow u_shadow_map;\n"
    /* The second factor tells walls in the shade apart by the way that they face. */
    "vec3 shade_light(vec3 normal) {\n"
    "    return mix(u_below.rgb, u_above.rgb, normal.z * 0.5 + 0.5) *\n"
    "           (1.0 + dot(normal.xy, vec2(0.2, -0.09)));\n"
    "}\n"
    "vec3 sun_light(vec3 normal) {\n"
    "    return u_sun.rgb * sqrt(max(dot(normal, u_sun_direction.xyz), 0.0)) *\n"
    "           smoothstep(0.05, 0.3, dot(normal, u_sun_direction.xyz)) * 0.85;\n"
    "}\n"
    "vec3 shadow_place(vec3 point, vec3 normal) {\n"
    "    return (u_shadow * vec4(point + normal * u_sun_direction.w * 1.8, 1.0)).xyz;\n"
    "}\n"
    "float sun_share(vec3 place) {\n"
    "#ifdef FINE\n"
    "    vec3 step = vec3(0.6, 0.3, 0.0) / float(textureSize(u_shadow_map, 0).x);\n"
    "    vec3 turned = vec3(-step.y, step.x, 0.0);\n"
    "    return (texture(u_shadow_map, place + step) + texture(u_shadow_map, place - step) +\n"
    "            texture(u_shadow_map, place + turned) + texture(u_shadow_map, place - turned))\n"
    "           * 0.25;\n"
    "#else\n"
    "    return texture(u_shadow_map, place);\n"
    "#endif\n"
    "}\n"
    "vec3 flash_light(vec3 point, vec3 normal) {\n"
    "    vec3 sum = vec3(0.0);\n"
    "#ifdef FINE\n"
    "    for (int i = 0; i < 4; i++) {\n"
    "        vec3 way = u_flash_places[i].xyz - point;\n"
    "        float square = dot(way, way) + 0.01;\n"
    "        float left = max(1.0 - square * u_flash_places[i].w, 0.0);\n"
    "        float facing = max(dot(way, normal), 0.0) * inversesqrt(square);\n"
    "        sum += u_flash_colours[i].rgb * (left * left * facing);\n"
    "    }\n"
    "#endif\n"
    "    return sum;\n"
    "}\n"
    /* Takes linear light, and gives the colour on the screen. */
    "vec3 through_fog(vec3 light, vec3 from_eye) {\n"
    "    float square = dot(from_eye, from_eye);\n"
    "    return mix(sqrt(light), u_fog.rgb, 0.8 * square / (square + u_fog.w));\n"
    "}\n";

static vec4s linear(colour tint)
{
    vec3s shown = colour_vector(tint);
    return glms_vec4(glms_vec3_mul(shown, shown), 0);
}

frame_block lighting_block(const climate *weather)
{
    return (frame_block){.sun_direction =
                             glms_vec4(space_direction(weather->sun_yaw, weather->sun_pitch), 0),
                         .sun = linear(weather->sun),
                         .above = linear(weather->above),
                         .below = linear(weather->below),
                         .fog = glms_vec4(colour_vector(weather->horizon), 1),
                         .roof = {{0, 0, 0, 1}}};
}

void lighting_set_frame(frame_block *block, const climate *weather, const sketch *frame)
{
    /* A float keeps the time exact for only so long. Every ripple repeats in this many seconds. */
    const double period = 20 * GLM_PI;
    const camera *view = &frame->view;
    /* A camera that looks down from on high is above the haze. */
    float steepness = glm_smoothstep(0.6F, 1.1F, -view->pitch);
    block->fog.w = glm_pow2(weather->visibility * (1 + 3 * steepness));
    block->eye = glms_vec4(view->position, (float)fmod(frame->now, period));
    block->roof = view->cuts_roof ? (vec4s){{0, 0, -1, view->roof}} : (vec4s){{0, 0, 0, 1}};
    for (uint32_t i = 0; i < SKETCH_FLASHES; i++) {
        flash light = i < frame->flash_count ? frame->flashes[i] : (flash){.reach = 1};
        block->flash_places[i] = glms_vec4(light.position, 1 / glm_pow2(light.reach));
        block->flash_colours[i] = glms_vec4(light.light, 0);
    }
}

void lighting_upload(GLuint buffer, const frame_block *block)
{
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof *block, block, GL_STREAM_DRAW);
}

GLuint lighting_program(const char *name, bool fine, const char *vertex, const char *fragment,
                        lf_error *error)
{
    char prelude[sizeof SHARED + 32];
    (void)snprintf(prelude, sizeof prelude, "%s%s", fine ? "#define FINE\n" : "", SHARED);
    GLuint program = shader_build(name, prelude, vertex, fragment, error);
    if (program) {
        glUseProgram(program);
        glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Frame"), 0);
        glUniform1i(glGetUniformLocation(program, "u_shadow_map"), SHADOW_TEXTURE_UNIT);
    }
    return program;
}

void lighting_attributes(GLuint first, const attribute *list, uint32_t count, size_t stride,
                         bool per_instance)
{
    for (GLuint i = 0; i < count; i++) {
        bool bytes = list[i].floats == 0;
        /* OpenGL takes an offset into the buffer in the guise of a pointer. */
        const void *offset = (const void *)list[i].offset; // NOLINT(performance-no-int-to-ptr)
        glEnableVertexAttribArray(first + i);
        glVertexAttribPointer(first + i, bytes ? 4 : list[i].floats,
                              bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, bytes, (GLsizei)stride, offset);
        glVertexAttribDivisor(first + i, per_instance);
    }
}
