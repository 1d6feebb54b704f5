#include "draw/program.h"

#include <stdio.h>

#include "draw/layout.h"

typedef struct builder {
    smd_context *context;
    const smap_archive *archive;
    const char *label;
    smap_hash hash;
    smd_stage_source stages[SMAP_STAGE_COUNT];
    const smap_resource *declared[SMD_MAX_BLOCKS][2];
    smd_program *program;
} builder;

static bool refuse(builder *b, const char *name, const char *cause)
{
    return smd_report_once(&b->context->host, SMD_ERROR, "%s: '%s' %s", b->label, name, cause);
}

static bool load_stage(builder *b, smap_stage stage, smap_shader shader)
{
    smd_host *host = &b->context->host;
    smd_stage_source *source = &b->stages[stage];
    smap_target target = b->program->target;
    smap_hash hash;
    smap_result result = smap_code_size(b->archive, shader, target, &source->size);
    if (result == SMAP_OK) {
        source->code = smd_alloc(host, source->size + 1, 1);
        result = source->code ? smap_code_fetch(b->archive, shader, target, source->code, source->size, &hash)
                              : SMAP_ERROR_OUT_OF_MEMORY;
    }
    if (result == SMAP_OK)
        result = smap_reflection_load(b->archive, shader, target, &source->reflection);
    if (result != SMAP_OK)
        return smd_report_once(host, SMD_ERROR, "%s: %s", b->label, smap_result_string(result));
    b->hash = smd_hash_more(b->hash, &hash, sizeof hash);
    b->program->stage_mask |= 1u << stage;
    source->place = smd_alloc(host, source->reflection->resource_count, sizeof *source->place);
    return source->place != NULL;
}

/* ---- Resources ---- */

static bool add_block(builder *b, smap_stage stage, const smap_resource *resource, uint32_t *place)
{
    smd_program *program = b->program;
    smd_block block = {.kind = SMD_BLOCK_UNIFORM, .set = resource->set, .binding = resource->binding};
    if (resource->kind == SMAP_RESOURCE_PUSH_CONSTANTS && program->target == SMAP_TARGET_SPIRV)
        block = (smd_block){.kind = SMD_BLOCK_PUSH};
    if (resource->array_count)
        return refuse(b, resource->name, "is an array of uniform blocks, which cannot be bound");
    for (*place = 0; *place < program->block_count; ++*place) {
        smd_block *known = &program->blocks[*place];
        if (known->kind == block.kind && known->set == block.set && known->binding == block.binding &&
            !(known->stage_mask >> stage & 1) &&
            (block.kind == SMD_BLOCK_PUSH || b->declared[*place][0]->gl_index == resource->gl_index)) {
            known->stage_mask |= 1u << stage;
            b->declared[*place][1] = resource;
            return true;
        }
    }
    /* One is kept free for the vertex inputs. */
    if (program->block_count == SMD_MAX_BLOCKS - 1)
        return refuse(b, resource->name, "is one uniform block too many");
    block.stage_mask = 1u << stage;
    b->declared[*place][0] = resource;
    program->blocks[program->block_count++] = block;
    return true;
}

static bool can_bind(const smap_resource *resource)
{
    if (resource->kind != SMAP_RESOURCE_TEXTURE && resource->kind != SMAP_RESOURCE_STORAGE_TEXTURE)
        return true;
    return resource->dimension <= SMAP_DIMENSION_CUBE && !resource->multisampled &&
           (!resource->arrayed || resource->dimension == SMAP_DIMENSION_2D) &&
           (resource->scalar == SMAP_SCALAR_FLOAT || resource->scalar == SMAP_SCALAR_UINT);
}

static smd_name element_name(builder *b, const smap_resource *resource, uint32_t element)
{
    char text[512];
    snprintf(text, sizeof text, "%s[%u]", resource->name, element);
    return smd_names_add(&b->context->names, resource->array_count ? text : resource->name);
}

