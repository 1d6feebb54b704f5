#include "optimise/optimise.h"

#include "optimise/evaluate.h"
#include "optimise/passes.h"
#include "optimise/tools.h"
#include "optimise/write.h"

enum { SPIRV_1_0 = 0x10000 };

/* For a module with something that our own passes do not understand. */
static const char general_passes[] =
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

/* Returns NULL for a valid module, or what is wrong with it, in the arena. */
static const char *find_problem(efc_arena *arena, efc_module module, bool legalised, bool with_names)
{
    spv_context context = spvContextCreate(environment_of(module));
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetBeforeHlslLegalization(options, !legalised);
    spvValidatorOptionsSetFriendlyNames(options, with_names);
    spv_diagnostic diagnostic = NULL;
    spv_const_binary_t binary = {module.words, module.count};
    const char *problem = NULL;
    if (spvValidateWithOptions(context, options, &binary, &diagnostic) != SPV_SUCCESS)
        problem = efc_arena_strdup(arena, diagnostic ? diagnostic->error : "unknown cause");
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return problem;
}

static bool validate(efc_arena *arena, efc_module module, bool legalised, efc_notes *notes)
{
    /* Naming the ids takes another pass over the module, which only a message needs. */
    return !find_problem(arena, module, legalised, false) ||
           efc_note_add(arena, notes, EFC_ERROR, SMAP_NONE, "the program compiles to invalid SPIR-V: %s",
                        find_problem(arena, module, legalised, true));
}

bool efc_validate(efc_arena *arena, efc_module module, efc_notes *notes)
{
    return validate(arena, module, true, notes);
}

static bool run_general_passes(efc_arena *arena, efc_module *module, efc_notes *notes)
{
    /* They can turn an invalid module into a valid one that means something else. */
    if (!validate(arena, *module, false, notes))
        return false;
    tools_job job = {arena, module, notes};
    return efc_tools_run(environment_of(*module), module->words, module->count, general_passes,
                         (efc_tools_sink){take_module, take_error, &job}) ||
           efc_note_add(arena, notes, EFC_ERROR, SMAP_NONE, "the program could not be optimised");
}

typedef struct attempt {
    opt_outcome outcome;
    opt_written written;
} attempt;

static attempt run_own_passes(efc_arena *arena, efc_module module, efc_optimise_options options,
                              bool unroll_all)
{
    static void (*const passes[])(opt_ir *) = {
        opt_prune, opt_flatten_blocks, opt_relay_jumps, opt_tidy, opt_prune, opt_narrow, opt_prune,
    };
    efc_arena scratch = {0};
    opt_ir ir = {.arena = &scratch, .minimal = options.minimal};
    opt_source source = {.ir = &ir, .module = module, .debug = options.debug};
    attempt result = {.outcome = opt_read(&source) ? opt_evaluate(&source, unroll_all) : OPT_UNSUPPORTED};
    if (result.outcome == OPT_DONE) {
        for (size_t i = 0; i < EFC_COUNT(passes); i++)
            passes[i](&ir);
        result.written = opt_write(&source, arena);
    }
    efc_arena_free(&scratch);
    return result;
}

bool efc_optimise(efc_arena *arena, efc_module *module, efc_optimise_options options, efc_notes *notes)
{
    attempt result = run_own_passes(arena, *module, options, false);
    if (result.outcome == OPT_UNSUPPORTED)
        return run_general_passes(arena, module, notes) && efc_validate(arena, *module, notes);
    if (result.outcome == OPT_TOO_LARGE)
        return efc_note_add(arena, notes, EFC_ERROR, SMAP_NONE,
                            "the program is too large or too deeply nested once its functions are inlined");
    opt_written written = result.written;
    if (written.fault || written.indexes_handles) {
        /* Direct3D's compiler unrolls a loop unasked where a texture or an offset depends on its counter. */
        attempt unrolled = run_own_passes(arena, *module, options, true);
        if (unrolled.outcome == OPT_DONE && !unrolled.written.fault &&
            (written.fault || !unrolled.written.indexes_handles))
            written = unrolled.written;
    }
    if (written.fault)
        return efc_note_add(arena, notes, EFC_ERROR, SMAP_NONE, "%s", written.fault);
    *module = written.module;
    return efc_validate(arena, *module, notes);
}
