#include "optimise/optimise.h"

#include "optimise/tools.h"

enum { SPIRV_1_0 = 0x10000 };

static const char passes[] =
    "--wrap-opkill --eliminate-dead-branches --merge-return --inline-entry-points-exhaustive "
    "--eliminate-dead-functions --private-to-local --fix-storage-class --scalar-replacement=0 "
    "--convert-local-access-chains --ssa-rewrite --eliminate-dead-code-aggressive --ccp --loop-unroll "
    "--eliminate-dead-branches --simplify-instructions --scalar-replacement=0 --ssa-rewrite "
    "--copy-propagate-arrays --redundancy-elimination --eliminate-dead-inserts "
    "--eliminate-dead-code-aggressive --remove-unused-interface-variables --eliminate-dead-code-aggressive";

typedef struct tools_job {
    efc_arena *arena;
    efc_module *module;
    efc_notes *notes;
} tools_job;

static spv_target_env environment_of(efc_module module)
{
    return module.count > 1 && module.words[1] > SPIRV_1_0 ? SPV_ENV_VULKAN_1_1 : SPV_ENV_VULKAN_1_0;
}

static void take_module(void *context, const uint32_t *words, size_t count)
{
    tools_job *job = context;
    *job->module = (efc_module){efc_arena_copy(job->arena, words, count * sizeof *words), count};
}

static void take_error(void *context, const char *text)
{
    tools_job *job = context;
    efc_note_add(job->arena, job->notes, EFC_ERROR, SMAP_NONE, "the optimiser failed: %s", text);
}

const char *efc_optimise_version(void)
{
    return spvSoftwareVersionDetailsString();
}

bool efc_optimise(efc_arena *arena, efc_module *module, efc_optimise_options options, efc_notes *notes)
{
    (void)options;
    tools_job job = {arena, module, notes};
    if (!efc_tools_run(environment_of(*module), module->words, module->count, passes,
                       (efc_tools_sink){take_module, take_error, &job}))
        return efc_note_add(arena, notes, EFC_ERROR, SMAP_NONE, "the program could not be optimised");
    return efc_validate(arena, *module, notes);
}

bool efc_validate(efc_arena *arena, efc_module module, efc_notes *notes)
{
    spv_context context = spvContextCreate(environment_of(module));
    spv_diagnostic problem = NULL;
    bool valid = spvValidateBinary(context, module.words, module.count, &problem) == SPV_SUCCESS;
    if (!valid)
        efc_note_add(arena, notes, EFC_ERROR, SMAP_NONE, "the program compiles to invalid SPIR-V: %s",
                     problem ? problem->error : "unknown cause");
    spvDiagnosticDestroy(problem);
    spvContextDestroy(context);
    return valid;
}
