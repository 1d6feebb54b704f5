#include "translate/identifiers.h"

#include <ctype.h>

/* WebGL 1 allows 256 characters; this leaves room for what is added. */
enum { LONGEST_NAME = 200 };

static bool is_well_formed(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (name[length] == '_' && name[length + 1] != '_'))
        length++;
    return length > 0 && length <= LONGEST_NAME && name[length] == '\0' && !isdigit((unsigned char)name[0]);
}

static const char *escape(efc_arena *arena, const char *name)
{
    char usable[LONGEST_NAME + 1] = "u_";
    size_t length = strlen(usable);
    for (const char *at = name; *at && length < LONGEST_NAME; at++) {
        if (isalnum((unsigned char)*at))
            usable[length++] = *at;
        else if (usable[length - 1] != '_')
            usable[length++] = '_';
    }
    return efc_arena_printf(arena, "%s%s%06x", usable, usable[length - 1] == '_' ? "" : "_",
                            (unsigned)(efc_hash_string(name).low & 0xffffff));
}

static const char *well_formed(efc_arena *arena, const char *name)
{
    return is_well_formed(name) ? name : escape(arena, name);
}

const char *efc_safe_name(efc_arena *arena, const char *name)
{
    return is_well_formed(name) && !efc_name_is_reserved(name) ? name : escape(arena, name);
}

const char *efc_safe_path(efc_arena *arena, const char *path)
{
    const char *safe = "";
    while (*path) {
        size_t name = strcspn(path, "[."), rest = strcspn(path + name, ".");
        rest += path[name + rest] == '.';
        safe =
            efc_arena_printf(arena, "%s%s%.*s", safe, efc_safe_name(arena, efc_arena_copy(arena, path, name)),
                             (int)rest, path + name);
        path += name + rest;
    }
    return safe;
}

