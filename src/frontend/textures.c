/* The methods of textures, and Direct3D 9's functions for them. */
#include "frontend/calls.h"
#include "frontend/resources.h"

#define ONE_OF(dimension) (1U << SMAP_DIMENSION_##dimension)

enum {
    SAMPLED = ONE_OF(1D) | ONE_OF(2D) | ONE_OF(3D) | ONE_OF(CUBE),
    COMPARED = SAMPLED & ~ONE_OF(3D),
    GATHERED = ONE_OF(2D) | ONE_OF(CUBE),
};

static const struct sampling {
    const char *names;
    uint32_t dimensions;
    /* The result and then the parameters. t: a texel. 4: four components. f: a float. s: a sampler.
     * c: a comparison sampler. p: a position, with its layer. d: one without. */
    const char *signature;
    uint32_t most_offsets;
    const char *in_other_stages; /* what to use there, if it needs a pixel's neighbours */
} samplings[] = {
    /* Where there are no neighbours, glslang makes these two read level 0, as GLSL does. */
    {"Sample ", SAMPLED, "tsp", 1, NULL},
    {"SampleCmp ", COMPARED, "fcpf", 1, NULL},
    {"SampleLevel ", SAMPLED, "tspf", 1, NULL},
    {"SampleBias ", SAMPLED, "tspf", 1, "use SampleLevel, or tex2Dlod"},
    {"SampleGrad ", SAMPLED, "tspdd", 1, NULL},

    {"SampleCmpLevelZero ", COMPARED, "fcpf", 1, NULL},
    {"Gather ", GATHERED, "4sp", 1, NULL},
    {"GatherRed GatherGreen GatherBlue GatherAlpha ", GATHERED, "4sp", 4, NULL},
    {"GatherCmp GatherCmpRed ", GATHERED, "4cpf", 4, NULL},
    {"CalculateLevelOfDetail CalculateLevelOfDetailUnclamped ", SAMPLED, "fsd", 0,
     "compute the level yourself"},
};

static uint32_t axis_count(const hl_type *texture)
{
    static const uint32_t counts[] = {
        [SMAP_DIMENSION_1D] = 1,   [SMAP_DIMENSION_2D] = 2,     [SMAP_DIMENSION_3D] = 3,
        [SMAP_DIMENSION_CUBE] = 3, [SMAP_DIMENSION_BUFFER] = 1, [SMAP_DIMENSION_SUBPASS] = 2};
    return counts[texture->object->dimension];
}

static uint32_t position_size(const hl_type *texture)
{
    return axis_count(texture) + hl_has_flag(texture, HL_ARRAYED);
}

static bool has_mips(const hl_type *texture)
{
    return SAMPLED & 1U << texture->object->dimension && !hl_has_flag(texture, HL_WRITABLE | HL_MULTISAMPLED);
}

hl_type *hl_native_texel_type(hl_unit *u, const hl_type *texture)
{
    return hl_vector_type(u, hl_texel_scalar(texture), hl_texel_width(texture));
}

hl_expr *hl_from_native_texel(hl_unit *u, const hl_type *texture, hl_expr *native)
{
    return hl_cast(u, hl_slice(u, native, 0, texture->element->components), texture->element);
}

static _Noreturn void fail_method(hl_unit *u, const hl_call *call)
{
    hl_fail(u, "a '%s' has no method '%s' that effectc supports", hl_type_name(u, call->object->type),
            call->name);
}

/* It may be a loop's counter or a parameter. The optimiser makes it constant, or says that it cannot. */
static hl_expr *offset_argument(hl_unit *u, const hl_call *call, hl_expr *offset)
{
    const hl_type *texture = call->object->type;
    if (texture->object->dimension == SMAP_DIMENSION_CUBE)
        hl_fail_arguments(u, call, "a cube takes no offset");
    return hl_convert(u, offset, hl_vector_type(u, HL_INT, axis_count(texture)));
}

static hl_type *parameter_type(hl_unit *u, const hl_type *texture, char letter)
{
    uint32_t size = letter == 'f' ? 1 : letter == 'p' ? position_size(texture) : axis_count(texture);
    return hl_vector_type(u, HL_FLOAT, size);
}