static bool add_slots(builder *b, smap_stage stage, const smap_resource *resource, uint32_t *place)
{
    smd_program *program = b->program;
    uint32_t count = smd_max(resource->array_count, 1);
    if (!can_bind(resource))
        return refuse(b, resource->name, "is a kind of texture that the draw library cannot make");
    for (*place = 0; *place < program->slot_count; ++*place) {
        const smd_slot *known = &program->slots[*place];
        if (known->kind == resource->kind && known->set == resource->set &&
            known->binding == resource->binding && known->element_count == count)
            break;
    }
    if (count > SMD_MAX_SLOTS - *place)
        return refuse(b, resource->name, "is one resource too many");
    program->slot_count = smd_max(program->slot_count, *place + count);
    for (uint32_t element = 0; element < count; element++) {
        smd_slot *slot = &program->slots[*place + element];
        slot->kind = resource->kind;
        slot->name = element_name(b, resource, element);
        slot->set = resource->set;
        slot->binding = resource->binding;
        slot->stage_mask |= 1u << stage;
        slot->element = element;
        slot->element_count = count;
        slot->dimension = resource->dimension;
        slot->scalar = resource->scalar;
        slot->arrayed = resource->arrayed;
        slot->comparison |= resource->comparison;
        slot->writable |= resource->writable;
        if (!slot->name)
            return false;
    }
    return true;
}

static bool add_resources(builder *b, smap_stage stage)
{
    smd_program *program = b->program;
    const smap_reflection *reflection = b->stages[stage].reflection;
    uint32_t *place = b->stages[stage].place;
    for (uint32_t i = 0; i < reflection->resource_count; i++) {
        const smap_resource *resource = &reflection->resources[i];
        bool is_block =
            resource->kind == SMAP_RESOURCE_UNIFORM_BLOCK || resource->kind == SMAP_RESOURCE_PUSH_CONSTANTS;
        place[i] = SMAP_NONE;
        if (resource->used && !(is_block ? add_block : add_slots)(b, stage, resource, &place[i]))
            return false;
    }
    for (uint32_t i = 0; i < reflection->pair_count && program->pair_count < SMD_MAX_SLOTS; i++) {
        const smap_sampler_pair *pair = &reflection->pairs[i];
        if (pair->sampler != SMAP_NONE && place[pair->texture] != SMAP_NONE &&
            place[pair->sampler] != SMAP_NONE)
            program->pairs[program->pair_count++] =
                (struct smd_pair){(uint8_t)place[pair->texture], (uint8_t)place[pair->sampler]};
    }
    for (uint32_t i = 0; stage == SMAP_STAGE_PS && i < reflection->output_count; i++)
        if (reflection->outputs[i].location < SMD_MAX_COLORS)
            program->output_mask |= 1u << reflection->outputs[i].location;
    program->has_flat_varyings |= reflection->has_flat_varyings;
    return true;
}

static bool lay_out_block(builder *b, smd_block *block, const smap_resource *const declared[2])
{
    block->layout = smd_layout_get(b->context, declared);
    if (!block->layout)
        return false;
    block->size = block->layout->size;
    b->program->per_draw_mask |= block->layout->per_draw_mask;
    b->program->takes_extra_lights |= smd_layout_find(block->layout, SMD_U_EXTRA_COUNT) != NULL;
    return true;
}

/* ---- Vertex inputs ---- */

static void neutral_value(const smd_input *input, const char *semantic, smd_number value[4])
{
    static const struct {
        const char *prefix;
        int value[4];
    } neutral[] = {
        {"COLOR", {1, 1, 1, 1}},        {"A_STARTCOLOR", {1, 1, 1, 1}},
        {"NORMAL", {0, 0, 1, 0}},       {"TANGENT", {1, 0, 0, 1}},
        {"BINORMAL", {0, 1, 0, 0}},     {"BLENDWEIGHT", {1, 0, 0, 0}},
        {"BLENDINDICES", {0, 0, 0, 0}}, {"", {0, 0, 0, 1}},
    };
    size_t row = 0;
    while (strncmp(semantic, neutral[row].prefix, strlen(neutral[row].prefix)) != 0)
        row++;
    for (int i = 0; i < 4; i++) {
        if (input->scalar == SMAP_SCALAR_FLOAT)
            value[i].real = (float)neutral[row].value[i];
        else
            value[i].integer = neutral[row].value[i];
    }
}

