#include "cli/finding_output.h"

#include <inttypes.h>
#include <string.h>

#include "cli/event_output.h"

#define MOST_FIELDS_SHOWN 40
/* A longer number may not survive a reader that keeps doubles, so it stays text. */
#define MOST_EXACT_DIGITS 15

static const char *shown(const char *value)
{
    return value[0] != '\0' ? value : "(none)";
}

static int widen(int width, const char *text)
{
    int length = (int)strlen(text);
    return length > width ? length : width;
}

void print_blank_line(void)
{
    print_line("%s", "");
}

void changes_print(const field_changes *changes, const char *a, const char *b, size_t most)
{
    size_t rows = changes->count < most ? changes->count : most;
    int path_width = 0;
    int a_width = widen(0, a);
    for (size_t i = 0; i < rows; i++) {
        path_width = widen(path_width, changes->items[i].path);
        a_width = widen(a_width, shown(changes->items[i].a));
    }
    if (rows > 0)
        print_line("  %-*s  %-*s  %s", path_width, "", a_width, a, b);
    for (size_t i = 0; i < rows; i++) {
        const field_change *change = &changes->items[i];
        print_line("  %-*s  %-*s  %s", path_width, change->path, a_width, shown(change->a),
                   shown(change->b));
    }
    if (rows < changes->count)
        print_line("  and %zu more, which --json lists", changes->count - rows);
}

json_t *field_value_json(const char *value)
{
    if (value[0] == '\0')
        return json_null();
    json_t *number = NULL;
    if (strlen(value) <= MOST_EXACT_DIGITS)
        number = json_loads(value, JSON_DECODE_ANY, NULL);
    if (json_is_number(number))
        return number;
    json_decref(number);
    return json_text(value);
}

void field_print(void *context, const char *path, const char *value)
{
    (void)context;
    print_line("%s = %s", path, value);
}

void field_put_json(void *object, const char *path, const char *value)
{
    (void)json_object_set_new(object, path, field_value_json(value));
}

json_t *changes_json(const field_changes *changes)
{
    json_t *list = json_array();
    for (size_t i = 0; i < changes->count; i++) {
        const field_change *change = &changes->items[i];
        (void)json_array_append_new(list, json_pack("{sososo}", "path", json_text(change->path),
                                                    "a", field_value_json(change->a), "b",
                                                    field_value_json(change->b)));
    }
    return list;
}

void finding_print_details(const finding *found, const char *a, const char *b)
{
    if (found->kind != NULL)
        print_line("Entity:      actor %" PRIu32 ", a %s", found->actor, found->kind);
    if (found->why_no_fields.message[0] != '\0')
        print_line("Fields:      unknown; %s", found->why_no_fields.message);
    if (found->fields.count > 0)
        print_blank_line();
    changes_print(&found->fields, a, b, MOST_FIELDS_SHOWN);
    if (found->cause != CAUSE_STATE)
        return;
    print_blank_line();
    print_line("Events just before:%s", found->event_count == 0 ? " none for a second" : "");
    for (uint32_t i = 0; i < found->event_count; i++)
        event_print(&found->events[i]);
}

static json_t *text_or_null(const char *text)
{
    return json_text(text[0] != '\0' ? text : NULL);
}

static json_t *tick_or_null(uint32_t tick)
{
    return tick != NO_TICK ? json_integer(tick) : json_null();
}

json_t *finding_json(const finding *found)
{
    json_t *events = json_array();
    for (uint32_t i = 0; found->cause == CAUSE_STATE && i < found->event_count; i++)
        (void)json_array_append_new(events, event_json(&found->events[i]));
    json_t *result = json_object();
    (void)json_object_set_new(result, "cause", json_text(finding_cause_name(found->cause)));
    (void)json_object_set_new(result, "tick", tick_or_null(found->tick));
    (void)json_object_set_new(result, "system", text_or_null(found->system));
    (void)json_object_set_new(result, "fields", changes_json(&found->fields));
    (void)json_object_set_new(result, "message", text_or_null(found->why_no_fields.message));
    (void)json_object_set_new(result, "earliest_tick", tick_or_null(found->suspect_from));
    (void)json_object_set_new(result, "ticks_compared", json_integer(found->ticks_compared));
    (void)json_object_set_new(result, "actor",
                              found->actor != 0 ? json_integer(found->actor) : json_null());
    (void)json_object_set_new(result, "kind", json_text(found->kind));
    (void)json_object_set_new(result, "events", events);
    return result;
}
