#include "build/jobs.h"

#include "base/system.h"
#include "pack/pack.h"

/* ---- Requests ---- */

static size_t count_tokens(efc_str tokens)
{
    size_t count = 0;
    for (size_t i = 0; i < tokens.size; i++)
        count += tokens.data[i] == '\n';
    return count;
}

void efc_compile_request_write(efc_buf *out, const efc_program *program, efc_optimise_options options)
{
    efc_write_u32(out, options.minimal);
    efc_write_u32(out, options.debug);
    efc_write_u32(out, program->stage);
    efc_write_u32(out, program->half_is_mediump);
    efc_write_u32(out, program->matrix_rules);
    efc_write_string(out, program->entry);
    efc_write_bytes(out, program->tokens);
    efc_write_u32(out, program->source_count);
    for (uint32_t i = 0; i < program->source_count; i++) {
        efc_write_string(out, program->sources[i].name);
        efc_write_bytes(out, program->sources[i].text);
    }
    size_t origin_count = program->source_count ? count_tokens(program->tokens) : 0;
    efc_write_u32(out, (uint32_t)origin_count);
    for (size_t i = 0; i < origin_count; i++) {
        efc_write_u32(out, program->origins[i].source);
        efc_write_u32(out, program->origins[i].line);
    }
}

static efc_program read_program(efc_reader *in, efc_arena *arena)
{
    efc_program program = {.stage = efc_read_below(in, SMAP_STAGE_COUNT)};
    program.half_is_mediump = efc_read_u32(in);
    program.matrix_rules = efc_read_u32(in);
    program.entry = efc_read_string(in);
    program.tokens = efc_read_bytes(in);
    program.source_count = efc_read_count(in, 2 * sizeof(uint32_t));
    efc_source_text *sources = EFC_NEW(arena, efc_source_text, program.source_count);
    for (uint32_t i = 0; i < program.source_count; i++) {
        sources[i].name = efc_read_string(in);
        sources[i].text = efc_read_bytes(in);
    }
    uint32_t origin_count = efc_read_count(in, sizeof(efc_token_origin));
    efc_token_origin *origins = EFC_NEW(arena, efc_token_origin, origin_count);
    for (uint32_t i = 0; i < origin_count; i++) {
        origins[i].source = efc_read_u32(in);
        origins[i].line = efc_read_u32(in);
    }
    program.sources = program.source_count ? sources : NULL;
    program.origins = origin_count ? origins : NULL;
    return program;
}

void efc_translate_request_write(efc_buf *out, efc_translate_options options, const efc_slots *slots,
                                 const efc_interface *interface)
{
    efc_write_u32(out, options.target_mask);
    efc_write_u32(out, options.clip_space);
    efc_write_u32(out, options.half_is_mediump);
    efc_write_u32(out, options.debug);
    efc_buf bytes = {0};
    efc_slots_write(&bytes, slots, interface);
    efc_write_bytes(out, efc_buf_str(&bytes));
    efc_buf_free(&bytes);
}

/* ---- Results ---- */

static void write_result(efc_buf *out, const efc_job_result *result)
{
    efc_write_u32(out, result->ok);
    efc_write_u32(out, result->microseconds);
    efc_notes_write(out, &result->notes);
    efc_write_bytes(out, result->interface);
    efc_write_bytes(out, result->used_inputs);
    efc_write_bytes(out, result->module);
    for (int target = 0; target < SMAP_TARGET_COUNT; target++) {
        efc_write_bytes(out, result->code[target]);
        efc_write_bytes(out, result->reflection[target]);
    }
}

bool efc_job_result_read(efc_str bytes, efc_arena *arena, efc_job_result *result)
{
    efc_reader in = {.rest = bytes};
    result->ok = efc_read_u32(&in);
    result->microseconds = efc_read_u32(&in);
    result->notes = efc_notes_read(&in, arena);
    result->interface = efc_read_bytes(&in);
    result->used_inputs = efc_read_bytes(&in);
    result->module = efc_read_bytes(&in);
    for (int target = 0; target < SMAP_TARGET_COUNT; target++) {
        result->code[target] = efc_read_bytes(&in);
        result->reflection[target] = efc_read_bytes(&in);
    }
    return !in.overrun && !in.rest.size;
}

