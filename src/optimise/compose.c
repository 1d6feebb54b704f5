#include "optimise/compose.h"

/* Where a lane of a vector first comes from: a scalar, or a lane of a vector that an operation made. */
typedef struct lane {
    opt_node *from;
    uint32_t index;
} lane;

static lane lane_of(opt_node *value, uint32_t index)
{
    opt_node **args = value->args;
    switch (value->op) {
    case SpvOpConstantComposite:
    case SpvOpCompositeConstruct:
    case SpvOpVectorShuffle:
        if (value->op == SpvOpVectorShuffle)
            index = value->literals[index];
        while (index >= opt_lane_count((*args)->type))
            index -= opt_lane_count((*args++)->type);
        return lane_of(*args, index);
    case SpvOpCompositeInsert:
        return index == value->literals[0] ? lane_of(args[0], 0) : lane_of(args[1], index);
    case SpvOpCompositeExtract:
        return opt_is_vector(args[0]->type) ? (lane){args[0], value->literals[0]} : (lane){value, index};
    default:
        return (lane){value, index};
    }
}

static opt_node *add_pure(opt_ir *ir, opt_node *form)
{
    form->kind = OPT_PURE;
    return opt_add(ir, form);
}

static opt_node *add_extract(opt_ir *ir, opt_node *composite, uint32_t index)
{
    return add_pure(ir, &(opt_node){.op = SpvOpCompositeExtract,
                                    .type = opt_element_type(composite->type, index),
                                    OPT_ARGS(composite),
                                    OPT_LITERAL(index)});
}

static opt_node *add_construct(opt_ir *ir, opt_node *type, opt_node **parts, uint32_t count)
{
    opt_node form = {.op = SpvOpConstantComposite, .type = type, .args = parts, .arg_count = count};
    for (uint32_t i = 0; i < count; i++)
        if (!opt_is_constant(parts[i])) {
            form.op = SpvOpCompositeConstruct;
            form.kind = OPT_PURE;
        }
    return opt_add(ir, &form);
}

/* Every lane must come from `first` or `second`. */
static opt_node *add_shuffle(opt_ir *ir, const lane *lanes, uint32_t count, opt_node *first, opt_node *second)
{
    uint32_t indices[OPT_MAX_LANES];
    for (uint32_t i = 0; i < count; i++)
        indices[i] = lanes[i].index + (lanes[i].from == first ? 0 : opt_lane_count(first->type));
    return add_pure(ir, &(opt_node){.op = SpvOpVectorShuffle,
                                    .type = opt_vector_type(ir, first->type->args[0], count),
                                    OPT_ARGS(first, second),
                                    .literals = indices,
                                    .literal_count = count});
}

/* How many lanes from the first on come from one vector. */
static uint32_t run_length(const lane *lanes, uint32_t count)
{
    uint32_t length = 1;
    while (length < count && lanes[length].from == lanes[0].from && opt_is_vector(lanes[0].from->type))
        length++;
    return length;
}

static uint32_t lanes_in_place(const lane *lanes, uint32_t count, const opt_node *from)
{
    uint32_t in_place = 0;
    for (uint32_t i = 0; i < count && opt_lane_count(from->type) == count; i++)
        in_place += lanes[i].from == from && lanes[i].index == i;
    return in_place;
}

static bool is_whole(const lane *run, uint32_t length)
{
    return lanes_in_place(run, length, run[0].from) == length;
}

static opt_node *value_of_run(opt_ir *ir, const lane *run, uint32_t length)
{
    if (is_whole(run, length))
        return run[0].from;
    if (length == 1)
        return add_extract(ir, run[0].from, run[0].index);
    return add_shuffle(ir, run, length, run[0].from, run[0].from);
}

/* The lanes as one shuffle of two vectors or one insertion into a vector, or NULL. */
static opt_node *blend(opt_ir *ir, const lane *lanes, uint32_t count)
{
    opt_node *first = lanes[0].from, *second = lanes[run_length(lanes, count)].from;
    for (uint32_t i = 0; i < count; i++)
        if (lanes[i].from != first && lanes[i].from != second)
            return NULL;
    if (opt_is_vector(first->type) && opt_is_vector(second->type))
        return add_shuffle(ir, lanes, count, first, second);
    opt_node *vector = opt_is_vector(first->type) ? first : second;
    opt_node *scalar = vector == first ? second : first;
    for (uint32_t i = 0; i < count && lanes_in_place(lanes, count, vector) == count - 1; i++)
        if (lanes[i].from == scalar)
            return add_pure(ir, &(opt_node){.op = SpvOpCompositeInsert,
                                            .type = vector->type,
                                            OPT_ARGS(scalar, vector),
                                            OPT_LITERAL(i)});
    return NULL;
}

