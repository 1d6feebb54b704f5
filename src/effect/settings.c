#include "effect/settings.h"

#include "effect/keywords.h"
#include "effect/macros.h"
#include "effect/passes.h"

#include <stdlib.h>

/* Properties, textures and keyword settings all start with their name, so one comparison sorts each. */
static const void *find_named(const void *items, uint32_t count, size_t size, const char *name)
{
    return count ? bsearch(&name, items, count, size, efc_compare_strings) : NULL;
}

#define FIND(items, count, name) find_named((items), (count), sizeof *(items), (name))
#define SORT(items, count) efc_sort((items), (count), sizeof *(items), efc_compare_strings)

typedef struct reader {
    efc_document *doc;
    efc_arena *arena;
    const efc_effect *effect;
    efc_sources *sources;
    smap_material material;
} reader;

/* ---- Values and textures ---- */

/* A shader may declare what its effect does not list, so only a name that none mentions is a slip. */
static void warn_if_unused(reader *r, const cJSON *member)
{
    const smap_effect *effect = &r->effect->description;
    for (uint32_t p = 0; p < effect->pass_count; p++)
        if (efc_pass_mentions(&r->effect->passes[p], r->sources, member->string))
            return;
    efc_strings known = {0};
    for (uint32_t i = 0; i < effect->property_count; i++)
        EFC_PUSH(known, effect->properties[i].name);
    for (uint32_t i = 0; i < effect->texture_count; i++)
        EFC_PUSH(known, effect->textures[i].name);
    efc_document_warn(r->doc, member, "the effect \"%s\" has no property or texture \"%s\"%s", effect->name,
                      member->string, efc_suggestion(r->arena, member->string, known.items, known.count));
    free((void *)known.items);
}

static smap_property read_property(reader *r, const cJSON *member)
{
    const smap_property *declared = efc_parameters_property(&r->effect->parameters, member->string);
    smap_property property = declared ? *declared : (smap_property){.name = efc_json_key(r->doc, member)};
    if (!declared) {
        property.value_count = cJSON_IsArray(member) ? (uint32_t)cJSON_GetArraySize(member) : 1;
        if (efc_parameters_texture(&r->effect->parameters, member->string)) {
            efc_document_error(r->doc, member, "\"%s\" is a texture; set it under \"textures\"",
                               member->string);
            return (smap_property){0};
        }
        warn_if_unused(r, member);
    }
    float *values = EFC_NEW(r->arena, float, property.value_count);
    if (declared)
        memcpy(values, declared->values, property.value_count * sizeof *values);
    if (!efc_json_floats(r->doc, member, values, property.value_count))
        efc_json_expected(r->doc, member, "a number or an array of numbers");
    property.values = values;
    return property;
}

static void read_properties(reader *r, const cJSON *object)
{
    smap_property *properties = EFC_NEW(r->arena, smap_property, (size_t)cJSON_GetArraySize(object));
    uint32_t count = 0;
    for (const cJSON *member = efc_json_members(r->doc, object); member; member = member->next)
        if (!cJSON_IsNull(member) && (properties[count] = read_property(r, member)).name)
            count++;
    SORT(properties, count);
    r->material.properties = properties;
    r->material.property_count = count;
}

static smap_texture read_texture(reader *r, const cJSON *member)
{
    const smap_texture *declared = efc_parameters_texture(&r->effect->parameters, member->string);
    smap_texture texture = {.name = declared ? declared->name : efc_json_key(r->doc, member),
                            .dimension = declared ? declared->dimension : SMAP_DIMENSION_NONE};
    if (!declared && efc_parameters_property(&r->effect->parameters, member->string))
        efc_document_error(r->doc, member, "\"%s\" is not a texture; set it under \"shaderParams\"",
                           member->string);
    else if (!declared)
        warn_if_unused(r, member);
    bool detailed = cJSON_IsObject(member) && efc_json_object(r->doc, member, "image " EFC_SAMPLING_KEYS);
    texture.image = efc_json_image(r->doc, detailed ? efc_json_get(member, "image") : member);
    efc_json_sampling(r->doc, member, &texture.sampling);
    return texture;
}

