/* Checking a whole archive. The content hash finds any damage; decoding finds a faulty writer's work. */
#include "internal.h"

typedef struct verifier {
    const smap_archive *map;
    smap_reader *reader;
    void *code;
    size_t capacity;
} verifier;

static smap_result verify_code(verifier *v, smap_shader shader, smap_target target)
{
    size_t size;
    smap_result result = smap_code_size(v->map, shader, target, &size);
    if (result != SMAP_OK)
        return result;
    if (size > v->capacity) {
        smap_release(v->map, v->code);
        v->code = smap_allocate(v->map, size);
        v->capacity = v->code ? size : 0;
    }
    return v->code ? smap_reader_fetch(v->reader, shader, target, v->code, size, NULL)
                   : SMAP_ERROR_OUT_OF_MEMORY;
}

static smap_result verify_reflection(verifier *v, smap_shader shader, smap_target target)
{
    size_t size;
    const smap_reflection *reflection;
    smap_result result = smap_reader_reflect(v->reader, shader, target, &reflection);
    smap_free(v->map, reflection);
    bool has_code = smap_code_size(v->map, shader, target, &size) == SMAP_OK;
    return has_code && (result == SMAP_ERROR_NOT_FOUND || result == SMAP_ERROR_TARGET_NOT_BUILT)
               ? SMAP_ERROR_CORRUPT
               : result;
}

/* Takes a target at a time, so that the reader decodes each part once. */
static smap_result verify_group(verifier *v, uint32_t group,
                                smap_result (*verify)(verifier *, smap_shader, smap_target))
{
    for (int target = 0; target < SMAP_TARGET_COUNT; target++) {
        smap_result result = v->map->info.target_mask >> target & 1 ? SMAP_OK : SMAP_ERROR_NOT_FOUND;
        for (uint32_t m = 0; m < SMAP_GROUP_SIZE && result != SMAP_ERROR_NOT_FOUND; m++) {
            result = verify(v, group << SMAP_GROUP_BITS | m, (smap_target)target);
            if (result == SMAP_ERROR_CORRUPT || result == SMAP_ERROR_OUT_OF_MEMORY)
                return result;
        }
    }
    return SMAP_OK;
}

static bool has_code(const smap_archive *map, const smap_pass *pass, uint32_t ref)
{
    size_t size;
    for (int target = 0; ref && !(ref & SMAP_NODE) && target < SMAP_TARGET_COUNT; target++)
        if (pass->target_mask >> target & 1 &&
            smap_code_size(map, ref - 1, (smap_target)target, &size) != SMAP_OK)
            return false;
    return true;
}

/* Whether every shader that the pass names has code for the pass's targets. */
static bool pass_has_code(const smap_archive *map, const smap_pass *pass)
{
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++) {
        const smap_diagram *diagram = &pass->index->diagrams[stage];
        for (uint32_t n = 0; n < diagram->node_count; n++) {
            const uint32_t *node = diagram->words + diagram->nodes[n];
            for (uint32_t m = 0; m < pass->axes[node[SMAP_NODE_AXIS]].keyword_count; m++)
                if (!has_code(map, pass, node[SMAP_NODE_CHILDREN + m]))
                    return false;
        }
        if (!has_code(map, pass, diagram->root))
            return false;
    }
    return true;
}

static bool effect_is_whole(const smap_archive *map, const smap_effect *effect, uint32_t number)
{
    uint32_t found;
    for (uint32_t p = 0; p < effect->pass_count; p++)
        if (!pass_has_code(map, &effect->passes[p]))
            return false;
    return smap_effect_find(map, effect->name, &found) == SMAP_OK && found == number;
}

static bool material_is_whole(const smap_archive *map, const smap_material *material, uint32_t number)
{
    uint32_t found;
    return smap_material_find(map, material->name, &found) == SMAP_OK && found == number;
}

static smap_result verify_records(verifier *v, smap_section_id section)
{
    smap_result result = SMAP_OK;
    for (uint32_t i = 0; result == SMAP_OK && i < v->map->sections[section].count; i++) {
        const void *record;
        result = smap_record_load(v->reader, section, i, &record);
        if (record && !(section == SMAP_SECTION_EFFECTS ? effect_is_whole(v->map, record, i)
                                                        : material_is_whole(v->map, record, i)))
            result = SMAP_ERROR_CORRUPT;
        smap_free(v->map, record);
    }
    return result;
}

smap_result smap_verify(const smap_archive *map)
{
    smap_hash hash = smap_hash_of(map->data + SMAP_AT_SIZE, (size_t)map->info.size - SMAP_AT_SIZE);
    if (hash.low != map->info.hash.low || hash.high != map->info.hash.high)
        return SMAP_ERROR_CORRUPT;
    verifier v = {.map = map};
    smap_result result = smap_reader_open(map, &v.reader);
    if (result == SMAP_OK)
        result = verify_records(&v, SMAP_SECTION_EFFECTS);
    if (result == SMAP_OK)
        result = verify_records(&v, SMAP_SECTION_MATERIALS);
    for (uint32_t g = 0; result == SMAP_OK && g < map->sections[SMAP_SECTION_REFLECTION].count; g++)
        if ((result = verify_group(&v, g, verify_code)) == SMAP_OK)
            result = verify_group(&v, g, verify_reflection);
    smap_release(map, v.code);
    smap_reader_close(v.reader);
    return result;
}
