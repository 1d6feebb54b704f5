/* The methods of structured and byte-address buffers, in terms of indexing. A byte-address buffer is
 * a structured buffer of uint. */
#include "frontend/calls.h"
#include "frontend/layout.h"
#include "frontend/resources.h"

static void require_count(hl_unit *u, const hl_call *call, size_t count)
{
    if (call->count != count)
        hl_fail_arguments(u, call, NULL);
}

static hl_expr *get_dimensions(hl_unit *u, const hl_call *call)
{
    const hl_type *buffer = call->object->type;
    bool is_raw = hl_has_flag(buffer, HL_RAW);
    require_count(u, call, is_raw ? 1 : 2);
    hl_type *number = hl_scalar_type(u, HL_UINT);
    hl_expr *count = hl_temporary(u, number);
    hl_expr *stride = hl_number(
        u, HL_UINT, hl_stride(hl_stored_type(u, buffer->element, HL_STD430), buffer->row_major, HL_STD430));
    hl_exprs steps = {0};
    HL_PUSH(u, steps,
            hl_native(u, HL_METHOD, call->name, u->void_type,
                      HL_ARGS(call->object, count, hl_temporary(u, number))));
    HL_PUSH(u, steps, hl_assign(u, call->args[0], is_raw ? hl_binary(u, HL_MULTIPLY, count, stride) : count));
    if (!is_raw)
        HL_PUSH(u, steps, hl_assign(u, call->args[1], stride));
    return hl_sequence(u, &steps, NULL);
}

/* Adds 1 or -1 to the counter, and gives the index of the element that this adds or removes. */
static hl_expr *count(hl_unit *u, const hl_call *call, bool upwards)
{
    hl_expr *args[] = {hl_counter(u, call->object), hl_temporary(u, hl_scalar_type(u, HL_UINT))};
    return hl_formula(u, upwards ? "InterlockedAdd(a[0], 1, b), b" : "InterlockedAdd(a[0], -1, b), b - 1",
                      args, 2);
}

static hl_expr *call_structured(hl_unit *u, const hl_call *call)
{
    efc_str name = efc_str_of(call->name);
    const hl_type *buffer = call->object->type;
    bool is_queue = hl_has_flag(buffer, HL_QUEUE), appends = efc_starts_with(buffer->name, "Append");
    if (!is_queue && efc_str_is(name, "Load")) {
        require_count(u, call, 1);
        return hl_index(u, call->object, call->args[0]);
    }
    if (!is_queue && hl_has_flag(buffer, HL_WRITABLE) &&
        hl_is_listed(name, "IncrementCounter DecrementCounter ")) {
        require_count(u, call, 0);
        return count(u, call, efc_str_is(name, "IncrementCounter"));
    }
    if (!is_queue || !efc_str_is(name, appends ? "Append" : "Consume"))
        return NULL;
    require_count(u, call, appends);
    hl_exprs setup = {0};
    hl_expr *element = hl_index(u, call->object, hl_copy(u, &setup, count(u, call, appends)));
    return hl_sequence(u, &setup,
                       appends ? hl_cast(u, hl_assign(u, element, call->args[0]), u->void_type) : element);
}

static hl_expr *word_at(hl_unit *u, const hl_call *call, hl_expr *first, uint32_t word)
{
    return hl_index(u, call->object, word ? hl_binary(u, HL_ADD, first, hl_number(u, HL_UINT, word)) : first);
}

/* Builds a value from words, or takes one apart into them. */
typedef struct words {
    const hl_call *call;
    hl_expr *first;
    uint32_t next;
    hl_exprs steps;
} words;

static void require_words(hl_unit *u, const hl_type *type)
{
    if (type->kind > HL_STRUCT || hl_is_wide(type->scalar) ||
        (type->kind == HL_MATRIX && !hl_is_linear(type)))
        hl_fail(
            u,
            "a '%s' cannot be loaded from or stored in a byte-address buffer; use vectors of 32-bit numbers",
            hl_type_name(u, type));
}

