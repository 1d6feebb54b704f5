/* What the files of this folder share. A job is one program. A lowering is its copy for one target,
 * which passes edit until SPIRV-Cross can write that target's text from it. */
#pragma once

#include "spirv/ir.h"
#include "translate/translate.h"

/* Sets of targets. */
enum {
    EFC_GLSL330 = 1 << SMAP_TARGET_GLSL,
    EFC_GLSL430 = 1 << SMAP_TARGET_GLSL430,
    EFC_ESSL100 = 1 << SMAP_TARGET_ESSL100,
    EFC_ESSL300 = 1 << SMAP_TARGET_ESSL,
    EFC_ESSL310 = 1 << SMAP_TARGET_ESSL310,
    EFC_METAL = 1 << SMAP_TARGET_MSL,
    EFC_ANY_ES = EFC_ESSL100 | EFC_ESSL300 | EFC_ESSL310,
    EFC_ANY_GL = EFC_ANY_ES | EFC_GLSL330 | EFC_GLSL430,
    EFC_BEFORE_COMPUTE = EFC_ESSL100 | EFC_ESSL300 | EFC_GLSL330
};

/* A texture with a sampler that reads it. Both are indices into the interface's resources. */
typedef struct efc_pair {
    uint32_t texture, sampler;
    bool compares;
} efc_pair;

typedef struct efc_translate_job {
    efc_arena *arena;   /* the caller's, for results */
    efc_arena *scratch; /* for all else */
    const efc_interface *interface;
    const efc_slots *slots;
    efc_translate_options options;
    efc_notes *notes;

    efc_module linked;          /* with its varyings' slots; every lowering starts from it */
    uint32_t *resource_by_id;   /* a variable's index among the resources, or SMAP_NONE */
    size_t id_count;            /* of that array */
    uint32_t *inputs, *outputs; /* each varying's variable, or 0 */
    bool *resource_used;
    EFC_VEC(efc_pair) pairs;
    uint64_t features;        /* bit 1 << efc_feature */
    uint32_t *feature_tokens; /* by feature: a declaration that needs it, or SMAP_NONE */
} efc_translate_job;

static inline uint32_t efc_job_resource(const efc_translate_job *job, const efc_inst *variable)
{
    return variable && variable->id < job->id_count ? job->resource_by_id[variable->id] : SMAP_NONE;
}

/* A name that reflection reports, so SPIRV-Cross must keep it. */
typedef struct efc_promised_name {
    uint32_t variable;
    const char *name;
} efc_promised_name;

/* A function with no body in SPIR-V; it gets one in the text. */
typedef struct efc_stub {
    uint32_t id;
    const char *name, *body;
} efc_stub;

typedef struct efc_lowering {
    const efc_translate_job *job;
    smap_target target;
    efc_ir *ir;
    smap_reflection *reflection;
    smap_resource *resources; /* the reflection's, which passes may still change */
    bool failed;

    EFC_VEC(efc_promised_name) promised;
    EFC_VEC(efc_stub) stubs;
    efc_insts stub_code;
    efc_strings extensions; /* for SPIRV-Cross to require, beside those that it finds */
} efc_lowering;

static inline bool efc_lowering_for(const efc_lowering *lowering, uint32_t targets)
{
    return (targets >> lowering->target & 1) != 0;
}

/* Reports that the target lacks something, unless it has failed already. `token` may be SMAP_NONE. */
void efc_lowering_refuse(efc_lowering *lowering, uint32_t token, const char *feature, const char *way_out);
