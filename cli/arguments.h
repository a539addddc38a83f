/* Checks a command's words against its descriptor. Commands read the result through command.h. */
#ifndef LOCKFIRE_CLI_ARGUMENTS_H
#define LOCKFIRE_CLI_ARGUMENTS_H

#include "cli/command.h"

/* Takes `--name value`, `--name=value`, `-o value` and `-ovalue`, among operands in any order;
 * after `--` all words are operands. The words must outlive the result. */
arguments *arguments_parse(const command *of, uint32_t count, const char *const *words,
                           lf_error *error);
void arguments_destroy(arguments *given);

/* Whether --help or -h is among the words, which then need not be right. */
bool arguments_ask_for_help(uint32_t count, const char *const *words);

/* Each of a command's options, across its groups; then NULL. */
const option *command_option_at(const command *of, uint32_t index);

#endif
