#include "inspect/archive_text.h"

#include "base/json_write.h"
#include "base/wording.h"
#include "inspect/describe.h"
#include "inspect/find.h"
#include "pack/encode.h"

#include <inttypes.h>

typedef struct inspector {
    efc_archive *archive;
    efc_buf *out;
    efc_arena arena; /* for one effect or material */
    efc_table seen;  /* the forms and the parts of them that one stage of one pass has shown */
} inspector;

/* Shows each field but the name, and an array of objects an item a line. Takes the object over. */
static void put_fields(inspector *in, int indent, cJSON *object)
{
    for (const cJSON *field = object->child; field; field = field->next) {
        bool nested = cJSON_IsArray(field) && (cJSON_IsObject(field->child) || cJSON_IsArray(field->child));
        if (strcmp(field->string, "name") == 0 ||
            ((cJSON_IsArray(field) || cJSON_IsObject(field)) && !field->child))
            continue;
        if (!nested && !(cJSON_IsObject(field) && cJSON_GetArraySize(field) > 4)) {
            efc_put_line(in->out, "%*s%s: %s", indent, "", field->string, efc_json_plain(&in->arena, field));
            continue;
        }
        efc_put_line(in->out, "%*s%s:", indent, "", field->string);
        for (const cJSON *item = field->child; item;) {
            const char *line = "";
            for (int n = 0; item && n < (nested ? 1 : 4); n++, item = item->next)
                line = efc_arena_printf(&in->arena, "%s%s%s%s%s", line, n ? ", " : "",
                                        nested ? "" : item->string, nested ? "" : ": ",
                                        efc_json_plain(&in->arena, item));
            efc_put_line(in->out, "%*s  %s", indent, "", line);
        }
    }
    cJSON_Delete(object);
}

static bool is_new(inspector *in, efc_hash key)
{
    size_t known = in->seen.count;
    efc_table_add(&in->seen, key, 0);
    return in->seen.count > known;
}

static bool is_new_record(inspector *in, smap_layout_id layout, const void *record)
{
    efc_buf bytes = {0};
    efc_encode_record(&bytes, layout, record);
    efc_hash key = efc_hash_of(efc_buf_str(&bytes));
    efc_buf_free(&bytes);
    return is_new(in, key);
}

static const char *labelled(inspector *in, const char *label, uint32_t number)
{
    return number == SMAP_NONE ? "" : efc_arena_printf(&in->arena, ", %s %u", label, number);
}

static const char *array_suffix(inspector *in, uint32_t count)
{
    return count ? efc_arena_printf(&in->arena, "[%u]", count) : "";
}

static void put_uniform(inspector *in, const smap_resource *block, const smap_uniform *uniform)
{
    cJSON *values = efc_describe_default(block, uniform);
    efc_put_line(in->out, "        %5u  %s%s %s%s%s%s%s", uniform->offset,
                 uniform->matrix_stride && uniform->row_major ? "row_major " : "",
                 efc_type_name(&in->arena, uniform->scalar, uniform->rows, uniform->columns), uniform->name,
                 array_suffix(in, uniform->array_count), values ? " = " : "",
                 values ? efc_json_plain(&in->arena, values) : "",
                 uniform->d3d_offset == uniform->offset
                     ? ""
                     : efc_arena_printf(&in->arena, "  (Direct3D would put it at %u)", uniform->d3d_offset));
    cJSON_Delete(values);
}

/* Direct3D leaves no gaps between a structured buffer's elements, which no member's offset shows. */
static const char *stride_note(inspector *in, const smap_resource *r)
{
    uint32_t end = 0;
    for (uint32_t i = 0; i < r->member_count; i++) {
        const smap_uniform *m = &r->members[i];
        if (m->d3d_offset != end)
            return "";
        uint32_t scalar_size = m->scalar == SMAP_SCALAR_DOUBLE || m->scalar == SMAP_SCALAR_UINT64 ? 8 : 4;
        end += (m->array_count ? m->array_count : 1) * m->rows * m->columns * scalar_size;
    }
    return r->kind == SMAP_RESOURCE_STORAGE_BUFFER && end && end != r->size
               ? efc_arena_printf(&in->arena, " (Direct3D would pack it into %u)", end)
               : "";
}

