/* load-bench: the CPU time and peak memory of loading a level, from its text to a setup with
 * navigation, at 2,000 brushes and at ten times that. Exits with 1 when either misses its goal. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "replay/file_read.h"
#include "sim/invariant.h"
#include "sim/load/map_reader.h"
#include "tests/support/test_space.h"

#define PLOT_BRUSHES 40
#define PLOT_METRES 16
#define RUNS 3
#define MOST_SECONDS 1.0
#define MOST_GROWTH 15.0

typedef struct cost {
    double reading, building; /* seconds */
    double mebibytes;
} cost;

/* A square of ground with an upper floor on posts, stairs, a ramp, walls, and some rubble. */
static void add_plot(test_map *map, double x, double y, uint32_t index)
{
    map_box(map, AT(x, y, -1), AT(x + PLOT_METRES, y + PLOT_METRES, 0), "floor");
    map_box(map, AT(x + 1, y + 7, 2.75), AT(x + 8, y + 14, 3), "floor2");
    for (int32_t i = 0; i < 4; i++) {
        lf_vec3 post = AT(x + 1 + (i & 1) * 6.5, y + 7 + (i >> 1) * 6.5, 0);
        map_box(map, post, vec_add(post, AT(0.5, 0.5, 2.75)), "trim");
    }
    for (int32_t i = 0; i < 12; i++)
        map_box(map, AT(x + 1, y + 1 + i * 0.5, i * 0.25), AT(x + 3, y + 7, i * 0.25 + 0.25),
                "trim");
    map_ramp(map, AT(x + 8, y + 12, 0), AT(x + 14, y + 14, 3), UPHILL_WEST);
    for (int32_t i = 0; i < 12; i++) {
        lf_vec3 corner = AT(x + (i < 6 ? i * 2 : 15.5), y + (i < 6 ? 15.5 : i * 2 - 12), 0);
        map_box(map, corner, vec_add(corner, i < 6 ? AT(2, 0.5, 4) : AT(0.5, 2, 1)), "wall");
    }
    space_add_rubble(map, index, 9, AT(x + 9, y + 4, 0), FIX(3));
    map_point_entity(map, "info_player_deathmatch", AT(x + 4, y + 10, 0.75), NULL);
}

static void write_town(const char *path, uint32_t brush_count)
{
    uint32_t plots = brush_count / PLOT_BRUSHES;
    uint32_t side = wide_sqrt(plots);
    test_map map = {0};
    for (uint32_t i = 0; i < plots; i++) {
        uint32_t row = i / side;
        add_plot(&map, PLOT_METRES * (i % side), PLOT_METRES * row, i);
    }
    FILE *file = fopen(path, "w");
    char *text = map_text(&map);
    INVARIANT(file && fputs(text, file) >= 0 && fclose(file) == 0);
    free(text);
}

static double peak_mebibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static cost load_town(const char *path, uint32_t brush_count)
{
    double before = peak_mebibytes();
    clock_t start = clock();
    size_t size = 0;
    uint8_t *bytes = file_read(path, MAP_MAX_BYTES, &size, NULL);
    lf_level *level = lf_level_read(path, bytes, size, NULL, NULL, NULL);
    free(bytes);
    clock_t read = clock();
    INVARIANT(level && level->brush_count == brush_count);
    INVARIANT(lf_setup_create(LF_MODE_WAVES, 1, NULL, level, NULL));
    return (cost){(double)(read - start) / CLOCKS_PER_SEC,
                  (double)(clock() - read) / CLOCKS_PER_SEC, peak_mebibytes() - before};
}

/* Each job has a process of its own, so that none inherits another's peak. */
static cost in_child(const char *path, uint32_t brush_count, bool writes)
{
    int ends[2];
    INVARIANT(pipe(ends) == 0);
    cost result = {0};
    pid_t child = fork();
    if (child == 0) {
        if (writes)
            write_town(path, brush_count);
        else
            result = load_town(path, brush_count);
        _exit(write(ends[1], &result, sizeof result) < 0);
    }
    close(ends[1]);
    INVARIANT(read(ends[0], &result, sizeof result) == sizeof result);
    close(ends[0]);
    waitpid(child, NULL, 0);
    return result;
}

static double seconds_of(cost spent)
{
    return spent.reading + spent.building;
}

static cost measure(uint32_t brush_count)
{
    char path[] = "/tmp/lockfire-town-XXXXXX";
    INVARIANT(close(mkstemp(path)) == 0);
    in_child(path, brush_count, true);
    cost best = in_child(path, brush_count, false);
    for (uint32_t i = 1; i < RUNS; i++) {
        cost again = in_child(path, brush_count, false);
        best = seconds_of(again) < seconds_of(best) ? again : best;
    }
    unlink(path);
    printf("%6u brushes: %6.0f ms (reading %.0f, collision and navigation %.0f), %.1f MiB\n",
           (unsigned)brush_count, seconds_of(best) * 1e3, best.reading * 1e3, best.building * 1e3,
           best.mebibytes);
    return best;
}

int main(void)
{
    cost small = measure(2000);
    cost large = measure(20000);
    double time = seconds_of(large) / seconds_of(small);
    double memory = large.mebibytes / small.mebibytes;
    printf("ten times the brushes: %.1f times the time, %.1f times the memory\n", time, memory);
    return seconds_of(small) >= MOST_SECONDS || time > MOST_GROWTH || memory > MOST_GROWTH;
}
