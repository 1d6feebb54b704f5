#include "draw/uniforms.h"

#include <cglm/mat4.h>

enum { LEAST_DATA = 1 << 16 };

/* ---- The frame's data ---- */

static bool grow_data(smd_recorder *r, size_t needed)
{
    smd_device *device = r->context->device;
    size_t capacity = r->script.data_capacity ? r->script.data_capacity : LEAST_DATA;
    while (capacity < needed)
        capacity *= 2;
    if (needed <= INT32_MAX && device->ops->grow_data(device, &r->script, capacity))
        return true;
    r->context->host.out_of_memory = true;
    return smd_report_once(&r->context->host, SMD_ERROR, "there is no memory for the frame's uniforms");
}

uint8_t *smd_data_take(smd_recorder *r, size_t size, uint32_t *offset)
{
    smd_script *script = &r->script;
    size_t start = smd_data_align(r, script->data_size);
    if (start + size > script->data_capacity && !grow_data(r, start + size))
        return NULL;
    script->data_size = start + size;
    *offset = (uint32_t)start;
    return script->data + start;
}

static inline uint8_t *copy_block(smd_recorder *r, uint32_t from, uint32_t size, uint32_t *offset)
{
    uint8_t *block = smd_data_take(r, size, offset);
    return block ? memcpy(block, r->script.data + from, size) : NULL;
}

/* ---- Uniforms ---- */

static bool fill_shared(smd_recorder *r, smd_layout *layout)
{
    if (layout->stamp == r->stamp)
        return true;
    uint8_t *block = smd_data_take(r, layout->size, &layout->shared.offset);
    if (!block)
        return false;
    memcpy(block, layout->defaults, layout->size);
    smd_layout_write(layout, r->builtins, block);
    uint32_t overridden = smd_layout_write(layout, r->context->globals, block);
    overridden |= smd_layout_write(layout, r->camera_params, block);
    layout->shared.open_mask = layout->per_draw_mask & ~overridden;
    layout->stamp = r->stamp;
    return true;
}

bool smd_uniforms_for_material(smd_recorder *r, smd_step *step, const smd_params *material)
{
    if (step->own_blocks == SMAP_NONE) {
        step->own_blocks = 0;
        for (uint32_t i = 0; i < step->program->block_count; i++) {
            const smd_layout *layout = step->program->blocks[i].layout;
            step->own_blocks |= (uint32_t)(smd_layout_is_set_by(layout, material->defaults) ||
                                           smd_layout_is_set_by(layout, material))
                                << i;
        }
    }
    for (uint32_t i = 0; i < step->program->block_count; i++) {
        smd_layout *layout = step->program->blocks[i].layout;
        smd_fill *fill = &step->fills[i];
        if (!fill_shared(r, layout))
            return false;
        *fill = layout->shared;
        if (!(step->own_blocks >> i & 1))
            continue;
        uint8_t *block = copy_block(r, layout->shared.offset, layout->size, &fill->offset);
        if (!block)
            return false;
        fill->open_mask &= ~smd_layout_write(layout, material->defaults, block);
        fill->open_mask &= ~smd_layout_write(layout, material, block);
    }
    step->stamp = r->stamp;
    step->bindings = SMAP_NONE;
    return true;
}

static inline bool is_packed_matrix(const smd_member *member)
{
    return member->scalar == SMAP_SCALAR_FLOAT && member->rows * member->columns == 16 &&
           member->row_step * member->column_step == sizeof(float) * sizeof(vec4);
}

/* Nearly every draw writes one, so it skips the general writer. */
static inline void write_world(const smd_member *member, const float *world, uint8_t *block)
{
    if (!is_packed_matrix(member)) {
        smd_member_write_floats(member, 0, world, 16, block);
        return;
    }
    mat4 matrix;
    memcpy(matrix, world, sizeof matrix);
    if (member->row_step == sizeof(float))
        glm_mat4_transpose(matrix);
    memcpy(block + member->offset, matrix, sizeof matrix);
}