static void read_textures(reader *r, const cJSON *object)
{
    smap_texture *textures = EFC_NEW(r->arena, smap_texture, (size_t)cJSON_GetArraySize(object));
    uint32_t count = 0;
    for (const cJSON *member = efc_json_members(r->doc, object); member; member = member->next)
        if ((textures[count] = read_texture(r, member)).name)
            count++;
    SORT(textures, count);
    r->material.textures = textures;
    r->material.texture_count = count;
}

/* ---- Keywords ---- */

typedef EFC_VEC(smap_keyword_setting) keyword_settings;

/* One of `settings` that is on and shares an axis with the keyword in some pass, or NULL. */
static const char *find_rival(const efc_effect *effect, const smap_keyword_setting *settings, size_t count,
                              const char *keyword)
{
    for (uint32_t p = 0; p < effect->description.pass_count; p++) {
        efc_place place;
        if (!efc_keyword_find(&effect->passes[p], efc_str_of(keyword), &place))
            continue;
        const efc_axis *axis = &effect->passes[p].axes.items[place.axis];
        for (size_t m = 0; m < axis->members.count; m++) {
            const smap_keyword_setting *other =
                m == place.member ? NULL : FIND(settings, (uint32_t)count, axis->members.items[m].keyword);
            if (other && other->on)
                return other->name;
        }
    }
    return NULL;
}

/* A value means a member such as "LEVEL=2" where the effect has one, and else on or off. */
static smap_keyword_setting interpret(reader *r, const cJSON *node, const char *name, const char *value)
{
    const efc_effect *effect = r->effect;
    bool on = strcmp(value, "0") != 0 && strcmp(value, "false") != 0;
    const char *plain = efc_effect_keyword(effect, efc_str_of(name));
    if (plain && !strchr(plain, '='))
        return (smap_keyword_setting){plain, on};
    const char *member = efc_arena_printf(r->arena, "%s=%s", name, value);
    if (efc_effect_keyword(effect, efc_str_of(member)))
        return (smap_keyword_setting){member, true};
    if (cJSON_IsFalse(node))
        return (smap_keyword_setting){name, false};

    for (uint32_t p = 0; p < effect->description.pass_count; p++) {
        uint32_t axis = efc_macro_axis(&effect->passes[p], name);
        if (axis != EFC_ABSENT && (on || *effect->passes[p].axes.items[axis].members.items[0].keyword))
            efc_document_error(r->doc, node, "the effect \"%s\" has no keyword \"%s\"%s",
                               effect->description.name, member,
                               efc_keyword_suggestion(r->arena, &effect->passes[p], 1, member));
    }
    if (on && !r->doc->failed)
        efc_document_warn(
            r->doc, node, "the effect \"%s\" has no keyword \"%s\", so this changes nothing%s",
            effect->description.name, name,
            efc_keyword_suggestion(r->arena, effect->passes, effect->description.pass_count, name));
    return (smap_keyword_setting){on && strcmp(value, "1") != 0 ? member : name, on};
}

static void read_keyword(reader *r, const cJSON *node, bool is_keyed, keyword_settings *settings)
{
    const char *text = is_keyed ? efc_json_key(r->doc, node) : efc_json_text(r->doc, node);
    efc_define define;
    if (!text)
        return;
    if (!efc_define_parse(r->arena, text, &define)) {
        efc_document_error(r->doc, node, "\"%s\" is not a keyword", text);
        return;
    }
    bool on = true;
    if (is_keyed && strchr(text, '='))
        efc_json_bool(r->doc, node, &on);
    else if (is_keyed)
        define.value = efc_json_axis_value(r->doc, node);
    if (!on)
        EFC_ARENA_PUSH(r->arena, *settings, (smap_keyword_setting){text, false});
    else if (define.value)
        EFC_ARENA_PUSH(r->arena, *settings, interpret(r, node, define.name, define.value));
}

