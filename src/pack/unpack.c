#include "pack/unpack.h"

#include "pack/pack.h"
#include "shadermap/internal.h"

#include <errno.h>
#include <stdlib.h>

bool efc_archive_check(efc_archive *archive, smap_result result)
{
    if (result != SMAP_OK && !archive->failed)
        archive->failed = !efc_fail(archive->diags, archive->path, "%s", smap_result_string(result));
    return !archive->failed;
}

static bool is_source(const char *path)
{
    return efc_ends_with_any_case(path, ".effect") || efc_ends_with_any_case(path, ".mat");
}

static bool open_as(efc_archive *archive, const char *path, smap_desc desc, efc_diags *diags)
{
    *archive = (efc_archive){.path = path, .diags = diags};
    errno = 0;
    smap_result result = smap_open(&desc, &archive->map);
    if (result == SMAP_ERROR_IO) {
        const char *cause = errno ? strerror(errno) : "it is not a regular file";
        archive->failed = !efc_fail(diags, path, "cannot read the archive: %s", cause);
    }
    if (result == SMAP_ERROR_NOT_AN_ARCHIVE && is_source(path))
        archive->failed =
            !efc_fail(diags, path, "%s; 'effectc build' makes one of it", smap_result_string(result));
    if (!efc_archive_check(archive, result))
        return false;
    archive->info = smap_get_info(archive->map);
    return efc_archive_check(archive, smap_reader_open(archive->map, &archive->reader));
}

bool efc_archive_open(efc_archive *archive, const char *path, efc_diags *diags)
{
    return open_as(archive, path, (smap_desc){.path = path}, diags);
}

bool efc_archive_open_memory(efc_archive *archive, const char *name, efc_str bytes, efc_diags *diags)
{
    return open_as(archive, name, (smap_desc){.data = bytes.data, .size = bytes.size}, diags);
}

bool efc_archive_close(efc_archive *archive)
{
    for (size_t i = 0; i < archive->forms.count; i++)
        smap_free(archive->map, archive->forms.items[i]);
    free((void *)archive->forms.items);
    free(archive->form_hashes.items);
    efc_table_free(&archive->forms_by_content);
    efc_table_free(&archive->forms_by_shader);
    smap_reader_close(archive->reader);
    smap_close(archive->map);
    return !archive->failed;
}

static const void *load(efc_archive *archive, smap_section_id section, uint32_t index)
{
    const void *record = NULL;
    if (!archive->failed)
        efc_archive_check(archive, smap_record_load(archive->reader, section, index, &record));
    return record;
}

const smap_effect *efc_archive_effect(efc_archive *archive, uint32_t index)
{
    return load(archive, SMAP_SECTION_EFFECTS, index);
}

const smap_material *efc_archive_material(efc_archive *archive, uint32_t index)
{
    return load(archive, SMAP_SECTION_MATERIALS, index);
}

size_t efc_archive_code_size(efc_archive *archive, smap_shader shader, smap_target target)
{
    size_t size;
    if (archive->failed || !efc_archive_check(archive, smap_code_size(archive->map, shader, target, &size)))
        return 0;
    return size - (target != SMAP_TARGET_SPIRV);
}

bool efc_archive_code(efc_archive *archive, smap_shader shader, smap_target target, efc_buf *code)
{
    size_t size = efc_archive_code_size(archive, shader, target);
    efc_buf_truncate(code, 0);
    char *into = efc_buf_extend(code, size);
    if (size &&
        !efc_archive_check(archive, smap_reader_fetch(archive->reader, shader, target, into, size + 1, NULL)))
        efc_buf_truncate(code, 0);
    return !archive->failed;
}

uint32_t efc_archive_form(efc_archive *archive, smap_shader shader, smap_target target)
{
    efc_hash key = {shader, target};
    uint32_t form = efc_table_get(&archive->forms_by_shader, key);
    const smap_reflection *reflection;
    if (form != EFC_ABSENT || archive->failed ||
        !efc_archive_check(archive, smap_reader_reflect(archive->reader, shader, target, &reflection)))
        return form;
    efc_buf bytes = {0};
    efc_reflection_encode(&bytes, reflection);
    efc_hash hash = efc_hash_of(efc_buf_str(&bytes));
    efc_buf_free(&bytes);
    form = efc_table_add(&archive->forms_by_content, hash, (uint32_t)archive->forms.count);
    if (form == archive->forms.count) {
        EFC_PUSH(archive->forms, reflection);
        EFC_PUSH(archive->form_hashes, hash);
    } else {
        smap_free(archive->map, reflection);
    }
    return efc_table_add(&archive->forms_by_shader, key, form);
}

