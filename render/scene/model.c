#include "render/scene/model.h"

static vec3s metres(const int16_t millimetres[3])
{
    return glms_vec3_divs(space_point(millimetres[0], millimetres[1], millimetres[2]), 1000);
}

static void draw_part(sketch *frame, const part *piece, mat4s place, const livery *colours,
                      float side)
{
    vec3s centre = metres(piece->centre);
    centre.y *= side;
    place = glms_translate(place, centre);
    if (piece->tilt != 0)
        place = glms_rotate_y(place, glm_rad(piece->tilt));
    sketch_solid(frame, piece->form, glms_scale(place, metres(piece->size)),
                 colours->paints[piece->coat], piece->coat == PAINT_LIGHT ? 1 : colours->glow);
}

void model_draw(sketch *frame, const part *parts, mat4s place, const livery *colours)
{
    for (const part *piece = parts; piece && piece->size[0] != 0; piece++) {
        draw_part(frame, piece, place, colours, 1);
        if (piece->paired)
            draw_part(frame, piece, place, colours, -1);
    }
}
