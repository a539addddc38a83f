#include "render/app/game.h"

#include "sim/view.h"

#define UNZOOMED_DEGREES 90.0F
#define RESULTS_DELAY_SECONDS 1.5F /* to see what happened, and to let go of the trigger */

enum {
    MOURNING_TICKS = 90 /* the dead look at their own body for so long */
};

bool game_open(game *self, app *host, const lf_setup *setup, lf_error *error)
{
    *self = (game){.seat = VIEW_NO_SEAT, .replay_path = ""};
    if (!presenter_open(&self->show, host, setup, error))
        return false;
    game_enter(self, LAYER_PLAY);
    return true;
}

void game_close(game *self)
{
    shell_capture_mouse(false);
    presenter_close(&self->show);
}

void game_enter(game *self, game_layer layer)
{
    self->layer = layer;
    controls_release(&self->input);
    ui_open(&self->show.host->widgets, 0);
    shell_capture_mouse(layer == LAYER_PLAY);
}

static bool opens_menu(const SDL_Event *event)
{
    if (event->type == SDL_KEYDOWN)
        return event->key.keysym.scancode == SDL_SCANCODE_ESCAPE && !event->key.repeat;
    if (event->type == SDL_CONTROLLERBUTTONDOWN)
        return event->cbutton.button == SDL_CONTROLLER_BUTTON_START;
    return event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_FOCUS_LOST;
}

bool game_listen(void *context, const SDL_Event *event)
{
    game *self = context;
    settings *chosen = &self->show.host->chosen;
    if (self->layer == LAYER_SETTINGS)
        return settings_page_listen(&self->settings, event);
    bool may_chat = self->online && (self->layer == LAYER_PLAY || self->layer == LAYER_RESULTS);
    if (may_chat && binding_pressed(event) != 0 &&
        binding_pressed(event) == chosen->keys[DEED_CHAT]) {
        game_enter(self, LAYER_CHAT);
        SDL_FlushEvent(SDL_TEXTINPUT); /* the key's own letter */
        return true;
    }
    if (self->layer != LAYER_PLAY)
        return false;
    if (opens_menu(event)) {
        game_enter(self, LAYER_MENU);
        return true;
    }
    uint32_t began = controls_feed(&self->input, chosen, event);
    if (began & deed_bit(DEED_CAMERA))
        chosen->values[SETTING_CAMERA] =
            chosen->values[SETTING_CAMERA] == CAMERA_FIRST ? CAMERA_THIRD : CAMERA_FIRST;
    if (began & (deed_bit(DEED_FIRE) | deed_bit(DEED_JUMP)))
        self->wants_next_view = true;
    /* The widgets must know when the click that closed a menu has ended. */
    return event->type != SDL_MOUSEBUTTONUP;
}

static player_view player_in(const lf_world *world, int32_t seat)
{
    return seat == VIEW_NO_SEAT ? (player_view){0} : view_player(world, (uint32_t)seat);
}

static bool in_own_body(const game *self, const lf_world *world)
{
    actor_view own;
    return view_find_actor(world, player_in(world, self->seat).actor, &own) &&
           (own.alive || own.dead_ticks < MOURNING_TICKS);
}

/* Spectators and the dead follow a living team-mate, while there is one. */
static int32_t seat_to_follow(const game *self, const lf_world *world)
{
    int32_t followed = self->show.mount.seat;
    if (in_own_body(self, world))
        return self->seat;
    if (player_in(world, followed).alive && !self->wants_next_view)
        return followed;
    int32_t next = presenter_next_seat(world, followed, true);
    return next == VIEW_NO_SEAT ? followed : next;
}

static void place_camera(game *self, const lf_world *world)
{
    rig *mount = &self->show.mount;
    mount->seat = seat_to_follow(self, world);
    self->wants_next_view = false;
    mount->steered = mount->seat == self->seat && !self->show.host->piloted;
    bool first = self->show.host->chosen.values[SETTING_CAMERA] == CAMERA_FIRST;
    mount->mode = first && player_in(world, mount->seat).alive ? RIG_FIRST : RIG_THIRD;
    if (mount->steered) {
        mount->yaw = self->yaw;
        mount->pitch = self->pitch;
    }
}

void game_steer(game *self, const lf_world *world)
{
    const app *host = self->show.host;
    look_turn turn = controls_look(&self->input, &host->chosen, host->seconds);
    /* Zooming slows the turn as much as it narrows the view. */
    float field = self->show.view.field_of_view;
    float zoom = field > 0 ? fminf(glm_deg(field) / UNZOOMED_DEGREES, 1) : 1;
    self->yaw = remainderf(self->yaw + turn.yaw * zoom, FULL_TURN);
    self->pitch = glm_clamp(self->pitch + turn.pitch * zoom, -PITCH_LIMIT, PITCH_LIMIT);
    place_camera(self, world);
}

lf_input game_input(game *self, const lf_world *world)
{
    player_view own = player_in(world, self->seat);
    lf_input input = controls_offer(&self->input, own.weapon);
    if (!own.alive)
        return (lf_input){.yaw = space_binary_angle(self->yaw), .present = 1};
    place_camera(self, world);
    rig_aim(&self->show.mount, world, &input);
    return input;
}

void game_take_event(game *self, const lf_world *world, const lf_event *event)
{
    presenter_take_event(&self->show, world, event);
    bool spawned = event->type == LF_EVENT_SPAWN && event->kind == LF_KIND_PLAYER &&
                   (int32_t)event->player == self->seat;
    bool teleported = event->type == LF_EVENT_TELEPORT && event->actor != 0 &&
                      event->actor == player_in(world, self->seat).actor;
    if (spawned || teleported) {
        self->yaw = space_radians(event->yaw);
        self->pitch = 0;
        rig_cut(&self->show.mount);
    }
}

void game_adopt_view(game *self, const lf_world *world)
{
    actor_view own;
    if (view_find_actor(world, player_in(world, self->seat).actor, &own)) {
        self->yaw = space_radians(own.yaw);
        self->pitch = space_radians(own.pitch);
    }
}

game_request game_draw(game *self, const lf_world *world, float blend)
{
    app *host = self->show.host;
    self->seconds_over = self->over ? self->seconds_over + host->seconds : 0;
    if (self->seconds_over > RESULTS_DELAY_SECONDS && self->layer == LAYER_PLAY)
        game_enter(self, LAYER_RESULTS);

    place_camera(self, world);
    presenter_draw(&self->show, world, blend);
    hud_frame frame = presenter_hud_frame(&self->show, world);
    memcpy(frame.names, self->names, sizeof frame.names);
    frame.link = self->link;
    frame.ended = self->over;
    frame.scoreboard = controls_held(&self->input, DEED_SCOREBOARD);
    frame.hide_results = self->layer != LAYER_RESULTS;
    if (self->layer == LAYER_RESULTS)
        frame.seat = self->seat;
    if (self->layer != LAYER_MENU && self->layer != LAYER_SETTINGS)
        hud_draw(self->show.display, host->target, &frame);
    return game_draw_layer(self, &frame);
}
