#include "inspect/export.h"

#include "base/listing.h"
#include "inspect/archive_json.h"

typedef struct exporter {
    efc_archive *archive;
    efc_arena arena;
    const char *folder;
    efc_buf code;
    efc_table written; /* by the hash of a path within the folder */
} exporter;

/* A file is named after its content, so no user's text reaches a path, and a web server may cache it for
 * ever. */
static const char *file_name(efc_arena *arena, const char *hash, smap_stage stage, smap_target target)
{
    static const char *const stages[SMAP_STAGE_COUNT] = {"vert", "frag", "comp"};
    const char *extension = target == SMAP_TARGET_SPIRV ? "spv"
                            : target == SMAP_TARGET_MSL ? "metal"
                                                        : "glsl";
    return efc_arena_printf(arena, "%s/%s.%s.%s", smap_target_name(target), hash, stages[stage], extension);
}

static void write_file(exporter *e, const char *name, efc_str content)
{
    const char *path = efc_arena_printf(&e->arena, "%s/%s", e->folder, name);
    int error = e->archive->failed ? 0 : efc_file_update(path, content);
    if (error)
        e->archive->failed = !efc_fail(e->archive->diags, path, "cannot write: %s", strerror(error));
}

static void export_code(void *user, cJSON *object, efc_pass_shader shader, smap_target target)
{
    exporter *e = user;
    if (!efc_archive_code(e->archive, shader.shader, target, &e->code))
        return;
    char hash[EFC_HASH_TEXT_SIZE];
    efc_hash_format(efc_hash_of(efc_buf_str(&e->code)), hash);
    const char *name = file_name(&e->arena, hash, shader.stage, target);
    cJSON_AddStringToObject(object, "hash", hash);
    cJSON_AddStringToObject(object, "file", name);
    uint32_t fresh = (uint32_t)e->written.count;
    if (efc_table_add(&e->written, efc_hash_string(name), fresh) == fresh)
        write_file(e, name, efc_buf_str(&e->code));
}

/* Whether an earlier export wrote the file: only such a name, with such content, is ours to remove. */
static bool is_stale(exporter *e, const char *name, const char *path, smap_target target)
{
    enum { LARGEST_FILE = 64 << 20 };
    if (efc_table_get(&e->written, efc_hash_string(name)) != EFC_ABSENT ||
        efc_file_read(path, LARGEST_FILE, &e->code) != 0)
        return false;
    char hash[EFC_HASH_TEXT_SIZE];
    efc_hash_format(efc_hash_of(efc_buf_str(&e->code)), hash);
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        if (strcmp(name, file_name(&e->arena, hash, stage, target)) == 0)
            return true;
    return false;
}

static void remove_stale_files(exporter *e, smap_target target)
{
    efc_arena *arena = &e->arena;
    efc_folder_entries names = {0};
    efc_folder_read(arena, efc_arena_printf(arena, "%s/%s", e->folder, smap_target_name(target)), &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = efc_arena_printf(arena, "%s/%s", smap_target_name(target), names.items[i].name);
        const char *path = efc_arena_printf(arena, "%s/%s", e->folder, name);
        if (is_stale(e, name, path, target))
            efc_file_remove(path);
    }
}

static void export(exporter *e, uint32_t targets)
{
    uint32_t missing = targets & ~e->archive->info.target_mask;
    if (missing) {
        e->archive->failed =
            !efc_fail(e->archive->diags, e->archive->path, "the archive was not built for %s",
                      smap_target_name(__builtin_ctz(missing)));
        return;
    }
    e->archive->info.target_mask = targets ? targets : e->archive->info.target_mask;
    efc_buf index = {0};
    efc_archive_json(&index, e->archive, e->archive->info.target_mask, export_code, e);
    write_file(e, "index.json", efc_buf_str(&index));
    efc_buf_free(&index);
    for (int target = 0; target < SMAP_TARGET_COUNT && !e->archive->failed; target++)
        if (e->archive->info.target_mask >> target & 1)
            remove_stale_files(e, target);
}

void efc_archive_export(efc_archive *archive, const char *folder, uint32_t target_mask)
{
    exporter e = {.archive = archive, .folder = folder};
    export(&e, target_mask);
    efc_buf_free(&e.code);
    efc_table_free(&e.written);
    efc_arena_free(&e.arena);
}
