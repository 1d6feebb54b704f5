/* The preprocessor, its conditions and the shaker, on any text. It also checks their promise: a
 * variant inside the box that a run reports has the same program. */
#include "hlsl/shake.h"

#include <stdlib.h>

static efc_hash run(efc_preprocessor *pp, efc_sources *sources, efc_source *source, efc_choice choice,
                    efc_box *box)
{
    efc_shaker shaker = {0};
    efc_buf atoms = {0};
    const efc_preprocessed *result = efc_preprocess(pp, source, &choice);
    efc_shake(&shaker, &sources->atoms, result, "Main", box);
    for (size_t i = 0; i < shaker.kept.count; i++)
        efc_write_u32(&atoms, result->tokens.items[shaker.kept.items[i]].atom);
    efc_hash program = result->failed || shaker.fault ? (efc_hash){0} : efc_hash_of(efc_buf_str(&atoms));
    efc_buf_free(&atoms);
    efc_shaker_free(&shaker);
    return program;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The text is a built-in header that no search finds, so that no file is ever opened for it. */
    efc_strings no_folders = {0};
    efc_sources *sources = efc_sources_create(&no_folders);
    efc_source *source = efc_sources_open(sources, "<fuzz>");
    source->fault = NULL;
    source->text = efc_str_of(efc_arena_copy(&sources->arena, data, size));

    efc_define defines[] = {{"A", "1"}, {"B", "x + 2"}};
    efc_member members[] = {{.keyword = ""},
                            {.keyword = "A", .defines = {&defines[0], 1, 1}},
                            {.keyword = "B", .defines = {&defines[1], 1, 1}}};
    efc_axis axis = {{members, EFC_COUNT(members), EFC_COUNT(members)}};
    efc_preprocessor *pp = efc_preprocessor_create(sources, &(efc_environment){.axes = {&axis, 1, 1}});

    efc_box boxes[EFC_COUNT(members)];
    efc_hash programs[EFC_COUNT(members)];
    for (size_t m = 0; m < EFC_COUNT(members); m++) {
        boxes[m] = efc_box_whole();
        programs[m] = run(pp, sources, source, (efc_choice){{(uint8_t)m}}, &boxes[m]);
    }
    for (size_t m = 0; m < EFC_COUNT(members); m++)
        for (size_t other = 0; other < EFC_COUNT(members); other++)
            if ((boxes[m].members[0] >> other & 1) && programs[other].low &&
                !efc_hash_equal(programs[m], programs[other]))
                abort();
    efc_preprocessor_free(pp);
    efc_sources_free(sources);
    return 0;
}
