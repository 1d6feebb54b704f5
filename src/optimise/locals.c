#include "optimise/locals.h"

#include "optimise/algebra.h"
#include "optimise/compose.h"
#include "optimise/tree.h"

/* A local pointer's type is that of its whole variable, its args are indices, and these its literals. */
enum { FIRST_SLOT, VARIABLE_ID, LOCAL_LITERALS };

/* A part of a variable, and the indices that have yet to be applied to it. */
typedef struct place {
    const opt_node *pointer;
    opt_node *type;
    uint32_t slot;
    opt_node *const *path;
    uint32_t depth;
} place;

static void push_zeros(opt_locals *locals, opt_node *type)
{
    if (!opt_is_split(type))
        opt_push(locals->source->ir, &locals->slots, opt_zero(locals->source->ir, type));
    else
        for (uint32_t i = 0; i < opt_element_count(type); i++)
            push_zeros(locals, opt_element_type(type, i));
}

opt_node *opt_declare(opt_locals *locals, opt_node *type, uint32_t id)
{
    uint32_t literals[] = {[FIRST_SLOT] = (uint32_t)locals->slots.count, [VARIABLE_ID] = id};
    push_zeros(locals, type);
    return opt_new(
        locals->source->ir,
        &(opt_node){.op = OPT_LOCAL, .type = type, .literals = literals, .literal_count = LOCAL_LITERALS});
}

opt_node *opt_point_into(opt_locals *locals, opt_node *pointer, opt_node *const *indices, uint32_t count)
{
    opt_ir *ir = locals->source->ir;
    if (pointer->op != OPT_LOCAL)
        return opt_chain(ir, pointer, indices, count);
    opt_node *longer = opt_new(ir, &(opt_node){.op = OPT_LOCAL,
                                               .type = pointer->type,
                                               .arg_count = pointer->arg_count + count,
                                               .literals = pointer->literals,
                                               .literal_count = LOCAL_LITERALS});
    for (uint32_t i = 0; i < longer->arg_count; i++)
        longer->args[i] = i < pointer->arg_count ? pointer->args[i] : indices[i - pointer->arg_count];
    return longer;
}

static place element_of(place whole, uint32_t index)
{
    place part = whole;
    part.type = opt_element_type(whole.type, index);
    if (whole.type->op == SpvOpTypeArray)
        part.slot += index * part.type->leaves;
    else
        for (uint32_t i = 0; i < index; i++)
            part.slot += whole.type->args[i]->leaves;
    return part;
}

/* Applies the constant indices at the start of the path, to structs and perhaps to arrays. */
static place descend(place at, bool into_arrays)
{
    while (at.depth && opt_is_constant(at.path[0]) &&
           (into_arrays ? opt_is_split(at.type) : at.type->op == SpvOpTypeStruct)) {
        at = element_of(at, opt_index_into(at.type, at.path[0]));
        at.path++;
        at.depth--;
    }
    return at;
}

/* The piece that a pointer leads into, or the struct of pieces that it points at. */
static place place_of(const opt_node *pointer)
{
    return descend(
        (place){pointer, pointer->type, pointer->literals[FIRST_SLOT], pointer->args, pointer->arg_count},
        false);
}

static opt_node *type_at(place at)
{
    for (uint32_t i = 0; i < at.depth; i++)
        at.type =
            opt_element_type(at.type, opt_is_constant(at.path[i]) ? opt_index_into(at.type, at.path[i]) : 0);
    return at.type;
}

static efc_hash key_of(place piece)
{
    return (efc_hash){piece.pointer->literals[VARIABLE_ID], piece.slot - piece.pointer->literals[FIRST_SLOT]};
}

/* A real pointer to the place, if its piece has been moved to memory. */
static opt_node *home_of(opt_locals *locals, place piece)
{
    uint32_t index = locals->homes.count ? efc_table_get(&locals->home_by_key, key_of(piece)) : EFC_ABSENT;
    if (index == EFC_ABSENT)
        return NULL;
    return opt_chain(locals->source->ir, locals->homes.items[index], piece.path, piece.depth);
}

static opt_node *move_to_memory(opt_locals *locals, place piece)
{
    opt_ir *ir = locals->source->ir;
    opt_node *zero = opt_zero(ir, piece.type);
    opt_node *variable = opt_new_variable(ir, piece.type, opt_is_constant(zero) ? zero : NULL);
    if (piece.type == piece.pointer->type)
        variable->source_id = piece.pointer->literals[VARIABLE_ID];
    efc_table_set(&locals->home_by_key, key_of(piece), (uint32_t)locals->homes.count);
    opt_push(ir, &locals->homes, variable);
    locals->stale = true;
    return home_of(locals, piece);
}

static opt_node *gather(opt_locals *locals, place at, opt_node *(*read)(opt_locals *, place))
{
    opt_ir *ir = locals->source->ir;
    uint32_t count = opt_element_count(at.type);
    opt_node **elements = EFC_NEW(ir->arena, opt_node *, count);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = read(locals, element_of(at, i));
    return opt_compose(ir, at.type, elements, count);
}

static opt_node *read_slots(opt_locals *locals, place at)
{
    return opt_is_split(at.type) ? gather(locals, at, read_slots) : locals->slots.items[at.slot];
}

/* Reads memory whose structs and arrays have a layout as the same types without one. */
static opt_node *load_as(opt_ir *ir, opt_node *pointer, opt_node *type)
{
    uint32_t count = opt_element_count(type);
    if (pointer->type->args[0] == type || !count)
        return opt_load(ir, pointer);
    opt_node **elements = EFC_NEW(ir->arena, opt_node *, count);
    for (uint32_t i = 0; i < count; i++) {
        opt_node *index = opt_int(ir, i);
        elements[i] = load_as(ir, opt_chain(ir, pointer, &index, 1), opt_element_type(type, i));
    }
    return opt_compose(ir, type, elements, count);
}

