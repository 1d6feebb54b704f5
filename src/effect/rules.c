#include "effect/rules.h"

#include "effect/macros.h"
#include "effect/paths.h"

#define MEMBER_KEYS "keyword defines vsEntry psEntry csEntry"

const char *const efc_entry_keys[SMAP_STAGE_COUNT] = {"vsEntry", "psEntry", "csEntry"};

const char *efc_json_entry(efc_document *doc, const cJSON *node)
{
    const char *entry = efc_json_text(doc, node);
    if (entry && !efc_is_identifier(entry))
        efc_json_expected(doc, node, "the name of a function");
    return entry;
}

efc_member efc_member_of(efc_arena *arena, const char *macro)
{
    efc_member member = {.keyword = macro};
    if (*macro) {
        member.defines.items = EFC_NEW(arena, efc_define, 1);
        member.defines.items[0] = (efc_define){macro, "1"};
        member.defines.count = member.defines.capacity = 1;
    }
    return member;
}

void efc_axis_add_member(efc_arena *arena, efc_axis *axis, efc_member member)
{
    EFC_ARENA_PUSH(arena, axis->members, member);
    if (!*member.keyword) {
        memmove(axis->members.items + 1, axis->members.items, (axis->members.count - 1) * sizeof member);
        axis->members.items[0] = member;
    }
}

/* Makes the member that "NAME", "NAME=value" or "__" stands for. */
static bool parse_keyword(efc_document *doc, const cJSON *node, const char *text, efc_member *out)
{
    efc_arena *arena = doc->reading->arena;
    efc_define define;
    if (!text)
        return false;
    /* Lookups and usage logs separate keywords with commas and spaces. */
    if (!efc_define_parse(arena, text, &define) || strchr(define.name, '(') || !*define.value ||
        strpbrk(define.value, ", "))
        return efc_document_error(
            doc, node, "\"%s\" is not a keyword; write NAME, or NAME=value with one token as the value",
            text);
    bool is_none = strcmp(define.name, "_") == 0 || strcmp(define.name, "__") == 0;
    *out = efc_member_of(arena, is_none ? "" : define.name);
    if (out->defines.count && strchr(text, '=')) {
        out->keyword = efc_arena_printf(arena, "%s=%s", define.name, define.value);
        out->defines.items[0] = define;
    }
    return true;
}

static void read_member_details(efc_document *doc, const cJSON *object, efc_member *member)
{
    const cJSON *node = efc_json_bounded(doc, object, "defines");
    efc_defines more = {0};
    efc_json_defines(doc, node, &more);
    for (size_t i = 0; i < more.count; i++)
        if (strchr(more.items[i].name, '('))
            efc_document_error(doc, node, "a member of an axis cannot define \"%s\", which has parameters",
                               more.items[i].name);
    member->defines = efc_defines_merge(doc->reading->arena, member->defines, more);
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        member->entries[stage] = efc_json_entry(doc, efc_json_get(object, efc_entry_keys[stage]));
}

static bool read_member(efc_document *doc, const cJSON *node, efc_member *out)
{
    if (cJSON_IsString(node))
        return parse_keyword(doc, node, efc_json_text(doc, node), out);
    if (!cJSON_IsObject(node))
        return efc_json_expected(doc, node, "a keyword, or an object with \"keyword\" and \"defines\"");
    efc_json_object(doc, node, MEMBER_KEYS);
    const cJSON *keyword = efc_json_require(doc, node, "keyword");
    if (!parse_keyword(doc, keyword, efc_json_text(doc, keyword), out))
        return false;
    read_member_details(doc, node, out);
    return true;
}

/* Reads one of the `values` of an axis that has a `name`. */
static bool read_value(efc_document *doc, const cJSON *node, const char *name, efc_member *out)
{
    const char *value = efc_json_axis_value(doc, node);
    return value &&
           parse_keyword(doc, node, efc_arena_printf(doc->reading->arena, "%s=%s", name, value), out);
}

