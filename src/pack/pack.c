/* Decides what goes where. Each distinct shader joins the group of the first effect that uses it, and
 * a group has a block in the reflection section and in each target's. */
#include "pack/pack.h"

#include "pack/container.h"
#include "pack/encode.h"
#include "pack/factor.h"

#include <stdlib.h>

/* It leaves room in a frame for the weave's own tables. */
enum { LARGEST_MEMBER = SMAP_MAX_DECODED / 4 };

/* Small effects share a group with a few neighbours: more would compress better, and make an edit's
 * patch larger. Their names decide where groups start, so that adding an effect disturbs only its own. */
enum { GROUP_SPACING = 4, MOST_GROUP_EFFECTS = 6, MOST_SHARED_SHADERS = 64 };

typedef struct group {
    EFC_VEC(const efc_pack_shader *) shaders;
    EFC_VEC(uint32_t) target_masks;    /* of each */
    uint32_t first_effect, lead_count; /* the shaders that are the first effect's */
    uint64_t rank;
    smap_stage stage;
} group;

typedef struct packer {
    const efc_pack_input *input;
    efc_diags *diags;
    efc_arena arena;
    uint32_t target_mask;
    efc_table shader_numbers;
    EFC_VEC(group) groups;
    bool group_is_open;  /* the last, to the shaders that come next */
    uint32_t ***numbers; /* by effect, pass and place in the pass's shaders; SMAP_NONE if unused */
    efc_section sections[SMAP_SECTION_COUNT];
} packer;

static uint64_t rank_of(const char *name, uint32_t ordinal)
{
    return efc_hash_string(name).low + ordinal * 0x9E3779B97F4A7C15U;
}

static bool check_size(packer *p, size_t size, const char *what, const char *name)
{
    return size <= LARGEST_MEMBER ||
           efc_fail(p->diags, NULL, "%s '%s' is larger than the %d MiB that an archive allows", what, name,
                    LARGEST_MEMBER >> 20);
}

/* ---- Groups ---- */

static efc_hash shader_identity(const efc_pack_shader *shader, uint32_t target_mask)
{
    efc_hash hashes[SMAP_TARGET_COUNT][2] = {0};
    for (int t = 0; t < SMAP_TARGET_COUNT; t++) {
        if (target_mask >> t & 1) {
            hashes[t][0] = shader->code[t].hash;
            hashes[t][1] = shader->reflection[t].hash;
        }
    }
    return efc_hash_of((efc_str){(const char *)hashes, sizeof hashes});
}

static void open_group(packer *p, uint32_t e, smap_stage stage)
{
    uint32_t ordinal = 0;
    while (ordinal < p->groups.count && p->groups.items[p->groups.count - 1 - ordinal].first_effect == e)
        ordinal++;
    uint64_t rank = rank_of(p->input->effects[e].description->name, ordinal);
    EFC_ARENA_PUSH(&p->arena, p->groups, (group){.first_effect = e, .rank = rank, .stage = stage});
}

static uint32_t place_shader(packer *p, uint32_t e, smap_stage stage, const efc_pack_shader *shader,
                             uint32_t target_mask)
{
    efc_hash identity = shader_identity(shader, target_mask);
    uint32_t number = efc_table_get(&p->shader_numbers, identity);
    if (number != EFC_ABSENT)
        return number;
    if (!p->group_is_open)
        open_group(p, e, stage);
    group *last = &p->groups.items[p->groups.count - 1];
    number = (uint32_t)((p->groups.count - 1) << SMAP_GROUP_BITS | last->shaders.count);
    EFC_ARENA_PUSH(&p->arena, last->shaders, shader);
    EFC_ARENA_PUSH(&p->arena, last->target_masks, target_mask);
    last->lead_count += last->first_effect == e;
    p->group_is_open = last->shaders.count < SMAP_GROUP_SIZE;
    return efc_table_add(&p->shader_numbers, identity, number);
}

