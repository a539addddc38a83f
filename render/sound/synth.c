#include "render/sound/synth.h"

#include "render/scene/colour.h"

/* In seconds: every layer fades in and out over this long. */
#define EDGE 0.002F

/* A state-variable filter. */
typedef struct filter {
    float low, band;
} filter;

typedef struct voice {
    const layer *part;
    uint32_t first, count; /* in frames */
    float phase;           /* in turns */
    uint32_t seed;
    filter shaper;
} voice;

static uint32_t frames_in(uint32_t milliseconds)
{
    return milliseconds * (SYNTH_RATE / 100) / 10;
}

uint32_t synth_frame_count(const recipe *wanted)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < SYNTH_MAX_LAYERS; i++) {
        uint32_t end = frames_in(wanted->layers[i].start) + frames_in(wanted->layers[i].length);
        count = end > count ? end : count;
    }
    return count;
}

static void filter_step(filter *state, float input, float hertz, float damping)
{
    float rate = fminf(FULL_TURN * hertz / SYNTH_RATE, 0.95F);
    state->low += rate * state->band;
    state->band += rate * (input - state->low - damping * state->band);
}

static float oscillate(voice *singer, float hertz)
{
    singer->phase += hertz / SYNTH_RATE;
    singer->phase -= floorf(singer->phase);
    const layer *part = singer->part;
    if (part->source == TIMBRE_SINE)
        return sinf(FULL_TURN * singer->phase);
    if (part->source == TIMBRE_BUZZ) {
        float saw = 2 * singer->phase - 1;
        filter_step(&singer->shaper, saw, part->formant ? (float)part->formant : 5 * hertz,
                    part->formant ? 0.15F : 1);
        return part->formant ? singer->shaper.band : singer->shaper.low;
    }
    /* A narrower band holds less of the noise, so it is made up to a like loudness. */
    filter_step(&singer->shaper, dice_between(&singer->seed, -1, 1), hertz, 0.9F);
    return (part->source == TIMBRE_HISS ? singer->shaper.band : singer->shaper.low) *
           sqrtf(7000 / hertz);
}

static float next_sample(voice *singer, uint32_t frame)
{
    if (frame < singer->first || frame - singer->first >= singer->count)
        return 0;
    const layer *part = singer->part;
    uint32_t done = frame - singer->first;
    float age = (float)done / (float)singer->count;
    float edge = fminf((float)done, (float)(singer->count - 1 - done)) / (EDGE * SYNTH_RATE);
    float level = (float)part->level / 100 * fminf(edge, 1) * powf(1 - age, part->decay);
    return level * oscillate(singer, (float)part->from * powf((float)part->to / part->from, age));
}

void synth_render(const recipe *wanted, int16_t *samples)
{
    voice choir[SYNTH_MAX_LAYERS];
    for (uint32_t i = 0; i < SYNTH_MAX_LAYERS; i++) {
        const layer *part = &wanted->layers[i];
        choir[i] = (voice){part, frames_in(part->start), frames_in(part->length), 0, i, {0, 0}};
    }
    uint32_t count = synth_frame_count(wanted);
    for (uint32_t frame = 0; frame < count; frame++) {
        float sum = 0;
        for (uint32_t i = 0; i < SYNTH_MAX_LAYERS; i++)
            sum += next_sample(&choir[i], frame);
        /* Rounding the peaks off gives a loud sound weight, where cutting them would crackle. */
        samples[2 * frame] = samples[2 * frame + 1] = (int16_t)(tanhf(sum) * INT16_MAX);
    }
}
