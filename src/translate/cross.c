#include "translate/cross.h"

#include "translate/feature.h"
#include "translate/polish.h"
#include "translate/temporaries.h"

#include <spirv_cross/spirv_cross_c.h>

const char *efc_translate_version(void)
{
#define TEXT(number) #number
#define NUMBER(macro) TEXT(macro)
    /* The C interface's version is all that every build of the library reports. */
    return "SPIRV-Cross " NUMBER(SPVC_C_API_VERSION_MAJOR) "." NUMBER(SPVC_C_API_VERSION_MINOR) "." NUMBER(
        SPVC_C_API_VERSION_PATCH);
}

static void set_glsl_options(const efc_lowering *lowering, spvc_compiler_options options)
{
    static const unsigned versions[SMAP_TARGET_COUNT] = {[SMAP_TARGET_GLSL] = 330,
                                                         [SMAP_TARGET_ESSL] = 300,
                                                         [SMAP_TARGET_GLSL430] = 430,
                                                         [SMAP_TARGET_ESSL310] = 310,
                                                         [SMAP_TARGET_ESSL100] = 100};
    bool portable = lowering->job->options.clip_space == SMAP_CLIP_PORTABLE;
    const struct {
        spvc_compiler_option option;
        unsigned value;
    } settings[] = {
        {SPVC_COMPILER_OPTION_GLSL_VERSION, versions[lowering->target]},
        {SPVC_COMPILER_OPTION_GLSL_ES, efc_lowering_for(lowering, EFC_ANY_ES)},
        {SPVC_COMPILER_OPTION_FLIP_VERTEX_Y, portable},
        {SPVC_COMPILER_OPTION_FIXUP_DEPTH_CONVENTION, portable},
        {SPVC_COMPILER_OPTION_FLATTEN_MULTIDIMENSIONAL_ARRAYS,
         efc_lowering_for(lowering, EFC_BEFORE_COMPUTE)},
        {SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, true},
        {SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_INT_PRECISION_HIGHP, true},
        {SPVC_COMPILER_OPTION_GLSL_SUPPORT_NONZERO_BASE_INSTANCE, false},
        {SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION, false},
        {SPVC_COMPILER_OPTION_GLSL_ENABLE_ROW_MAJOR_LOAD_WORKAROUND, false},
    };
    for (size_t i = 0; i < EFC_COUNT(settings); i++)
        spvc_compiler_options_set_uint(options, settings[i].option, settings[i].value);
}

static void set_metal_options(spvc_compiler_options options)
{
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION,
                                   SPVC_MAKE_MSL_VERSION(EFC_MSL_MAJOR, EFC_MSL_MINOR, 0));
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_ENABLE_DECORATION_BINDING, true);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_TEXTURE_BUFFER_NATIVE, true);
}

static const char *run(const efc_lowering *lowering, spvc_context context, efc_module module,
                       spvc_compiler *compiler)
{
    bool metal = lowering->target == SMAP_TARGET_MSL;
    spvc_parsed_ir parsed;
    spvc_compiler_options options;
    if (spvc_context_parse_spirv(context, module.words, module.count, &parsed) != SPVC_SUCCESS ||
        spvc_context_create_compiler(context, metal ? SPVC_BACKEND_MSL : SPVC_BACKEND_GLSL, parsed,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, compiler) != SPVC_SUCCESS ||
        spvc_compiler_create_compiler_options(*compiler, &options) != SPVC_SUCCESS)
        return NULL;
    if (metal)
        set_metal_options(options);
    else
        set_glsl_options(lowering, options);
    spvc_compiler_install_compiler_options(*compiler, options);
    for (size_t i = 0; i < lowering->extensions.count; i++)
        spvc_compiler_require_extension(*compiler, lowering->extensions.items[i]);
    const char *text;
    return spvc_compiler_compile(*compiler, &text) == SPVC_SUCCESS ? text : NULL;
}

/* SPIRV-Cross renames what collides without a word, and reflection would then be wrong. */
static void check_promised_names(efc_lowering *lowering, spvc_compiler compiler, const uint32_t *ids)
{
    for (size_t i = 0; i < lowering->promised.count; i++) {
        efc_promised_name promise = lowering->promised.items[i];
        uint32_t id = ids[promise.variable], storage = efc_ir_def(lowering->ir, promise.variable)->args[0];
        bool frag_data = storage == SpvStorageClassOutput && lowering->target == SMAP_TARGET_ESSL100 &&
                         lowering->job->interface->stage == SMAP_STAGE_PS;
        if (!id || storage == SpvStorageClassPrivate || frag_data)
            continue;
        bool block = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
        const char *name = block ? spvc_compiler_get_remapped_declared_block_name(compiler, id)
                                 : spvc_compiler_get_name(compiler, id);
        if (!name || strcmp(name, promise.name) != 0)
            efc_lowering_refuse(
                lowering, SMAP_NONE,
                efc_arena_printf(lowering->ir->arena, "room for the name '%s', which is taken", promise.name),
                "rename it");
    }
}

/* By dense id. */
static uint32_t *stable_numbers(const efc_ir *ir, const uint32_t *dense, const uint32_t *stable, size_t count)
{
    uint32_t *numbers = EFC_NEW(ir->arena, uint32_t, ir->defs.count);
    for (size_t id = 0; id < count; id++)
        numbers[dense[id]] = stable[id];
    return numbers;
}

char *efc_cross_compile(efc_lowering *lowering)
{
    efc_ir *ir = lowering->ir;
    spvc_context context = NULL;
    if (lowering->failed || spvc_context_create(&context) != SPVC_SUCCESS)
        return NULL;
    efc_ir_drop_unused(ir);
    efc_ir_tidy(ir);
    const uint32_t *stable = efc_ir_stable_ids(ir);
    size_t stable_count = ir->defs.count;
    efc_declare_temporaries(ir);
    /* SPIRV-Cross's time grows with the largest id, so stable ones wait for the text. */
    const uint32_t *dense = efc_ir_dense_ids(ir);
    spvc_compiler compiler = NULL;
    const char *raw = run(lowering, context, efc_ir_write(ir, ir->arena, dense), &compiler);
    char *text = NULL;
    if (raw) {
        check_promised_names(lowering, compiler, dense);
        text =
            efc_polish_text(ir->arena, raw, stable_numbers(ir, dense, stable, stable_count), ir->defs.count);
    } else {
        efc_lowering_refuse(lowering, SMAP_NONE,
                            efc_arena_printf(ir->arena, "something that this shader uses (SPIRV-Cross: %s)",
                                             spvc_context_get_last_error_string(context)),
                            "avoid it");
    }
    spvc_context_destroy(context);
    return lowering->failed ? NULL : text;
}