/* Read-only memory that holds the value, or NULL. */
static opt_node *table_of(opt_ir *ir, opt_node *value)
{
    if (!opt_is_constant(value))
        return opt_origin(ir, value);
    opt_node form = {.op = SpvOpVariable,
                     .read_only = true,
                     .type = opt_pointer_type(ir, SpvStorageClassFunction, value->type),
                     OPT_ARGS(value),
                     OPT_LITERAL(SpvStorageClassFunction)};
    return opt_add(ir, &form);
}

static opt_node *pick(opt_ir *ir, opt_node *composite, opt_node *index)
{
    if (opt_is_constant(index))
        return opt_extract(ir, composite, opt_index_into(composite->type, index));
    return opt_compute(ir, &(opt_node){.op = SpvOpVectorExtractDynamic,
                                       .kind = OPT_PINNED,
                                       .type = composite->type->args[0],
                                       OPT_ARGS(composite, index)});
}

static opt_node *read_place(opt_locals *locals, place piece)
{
    opt_ir *ir = locals->source->ir;
    if (piece.type->op == SpvOpTypeStruct)
        return gather(locals, piece, read_place);
    opt_node *home = home_of(locals, piece);
    if (home)
        return opt_load(ir, home);
    place at = descend(piece, true);
    opt_node *value = read_slots(locals, at);
    for (; at.depth && (opt_is_constant(at.path[0]) || opt_is_vector(value->type)); at.path++, at.depth--)
        value = pick(ir, value, at.path[0]);
    if (!at.depth)
        return value;
    opt_node *table = table_of(ir, value);
    if (!table)
        return opt_load(ir, move_to_memory(locals, piece));
    return load_as(ir, opt_chain(ir, table, at.path, at.depth), type_at(piece));
}

opt_node *opt_read_through(opt_locals *locals, opt_node *pointer)
{
    return pointer->op == OPT_LOCAL ? read_place(locals, place_of(pointer))
                                    : opt_load(locals->source->ir, pointer);
}

static void store(opt_ir *ir, opt_node *pointer, opt_node *value)
{
    opt_add(ir, &(opt_node){.op = SpvOpStore, .kind = OPT_EFFECT, OPT_ARGS(pointer, value)});
}

static void scatter(opt_locals *locals, place at, opt_node *value,
                    void (*write)(opt_locals *, place, opt_node *))
{
    for (uint32_t i = 0; i < opt_element_count(at.type); i++)
        write(locals, element_of(at, i), opt_extract(locals->source->ir, value, i));
}

static void write_slots(opt_locals *locals, place at, opt_node *value)
{
    if (opt_is_split(at.type))
        scatter(locals, at, value, write_slots);
    else
        locals->slots.items[at.slot] = value;
}

/* A leaf with one part replaced, or NULL if that takes an address. */
static opt_node *replace(opt_ir *ir, opt_node *leaf, opt_node *const *path, uint32_t depth, opt_node *part)
{
    if (!depth)
        return part;
    if (opt_is_vector(leaf->type))
        return opt_compute(ir, &(opt_node){.op = SpvOpVectorInsertDynamic,
                                           .kind = OPT_PINNED,
                                           .type = leaf->type,
                                           OPT_ARGS(leaf, part, path[0])});
    if (leaf->type->op != SpvOpTypeMatrix || !opt_is_constant(path[0]))
        return NULL;
    opt_node *column = replace(ir, pick(ir, leaf, path[0]), path + 1, depth - 1, part);
    return opt_insert(ir, leaf, opt_index_into(leaf->type, path[0]), column);
}

static void write_place(opt_locals *locals, place piece, opt_node *value)
{
    opt_ir *ir = locals->source->ir;
    if (piece.type->op == SpvOpTypeStruct) {
        scatter(locals, piece, value, write_place);
        return;
    }
    opt_node *home = home_of(locals, piece);
    place at = descend(piece, true);
    opt_node *whole = value;
    if (!home && at.depth)
        whole = opt_is_split(at.type) ? NULL
                                      : replace(ir, locals->slots.items[at.slot], at.path, at.depth, value);
    if (home || !whole)
        store(ir, home ? home : move_to_memory(locals, piece), value);
    else
        write_slots(locals, at, whole);
}

void opt_write_through(opt_locals *locals, opt_node *pointer, opt_node *value)
{
    opt_source *source = locals->source;
    if (pointer->op != OPT_LOCAL) {
        store(source->ir, pointer, value);
        return;
    }
    place at = place_of(pointer);
    /* glslang gives a texture another type where it is compared; any other mismatch is invalid. */
    if (type_at(at) != value->type && !(value->type->opaque && type_at(at)->op == value->type->op)) {
        source->unsupported = true;
        return;
    }
    uint32_t id = pointer->literals[VARIABLE_ID];
    if (source->debug && !pointer->arg_count && value->kind > OPT_HOISTED && !value->source_id &&
        source->ids[id].named)
        value->source_id = id;
    write_place(locals, at, value);
}

opt_node *opt_address_of(opt_locals *locals, opt_node *pointer)
{
    place piece = place_of(pointer);
    opt_node *address = NULL;
    if (type_at(piece)->opaque) {
        address = opt_origin(locals->source->ir, read_place(locals, piece));
    } else if (piece.type->op != SpvOpTypeStruct) {
        address = home_of(locals, piece);
        address = address ? address : move_to_memory(locals, piece);
    }
    locals->source->unsupported |= !address;
    return address ? address : pointer;
}
