#include "inspect/diff.h"

#include "inspect/describe.h"
#include "inspect/overlay.h"

#include <stdlib.h>

enum { OLD, NEW, SIDES };

typedef struct differ {
    efc_archive *archives[SIDES];
    uint32_t limit; /* of the variants listed for one kind of change */
    efc_arena arena;
    efc_table content_places[SIDES];
    EFC_VEC(efc_hash) contents; /* of code, for a shader and a target */
} differ;

/* Adds `key` only if the value says something. Takes the value over. */
static void add_unless_empty(cJSON *object, const char *key, cJSON *value)
{
    if (value->child)
        cJSON_AddItemToObject(object, key, value);
    else
        cJSON_Delete(value);
}

/* The items of arrays are matched by their names, where they have them. */
static const char *key_of(const cJSON *item)
{
    return item->string ? item->string : cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(item, "name"));
}

static const cJSON *find_item(const cJSON *parent, const char *key)
{
    const cJSON *item = parent->child;
    while (item && strcmp(key_of(item), key) != 0)
        item = item->next;
    return item;
}

static bool has_keys(const cJSON *value)
{
    return cJSON_IsObject(value) || (cJSON_IsArray(value) && (!value->child || key_of(value->child)));
}

static void compare_values(differ *d, cJSON *fields, const char *path, const cJSON *before,
                           const cJSON *after)
{
    if (cJSON_Compare(before, after, true))
        return;
    if (!before || !after || !has_keys(before) || !has_keys(after)) {
        cJSON *field = cJSON_AddObjectToObject(fields, path);
        cJSON_AddItemToObject(field, "old", before ? cJSON_Duplicate(before, true) : cJSON_CreateNull());
        cJSON_AddItemToObject(field, "new", after ? cJSON_Duplicate(after, true) : cJSON_CreateNull());
        return;
    }
    const char *dot = *path ? "." : "";
    for (const cJSON *item = before->child; item; item = item->next)
        compare_values(d, fields, efc_arena_printf(&d->arena, "%s%s%s", path, dot, key_of(item)), item,
                       find_item(after, key_of(item)));
    for (const cJSON *item = after->child; item; item = item->next)
        if (!find_item(before, key_of(item)))
            compare_values(d, fields, efc_arena_printf(&d->arena, "%s%s%s", path, dot, key_of(item)), NULL,
                           item);
}

/* Starts the object that says how two things differ. Takes their descriptions over. */
static cJSON *compare_descriptions(differ *d, cJSON *before, cJSON *after)
{
    cJSON *change = cJSON_CreateObject(), *fields = cJSON_CreateObject();
    compare_values(d, fields, "", before, after);
    add_unless_empty(change, "fields", fields);
    cJSON_Delete(before);
    cJSON_Delete(after);
    return change;
}

/* ---- Variants ---- */

typedef struct pass_pair {
    differ *differ;
    const smap_pass *passes[SIDES];
    efc_pass_space spaces[SIDES];
    uint32_t targets; /* that both have */
} pass_pair;

static void hash_contents(pass_pair *p, int side)
{
    differ *d = p->differ;
    efc_archive *archive = d->archives[side];
    efc_buf code = {0};
    for (int t = 0; t < SMAP_TARGET_COUNT; t++) {
        for (size_t s = 0; p->targets >> t & 1 && s < p->spaces[side].shaders.count; s++) {
            smap_shader shader = p->spaces[side].shaders.items[s].shader;
            uint32_t fresh = (uint32_t)d->contents.count;
            if (efc_table_add(&d->content_places[side], (efc_hash){shader, t}, fresh) == fresh) {
                efc_archive_code(archive, shader, t, &code);
                EFC_PUSH(d->contents, efc_hash_of(efc_buf_str(&code)));
            }
        }
    }
    efc_buf_free(&code);
}

static efc_hash form_hash(efc_archive *archive, smap_shader shader, smap_target target)
{
    uint32_t form = efc_archive_form(archive, shader, target);
    return form == EFC_ABSENT ? (efc_hash){0} : archive->form_hashes.items[form];
}

static uint32_t shaders_differ(void *user, uint32_t before, uint32_t after)
{
    pass_pair *p = user;
    differ *d = p->differ;
    for (int t = 0; before && after && t < SMAP_TARGET_COUNT; t++) {
        if (!(p->targets >> t & 1))
            continue;
        efc_hash hashes[SIDES][2];
        for (int side = 0; side < SIDES; side++) {
            smap_shader shader = p->spaces[side].shaders.items[(side == OLD ? before : after) - 1].shader;
            hashes[side][0] =
                d->contents.items[efc_table_get(&d->content_places[side], (efc_hash){shader, t})];
            hashes[side][1] = form_hash(d->archives[side], shader, t);
        }
        if (memcmp(hashes[OLD], hashes[NEW], sizeof *hashes) != 0)
            return 1;
    }
    return 0;
}

typedef struct lister {
    const smap_pass *pass;
    const efc_diagram *diagram;
    efc_arena *arena;
    efc_choice choice;
    uint32_t left;
    cJSON *list;
} lister;

static void list_variants(lister *l, efc_ref set, uint32_t axis)
{
    if (set && l->left && axis == l->pass->axis_count) {
        cJSON_AddItemToArray(l->list, cJSON_CreateString(efc_key_text(
                                          l->arena, l->pass, efc_key_of_choice(l->pass, &l->choice))));
        l->left--;
    }
    for (uint32_t m = 0;
         set && l->left && axis < l->pass->axis_count && m < l->pass->axes[axis].keyword_count; m++) {
        l->choice.member[axis] = (uint8_t)m;
        list_variants(l, efc_diagram_child(l->diagram, set, axis, m), axis + 1);
    }
}