/* Also adds the block that inputs read if a mesh lacks them. "COLOR0" is in it as "COLOR" too. */
static bool add_inputs(builder *b)
{
    smd_program *program = b->program;
    smd_names *names = &b->context->names;
    const smap_reflection *reflection = b->stages[SMAP_STAGE_VS].reflection;
    smap_uniform members[SMD_MAX_INPUTS * 2];
    smd_number values[SMD_MAX_INPUTS][4];
    char spellings[SMD_MAX_INPUTS][128];
    smap_resource block = {.name = "vertex inputs", .members = members, .defaults = (const uint8_t *)values};
    for (uint32_t i = 0; i < reflection->input_count; i++) {
        const smap_attribute *attribute = &reflection->inputs[i];
        if (!attribute->used)
            continue;
        uint32_t at = program->input_count++;
        if (at == SMD_MAX_INPUTS || attribute->location >= 32 || attribute->scalar >= SMAP_SCALAR_DOUBLE)
            return refuse(b, attribute->semantic, "is one vertex input too many, or has 64 bits");
        snprintf(spellings[at], sizeof spellings[at], "%s%u", attribute->semantic, attribute->semantic_index);
        smd_input *input = &program->inputs[at];
        *input = (smd_input){smd_names_add_semantic(names, spellings[at]), attribute->location,
                             program->target == SMAP_TARGET_ESSL100 ? SMAP_SCALAR_FLOAT : attribute->scalar};
        neutral_value(input, smd_names_text(names, input->semantic), values[at]);
        for (int bare = 0; bare <= (attribute->semantic_index == 0); bare++)
            members[block.member_count++] = (smap_uniform){.name = bare ? attribute->semantic : spellings[at],
                                                           .scalar = input->scalar,
                                                           .rows = 1,
                                                           .columns = 4,
                                                           .offset = at * sizeof *values};
    }
    program->clip_distance_count = reflection->clip_distance_count;
    if (!program->input_count)
        return true;
    block.size = block.default_size = program->input_count * sizeof *values;
    program->blocks[program->block_count].kind = SMD_BLOCK_INPUTS;
    return lay_out_block(b, &program->blocks[program->block_count++], (const smap_resource *[2]){&block});
}

/* ---- Programs ---- */

static bool describe(builder *b, smap_variant variant)
{
    smd_program *program = b->program;
    for (smap_stage stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        if (variant.shaders[stage] != SMAP_NONE &&
            !(load_stage(b, stage, variant.shaders[stage]) && add_resources(b, stage)))
            return false;
    for (uint32_t i = 0; i < program->block_count; i++)
        if (!lay_out_block(b, &program->blocks[i], b->declared[i]))
            return false;
    return !b->stages[SMAP_STAGE_VS].reflection || add_inputs(b);
}

/* Names and defaults can change where code does not, so the description is a part of the key. */
static smd_program *intern(builder *b)
{
    smd_context *context = b->context;
    smd_device *device = context->device;
    smap_hash key = smd_hash_more(b->hash, b->program, sizeof *b->program);
    smd_program *known = smd_table_find(&context->programs, key);
    if (known)
        return known;
    b->program->native = device->ops->create_program(device, b->program, b->stages);
    if (!b->program->native) {
        smd_report_once(&context->host, SMD_ERROR, "%s: %s cannot run this code", b->label, device->name);
        return NULL;
    }
    if (smd_table_add(&context->host, &context->programs, key, b->program))
        return b->program;
    device->ops->destroy_program(device, b->program->native);
    return NULL;
}

const smd_program *smd_program_get(smd_context *context, const smap_archive *archive, smap_variant variant,
                                   smap_target target, const char *label)
{
    builder b = {.context = context, .archive = archive, .label = label};
    b.program = smd_alloc(&context->host, 1, sizeof *b.program);
    if (!b.program)
        return NULL;
    b.program->target = target;
    const smd_program *program = describe(&b, variant) ? intern(&b) : NULL;
    if (program != b.program)
        smd_free(&context->host, b.program);
    for (smap_stage stage = 0; stage < SMAP_STAGE_COUNT; stage++) {
        smd_free(&context->host, b.stages[stage].code);
        smd_free(&context->host, b.stages[stage].place);
        smap_free(archive, b.stages[stage].reflection);
    }
    return program;
}
