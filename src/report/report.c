#include "report/report.h"

#include "base/json_write.h"
#include "hlsl/builtin.h"
#include "report/ledger.h"
#include "report/lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* SPIRV-Tools 2023.1 defines this constant in its header, so two C files that include it would clash. */
#define kDefaultMaxIdBound efc_report_max_id_bound
#include <spirv-tools/libspirv.h>

/* Generated from the page.* files beside this one. */
extern const efc_builtin efc_page_files[];
enum { PAGE_HTML, PAGE_CSS, PAGE_JS };

typedef struct program {
    smap_shader shader;
    uint32_t target_mask;
    efc_cost cost;
} program;

typedef struct reporter {
    efc_archive *archive;
    const efc_report_options *options;
    EFC_VEC(program) programs; /* each distinct shader, in order of first use */
    efc_table program_by_shader;
    efc_ledger whole;
} reporter;

/* ---- JSON ---- */

/* As text, since JavaScript would round it above 2^53. */
static void add_variant_count(cJSON *object, uint64_t count)
{
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, count);
    cJSON_AddStringToObject(object, "variants", digits);
}

static void add_cost(cJSON *object, efc_cost cost)
{
    cJSON_AddNumberToObject(object, "programs", (double)cost.programs);
    cJSON_AddNumberToObject(object, "bytes", (double)cost.bytes);
    cJSON_AddNumberToObject(object, "microseconds", (double)cost.microseconds);
}

/* One node for the whole array, which may be long. A diagram's node becomes minus one minus its offset. */
static void add_words(cJSON *object, const char *key, const uint32_t *words, size_t count)
{
    efc_buf text = {0};
    efc_buf_putc(&text, '[');
    for (size_t i = 0; i < count; i++)
        efc_buf_printf(&text, "%s%" PRId64, i ? "," : "",
                       efc_ref_is_constant(words[i]) ? (int64_t)words[i]
                                                     : (int64_t)EFC_FIRST_NODE - 1 - words[i]);
    efc_buf_putc(&text, ']');
    cJSON_AddRawToObject(object, key, text.data);
    efc_buf_free(&text);
}

/* ---- Effects ---- */

static bool is_idle(const efc_keyword_facts *facts)
{
    return facts->variants && facts->is_optional && !facts->changes_code;
}

static const char *state_of(const efc_keyword_facts *facts)
{
    if (!facts->variants)
        return "absent";
    if (!facts->is_optional)
        return "always";
    return is_idle(facts) ? "idle" : "active";
}

/* Closes and frees the ledger. */
static void add_ledger(cJSON *object, efc_ledger *ledger)
{
    efc_ledger_close(ledger);
    add_variant_count(object, ledger->variants);
    add_cost(object, ledger->total);
    cJSON *keywords = cJSON_AddArrayToObject(object, "keywords");
    for (size_t i = 0; i < ledger->rows.count; i++) {
        const efc_ledger_row *row = &ledger->rows.items[i];
        cJSON *keyword = efc_json_add_object(keywords);
        cJSON_AddStringToObject(keyword, "name", row->facts.name);
        cJSON_AddStringToObject(keyword, "state", state_of(&row->facts));
        add_variant_count(keyword, row->facts.variants);
        add_cost(keyword, row->added);
    }
    efc_ledger_free(ledger);
}

static uint32_t time_of(const efc_build *build, uint32_t effect, uint32_t pass, smap_stage stage,
                        const efc_choice *choice)
{
    if (!build)
        return 0;
    const efc_pack_pass *packed = &build->effects[effect].passes[pass];
    uint32_t shader = efc_diagram_value(packed->diagram, packed->stages[stage], choice);
    return shader ? build->shader_costs[effect][pass][shader - 1] : 0;
}

static uint32_t find_program(reporter *r, smap_shader shader, uint32_t target_mask, uint32_t microseconds)
{
    uint32_t index = efc_table_add(&r->program_by_shader, (efc_hash){shader, 0}, (uint32_t)r->programs.count);
    if (index < r->programs.count)
        return index;
    efc_cost cost = {.programs = 1, .microseconds = microseconds};
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        if (target_mask >> target & 1)
            cost.bytes += efc_archive_code_size(r->archive, shader, (smap_target)target);
    EFC_PUSH(r->programs, (program){shader, target_mask, cost});
    return index;
}

