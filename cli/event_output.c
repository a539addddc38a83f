#include "cli/event_output.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "sim/invariant.h"

#define MOST_KEYS 6
#define TEXT_FLAGS (JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15))

/* Gives a key's value, or NULL if this event lacks the key. */
typedef json_t *member_fn(const lf_event *event);

static json_t *actor(const lf_event *event)
{
    return json_integer(event->actor);
}

static json_t *target(const lf_event *event)
{
    return json_integer(event->target);
}

static json_t *player(const lf_event *event)
{
    return json_integer(event->player);
}

static json_t *number(const lf_event *event)
{
    return json_integer(event->number);
}

static json_t *kind(const lf_event *event)
{
    return json_text(lf_kind_name(event->kind));
}

static json_t *weapon(const lf_event *event)
{
    return json_text(lf_weapon_name(event->weapon));
}

static json_t *detail(const lf_event *event)
{
    return json_text(event->detail);
}

static json_t *amount(const lf_event *event)
{
    return json_quantity(UNIT_NUMBER, event->amount);
}

static json_t *yaw(const lf_event *event)
{
    return json_quantity(UNIT_DEGREES, event->yaw);
}

static json_t *position(const lf_event *event)
{
    return json_vector(event->position);
}

static json_t *vector(const lf_event *event)
{
    return json_vector(event->vector);
}

static json_t *spawned_player(const lf_event *event)
{
    return event->kind == LF_KIND_PLAYER ? player(event) : NULL;
}

static json_t *result_actor(const lf_event *event)
{
    bool is_result = strcmp(event->detail, "won") == 0 || strcmp(event->detail, "lost") == 0;
    return is_result || event->actor != 0 ? actor(event) : NULL;
}

typedef struct event_key {
    const char *name;
    member_fn *value;
} event_key;

/* clang-format off */
static const event_key event_keys[][MOST_KEYS] = {
    [LF_EVENT_SPAWN] = {{"actor", actor}, {"kind", kind}, {"player", spawned_player},
                        {"position", position}, {"yaw", yaw}},
    [LF_EVENT_SHOT] = {{"actor", actor}, {"kind", kind}, {"weapon", weapon},
                       {"position", position}, {"direction", vector}},
    [LF_EVENT_DAMAGE] = {{"actor", actor}, {"target", target}, {"amount", amount},
                         {"zone", detail}, {"position", position}},
    [LF_EVENT_HEAL] = {{"target", target}, {"amount", amount}, {"position", position}},
    [LF_EVENT_KILL] = {{"actor", actor}, {"target", target}, {"kind", kind},
                       {"position", position}},
    [LF_EVENT_EXPLOSION] = {{"actor", actor}, {"position", position}, {"radius", amount}},
    [LF_EVENT_NOISE] = {{"actor", actor}, {"position", position}, {"loudness", amount}},
    [LF_EVENT_PICKUP] = {{"actor", actor}, {"item", detail}, {"position", position}},
    [LF_EVENT_LAUNCH] = {{"actor", actor}, {"velocity", vector}, {"position", position}},
    [LF_EVENT_AI] = {{"actor", actor}, {"kind", kind}, {"state", detail}, {"position", position}},
    [LF_EVENT_WAVE] = {{"state", detail}, {"number", number}},
    [LF_EVENT_MISSION] = {{"state", detail}, {"actor", result_actor}},
    [LF_EVENT_JOIN] = {{"player", player}},
    [LF_EVENT_LEAVE] = {{"player", player}},
    [LF_EVENT_IMPACT] = {{"actor", actor}, {"target", target}, {"weapon", weapon},
                         {"surface", detail}, {"position", position}, {"normal", vector}},
    [LF_EVENT_RELOAD] = {{"actor", actor}, {"weapon", weapon}, {"position", position}},
    [LF_EVENT_TELEPORT] = {{"actor", actor}, {"from", vector}, {"position", position},
                           {"yaw", yaw}},
    [LF_EVENT_CALLOUT] = {{"actor", actor}, {"target", target}, {"position", position}},
    [LF_EVENT_HINT] = {{"actor", actor}, {"player", player}, {"position", position}},
    [LF_EVENT_DROP] = {{"actor", actor}, {"position", position}},
};
/* clang-format on */

/* The keys besides the tick and the type. */
static json_t *members_json(const lf_event *event)
{
    INVARIANT((size_t)event->type < COUNT_OF(event_keys));
    const event_key *keys = event_keys[event->type];
    json_t *members = json_object();
    for (size_t i = 0; i < MOST_KEYS && keys[i].name != NULL; i++) {
        json_t *value = keys[i].value(event);
        if (value != NULL)
            (void)json_object_set_new(members, keys[i].name, value);
    }
    return members;
}

json_t *event_json(const lf_event *event)
{
    json_t *whole =
        json_pack("{sIss}", "tick", (json_int_t)event->tick, "type", lf_event_name(event->type));
    (void)json_object_update_new(whole, members_json(event));
    return whole;
}

void event_print(const char *indent, const lf_event *event)
{
    char line[MOST_KEYS * 2 * LF_FIELD_TEXT_SIZE] = "";
    json_t *members = members_json(event);
    for (void *at = json_object_iter(members); at != NULL;
         at = json_object_iter_next(members, at)) {
        const json_t *value = json_object_iter_value(at);
        char text[LF_FIELD_TEXT_SIZE] = "";
        if (!json_is_string(value))
            (void)json_dumpb(value, text, sizeof text - 1, TEXT_FLAGS);
        size_t used = strlen(line);
        (void)snprintf(line + used, sizeof line - used, " %s=%s", json_object_iter_key(at),
                       json_is_string(value) ? json_string_value(value) : text);
    }
    json_decref(members);
    print_line("%s%" PRIu32 " %s%s", indent, event->tick, lf_event_name(event->type), line);
}