void efc_job_write_fault(efc_buf *result, efc_job_kind kind, const char *fault)
{
    efc_arena arena = {0};
    efc_job_result failure = {0};
    efc_note_add(&arena, &failure.notes, EFC_ERROR, SMAP_NONE, "%s this shader failed: the worker %s",
                 kind == EFC_JOB_TRANSLATE ? "translating" : "compiling", fault);
    write_result(result, &failure);
    efc_arena_free(&arena);
}

/* ---- The work ---- */

static efc_str move_to_arena(efc_arena *arena, efc_buf *bytes)
{
    efc_str moved = {efc_arena_copy(arena, bytes->data, bytes->size), bytes->size};
    efc_buf_free(bytes);
    return moved;
}

static bool compile(efc_arena *arena, efc_reader *in, bool describe_only, efc_job_result *result)
{
    efc_optimise_options options = {.minimal = efc_read_u32(in)};
    options.debug = efc_read_u32(in);
    efc_program program = read_program(in, arena);
    efc_interface interface = {0};
    efc_module module = {0};
    if (describe_only ? !efc_frontend_describe(arena, &program, &interface, &result->notes)
                      : !efc_frontend_compile(arena, &program, &interface, &module, &result->notes))
        return false;
    efc_buf bytes = {0};
    efc_interface_write(&bytes, &interface);
    result->interface = move_to_arena(arena, &bytes);
    if (describe_only)
        return true;

    if (!efc_optimise(arena, &module, options, &result->notes))
        return false;
    bool *used = EFC_NEW(arena, bool, interface.inputs.count);
    efc_module_used_inputs(module, &interface, used);
    result->used_inputs = (efc_str){(const char *)used, interface.inputs.count};
    result->module = (efc_str){(const char *)module.words, module.count * sizeof *module.words};
    return true;
}

static bool translate(efc_arena *arena, efc_reader *in, efc_job_result *result)
{
    efc_translate_options options = {.target_mask = efc_read_u32(in)};
    options.clip_space = efc_read_u32(in);
    options.half_is_mediump = efc_read_u32(in);
    options.debug = efc_read_u32(in);
    efc_reader slot_bytes = {.rest = efc_read_bytes(in)};
    efc_job_result compiled;
    efc_job_result_read(in->rest, arena, &compiled);
    efc_interface interface = efc_interface_read(&(efc_reader){.rest = compiled.interface}, arena);
    efc_slots slots = efc_slots_read(&slot_bytes, arena, &interface);
    efc_module module = {efc_arena_copy(arena, compiled.module.data, compiled.module.size),
                         compiled.module.size / sizeof(uint32_t)};

    efc_translation translations[SMAP_TARGET_COUNT] = {0};
    if (!efc_translate(arena, module, &interface, &slots, options, translations, &result->notes))
        return false;
    for (int target = 0; target < SMAP_TARGET_COUNT; target++) {
        if (!(options.target_mask >> target & 1))
            continue;
        efc_buf bytes = {0};
        efc_reflection_encode(&bytes, &translations[target].reflection);
        result->code[target] = translations[target].code;
        result->reflection[target] = move_to_arena(arena, &bytes);
    }
    return true;
}

bool efc_job_run(efc_job_kind kind, efc_str request, efc_buf *result)
{
    efc_arena arena = {0};
    efc_reader in = {.rest = request};
    efc_job_result outcome = {0};
    uint64_t start = efc_cpu_us();
    outcome.ok = kind == EFC_JOB_TRANSLATE ? translate(&arena, &in, &outcome)
                                           : compile(&arena, &in, kind == EFC_JOB_DESCRIBE, &outcome);
    outcome.microseconds = (uint32_t)(efc_cpu_us() - start);
    write_result(result, &outcome);
    efc_arena_free(&arena);
    return outcome.ok;
}