static void add_set(pass_pair *p, cJSON *variants, const char *key, int side, efc_ref set)
{
    if (!set)
        return;
    const efc_diagram *diagram = &p->spaces[side].diagram;
    cJSON *object = cJSON_AddObjectToObject(variants, key);
    cJSON_AddNumberToObject(object, "count", (double)efc_diagram_count(diagram, set));
    lister l = {p->passes[side], diagram,          &p->differ->arena,
                {{0}},           p->differ->limit, cJSON_AddArrayToObject(object, "keywords")};
    list_variants(&l, set, 0);
}

static cJSON *compare_passes(differ *d, const smap_pass *before, const smap_pass *after)
{
    pass_pair p = {d, {before, after}, .targets = before->target_mask & after->target_mask};
    for (int side = 0; side < SIDES; side++) {
        p.spaces[side] = efc_archive_space(d->archives[side], p.passes[side]);
        hash_contents(&p, side);
    }
    cJSON *change = compare_descriptions(d, efc_describe_pass(before), efc_describe_pass(after)),
          *variants = cJSON_CreateObject();
    for (int side = 0; side < SIDES; side++) {
        efc_pass_space *space = &p.spaces[side];
        efc_overlay other =
            efc_overlay_pass(p.passes[!side], &p.spaces[!side], p.passes[side], &space->diagram);
        add_set(&p, variants, side == OLD ? "removed" : "added", side,
                efc_diagram_select(&space->diagram, other.built, 0, space->built));
        for (int stage = 0; side == NEW && stage < SMAP_STAGE_COUNT; stage++)
            add_set(&p, variants, smap_stage_name(stage), NEW,
                    efc_diagram_combine(&space->diagram, other.stages[stage], space->stages[stage],
                                        shaders_differ, &p));
        if (space->diagram.too_large)
            d->archives[side]->failed = !efc_fail(d->archives[side]->diags, d->archives[side]->path,
                                                  "a pass's variants are too many to compare");
    }
    add_unless_empty(change, "variants", variants);
    for (int side = 0; side < SIDES; side++)
        efc_pass_space_free(&p.spaces[side]);
    return change;
}

/* ---- Effects and materials ---- */

/* `change` is NULL for what only one side has. Takes it over. */
static void add_change(cJSON *changes, const char *key, cJSON *change, int only_side)
{
    if (change && !change->child) {
        cJSON_Delete(change);
        return;
    }
    cJSON *object = change ? change : cJSON_CreateObject();
    cJSON_AddStringToObject(object, "change", change ? "changed" : only_side == OLD ? "removed" : "added");
    cJSON_AddItemToObject(changes, key, object);
}

static cJSON *compare_effects(differ *d, const smap_effect *before, const smap_effect *after)
{
    cJSON *change = compare_descriptions(d, efc_describe_effect(before), efc_describe_effect(after)),
          *passes = cJSON_CreateObject();
    for (uint32_t p = 0; p < before->pass_count || p < after->pass_count; p++) {
        bool both = p < before->pass_count && p < after->pass_count;
        add_change(passes, efc_arena_printf(&d->arena, "%u", p),
                   both ? compare_passes(d, &before->passes[p], &after->passes[p]) : NULL,
                   p < before->pass_count ? OLD : NEW);
    }
    add_unless_empty(change, "passes", passes);
    return change;
}

typedef struct record {
    const char *name; /* NULL after the last */
    const smap_effect *effect;
    const smap_material *material;
} record;

static record load_record(efc_archive *archive, bool is_effect, uint32_t index)
{
    const smap_effect *effect =
        is_effect && index < archive->info.effect_count ? efc_archive_effect(archive, index) : NULL;
    const smap_material *material =
        !is_effect && index < archive->info.material_count ? efc_archive_material(archive, index) : NULL;
    return (record){effect ? effect->name : material ? material->name : NULL, effect, material};
}

/* Both archives keep them in order of name. */
static cJSON *compare_records(differ *d, bool is_effect)
{
    cJSON *changes = cJSON_CreateObject();
    uint32_t at[SIDES] = {0};
    record r[SIDES] = {load_record(d->archives[OLD], is_effect, 0),
                       load_record(d->archives[NEW], is_effect, 0)};
    while (r[OLD].name || r[NEW].name) {
        int order = !r[OLD].name   ? 1
                    : !r[NEW].name ? -1
                                   : strcmp(r[OLD].name, r[NEW].name),
            first = order > 0 ? NEW : OLD;
        cJSON *change = NULL;
        if (order == 0)
            change = is_effect ? compare_effects(d, r[OLD].effect, r[NEW].effect)
                               : compare_descriptions(d, efc_describe_material(r[OLD].material),
                                                      efc_describe_material(r[NEW].material));
        add_change(changes, r[first].name, change, first);
        efc_arena_free(&d->arena);
        for (int side = first; side <= (order == 0 ? NEW : first); side++) {
            smap_free(d->archives[side]->map, r[side].effect);
            smap_free(d->archives[side]->map, r[side].material);
            r[side] = load_record(d->archives[side], is_effect, ++at[side]);
        }
    }
    return changes;
}

cJSON *efc_archives_diff(efc_archive *before, efc_archive *after, uint32_t limit)
{
    differ d = {.archives = {before, after}, .limit = limit};
    cJSON *change =
        compare_descriptions(&d, efc_describe_info(&before->info), efc_describe_info(&after->info));
    add_unless_empty(change, "effects", compare_records(&d, true));
    add_unless_empty(change, "materials", compare_records(&d, false));
    for (int side = 0; side < SIDES; side++)
        efc_table_free(&d.content_places[side]);
    free(d.contents.items);
    efc_arena_free(&d.arena);
    return change;
}
