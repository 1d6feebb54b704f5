#include "codegen/header.h"

#include "codegen/c_names.h"
#include "codegen/c_struct.h"
#include "pack/encode.h"

/* A block's distinct layout, which gets a struct. */
typedef struct layout {
    const smap_resource *block;
    const char *type;
} layout;

/* That an effect has a layout, which gets a typedef whose name no other effect can change. */
typedef struct usage {
    uint32_t layout;
    const char *stem, *where; /* the effect's, and the first shader that has it */
    uint32_t stage_mask;
} usage;

typedef struct header {
    efc_archive *archive;
    efc_buf *out;
    efc_arena *arena;
    const char *prefix;
    efc_table scope;
    EFC_VEC(layout) layouts;
    EFC_VEC(usage) usages;
    efc_table layout_places;
    efc_table usage_places, forms_seen; /* in the effect at hand */
    efc_table rivals; /* how many layouts have a block's name, in the archive and in each effect */
} header;

static const char *global_name(header *h, const char *stem, const char *text, efc_letter_case letters)
{
    return efc_c_name(h->arena, &h->scope, efc_arena_printf(h->arena, "%s_%s", stem, text), letters);
}

/* ---- Keys ---- */

static bool is_switch(const smap_axis *axis)
{
    return axis->keyword_count == 2 && !*axis->keywords[0];
}

/* The words that an axis's keywords start with, as in FOG_LINEAR and FOG_EXP2; else its number. */
static const char *axis_name(header *h, const smap_axis *axis, uint32_t number)
{
    const char *last = axis->keywords[axis->keyword_count - 1];
    if (is_switch(axis))
        return last;
    size_t length = strlen(last);
    for (uint32_t m = 0; m < axis->keyword_count; m++)
        while (*axis->keywords[m] && length &&
               (strncmp(axis->keywords[m], last, length) != 0 || !strchr("_=", last[length]) ||
                !strchr("_=", axis->keywords[m][length])))
            length--;
    const char *name = efc_c_word(h->arena, efc_arena_copy(h->arena, last, length), EFC_CASE_KEEP);
    return *name ? name : efc_arena_printf(h->arena, "axis%u", number);
}

/* Returns the type of the axis's field. */
static const char *put_axis_type(header *h, const char *stem, const smap_axis *axis, const char *field)
{
    if (is_switch(axis))
        return "bool";
    const char *type = global_name(h, stem, field, EFC_CASE_LOWER);
    efc_buf_printf(h->out, "typedef enum %s {\n", type);
    for (uint32_t m = 0; m < axis->keyword_count; m++) {
        const char *name = *axis->keywords[m] ? global_name(h, stem, axis->keywords[m], EFC_CASE_UPPER)
                                              : global_name(h, type, "none", EFC_CASE_UPPER);
        efc_buf_printf(h->out, "    %s%s\n", name, m + 1 < axis->keyword_count ? "," : "");
    }
    efc_buf_printf(h->out, "} %s;\n", type);
    return type;
}

static void put_keys(header *h, const char *effect_stem, const smap_pass *pass, uint32_t number)
{
    const char *stem = efc_arena_printf(h->arena, "%s_pass%u", effect_stem, number);
    efc_buf fields = {0}, terms = {0};
    efc_table scope = {0};
    for (uint32_t a = 0; a < pass->axis_count; a++) {
        const smap_axis *axis = &pass->axes[a];
        if (axis->keyword_count == 1)
            continue;
        const char *field = efc_c_name(
            h->arena, &scope, efc_c_word(h->arena, axis_name(h, axis, a), EFC_CASE_LOWER), EFC_CASE_LOWER);
        efc_buf_printf(&fields, "    %s %s;\n", put_axis_type(h, stem, axis, field), field);
        efc_buf_printf(&terms, "%s(uint64_t)k.%s << %u", terms.size ? " |\n           " : "", field,
                       axis->shift);
    }
    const char *function = global_name(h, stem, "key", EFC_CASE_LOWER);
    if (fields.size) {
        const char *type = global_name(h, stem, "keywords", EFC_CASE_LOWER);
        efc_buf_printf(
            h->out, "typedef struct %s {\n%s} %s;\nstatic inline uint64_t %s(%s k)\n{\n    return %s;\n}\n",
            type, fields.data, type, function, type, terms.data);
    } else {
        efc_buf_printf(h->out, "static inline uint64_t %s(void)\n{\n    return 0;\n}\n", function);
    }
    efc_buf_free(&fields);
    efc_buf_free(&terms);
    efc_table_free(&scope);
}

