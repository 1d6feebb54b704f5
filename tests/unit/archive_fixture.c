#include "archive_fixture.h"

#include "pack/encode.h"
#include "pack/unpack.h"

#include <setjmp.h>
#include <stdatomic.h>
#include <stdlib.h>

#include <cmocka.h>

static const smap_property properties[] = {
    {"_Color", NULL, (const float[]){1, 0.5F, -0.25F, 1e-20F}, 4},
    {"_Glow", "A0_1", (const float[]){0}, 1},
};
static const smap_texture textures[] = {
    {"_MainTex",
     "white",
     SMAP_DIMENSION_2D,
     {SMAP_FILTER_TRILINEAR, SMAP_WRAP_CLAMP, SMAP_WRAP_MIRROR, false, 0}},
    {"_Shadow", NULL, SMAP_DIMENSION_CUBE, {SMAP_FILTER_POINT, 0, 0, true, SMAP_COMPARE_GEQUAL}},
};
static const smap_keyword_setting settings[] = {{"A0_1", true}, {"LEVEL=2", false}};

#define STATES                                                                                               \
    {                                                                                                        \
        {                                                                                                    \
            [SMAP_STATE_BLEND_ON] = 1, [SMAP_STATE_BLEND_DST] = SMAP_BLEND_ONE_MINUS_SRC_ALPHA,              \
            [SMAP_STATE_DEPTH_BIAS] = -1.5F, [SMAP_STATE_STENCIL_READ_MASK] = 255,                           \
            [SMAP_STATE_PRIMITIVE_TYPE] = SMAP_PRIMITIVE_POINTS                                              \
        }                                                                                                    \
    }

const smap_render_states sample_states = STATES;
const smap_material sample_materials[2] = {
    {"glass", "lit", properties, 2, textures, 2, settings, 2, 1U << SMAP_STATE_BLEND_ON, STATES, true, -3000,
     SMAP_SORT_BY_DEPTH, true},
    {.name = "plain", .effect = "lit"},
};
const smap_effect sample_description = {
    .render_queue = 2450,
    .properties = properties,
    .property_count = 2,
    .textures = textures,
    .texture_count = 2,
    .presets = sample_materials,
    .preset_count = 1,
};

