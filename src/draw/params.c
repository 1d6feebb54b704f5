#include "draw/params.h"

static void destroy(void *params)
{
    smd_params_destroy(params);
}

smd_params *smd_params_create(smd_context *context)
{
    return smd_own(context, sizeof(smd_params), destroy);
}

void smd_params_destroy(smd_params *params)
{
    if (!params)
        return;
    while (params->values.count) {
        const smd_value *value = &params->values.items[--params->values.count];
        if (value->kind == SMD_VALUE_NUMBERS)
            smd_free(&params->owned.context->host, value->numbers.items);
    }
    smd_free(&params->owned.context->host, params->values.items);
    smd_disown(&params->owned);
}

void smd_params_touch(smd_params *params)
{
    params->version++;
    params->owned.context->epoch += !params->is_builtin;
}

const smd_value *smd_params_find(const smd_params *params, smd_name name, smd_value_kind kind)
{
    size_t count = smd_params_may_have(params, kind) ? params->values.count : 0;
    for (size_t i = 0; i < count; i++)
        if (params->values.items[i].name == name && params->values.items[i].kind == kind)
            return &params->values.items[i];
    return NULL;
}

bool smd_numbers_are_on(const smd_numbers *numbers)
{
    return numbers->count &&
           (numbers->integers ? numbers->items[0].integer != 0 : numbers->items[0].real != 0);
}

void smd_sampling_complete(smap_sampling *sampling, smap_sampling fallback)
{
    if (!sampling->filter)
        sampling->filter = fallback.filter;
    if (!sampling->wrap_u)
        sampling->wrap_u = fallback.wrap_u;
    if (!sampling->wrap_v)
        sampling->wrap_v = fallback.wrap_v;
    if (!sampling->has_compare) {
        sampling->has_compare = fallback.has_compare;
        sampling->compare = fallback.compare;
    }
}

/* ---- Setting ---- */

static void take_out(smd_params *params, const smd_value *value)
{
    size_t index = (size_t)(value - params->values.items);
    memmove(&params->values.items[index], value + 1, (--params->values.count - index) * sizeof *value);
}

/* Finds or adds a value, and makes it the last. */
static smd_value *place(smd_params *params, smd_name name, smd_value_kind kind)
{
    smd_context *context = params->owned.context;
    if (name == SMD_NO_NAME || name >= context->names.records.count) {
        smd_fail(&context->host, "a value needs a name that this context resolved");
        return NULL;
    }
    smd_value value;
    const smd_value *found = smd_params_find(params, name, kind);
    if (found) {
        value = *found;
        take_out(params, found);
    } else {
        memset(&value, 0, sizeof value);
        value.name = name;
        value.kind = kind;
        params->kind_mask |= 1u << kind;
    }
    if (!SMD_PUSH(&context->host, params->values, value))
        return NULL;
    if (!found)
        smd_params_touch(params);
    return &params->values.items[params->values.count - 1];
}

static bool set_numbers(smd_params *params, smd_name name, const void *values, uint32_t count, bool integers)
{
    smd_context *context = params->owned.context;
    smd_value *value = place(params, name, SMD_VALUE_NUMBERS);
    if (!value)
        return false;
    smd_numbers *numbers = &value->numbers;
    bool was_on = smd_numbers_are_on(numbers);
    if (count > numbers->capacity) {
        smd_number *items = smd_alloc(&context->host, count, sizeof *items);
        if (!items)
            return false;
        smd_free(&context->host, numbers->items);
        numbers->items = items;
        numbers->capacity = count;
    }
    if (count)
        memcpy(numbers->items, values, count * sizeof *numbers->items);
    numbers->count = count;
    numbers->integers = integers;
    if (context->names.records.items[name]->switches_keyword && was_on != smd_numbers_are_on(numbers))
        smd_params_touch(params);
    return true;
}

bool smd_set_floats_at(smd_params *params, smd_name name, const float *values, uint32_t count)
{
    return set_numbers(params, name, values, count, false);
}

bool smd_set_ints_at(smd_params *params, smd_name name, const int32_t *values, uint32_t count)
{
    return set_numbers(params, name, values, count, true);
}

bool smd_set_texture_at(smd_params *params, smd_name name, smd_texture *texture)
{
    smd_value *value = place(params, name, SMD_VALUE_TEXTURE);
    if (value && value->texture != texture) {
        value->texture = texture;
        smd_params_touch(params);
    }
    return value != NULL;
}