static void read_keywords(reader *r, const cJSON *object)
{
    const cJSON *sources[] = {efc_json_either(r->doc, object, "shaderDefinations", "shaderDefinitions"),
                              efc_json_get(object, "keywords")};
    const cJSON *at = sources[1] ? sources[1] : sources[0];
    keyword_settings settings = {0};
    for (size_t i = 0; i < EFC_COUNT(sources); i++) {
        bool is_keyed = sources[i] && cJSON_IsObject(sources[i]);
        for (const cJSON *item = is_keyed ? sources[i]->child : efc_json_first(sources[i]); item;
             item = efc_json_next(sources[i], item))
            read_keyword(r, item, is_keyed, &settings);
    }
    SORT(settings.items, settings.count);
    uint32_t count = 0;
    for (size_t i = 0; i < settings.count; i++) {
        smap_keyword_setting setting = settings.items[i];
        if (!count || strcmp(settings.items[count - 1].name, setting.name) != 0)
            settings.items[count++] = setting;
        else if (settings.items[count - 1].on != setting.on)
            efc_document_error(r->doc, at, "\"%s\" is set both on and off", setting.name);
    }
    for (uint32_t i = 0; i < count; i++) {
        const char *rival =
            settings.items[i].on ? find_rival(r->effect, settings.items, i, settings.items[i].name) : NULL;
        if (rival)
            efc_document_error(r->doc, at, "\"%s\" and \"%s\" are members of one axis; only one can be on",
                               rival, settings.items[i].name);
    }
    r->material.keywords = settings.items;
    r->material.keyword_count = count;
}

smap_material efc_json_settings(efc_document *doc, const cJSON *object, const efc_effect *effect,
                                efc_sources *sources, efc_numbering numbering)
{
    static const efc_name sort_modes[] = {
        {"auto", SMAP_SORT_AUTO},        {"material", SMAP_SORT_BY_MATERIAL},
        {"depth", SMAP_SORT_BY_DEPTH},   {"byMaterial", SMAP_SORT_BY_MATERIAL},
        {"byDepth", SMAP_SORT_BY_DEPTH}, {0},
    };
    reader r = {doc, doc->reading->arena, effect, sources, {.effect = effect->description.name}};
    smap_material *material = &r.material;
    read_properties(&r, efc_json_get(object, "shaderParams"));
    read_textures(&r, efc_json_get(object, "textures"));
    read_keywords(&r, object);
    material->state_mask =
        efc_json_render_states(doc, efc_json_get(object, "renderStates"), numbering, &material->states);
    int64_t queue = 0;
    material->has_render_queue =
        efc_json_integer(doc, efc_json_get(object, "renderQueue"), INT32_MIN, INT32_MAX, &queue);
    material->render_queue = (int32_t)queue;
    int sort_mode = SMAP_SORT_AUTO;
    efc_json_enum(doc, efc_json_get(object, "sortMode"), sort_modes, &sort_mode);
    material->sort_mode = (smap_sort_mode)sort_mode;
    efc_json_bool(doc, efc_json_get(object, "useInstance"), &material->use_instance);
    return r.material;
}

/* ---- Presets ---- */

