#include "cache/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static const uint64_t default_size_limit = (uint64_t)2 << 30;
static const double default_timeout_s = 5, longest_timeout_s = 3600;

/* CI systems set a secret that a job may not see to "", so that counts as unset. */
static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Reads a decimal number and returns what follows it, or NULL. */
static const char *read_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return isdigit((unsigned char)*text) && end == text + strspn(text, "0123456789.") ? end : NULL;
}

bool efc_size_parse(const char *text, uint64_t *bytes)
{
    static const char units[] = "KMGT";
    double size;
    const char *rest = read_number(text, &size);
    if (!rest)
        return false;
    rest += *rest == ' ';
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        size *= (double)((uint64_t)1024 << 10 * (unit - units));
        rest += rest[1] == 'i' ? 2 : 1;
    }
    if ((*rest && strcasecmp(rest, "B") != 0) || size >= 0x1p62)
        return false;
    *bytes = (uint64_t)size;
    return true;
}

static const char *default_folder(efc_arena *arena)
{
    const char *own = variable("EFFECTC_CACHE_DIR"), *xdg = variable("XDG_CACHE_HOME");
    const char *home = variable("HOME");
    if (own)
        return own;
    if (xdg && xdg[0] == '/') /* the XDG specification says to ignore a relative one */
        return efc_arena_printf(arena, "%s/effectc", xdg);
    return home ? efc_arena_printf(arena, "%s/.cache/effectc", home) : NULL;
}

static uint64_t size_limit(efc_diags *diags)
{
    const char *text = variable("EFFECTC_CACHE_SIZE");
    uint64_t bytes = 0;
    if (text && (!efc_size_parse(text, &bytes) || bytes == 0))
        efc_report(diags, EFC_WARNING, (efc_location){0},
                   "ignoring EFFECTC_CACHE_SIZE: '%s' is not a size such as 500M or 4G", text);
    return bytes ? bytes : default_size_limit;
}

static double timeout_s(efc_diags *diags)
{
    const char *text = variable("EFFECTC_REMOTE_TIMEOUT");
    if (!text)
        return default_timeout_s;
    double seconds;
    const char *rest = read_number(text, &seconds);
    if (rest && !*rest && seconds > 0 && seconds <= longest_timeout_s)
        return seconds;
    efc_report(diags, EFC_WARNING, (efc_location){0},
               "ignoring EFFECTC_REMOTE_TIMEOUT: '%s' is not a number of seconds up to %g", text,
               longest_timeout_s);
    return default_timeout_s;
}

/* Anything but a clear "no" is a yes, so that a slip never lets an untrusted build write. */
static bool is_read_only(void)
{
    static const char *const noes[] = {"0", "false", "no", "off"};
    const char *text = variable("EFFECTC_REMOTE_READ_ONLY");
    for (size_t i = 0; text && i < EFC_COUNT(noes); i++)
        if (strcasecmp(text, noes[i]) == 0)
            return false;
    return text != NULL;
}

efc_cache_settings efc_cache_settings_read(const efc_cache_options *options, efc_arena *arena,
                                           efc_diags *diags)
{
    return (efc_cache_settings){
        .folder = options->folder ? efc_arena_strdup(arena, options->folder) : default_folder(arena),
        .size_limit = options->size_limit ? options->size_limit : size_limit(diags),
        .url = options->remote_url ? efc_arena_strdup(arena, options->remote_url)
                                   : variable("EFFECTC_REMOTE_CACHE"),
        .read_only = options->remote_read_only || is_read_only(),
        .token = variable("EFFECTC_REMOTE_TOKEN"),
        .user = variable("EFFECTC_REMOTE_USER"),
        .password = variable("EFFECTC_REMOTE_PASSWORD"),
        .ca_file = variable("EFFECTC_REMOTE_CA_FILE"),
        .timeout_us = (uint64_t)(timeout_s(diags) * 1e6),
    };
}