static bool may_join(const group *last, const efc_pack_effect *effect, uint32_t e, smap_stage stage)
{
    size_t count = last->shaders.count;
    for (uint32_t i = 0; i < effect->description->pass_count; i++)
        count += effect->passes[i].shader_count;
    return last->stage == stage && count <= MOST_SHARED_SHADERS &&
           e - last->first_effect < MOST_GROUP_EFFECTS &&
           efc_hash_string(effect->description->name).high % GROUP_SPACING != 0;
}

static bool place_stage(packer *p, uint32_t e, smap_stage stage)
{
    const efc_pack_effect *effect = &p->input->effects[e];
    p->group_is_open = p->group_is_open && may_join(&p->groups.items[p->groups.count - 1], effect, e, stage);
    size_t largest = 0;
    efc_words used = {0};
    for (uint32_t i = 0; i < effect->description->pass_count; i++) {
        const smap_pass *described = &effect->description->passes[i];
        const efc_pack_pass *pass = &effect->passes[i];
        used.count = 0;
        if (described->stage_mask >> stage & 1)
            efc_index_values(pass->diagram, pass->stages[stage], &used);
        for (size_t u = 0; u < used.count; u++) {
            const efc_pack_shader *shader = &pass->shaders[used.items[u] - 1];
            p->numbers[e][i][used.items[u] - 1] = place_shader(p, e, stage, shader, described->target_mask);
            for (int t = 0; t < SMAP_TARGET_COUNT; t++) {
                largest = shader->code[t].size > largest ? shader->code[t].size : largest;
                largest = shader->reflection[t].size > largest ? shader->reflection[t].size : largest;
            }
        }
    }
    free(used.items);
    return check_size(p, largest, "a shader of effect", effect->description->name);
}

static bool place_shaders(packer *p)
{
    p->numbers = EFC_NEW(&p->arena, uint32_t **, p->input->effect_count);
    for (uint32_t e = 0; e < p->input->effect_count; e++) {
        const efc_pack_effect *effect = &p->input->effects[e];
        p->numbers[e] = EFC_NEW(&p->arena, uint32_t *, effect->description->pass_count);
        for (uint32_t i = 0; i < effect->description->pass_count; i++) {
            size_t count = effect->passes[i].shader_count;
            p->numbers[e][i] = memset(EFC_NEW(&p->arena, uint32_t, count), 0xFF, count * sizeof(uint32_t));
            p->target_mask |= effect->description->passes[i].target_mask;
        }
    }
    /* Effects mostly share vertex shaders, so a new group of those is the likeliest, and renumbers least when
     * last. */
    for (int stage = SMAP_STAGE_COUNT; stage-- > 0;)
        for (uint32_t e = 0; e < p->input->effect_count; e++)
            if (!place_stage(p, e, stage))
                return false;
    return true;
}

static efc_block *add_block(packer *p, smap_section_id id, uint64_t rank, uint32_t kind)
{
    efc_section *section = &p->sections[id];
    EFC_PUSH(section->blocks, (efc_block){.rank = rank, .kind = kind});
    return &section->blocks.items[section->blocks.count - 1];
}

static efc_block_member resident(packer *p, efc_str bytes)
{
    return (efc_block_member){{efc_hash_of(bytes), (uint32_t)bytes.size},
                              efc_arena_copy(&p->arena, bytes.data, bytes.size)};
}

/* Each shader's note is its code's size, or else 0 and then 1 + the shader that stores the same code. */
static void add_code_blocks(packer *p, smap_target target)
{
    efc_table owners = {0};
    for (size_t g = 0; g < p->groups.count; g++) {
        const group *from = &p->groups.items[g];
        efc_block *block = add_block(p, SMAP_SECTION_CODE + target, from->rank, from->stage);
        block->lead_count = from->lead_count;
        for (size_t s = 0; s < from->shaders.count; s++) {
            efc_blob code = from->target_masks.items[s] >> target & 1 ? from->shaders.items[s]->code[target]
                                                                      : (efc_blob){0};
            uint32_t number = (uint32_t)(g << SMAP_GROUP_BITS | s);
            uint32_t owner = code.size ? efc_table_add(&owners, code.hash, number) : SMAP_NONE;
            efc_encode_number(&block->notes, owner == number ? code.size : 0);
            if (owner != number)
                efc_encode_number(&block->notes, owner + 1);
            efc_block_member member = {0};
            if (owner == number)
                member.blob = code;
            EFC_PUSH(block->members, member);
        }
    }
    efc_table_free(&owners);
}

