/* --json output, through jansson. Numbers are in metres, seconds and degrees. Like jansson's own
 * constructors these return NULL when memory runs out, which `print_json` reports. */
#ifndef LOCKFIRE_CLI_JSON_H
#define LOCKFIRE_CLI_JSON_H

#include <jansson.h>

#include "cli/command.h"
#include "cli/output.h"
#include "sim/math/unit.h"

/* The option group of `--json`. */
extern const option json_options[];

/* Users' text, such as a path or a name, which need not be UTF-8. NULL gives null. */
json_t *json_text(const char *text);

/* A number of the simulation, with the fewest digits that give it back. Not for UNIT_CHOICE. */
json_t *json_quantity(unit in, int64_t value);

/* [x, y, z] */
json_t *json_vector(lf_vec3 vector);

/* 16 hex digits. */
json_t *json_checksum(uint64_t checksum);

/* {status, ticks, checksum}: how the result of `run`, `host`, `join` and `verify` begins. */
json_t *json_result(exit_status status, uint32_t ticks, uint64_t checksum);

/* Prints the value on one line, and releases it. */
void print_json(json_t *value);

#endif
