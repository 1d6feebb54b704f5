#include "cache/settings.h"
#include "cache/store.h"
#include "cli/commands.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <stdio.h>

static const char *format_size(efc_arena *arena, uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < EFC_COUNT(units); unit++)
        size /= 1024;
    return efc_arena_printf(arena, "%.*f %s", unit > 0, size, units[unit]);
}

static void print_text(efc_arena *arena, const efc_cache_settings *settings, efc_trim_result result,
                       bool trimmed)
{
    printf("folder   %s\n", settings->folder);
    if (trimmed)
        printf("removed  %" PRIu64 " (%s)\n", result.removed.entries,
               format_size(arena, result.removed.bytes));
    printf("entries  %" PRIu64 "\nsize     %s\nlimit    %s\n", result.kept.entries,
           format_size(arena, result.kept.bytes), format_size(arena, settings->size_limit));
}

static void print_json(const efc_cache_settings *settings, efc_trim_result result)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "folder", settings->folder);
    cJSON_AddNumberToObject(object, "entries", (double)result.kept.entries);
    cJSON_AddNumberToObject(object, "bytes", (double)result.kept.bytes);
    cJSON_AddNumberToObject(object, "limitBytes", (double)settings->size_limit);
    cJSON_AddNumberToObject(object, "removedEntries", (double)result.removed.entries);
    cJSON_AddNumberToObject(object, "removedBytes", (double)result.removed.bytes);
    char *text = cJSON_Print(object);
    puts(text ? text : "{}");
    cJSON_free(text);
    cJSON_Delete(object);
}

static int run(efc_args *args)
{
    const char *action = args->operands.items[0], *size = efc_args_value(args, "--cache-size");
    bool trim = strcmp(action, "trim") == 0, clear = strcmp(action, "clear") == 0;
    if (!trim && !clear && strcmp(action, "stats") != 0)
        return efc_usage_error(args, "unknown action '%s'; expected stats, trim or clear", action);

    efc_cache_options options = {.folder = efc_args_value(args, "--cache-dir")};
    efc_cache_settings settings = efc_cache_settings_read(&options, &args->arena, &args->diags);
    if (size && !efc_size_parse(size, &settings.size_limit))
        return efc_usage_error(args, "--cache-size takes a size such as 500M or 4G, not '%s'", size);
    if (!settings.folder)
        return efc_usage_error(args, "no folder for the cache: give --cache-dir, or set HOME");

    efc_trim_result result = clear  ? efc_store_clear(settings.folder)
                             : trim ? efc_store_trim(settings.folder, settings.size_limit)
                                    : efc_store_measure(settings.folder);
    if (result.error) {
        efc_fail(&args->diags, settings.folder, "cannot %s the cache: %s", trim || clear ? action : "read",
                 strerror(result.error));
        return EFC_EXIT_FAILED;
    }
    if (efc_args_has(args, "--json"))
        print_json(&settings, result);
    else
        print_text(&args->arena, &settings, result, trim || clear);
    return EFC_EXIT_OK;
}

static const efc_option options[] = {
    {"--cache-dir", "DIR", "the cache's folder (default: $EFFECTC_CACHE_DIR, else ~/.cache/effectc)"},
    {"--cache-size", "SIZE", "the limit, such as 500M (default: $EFFECTC_CACHE_SIZE, else 2G)"},
    {"--json", NULL, "print JSON"},
    {0},
};

const efc_command efc_cache_command = {
    .name = "cache",
    .usage = "stats|trim|clear",
    .summary = "Show, trim or empty the local cache.",
    .details = "trim removes the least recently used entries until the cache fits its limit; builds do that\n"
               "by themselves. clear removes every entry. Neither touches a file that is not effectc's.",
    .options = {options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
