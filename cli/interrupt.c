#include "cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int caught;

static void on_signal(int number)
{
    caught = number;
}

void interrupt_catch(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = on_signal,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    (void)sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        struct sigaction before;
        (void)sigaction(numbers[i], &action, &before);
        /* Under nohup, a closed terminal must go unnoticed. */
        if (numbers[i] == SIGHUP && before.sa_handler == SIG_IGN)
            (void)sigaction(SIGHUP, &before, NULL);
    }
}

bool interrupted(void)
{
    return caught != 0;
}

void interrupt_resume(void)
{
    if (!interrupted())
        return;
    (void)fflush(stdout);
    (void)signal(caught, SIG_DFL);
    (void)raise(caught);
}
