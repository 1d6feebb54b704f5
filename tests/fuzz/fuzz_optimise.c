/* A valid module must optimise to a valid one, or be refused for a reason of its own. The seeds are
 * SPIR-V, and the lowest bits of the generator word choose the options. */
#include "optimise/evaluate.h"
#include "optimise/optimise.h"

#include <stdio.h>
#include <stdlib.h>

enum { HEADER_WORDS = 5, GENERATOR_WORD = 2, BOUND_WORD = 3, MAX_BOUND = 10000 };

/* SPIRV-Tools' own passes are fuzzed upstream. */
static bool is_ours(efc_arena *arena, efc_module module)
{
    opt_ir ir = {.arena = arena};
    opt_source source = {.ir = &ir, .module = module};
    return opt_read(&source) && opt_evaluate(&source, false) == OPT_DONE;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    efc_arena arena = {0};
    efc_notes notes = {0};
    efc_module module = {efc_arena_copy(&arena, data, size), size / sizeof(uint32_t)};
    if (module.count > HEADER_WORDS && module.words[0] == SpvMagicNumber &&
        module.words[BOUND_WORD] < MAX_BOUND && efc_validate(&arena, module, &notes) &&
        is_ours(&arena, module)) {
        uint32_t bits = module.words[GENERATOR_WORD];
        if (!efc_optimise(&arena, &module, (efc_optimise_options){bits & 1, bits & 2}, &notes) &&
            strstr(notes.items[0].text, "invalid SPIR-V")) {
            fprintf(stderr, "%s\n", notes.items[0].text);
            abort();
        }
    }
    efc_arena_free(&arena);
    return 0;
}
