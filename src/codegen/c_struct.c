#include "codegen/c_struct.h"

#include "codegen/c_names.h"
#include "inspect/describe.h"

#include <inttypes.h>

/* A uniform, and what is left of its name inside the struct that is being written. */
typedef struct leaf {
    const smap_uniform *uniform;
    const char *rest;
} leaf;

typedef struct writer {
    efc_buf *out;
    efc_buf checks;
    efc_arena arena;
    const char *name, *assertion;
} writer;

/* One struct: the outermost, or one inside it. Offsets count from the block's start. */
typedef struct level {
    int indent;
    const char *path; /* as offsetof spells it, with a final dot */
    uint64_t at, end;
    efc_table scope;
} level;

static void pad_to(writer *w, level *l, uint64_t offset)
{
    if (offset > l->at)
        efc_buf_printf(w->out, "%*suint8_t %s[%" PRIu64 "];\n", l->indent, "",
                       efc_c_name(&w->arena, &l->scope, "padding", EFC_CASE_KEEP), offset - l->at);
    l->at = offset > l->at ? offset : l->at;
}

static void add_check(writer *w, const char *path, const char *name, uint64_t offset)
{
    efc_buf_printf(&w->checks, "%s(offsetof(%s, %s%s) == %" PRIu64 ");\n", w->assertion, w->name, path, name,
                   offset);
}

/* Arrays and matrices keep their padding as further columns. Where the next member lies in the last
 * of that padding, there is only room for a flat array. */
static const char *dimensions(writer *w, const smap_uniform *u, uint64_t scalar_size, uint64_t room,
                              uint64_t *size)
{
    uint64_t vectors = !u->matrix_stride ? 1 : u->row_major ? u->rows : u->columns;
    uint64_t element = u->matrix_stride ? vectors * u->matrix_stride : scalar_size * u->rows * u->columns;
    element = u->array_count ? u->array_stride : element;
    *size = element * (u->array_count ? u->array_count : 1);
    if (*size > room || !vectors || element < vectors * scalar_size || element % (vectors * scalar_size)) {
        *size = (*size < room ? *size : room) / scalar_size * scalar_size;
        return efc_arena_printf(&w->arena, "[%" PRIu64 "]", *size / scalar_size);
    }
    const uint64_t counts[] = {u->array_count, vectors, element / vectors / scalar_size};
    const char *text = "";
    for (size_t i = 0; i < EFC_COUNT(counts); i++)
        if (counts[i] > (i > 0))
            text = efc_arena_printf(&w->arena, "%s[%" PRIu64 "]", text, counts[i]);
    return text;
}

static void write_leaf(writer *w, level *l, leaf from, uint64_t end)
{
    static const char *const types[] = {"float",  "int32_t", "uint32_t", "uint32_t",
                                        "double", "int64_t", "uint64_t"};
    const smap_uniform *u = from.uniform;
    uint64_t size;
    const char *shape = dimensions(w, u, u->scalar >= SMAP_SCALAR_DOUBLE ? 8 : 4, end - u->offset, &size);
    if (size == 0)
        return;
    const char *name = efc_c_name(&w->arena, &l->scope, *from.rest ? from.rest : "value", EFC_CASE_KEEP);
    efc_buf_printf(w->out, "%*s%s %s%s; /* %s%s */\n", l->indent, "", types[u->scalar], name, shape,
                   efc_type_name(&w->arena, u->scalar, u->rows, u->columns),
                   !u->matrix_stride ? ""
                   : u->row_major    ? ", by rows"
                                     : ", by columns");
    add_check(w, l->path, name, u->offset);
    l->at += size;
}

/* How many leaves from the first on have the same `length` bytes first, and then one of `ends`. */
static size_t count_alike(const leaf *leaves, size_t count, size_t length, const char *ends)
{
    size_t n = 1;
    while (n < count && strncmp(leaves[n].rest, leaves->rest, length) == 0 && leaves[n].rest[length] &&
           strchr(ends, leaves[n].rest[length]))
        n++;
    return n;
}

