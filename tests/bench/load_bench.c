/* load-bench: the CPU time and peak memory of loading a level from its text, navigation included,
 * at 2,000 brushes and at ten times as many. Exits with 1 when either grows over fifteenfold. */
#include "tests/support/nav_scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define SMALL_BRUSHES 2000
#define MOST_GROWTH 15
#define REPEATS 3

typedef struct cost {
    double seconds, megabytes;
    uint32_t brushes, areas;
} cost;

static cost spent(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (cost){.seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                             (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
                  .megabytes = (double)usage.ru_maxrss / 1024};
}

static cost load(uint32_t brushes)
{
    cost idle = spent();
    test_map town = nav_scene_town(brushes, 1);
    char *text = map_text(&town);
    cost before = spent();
    lf_setup *setup =
        nav_scene_setup(lf_level_read("town", text, strlen(text), NULL, NULL, NULL), NULL, NULL);
    cost after = spent();
    cost result = {after.seconds - before.seconds, after.megabytes - idle.megabytes,
                   setup->level->brush_count, nav_area_count(setup->nav)};
    lf_setup_destroy(setup);
    free(text);
    return result;
}

/* A process has one peak of memory, so each load gets its own. */
static cost load_in_child(uint32_t brushes)
{
    int ends[2];
    cost result = {0};
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child == 0) {
        result = load(brushes);
        _exit(write(ends[1], &result, sizeof result) < 0);
    }
    if (child < 0 || close(ends[1]) != 0 || read(ends[0], &result, sizeof result) <= 0) {
        fputs("load-bench: a load failed\n", stderr);
        exit(2);
    }
    close(ends[0]);
    waitpid(child, NULL, 0);
    return result;
}

static cost measure(uint32_t brushes)
{
    cost best = load_in_child(brushes);
    for (uint32_t i = 1; i < REPEATS; i++) {
        cost next = load_in_child(brushes);
        best = next.seconds < best.seconds ? next : best;
    }
    printf("%6u brushes, %6u areas: %7.0f ms, %6.1f MB\n", (unsigned)best.brushes,
           (unsigned)best.areas, best.seconds * 1e3, best.megabytes);
    fflush(stdout);
    return best;
}

int main(void)
{
    cost small = measure(SMALL_BRUSHES);
    cost large = measure(10 * SMALL_BRUSHES);
    double time = large.seconds / small.seconds;
    double memory = large.megabytes / small.megabytes;
    printf("%.1f times the brushes: %.1f times the time, %.1f times the memory\n",
           (double)large.brushes / small.brushes, time, memory);
    return time > MOST_GROWTH || memory > MOST_GROWTH;
}
