/* The front end from top to bottom: parse and check, describe, write safe HLSL, run glslang, repair. */
#include "frontend/frontend.h"

#include "frontend/calls.h"
#include "frontend/entry.h"
#include "frontend/glslang.h"
#include "frontend/parse.h"
#include "frontend/repair.h"
#include "frontend/resources.h"

#include <stdlib.h>

enum { ERROR_LIMIT = 10 };

typedef struct job {
    hl_unit unit;
    hl_instance *instance;
    hl_text text;
    hl_glslang_result compiled;
    efc_module module;
} job;

const char *efc_frontend_version(void)
{
    return hl_glslang_version();
}

/* Runs one step, from which an error may leave at any depth. */
static bool attempt(job *j, void (*step)(job *))
{
    jmp_buf escape;
    j->unit.escape = &escape;
    bool failed = setjmp(escape);
    if (!failed)
        step(j);
    j->unit.escape = NULL;
    return !failed;
}

static void read_declarations(job *j)
{
    hl_unit *u = &j->unit;
    u->void_type = hl_new_type(u, HL_VOID, "void");
    u->scope = u->global_scope = hl_new_scope(u, NULL);
    u->token = hl_tokenise(u, u->program->tokens, 0);
    u->loose_decl = hl_new_decl(u);
    u->context.instance = &u->main;
    hl_parse_program(u);
    hl_build_entry(u);
}

static void read_body(job *j)
{
    hl_parse_body(&j->unit, j->instance);
}

static void describe(job *j)
{
    hl_order_functions(&j->unit);
    hl_describe_resources(&j->unit);
}

static bool check(job *j)
{
    if (!attempt(j, read_declarations))
        return false;
    /* Reading a body adds the functions that it calls. */
    size_t errors = 0;
    for (size_t i = 0; i < j->unit.instances.count && errors < ERROR_LIMIT; i++) {
        j->instance = j->unit.instances.items[i];
        errors += !attempt(j, read_body);
    }
    return !errors && attempt(j, describe);
}

/* The checker should leave glslang nothing to object to. Its log reads "ERROR: 0:LINE: text". */
static _Noreturn void fail_in_glslang(job *j)
{
    const char *log = j->compiled.log ? j->compiled.log : "out of memory", *place = strstr(log, "0:");
    char *rest = NULL;
    size_t line = place ? strtoul(place + 2, &rest, 10) : 0;
    bool is_placed = line && line <= j->text.line_tokens.count;
    hl_token token = {.at = is_placed ? j->text.line_tokens.items[line - 1] : SMAP_NONE};
    log = is_placed ? rest + strspn(rest, ": ") : log;
    j->unit.at = &token;
    hl_fail(&j->unit, "glslang cannot compile this; try writing it in simpler steps (%.*s)",
            (int)strcspn(log, "\n"), log);
}

static void generate(job *j)
{
    hl_unit *u = &j->unit;
    hl_emit(u, &j->text);
    efc_buf *source = &j->text.globals;
    efc_buf_append(source, j->text.code.data, j->text.code.size);
    j->compiled = hl_glslang_compile(&(hl_glslang_job){.stage = u->program->stage,
                                                       .source = source->data,
                                                       .prototypes = efc_buf_str(&j->text.prototypes).data,
                                                       .has_waves = u->has_waves,
                                                       .has_lines = u->program->origins});
    if (!j->compiled.words)
        fail_in_glslang(j);
    j->module = hl_repair(u, &j->text, (efc_module){j->compiled.words, j->compiled.count});
}

/* Compiles unless `module` is NULL. */
static bool run(efc_arena *arena, const efc_program *program, efc_interface *interface, efc_module *module,
                efc_notes *notes)
{
    *interface = (efc_interface){.stage = program->stage};
    job j = {.unit = {.program = program, .result_arena = arena, .interface = interface, .notes = notes}};
    bool ok = check(&j) && (!module || attempt(&j, generate));
    if (module)
        *module = j.module;
    free(j.compiled.words);
    free(j.compiled.log);
    hl_text_free(&j.text);
    efc_table_free(&j.unit.table);
    efc_arena_free(&j.unit.arena);
    return ok;
}

bool efc_frontend_describe(efc_arena *arena, const efc_program *program, efc_interface *interface,
                           efc_notes *notes)
{
    return run(arena, program, interface, NULL, notes);
}

bool efc_frontend_compile(efc_arena *arena, const efc_program *program, efc_interface *interface,
                          efc_module *module, efc_notes *notes)
{
    return run(arena, program, interface, module, notes);
}