/* ---- Layouts ---- */

static efc_hash layout_identity(const smap_resource *block)
{
    efc_buf bytes = {0};
    efc_write_string(&bytes, block->name);
    efc_write_u32(&bytes, block->size);
    for (uint32_t m = 0; m < block->member_count; m++) {
        smap_uniform uniform = block->members[m];
        uniform.gl_name = NULL;
        uniform.has_default = false;
        uniform.d3d_offset = 0;
        efc_encode_record(&bytes, SMAP_LAYOUT_UNIFORM, &uniform);
    }
    efc_hash hash = efc_hash_of(efc_buf_str(&bytes));
    efc_buf_free(&bytes);
    return hash;
}

static efc_hash rival_key(const char *stem, const smap_resource *block)
{
    return (efc_hash){efc_hash_string(stem).low, efc_hash_string(block->name).low};
}

static void count_rival(header *h, const char *stem, const smap_resource *block)
{
    efc_table_set(&h->rivals, rival_key(stem, block),
                  efc_table_add(&h->rivals, rival_key(stem, block), 0) + 1);
}

static void note_block(header *h, const smap_resource *block, usage use)
{
    use.layout = efc_table_add(&h->layout_places, layout_identity(block), (uint32_t)h->layouts.count);
    if (use.layout == h->layouts.count) {
        EFC_ARENA_PUSH(h->arena, h->layouts, (layout){block, NULL});
        count_rival(h, "", block);
    }
    uint32_t place = efc_table_add(&h->usage_places, (efc_hash){use.layout, 0}, (uint32_t)h->usages.count);
    if (place == h->usages.count) {
        EFC_ARENA_PUSH(h->arena, h->usages, use);
        count_rival(h, use.stem, block);
    }
    h->usages.items[place].stage_mask |= use.stage_mask;
}

static void note_blocks(header *h, const char *stem, const smap_pass *pass, uint32_t number,
                        efc_pass_shader shader, smap_target target)
{
    uint32_t form = efc_archive_form(h->archive, shader.shader, target);
    uint32_t fresh = (uint32_t)h->forms_seen.count;
    if (form == EFC_ABSENT || efc_table_add(&h->forms_seen, (efc_hash){form, shader.stage}, fresh) != fresh)
        return;
    const char *where =
        efc_arena_printf(h->arena, "pass %u, %s, %s, keywords [%s]", number, smap_stage_name(shader.stage),
                         smap_target_name(target), efc_key_text(h->arena, pass, shader.first_key));
    const smap_reflection *reflection = h->archive->forms.items[form];
    for (uint32_t i = 0; i < reflection->resource_count; i++)
        if (reflection->resources[i].member_count && reflection->resources[i].size)
            note_block(h, &reflection->resources[i], (usage){0, stem, where, 1U << shader.stage});
}

