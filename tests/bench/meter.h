/* What the benchmarks measure with. */
#ifndef LOCKFIRE_TESTS_BENCH_METER_H
#define LOCKFIRE_TESTS_BENCH_METER_H

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

static inline double clock_milliseconds(clockid_t which)
{
    struct timespec now;
    (void)clock_gettime(which, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* The process's own, so that a busy machine changes it little. */
static inline double cpu_milliseconds(void)
{
    return clock_milliseconds(CLOCK_PROCESS_CPUTIME_ID);
}

static inline double peak_megabytes(void)
{
    struct rusage usage;
    (void)getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

#endif