/* A copy of a list, with room for `more`. */
static void *with_room(efc_arena *arena, const void *items, uint32_t count, uint32_t more, size_t size)
{
    void *copy = efc_arena_alloc(arena, (size_t)count + more, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

/* Whether the material says something of its own about the keyword. */
static bool decides(const efc_effect *effect, const smap_material *material, const char *keyword)
{
    return FIND(material->keywords, material->keyword_count, keyword) ||
           find_rival(effect, material->keywords, material->keyword_count, keyword);
}

static void inherit_keywords(efc_arena *arena, const efc_effect *effect, smap_material *material,
                             const smap_material *preset)
{
    uint32_t count = material->keyword_count;
    smap_keyword_setting *all =
        with_room(arena, material->keywords, count, preset->keyword_count, sizeof *all);
    for (uint32_t i = 0; i < preset->keyword_count; i++) {
        bool decided = decides(effect, material, preset->keywords[i].name);
        for (uint32_t p = 0; p < material->property_count && !decided; p++)
            decided = material->properties[p].keyword &&
                      strcmp(material->properties[p].keyword, preset->keywords[i].name) == 0;
        if (!decided)
            all[count++] = preset->keywords[i];
    }
    SORT(all, count);
    material->keywords = all;
    material->keyword_count = count;
}

static void inherit_properties(efc_arena *arena, smap_material *material, const smap_material *preset)
{
    uint32_t count = material->property_count;
    smap_property *all = with_room(arena, material->properties, count, preset->property_count, sizeof *all);
    for (uint32_t i = 0; i < preset->property_count; i++)
        if (!FIND(all, material->property_count, preset->properties[i].name))
            all[count++] = preset->properties[i];
    SORT(all, count);
    material->properties = all;
    material->property_count = count;
}

static void inherit_texture(smap_texture *texture, const smap_texture *preset)
{
    smap_sampling *own = &texture->sampling;
    texture->image = texture->image ? texture->image : preset->image;
    own->filter = own->filter ? own->filter : preset->sampling.filter;
    own->wrap_u = own->wrap_u ? own->wrap_u : preset->sampling.wrap_u;
    own->wrap_v = own->wrap_v ? own->wrap_v : preset->sampling.wrap_v;
    own->compare = own->has_compare ? own->compare : preset->sampling.compare;
    own->has_compare |= preset->sampling.has_compare;
}

static void inherit_textures(efc_arena *arena, smap_material *material, const smap_material *preset)
{
    uint32_t count = material->texture_count;
    smap_texture *all = with_room(arena, material->textures, count, preset->texture_count, sizeof *all);
    for (uint32_t i = 0; i < preset->texture_count; i++) {
        const smap_texture *own = FIND(all, material->texture_count, preset->textures[i].name);
        if (own)
            inherit_texture(&all[own - all], &preset->textures[i]);
        else
            all[count++] = preset->textures[i];
    }
    SORT(all, count);
    material->textures = all;
    material->texture_count = count;
}

void efc_settings_inherit(efc_arena *arena, const efc_effect *effect, smap_material *material,
                          const smap_material *preset)
{
    inherit_keywords(arena, effect, material, preset);
    inherit_properties(arena, material, preset);
    inherit_textures(arena, material, preset);
    for (int state = 0; state < SMAP_STATE_COUNT; state++)
        if (!(material->state_mask >> state & 1))
            material->states.value[state] = preset->states.value[state];
    material->state_mask |= preset->state_mask;
    if (!material->has_render_queue)
        material->render_queue = preset->render_queue;
    material->has_render_queue |= preset->has_render_queue;
    material->sort_mode = material->sort_mode ? material->sort_mode : preset->sort_mode;
    material->use_instance |= preset->use_instance;
}

/* ---- Variants ---- */

static void switch_keyword(const efc_pass *pass, const char *keyword, bool on, efc_choice *choice)
{
    efc_place place;
    if (efc_keyword_find(pass, efc_str_of(keyword), &place) &&
        (on || choice->member[place.axis] == place.member))
        choice->member[place.axis] = on ? (uint8_t)place.member : 0;
}

/* In the draw library's order: the effect's defaults, the material's values, then its keywords. */
efc_choice efc_settings_choice(const efc_effect *effect, const efc_pass *pass, const smap_material *material)
{
    efc_choice choice = {0};
    const smap_property *declared = effect->description.properties;
    for (uint32_t i = 0; i < effect->description.property_count; i++)
        if (declared[i].keyword)
            switch_keyword(pass, declared[i].keyword, declared[i].values[0] != 0, &choice);
    for (uint32_t i = 0; i < effect->description.property_count; i++) {
        const smap_property *own =
            declared[i].keyword ? FIND(material->properties, material->property_count, declared[i].name)
                                : NULL;
        if (own)
            switch_keyword(pass, declared[i].keyword, own->values[0] != 0, &choice);
    }
    for (uint32_t i = 0; i < material->keyword_count; i++)
        switch_keyword(pass, material->keywords[i].name, material->keywords[i].on, &choice);
    return choice;
}