uint64_t sample_random(uint64_t *state)
{
    uint64_t z = *state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

/* A line of text, or a SPIR-V instruction, that is particular to its seed. */
static void put_line(efc_buf *out, smap_target target, uint64_t seed)
{
    uint32_t a = (uint32_t)sample_random(&seed), b = (uint32_t)sample_random(&seed);
    if (target != SMAP_TARGET_SPIRV) {
        efc_buf_printf(out, "    %s _%x = mix(_%x, 0.5);\n%s", smap_target_name(target), a >> 16, b >> 16,
                       a % 4 ? "" : "}\n");
        return;
    }
    efc_write_u32(out, 3U << 16 | a % 400);
    efc_write_u32(out, a >> 20);
    efc_write_u32(out, b);
}

void sample_code(efc_buf *out, const sample_pass *pass, const efc_choice *choice, smap_stage stage,
                 smap_target target)
{
    uint64_t seed = efc_hash_string(pass->source).low + ((uint64_t)stage << 40), chosen = 0;
    efc_buf_truncate(out, 0);
    for (uint32_t i = 0; target == SMAP_TARGET_SPIRV && i < 5; i++)
        efc_write_u32(out, i ? i : 0x07230203);
    for (uint32_t i = 0; i < pass->filler_lines; i++)
        put_line(out, target, seed + 100000 + i % 50 * (i + 1));
    for (uint32_t a = 0; a < pass->axis_count; a++) {
        if (pass->stage_axes[stage] >> a & 1 && choice->member[a]) {
            put_line(out, target, seed + a * 100 + choice->member[a]);
            chosen += choice->member[a];
        }
    }
    /* Members disagree on the order of these. */
    for (uint32_t i = 0; i < 3; i++)
        put_line(out, target, seed - 1 - (i + chosen) % 3);
    if (pass->edit && stage == SMAP_STAGE_PS)
        put_line(out, target, efc_hash_string(pass->edit).low);
}

smap_reflection sample_reflection(const sample_pass *pass, const efc_choice *choice, smap_stage stage,
                                  smap_target target)
{
    static const smap_uniform members[] = {
        {"lights[1].color", "u_0", SMAP_SCALAR_FLOAT, 3, 4, 16, 12, 2, 64, 16, true, true},
        {"count", NULL, SMAP_SCALAR_UINT, 1, 1, 144, 140, 0, 0, 0, false, false},
    };
    static const smap_resource resources[] = {
        {"_MainTex",
         NULL,
         SMAP_RESOURCE_TEXTURE,
         true,
         1,
         300,
         2,
         SMAP_NONE,
         4,
         false,
         0,
         NULL,
         0,
         NULL,
         0,
         SMAP_DIMENSION_2D,
         SMAP_SCALAR_INT,
         true,
         true,
         true},
        {"$Globals", "Globals", SMAP_RESOURCE_UNIFORM_BLOCK, true, 0, 1, 0,     3,     0,    true, 160,
         members,    2,         (const uint8_t *)"\1\0\2",   3,    0, 0, false, false, false},
    };
    static const smap_sampler_pair pair = {"tex", 0, SMAP_NONE};
    static const smap_attribute attribute = {"TEXCOORD", "a_uv", 1, 5, SMAP_SCALAR_FLOAT, 2, true};
    static const smap_constant constant = {"TAPS", 7, SMAP_SCALAR_INT, 0xFFFFFFF0U};
    static const char *const extensions[] = {"GL_OES_standard_derivatives"};
    bool more = pass->axis_count && pass->stage_axes[stage] & 1 && choice->member[0];
    return (smap_reflection){target == SMAP_TARGET_MSL ? "main0" : "main",
                             resources,
                             more ? 2 : 1,
                             &pair,
                             1,
                             &attribute,
                             stage == SMAP_STAGE_VS,
                             &attribute,
                             stage == SMAP_STAGE_PS,
                             &constant,
                             1,
                             extensions,
                             1,
                             {8, 4, stage},
                             2,
                             more};
}

bool sample_is_built(const sample_pass *pass, const efc_choice *choice)
{
    for (uint32_t b = 0; b < pass->box_count; b++) {
        uint32_t a = 0;
        while (a < pass->axis_count && pass->boxes[b].members[a] >> choice->member[a] & 1)
            a++;
        if (a == pass->axis_count)
            return true;
    }
    return !pass->boxes;
}

/* ---- Packing ---- */

typedef struct store {
    efc_arena arena;
    efc_table places;
    efc_strings blobs;
    EFC_VEC(efc_diagram *) diagrams;
    atomic_size_t fetch_count;
    bool failing;
} store;

static efc_blob keep(store *s, efc_str bytes)
{
    efc_blob blob = {efc_hash_of(bytes), (uint32_t)bytes.size};
    if (efc_table_add(&s->places, blob.hash, (uint32_t)s->blobs.count) == s->blobs.count)
        EFC_ARENA_PUSH(&s->arena, s->blobs, efc_arena_copy(&s->arena, bytes.data, bytes.size));
    return blob;
}

static bool fetch(void *user, efc_blob blob, char *into)
{
    store *s = user;
    s->fetch_count++;
    memcpy(into, s->blobs.items[efc_table_get(&s->places, blob.hash)], blob.size);
    return !s->failing;
}

typedef struct stage_builder {
    store *store;
    const sample_pass *pass;
    efc_diagram *diagram;
    smap_stage stage;
    efc_choice choice;
    EFC_VEC(efc_pack_shader) shaders;
} stage_builder;

static efc_ref add_shader(stage_builder *b)
{
    efc_pack_shader shader = {0};
    efc_buf bytes = {0};
    for (int t = 0; t < SMAP_TARGET_COUNT; t++) {
        if (!(b->pass->target_mask >> t & 1))
            continue;
        sample_code(&bytes, b->pass, &b->choice, b->stage, t);
        shader.code[t] = keep(b->store, efc_buf_str(&bytes));
        smap_reflection reflection = sample_reflection(b->pass, &b->choice, b->stage, t);
        efc_buf_truncate(&bytes, 0);
        efc_reflection_encode(&bytes, &reflection);
        shader.reflection[t] = keep(b->store, efc_buf_str(&bytes));
    }
    efc_buf_free(&bytes);
    EFC_ARENA_PUSH(&b->store->arena, b->shaders, shader);
    return (efc_ref)b->shaders.count;
}

static efc_ref stage_from(stage_builder *b, uint32_t axis)
{
    if (axis == b->pass->axis_count)
        return add_shader(b);
    if (!(b->pass->stage_axes[b->stage] >> axis & 1))
        return stage_from(b, axis + 1);
    efc_ref children[EFC_MAX_MEMBERS];
    for (uint32_t m = 0; m < b->pass->member_counts[axis]; m++) {
        b->choice.member[axis] = (uint8_t)m;
        children[m] = stage_from(b, axis + 1);
    }
    return efc_diagram_node(b->diagram, axis, children);
}

static efc_pack_pass make_pass(store *s, const sample_pass *pass)
{
    efc_diagram *diagram = EFC_NEW(&s->arena, efc_diagram, 1);
    EFC_ARENA_PUSH(&s->arena, s->diagrams, diagram);
    diagram->axis_count = pass->axis_count;
    memcpy(diagram->member_counts, pass->member_counts, sizeof diagram->member_counts);
    efc_pack_pass made = {.diagram = diagram, .built = !pass->boxes};
    for (uint32_t b = 0; b < pass->box_count; b++)
        made.built = efc_diagram_select(diagram, efc_diagram_box(diagram, &pass->boxes[b]), 1, made.built);
    stage_builder builder = {.store = s, .pass = pass, .diagram = diagram};
    for (builder.stage = 0; builder.stage < SMAP_STAGE_COUNT; builder.stage++)
        if (pass->stage_mask >> builder.stage & 1)
            made.stages[builder.stage] = efc_diagram_select(diagram, made.built, stage_from(&builder, 0), 0);
    made.shaders = builder.shaders.items;
    made.shader_count = (uint32_t)builder.shaders.count;
    return made;
}

static smap_effect describe(efc_arena *arena, const sample_effect *from)
{
    static const efc_str no_index = {"", 0};
    smap_pass *passes = EFC_NEW(arena, smap_pass, from->pass_count);
    for (uint32_t p = 0; p < from->pass_count; p++) {
        const sample_pass *pass = &from->passes[p];
        smap_axis *axes = EFC_NEW(arena, smap_axis, pass->axis_count);
        for (uint32_t a = 0; a < pass->axis_count; a++) {
            const char **keywords = EFC_NEW(arena, const char *, pass->member_counts[a]);
            for (uint32_t m = 0; m < pass->member_counts[a]; m++)
                keywords[m] = m ? efc_arena_printf(arena, "A%u_%u", a, m) : "";
            axes[a] = (smap_axis){.keywords = keywords, .keyword_count = pass->member_counts[a]};
        }
        passes[p] =
            (smap_pass){"Forward", axes,   pass->axis_count, pass->stage_mask,       pass->target_mask,
                        0,         p == 0, sample_states,    (const void *)&no_index};
    }
    smap_effect effect = sample_description;
    effect.name = from->name;
    effect.aliases = &from->alias;
    effect.alias_count = from->alias != NULL;
    effect.passes = passes;
    effect.pass_count = from->pass_count;
    return effect;
}

efc_buf sample_pack(const sample_effect *effects, uint32_t count, sample_options options)
{
    store s = {.failing = options.fail_fetches};
    efc_pack_effect *packed = EFC_NEW(&s.arena, efc_pack_effect, count);
    smap_effect *descriptions = EFC_NEW(&s.arena, smap_effect, count);
    for (uint32_t e = 0; e < count; e++) {
        efc_pack_pass *passes = EFC_NEW(&s.arena, efc_pack_pass, effects[e].pass_count);
        for (uint32_t p = 0; p < effects[e].pass_count; p++)
            passes[p] = make_pass(&s, &effects[e].passes[p]);
        descriptions[e] = describe(&s.arena, &effects[e]);
        packed[e] = (efc_pack_effect){&descriptions[e], passes};
    }
    efc_pack_input input = {packed, count, sample_materials, 2,   SMAP_CLIP_NATIVE, SMAP_MATRIX_COLUMN,
                            fetch,  &s,    options.cache,    {0}, options.threads};
    efc_buf archive = {0};
    efc_diags diags = {0};
    if (!efc_pack(&input, &archive, &diags))
        efc_buf_free(&archive);
    assert_int_equal(diags.error_count, 0);
    if (options.fetch_count)
        *options.fetch_count = s.fetch_count;
    for (size_t i = 0; i < s.diagrams.count; i++)
        efc_diagram_free(s.diagrams.items[i]);
    efc_table_free(&s.places);
    efc_arena_free(&s.arena);
    return archive;
}

const sample_effect *sample_small_effects(void)
{
    enum {
        DRAW = 1 << SMAP_STAGE_VS | 1 << SMAP_STAGE_PS,
        SPIRV = 1 << SMAP_TARGET_SPIRV,
        MSL = 1 << SMAP_TARGET_MSL
    };
    static const efc_box pruned[] = {{{3, 1, 3}}, {{4, 1, 2}}};
    static const sample_pass lit[] = {
        {"lit", 3, {3, 1, 2}, {4, 5}, DRAW, SPIRV | MSL, 8, NULL, pruned, 2},
        {"lit", 1, {2}, {0, 1}, DRAW, MSL, 8, NULL, NULL, 0},
        {"unused", 1, {2}, {1, 1}, DRAW, MSL, 0, NULL, pruned, 0},
    };
    static const sample_pass glow = {"lit", 0, {0}, {0}, DRAW, SPIRV | MSL, 8, "glow", NULL, 0};
    static const sample_pass matte = {"lit", 0, {0}, {0}, DRAW, SPIRV | MSL, 8, "matte", NULL, 0};
    static const sample_pass sum = {"sum", 1, {2}, {0, 0, 1}, 1 << SMAP_STAGE_CS, SPIRV, 2, NULL, NULL, 0};
    static const sample_effect effects[SMALL_EFFECT_COUNT] = {{"fx/glow", NULL, &glow, 1},
                                                              {"lit", "System::Lit", lit, 3},
                                                              {"matte", NULL, &matte, 1},
                                                              {"sum", NULL, &sum, 1}};
    return effects;
}

/* ---- Comparing ---- */

static void assert_same_record(smap_layout_id layout, const void *actual, const void *expected)
{
    efc_buf a = {0}, b = {0};
    efc_encode_record(&a, layout, actual);
    efc_encode_record(&b, layout, expected);
    assert_true(efc_str_equal(efc_buf_str(&a), efc_buf_str(&b)));
    efc_buf_free(&a);
    efc_buf_free(&b);
}

static smap_result compare_shader(const smap_archive *map, smap_shader shader, const sample_pass *pass,
                                  const efc_choice *choice, smap_stage stage, smap_target target)
{
    size_t size;
    smap_result result = smap_code_size(map, shader, target, &size);
    if (result != SMAP_OK)
        return result;
    efc_buf expected = {0};
    sample_code(&expected, pass, choice, stage, target);
    assert_int_equal(size, expected.size + (target != SMAP_TARGET_SPIRV));
    char *code = efc_alloc(size, 1);
    smap_hash hash;
    if ((result = smap_code_fetch(map, shader, target, code, size, &hash)) == SMAP_OK) {
        assert_true(memcmp(code, expected.data, size) == 0);
        assert_true(efc_hash_equal((efc_hash){hash.low, hash.high}, efc_hash_of(efc_buf_str(&expected))));
    }
    free(code);
    efc_buf_free(&expected);

    const smap_reflection *reflection;
    if (result == SMAP_OK && (result = smap_reflection_load(map, shader, target, &reflection)) == SMAP_OK) {
        smap_reflection wanted = sample_reflection(pass, choice, stage, target);
        assert_same_record(SMAP_LAYOUT_REFLECTION, reflection, &wanted);
        smap_free(map, reflection);
    }
    return result;
}

static smap_result compare_pass(const smap_archive *map, const smap_pass *pass, const sample_pass *from)
{
    smap_result result = SMAP_OK;
    for (uint64_t n = 0; n < pass->variant_count && result == SMAP_OK; n++) {
        smap_key key;
        smap_variant variant;
        assert_int_equal(smap_variant_key(pass, n, &key), SMAP_OK);
        assert_int_equal(smap_variant_find(pass, key, &variant), SMAP_OK);
        efc_choice choice = efc_choice_of_key(pass, key);
        assert_true(sample_is_built(from, &choice));
        for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++) {
            assert_int_equal(variant.shaders[stage] != SMAP_NONE, from->stage_mask >> stage & 1);
            for (int t = 0; t < SMAP_TARGET_COUNT && result == SMAP_OK; t++)
                if (from->stage_mask >> stage & from->target_mask >> t & 1)
                    result = compare_shader(map, variant.shaders[stage], from, &choice, stage, t);
        }
    }
    return result;
}