/* Its members are a table for each target, then the distinct forms that the tables number from 1. */
static void add_reflection_block(packer *p, const group *from)
{
    efc_block *block = add_block(p, SMAP_SECTION_REFLECTION, from->rank, from->stage);
    size_t count = from->shaders.count;
    efc_encode_number(&block->notes, (uint32_t)count);
    efc_encode_number(&block->notes, SMAP_TARGET_COUNT);
    for (int t = 0; t < SMAP_TARGET_COUNT; t++)
        EFC_PUSH(block->members, (efc_block_member){0});
    efc_table forms = {0};
    for (int t = 0; t < SMAP_TARGET_COUNT; t++) {
        char table[2 * SMAP_GROUP_SIZE] = {0};
        for (size_t s = 0; s < count; s++) {
            efc_blob blob = from->shaders.items[s]->reflection[t];
            if (!(from->target_masks.items[s] >> t & 1) || blob.size == 0)
                continue;
            uint32_t fresh = (uint32_t)forms.count + 1, form = efc_table_add(&forms, blob.hash, fresh);
            if (form == fresh)
                EFC_PUSH(block->members, (efc_block_member){blob, NULL});
            table[s] = (char)form;
            table[count + s] = (char)(form >> 8);
        }
        if (p->target_mask >> t & 1)
            block->members.items[t] = resident(p, (efc_str){table, 2 * count});
    }
    efc_table_free(&forms);
}

/* ---- Effects and materials ---- */

static bool add_record(packer *p, efc_block *block, smap_layout_id layout, const void *record,
                       const char *name)
{
    efc_buf bytes = {0};
    efc_encode_record(&bytes, layout, record);
    bool fits = check_size(p, bytes.size, "the description of", name);
    if (fits)
        EFC_PUSH(block->members, resident(p, efc_buf_str(&bytes)));
    efc_buf_free(&bytes);
    return fits;
}

/* An index names groups by their place in the block's notes, so only those change when groups are renumbered.
 */
static void localise(uint32_t *numbers, uint32_t count, efc_table *places, efc_buf *notes)
{
    for (uint32_t s = 0; s < count; s++) {
        if (numbers[s] == SMAP_NONE)
            continue;
        uint32_t group_number = numbers[s] >> SMAP_GROUP_BITS, fresh = (uint32_t)places->count;
        uint32_t place = efc_table_add(places, (efc_hash){group_number, 0}, fresh);
        if (place == fresh)
            efc_encode_number(notes, group_number);
        numbers[s] = place << SMAP_GROUP_BITS | numbers[s] % SMAP_GROUP_SIZE;
    }
}

static bool add_effect(packer *p, uint32_t e)
{
    const efc_pack_effect *from = &p->input->effects[e];
    smap_effect effect = *from->description;
    efc_block *block = add_block(p, SMAP_SECTION_EFFECTS, rank_of(effect.name, 0), 0);
    efc_arena arena = {0};
    efc_table places = {0};
    efc_buf bytes = {0};
    smap_pass *passes = EFC_NEW(&arena, smap_pass, effect.pass_count);
    efc_str *indices = EFC_NEW(&arena, efc_str, effect.pass_count);
    bool fits = true;
    for (uint32_t i = 0; i < effect.pass_count; i++) {
        passes[i] = effect.passes[i];
        localise(p->numbers[e][i], from->passes[i].shader_count, &places, &block->notes);
        efc_buf_truncate(&bytes, 0);
        fits &= efc_index_encode(&bytes, &from->passes[i], passes[i].stage_mask, p->numbers[e][i]);
        indices[i] = (efc_str){efc_arena_copy(&arena, bytes.data, bytes.size), bytes.size};
        passes[i].index = (const void *)&indices[i];
    }
    effect.passes = passes;
    fits = fits ? add_record(p, block, SMAP_LAYOUT_EFFECT, &effect, effect.name)
                : efc_fail(p->diags, NULL, "the variant index of effect '%s' is too large", effect.name);
    efc_buf_free(&bytes);
    efc_table_free(&places);
    efc_arena_free(&arena);
    return fits;
}

