#include "draw/library.h"

#include <stdio.h>

#include "draw/program.h"

static const char *archive_name(const smd_library *library)
{
    return library->desc.archive.path ? library->desc.archive.path : "the archive";
}

static void close_archive(smd_library *library)
{
    smd_host *host = &library->owned.context->host;
    size_t at = 0;
    for (const smap_effect *effect; (effect = smd_table_next(&library->effects, &at));)
        smap_free(library->archive, effect);
    smd_table_free(host, &library->effects);
    smd_table_free(host, &library->programs);
    library->owned.context->library_count -= library->archive != NULL;
    smap_close(library->archive);
}

/* Replaces the library's archive, if the file that is there now can be used. */
static bool open_archive(smd_library *library)
{
    smd_context *context = library->owned.context;
    smap_archive *archive;
    smap_result result = smap_open(&library->desc.archive, &archive);
    if (result != SMAP_OK)
        return smd_report_once(&context->host, SMD_ERROR, "%s: %s", archive_name(library),
                               smap_result_string(result));
    smap_clip_space clip_space = smap_get_info(archive).clip_space;
    if (clip_space != context->clip_space && context->library_count > (library->archive != NULL)) {
        smap_close(archive);
        return smd_report_once(&context->host, SMD_ERROR,
                               "%s: its clip space differs from that of another open library",
                               archive_name(library));
    }
    close_archive(library);
    library->archive = archive;
    context->library_count++;
    context->clip_space = clip_space;
    return true;
}

static void destroy(void *library)
{
    smd_library_destroy(library);
}

smd_library *smd_library_open(smd_context *context, const smd_library_desc *desc)
{
    smd_library *library = smd_own(context, sizeof *library, destroy);
    if (!library)
        return NULL;
    const char *path = desc->archive.path;
    library->desc = *desc;
    library->desc.archive.path = path ? smd_copy(&context->host, path, strlen(path) + 1) : NULL;
    if (!desc->archive.allocator.allocate)
        library->desc.archive.allocator = context->host.allocator;
    if ((!path || library->desc.archive.path) && open_archive(library))
        return library;
    smd_library_close(library);
    return NULL;
}

bool smd_library_swap(smd_library *library)
{
    if (!smap_has_newer(library->archive) || !open_archive(library))
        return false;
    smd_host *host = &library->owned.context->host;
    smd_table_free(host, &host->reported);
    return true;
}

void smd_library_close(smd_library *library)
{
    smd_host *host = &library->owned.context->host;
    close_archive(library);
    smd_table_free(host, &library->used);
    smd_free(host, library->usage.items);
    smd_free(host, library->desc.archive.path);
    smd_disown(&library->owned);
}

const smap_archive *smd_library_archive(const smd_library *library)
{
    return library->archive;
}

const smap_effect *smd_library_effect(smd_library *library, const char *name)
{
    smd_host *host = &library->owned.context->host;
    uint32_t index = 0;
    smap_result result = smap_effect_find(library->archive, name, &index);
    smap_hash key = smd_hash(&index, sizeof index);
    const smap_effect *effect = result == SMAP_OK ? smd_table_find(&library->effects, key) : NULL;
    if (effect)
        return effect;
    if (result == SMAP_OK)
        result = smap_effect_load(library->archive, index, &effect);
    if (result != SMAP_OK) {
        smd_fail(host, "%s: effect '%s': %s", archive_name(library), name, smap_result_string(result));
        return NULL;
    }
    if (smd_table_add(host, &library->effects, key, (void *)effect))
        return effect;
    smap_free(library->archive, effect);
    return NULL;
}

/* ---- Variants ---- */

const char *smd_usage_log(const smd_library *library)
{
    return library->usage.items ? library->usage.items : "";
}

static void log_usage(smd_library *library, const smap_effect *effect, uint32_t pass, smap_key key)
{
    smd_host *host = &library->owned.context->host;
    size_t length = smap_usage_line(effect, pass, key, NULL, 0);
    if (!SMD_RESERVE(host, library->usage, length + 1))
        return;
    char *line = library->usage.items + library->usage.count;
    smap_usage_line(effect, pass, key, line, length + 1);
    smap_hash hash = smd_hash(line, length);
    if (!smd_table_find(&library->used, hash) && smd_table_add(host, &library->used, hash, library))
        library->usage.count += length;
    library->usage.items[library->usage.count] = '\0';
}

/* The oldest language that the device runs and the pass has, but ESSL 100 only for want of another. */
static bool choose_target(const smd_context *context, const smap_pass *pass, smap_target *target)
{
    for (*target = 0; *target < SMAP_TARGET_COUNT; ++*target)
        if ((pass->target_mask & context->target_mask) >> *target & 1)
            return true;
    return false;
}

static void report_no_target(smd_context *context, const char *label)
{
    char targets[128] = "";
    for (smap_target target = 0; target < SMAP_TARGET_COUNT; target++)
        if (context->target_mask >> target & 1)
            snprintf(targets + strlen(targets), sizeof targets - strlen(targets), "%s%s",
                     *targets ? " or " : "", smap_target_name(target));
    smd_report_once(&context->host, SMD_ERROR, "%s: it was not built for %s", label,
                    *targets ? targets : "a target that this device may use");
}

static void report_no_variant(smd_context *context, const smap_pass *pass, smap_key key, const char *label,
                              smap_result result)
{
    char keywords[1024] = "";
    bool has_nearest = smap_variant_nearest(pass, key, &key) == SMAP_OK;
    if (has_nearest)
        smap_key_describe(pass, key, keywords, sizeof keywords);
    smd_report_once(&context->host, SMD_ERROR, "%s: %s%s%s%s", label, smap_result_string(result),
                    has_nearest ? "; the nearest is [" : "", keywords, has_nearest ? "]" : "");
}

const smd_program *smd_library_program(smd_library *library, const smap_effect *effect, uint32_t pass_index,
                                       smap_key key)
{
    smd_context *context = library->owned.context;
    const smap_pass *pass = &effect->passes[pass_index];
    char keywords[1024], label[1536];
    smap_key_describe(pass, key, keywords, sizeof keywords);
    snprintf(label, sizeof label, "effect '%s', pass %u, keywords [%s]", effect->name, pass_index, keywords);
    log_usage(library, effect, pass_index, key);

    struct {
        smap_variant variant;
        smap_target target;
    } identity;
    smap_result result = smap_variant_find(pass, key, &identity.variant);
    if (result != SMAP_OK) {
        report_no_variant(context, pass, key, label, result);
        return NULL;
    }
    if (!choose_target(context, pass, &identity.target)) {
        report_no_target(context, label);
        return NULL;
    }
    smap_hash hash = smd_hash(&identity, sizeof identity);
    const smd_program *program = smd_table_find(&library->programs, hash);
    if (!program) {
        program = smd_program_get(context, library->archive, identity.variant, identity.target, label);
        if (program)
            smd_table_add(&context->host, &library->programs, hash, (void *)program);
    }
    return program;
}