const char *efc_varying_name(const efc_translate_job *job, const efc_varying *varying, bool input)
{
    bool vertex = job->interface->stage == SMAP_STAGE_VS;
    /* The mini-game framework uses attributes' names as semantics, and binds by them. */
    if (vertex && input && efc_starts_with(varying->semantic, "a_"))
        return well_formed(
            job->arena, efc_arena_printf(job->arena, "%s%.0u", varying->semantic, varying->semantic_index));
    const char *prefix = vertex != input ? "v" : input ? "in" : "out";
    char *name = efc_arena_printf(job->arena, "%s_%s%u", prefix, varying->semantic, varying->semantic_index);
    for (char *at = name + strlen(prefix); *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return well_formed(job->arena, name);
}

static const char *linked_name(const efc_translate_job *job, const efc_varying *varying,
                               efc_varying_slot slot, bool input)
{
    return slot.by_location ? efc_arena_printf(job->arena, "efcLocation%u", slot.location)
                            : efc_varying_name(job, varying, input);
}

/* A cbuffer's name is apart from the variables' in HLSL, but not in GLSL. */
static bool shares_name_with_cbuffer(const efc_interface *interface, const efc_resource *resource)
{
    for (size_t i = 0; resource->register_class != 'b' && i < interface->resources.count; i++) {
        const efc_resource *other = &interface->resources.items[i];
        if (other->register_class == 'b' && strcmp(other->shape.name, resource->shape.name) == 0)
            return true;
    }
    return false;
}

const char *efc_resource_name(const efc_translate_job *job, uint32_t resource)
{
    const efc_resource *declared = &job->interface->resources.items[resource];
    const char *name = declared->shape.name;
    if (job->slots->resources[resource].renamed)
        name = efc_arena_printf(job->arena, "%s.%s", name, smap_stage_name(job->interface->stage));
    else if (strcmp(name, "$Globals") == 0)
        return "efcGlobals";
    if (shares_name_with_cbuffer(job->interface, declared))
        name = efc_arena_printf(job->arena, "%s.%c", name, declared->register_class);
    return efc_safe_name(job->arena, name);
}

const char *efc_pair_name(const efc_translate_job *job, efc_pair pair)
{
    const efc_resource *resources = job->interface->resources.items;
    const char *texture = resources[pair.texture].shape.name;
    if (pair.sampler == SMAP_NONE)
        return efc_safe_name(job->arena, efc_arena_printf(job->arena, "%s_texels", texture));
    const char *sampler = resources[pair.sampler].shape.name, *joint = pair.compares ? "_cmp_" : "_with_";
    /* A Direct3D 9 sampler, or DECLARE_TEXTURE, is one thing to its user. */
    size_t prefix = efc_starts_with(sampler, "EfcSampler") ? strlen("EfcSampler") : 0;
    if (strcmp(sampler + prefix, texture) == 0 && !pair.compares)
        return efc_resource_name(job, pair.texture);
    /* Where the plain joint could be read in two ways, the dot brings a hash. */
    bool ambiguous = strstr(sampler, "with_") || strstr(sampler, "cmp_") || strstr(sampler, "texels");
    return efc_safe_name(
        job->arena, efc_arena_printf(job->arena, "%s%s%s%s", texture, joint, ambiguous ? "." : "", sampler));
}

void efc_promise_name(efc_lowering *lowering, uint32_t variable, const char *name)
{
    efc_ir *ir = lowering->ir;
    uint32_t storage = efc_ir_def(ir, variable)->args[0];
    bool block = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
    efc_ir_name(ir, block ? efc_ir_pointee(ir, variable) : variable, SMAP_NONE, name);
    if (efc_lowering_for(lowering, EFC_ANY_GL))
        EFC_ARENA_PUSH(ir->arena, lowering->promised, (efc_promised_name){variable, name});
}

static void copy_annotations(efc_ir *ir, efc_insts *section, uint32_t from, uint32_t to)
{
    for (size_t i = 0, count = section->count; i < count; i++) {
        const efc_inst *inst = section->items[i];
        if (inst->args[0] == from && inst->op != SpvOpName)
            efc_ir_add(ir, section, inst->op, 0, inst->args, inst->count)->args[0] = to;
    }
}

/* A block's name belongs to its type, which glslang shares between buffers that are alike. */
static void give_own_type(efc_ir *ir, efc_inst *variable)
{
    const efc_inst *shared = efc_ir_def(ir, efc_ir_pointee(ir, variable->id));
    uint32_t own = efc_ir_add(ir, &ir->globals, SpvOpTypeStruct, 0, shared->args, shared->count)->id;
    copy_annotations(ir, &ir->decorations, shared->id, own);
    copy_annotations(ir, &ir->debug, shared->id, own);
    variable->type = efc_ir_pointer_type(ir, (SpvStorageClass)variable->args[0], own);
}

static const char *with_suffix(efc_arena *arena, const char *name, const char *suffix)
{
    return well_formed(arena, efc_arena_printf(arena, "%s_%s", name, suffix));
}

static void name_resource(efc_lowering *lowering, efc_inst *variable, uint32_t resource, bool *named)
{
    static const char *const suffixes[] = {
        [SMAP_RESOURCE_UNIFORM_BLOCK] = "uniforms",  [SMAP_RESOURCE_PUSH_CONSTANTS] = "uniforms",
        [SMAP_RESOURCE_STORAGE_BUFFER] = "data",     [SMAP_RESOURCE_TEXTURE] = "texture",
        [SMAP_RESOURCE_STORAGE_TEXTURE] = "texture", [SMAP_RESOURCE_SAMPLER] = "sampler"};
    efc_ir *ir = lowering->ir;
    const char *name = efc_resource_name(lowering->job, resource);
    smap_resource_kind kind = lowering->resources[resource].kind;
    uint32_t type = efc_ir_pointee(ir, variable->id);
    bool block = efc_ir_def(ir, type)->op == SpvOpTypeStruct, metal = lowering->target == SMAP_TARGET_MSL;
    if (block && named[type])
        give_own_type(ir, variable);
    if (block)
        named[type] = true;
    /* Metal's library has too many names to list, and no user looks for these, so they get suffixes. */
    if (block && metal)
        efc_ir_name(ir, efc_ir_pointee(ir, variable->id), SMAP_NONE, with_suffix(ir->arena, name, "block"));
    else if (block || (!metal && kind == SMAP_RESOURCE_STORAGE_TEXTURE))
        efc_promise_name(lowering, variable->id, name);
    if (block || metal)
        efc_ir_name(ir, variable->id, SMAP_NONE, with_suffix(ir->arena, name, suffixes[kind]));
}

static void describe_type(const efc_ir *ir, uint32_t type, efc_buf *out)
{
    const efc_inst *def = efc_ir_def(ir, type);
    efc_write_u32(out, def->op);
    for (uint32_t i = 0; i < def->count; i++) {
        const char *member = def->op == SpvOpTypeStruct ? efc_ir_member_name(ir, type, i) : NULL;
        if (member) {
            efc_write_string(out, member);
            efc_write_u32(out, efc_ir_member_decoration(ir, type, i, SpvDecorationOffset));
            efc_write_u32(out, efc_ir_member_decoration(ir, type, i, SpvDecorationRowMajor));
        }
        if (efc_inst_arg_is_id(def, i))
            describe_type(ir, def->args[i], out);
        else
            efc_write_u32(out, def->args[i]);
    }
}

/* OpenGL links a struct only under one name, while HLSL lets each stage have its own. So the name
 * comes from the members. */
static void name_struct(efc_ir *ir, uint32_t type)
{
    efc_buf description = {0};
    describe_type(ir, type, &description);
    unsigned hash = (unsigned)efc_hash_of(efc_buf_str(&description)).low;
    efc_ir_name(ir, type, SMAP_NONE, efc_arena_printf(ir->arena, "efcStruct%08x", hash));
    efc_buf_free(&description);
}

/* Keeps members' names, and with -g those of local values. */
static void keep_users_names(efc_lowering *lowering)
{
    efc_ir *ir = lowering->ir;
    efc_insts old = ir->debug;
    ir->debug = (efc_insts){0};
    bool *local = EFC_NEW(ir->arena, bool, ir->defs.count);
    for (size_t i = 0; lowering->job->options.debug && i < ir->code.count; i++)
        local[ir->code.items[i]->id] = ir->code.items[i]->op != SpvOpFunction;
    for (size_t i = 0; i < old.count; i++) {
        efc_inst *inst = old.items[i];
        bool member = inst->op == SpvOpMemberName;
        if (!member && !(inst->op == SpvOpName && local[inst->args[0]]))
            continue;
        const char *name = (const char *)(inst->args + 1 + member), *safe = efc_safe_name(ir->arena, name);
        if (safe == name || efc_starts_with(name, "efc_pad"))
            EFC_ARENA_PUSH(ir->arena, ir->debug, inst);
        else
            efc_ir_name(ir, inst->args[0], member ? inst->args[1] : SMAP_NONE, safe);
    }
}

static bool drop_lines(efc_ir *ir, efc_inst *inst, void *user)
{
    (void)ir, (void)user;
    return inst->op != SpvOpLine && inst->op != SpvOpNoLine;
}

void efc_name_everything(efc_lowering *lowering)
{
    const efc_translate_job *job = lowering->job;
    const efc_interface *interface = job->interface;
    efc_ir *ir = lowering->ir;
    keep_users_names(lowering);
    if (job->options.debug)
        efc_ir_rewrite(ir, drop_lines, NULL);
    for (size_t i = 0; i < interface->inputs.count; i++)
        if (job->inputs[i])
            efc_promise_name(lowering, job->inputs[i],
                             linked_name(job, &interface->inputs.items[i], job->slots->inputs[i], true));
    for (size_t i = 0; i < interface->outputs.count; i++)
        if (job->outputs[i])
            efc_promise_name(lowering, job->outputs[i],
                             linked_name(job, &interface->outputs.items[i], job->slots->outputs[i], false));

    bool *named = EFC_NEW(ir->arena, bool, ir->defs.count);
    size_t count = ir->globals.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t resource = efc_job_resource(job, ir->globals.items[i]);
        if (resource != SMAP_NONE)
            name_resource(lowering, ir->globals.items[i], resource, named);
    }
    for (size_t i = 0; i < count; i++)
        if (ir->globals.items[i]->op == SpvOpTypeStruct && !named[ir->globals.items[i]->id])
            name_struct(ir, ir->globals.items[i]->id);
}
