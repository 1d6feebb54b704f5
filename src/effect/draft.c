#include "effect/draft.h"

#include "effect/macros.h"
#include "effect/paths.h"
#include "effect/states.h"

#include <stdlib.h>

#define EFFECT_KEYS                                                                                          \
    "shaderProperties textures defaultRenderQueue passes name editorInfo presets extends surface abstract "  \
    "version hideInEdtior $schema " EFC_RULE_KEYS
#define PASS_KEYS                                                                                            \
    "lightMode vs ps cs renderStates useMaterialRenderStates " EFC_RULE_KEYS " vsEntry psEntry csEntry "     \
    "vsDefines psDefines csDefines targets variants remove"

enum { DEFAULT_QUEUE = 2000, MOST_PASSES = 256, LONGEST_CHAIN = 16 };

bool efc_is_compiled_effect(const cJSON *root)
{
    const cJSON *pass = efc_json_first(efc_json_get(root, "passes"));
    return efc_json_get(pass, "macros") && cJSON_IsObject(efc_json_get(pass, "variants")) &&
           !efc_json_get(pass, "vs");
}

/* ---- Passes ---- */

static void read_stage(efc_document *doc, const cJSON *pass, smap_stage which, efc_stage *stage)
{
    static const char *const define_keys[SMAP_STAGE_COUNT] = {"vsDefines", "psDefines", "csDefines"};
    const cJSON *node = efc_json_get(pass, smap_stage_name(which)), *path = node;
    const cJSON *entry = efc_json_get(pass, efc_entry_keys[which]),
                *defines = efc_json_get(pass, define_keys[which]);
    if (cJSON_IsObject(node)) {
        efc_json_object(doc, node, "path entry defines");
        path = stage->path ? efc_json_get(node, "path") : efc_json_require(doc, node, "path");
        if (entry && efc_json_get(node, "entry"))
            efc_document_error(doc, entry, "the stage's object names an entry point too; give only one");
        entry = entry ? entry : efc_json_get(node, "entry");
        efc_json_defines(doc, efc_json_get(node, "defines"), &stage->defines);
    }
    if (path) {
        stage->path = efc_json_shader_path(doc, path);
        stage->at = efc_document_locate(doc, path);
    }
    if (entry)
        stage->entry = efc_json_entry(doc, entry);
    efc_json_defines(doc, defines, &stage->defines);
    if (!node && !stage->path && (entry || defines))
        efc_document_warn(doc, entry ? entry : defines, "this is ignored, since the pass has no \"%s\"",
                          smap_stage_name(which));
}

/* A keyword set is "A,B" or ["A", "B"]. */
static void read_keyword_set(efc_document *doc, const cJSON *set, efc_draft_pass *pass)
{
    efc_buf text = {0};
    for (const cJSON *item = efc_json_first(set); item; item = efc_json_next(set, item)) {
        if (cJSON_IsString(item))
            efc_buf_printf(&text, "%s,", item->valuestring);
        else
            efc_json_expected(doc, item, "a keyword, in quotes");
    }
    efc_arena *arena = doc->reading->arena;
    EFC_ARENA_PUSH(arena, pass->listed,
                   (efc_phrase){efc_arena_copy(arena, text.data, text.size), efc_document_locate(doc, set)});
    efc_buf_free(&text);
}

static void read_pass(efc_document *doc, const cJSON *node, efc_draft_pass *pass)
{
    pass->at = efc_document_locate(doc, node);
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        read_stage(doc, node, (smap_stage)stage, &pass->stages[stage]);
    efc_json_rules(doc, node, &pass->rules);
    efc_json_targets(doc, efc_json_get(node, "targets"), &pass->description.target_mask);
    efc_json_bool(doc, efc_json_get(node, "useMaterialRenderStates"),
                  &pass->description.use_material_render_states);
    efc_json_render_states(doc, efc_json_get(node, "renderStates"), EFC_NAMES_ONLY,
                           &pass->description.states);

    const cJSON *sets = efc_json_get(node, "variants");
    if (sets) {
        pass->has_list = true;
        pass->listed = (efc_phrases){0};
    }
    for (const cJSON *set = efc_json_first(sets); set; set = efc_json_next(sets, set))
        read_keyword_set(doc, set, pass);

    /* A stage whose file is missing has been reported, and has a place. */
    bool vs = pass->stages[SMAP_STAGE_VS].at.file, ps = pass->stages[SMAP_STAGE_PS].at.file;
    bool cs = pass->stages[SMAP_STAGE_CS].at.file;
    if (cs && (vs || ps))
        efc_document_error(doc, node, "a pass with \"cs\" cannot also have \"vs\" or \"ps\"");
    else if (!cs && !vs)
        efc_document_error(doc, node,
                           "this pass needs \"vs\", the path of its vertex shader, or else \"cs\"");
}

