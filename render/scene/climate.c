#include "render/scene/climate.h"

#include "sim/setup.h"

static const climate CLIMATES[MODE_COUNT] = {
    [LF_MODE_WAVES] = {.sun_yaw = 3.75F,
                       .sun_pitch = 0.68F,
                       .sun = 0xF5D3A3,
                       .above = 0x9FAED0,
                       .below = 0xB8A096,
                       .zenith = 0x4379BF,
                       .horizon = 0xF2D9BF,
                       .hills = 0x8C86A8,
                       .clouds = 0xFFF1E0,
                       .visibility = 130},
    [LF_MODE_STEALTH] = {.sun_yaw = 0.9F,
                         .sun_pitch = 0.8F,
                         .sun = 0x8A9CBF,
                         .above = 0x7480AD,
                         .below = 0x6E6890,
                         .zenith = 0x0F1736,
                         .horizon = 0x54548A,
                         .hills = 0x1E2348,
                         .clouds = 0x565F94,
                         .visibility = 90,
                         .night = true},
    [LF_MODE_SKIRMISH] = {.sun_yaw = 2.1F,
                          .sun_pitch = 0.9F,
                          .sun = 0xDECFB0,
                          .above = 0xA0B2CF,
                          .below = 0xB5AC98,
                          .zenith = 0x3A82D1,
                          .horizon = 0xD3E6EE,
                          .hills = 0x5F9094,
                          .clouds = 0xFFFFFF,
                          .visibility = 150},
    [LF_MODE_SANDBOX] = {.sun_yaw = 4.1F,
                         .sun_pitch = 0.8F,
                         .sun = 0xE3D1B3,
                         .above = 0xA3B3D1,
                         .below = 0xBAA99C,
                         .zenith = 0x4A90CF,
                         .horizon = 0xE6E8E0,
                         .hills = 0x7E9AB0,
                         .clouds = 0xFFFFFF,
                         .visibility = 150},
};

climate climate_of(lf_mode mode, bool indoors)
{
    climate weather = CLIMATES[mode];
    if (indoors) {
        weather.above = colour_mix(weather.above, 0xE6E3E6, 0.62F);
        weather.below = colour_mix(weather.below, 0xBDB5B5, 0.6F);
        weather.sun = colour_mix(weather.sun, 0, 0.22F);
    }
    return weather;
}
