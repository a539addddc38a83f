/* The interface's colours: dark plates, pale text, and one ember accent for whatever is chosen. */
#ifndef LOCKFIRE_RENDER_UI_THEME_H
#define LOCKFIRE_RENDER_UI_THEME_H

#include <math.h>
#include <stdint.h>

/* 0xRRGGBBAA. */
typedef uint32_t rgba;

#define COLOR_INK 0x0B101AFFU
#define COLOR_PANEL 0x0F1624FAU
#define COLOR_PLATE 0x0B101AC8U /* behind the HUD, where the game must show through */
#define COLOR_WELL 0xFFFFFF12U  /* a control at rest */
#define COLOR_RAISED 0xFFFFFF2AU
#define COLOR_TEXT 0xF2F5FAFFU
#define COLOR_MUTED 0xA3B0C4FFU
#define COLOR_FAINT 0x66738AFFU
#define COLOR_ACCENT 0xFF9238FFU
#define COLOR_FRIEND 0x5CC8FFFFU
#define COLOR_GOOD 0x62E39BFFU
#define COLOR_GOLD 0xFFD45EFFU
#define COLOR_DANGER 0xFF5560FFU

/* `value`, held between 0 and 1. */
static inline float theme_share(float value)
{
    return fminf(fmaxf(value, 0), 1);
}

static inline rgba theme_fade(rgba color, float opacity)
{
    return (color & 0xFFFFFF00U) | (rgba)((float)(color & 0xFFU) * theme_share(opacity));
}

#endif
