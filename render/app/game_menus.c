/* What lies over the HUD in play: hints, the chat line, the pause menu and the results' buttons. */
#include "render/app/game.h"

#include "render/app/play.h"
#include "render/app/primer.h"
#include "sim/view.h"

#include <stdio.h>

#define PRIMER_SECONDS 12.0F
#define MARGIN 24.0F
#define CHAT_WIDTH 400.0F
#define CHAT_BOTTOM 136.0F /* clear of the health and the power-ups */

static void draw_watching(const game *self, const hud_frame *frame)
{
    canvas *target = self->show.host->target;
    char detail[LF_FIELD_TEXT_SIZE] = "Fire to change view";
    if (self->seat != VIEW_NO_SEAT) {
        player_view own = view_player(frame->world, (uint32_t)self->seat);
        if (own.alive || !own.present)
            return;
        if (own.respawn_ticks > 0)
            (void)snprintf(detail, sizeof detail, "Back in %u",
                           (own.respawn_ticks + LF_TICK_RATE - 1) / LF_TICK_RATE);
        else if (view_match(frame->world).mode == LF_MODE_WAVES)
            (void)snprintf(detail, sizeof detail, "You return when the wave is cleared");
    }
    box screen = canvas_bounds(target);
    box plate = box_around((spot){screen.w / 2, screen.h - MARGIN - 29}, 400, 58);
    shape_plate(target, plate, 10, COLOR_PLATE);
    box rest = box_inset(plate, 16, 8);
    box heading = box_cut_top(&rest, 24, 0);
    if (frame->seat == self->seat)
        label_draw(target, heading, FONT_HEADING, ALIGN_CENTER, COLOR_DANGER, "You are down");
    else
        label_draw(target, heading, FONT_STRONG, ALIGN_CENTER, COLOR_FRIEND, "Watching %s",
                   hud_name(frame, frame->seat));
    label_draw(target, rest, FONT_SMALL, ALIGN_CENTER, COLOR_MUTED, "%s", detail);
}

static void draw_chat(game *self)
{
    app *host = self->show.host;
    box area = {MARGIN, canvas_bounds(host->target).h - CHAT_BOTTOM - 230, CHAT_WIDTH, 230};
    if (self->layer == LAYER_RESULTS)
        area.y += CHAT_BOTTOM - MARGIN; /* under the panels, where the health was */
    if (self->layer != LAYER_CHAT) {
        chat_draw(self->chat, host->target, area, false);
        return;
    }
    box line = box_cut_bottom(&area, WIDGET_HEIGHT, WIDGET_GAP);
    chat_draw(self->chat, host->target, area, true);
    shape_fill(host->target, line, COLOR_PLATE);
    bool sent = widget_field(&host->widgets, line, NULL, "Say something to the team", self->draft,
                             sizeof self->draft);
    if (sent && self->draft[0] != '\0')
        session_chat(self->online, self->draft);
    if (sent || ui_take(&host->widgets, UI_BACK)) {
        self->draft[0] = '\0';
        game_enter(self, LAYER_PLAY);
    }
}

static void draw_session_buttons(game *self, box *rest)
{
    app *host = self->show.host;
    if (self->link->phase == SESSION_CUT_OFF) {
        if (widget_button(&host->widgets, widget_row(rest), "Play on without the others")) {
            session_fork(self->online);
            game_enter(self, LAYER_PLAY);
        }
    } else if (self->seat != VIEW_NO_SEAT &&
               widget_button(&host->widgets, widget_row(rest),
                             self->link->paused ? "Unpause for everyone" : "Pause for everyone")) {
        session_pause(self->online, !self->link->paused);
        game_enter(self, LAYER_PLAY);
    }
    if (widget_button(&host->widgets, widget_row(rest), "Copy the invite"))
        play_copy_invite(host, self->link);
}

static game_request draw_pause_menu(game *self)
{
    app *host = self->show.host;
    ui *widgets = &host->widgets;
    bool has_pause = self->online && (self->seat >= 0 || self->link->phase == SESSION_CUT_OFF);
    box rest = widget_dialog(widgets, 340, widget_rows(has_pause ? 5 : 4),
                             self->online ? "Menu" : "Paused");
    if (self->seat != VIEW_NO_SEAT)
        primer_draw(host, self->online, 0);
    game_request request = GAME_CARRY_ON;
    if (widget_back_button(widgets, widget_row(&rest), "Resume"))
        game_enter(self, LAYER_PLAY);
    if (self->online)
        draw_session_buttons(self, &rest);
    else if (widget_button(widgets, widget_row(&rest), "Restart"))
        request = GAME_AGAIN;
    if (widget_button(widgets, widget_row(&rest), "Settings")) {
        game_enter(self, LAYER_SETTINGS);
        settings_page_open(&self->settings, host);
    }
    if (widget_button(widgets, widget_row(&rest), "Leave the match"))
        request = GAME_LEAVE;
    return request;
}

static game_request draw_results_buttons(game *self, const hud_frame *frame)
{
    app *host = self->show.host;
    box panel = hud_results_area(host->target, frame);
    bool recorded = self->replay_path[0] != '\0';
    bool may_restart = self->seat != VIEW_NO_SEAT;
    bool may_watch = recorded && !self->online;
    box rest = {panel.x, panel.y + panel.h + 10, panel.w, recorded ? 100 : 74};
    shape_plate(host->target, rest, 16, COLOR_PANEL);
    rest = box_inset(rest, 28, 16);
    box row = widget_row(&rest);
    float width = (row.w + 10) / (float)(1 + may_restart + may_watch) - 10;

    game_request request = GAME_CARRY_ON;
    if (may_restart && widget_button(&host->widgets, box_cut_left(&row, width, 10),
                                     self->online ? "Rematch" : "Play again"))
        request = GAME_AGAIN;
    if (may_watch && widget_button(&host->widgets, box_cut_left(&row, width, 10), "Watch replay"))
        request = GAME_WATCH;
    if (widget_button(&host->widgets, row, "Leave"))
        request = GAME_LEAVE;
    if (recorded)
        label_draw(host->target, box_cut_bottom(&rest, 14, 0), FONT_SMALL, ALIGN_CENTER,
                   COLOR_MUTED, "Replay: %s",
                   label_tail(host->target, FONT_SMALL, self->replay_path, rest.w - 60));
    return request;
}

/* The controls show for the first seconds of play, and not again in later matches. */
static void greet_newcomer(const game *self)
{
    app *host = self->show.host;
    if (host->seconds_played >= PRIMER_SECONDS)
        return;
    host->seconds_played += host->seconds;
    primer_draw(host, self->online, theme_share((host->seconds_played - PRIMER_SECONDS) * 3 + 1));
}

game_request game_draw_layer(game *self, const hud_frame *frame)
{
    if (self->layer == LAYER_MENU)
        return draw_pause_menu(self);
    if (self->layer == LAYER_SETTINGS) {
        if (settings_page_draw(&self->settings))
            game_enter(self, LAYER_MENU);
        return GAME_CARRY_ON;
    }
    if (!self->over && !frame->scoreboard) {
        draw_watching(self, frame);
        if (self->seat != VIEW_NO_SEAT && view_player(frame->world, (uint32_t)self->seat).alive)
            greet_newcomer(self);
    }
    if (self->chat)
        draw_chat(self);
    return self->layer == LAYER_RESULTS ? draw_results_buttons(self, frame) : GAME_CARRY_ON;
}