/* A bone is three float4s: the columns of its basis, with its translation in their w. */
static void write_bones(const smd_member *member, const smd_object *object, uint8_t *block)
{
    for (uint32_t bone = 0; bone < smd_min(object->bone_count, member->element_count / 3); bone++) {
        const float *m = object->bones + (size_t)bone * 16;
        const float packed[] = {m[0], m[4], m[8], m[3], m[1], m[5], m[9], m[7], m[2], m[6], m[10], m[11]};
        smd_member_write_floats(member, bone * 3, packed, SMD_COUNT(packed), block);
    }
}

static void write_lights(const smd_layout *layout, uint32_t mask, const smd_light_group *group,
                         uint8_t *block)
{
    if (mask >> SMD_U_ADD_COUNT & 1)
        smd_member_write_floats(layout->per_draw[SMD_U_ADD_COUNT], 0, &(float){(float)group->count}, 1,
                                block);
    for (uint32_t i = 0; i < group->count; i++) {
        const smd_additive_light *light = group->lights[i];
        const float *values[] = {light->position, light->color, light->falloff, light->axis};
        for (smd_name name = SMD_U_ADD_POSITIONS; name < SMD_PER_DRAW_END; name++)
            if (mask >> name & 1)
                smd_member_write_floats(layout->per_draw[name], i, values[name - SMD_U_ADD_POSITIONS],
                                        layout->per_draw[name]->columns, block);
    }
}

bool smd_uniforms_for_object(smd_recorder *r, const smd_pending *d, uint32_t supplies, smd_command *command)
{
    const smd_program *program = d->step->program;
    const smd_object *object = &d->item->object;
    if (!SMD_RESERVE(&r->context->host, r->script.offsets, SMD_MAX_BLOCKS))
        return false;
    command->offsets = (uint32_t)r->script.offsets.count;
    uint32_t *offsets = r->script.offsets.items + command->offsets;
    r->script.offsets.count += program->block_count;
    for (uint32_t i = 0, count = program->block_count; i < count; i++) {
        smd_fill fill = d->step->fills[i];
        uint32_t mask = fill.open_mask & supplies;
        offsets[i] = fill.offset;
        if (!mask && !object->params)
            continue;
        const smd_layout *layout = program->blocks[i].layout;
        if (!mask && !smd_layout_is_set_by(layout, object->params))
            continue;
        uint8_t *block = copy_block(r, fill.offset, layout->size, &offsets[i]);
        if (!block)
            return false;
        if (mask >> SMD_U_WORLD & 1)
            write_world(layout->per_draw[SMD_U_WORLD], object->world, block);
        if (mask >> SMD_U_LIGHT_MAP_RECT & 1)
            smd_member_write_floats(layout->per_draw[SMD_U_LIGHT_MAP_RECT], 0, object->light_map_scale_offset,
                                    4, block);
        if (mask >> SMD_U_BONES & 1)
            write_bones(layout->per_draw[SMD_U_BONES], object, block);
        if (mask & SMD_LIGHT_UNIFORMS && d->lights)
            write_lights(layout, mask, d->lights, block);
        if (object->params)
            smd_layout_write(layout, object->params, block);
    }
    return true;
}

void smd_uniforms_repeat(smd_recorder *r, const smd_step *step, uint32_t block,
                         const smd_sort_key *const *items, size_t count)
{
    const smd_layout *layout = step->program->blocks[block].layout;
    const smd_member world = *layout->per_draw[SMD_U_WORLD];
    uint32_t size = layout->size, stride = (uint32_t)smd_data_align(r, size);
    uint8_t *to = smd_data_take(r, count * stride, &(uint32_t){0});
    if (!to)
        return;
    const uint8_t *neutral = r->script.data + step->fills[block].offset;
    uint32_t rest = is_packed_matrix(&world) && world.offset == 0 ? sizeof(mat4) : 0;
    for (size_t i = 0; i < count; i++, to += stride) {
        for (uint32_t at = rest; at < size; at += sizeof(vec4))
            memcpy(to + at, neutral + at, sizeof(vec4));
        write_world(&world, smd_item_of(items[i])->object.world, to);
    }
}
