/* What `cut` and `rerecord` share: each writes a new replay from an old one. */
#ifndef LOCKFIRE_CLI_REWRITING_H
#define LOCKFIRE_CLI_REWRITING_H

#include "cli/command.h"
#include "replay/rewrite.h"

/* -o OUT, and --checksums, which defaults to the old replay's. */
extern const option rewrite_options[];

/* Completes the plan from those options, carries it out, and reports the new file. */
bool rewrite_as_given(const arguments *given, const lf_replay *replay, rewrite_plan plan,
                      rewrite_result *result, lf_error *error);

#endif
