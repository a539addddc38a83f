#include "render/scene/shadow.h"

enum {
    SHADOW_SIZE = 2048
};

void shadow_create(shadow *self)
{
    static const GLfloat UNSHADED[4] = {1, 1, 1, 1};
    glGenTextures(1, &self->texture);
    glBindTexture(GL_TEXTURE_2D, self->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, SHADOW_SIZE, SHADOW_SIZE, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, UNSHADED);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &self->framebuffer);
}

void shadow_free(shadow *self)
{
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteTextures(1, &self->texture);
}

/* The box round the level as the sun sees it, with room above for what flies. */
static void box_from_sun(mat4s turn, bounds level, vec3s box[2])
{
    vec3s upright[2] = {space_vector(level.min), space_raised(space_vector(level.max), 2)};
    glms_aabb_transform(upright, turn, box);
}

bool shadow_aim(shadow *self, bounds level, vec3s sun_direction, vec3s focus, float reach)
{
    mat4s turn = glms_look(glms_vec3_zero(), glms_vec3_negate(sun_direction), space_point(0, 0, 1));
    vec3s box[2];
    box_from_sun(turn, level, box);
    float whole = fmaxf(box[1].x - box[0].x, box[1].y - box[0].y) / 2 + 1;
    vec3s centre = glms_vec3_center(box[0], box[1]);
    if (whole > reach) {
        /* It moves in strides of whole texels: seldom, and without making edges crawl. */
        float stride = reach / 4;
        centre = glms_mat4_mulv3(turn, focus, 1);
        centre =
            space_point(roundf(centre.x / stride) * stride, roundf(centre.y / stride) * stride, 0);
    }
    float half = fminf(whole, reach);
    mat4s lens = glms_ortho(centre.x - half, centre.x + half, centre.y - half, centre.y + half,
                            -box[1].z - 1, -box[0].z + 1);
    mat4s view = glms_mat4_mul(lens, turn);
    bool moved = !glms_vec4_eqv(view.col[3], self->view.col[3]);

    vec3s halves = glms_vec3_broadcast(0.5F);
    self->view = view;
    self->lookup = glms_mat4_mul(glms_scale(glms_translate_make(halves), halves), view);
    self->texel = 2 * half / SHADOW_SIZE;
    return moved;
}

static void bind_texture(GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + SHADOW_TEXTURE_UNIT);
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE0);
}

void shadow_begin(const shadow *self)
{
    bind_texture(0);
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, self->texture, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 2);
}

void shadow_end(void)
{
    glDisable(GL_POLYGON_OFFSET_FILL);
}

void shadow_bind(const shadow *self)
{
    bind_texture(self->texture);
}