efc_archive_sizes efc_archive_measure(const efc_archive *archive)
{
    const smap_section *sections = archive->map->sections;
    efc_archive_sizes sizes = {
        .effects = (uint64_t)sections[SMAP_SECTION_EFFECT_NAMES].size + sections[SMAP_SECTION_EFFECTS].size,
        .materials =
            (uint64_t)sections[SMAP_SECTION_MATERIAL_NAMES].size + sections[SMAP_SECTION_MATERIALS].size,
        .reflection = sections[SMAP_SECTION_REFLECTION].size,
    };
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        sizes.code[target] = sections[SMAP_SECTION_CODE + target].size;
    return sizes;
}

efc_str efc_archive_bytes(const efc_archive *archive)
{
    return (efc_str){(const char *)archive->map->data, (size_t)archive->info.size};
}

/* ---- Variant spaces ---- */

smap_key efc_key_of_choice(const smap_pass *pass, const efc_choice *choice)
{
    smap_key key = 0;
    for (uint32_t a = 0; a < pass->axis_count; a++)
        key = smap_key_with(&pass->axes[a], key, choice->member[a]);
    return key;
}

efc_choice efc_choice_of_key(const smap_pass *pass, smap_key key)
{
    efc_choice choice = {0};
    for (uint32_t a = 0; a < pass->axis_count; a++)
        choice.member[a] = (uint8_t)smap_key_member(&pass->axes[a], key);
    return choice;
}

const char *efc_key_text(efc_arena *arena, const smap_pass *pass, smap_key key)
{
    size_t size = smap_key_describe(pass, key, NULL, 0) + 1;
    char *text = EFC_NEW(arena, char, size);
    smap_key_describe(pass, key, text, size);
    return text;
}

static efc_ref imported(const smap_diagram *from, const efc_ref *nodes, uint32_t ref)
{
    return ref & SMAP_NODE ? nodes[from->words[ref - SMAP_NODE + SMAP_NODE_NUMBER]] : ref;
}

static efc_ref import(efc_diagram *to, const smap_diagram *from)
{
    efc_ref *nodes = efc_alloc(from->node_count, sizeof *nodes), children[EFC_MAX_MEMBERS] = {0};
    for (uint32_t n = 0; n < from->node_count; n++) {
        const uint32_t *node = from->words + from->nodes[n];
        for (uint32_t m = 0; m < to->member_counts[node[SMAP_NODE_AXIS]]; m++)
            children[m] = imported(from, nodes, node[SMAP_NODE_CHILDREN + m]);
        nodes[n] = efc_diagram_node(to, node[SMAP_NODE_AXIS], children);
    }
    efc_ref root = imported(from, nodes, from->root);
    free(nodes);
    return root;
}

static uint32_t list_shader(void *user, uint32_t built, uint32_t value)
{
    efc_pass_space *space = user;
    if (!built || !value)
        return 0;
    EFC_PUSH(space->shaders, (efc_pass_shader){.shader = value - 1});
    return (uint32_t)space->shaders.count;
}

static void find_first_keys(efc_pass_space *space, const smap_pass *pass, efc_table *seen, efc_ref ref,
                            smap_key key)
{
    size_t known = seen->count;
    efc_table_add(seen, (efc_hash){ref, 0}, 0);
    if (ref == 0 || seen->count == known)
        return;
    if (efc_ref_is_constant(ref)) {
        space->shaders.items[ref - 1].first_key = key;
        return;
    }
    uint32_t axis = efc_diagram_axis(&space->diagram, ref);
    for (uint32_t m = 0; m < pass->axes[axis].keyword_count; m++)
        find_first_keys(space, pass, seen, efc_diagram_child(&space->diagram, ref, axis, m),
                        smap_key_with(&pass->axes[axis], key, m));
}

efc_pass_space efc_archive_space(efc_archive *archive, const smap_pass *pass)
{
    efc_pass_space space = {.diagram.axis_count = pass->axis_count};
    for (uint32_t a = 0; a < pass->axis_count; a++)
        space.diagram.member_counts[a] = (uint8_t)pass->axes[a].keyword_count;
    space.built = import(&space.diagram, &pass->index->diagrams[SMAP_DIAGRAM_BUILT]);
    efc_table seen = {0};
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++) {
        size_t first = space.shaders.count;
        efc_ref stored = import(&space.diagram, &pass->index->diagrams[stage]);
        if (stored)
            space.stages[stage] =
                efc_diagram_combine(&space.diagram, space.built, stored, list_shader, &space);
        for (size_t s = first; s < space.shaders.count; s++)
            space.shaders.items[s].stage = stage;
        find_first_keys(&space, pass, &seen, space.stages[stage], 0);
    }
    efc_table_free(&seen);
    if (space.diagram.too_large)
        archive->failed =
            !efc_fail(archive->diags, archive->path, "a pass's variant index is too large to list");
    return space;
}

void efc_pass_space_free(efc_pass_space *space)
{
    efc_diagram_free(&space->diagram);
    free(space->shaders.items);
}