bool smd_set_keyword_at(smd_params *params, smd_name keyword, bool on)
{
    smd_value *value = place(params, keyword, SMD_VALUE_KEYWORD);
    if (value) {
        value->on = on;
        smd_params_touch(params);
    }
    return value != NULL;
}

static smd_name resolve(const smd_params *params, const char *name)
{
    return smd_name_resolve(params->owned.context, name);
}

bool smd_set_floats(smd_params *params, const char *name, const float *values, uint32_t count)
{
    return smd_set_floats_at(params, resolve(params, name), values, count);
}

bool smd_set_float(smd_params *params, const char *name, float value)
{
    return smd_set_floats(params, name, &value, 1);
}

bool smd_set_ints(smd_params *params, const char *name, const int32_t *values, uint32_t count)
{
    return smd_set_ints_at(params, resolve(params, name), values, count);
}

bool smd_set_texture(smd_params *params, const char *name, smd_texture *texture)
{
    return smd_set_texture_at(params, resolve(params, name), texture);
}

bool smd_set_keyword(smd_params *params, const char *keyword, bool on)
{
    return smd_set_keyword_at(params, resolve(params, keyword), on);
}

bool smd_set_sampling(smd_params *params, const char *name, smap_sampling sampling)
{
    smd_value *value = place(params, resolve(params, name), SMD_VALUE_SAMPLING);
    if (value)
        value->sampling = sampling;
    return value != NULL;
}

bool smd_set_buffer(smd_params *params, const char *name, smd_buffer *buffer)
{
    smd_value *value = place(params, resolve(params, name), SMD_VALUE_BUFFER);
    if (value)
        value->buffer = buffer;
    return value != NULL;
}

void smd_unset(smd_params *params, const char *name)
{
    smd_context *context = params->owned.context;
    smd_name number = smd_names_find(&context->names, name);
    for (size_t i = params->values.count; i-- > 0;) {
        const smd_value *value = &params->values.items[i];
        if (value->name != number)
            continue;
        if (value->kind == SMD_VALUE_NUMBERS)
            smd_free(&context->host, value->numbers.items);
        take_out(params, value);
        smd_params_touch(params);
    }
}

/* ---- Getting ---- */

uint32_t smd_get_floats_at(const smd_params *params, smd_name name, float *values, uint32_t capacity)
{
    uint32_t count = 0;
    for (; params; params = params->defaults) {
        const smd_value *value = smd_params_find(params, name, SMD_VALUE_NUMBERS);
        for (; value && count < value->numbers.count; count++) {
            smd_number number = value->numbers.items[count];
            if (count < capacity)
                values[count] = value->numbers.integers ? (float)number.integer : number.real;
        }
    }
    return count;
}

smd_texture *smd_get_texture_at(const smd_params *params, smd_name name)
{
    for (; params; params = params->defaults) {
        const smd_value *value = smd_params_find(params, name, SMD_VALUE_TEXTURE);
        if (value && value->texture)
            return value->texture;
    }
    return NULL;
}

static smd_name find(const smd_params *params, const char *name)
{
    return smd_names_find(&params->owned.context->names, name);
}

uint32_t smd_get_floats(const smd_params *params, const char *name, float *values, uint32_t capacity)
{
    return smd_get_floats_at(params, find(params, name), values, capacity);
}

smd_texture *smd_get_texture(const smd_params *params, const char *name)
{
    return smd_get_texture_at(params, find(params, name));
}

bool smd_get_keyword_at(const smd_params *params, smd_name keyword)
{
    const smap_effect *effect = params->effect;
    for (; params; params = params->defaults) {
        const smd_value *value = smd_params_find(params, keyword, SMD_VALUE_KEYWORD);
        if (value)
            return value->on;
        for (uint32_t i = 0; effect && keyword && i < effect->property_count; i++) {
            const smap_property *property = &effect->properties[i];
            if (property->keyword && find(params, property->keyword) == keyword)
                value = smd_params_find(params, find(params, property->name), SMD_VALUE_NUMBERS);
            if (value)
                return smd_numbers_are_on(&value->numbers);
        }
    }
    return false;
}

bool smd_get_keyword(const smd_params *params, const char *keyword)
{
    return smd_get_keyword_at(params, find(params, keyword));
}
