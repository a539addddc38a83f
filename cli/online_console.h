/* A headless peer's terminal: it shows news and chat, and takes chat and commands such as /pause.
 */
#ifndef LOCKFIRE_CLI_ONLINE_CONSOLE_H
#define LOCKFIRE_CLI_ONLINE_CONSOLE_H

#include "cli/command.h"
#include "net/session.h"

/* Whether anybody can type to it. */
bool console_is_attended(const arguments *given);

/* Returns when the session has closed or failed. Ctrl-C leaves it. */
void console_run(const arguments *given, session *online);

#endif