static opt_node *make_vector(opt_ir *ir, opt_node *type, const lane *lanes)
{
    uint32_t count = opt_lane_count(type);
    if (run_length(lanes, count) == count)
        return value_of_run(ir, lanes, count);
    bool all_whole = true;
    for (uint32_t i = 0, length; i < count; i += length) {
        length = run_length(lanes + i, count - i);
        all_whole &= is_whole(lanes + i, length);
    }
    opt_node *blended = all_whole ? NULL : blend(ir, lanes, count);
    if (blended)
        return blended;
    opt_node *parts[OPT_MAX_LANES];
    uint32_t part_count = 0;
    for (uint32_t i = 0, length; i < count; i += length) {
        length = run_length(lanes + i, count - i);
        parts[part_count++] = value_of_run(ir, lanes + i, length);
    }
    return add_construct(ir, type, parts, part_count);
}

/* Lists the lanes of the parts, up to those of two vectors, and returns their number. The rest are filler. */
static uint32_t list_lanes(opt_node *const *parts, uint32_t count, lane lanes[2 * OPT_MAX_LANES])
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < 2 * OPT_MAX_LANES; i++)
        lanes[i] = (lane){parts[0], 0};
    for (uint32_t part = 0; part < count; part++)
        for (uint32_t i = 0; i < opt_lane_count(parts[part]->type) && total < 2 * OPT_MAX_LANES; i++)
            lanes[total++] = lane_of(parts[part], i);
    return total;
}

opt_node *opt_shuffle(opt_ir *ir, const opt_node *form)
{
    lane offered[2 * OPT_MAX_LANES], lanes[OPT_MAX_LANES];
    uint32_t count = list_lanes(form->args, 2, offered);
    for (uint32_t i = 0; i < opt_lane_count(form->type); i++)
        lanes[i] = offered[form->literals[i] < count ? form->literals[i] : 0];
    return make_vector(ir, form->type, lanes);
}

opt_node *opt_splat_of(opt_node *vector)
{
    if (vector->op != SpvOpCompositeConstruct || vector->arg_count != opt_lane_count(vector->type))
        return NULL;
    for (uint32_t i = 1; i < vector->arg_count; i++)
        if (vector->args[i] != vector->args[0])
            return NULL;
    return vector->args[0];
}

/* The composite of which the parts are all the elements, in order; or NULL. */
static opt_node *whole_of(const opt_node *type, opt_node *const *parts, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (parts[i]->op != SpvOpCompositeExtract || parts[i]->literals[0] != i ||
            parts[i]->args[0] != parts[0]->args[0])
            return NULL;
    return count && parts[0]->args[0]->type == type ? parts[0]->args[0] : NULL;
}

opt_node *opt_compose(opt_ir *ir, opt_node *type, opt_node **parts, uint32_t count)
{
    if (count == 1 && parts[0]->type == type)
        return parts[0];
    if (opt_is_vector(type)) {
        lane lanes[2 * OPT_MAX_LANES];
        bool fills = list_lanes(parts, count, lanes) == opt_lane_count(type);
        return fills ? make_vector(ir, type, lanes) : add_construct(ir, type, parts, count);
    }
    opt_node *whole = whole_of(type, parts, count);
    return whole ? whole : add_construct(ir, type, parts, count);
}

static bool is_read_only_load(const opt_node *value)
{
    return value->op == SpvOpLoad && value->kind != OPT_READ;
}

opt_node *opt_extract(opt_ir *ir, opt_node *composite, uint32_t index)
{
    if (opt_is_vector(composite->type)) {
        lane found = lane_of(composite, index);
        return value_of_run(ir, &found, 1);
    }
    if (composite->op == SpvOpConstantComposite || composite->op == SpvOpCompositeConstruct)
        return composite->args[index];
    if (composite->op == SpvOpUndef || composite->op == SpvOpConstantNull)
        return opt_zero(ir, opt_element_type(composite->type, index));
    if (is_read_only_load(composite) && composite->type->op != SpvOpTypeMatrix) {
        opt_node *position = opt_int(ir, index);
        return opt_load(ir, opt_chain(ir, composite->args[0], &position, 1));
    }
    return add_extract(ir, composite, index);
}

