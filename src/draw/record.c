#include "draw/record.h"

#include "draw/bindings.h"
#include "draw/mesh.h"
#include "draw/pipeline.h"

enum { ROW_FLOATS = 12 }; /* of an instance's world matrix */

/* ---- Commands ---- */

/* Returns where the bindings start in the script, or SMAP_NONE. */
static uint32_t add_bindings(smd_recorder *r, const smd_pending *d)
{
    smd_script *script = &r->script;
    const smd_program *program = d->step->program;
    const smd_params *material = d->technique->material->params;
    smd_sources sources = {{d->item->object.params, material, material->defaults, r->camera_params,
                            r->context->globals, r->builtins},
                           d->item->object.light_map,
                           r->target};
    if (!SMD_RESERVE(&r->context->host, script->bindings, SMD_MAX_SLOTS))
        return SMAP_NONE;
    smd_binding *bindings = script->bindings.items + script->bindings.count;
    if (!smd_bindings_choose(r->context, program, &sources, bindings))
        return SMAP_NONE;
    const smd_command *last =
        script->commands.count ? &script->commands.items[script->commands.count - 1] : NULL;
    if (last && last->pipeline->key.program == program &&
        memcmp(script->bindings.items + last->bindings, bindings, program->slot_count * sizeof *bindings) ==
            0)
        return last->bindings;
    script->bindings.count += smd_max(program->slot_count, 1);
    return (uint32_t)(bindings - script->bindings.items);
}

/* The next command, with its pipeline and bindings. It counts once `commit` is called. */
static inline smd_command *start_command(smd_recorder *r, const smd_pending *d,
                                         const smd_vertex_layout *layout)
{
    smd_step *step = d->step;
    const smd_formats *formats = r->target ? r->target->formats : NULL;
    if (!step->pipeline || !step->pipeline->native || step->pipeline->key.layout != layout ||
        step->pipeline->key.formats != formats)
        step->pipeline = smd_pipeline_get(r->context, step->program, &step->states, layout, formats);
    if (!step->pipeline || !step->pipeline->native ||
        !SMD_RESERVE(&r->context->host, r->script.commands, 1) ||
        (step->stamp != r->stamp && !smd_uniforms_for_material(r, step, d->technique->material->params)))
        return NULL;
    if (!d->item->has_resources && step->bindings == SMAP_NONE)
        step->bindings = add_bindings(r, d);
    smd_command *command = &r->script.commands.items[r->script.commands.count];
    command->pipeline = step->pipeline;
    command->bindings = d->item->has_resources ? add_bindings(r, d) : step->bindings;
    return command->bindings == SMAP_NONE ? NULL : command;
}

static inline void commit(smd_recorder *r, const smd_command *command)
{
    smd_counters *counters = &r->context->counters;
    smd_segment *segment = &r->script.segments.items[r->script.segments.count - 1];
    const smd_command *last = segment->command_count++ ? command - 1 : NULL;
    const smd_program *program = command->pipeline->key.program;
    r->script.commands.count++;
    if (!last || last->pipeline != command->pipeline) {
        counters->pipeline_changes++;
        counters->program_changes += !last || last->pipeline->key.program != program;
    }
    counters->texture_changes += (!last || last->bindings != command->bindings) && program->slot_count;
    counters->mesh_changes += segment->target && (!last || last->mesh != command->mesh);
}

static bool add_worlds(smd_recorder *r, smd_command *command, const smd_sort_key *const *items, size_t count)
{
    size_t size = ROW_FLOATS * sizeof(float);
    uint8_t *rows = smd_data_take(r, command->instance_count * size, &command->worlds);
    for (size_t i = 0; rows && i < command->instance_count; i++)
        memcpy(rows + i * size, smd_item_of(items[count > 1 ? i : 0])->object.world, size);
    return rows != NULL;
}

static bool add_numbers(smd_recorder *r, smd_command *command)
{
    uint32_t count = smd_max(command->mesh->vertex_count, command->instance_count);
    if (count > r->number_count) {
        uint8_t *numbers = smd_data_take(r, count * sizeof(float), &r->numbers);
        if (!numbers)
            return false;
        for (uint32_t i = 0; i < count; i++)
            memcpy(numbers + i * sizeof(float), &(float){(float)i}, sizeof(float));
        r->number_count = count;
    }
    command->numbers = r->numbers;
    return true;
}

/* All the vertex data that is more than the mesh's own vertices. */
static bool add_streams(smd_recorder *r, smd_command *command, const smd_sort_key *const *items, size_t count)
{
    const smd_pipeline *pipeline = command->pipeline;
    uint32_t streams = pipeline->stream_mask, available = command->mesh->instance_count;
    if (streams >> SMD_STREAM_INSTANCES & 1 &&
        (uint64_t)command->first_instance + command->instance_count > available)
        return smd_report_once(&r->context->host, SMD_ERROR,
                               "an object draws more instances than its mesh's %u", available);
    if (pipeline->rotates_indices)
        command->indices = smd_mesh_rotated(smd_item_of(items[0])->object.mesh,
                                            pipeline->key.states.value[SMAP_STATE_PRIMITIVE_TYPE]);
    return command->indices &&
           (!(streams >> SMD_STREAM_WORLDS & 1) || add_worlds(r, command, items, count)) &&
           (!(streams >> SMD_STREAM_VERTEX_NUMBERS) || add_numbers(r, command));
}

