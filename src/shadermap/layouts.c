/* The stored order of every record's fields. New fields go at the end of a table, and nowhere else. */
#include "format.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SIZE_OF(type, field) sizeof(((type *)0)->field)
#define FIELD(kind, size, limit, item, offset, count_offset)                                                 \
    {                                                                                                        \
        SMAP_FIELD_##kind, size, limit, item, offset, count_offset                                           \
    }

#define ENUM(type, field, last) FIELD(NUMBER, SIZE_OF(type, field), (last) + 1, 0, offsetof(type, field), 0)
#define NUMBER(type, field) FIELD(NUMBER, SIZE_OF(type, field), 0, 0, offsetof(type, field), 0)
#define FLAG(type, field) ENUM(type, field, 1)
#define WORDS(type, field) FIELD(WORDS, SIZE_OF(type, field) / 4, 0, 0, offsetof(type, field), 0)
#define STRING(type, field) FIELD(STRING, 0, 0, 0, offsetof(type, field), 0)
#define OPTIONAL_STRING(type, field) FIELD(OPTIONAL_STRING, 0, 0, 0, offsetof(type, field), 0)
#define BYTES(type, field, count) FIELD(BYTES, 0, 0, 0, offsetof(type, field), offsetof(type, count))
#define LIST(type, field, count, item)                                                                       \
    FIELD(LIST, 0, 0, SMAP_LAYOUT_##item, offsetof(type, field), offsetof(type, count))

static const smap_field bare_float[] = {FIELD(NUMBER, sizeof(float), 0, 0, 0, 0)};
static const smap_field bare_string[] = {FIELD(STRING, 0, 0, 0, 0, 0)};

static const smap_field property[] = {
    STRING(smap_property, name),
    OPTIONAL_STRING(smap_property, keyword),
    LIST(smap_property, values, value_count, FLOAT),
};

static const smap_field texture[] = {
    STRING(smap_texture, name),
    OPTIONAL_STRING(smap_texture, image),
    ENUM(smap_texture, dimension, SMAP_DIMENSION_SUBPASS),
    ENUM(smap_texture, sampling.filter, SMAP_FILTER_TRILINEAR),
    ENUM(smap_texture, sampling.wrap_u, SMAP_WRAP_MIRROR),
    ENUM(smap_texture, sampling.wrap_v, SMAP_WRAP_MIRROR),
    FLAG(smap_texture, sampling.has_compare),
    ENUM(smap_texture, sampling.compare, SMAP_COMPARE_ALWAYS),
};

static const smap_field keyword[] = {
    STRING(smap_keyword_setting, name),
    FLAG(smap_keyword_setting, on),
};

static const smap_field material[] = {
    STRING(smap_material, name),
    STRING(smap_material, effect),
    LIST(smap_material, properties, property_count, PROPERTY),
    LIST(smap_material, textures, texture_count, TEXTURE),
    LIST(smap_material, keywords, keyword_count, KEYWORD),
    NUMBER(smap_material, state_mask),
    WORDS(smap_material, states),
    FLAG(smap_material, has_render_queue),
    NUMBER(smap_material, render_queue),
    ENUM(smap_material, sort_mode, SMAP_SORT_BY_DEPTH),
    FLAG(smap_material, use_instance),
};

static const smap_field axis[] = {
    LIST(smap_axis, keywords, keyword_count, STRING),
};

static const smap_field pass[] = {
    STRING(smap_pass, light_mode),
    LIST(smap_pass, axes, axis_count, AXIS),
    ENUM(smap_pass, stage_mask, (1 << SMAP_STAGE_COUNT) - 1),
    NUMBER(smap_pass, target_mask),
    FLAG(smap_pass, use_material_render_states),
    WORDS(smap_pass, states),
    FIELD(INDEX, 0, 0, 0, offsetof(smap_pass, index), 0),
};

static const smap_field effect[] = {
    STRING(smap_effect, name),
    LIST(smap_effect, aliases, alias_count, STRING),
    NUMBER(smap_effect, render_queue),
    LIST(smap_effect, properties, property_count, PROPERTY),
    LIST(smap_effect, textures, texture_count, TEXTURE),
    LIST(smap_effect, presets, preset_count, MATERIAL),
    LIST(smap_effect, passes, pass_count, PASS),
};

static const smap_field uniform[] = {
    STRING(smap_uniform, name),
    OPTIONAL_STRING(smap_uniform, gl_name),
    ENUM(smap_uniform, scalar, SMAP_SCALAR_UINT64),
    ENUM(smap_uniform, rows, 4),
    ENUM(smap_uniform, columns, 4),
    NUMBER(smap_uniform, offset),
    NUMBER(smap_uniform, d3d_offset),
    NUMBER(smap_uniform, array_count),
    NUMBER(smap_uniform, array_stride),
    NUMBER(smap_uniform, matrix_stride),
    FLAG(smap_uniform, row_major),
    FLAG(smap_uniform, has_default),
};

static const smap_field resource[] = {
    STRING(smap_resource, name),
    OPTIONAL_STRING(smap_resource, gl_name),
    ENUM(smap_resource, kind, SMAP_RESOURCE_SAMPLER),
    FLAG(smap_resource, used),
    NUMBER(smap_resource, set),
    NUMBER(smap_resource, binding),
    NUMBER(smap_resource, msl_index),
    NUMBER(smap_resource, gl_index),
    NUMBER(smap_resource, array_count),
    FLAG(smap_resource, writable),
    NUMBER(smap_resource, size),
    LIST(smap_resource, members, member_count, UNIFORM),
    BYTES(smap_resource, defaults, default_size),
    ENUM(smap_resource, dimension, SMAP_DIMENSION_SUBPASS),
    ENUM(smap_resource, scalar, SMAP_SCALAR_UINT64),
    FLAG(smap_resource, arrayed),
    FLAG(smap_resource, multisampled),
    FLAG(smap_resource, comparison),
};

static const smap_field pair[] = {
    STRING(smap_sampler_pair, gl_name),
    NUMBER(smap_sampler_pair, texture),
    NUMBER(smap_sampler_pair, sampler),
};

static const smap_field attribute[] = {
    STRING(smap_attribute, semantic),
    STRING(smap_attribute, gl_name),
    NUMBER(smap_attribute, semantic_index),
    NUMBER(smap_attribute, location),
    ENUM(smap_attribute, scalar, SMAP_SCALAR_UINT64),
    ENUM(smap_attribute, components, 4),
    FLAG(smap_attribute, used),
};

static const smap_field constant[] = {
    STRING(smap_constant, name),
    NUMBER(smap_constant, id),
    ENUM(smap_constant, scalar, SMAP_SCALAR_UINT64),
    NUMBER(smap_constant, default_bits),
};

static const smap_field reflection[] = {
    STRING(smap_reflection, entry_point),
    LIST(smap_reflection, resources, resource_count, RESOURCE),
    LIST(smap_reflection, pairs, pair_count, PAIR),
    LIST(smap_reflection, inputs, input_count, ATTRIBUTE),
    LIST(smap_reflection, outputs, output_count, ATTRIBUTE),
    LIST(smap_reflection, constants, constant_count, CONSTANT),
    LIST(smap_reflection, extensions, extension_count, STRING),
    WORDS(smap_reflection, workgroup_size),
    NUMBER(smap_reflection, clip_distance_count),
    FLAG(smap_reflection, has_flat_varyings),
};

const smap_layout *smap_layout_get(smap_layout_id id)
{
    static const smap_layout layouts[SMAP_LAYOUT_COUNT] = {
        [SMAP_LAYOUT_FLOAT] = {bare_float, 1, sizeof(float)},
        [SMAP_LAYOUT_STRING] = {bare_string, 1, sizeof(const char *)},
        [SMAP_LAYOUT_PROPERTY] = {property, COUNT(property), sizeof(smap_property)},
        [SMAP_LAYOUT_TEXTURE] = {texture, COUNT(texture), sizeof(smap_texture)},
        [SMAP_LAYOUT_KEYWORD] = {keyword, COUNT(keyword), sizeof(smap_keyword_setting)},
        [SMAP_LAYOUT_MATERIAL] = {material, COUNT(material), sizeof(smap_material)},
        [SMAP_LAYOUT_AXIS] = {axis, COUNT(axis), sizeof(smap_axis)},
        [SMAP_LAYOUT_PASS] = {pass, COUNT(pass), sizeof(smap_pass)},
        [SMAP_LAYOUT_EFFECT] = {effect, COUNT(effect), sizeof(smap_effect)},
        [SMAP_LAYOUT_UNIFORM] = {uniform, COUNT(uniform), sizeof(smap_uniform)},
        [SMAP_LAYOUT_RESOURCE] = {resource, COUNT(resource), sizeof(smap_resource)},
        [SMAP_LAYOUT_PAIR] = {pair, COUNT(pair), sizeof(smap_sampler_pair)},
        [SMAP_LAYOUT_ATTRIBUTE] = {attribute, COUNT(attribute), sizeof(smap_attribute)},
        [SMAP_LAYOUT_CONSTANT] = {constant, COUNT(constant), sizeof(smap_constant)},
        [SMAP_LAYOUT_REFLECTION] = {reflection, COUNT(reflection), sizeof(smap_reflection)},
    };
    return &layouts[id];
}