opt_node *opt_insert(opt_ir *ir, opt_node *composite, uint32_t index, opt_node *element)
{
    if (opt_is_vector(composite->type)) {
        lane lanes[2 * OPT_MAX_LANES];
        list_lanes(&composite, 1, lanes);
        lanes[index] = lane_of(element, 0);
        return make_vector(ir, composite->type, lanes);
    }
    uint32_t count = opt_element_count(composite->type);
    opt_node **elements = EFC_NEW(ir->arena, opt_node *, count);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = i == index ? element : opt_extract(ir, composite, i);
    return opt_compose(ir, composite->type, elements, count);
}

opt_node *opt_add_handle(opt_ir *ir, opt_node *form)
{
    bool fixed = form->type->opaque;
    for (uint32_t i = 0; i < form->arg_count; i++)
        fixed &= form->args[i]->kind <= OPT_HOISTED;
    if (fixed && form->kind != OPT_READ)
        form->kind = OPT_HOISTED;
    return opt_add(ir, form);
}

uint32_t opt_index_into(const opt_node *type, const opt_node *index)
{
    uint32_t count = opt_element_count(type), value = opt_bits(index, 0);
    return count && value >= count ? count - 1 : value;
}

opt_node opt_chain_form(opt_ir *ir, opt_node *pointer, opt_node *const *indices, uint32_t count)
{
    bool extends = pointer->op == SpvOpAccessChain;
    uint32_t known = extends ? pointer->arg_count : 1;
    opt_node **args = EFC_NEW(ir->arena, opt_node *, known + count);
    for (uint32_t i = 0; i < known; i++)
        args[i] = extends ? pointer->args[i] : pointer;
    opt_node *type = pointer->type->args[0];
    for (uint32_t i = 0; i < count; i++) {
        bool constant = opt_is_constant(indices[i]);
        uint32_t index = constant ? opt_index_into(type, indices[i]) : 0;
        args[known + i] = constant ? opt_int(ir, index) : indices[i];
        type = opt_element_type(type, index);
    }
    return (opt_node){.op = SpvOpAccessChain,
                      .kind = OPT_PURE,
                      .type = opt_pointer_type(ir, pointer->type->literals[0], type),
                      .args = args,
                      .arg_count = known + count};
}

opt_node *opt_chain(opt_ir *ir, opt_node *pointer, opt_node *const *indices, uint32_t count)
{
    if (!count)
        return pointer;
    opt_node form = opt_chain_form(ir, pointer, indices, count);
    return opt_add_handle(ir, &form);
}

/* The pointer one level up from a chain. */
static opt_node *container_of(opt_ir *ir, const opt_node *chain)
{
    return opt_chain(ir, chain->args[0], chain->args + 1, chain->arg_count - 2);
}

opt_node *opt_load(opt_ir *ir, opt_node *pointer)
{
    opt_node *type = pointer->type->args[0];
    bool read_only = opt_root(pointer)->read_only, fixed = true;
    for (uint32_t i = 1; pointer->op == SpvOpAccessChain && i < pointer->arg_count; i++)
        fixed &= opt_is_constant(pointer->args[i]);
    /* A lane is read with its whole vector, which other reads can share; opt_narrow undoes this. */
    if (read_only && pointer->op == SpvOpAccessChain && !opt_element_count(type)) {
        opt_node *container = container_of(ir, pointer), *index = pointer->args[pointer->arg_count - 1];
        if (opt_is_vector(container->type->args[0]) && opt_is_constant(index))
            return opt_extract(ir, opt_load(ir, container), opt_bits(index, 0));
    }
    opt_kind kind = !read_only ? OPT_READ : fixed ? OPT_PURE : OPT_PINNED;
    return opt_add_handle(ir, &(opt_node){.op = SpvOpLoad, .kind = kind, .type = type, OPT_ARGS(pointer)});
}

opt_node *opt_origin(opt_ir *ir, opt_node *value)
{
    if (is_read_only_load(value))
        return value->args[0];
    if (value->op != SpvOpCompositeConstruct || !opt_is_split(value->type))
        return NULL;
    opt_node *whole = NULL;
    for (uint32_t i = 0; i < value->arg_count; i++) {
        opt_node *part = opt_origin(ir, value->args[i]);
        if (!part || part->op != SpvOpAccessChain || !opt_is_all(part->args[part->arg_count - 1], i))
            return NULL;
        opt_node *container = container_of(ir, part);
        if (whole && container != whole)
            return NULL;
        whole = container;
    }
    const opt_node *stored = whole ? whole->type->args[0] : NULL;
    return stored && stored->op == value->type->op && opt_element_count(stored) == value->arg_count ? whole
                                                                                                    : NULL;
}