/* The one block that takes the world matrix, if a command can repeat over it; else SMAP_NONE. */
static uint32_t repeatable_block(const smd_step *step)
{
    uint32_t found = SMAP_NONE, count = 0;
    for (uint32_t i = 0; i < step->program->block_count; i++)
        if (step->fills[i].open_mask >> SMD_U_WORLD & 1) {
            found = i;
            count++;
        }
    const smd_block *block = count == 1 && found < SMD_MOVABLE_BLOCKS ? &step->program->blocks[found] : NULL;
    return block && block->kind == SMD_BLOCK_UNIFORM && block->size <= INT16_MAX ? found : SMAP_NONE;
}

/* Follows a command with a copy for another mesh, whose repeated block starts at `offset`. */
static smd_command *switch_mesh(smd_recorder *r, smd_command *last, const smd_mesh *mesh, uint32_t offset)
{
    uint32_t *offsets = r->script.offsets.items, block_count = last->pipeline->key.program->block_count;
    smd_command *command = last + 1;
    *command = *last;
    command->mesh = mesh;
    command->indices = &mesh->indices;
    command->repeats = 0;
    command->offsets += block_count;
    memcpy(offsets + command->offsets, offsets + last->offsets, block_count * sizeof *offsets);
    offsets[command->offsets + command->repeat_block] = offset;
    r->script.offsets.count += block_count;
    commit(r, command);
    return command;
}

/* The fast path: plain items that follow a plain draw add only their world matrices, in blocks that lie right
 * after its own. Returns how many it has recorded. */
static size_t repeat_draw(smd_recorder *r, const smd_step *step, const smd_sort_key *const *items,
                          size_t count)
{
    smd_script *script = &r->script;
    smd_host *host = &r->context->host;
    uint32_t index = repeatable_block(step), done = 0;
    if (index == SMAP_NONE || !SMD_RESERVE(host, script->commands, count) ||
        !SMD_RESERVE(host, script->offsets, count * step->program->block_count))
        return 0;
    smd_command *command = &script->commands.items[script->commands.count - 1];
    uint32_t stride = (uint32_t)smd_data_align(r, step->program->blocks[index].size);
    uint32_t offset = script->offsets.items[command->offsets + index];
    command->repeat_block = (uint16_t)index;
    command->repeat_stride = (uint16_t)stride;
    for (; done < count; done++) {
        const smd_mesh *mesh = smd_item_of(items[done])->object.mesh;
        offset += stride;
        if (mesh == command->mesh)
            command->repeats++;
        else if (mesh->layout == command->mesh->layout && mesh->indices.count)
            command = switch_mesh(r, command, mesh, offset);
        else
            break;
    }
    smd_uniforms_repeat(r, step, index, items, done);
    r->context->counters.draws += done;
    r->context->counters.instances += done;
    return done;
}

/* Returns how many of the items it has dealt with. */
static inline size_t record_draw(smd_recorder *r, const smd_pending *d, const smd_sort_key *const *items,
                                 size_t count)
{
    smd_counters *counters = &r->context->counters;
    const smd_object *object = &d->item->object;
    smd_command *command = start_command(r, d, object->mesh->layout);
    if (!command) {
        counters->skipped++;
        return 1;
    }
    uint32_t streams = command->pipeline->stream_mask,
             supplies = d->item->supplies | (d->lights ? SMD_LIGHT_UNIFORMS : 0);
    bool is_instanced = streams >> SMD_STREAM_WORLDS & 1;
    size_t available = count;
    supplies &= ~((uint32_t)is_instanced << SMD_U_WORLD);
    count = is_instanced && d->item->can_batch ? count : 1;
    command->mesh = object->mesh;
    command->indices = &object->mesh->indices;
    command->instance_count = count > 1 ? (uint32_t)count : object->instance_count;
    command->first_instance = object->first_instance;
    command->worlds = command->numbers = command->repeats = 0;
    bool needs_streams = streams & ~(1u << SMD_STREAM_VERTICES | 1u << SMD_STREAM_CONSTANTS) ||
                         command->pipeline->rotates_indices;
    if ((needs_streams && !add_streams(r, command, items, count)) ||
        !smd_uniforms_for_object(r, d, supplies, command)) {
        counters->skipped++;
    } else if (command->indices->count) {
        commit(r, command);
        counters->draws++;
        counters->instances += command->instance_count;
        if (d->item->is_plain && !needs_streams && !d->lights && available > 1)
            count += repeat_draw(r, d->step, items + 1, available - 1);
    }
    return count;
}