static void put_layouts(header *h, const char *assertion)
{
    for (size_t i = 0; i < h->layouts.count; i++) {
        layout *l = &h->layouts.items[i];
        bool alone = efc_table_get(&h->rivals, rival_key("", l->block)) == 1;
        l->type = global_name(h, h->prefix,
                              efc_arena_printf(h->arena, "%s%s", l->block->name, alone ? "" : "_layout"),
                              EFC_CASE_KEEP);
        efc_buf_putc(h->out, '\n');
        efc_c_struct_write(h->out, l->type, l->block, assertion);
    }
    for (size_t i = 0; i < h->usages.count; i++) {
        const usage *use = &h->usages.items[i];
        const layout *l = &h->layouts.items[use->layout];
        bool alone = efc_table_get(&h->rivals, rival_key(use->stem, l->block)) == 1;
        const char *stage = alone || __builtin_popcount(use->stage_mask) > 1
                                ? ""
                                : smap_stage_name(__builtin_ctz(use->stage_mask));
        const char *name = global_name(
            h, use->stem, efc_arena_printf(h->arena, "%s_%s", stage, l->block->name), EFC_CASE_KEEP);
        efc_buf_printf(h->out, "%stypedef %s %s;", i && use[-1].stem == use->stem ? "" : "\n", l->type, name);
        efc_buf_printf(h->out, alone ? "\n" : " /* as in %s */\n", efc_c_comment(h->arena, use->where));
    }
}

/* ---- The file ---- */

static void put_string(efc_buf *out, const char *text)
{
    efc_buf_putc(out, '"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        efc_buf_printf(out, *c < ' ' || *c > '~' || strchr("\"\\?", *c) ? "\\%03o" : "%c", *c);
    efc_buf_putc(out, '"');
}

static void put_effect(header *h, const smap_effect *effect)
{
    const char *stem = global_name(h, h->prefix, effect->name, EFC_CASE_LOWER);
    efc_buf_printf(h->out, "\n#define %s ", global_name(h, stem, "name", EFC_CASE_UPPER));
    put_string(h->out, effect->name);
    efc_buf_putc(h->out, '\n');
    for (uint32_t p = 0; p < effect->pass_count; p++) {
        const smap_pass *pass = &effect->passes[p];
        efc_buf_printf(h->out, "\n/* %s, pass %u (%s) */\n", efc_c_comment(h->arena, effect->name), p,
                       efc_c_comment(h->arena, pass->light_mode));
        put_keys(h, stem, pass, p);
        efc_pass_space space = efc_archive_space(h->archive, pass);
        for (size_t s = 0; s < space.shaders.count; s++)
            for (int t = 0; t < SMAP_TARGET_COUNT; t++)
                if (pass->target_mask >> t & 1)
                    note_blocks(h, stem, pass, p, space.shaders.items[s], t);
        efc_pass_space_free(&space);
    }
    efc_table_free(&h->usage_places);
    efc_table_free(&h->forms_seen);
}

static void put_header(header *h)
{
    const char *guard = global_name(h, h->prefix, "shadermap_h", EFC_CASE_UPPER);
    const char *assertion = global_name(h, h->prefix, "assert", EFC_CASE_UPPER);
    efc_buf_printf(
        h->out,
        "/* Variant keys and uniform layouts, written by 'effectc header'. Do not edit. */\n"
        "#ifndef %s\n#define %s\n\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n"
        "#if defined(__cplusplus)\n#define %s(condition) static_assert(condition, #condition)\n"
        "#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L\n#define %s(condition) "
        "_Static_assert(condition, #condition)\n"
        "#else\n#define %s(condition) extern char %s[(condition) ? 1 : -1]\n#endif\n",
        guard, guard, assertion, assertion, assertion,
        global_name(h, h->prefix, "assertion", EFC_CASE_LOWER));
    const smap_effect *effect;
    for (uint32_t e = 0; e < h->archive->info.effect_count && (effect = efc_archive_effect(h->archive, e));
         e++) {
        put_effect(h, effect);
        smap_free(h->archive->map, effect);
    }
    put_layouts(h, assertion);
    efc_buf_printf(h->out, "\n#undef %s\n#endif\n", assertion);
}

void efc_header_write(efc_buf *out, efc_archive *archive, const char *prefix)
{
    efc_arena arena = {0};
    header h = {.archive = archive, .out = out, .arena = &arena, .prefix = prefix};
    put_header(&h);
    efc_table_free(&h.scope);
    efc_table_free(&h.layout_places);
    efc_table_free(&h.rivals);
    efc_arena_free(&arena);
}