typedef struct name {
    const char *text;
    uint32_t owner;
    bool is_alias;
} name;

typedef EFC_VEC(name) names;

static int compare_names(const void *a, const void *b)
{
    const name *left = a, *right = b;
    int order = strcmp(left->text, right->text);
    return order ? order : left->is_alias - right->is_alias;
}

/* A name beats an alias, and an alias that two effects have finds neither. */
static void add_names(packer *p, smap_section_id section, names list)
{
    efc_sort(list.items, list.count, sizeof(name), compare_names);
    for (size_t first = 0, end; first < list.count; first = end) {
        const name *entry = &list.items[first];
        bool ambiguous = false;
        for (end = first + 1; end < list.count && strcmp(list.items[end].text, entry->text) == 0; end++)
            ambiguous |= entry->is_alias && list.items[end].owner != entry->owner;
        if (ambiguous)
            continue;
        efc_block *block = add_block(p, section, 0, 0);
        efc_encode_number(&block->stored, entry->owner);
        efc_buf_puts(&block->stored, entry->text);
        block->head_size = block->stored.size;
    }
}

static bool add_effects(packer *p)
{
    names list = {0};
    for (uint32_t e = 0; e < p->input->effect_count; e++) {
        const smap_effect *effect = p->input->effects[e].description;
        if (!add_effect(p, e))
            return false;
        EFC_ARENA_PUSH(&p->arena, list, (name){effect->name, e, false});
        for (uint32_t a = 0; a < effect->alias_count; a++)
            EFC_ARENA_PUSH(&p->arena, list, (name){effect->aliases[a], e, true});
    }
    add_names(p, SMAP_SECTION_EFFECT_NAMES, list);
    return true;
}

static bool add_materials(packer *p)
{
    names list = {0};
    for (uint32_t m = 0; m < p->input->material_count; m++) {
        const smap_material *material = &p->input->materials[m];
        efc_block *block = add_block(p, SMAP_SECTION_MATERIALS, rank_of(material->name, 0), 0);
        if (!add_record(p, block, SMAP_LAYOUT_MATERIAL, material, material->name))
            return false;
        EFC_ARENA_PUSH(&p->arena, list, (name){material->name, m, false});
    }
    add_names(p, SMAP_SECTION_MATERIAL_NAMES, list);
    return true;
}

static bool fill_sections(packer *p)
{
    if (!place_shaders(p) || !add_effects(p) || !add_materials(p))
        return false;
    for (size_t g = 0; g < p->groups.count; g++)
        add_reflection_block(p, &p->groups.items[g]);
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        if (p->target_mask >> target & 1)
            add_code_blocks(p, target);
    return efc_sections_compress(p->sections, p->input, p->diags);
}

bool efc_pack(const efc_pack_input *input, efc_buf *archive, efc_diags *diags)
{
    packer p = {.input = input, .diags = diags};
    bool done = fill_sections(&p);
    smap_info info = {
        .target_mask = p.target_mask, .clip_space = input->clip_space, .matrix_rules = input->matrix_rules};
    if (done && (p.groups.count > SMAP_MAX_GROUPS || !efc_container_write(archive, p.sections, info)))
        done =
            efc_fail(diags, NULL, "the archive would be larger than 4 GiB; build the effects into several");
    for (int id = 0; id < SMAP_SECTION_COUNT; id++)
        efc_section_free(&p.sections[id]);
    efc_table_free(&p.shader_numbers);
    efc_arena_free(&p.arena);
    return done;
}