static void put_resource(inspector *in, const smap_resource *r)
{
    bool is_buffer = r->kind <= SMAP_RESOURCE_STORAGE_BUFFER;
    const char *shape =
        is_buffer ? efc_arena_printf(&in->arena, "%u bytes%s", r->size, stride_note(in, r))
                  : efc_arena_printf(&in->arena, "%s%s%s",
                                     r->kind == SMAP_RESOURCE_SAMPLER ? "filtering"
                                                                      : efc_dimension_name(r->dimension),
                                     r->arrayed ? " array" : "", r->multisampled ? " multisampled" : "");
    efc_put_line(in->out, "      %s %s%s: %s%s%s%s%s%s%s", efc_resource_kind_name(r->kind), r->name,
                 array_suffix(in, r->array_count), shape, r->comparison ? ", comparison" : "",
                 r->writable ? ", writable" : "", labelled(in, "set", r->set),
                 labelled(in, "binding", r->binding), labelled(in, "MSL index", r->msl_index),
                 r->gl_name ? labelled(in, "GL index", r->gl_index) : "");
    for (uint32_t m = 0; m < r->member_count; m++)
        put_uniform(in, r, &r->members[m]);
}

static void put_attributes(inspector *in, const char *role, const smap_attribute *attributes, uint32_t count)
{
    for (const smap_attribute *a = attributes; a < attributes + count; a++)
        if (a->used && is_new_record(in, SMAP_LAYOUT_ATTRIBUTE, a))
            efc_put_line(in->out, "      %s %s%u: %s%s", role, a->semantic, a->semantic_index,
                         efc_type_name(&in->arena, a->scalar, 1, a->components),
                         labelled(in, "location", a->location));
}

/* Shows what the form uses and no earlier one did. */
static void put_form(inspector *in, const smap_reflection *r)
{
    put_attributes(in, "input", r->inputs, r->input_count);
    put_attributes(in, "output", r->outputs, r->output_count);
    for (uint32_t i = 0; i < r->resource_count; i++)
        if (r->resources[i].used && is_new_record(in, SMAP_LAYOUT_RESOURCE, &r->resources[i]))
            put_resource(in, &r->resources[i]);
    for (const smap_sampler_pair *pair = r->pairs; pair < r->pairs + r->pair_count; pair++)
        if (is_new(in, efc_hash_string(pair->gl_name)))
            efc_put_line(in->out, "      GL sampler %s: %s%s%s", pair->gl_name,
                         r->resources[pair->texture].name, pair->sampler == SMAP_NONE ? "" : " with ",
                         pair->sampler == SMAP_NONE ? "" : r->resources[pair->sampler].name);
    for (const smap_constant *constant = r->constants; constant < r->constants + r->constant_count;
         constant++)
        if (is_new_record(in, SMAP_LAYOUT_CONSTANT, constant))
            efc_put_line(in->out, "      constant %s: %s, id %u", constant->name,
                         efc_type_name(&in->arena, constant->scalar, 1, 1), constant->id);
    const uint32_t *size = r->workgroup_size;
    if (size[0] && is_new(in, efc_hash_of((efc_str){(const char *)size, sizeof r->workgroup_size})))
        efc_put_line(in->out, "      workgroup size: %u x %u x %u", size[0], size[1], size[2]);
}