/* Changes or removes those of the first *inherited passes that have the light mode. */
static bool amend_passes(efc_document *doc, const cJSON *node, const char *light_mode, efc_draft *draft,
                         size_t *inherited)
{
    bool remove = false, found = false;
    const cJSON *removal = efc_json_get(node, "remove");
    efc_json_bool(doc, removal, &remove);
    for (size_t i = *inherited; i-- > 0;) {
        efc_draft_pass *pass = &draft->passes.items[i];
        if (strcmp(pass->description.light_mode, light_mode) != 0)
            continue;
        found = true;
        if (remove) {
            memmove(pass, pass + 1, (--draft->passes.count - i) * sizeof *pass);
            --*inherited;
        } else {
            read_pass(doc, node, pass);
        }
    }
    if (remove && !found)
        efc_document_error(doc, removal, "there is no inherited pass of light mode \"%s\" to remove",
                           light_mode);
    return found || remove;
}

static void read_passes(efc_document *doc, const cJSON *list, efc_draft *draft)
{
    size_t inherited = draft->passes.count;
    if (inherited + (size_t)cJSON_GetArraySize(list) > MOST_PASSES) {
        efc_document_error(doc, list, "there are more passes than the limit of %d", MOST_PASSES);
        return;
    }
    for (const cJSON *node = efc_json_first(list); node; node = efc_json_next(list, node)) {
        if (!efc_json_object(doc, node, PASS_KEYS))
            continue;
        const char *light_mode = efc_json_text(doc, efc_json_get(node, "lightMode"));
        light_mode = light_mode ? light_mode : "ForwardBase";
        if (amend_passes(doc, node, light_mode, draft, &inherited))
            continue;
        efc_draft_pass pass = {.description = {.light_mode = light_mode,
                                               .target_mask = UINT32_MAX,
                                               .use_material_render_states = true,
                                               .states = efc_default_render_states()}};
        read_pass(doc, node, &pass);
        EFC_ARENA_PUSH(doc->reading->arena, draft->passes, pass);
    }
}

/* ---- Effects ---- */

/* Applies one file on top of those that it extends. */
static void read_layer(efc_document *doc, efc_draft *draft)
{
    const cJSON *root = doc->root, *surface = efc_json_get(root, "surface");
    efc_json_parameters(doc, root, &draft->parameters);
    int64_t queue;
    if (efc_json_integer(doc, efc_json_get(root, "defaultRenderQueue"), INT32_MIN, INT32_MAX, &queue))
        draft->render_queue = (int32_t)queue;
    if (surface)
        draft->surface = efc_json_shader_path(doc, surface);
    for (const cJSON *preset = efc_json_members(doc, efc_json_bounded(doc, root, "presets")); preset;
         preset = preset->next)
        EFC_ARENA_PUSH(doc->reading->arena, draft->presets, (efc_excerpt){doc, preset});

    efc_json_rules(doc, root, &draft->rules);
    for (size_t i = 0; i < draft->passes.count && efc_json_first(efc_json_get(root, "vertexFactories")); i++)
        draft->passes.items[i].rules.factories = (efc_factories){0};
    read_passes(doc, efc_json_get(root, "passes"), draft);
}

static efc_document *load_template(efc_reading *reading, const char *path, efc_templates *templates)
{
    uint32_t index =
        efc_table_add(&templates->by_path, efc_hash_string(path), (uint32_t)templates->list.count);
    if (index == templates->list.count) {
        efc_document *doc = efc_alloc(1, sizeof *doc);
        EFC_PUSH(templates->list, doc);
        efc_document_load(doc, reading, path);
    }
    return templates->list.items[index];
}

static bool read_chain(efc_document *doc, efc_draft *draft, efc_templates *templates, int depth)
{
    if (doc->failed)
        return false;
    efc_json_object(doc, doc->root, EFFECT_KEYS);
    const cJSON *extends = efc_json_get(doc->root, "extends");
    if (extends) {
        if (depth == LONGEST_CHAIN)
            return efc_document_error(
                doc, extends, "\"extends\" goes in a circle, or deeper than the limit of %d", LONGEST_CHAIN);
        const char *path = efc_json_effect_path(doc, extends);
        if (!path || !read_chain(load_template(doc->reading, path, templates), draft, templates, depth + 1))
            return false;
    }
    read_layer(doc, draft);
    return !doc->failed;
}

bool efc_draft_read(efc_draft *draft, efc_document *doc, efc_templates *templates)
{
    *draft = (efc_draft){.render_queue = DEFAULT_QUEUE};
    bool sound = read_chain(doc, draft, templates, 0);
    const cJSON *name = efc_json_get(doc->root, "name"), *passes = efc_json_get(doc->root, "passes");
    if (name && !(cJSON_IsString(name) && !*name->valuestring))
        draft->alias = (efc_phrase){efc_json_text(doc, name), efc_document_locate(doc, name)};
    efc_json_bool(doc, efc_json_get(doc->root, "abstract"), &draft->is_abstract);
    if (sound && !draft->passes.count && !draft->is_abstract)
        efc_document_error(doc, passes ? passes : doc->root,
                           "an effect needs \"passes\", with at least one pass");
    return sound && !doc->failed;
}

void efc_templates_free(efc_templates *templates)
{
    for (size_t i = 0; i < templates->list.count; i++) {
        efc_document_free(templates->list.items[i]);
        free(templates->list.items[i]);
    }
    free(templates->list.items);
    efc_table_free(&templates->by_path);
}
