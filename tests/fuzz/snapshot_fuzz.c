/* Input: a byte for the mode, then a snapshot of that mode's `fuzz_setup`. */
#include "tests/fuzz/fuzz.h"

static void ignore_field(void *context, const char *path, const char *value)
{
    (void)context;
    INVARIANT(*path != '\0' && *value != '\0');
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return 0;
    lf_error error = {0};
    const lf_setup *setup = fuzz_setup((lf_mode)(bytes[0] % MODE_COUNT));
    lf_world *world = lf_world_create(setup, NULL);
    uint64_t before = lf_world_checksum(world);
    if (lf_world_load(world, bytes + 1, size - 1, &error)) {
        lf_autopilot *bot = lf_autopilot_create(setup, 0, NULL);
        (void)lf_autopilot_input(bot, world);
        lf_autopilot_destroy(bot);
        lf_world_visit(world, ignore_field, NULL);
        fuzz_step(world, 0);
        fuzz_step(world, 20);
    } else {
        fuzz_check_refusal(&error);
        INVARIANT(lf_world_checksum(world) == before);
    }
    lf_world_destroy(world);
    return 0;
}
