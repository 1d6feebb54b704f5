/* Each effect, material, shader and reflection is printed as soon as it is known, on a line of its own. */
#include "inspect/archive_json.h"

#include "base/json_write.h"
#include "inspect/describe.h"

#include <stdlib.h>

/* A pass with more variants has only its index. */
enum { LISTED_VARIANTS = 4096 };

typedef struct document {
    efc_archive *archive;
    uint32_t target_mask;
    efc_code_hook *hook;
    void *user;
    efc_table shader_places;
    efc_buf shaders;
} document;

/* Takes the item over. */
static void put_item(efc_buf *out, size_t place, cJSON *item)
{
    char *text = cJSON_PrintUnformatted(item);
    efc_buf_puts(out, place ? ",\n" : "\n");
    efc_buf_puts(out, text ? text : "null");
    cJSON_free(text);
    cJSON_Delete(item);
}

/* Lists those of the pass's shaders that are new. It takes a target at a time, as they are stored. */
static void list_shaders(document *d, const smap_pass *pass, const efc_pass_space *space)
{
    size_t first = d->shader_places.count;
    cJSON **objects = efc_alloc(space->shaders.count, sizeof(cJSON *));
    for (size_t s = 0; s < space->shaders.count; s++) {
        uint32_t fresh = (uint32_t)d->shader_places.count;
        if (efc_table_add(&d->shader_places, (efc_hash){space->shaders.items[s].shader, 0}, fresh) == fresh) {
            objects[s] = cJSON_CreateObject();
            cJSON_AddStringToObject(objects[s], "stage", smap_stage_name(space->shaders.items[s].stage));
            for (int t = 0; t < SMAP_TARGET_COUNT; t++) {
                if (!((pass->target_mask & d->target_mask) >> t & 1))
                    continue;
                cJSON *code = cJSON_AddObjectToObject(objects[s], smap_target_name(t));
                efc_json_add_whole(code, "size",
                                   efc_archive_code_size(d->archive, space->shaders.items[s].shader, t));
                efc_json_add_whole(code, "reflection",
                                   efc_archive_form(d->archive, space->shaders.items[s].shader, t));
            }
        }
    }
    for (int t = 0; d->hook && t < SMAP_TARGET_COUNT; t++)
        for (size_t s = 0; s < space->shaders.count; s++)
            if (objects[s] && cJSON_HasObjectItem(objects[s], smap_target_name(t)))
                d->hook(d->user, cJSON_GetObjectItem(objects[s], smap_target_name(t)),
                        space->shaders.items[s], t);
    for (size_t s = 0; s < space->shaders.count; s++)
        if (objects[s])
            put_item(&d->shaders, first++, objects[s]);
    free((void *)objects);
}

static cJSON *shader_place(const document *d, smap_shader shader)
{
    return efc_json_whole(efc_table_get(&d->shader_places, (efc_hash){shader, 0}));
}

static cJSON *index_step(const document *d, const efc_pass_space *space, cJSON *nodes, efc_table *places,
                         efc_ref ref)
{
    if (efc_ref_is_constant(ref))
        return ref ? shader_place(d, space->shaders.items[ref - 1].shader) : cJSON_CreateNull();
    uint32_t fresh = (uint32_t)places->count, place = efc_table_add(places, (efc_hash){ref, 0}, fresh);
    if (place == fresh) {
        uint32_t axis = efc_diagram_axis(&space->diagram, ref);
        cJSON *node = efc_json_add_object(nodes);
        efc_json_add_whole(node, "axis", axis);
        cJSON *next = cJSON_AddArrayToObject(node, "next");
        for (uint32_t m = 0; m < space->diagram.member_counts[axis]; m++)
            cJSON_AddItemToArray(
                next, index_step(d, space, nodes, places, efc_diagram_child(&space->diagram, ref, axis, m)));
    }
    return cJSON_CreateNumber(-1.0 - place);
}

