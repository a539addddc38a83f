#include "render/app/prediction.h"

#include "sim/view.h"

enum {
    SAME_EFFECT_TICKS = 45, /* how far a misprediction may move an effect */
    LONGEST_GAP_TICKS = 60  /* beyond this the picture cuts, and does not catch up */
};

static bool shown_early(const lf_event *event, uint32_t own_actor)
{
    if (event->type == LF_EVENT_EXPLOSION)
        return true;
    bool felt_at_once = event->type == LF_EVENT_SHOT || event->type == LF_EVENT_IMPACT ||
                        event->type == LF_EVENT_RELOAD || event->type == LF_EVENT_LAUNCH ||
                        event->type == LF_EVENT_TELEPORT;
    return felt_at_once && own_actor != 0 && event->actor == own_actor;
}

/* The listed effect, nearest in time, that this event could be; or NULL. */
static early_effect *recognise(prediction *self, const lf_event *event)
{
    early_effect *best = NULL;
    uint32_t best_distance = SAME_EFFECT_TICKS + 1;
    for (uint32_t i = 0; i < self->early_count; i++) {
        early_effect *effect = &self->early[i];
        uint32_t distance =
            effect->tick > event->tick ? effect->tick - event->tick : event->tick - effect->tick;
        bool alike = effect->type == event->type && effect->actor == event->actor &&
                     effect->weapon == event->weapon;
        if (alike && !effect->recognised && distance < best_distance) {
            best = effect;
            best_distance = distance;
        }
    }
    return best;
}

static void forget(prediction *self, early_effect *effect)
{
    *effect = self->early[--self->early_count];
}

static void consider(prediction *self, const lf_event *event, uint32_t own_actor)
{
    if (event->tick < self->heard_ticks || !shown_early(event, own_actor))
        return;
    early_effect *effect = recognise(self, event);
    if (!effect) {
        /* With no room to remember it, it must wait for its confirmation. */
        if (self->early_count == PREDICTION_MAX_SHOWN)
            return;
        effect = &self->early[self->early_count++];
        self->sink.take_event(self->sink.context, self->world, event);
    }
    *effect = (early_effect){event->type, event->weapon, event->actor, event->tick, true};
}

/* Ends a pass, and drops the effects that were predicted but never came. */
static void tidy(prediction *self, uint32_t confirmed_ticks)
{
    for (uint32_t i = self->early_count; i-- > 0;) {
        self->early[i].recognised = false;
        if (self->early[i].tick + SAME_EFFECT_TICKS < confirmed_ticks)
            forget(self, &self->early[i]);
    }
}

/* Gives the sink the world as it stands, once for each tick that it has not had yet. */
static void show_new_ticks(prediction *self)
{
    for (; self->shown_ticks < lf_world_ticks(self->world); self->shown_ticks++)
        self->sink.take_world(self->sink.context, self->world);
}

static bool needs_cut(const prediction *self, const session_frame *frame, uint32_t end)
{
    return !self->started || frame->resyncs != self->resyncs ||
           end > self->shown_ticks + LONGEST_GAP_TICKS ||
           end + LONGEST_GAP_TICKS < self->shown_ticks;
}

static void cut(prediction *self, const session_frame *frame)
{
    self->started = true;
    self->resyncs = frame->resyncs;
    self->shown_ticks = lf_world_ticks(self->world);
    if (self->heard_ticks > self->shown_ticks)
        self->heard_ticks = self->shown_ticks;
    self->sink.jump(self->sink.context, self->world);
}

void prediction_confirm(prediction *self, const lf_world *confirmed, const lf_event *event)
{
    self->heard_ticks = event->tick + 1;
    early_effect *effect = recognise(self, event);
    if (effect) {
        forget(self, effect);
        return;
    }
    /* After a gap, all that happened in it would burst out at once. Only turns of the view and the
     * last moment still matter. */
    bool stale = event->tick + LONGEST_GAP_TICKS < lf_world_ticks(confirmed);
    if (!stale || event->type == LF_EVENT_SPAWN || event->type == LF_EVENT_TELEPORT)
        self->sink.take_event(self->sink.context, confirmed, event);
}

bool prediction_update(prediction *self, const lf_world *confirmed, const session_frame *frame)
{
    uint32_t end = lf_world_ticks(confirmed) + frame->pending_count;
    bool cutting = needs_cut(self, frame, end);
    if (!cutting && end <= self->shown_ticks)
        return false;

    lf_world_copy(self->world, confirmed);
    if (cutting)
        cut(self, frame);
    show_new_ticks(self);
    for (uint32_t row = 0; row < frame->pending_count; row++) {
        lf_world_step(self->world, frame->pending[row]);
        show_new_ticks(self);
        uint32_t own = frame->seat >= 0 ? view_player(self->world, (uint32_t)frame->seat).actor : 0;
        for (uint32_t i = 0; i < lf_world_event_count(self->world); i++)
            consider(self, lf_world_event(self->world, i), own);
    }
    tidy(self, lf_world_ticks(confirmed));
    return true;
}