static hl_expr *sampling_argument(hl_unit *u, const hl_call *call, char letter, hl_expr *arg)
{
    if (letter == 'f' || letter == 'p' || letter == 'd')
        return hl_convert(u, arg, parameter_type(u, call->object->type, letter));
    if (arg->type->kind != HL_SAMPLER || hl_has_flag(arg->type, HL_COMPARISON) != (letter == 'c'))
        hl_fail_arguments(u, call,
                          letter == 'c' ? "it needs a SamplerComparisonState" : "it needs a SamplerState");
    return arg;
}

/* With four offsets, each component comes from a gather of its own. */
static hl_expr *gather_four(hl_unit *u, const hl_call *call, size_t first_offset)
{
    hl_exprs setup = {0};
    hl_expr *args[8] = {call->object}, *parts[4];
    memcpy(args + 1, call->args, call->count * sizeof(hl_expr *));
    hl_hold_all(u, &setup, args, call->count + 1);
    for (size_t i = 0; i < 4; i++) {
        args[first_offset + 1] = args[first_offset + 1 + i];
        hl_call single = {.name = call->name, .object = args[0], .args = args + 1, .count = first_offset + 1};
        parts[i] = hl_part(u, hl_call_texture_method(u, &single), (uint32_t)i);
    }
    return hl_sequence(u, &setup, hl_join(u, hl_vector_type(u, parts[0]->type->scalar, 4), parts, 4));
}

/* Such as "it takes (SamplerState, float2, float)". */
static const char *usage(hl_unit *u, const hl_type *texture, const struct sampling *row)
{
    const char *text = row->signature[1] == 'c' ? "SamplerComparisonState" : "SamplerState";
    for (const char *letter = row->signature + 2; *letter; letter++)
        text =
            efc_arena_printf(&u->arena, "%s, %s", text, hl_type_name(u, parameter_type(u, texture, *letter)));
    return efc_arena_printf(&u->arena, "it takes (%s)", text);
}

static hl_expr *sample(hl_unit *u, const hl_call *call, const struct sampling *row)
{
    const hl_type *texture = call->object->type;
    size_t required = strlen(row->signature) - 1, offsets = call->count - required;
    bool compares = row->signature[1] == 'c';
    if (!(row->dimensions & 1U << texture->object->dimension) || !has_mips(texture) ||
        (compares && !hl_is_float(hl_texel_scalar(texture))))
        fail_method(u, call);
    if (call->count < required || offsets > row->most_offsets || (offsets > 1 && offsets < 4))
        hl_fail_arguments(u, call,
                          call->count < required ? usage(u, texture, row)
                                                 : "a level clamp or a status is not supported");
    if (row->in_other_stages)
        hl_require_stage(u, HL_PS, call->name, row->in_other_stages);
    if (offsets == 4)
        return gather_four(u, call, required);
    hl_exprs setup = {0};
    hl_expr *args[6] = {call->object};
    /* glslang wants a variable here, and changes that variable's type if it is compared. */
    if (compares || call->object->kind != HL_VARIABLE) {
        args[0] = hl_temporary(u, call->object->type);
        HL_PUSH(u, setup, hl_store(u, args[0], call->object));
    }
    for (size_t i = 0; i < call->count; i++)
        args[i + 1] = i < required ? sampling_argument(u, call, row->signature[i + 1], call->args[i])
                                   : offset_argument(u, call, call->args[i]);
    if (hl_any_effects(args, call->count + 1))
        hl_hold_all(u, &setup, args + 1, call->count);
    hl_type *type = row->signature[0] == 'f' ? hl_scalar_type(u, HL_FLOAT) : hl_native_texel_type(u, texture);
    hl_expr *e = hl_native(u, HL_METHOD, call->name, type, args, call->count + 1);
    return hl_sequence(u, &setup, row->signature[0] == 't' ? hl_from_native_texel(u, texture, e) : e);
}

