#include "frontend/repair.h"

#include "frontend/calls.h"
#include "frontend/layout.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, DEPTH_WORD = 4, SCAN_WORD = 4, GATHER_MASK_WORD = 6 };

/* What is known about one id. */
typedef struct record {
    const uint32_t *definition; /* of a type or a variable */
    const hl_entity *entity;
    bool is_laid_out, is_relaxer, is_made_flat;
    enum GLSLstd450 stands_for; /* what a call of this function becomes */
    uint32_t replacement;       /* of a type that must go */
    uint32_t sampled;           /* an image type's sampled-image type */
} record;

typedef struct repairer {
    hl_unit *u;
    const hl_text *text;
    record *ids;
    efc_words out, names, decorations;
    uint32_t bound, first_file, base_instance, extended_set;
} repairer;

static SpvOp op_of(const uint32_t *instruction)
{
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static uint32_t size_of(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

static void append(repairer *r, efc_words *to, const uint32_t *words, size_t count)
{
    while (!to->items || to->capacity - to->count < count)
        to->items = efc_vec_grow(&r->u->arena, to->items, &to->capacity, sizeof *words);
    if (count)
        memcpy(to->items + to->count, words, count * sizeof *words);
    to->count += count;
}

/* An instruction with `count` operands, and then a string unless its data is NULL. */
static void add(repairer *r, efc_words *to, SpvOp op, const uint32_t *operands, size_t count, efc_str string)
{
    size_t string_words = string.data ? string.size / 4 + 1 : 0;
    append(r, to, &(uint32_t){(uint32_t)(1 + count + string_words) << SpvWordCountShift | op}, 1);
    append(r, to, operands, count);
    for (size_t i = 0; i < string_words; i++) {
        uint32_t word = 0;
        memcpy(&word, string.data + 4 * i, i + 1 < string_words ? 4 : string.size % 4);
        append(r, to, &word, 1);
    }
}

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, EFC_COUNT(((const uint32_t[]){__VA_ARGS__}))
#define DECORATE(r, op, ...) add((r), &(r)->decorations, (op), WORDS(__VA_ARGS__), (efc_str){0})

static efc_str shortened(const char *name)
{
    enum { LONGEST = 1024 };
    return (efc_str){name, strnlen(name, LONGEST)};
}

static void give_name(repairer *r, uint32_t id, const char *name)
{
    add(r, &r->names, SpvOpName, &id, 1, shortened(name));
}

static void name_members(repairer *r, uint32_t id, const hl_type *type)
{
    for (uint32_t i = 0; i < type->fields.count; i++)
        if (type->fields.items[i].name)
            add(r, &r->names, SpvOpMemberName, WORDS(id, i), shortened(type->fields.items[i].name));
}

/* ---- Layout ---- */

static void lay_out(repairer *r, uint32_t id, const hl_type *stored, bool row_major, hl_packing packing);

static void lay_out_member(repairer *r, uint32_t owner, uint32_t index, const hl_field *field,
                           hl_packing packing)
{
    const hl_type *single = hl_innermost(field->type);
    DECORATE(r, SpvOpMemberDecorate, owner, index, SpvDecorationOffset, field->offset);
    if (hl_is_native_matrix(single)) {
        /* HLSL's rows are SPIR-V's columns. */
        DECORATE(r, SpvOpMemberDecorate, owner, index,
                 field->row_major ? SpvDecorationColMajor : SpvDecorationRowMajor);
        DECORATE(r, SpvOpMemberDecorate, owner, index, SpvDecorationMatrixStride,
                 hl_matrix_stride(single, field->row_major, packing));
    }
}

static void lay_out_struct(repairer *r, uint32_t id, const hl_type *stored, const char *name,
                           hl_packing packing)
{
    r->ids[id].is_laid_out = true;
    give_name(r, id, name);
    name_members(r, id, stored);
    for (uint32_t i = 0; i < stored->fields.count; i++) {
        const hl_field *field = &stored->fields.items[i];
        lay_out_member(r, id, i, field, packing);
        lay_out(r, r->ids[id].definition[2 + i], field->type, field->row_major, packing);
    }
}

static void lay_out_array(repairer *r, uint32_t id, const hl_type *element, bool row_major,
                          hl_packing packing)
{
    r->ids[id].is_laid_out = true;
    DECORATE(r, SpvOpDecorate, id, SpvDecorationArrayStride, hl_stride(element, row_major, packing));
    lay_out(r, r->ids[id].definition[2], element, row_major, packing);
}

static void lay_out(repairer *r, uint32_t id, const hl_type *stored, bool row_major, hl_packing packing)
{
    if (stored->kind == HL_ARRAY && !r->ids[id].is_laid_out)
        lay_out_array(r, id, stored->element, row_major, packing);
    else if (stored->kind == HL_STRUCT && !r->ids[id].is_laid_out)
        lay_out_struct(r, id, stored, stored->name, packing);
}

static void lay_out_resource(repairer *r, const uint32_t *definition, const hl_variable *resource)
{
    uint32_t block = r->ids[definition[1]].definition[3];
    if (resource->type->kind == HL_ARRAY)
        block = r->ids[block].definition[2];
    if (r->ids[block].is_laid_out)
        return;
    if (resource->storage == HL_BLOCK) {
        lay_out_struct(r, block, hl_innermost(resource->stored), resource->name, HL_STD140);
        return;
    }
    hl_field data = {.type = resource->stored, .row_major = hl_innermost(resource->type)->row_major};
    r->ids[block].is_laid_out = true;
    give_name(r, block, resource->name);
    add(r, &r->names, SpvOpMemberName, WORDS(block, 0), efc_str_of("data"));
    lay_out_member(r, block, 0, &data, HL_STD430);
    lay_out_array(r, r->ids[block].definition[2], data.type, data.row_major, HL_STD430);
}

/* Whether one of ours takes the place of this decoration. */
static bool is_superseded(const repairer *r, const uint32_t *decoration)
{
    SpvDecoration kind = (SpvDecoration)decoration[op_of(decoration) == SpvOpDecorate ? 2 : 3];
    if (decoration[1] == r->base_instance ||
        (kind == SpvDecorationFlat && r->ids[decoration[1]].is_made_flat))
        return true;
    return r->ids[decoration[1]].is_laid_out &&
           (kind == SpvDecorationOffset || kind == SpvDecorationArrayStride ||
            kind == SpvDecorationMatrixStride || kind == SpvDecorationRowMajor ||
            kind == SpvDecorationColMajor);
}

/* ---- Reading ---- */

static void read_name(repairer *r, const uint32_t *instruction)
{
    const char *name = (const char *)(instruction + 2);
    record *id = &r->ids[instruction[1]];
    size_t number = *name == 'n' ? strtoul(name + 1, NULL, 10) : 0;
    id->entity = number && number <= r->text->entities.count ? &r->text->entities.items[number - 1] : NULL;
    id->is_relaxer = efc_starts_with(name, HL_RELAX "(");
    id->stands_for = efc_starts_with(name, HL_JOIN_DOUBLE "(")    ? GLSLstd450PackDouble2x32
                     : efc_starts_with(name, HL_SPLIT_DOUBLE "(") ? GLSLstd450UnpackDouble2x32
                                                                  : GLSLstd450Bad;
    if (strcmp(name, "main") == 0)
        give_name(r, instruction[1], name);
}

static void read_variable(repairer *r, const uint32_t *instruction)
{
    uint32_t id = instruction[2];
    const hl_variable *variable = r->ids[id].entity ? r->ids[id].entity->variable : NULL;
    if (!variable)
        return;
    bool is_local = op_of(instruction) == SpvOpFunctionParameter ||
                    (op_of(instruction) == SpvOpVariable && instruction[3] == SpvStorageClassFunction);
    bool is_interface = variable->storage >= HL_SPECIALISED && !is_local;
    if (variable->name && (is_interface || r->u->program->origins))
        give_name(r, id, variable->storage == HL_BLOCK && !variable->type->count ? "" : variable->name);
    if (variable == r->u->base_instance && !is_local) {
        r->base_instance = id;
        DECORATE(r, SpvOpDecorate, id, SpvDecorationBuiltIn, SpvBuiltInBaseInstance);
    }
    if (variable->name && variable->stored)
        lay_out_resource(r, instruction, variable);
    const hl_type *single = hl_innermost(variable->type);
    if (r->u->program->half_is_mediump && op_of(instruction) == SpvOpVariable && hl_is_numeric(single) &&
        hl_is_half(single->scalar))
        DECORATE(r, SpvOpDecorate, id, SpvDecorationRelaxedPrecision);
}

/* glslang marks an image type as a depth image where it is compared. Vulkan ignores that, and it would
 * split a texture that is also sampled plainly in two. */
static void read_image(repairer *r, const uint32_t *image, const uint32_t *first)
{
    for (const uint32_t *other = first; other < image; other += size_of(other))
        if (op_of(other) == SpvOpTypeImage && !r->ids[other[1]].replacement && other[2] == image[2] &&
            other[3] == image[3] && memcmp(other + 5, image + 5, 4 * sizeof *image) == 0)
            r->ids[image[1]].replacement = other[1];
}

static uint32_t replaced(const repairer *r, uint32_t type)
{
    return r->ids[type].replacement ? r->ids[type].replacement : type;
}

static void read_sampled_image(repairer *r, const uint32_t *instruction)
{
    record *image = &r->ids[replaced(r, instruction[2])];
    r->ids[instruction[1]].replacement = image->sampled;
    image->sampled = image->sampled ? image->sampled : instruction[1];
}

/* Vulkan wants a pixel shader's integer inputs flat. Older glslangs forget the lane's index and count. */
static void read_decoration(repairer *r, const uint32_t *instruction)
{
    if (r->u->program->stage != SMAP_STAGE_PS || instruction[2] != SpvDecorationBuiltIn ||
        (instruction[3] != SpvBuiltInSubgroupSize && instruction[3] != SpvBuiltInSubgroupLocalInvocationId))
        return;
    r->ids[instruction[1]].is_made_flat = true;
    DECORATE(r, SpvOpDecorate, instruction[1], SpvDecorationFlat);
}

static void read_instruction(repairer *r, const uint32_t *instruction, const uint32_t *first)
{
    SpvOp op = op_of(instruction);
    const efc_program *program = r->u->program;
    if (op >= SpvOpTypeVoid && op <= SpvOpTypePointer)
        r->ids[instruction[1]].definition = instruction;
    if (op == SpvOpName)
        read_name(r, instruction);
    else if (op == SpvOpExtInstImport)
        r->extended_set = instruction[1];
    else if (op == SpvOpVariable || op == SpvOpFunctionParameter ||
             (op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant))
        read_variable(r, instruction);
    else if (op == SpvOpDecorate)
        read_decoration(r, instruction);
    else if (op == SpvOpTypeImage)
        read_image(r, instruction, first);
    else if (op == SpvOpTypeSampledImage)
        read_sampled_image(r, instruction);
    else if (op == SpvOpFunctionCall && r->ids[instruction[3]].is_relaxer)
        DECORATE(r, SpvOpDecorate, instruction[4], SpvDecorationRelaxedPrecision);
    else if (r->u->has_precise && (op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFMul || op == SpvOpFDiv ||
                                   (op >= SpvOpVectorTimesScalar && op <= SpvOpDot)))
        DECORATE(r, SpvOpDecorate, instruction[2], SpvDecorationNoContraction);
    const hl_entity *entity = op == SpvOpFunction     ? r->ids[instruction[2]].entity
                              : op == SpvOpTypeStruct ? r->ids[instruction[1]].entity
                                                      : NULL;
    if (entity && program->origins && entity->function)
        give_name(r, instruction[2], hl_string(r->u, entity->function->decl.name));
    /* A struct's stored form has first claim on its name, which both stages must agree on. */
    const hl_type *type = entity && program->origins ? entity->type : NULL;
    if (type && !type->slots) {
        if (!type->stored[HL_STD140] && !type->stored[HL_STD430])
            give_name(r, instruction[1], type->name);
        name_members(r, instruction[1], type);
    }
}

/* ---- Writing ---- */

static void write_source(repairer *r, uint32_t file, efc_str text)
{
    enum { CHUNK = 4 * (UINT16_MAX - 8) };
    for (bool is_first = true; is_first || text.size; is_first = false) {
        efc_str chunk = {text.data, text.size < CHUNK ? text.size : CHUNK};
        /* Each piece must be whole UTF-8. */
        for (int i = 0; i < 3 && chunk.size < text.size && (text.data[chunk.size] & 0xC0) == 0x80; i++)
            chunk.size--;
        text = (efc_str){text.data + chunk.size, text.size - chunk.size};
        chunk.size = strnlen(chunk.data, chunk.size);
        if (is_first)
            add(r, &r->out, SpvOpSource, WORDS(SpvSourceLanguageHLSL, 500, file), chunk);
        else
            add(r, &r->out, SpvOpSourceContinued, NULL, 0, chunk);
    }
}

static void write_debug_and_decorations(repairer *r)
{
    const efc_program *program = r->u->program;
    uint32_t count = program->origins ? program->source_count : 0;
    r->first_file = r->bound;
    r->bound += count;
    for (uint32_t i = 0; i < count; i++)
        add(r, &r->out, SpvOpString, WORDS(r->first_file + i), shortened(program->sources[i].name));
    for (uint32_t i = 0; i < count; i++)
        write_source(r, r->first_file + i,
                     program->sources[i].text.data ? program->sources[i].text : efc_str_of(""));
    if (!count)
        add(r, &r->out, SpvOpSource, WORDS(SpvSourceLanguageHLSL, 500), (efc_str){0});
    append(r, &r->out, r->names.items, r->names.count);
    append(r, &r->out, r->decorations.items, r->decorations.count);
}

static void write_line(repairer *r, uint32_t line)
{
    uint32_t token =
        line && line <= r->text->line_tokens.count ? r->text->line_tokens.items[line - 1] : SMAP_NONE;
    if (token == SMAP_NONE)
        return;
    efc_token_origin origin = r->u->program->origins[token];
    if (origin.source < r->u->program->source_count)
        add(r, &r->out, SpvOpLine, WORDS(r->first_file + origin.source, origin.line, 0), (efc_str){0});
}

/* glslang passes GatherCmp's channel on as a bias, which is the first operand after the mask. */
static void write_without_bias(repairer *r, const uint32_t *gather)
{
    uint32_t mask = gather[GATHER_MASK_WORD] & ~(uint32_t)SpvImageOperandsBiasMask;
    size_t start = r->out.count;
    append(r, &r->out, gather, GATHER_MASK_WORD);
    append(r, &r->out, &mask, mask != 0);
    append(r, &r->out, gather + GATHER_MASK_WORD + 2, size_of(gather) - GATHER_MASK_WORD - 2);
    r->out.items[start] = (uint32_t)(r->out.count - start) << SpvWordCountShift | SpvOpImageDrefGather;
}

/* What glslang declares for the bias that write_without_bias drops. Only AMD's drivers would take it. */
static bool serves_gather_bias(const uint32_t *instruction)
{
    if (op_of(instruction) == SpvOpExtension)
        return strcmp((const char *)(instruction + 1), "SPV_AMD_texture_gather_bias_lod") == 0;
    return op_of(instruction) == SpvOpCapability && instruction[1] == SpvCapabilityImageGatherBiasLodAMD;
}

/* glslang's WavePrefix functions count the lane's own value, and HLSL's never do. */
static bool is_inclusive_scan(const uint32_t *instruction)
{
    SpvOp op = op_of(instruction);
    return op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformFMul &&
           instruction[SCAN_WORD] == SpvGroupOperationInclusiveScan;
}

static void write_instruction(repairer *r, const uint32_t *instruction)
{
    SpvOp op = op_of(instruction);
    if ((op >= SpvOpSourceContinued && op <= SpvOpString) || op == SpvOpModuleProcessed ||
        serves_gather_bias(instruction) ||
        ((op == SpvOpDecorate || op == SpvOpMemberDecorate) && is_superseded(r, instruction)) ||
        ((op == SpvOpTypeImage || op == SpvOpTypeSampledImage) && r->ids[instruction[1]].replacement))
        return;
    if (op == SpvOpLine) {
        write_line(r, instruction[2]);
        return;
    }
    if (op == SpvOpFunctionCall && r->ids[instruction[3]].is_relaxer) {
        add(r, &r->out, SpvOpCopyObject, WORDS(instruction[1], instruction[2], instruction[4]), (efc_str){0});
        return;
    }
    if (op == SpvOpFunctionCall && r->ids[instruction[3]].stands_for) {
        add(r, &r->out, SpvOpExtInst,
            WORDS(instruction[1], instruction[2], r->extended_set, r->ids[instruction[3]].stands_for,
                  instruction[4]),
            (efc_str){0});
        return;
    }
    if (op == SpvOpImageDrefGather && size_of(instruction) > GATHER_MASK_WORD &&
        instruction[GATHER_MASK_WORD] & SpvImageOperandsBiasMask) {
        write_without_bias(r, instruction);
        return;
    }
    append(r, &r->out, instruction, size_of(instruction));
    uint32_t *copy = r->out.items + r->out.count - size_of(instruction);
    if (op == SpvOpTypeImage)
        copy[DEPTH_WORD] = 0;
    else if (op == SpvOpTypeSampledImage)
        copy[2] = replaced(r, copy[2]);
    else if (op == SpvOpSampledImage)
        copy[1] = replaced(r, copy[1]);
    else if (is_inclusive_scan(copy))
        copy[SCAN_WORD] = SpvGroupOperationExclusiveScan;
}

static bool is_preamble(SpvOp op)
{
    return op == SpvOpExtension || op == SpvOpExtInstImport ||
           (op >= SpvOpMemoryModel && op <= SpvOpCapability);
}

/* Returns the first instruction after it. */
static const uint32_t *write_preamble(repairer *r, const uint32_t *words)
{
    const uint32_t *rest = words + HEADER_WORDS;
    append(r, &r->out, words, HEADER_WORDS);
    for (; op_of(rest) == SpvOpCapability; rest += size_of(rest))
        write_instruction(r, rest);
    if (r->base_instance) {
        add(r, &r->out, SpvOpCapability, WORDS(SpvCapabilityDrawParameters), (efc_str){0});
        add(r, &r->out, SpvOpExtension, NULL, 0, efc_str_of("SPV_KHR_shader_draw_parameters"));
    }
    for (; is_preamble(op_of(rest)); rest += size_of(rest))
        write_instruction(r, rest);
    return rest;
}

efc_module hl_repair(hl_unit *u, const hl_text *text, efc_module module)
{
    repairer r = {.u = u, .text = text, .bound = module.words[BOUND_WORD]};
    r.ids = EFC_NEW(&u->arena, record, r.bound);
    r.out.capacity = module.count + module.count / 4;
    r.out.items = EFC_NEW(&u->arena, uint32_t, r.out.capacity);
    const uint32_t *first = module.words + HEADER_WORDS, *end = module.words + module.count, *at;
    for (at = first; at < end; at += size_of(at))
        read_instruction(&r, at, first);
    at = write_preamble(&r, module.words);
    write_debug_and_decorations(&r);
    for (; at < end; at += size_of(at))
        write_instruction(&r, at);
    r.out.items[BOUND_WORD] = r.bound;
    return (efc_module){efc_arena_copy(u->result_arena, r.out.items, r.out.count * sizeof(uint32_t)),
                        r.out.count};
}