/* Lists the pass's shaders, and prices the survey's charges. */
static void add_shaders(reporter *r, cJSON *object, uint32_t effect, uint32_t pass,
                        const efc_pass_space *space, efc_survey *survey)
{
    cJSON *shaders = cJSON_AddArrayToObject(object, "shaders");
    for (size_t i = 0; i < space->shaders.count; i++) {
        const efc_pass_shader *shader = &space->shaders.items[i];
        efc_choice first = efc_choice_of_key(survey->pass, shader->first_key);
        uint32_t index = find_program(r, shader->shader, survey->pass->target_mask,
                                      time_of(r->options->build, effect, pass, shader->stage, &first));
        survey->charges.items[i].cost = r->programs.items[index].cost;

        uint32_t members[EFC_MAX_AXES];
        for (uint32_t a = 0; a < survey->pass->axis_count; a++)
            members[a] = first.member[a];
        cJSON *element = efc_json_add_object(shaders);
        cJSON_AddNumberToObject(element, "program", index);
        cJSON_AddNumberToObject(element, "stage", shader->stage);
        add_words(element, "members", members, survey->pass->axis_count);
    }
}

static void add_space(cJSON *object, const smap_pass *pass, const efc_pass_space *space)
{
    cJSON_AddStringToObject(object, "lightMode", pass->light_mode);
    cJSON_AddNumberToObject(object, "stageMask", pass->stage_mask);
    cJSON *axes = cJSON_AddArrayToObject(object, "axes");
    for (const smap_axis *axis = pass->axes; axis < pass->axes + pass->axis_count; axis++)
        cJSON_AddItemToArray(axes, cJSON_CreateStringArray(axis->keywords, (int)axis->keyword_count));
    efc_diagram compact = efc_diagram_like(&space->diagram);
    efc_ref roots[SMAP_STAGE_COUNT];
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        roots[stage] = efc_diagram_copy(&compact, &space->diagram, space->stages[stage]);
    add_words(object, "roots", roots, SMAP_STAGE_COUNT);
    add_words(object, "nodes", compact.words.items, compact.words.count);
    efc_diagram_free(&compact);
}

static void add_effect(reporter *r, cJSON *object, uint32_t number, const smap_effect *effect)
{
    efc_ledger ledger = {0};
    cJSON_AddStringToObject(object, "name", effect->name);
    cJSON *passes = cJSON_AddArrayToObject(object, "passes");
    for (uint32_t p = 0; p < effect->pass_count && !r->archive->failed; p++) {
        efc_arena scratch = {0};
        efc_pass_space space = efc_archive_space(r->archive, &effect->passes[p]);
        efc_survey survey = efc_survey_pass(&scratch, &effect->passes[p], &space);
        if (space.diagram.too_large)
            r->archive->failed =
                !efc_fail(r->archive->diags, r->archive->path,
                          "pass %u of \"%s\" has too many distinct variants to report on", p, effect->name);
        cJSON *pass = efc_json_add_object(passes), *idle = cJSON_AddArrayToObject(pass, "idle");
        for (size_t k = 0; k < survey.keywords.count; k++)
            if (is_idle(&survey.keywords.items[k]))
                cJSON_AddItemToArray(idle, cJSON_CreateString(survey.keywords.items[k].name));
        add_space(pass, &effect->passes[p], &space);
        add_shaders(r, pass, number, p, &space, &survey);
        efc_ledger_add(&ledger, &survey);
        efc_ledger_add(&r->whole, &survey);
        efc_pass_space_free(&space);
        efc_arena_free(&scratch);
    }
    add_ledger(object, &ledger);
}

/* ---- Code ---- */

static void add_disassembly(efc_lines *lines, spv_context context, const efc_buf *code)
{
    spv_text text = NULL;
    /* The buffer is from malloc, so it is aligned for words. */
    spvBinaryToText(context, (const uint32_t *)(const void *)code->data, code->size / sizeof(uint32_t),
                    SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, &text, NULL);
    efc_lines_add(lines, text ? (efc_str){text->str, text->length}
                              : efc_str_of("; this SPIR-V cannot be disassembled"));
    spvTextDestroy(text);
}