/* glslang evaluates the arguments of these more than once. */
static hl_expr *read_texel(hl_unit *u, const char *method, hl_expr **args, size_t count)
{
    hl_exprs setup = {0};
    const hl_type *texture = args[0]->type;
    hl_hold_all(u, &setup, args, count);
    hl_expr *e = hl_native(u, HL_METHOD, method, hl_native_texel_type(u, texture), args, count);
    return hl_sequence(u, &setup, hl_from_native_texel(u, texture, e));
}

static hl_expr *load(hl_unit *u, const hl_call *call)
{
    const hl_type *texture = call->object->type;
    smap_dimension dimension = texture->object->dimension;
    size_t required = 1 + hl_has_flag(texture, HL_MULTISAMPLED);
    if (dimension == SMAP_DIMENSION_CUBE || dimension == SMAP_DIMENSION_SUBPASS)
        fail_method(u, call);
    if (call->count < required || call->count > required + (has_mips(texture) || required == 2))
        hl_fail_arguments(u, call, call->count < required ? NULL : "a status is not supported");
    hl_type *position = hl_vector_type(u, HL_INT, position_size(texture) + has_mips(texture));
    hl_expr *args[4] = {call->object, hl_convert(u, call->args[0], position)};
    if (hl_has_flag(texture, HL_WRITABLE))
        return hl_node(u, HL_TEXEL, texture->element, args, 2);
    if (required == 2)
        args[2] = hl_convert(u, call->args[1], hl_scalar_type(u, HL_INT));
    if (call->count > required) {
        /* A load's offset is no more than an addition, so it may vary. */
        hl_expr *parts[4] = {offset_argument(u, call, call->args[required])};
        size_t count = 1;
        for (uint32_t i = axis_count(texture); i < position->components; i++)
            parts[count++] = hl_number(u, HL_INT, 0);
        args[1] = hl_binary(u, HL_ADD, args[1], hl_join(u, position, parts, count));
    }
    return read_texel(u, "Load", args, required + 1);
}

hl_expr *hl_texel(hl_unit *u, hl_expr *texture, hl_expr *coordinates, hl_expr *level)
{
    const hl_type *type = texture->type;
    hl_expr *args[] = {hl_convert(u, coordinates, hl_vector_type(u, HL_INT, position_size(type))),
                       level ? hl_convert(u, level, hl_scalar_type(u, HL_INT)) : hl_number(u, HL_INT, 0)};
    if (type->object->dimension == SMAP_DIMENSION_CUBE)
        hl_fail(u, "a cube cannot be indexed; use SampleLevel");
    if (has_mips(type))
        args[0] = hl_join(u, hl_vector_type(u, HL_INT, position_size(type) + 1), args, 2);
    size_t count = 1 + (hl_has_flag(type, HL_MULTISAMPLED) || (level && !has_mips(type)));
    return load(u, &(hl_call){.name = "[]", .object = texture, .args = args, .count = count});
}

static hl_expr *load_subpass(hl_unit *u, const hl_call *call)
{
    if (call->object->type->object->dimension != SMAP_DIMENSION_SUBPASS)
        fail_method(u, call);
    if (call->count != hl_has_flag(call->object->type, HL_MULTISAMPLED))
        hl_fail_arguments(u, call, NULL);
    hl_require_stage(u, HL_PS, call->name, NULL);
    hl_expr *args[] = {call->object,
                       call->count ? hl_convert(u, call->args[0], hl_scalar_type(u, HL_INT)) : NULL};
    return read_texel(u, call->name, args, call->count + 1);
}

static hl_expr *get_dimensions(hl_unit *u, const hl_call *call)
{
    const hl_type *texture = call->object->type;
    size_t sizes = position_size(texture) - (texture->object->dimension == SMAP_DIMENSION_CUBE) +
                   hl_has_flag(texture, HL_MULTISAMPLED);
    bool has_level = has_mips(texture) && call->count == sizes + 2;
    if (texture->object->dimension == SMAP_DIMENSION_SUBPASS || (call->count != sizes && !has_level))
        hl_fail_arguments(u, call, NULL);
    hl_outputs outputs = {0};
    hl_type *number = hl_scalar_type(u, HL_UINT);
    hl_expr *args[6] = {hl_hold(u, &outputs.before, call->object)};
    for (size_t i = 0; i < call->count; i++)
        args[i + 1] = has_level && !i ? hl_convert(u, call->args[i], number)
                                      : hl_output(u, &outputs, call->args[i], number, false);
    return hl_with_outputs(u, &outputs,
                           hl_native(u, HL_METHOD, call->name, u->void_type, args, call->count + 1));
}

