#include "effect/hints.h"

#include "base/path.h"
#include "base/text.h"
#include "effect/inputs.h"
#include "hlsl/builtin.h"

#include <strings.h>

/* What other engines and tools call our keys, where spelling alone would not lead to them. */
static const char *const other_words[][2] = {
    {"vertex", "vs"},
    {"vert", "vs"},
    {"fragment", "ps"},
    {"frag", "ps"},
    {"fs", "ps"},
    {"pixel", "ps"},
    {"compute", "cs"},
    {"keywords", "multiCompile"},
    {"axes", "multiCompile"},
    {"macros", "defines"},
    {"template", "extends"},
    {"properties", "shaderProperties"},
    {"properties", "shaderParams"},
    {"params", "shaderParams"},
    {"values", "shaderParams"},
    {"defines", "keywords"},
    {"shader", "effect"},
    {"name", "key"},
    {"queue", "renderQueue"},
    {"queue", "defaultRenderQueue"},
    {"renderQueue", "defaultRenderQueue"},
    {"zWrite", "depthWrite"},
    {"zTest", "depthTestComp"},
    {"depthFunc", "depthTestComp"},
    {"depthTestMode", "depthTestComp"},
    {"colorMask", "colorWrite"},
    {"include", "includeFolders"},
    {"includes", "includeFolders"},
    {"pin", "axes"},
    {"limit", "axes"},
    {"bytes", "archiveBytes"},
};

static const char *did_you_mean(efc_arena *arena, const char *word)
{
    return word ? efc_arena_printf(arena, "; did you mean \"%s\"?", word) : "";
}

const char *efc_suggestion(efc_arena *arena, const char *word, const char *const *candidates, size_t count)
{
    return did_you_mean(arena, efc_text_nearest(word, candidates, count));
}

static const char *meant_key(const char *word, const char *const *keys, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (strcasecmp(word, keys[k]) == 0)
            return keys[k];
        for (size_t i = 0; i < EFC_COUNT(other_words); i++)
            if (strcasecmp(word, other_words[i][0]) == 0 && strcmp(keys[k], other_words[i][1]) == 0)
                return keys[k];
    }
    /* "gs" is one letter from "vs", and no slip for it. */
    return strlen(word) > 2 ? efc_text_nearest(word, keys, count) : NULL;
}

const char *efc_key_hint(efc_arena *arena, const char *word, const char *const *keys, size_t count)
{
    const char *meant = meant_key(word, keys, count), *hint = "; the keys here are";
    for (size_t i = 0; !meant && i < count; i++)
        hint = efc_arena_printf(arena, "%s%s %s", hint, i ? "," : "", keys[i]);
    return meant ? did_you_mean(arena, meant) : hint;
}

const char *efc_stock_hint(efc_arena *arena, const char *reference)
{
    const char *name = efc_path_name(reference);
    if (!efc_ends_with_any_case(name, EFC_EFFECT_EXTENSION))
        name = efc_arena_printf(arena, "%s" EFC_EFFECT_EXTENSION, name);
    return efc_builtin_find(name).data ? efc_arena_printf(arena, "; the stock effect is \"<%s>\"", name) : "";
}
