/* The options that describe a network, shared by `host`, `join` and `netsim`. */
#ifndef LOCKFIRE_CLI_NETEM_H
#define LOCKFIRE_CLI_NETEM_H

#include "cli/command.h"
#include "net/session.h"

/* --delay and --netem. */
extern const option netem_options[];

bool netem_parse(const arguments *given, path_quality *netem, int32_t *delay, lf_error *error);

#endif