static hl_expr *get_sample_position(hl_unit *u, const hl_call *call)
{
    if (!hl_has_flag(call->object->type, HL_MULTISAMPLED) || call->count != 1)
        hl_fail_arguments(u, call, NULL);
    hl_exprs setup = {0};
    hl_expr *args[] = {call->object, hl_convert(u, call->args[0], hl_scalar_type(u, HL_INT))};
    hl_hold_all(u, &setup, args, 2);
    return hl_sequence(u, &setup,
                       hl_native(u, HL_METHOD, call->name, hl_vector_type(u, HL_FLOAT, 2), args, 2));
}

hl_expr *hl_call_texture_method(hl_unit *u, const hl_call *call)
{
    efc_str name = efc_str_of(call->name);
    for (size_t i = 0; i < EFC_COUNT(samplings); i++)
        if (hl_is_listed(name, samplings[i].names))
            return sample(u, call, &samplings[i]);
    if (efc_str_is(name, "Load"))
        return load(u, call);
    if (efc_str_is(name, "SubpassLoad"))
        return load_subpass(u, call);
    if (efc_str_is(name, "GetDimensions"))
        return get_dimensions(u, call);
    if (efc_str_is(name, "GetSamplePosition"))
        return get_sample_position(u, call);
    fail_method(u, call);
}

/* ---- Direct3D 9 ---- */

static const struct legacy_form {
    const char *suffix;
    size_t count;
    const char *formula; /* a: the texture, b: the sampler */
} legacy_forms[] = {
    {"", 2, "a.Sample(b, c)"},
    {"", 4, "a.SampleGrad(b, c, d, e)"},
    {"grad", 4, "a.SampleGrad(b, c, d, e)"},
    {"lod", 2, "a.SampleLevel(b, (float4)c, ((float4)c).w)"},
    {"bias", 2, "a.SampleBias(b, (float4)c, ((float4)c).w)"},
    {"proj", 2, "a.Sample(b, (float4)c / ((float4)c).w)"},
};

/* Returns the rest of the name, or NULL. */
static const char *read_legacy_prefix(const char *name, smap_dimension *dimension)
{
    static const char *const prefixes[] = {"tex1D", "tex2D", "tex3D", "texCUBE"};
    for (size_t i = 0; i < EFC_COUNT(prefixes); i++) {
        *dimension = (smap_dimension)(SMAP_DIMENSION_1D + i);
        if (efc_starts_with(name, prefixes[i]))
            return name + strlen(prefixes[i]);
    }
    return NULL;
}

bool hl_is_legacy_sample(const char *name)
{
    const char *suffix = read_legacy_prefix(name, &(smap_dimension){0});
    return suffix && (!*suffix || hl_is_listed(efc_str_of(suffix), "grad lod bias proj "));
}

hl_expr *hl_call_legacy_sample(hl_unit *u, const hl_call *call)
{
    smap_dimension dimension;
    const char *suffix = read_legacy_prefix(call->name, &dimension);
    for (size_t i = 0; i < EFC_COUNT(legacy_forms); i++) {
        const struct legacy_form *form = &legacy_forms[i];
        if (strcmp(suffix, form->suffix) != 0 || call->count != form->count ||
            call->args[0]->type->kind != HL_SAMPLER)
            continue;
        hl_exprs setup = {0};
        hl_expr *args[5] = {NULL, hl_pin(u, &setup, call->args[0])};
        args[0] = hl_legacy_texture(u, args[1], dimension);
        memcpy(args + 2, call->args + 1, (call->count - 1) * sizeof(hl_expr *));
        return hl_sequence(u, &setup, hl_formula(u, form->formula, args, call->count + 1));
    }
    hl_fail_arguments(u, call, NULL);
}