static void add_variants(const document *d, cJSON *list, const smap_pass *pass)
{
    smap_key key;
    smap_variant variant;
    for (uint64_t n = 0;
         smap_variant_key(pass, n, &key) == SMAP_OK && smap_variant_find(pass, key, &variant) == SMAP_OK;
         n++) {
        cJSON *item = efc_json_add_object(list), *keywords = cJSON_AddArrayToObject(item, "keywords");
        efc_choice choice = efc_choice_of_key(pass, key);
        for (uint32_t a = 0; a < pass->axis_count; a++)
            if (*pass->axes[a].keywords[choice.member[a]])
                cJSON_AddItemToArray(keywords,
                                     cJSON_CreateStringReference(pass->axes[a].keywords[choice.member[a]]));
        for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
            if (variant.shaders[stage] != SMAP_NONE)
                cJSON_AddItemToObjectCS(item, smap_stage_name(stage),
                                        shader_place(d, variant.shaders[stage]));
    }
}

static cJSON *describe_whole_pass(document *d, const smap_pass *pass)
{
    cJSON *object = efc_describe_pass(pass);
    efc_pass_space space = efc_archive_space(d->archive, pass);
    list_shaders(d, pass, &space);
    efc_json_add_whole(object, "variantCount", pass->variant_count);
    efc_json_add_whole(object, "shaderCount", space.shaders.count);
    if (pass->variant_count <= LISTED_VARIANTS)
        add_variants(d, cJSON_AddArrayToObject(object, "variants"), pass);
    cJSON *index = cJSON_AddObjectToObject(object, "index"), *nodes = cJSON_AddArrayToObject(index, "nodes");
    efc_table places = {0};
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        if (pass->stage_mask >> stage & 1)
            cJSON_AddItemToObject(index, smap_stage_name(stage),
                                  index_step(d, &space, nodes, &places, space.stages[stage]));
    efc_table_free(&places);
    efc_pass_space_free(&space);
    return object;
}

/* Leaves the document's object open. */
static void put_summary(efc_buf *out, const efc_archive *archive)
{
    char hash[EFC_HASH_TEXT_SIZE];
    efc_hash_format((efc_hash){archive->info.hash.low, archive->info.hash.high}, hash);
    cJSON *object = efc_describe_info(&archive->info);
    cJSON_AddStringToObject(object, "hash", hash);
    efc_archive_sizes sizes = efc_archive_measure(archive);
    cJSON *bytes = cJSON_AddObjectToObject(object, "sizes");
    efc_json_add_whole(bytes, "total", archive->info.size);
    efc_json_add_whole(bytes, "effects", sizes.effects);
    efc_json_add_whole(bytes, "materials", sizes.materials);
    efc_json_add_whole(bytes, "reflection", sizes.reflection);
    for (int t = 0; t < SMAP_TARGET_COUNT; t++)
        if (archive->info.target_mask >> t & 1)
            efc_json_add_whole(bytes, smap_target_name(t), sizes.code[t]);
    char *text = cJSON_PrintUnformatted(object);
    efc_buf_append(out, text, text ? strlen(text) - 1 : 0);
    cJSON_free(text);
    cJSON_Delete(object);
}

void efc_archive_json(efc_buf *out, efc_archive *archive, uint32_t target_mask, efc_code_hook *hook,
                      void *user)
{
    document d = {.archive = archive, .target_mask = target_mask, .hook = hook, .user = user};
    put_summary(out, archive);
    efc_buf_puts(out, ",\n\"effects\":[");
    const smap_effect *effect;
    for (uint32_t e = 0; e < archive->info.effect_count && (effect = efc_archive_effect(archive, e)); e++) {
        cJSON *object = efc_describe_effect(effect), *passes = cJSON_AddArrayToObject(object, "passes");
        for (uint32_t p = 0; p < effect->pass_count; p++)
            cJSON_AddItemToArray(passes, describe_whole_pass(&d, &effect->passes[p]));
        put_item(out, e, object);
        smap_free(archive->map, effect);
    }
    efc_buf_puts(out, "],\n\"materials\":[");
    const smap_material *material;
    for (uint32_t m = 0; m < archive->info.material_count && (material = efc_archive_material(archive, m));
         m++) {
        put_item(out, m, efc_describe_material(material));
        smap_free(archive->map, material);
    }
    efc_buf_puts(out, "],\n\"shaders\":[");
    efc_buf_append(out, d.shaders.data, d.shaders.size);
    efc_buf_puts(out, "],\n\"reflections\":[");
    for (size_t f = 0; f < archive->forms.count; f++)
        put_item(out, f, efc_describe_reflection(archive->forms.items[f]));
    efc_buf_puts(out, "]}\n");
    efc_buf_free(&d.shaders);
    efc_table_free(&d.shader_places);
}
