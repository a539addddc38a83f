/* Colours, written 0xRRGGBB as a screen shows them, and the dice that cosmetic things roll. */
#ifndef LOCKFIRE_RENDER_SCENE_COLOUR_H
#define LOCKFIRE_RENDER_SCENE_COLOUR_H

#include "render/scene/space.h"

typedef uint32_t colour;

/* A colour as a vertex holds it. Each shader gives the fourth byte its own meaning. */
typedef struct colour_bytes {
    uint8_t red, green, blue, extra;
} colour_bytes;

static inline uint8_t colour_byte(float share)
{
    return (uint8_t)(glm_clamp_zo(share) * 255 + 0.5F);
}

static inline colour_bytes colour_pack(colour tint, float extra)
{
    return (colour_bytes){(uint8_t)(tint >> 16), (uint8_t)(tint >> 8), (uint8_t)tint,
                          colour_byte(extra)};
}

/* Each channel from 0 to 1. */
static inline vec3s colour_vector(colour tint)
{
    colour_bytes bytes = colour_pack(tint, 0);
    return glms_vec3_divs(space_point(bytes.red, bytes.green, bytes.blue), 255);
}

static inline colour colour_mix(colour from, colour to, float share)
{
    vec3s mixed = glms_vec3_lerpc(colour_vector(from), colour_vector(to), share);
    return (colour)colour_byte(mixed.r) << 16 | (colour)colour_byte(mixed.g) << 8 |
           colour_byte(mixed.b);
}

/* The next number from 0 to 1. The same seed gives the same ones, so an effect keeps no particles:
 * each frame rolls them again and moves them to their age. */
static inline float dice_roll(uint32_t *seed)
{
    *seed += 0x9E3779B9U;
    uint32_t bits = (*seed ^ *seed >> 16) * 0x21F0AAADU;
    bits = (bits ^ bits >> 15) * 0x735A2D97U;
    return (float)(bits >> 8) / 16777216.0F;
}

static inline float dice_between(uint32_t *seed, float least, float most)
{
    return glm_lerp(least, most, dice_roll(seed));
}

static inline vec3s dice_direction(uint32_t *seed)
{
    float yaw = dice_roll(seed) * FULL_TURN;
    return space_direction(yaw, asinf(dice_between(seed, -1, 1)));
}

#endif
