/* Input: a .map file. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lf_error error = {0};
    lf_level *level = lf_level_read("fuzz.map", bytes, size, NULL, NULL, &error);
    if (level != NULL)
        fuzz_play((lf_mode)(size % MODE_COUNT), NULL, level, 20);
    else
        fuzz_check_refusal(&error);
    lf_level_destroy(level);
    return 0;
}