static void put_stage(inspector *in, const smap_pass *pass, const efc_pass_shader *shaders, size_t count)
{
    const char *sizes = "";
    for (int t = 0; t < SMAP_TARGET_COUNT; t++) {
        uint64_t total = 0;
        for (size_t s = 0; pass->target_mask >> t & 1 && s < count; s++)
            total += efc_archive_code_size(in->archive, shaders[s].shader, t);
        if (total)
            sizes =
                efc_arena_printf(&in->arena, "%s%s %s %" PRIu64, sizes,
                                 *sizes ? "," : "; bytes before compression:", smap_target_name(t), total);
    }
    efc_put_line(in->out, "    %s: %zu shader%s%s", smap_stage_name(shaders->stage), count, efc_plural(count),
                 sizes);
    for (size_t s = 0; pass->target_mask && s < count; s++) {
        uint32_t form = efc_archive_form(in->archive, shaders[s].shader, __builtin_ctz(pass->target_mask));
        if (form != EFC_ABSENT && is_new(in, (efc_hash){form, 0}))
            put_form(in, in->archive->forms.items[form]);
    }
    efc_table_free(&in->seen);
}

static void put_effect(inspector *in, const smap_effect *effect)
{
    efc_buf_putc(in->out, '\n');
    efc_put_line(in->out, "effect %s", effect->name);
    put_fields(in, 2, efc_describe_effect(effect));
    for (uint32_t p = 0; p < effect->pass_count; p++) {
        const smap_pass *pass = &effect->passes[p];
        efc_put_line(in->out, "  pass %u: %" PRIu64 " variant%s", p, pass->variant_count,
                     efc_plural(pass->variant_count));
        put_fields(in, 4, efc_describe_pass(pass));
        efc_pass_space space = efc_archive_space(in->archive, pass);
        for (size_t first = 0, end = 0; first < space.shaders.count; first = end) {
            while (end < space.shaders.count &&
                   space.shaders.items[end].stage == space.shaders.items[first].stage)
                end++;
            put_stage(in, pass, space.shaders.items + first, end - first);
        }
        efc_pass_space_free(&space);
    }
    efc_arena_free(&in->arena);
}

static void put_summary(inspector *in)
{
    smap_info info = in->archive->info;
    efc_archive_sizes sizes = efc_archive_measure(in->archive);
    char hash[EFC_HASH_TEXT_SIZE];
    efc_hash_format((efc_hash){info.hash.low, info.hash.high}, hash);
    efc_put_line(in->out, "archive %s", in->archive->path);
    efc_put_line(in->out, "  hash: %s", hash);
    put_fields(in, 2, efc_describe_info(&info));
    efc_put_line(in->out, "  effects: %u, materials: %u", info.effect_count, info.material_count);
    efc_buf_printf(in->out,
                   "  bytes: %" PRIu64 " (effects %" PRIu64 ", materials %" PRIu64 ", reflection %" PRIu64,
                   info.size, sizes.effects, sizes.materials, sizes.reflection);
    for (int t = 0; t < SMAP_TARGET_COUNT; t++)
        if (info.target_mask >> t & 1)
            efc_buf_printf(in->out, ", %s %" PRIu64, smap_target_name(t), sizes.code[t]);
    efc_buf_puts(in->out, ")\n");
}

static void put_archive(inspector *in, const char *only)
{
    efc_archive *archive = in->archive;
    put_summary(in);
    for (uint32_t e = 0; e < (only ? 1 : archive->info.effect_count) && !archive->failed; e++) {
        const smap_effect *effect =
            only ? efc_archive_find_effect(archive, only) : efc_archive_effect(archive, e);
        if (effect)
            put_effect(in, effect);
        smap_free(archive->map, effect);
    }
    const smap_material *material;
    for (uint32_t m = 0;
         !only && m < archive->info.material_count && (material = efc_archive_material(archive, m)); m++) {
        efc_buf_putc(in->out, '\n');
        efc_put_line(in->out, "material %s", material->name);
        put_fields(in, 2, efc_describe_material(material));
        efc_arena_free(&in->arena);
        smap_free(archive->map, material);
    }
}

void efc_archive_text(efc_buf *out, efc_archive *archive, const char *only)
{
    inspector in = {.archive = archive, .out = out};
    put_archive(&in, only);
    efc_arena_free(&in.arena);
}