static void add_code(reporter *r, cJSON *object, smap_target target)
{
    spv_context context = target == SMAP_TARGET_SPIRV ? spvContextCreate(SPV_ENV_UNIVERSAL_1_6) : NULL;
    efc_lines lines = {0};
    efc_buf code = {0};
    for (const program *each = r->programs.items; each < r->programs.items + r->programs.count; each++) {
        if (!(each->target_mask >> target & 1) || !efc_archive_code(r->archive, each->shader, target, &code))
            efc_lines_add(&lines, (efc_str){0});
        else if (context)
            add_disassembly(&lines, context, &code);
        else
            efc_lines_add(&lines, efc_buf_str(&code));
    }
    cJSON_AddStringToObject(object, "name", smap_target_name(target));
    cJSON_AddStringToObject(object, "text", efc_buf_str(&lines.text).data);
    add_words(object, "steps", lines.steps.items, lines.steps.count);
    add_words(object, "ends", lines.ends.items, lines.ends.count);
    efc_buf_free(&code);
    efc_lines_free(&lines);
    spvContextDestroy(context);
}

/* ---- The whole ---- */

static void add_part(cJSON *parts, const char *name, uint64_t bytes, uint64_t *rest)
{
    cJSON *part = efc_json_add_object(parts);
    cJSON_AddStringToObject(part, "name", name);
    cJSON_AddNumberToObject(part, "bytes", (double)bytes);
    *rest -= bytes < *rest ? bytes : *rest;
}

static void add_sizes(const reporter *r, cJSON *root)
{
    efc_archive_sizes sizes = efc_archive_measure(r->archive);
    uint64_t rest = r->archive->info.size;
    cJSON_AddNumberToObject(root, "archiveBytes", (double)rest);
    cJSON *parts = cJSON_AddArrayToObject(root, "parts");
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        add_part(parts, smap_target_name((smap_target)target), sizes.code[target], &rest);
    add_part(parts, "reflection", sizes.reflection, &rest);
    add_part(parts, "materials", sizes.materials, &rest);
    add_part(parts, "effects and indices", rest, &rest);

    cJSON *programs = cJSON_AddArrayToObject(root, "sizes");
    for (size_t i = 0; i < r->programs.count; i++)
        cJSON_AddItemToArray(programs, cJSON_CreateNumber((double)r->programs.items[i].cost.bytes));
}

static cJSON *gather(efc_archive *archive, const efc_report_options *options)
{
    reporter r = {.archive = archive, .options = options};
    cJSON *root = cJSON_CreateObject(), *effects = cJSON_AddArrayToObject(root, "effects");
    cJSON_AddStringToObject(root, "subject", options->subject);
    cJSON_AddBoolToObject(root, "hasTimes", options->build != NULL);
    cJSON_AddNumberToObject(root, "materials", archive->info.material_count);
    for (uint32_t e = 0; e < archive->info.effect_count && !archive->failed; e++) {
        const smap_effect *effect = efc_archive_effect(archive, e);
        if (effect)
            add_effect(&r, efc_json_add_object(effects), e, effect);
        smap_free(archive->map, effect);
    }
    add_ledger(root, &r.whole);
    add_sizes(&r, root);
    cJSON *code = cJSON_AddArrayToObject(root, "code");
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        if ((archive->info.target_mask & options->code_mask) >> target & 1)
            add_code(&r, efc_json_add_object(code), (smap_target)target);
    free(r.programs.items);
    efc_table_free(&r.program_by_shader);
    return root;
}

/* Copies the template up to its next marker, and returns what follows that. */
static const char *put_until(efc_buf *page, const char *rest, const char *marker)
{
    const char *found = strstr(rest, marker);
    efc_buf_append(page, rest, (size_t)(found - rest));
    return found + strlen(marker);
}

/* Only "<" can end a script element, and in JSON it occurs only in strings. */
static void put_script_data(efc_buf *page, const char *json)
{
    for (const char *angle; (angle = strchr(json, '<')) != NULL; json = angle + 1) {
        efc_buf_append(page, json, (size_t)(angle - json));
        efc_buf_puts(page, "\\u003c");
    }
    efc_buf_puts(page, json);
}

bool efc_report_page(efc_archive *archive, const efc_report_options *options, efc_buf *page)
{
    cJSON *data = gather(archive, options);
    char *json = cJSON_PrintUnformatted(data);
    cJSON_Delete(data);
    if (!json)
        return efc_fail(archive->diags, archive->path,
                        "the report would be too large; choose less code with --code");
    const char *rest = put_until(page, efc_page_files[PAGE_HTML].text.data, "@STYLE@");
    efc_buf_puts(page, efc_page_files[PAGE_CSS].text.data);
    rest = put_until(page, rest, "@DATA@");
    put_script_data(page, json);
    rest = put_until(page, rest, "@SCRIPT@");
    efc_buf_puts(page, efc_page_files[PAGE_JS].text.data);
    efc_buf_puts(page, rest);
    cJSON_free(json);
    return !archive->failed;
}
