/* Modules that the HLSL front end does not make: the optimiser must still get them right, or refuse. */
#include "optimise/optimise.h"

#include <setjmp.h>

#include <cmocka.h>
#include <spirv-tools/libspirv.h>

static const char opening[] = "OpCapability Shader\n"
                              "OpMemoryModel Logical GLSL450\n"
                              "OpEntryPoint Fragment %main \"main\" %in %out\n"
                              "OpExecutionMode %main OriginUpperLeft\n"
                              "OpDecorate %in Flat\n"
                              "OpDecorate %in Location 0\n"
                              "OpDecorate %out Location 0\n"
                              "%void = OpTypeVoid\n"
                              "%action = OpTypeFunction %void\n"
                              "%bool = OpTypeBool\n"
                              "%int = OpTypeInt 32 1\n"
                              "%float = OpTypeFloat 32\n"
                              "%input = OpTypePointer Input %int\n"
                              "%output = OpTypePointer Output %int\n"
                              "%local = OpTypePointer Function %int\n"
                              "%in = OpVariable %input Input\n"
                              "%out = OpVariable %output Output\n"
                              "%zero = OpConstant %int 0\n"
                              "%one = OpConstant %int 1\n"
                              "%five = OpConstant %int 5\n"
                              "%least = OpConstant %int -2147483648\n"
                              "%minus = OpConstant %int -1\n"
                              "%half = OpConstant %float 0.5\n"
                              "%huge = OpConstant %float 1e20\n"
                              "%main = OpFunction %void None %action\n"
                              "%start = OpLabel\n";

typedef struct fixture {
    efc_arena arena;
    spv_context context;
} fixture;

static int set_up(void **state)
{
    static fixture shared;
    shared.context = spvContextCreate(SPV_ENV_VULKAN_1_0);
    *state = &shared;
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    spvContextDestroy(f->context);
    efc_arena_free(&f->arena);
    return 0;
}

/* The disassembly of the optimised function, or the error. */
static const char *optimised(fixture *f, const char *body)
{
    const char *source = efc_arena_printf(&f->arena, "%s%s\nOpReturn\nOpFunctionEnd\n", opening, body);
    spv_binary binary;
    assert_int_equal(spvTextToBinary(f->context, source, strlen(source), &binary, NULL), SPV_SUCCESS);
    efc_module module = {binary->code, binary->wordCount};
    efc_notes notes = {0};
    bool done = efc_optimise(&f->arena, &module, (efc_optimise_options){0}, &notes);
    spvBinaryDestroy(binary);
    if (!done)
        return notes.items[0].text;
    spv_text text;
    assert_int_equal(spvBinaryToText(f->context, module.words, module.count,
                                     SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES, &text, NULL),
                     SPV_SUCCESS);
    const char *copy = efc_arena_strdup(&f->arena, strstr(text->str, "OpFunction "));
    spvTextDestroy(text);
    return copy;
}

static void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no '%s' in:\n%s", part, text);
}

static void an_unknown_instruction_keeps_its_effect(void **state)
{
    const char *text = optimised(*state, "%copy = OpVariable %local Function\n"
                                         "OpCopyMemory %copy %in\n"
                                         "OpCopyMemory %out %copy");
    assert_holds(text, "OpCopyMemory");
}

static void phis_that_swap_are_read_before_they_are_written(void **state)
{
    /* Five swaps of (0, 5) leave (5, 0). */
    const char *text = optimised(*state, "OpBranch %head\n"
                                         "%head = OpLabel\n"
                                         "%a = OpPhi %int %zero %start %b %next\n"
                                         "%b = OpPhi %int %five %start %a %next\n"
                                         "%i = OpPhi %int %zero %start %later %next\n"
                                         "%more = OpSLessThan %bool %i %five\n"
                                         "OpLoopMerge %end %next Unroll\n"
                                         "OpBranchConditional %more %next %end\n"
                                         "%next = OpLabel\n"
                                         "%later = OpIAdd %int %i %one\n"
                                         "OpBranch %head\n"
                                         "%end = OpLabel\n"
                                         "%last = OpPhi %int %a %head\n"
                                         "OpStore %out %last");
    assert_holds(text, " %int_5\nOpReturn");
}

static void undefined_results_are_left_to_the_gpu(void **state)
{
    static const char *const operations[][2] = {
        {"OpSDiv", "%five %zero"}, {"OpSDiv", "%least %minus"},           {"OpSRem", "%least %minus"},
        {"OpSMod", "%five %zero"}, {"OpShiftLeftLogical", "%one %minus"}, {"OpConvertFToS", "%huge"},
    };
    fixture *f = *state;
    for (size_t i = 0; i < EFC_COUNT(operations); i++) {
        const char *body = efc_arena_printf(&f->arena, "%%r = %s %%int %s\nOpStore %%out %%r",
                                            operations[i][0], operations[i][1]);
        assert_holds(optimised(f, body), operations[i][0]);
    }
}

static void folding_does_not_hide_a_wrong_type(void **state)
{
    assert_holds(optimised(*state, "%r = OpIAdd %int %half %one\nOpStore %out %r"), "invalid SPIR-V");
    assert_holds(optimised(*state, "%v = OpVariable %local Function\n"
                                   "OpStore %v %half\n"
                                   "%r = OpLoad %int %v\n"
                                   "OpStore %out %r"),
                 "invalid SPIR-V");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_instruction_keeps_its_effect),
        cmocka_unit_test(phis_that_swap_are_read_before_they_are_written),
        cmocka_unit_test(undefined_results_are_left_to_the_gpu),
        cmocka_unit_test(folding_does_not_hide_a_wrong_type),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