static hl_expr *load_words(hl_unit *u, words *w, hl_type *type)
{
    require_words(u, type);
    if (type->kind == HL_SCALAR) {
        hl_expr *word = word_at(u, w->call, w->first, w->next++);
        return hl_convert(u, hl_is_float(type->scalar) ? hl_formula(u, "asfloat(a)", &word, 1) : word, type);
    }
    uint32_t count = hl_part_count(type);
    hl_expr **parts = EFC_NEW(&u->arena, hl_expr *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = load_words(u, w, hl_part_type(u, type, i));
    return type->kind == HL_VECTOR && count == 1 ? hl_convert(u, parts[0], type)
                                                 : hl_join(u, type, parts, count);
}

static void store_words(hl_unit *u, words *w, hl_expr *value)
{
    require_words(u, value->type);
    if (value->type->kind == HL_SCALAR) {
        hl_expr *store =
            hl_assign(u, word_at(u, w->call, w->first, w->next++), hl_formula(u, "asuint(a)", &value, 1));
        HL_PUSH(u, w->steps, store);
        return;
    }
    for (uint32_t i = 0; i < hl_part_count(value->type); i++)
        store_words(u, w, hl_part(u, value, i));
}

static bool may_be_negative(const hl_expr *e)
{
    return e->kind == HL_CONSTANT ? hl_value(e, 0) < 0 : hl_machine_scalar(e->type->scalar) != HL_UINT;
}

static hl_expr *call_raw(hl_unit *u, const hl_call *call)
{
    efc_str name = efc_str_of(call->name);
    bool loads = hl_is_listed(name, "Load Load2 Load3 Load4 "),
         stores = hl_is_listed(name, "Store Store2 Store3 Store4 ");
    if (!loads && !stores && !(efc_starts_with(call->name, "Interlocked") && hl_special_named(call->name)))
        return NULL;
    if (loads || stores || !call->count)
        require_count(u, call, 1 + stores);
    if (hl_is_listed(name, "InterlockedMin InterlockedMax ") && call->count > 1 &&
        may_be_negative(call->args[1]))
        hl_fail_arguments(u, call, "its words are unsigned; pass a uint, or use a RWStructuredBuffer<int>");
    words w = {.call = call};
    hl_expr *address = hl_convert(u, call->args[0], hl_scalar_type(u, HL_UINT));
    w.first = hl_copy(u, &w.steps, hl_binary(u, HL_SHIFT_RIGHT, address, hl_number(u, HL_UINT, 2)));
    if (!loads && !stores)
        return hl_sequence(u, &w.steps,
                           hl_atomic(u, call, word_at(u, call, w.first, 0), call->args + 1, call->count - 1));
    char last = name.data[name.size - 1];
    hl_type *type = last <= '4' ? hl_vector_type(u, HL_UINT, (uint32_t)(last - '0')) : call->type_argument;
    if (loads)
        return hl_sequence(u, &w.steps, load_words(u, &w, type ? type : hl_scalar_type(u, HL_UINT)));
    /* Store with no type keeps the bits of whatever it is given. */
    store_words(u, &w, hl_copy(u, &w.steps, type ? hl_convert(u, call->args[1], type) : call->args[1]));
    return hl_sequence(u, &w.steps, NULL);
}

hl_expr *hl_call_buffer_method(hl_unit *u, const hl_call *call)
{
    hl_exprs setup = {0};
    hl_call pinned = *call;
    pinned.object = hl_pin(u, &setup, call->object);
    hl_expr *e = strcmp(call->name, "GetDimensions") == 0  ? get_dimensions(u, &pinned)
                 : hl_has_flag(call->object->type, HL_RAW) ? call_raw(u, &pinned)
                                                           : call_structured(u, &pinned);
    if (!e)
        hl_fail(u, "a '%s' has no method '%s'", hl_type_name(u, call->object->type), call->name);
    return hl_sequence(u, &setup, e);
}