static void write_members(writer *w, level *l, leaf *leaves, size_t count);

/* Reflection spells a struct out, as in "lights[2].color". This puts it together again. */
static void write_nested(writer *w, level *l, leaf *leaves, size_t count, uint64_t end)
{
    size_t name_length = strcspn(leaves->rest, "[."), element_length = strcspn(leaves->rest, ".");
    size_t each = count_alike(leaves, count, element_length, "."), elements = count / each;
    uint64_t start = leaves->uniform->offset,
             stride = elements > 1 ? leaves[each].uniform->offset - start : end - start;
    if (stride * elements > end - start || count % each) {
        for (size_t i = 0; i < count; i++) {
            pad_to(w, l, leaves[i].uniform->offset);
            write_leaf(w, l, leaves[i], i + 1 < count ? leaves[i + 1].uniform->offset : end);
        }
        return;
    }
    bool is_array = name_length < element_length;
    const char *name =
        efc_c_name(&w->arena, &l->scope, efc_arena_copy(&w->arena, leaves->rest, name_length), EFC_CASE_KEEP);
    level inner = {l->indent + 4,
                   efc_arena_printf(&w->arena, "%s%s%s.", l->path, name, is_array ? "[0]" : ""),
                   start,
                   start + stride,
                   {0}};
    for (size_t i = 0; i < each; i++)
        leaves[i].rest += element_length + 1;
    efc_buf_printf(w->out, "%*sstruct {\n", l->indent, "");
    write_members(w, &inner, leaves, each);
    efc_buf_printf(w->out, "%*s} %s%s;\n", l->indent, "", name,
                   is_array ? efc_arena_printf(&w->arena, "[%zu]", elements) : "");
    if (elements > 1)
        add_check(w, l->path, efc_arena_printf(&w->arena, "%s[%zu]", name, elements - 1),
                  start + stride * (elements - 1));
    l->at += stride * elements;
}

static void write_members(writer *w, level *l, leaf *leaves, size_t count)
{
    enum { DEEPEST_INDENT = 128 };
    for (size_t first = 0, n; first < count; first += n) {
        bool nested = strchr(leaves[first].rest, '.') && l->indent < DEEPEST_INDENT;
        n = nested ? count_alike(leaves + first, count - first, strcspn(leaves[first].rest, "[."), "[.") : 1;
        uint64_t start = leaves[first].uniform->offset,
                 end = first + n < count ? leaves[first + n].uniform->offset : l->end;
        if (start >= end)
            continue;
        pad_to(w, l, start);
        if (nested)
            write_nested(w, l, leaves + first, n, end);
        else
            write_leaf(w, l, leaves[first], end);
    }
    pad_to(w, l, l->end);
    efc_table_free(&l->scope);
}

static int by_offset(const void *a, const void *b)
{
    const smap_uniform *left = ((const leaf *)a)->uniform, *right = ((const leaf *)b)->uniform;
    if (left->offset != right->offset)
        return left->offset < right->offset ? -1 : 1;
    return (left > right) - (left < right);
}

void efc_c_struct_write(efc_buf *out, const char *name, const smap_resource *block, const char *assertion)
{
    writer w = {.out = out, .name = name, .assertion = assertion};
    leaf *leaves = EFC_NEW(&w.arena, leaf, block->member_count);
    for (uint32_t m = 0; m < block->member_count; m++)
        leaves[m] = (leaf){&block->members[m], block->members[m].name};
    efc_sort(leaves, block->member_count, sizeof *leaves, by_offset);
    efc_buf_printf(out, "typedef struct %s {\n", name);
    write_members(&w, &(level){.indent = 4, .path = "", .end = block->size}, leaves, block->member_count);
    efc_buf_printf(out, "} %s;\n%s(sizeof(%s) == %u);\n%s", name, assertion, name, block->size,
                   efc_buf_str(&w.checks).data);
    efc_buf_free(&w.checks);
    efc_arena_free(&w.arena);
}
