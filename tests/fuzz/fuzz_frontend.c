/* The front end's parser and checker, on any text. The first byte chooses the stage and the options. */
#include "frontend/frontend.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    efc_program program = {.stage = (smap_stage)((data[0] & 3) % SMAP_STAGE_COUNT),
                           .matrix_rules = data[0] & 4 ? SMAP_MATRIX_COLUMN : SMAP_MATRIX_HLSL,
                           .entry = "Main",
                           .tokens = {(const char *)data + 1, size - 1}};
    efc_arena arena = {0};
    efc_interface interface;
    efc_notes notes = {0};
    bool accepted = efc_frontend_describe(&arena, &program, &interface, &notes);

    /* It refuses exactly when it says why, and what it accepts survives the trip to another process. */
    bool has_error = false;
    for (size_t i = 0; i < notes.count; i++)
        has_error |= notes.items[i].severity == EFC_ERROR;
    if (accepted == has_error)
        abort();
    if (accepted) {
        efc_buf bytes = {0};
        efc_interface_write(&bytes, &interface);
        efc_reader reader = {.rest = efc_buf_str(&bytes)};
        efc_interface_read(&reader, &arena);
        if (reader.overrun || reader.rest.size)
            abort();
        efc_buf_free(&bytes);
    }
    efc_arena_free(&arena);
    return 0;
}