static smap_result compare_effect(const smap_archive *map, const sample_effect *from, uint32_t number)
{
    uint32_t found;
    const smap_effect *effect;
    smap_result result = smap_effect_find(map, from->name, &found);
    if (result != SMAP_OK || (result = smap_effect_load(map, found, &effect)) != SMAP_OK)
        return result;
    assert_int_equal(found, number);
    efc_arena arena = {0};
    smap_effect expected = describe(&arena, from), actual = *effect;
    assert_int_equal(actual.pass_count, expected.pass_count);
    smap_pass *passes = efc_arena_copy(&arena, actual.passes, actual.pass_count * sizeof *passes);
    for (uint32_t p = 0; p < actual.pass_count; p++)
        passes[p].index = expected.passes[p].index;
    actual.passes = passes;
    assert_same_record(SMAP_LAYOUT_EFFECT, &actual, &expected);
    efc_arena_free(&arena);
    for (uint32_t p = 0; p < effect->pass_count && result == SMAP_OK; p++)
        result = compare_pass(map, &effect->passes[p], &from->passes[p]);
    smap_free(map, effect);
    return result;
}

smap_result sample_compare(const smap_archive *map, const sample_effect *effects, uint32_t count)
{
    smap_result result = SMAP_OK;
    assert_int_equal(smap_get_info(map).effect_count, count);
    for (uint32_t e = 0; e < count && result == SMAP_OK; e++)
        result = compare_effect(map, &effects[e], e);
    for (uint32_t m = 0; m < EFC_COUNT(sample_materials) && result == SMAP_OK; m++) {
        uint32_t found;
        const smap_material *material;
        if ((result = smap_material_find(map, sample_materials[m].name, &found)) == SMAP_OK &&
            (result = smap_material_load(map, found, &material)) == SMAP_OK) {
            assert_same_record(SMAP_LAYOUT_MATERIAL, material, &sample_materials[m]);
            smap_free(map, material);
        }
    }
    return result;
}