static void add_member(efc_document *doc, const cJSON *node, efc_axis *axis, efc_member member)
{
    for (size_t m = 0; m < axis->members.count; m++) {
        if (strcmp(axis->members.items[m].keyword, member.keyword) == 0) {
            efc_document_error(doc, node, "\"%s\" is in this axis twice",
                               *member.keyword ? member.keyword : "__");
            return;
        }
    }
    efc_axis_add_member(doc->reading->arena, axis, member);
}

static bool read_axis(efc_document *doc, const cJSON *node, efc_axis *axis)
{
    const char *name = NULL;
    if (cJSON_IsObject(node)) {
        efc_json_object(doc, node, "name values");
        name = efc_json_text(doc, efc_json_require(doc, node, "name"));
        node = efc_json_require(doc, node, "values");
        if (!name || !node)
            return false;
    }
    if (!cJSON_IsArray(node) || !node->child)
        return efc_json_expected(doc, node,
                                 name ? "an array of values"
                                      : "an axis: an array of keywords, such as [\"__\", \"FOG\"]");
    if (cJSON_GetArraySize(node) > EFC_MAX_MEMBERS)
        return efc_document_error(doc, node, "this axis has more members than the limit of %d",
                                  EFC_MAX_MEMBERS);
    for (const cJSON *item = node->child; item; item = item->next) {
        efc_member member = {.keyword = ""};
        if (name ? read_value(doc, item, name, &member) : read_member(doc, item, &member))
            add_member(doc, item, axis, member);
    }
    return axis->members.count > 0;
}

void efc_json_groups(efc_document *doc, const cJSON *list, bool is_feature, efc_rules *rules)
{
    for (const cJSON *item = efc_json_first(list); item; item = efc_json_next(list, item)) {
        efc_group group = {.at = efc_document_locate(doc, item), .is_feature = is_feature};
        if (read_axis(doc, item, &group.axis))
            EFC_ARENA_PUSH(doc->reading->arena, rules->groups, group);
    }
}

bool efc_json_factory(efc_document *doc, const cJSON *object, const char *name, efc_factory *out)
{
    *out = (efc_factory){.name = {name, efc_document_locate(doc, object)}};
    if (!efc_json_object(doc, object, MEMBER_KEYS " file"))
        return false;
    const cJSON *keyword = name ? efc_json_get(object, "keyword") : efc_json_require(doc, object, "keyword");
    if (!parse_keyword(doc, keyword ? keyword : object, keyword ? efc_json_text(doc, keyword) : name,
                       &out->member))
        return false;
    read_member_details(doc, object, &out->member);
    out->file = efc_json_shader_path(doc, efc_json_get(object, "file"));
    return true;
}

static void read_factories(efc_document *doc, const cJSON *list, efc_factories *out)
{
    if (efc_json_first(list))
        *out = (efc_factories){0};
    for (const cJSON *item = efc_json_first(list); item; item = efc_json_next(list, item)) {
        efc_factory factory = {.name.at = efc_document_locate(doc, item)};
        if (cJSON_IsObject(item) ? efc_json_factory(doc, item, NULL, &factory)
                                 : (factory.name.text = efc_json_text(doc, item)) != NULL)
            EFC_ARENA_PUSH(doc->reading->arena, *out, factory);
    }
}

void efc_json_rules(efc_document *doc, const cJSON *object, efc_rules *rules)
{
    efc_json_defines(doc, efc_json_bounded(doc, object, "defines"), &rules->defines);
    efc_json_target_defines(doc, efc_json_get(object, "targetDefines"), rules->target_defines);
    efc_json_groups(doc, efc_json_bounded(doc, object, "multiCompile"), false, rules);
    efc_json_groups(doc, efc_json_bounded(doc, object, "shaderFeatures"), true, rules);
    efc_json_phrases(doc, efc_json_bounded(doc, object, "skipVariants"), &rules->skips);
    efc_json_phrases(doc, efc_json_bounded(doc, object, "compileFlags"), &rules->flags);
    read_factories(doc, efc_json_bounded(doc, object, "vertexFactories"), &rules->factories);
}