static inline void record_batch(smd_recorder *r, smd_pending d, const smd_sort_key *const *items,
                                size_t count)
{
    for (size_t done = 0; done < count;) {
        d.item = smd_item_of(items[done]);
        done += record_draw(r, &d, items + done, count - done);
    }
}

/* ---- Steps ---- */

static bool reaches_any(const smd_additive_light *light, const smd_sort_key *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (smd_light_reaches(light, &smd_item_of(items[i])->object))
            return true;
    return false;
}

/* ForwardAdd is drawn once for every four lights that reach the items. Other passes get the first four. */
static void record_lit(smd_recorder *r, smd_pending d, const smd_sort_key *const *items, size_t count)
{
    const smd_program *base = smd_step_program(d.technique, &d.technique->steps[d.technique->base_step]);
    bool adds = d.step->light_mode == SMD_MODE_ADD, skips_extra = base && base->takes_extra_lights;
    if (adds && !base) { /* additive light on nothing would be a ghost */
        r->context->counters.skipped += (uint32_t)count;
        return;
    }
    smd_light_group group = {0};
    d.lights = &group;
    for (size_t i = 0; i < r->lighting.additive.count && group.count < SMD_LIGHTS_PER_DRAW; i++) {
        const smd_additive_light *light = &r->lighting.additive.items[i];
        if (!(light->is_extra && skips_extra) && reaches_any(light, items, count))
            group.lights[group.count++] = light;
        if (adds && group.count == SMD_LIGHTS_PER_DRAW) {
            record_batch(r, d, items, count);
            group.count = 0;
        }
    }
    if (group.count || !adds)
        record_batch(r, d, items, count);
}

bool smd_record_is_idle(const smd_recorder *r, smd_technique *technique, smd_step *step)
{
    if (step->light_mode != SMD_MODE_ADD || r->lighting.additive.count)
        return false;
    const smd_program *program = smd_step_program(technique, step);
    return program && program->per_draw_mask & SMD_LIGHT_UNIFORMS;
}

void smd_record_step(smd_recorder *r, smd_technique *technique, smd_step *step,
                     const smd_sort_key *const *items, size_t count)
{
    const smd_program *program = step->resolved ? step->program : smd_step_program(technique, step);
    smd_pending d = {.technique = technique, .step = step};
    size_t lit_together = smd_item_of(items[0])->can_batch ? count : 1;
    if (!program)
        r->context->counters.skipped += (uint32_t)count;
    else if (program->per_draw_mask & SMD_LIGHT_UNIFORMS && r->lighting.additive.count)
        for (size_t at = 0; at < count; at += lit_together)
            record_lit(r, d, items + at, lit_together);
    else if (!smd_record_is_idle(r, technique, step))
        record_batch(r, d, items, count);
}

void smd_record_dispatch(smd_recorder *r, const smd_dispatch *dispatch)
{
    smd_counters *counters = &r->context->counters;
    smd_technique *technique =
        dispatch->material ? smd_technique_get(dispatch->material, 0, dispatch->params) : NULL;
    smd_item item = {.has_resources = true, .object.params = dispatch->params};
    bool has_pass = false;
    for (uint32_t i = 0; technique && i < technique->step_count; i++) {
        smd_pending d = {technique, &technique->steps[i], &item, NULL};
        if (d.step->light_mode)
            continue;
        has_pass = true;
        smd_command *command = smd_step_program(technique, d.step) ? start_command(r, &d, NULL) : NULL;
        if (!command || !smd_uniforms_for_object(r, &d, 0, command)) {
            counters->skipped++;
            continue;
        }
        for (int axis = 0; axis < 3; axis++)
            command->groups[axis] = smd_max(dispatch->groups[axis], 1);
        commit(r, command);
        counters->dispatches++;
    }
    if (!has_pass) {
        counters->skipped++;
        smd_report_once(&r->context->host, SMD_ERROR, "a dispatch needs a material with a compute pass");
    }
}

/* ---- Scripts ---- */

void smd_record_begin(smd_recorder *r)
{
    smd_script *script = &r->script;
    script->segments.count = script->commands.count = script->bindings.count = script->offsets.count = 0;
    script->data_size = r->number_count = 0;
    r->context->device->ops->begin_frame(r->context->device, script);
}

bool smd_record_segment(smd_recorder *r, const smd_segment *segment, const smd_params *camera_params)
{
    smd_segment next = *segment;
    next.first_command = r->script.commands.count;
    r->stamp++;
    r->target = segment->target;
    r->camera_params = camera_params;
    return SMD_PUSH(&r->context->host, r->script.segments, next);
}

void smd_record_free(smd_recorder *r)
{
    smd_host *host = &r->context->host;
    smd_free(host, r->script.segments.items);
    smd_free(host, r->script.commands.items);
    smd_free(host, r->script.bindings.items);
    smd_free(host, r->script.offsets.items);
    smd_free(host, r->lighting.additive.items);
    smd_params_destroy(r->builtins);
}
