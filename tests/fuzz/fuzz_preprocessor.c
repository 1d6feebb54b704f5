/* The preprocessor, its conditions and the shaker, on any text. It also checks their promises: a
 * variant inside the box that a run reports has the same program, and so has a run that skips functions. */
#include "hlsl/extract.h"

#include <stdlib.h>

/* A hash of the program, or zero after an error. */
static efc_hash run(efc_extraction job, efc_callees *callees, uint8_t member, efc_box *box)
{
    efc_shaker shaker = {0};
    efc_buf atoms = {0};
    job.shaker = &shaker;
    job.callees = callees;
    job.choice = &(efc_choice){{member}};
    *box = efc_box_whole();
    const efc_preprocessed *result = efc_extract(&job, box, &(uint32_t){0});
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

    efc_extraction job = {.preprocessor = pp, .atoms = &sources->atoms, .source = source, .entry = "Main"};
    efc_hash programs[EFC_COUNT(members)];
    efc_box box;
    for (size_t m = 0; m < EFC_COUNT(members); m++) {
        efc_callees none = {0};
        programs[m] = run(job, &none, (uint8_t)m, &box);
        free(none.names.items);
    }
    efc_callees learned = {0};
    for (size_t round = 0; round < 2 * EFC_COUNT(members); round++) {
        efc_hash program = run(job, &learned, round % EFC_COUNT(members), &box);
        for (size_t m = 0; m < EFC_COUNT(members); m++)
            if ((box.members[0] >> m & 1) && programs[m].low && !efc_hash_equal(program, programs[m]))
                abort();
    }
    free(learned.names.items);
    efc_preprocessor_free(pp);
    efc_sources_free(sources);
    return 0;
}
