/* The parts of translation that need no shader: text polishing and names. */
#include "translate/identifiers.h"
#include "translate/polish.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static void temporaries_get_their_numbers(void **state)
{
    (void)state;
    efc_arena arena = {0};
    const uint32_t numbers[] = {0, 77, 0, 5};
    assert_string_equal(
        efc_polish_text(&arena, "_1 = _3_copy + mp_copy_1 + a_1 + s._m1 + _2 + _77;", numbers, 4),
        "_77 = _5_copy + mp_copy_77 + a_1 + s._m1 + _02 + _077;");
    efc_arena_free(&arena);
}

static void floats_lose_needless_digits(void **state)
{
    (void)state;
    efc_arena arena = {0};
    assert_string_equal(
        efc_polish_text(&arena,
                        "0.100000001490116119384765625 -9.9999997473787516355514526367188e-06 "
                        "16777216.0 10000000000.0 0.1000000000000000055511lf 4294967295u 0x7f800000u",
                        NULL, 0),
        "0.1 -1e-05 16777216.0 1e+10 0.1000000000000000055511lf 4294967295u 0x7f800000u");
    efc_arena_free(&arena);
}

static void floats_keep_their_value(void **state)
{
    (void)state;
    efc_arena arena = {0};
    for (uint32_t bits = 1; bits < 0x7f800000; bits += 104729) {
        float value;
        char text[64];
        memcpy(&value, &bits, sizeof value);
        snprintf(text, sizeof text, "%.31e", (double)value);
        const char *shortened = efc_polish_text(&arena, text, NULL, 0);
        assert_true(strtof(shortened, NULL) == value);
        assert_in_range(strlen(shortened), 3, strlen("0.000123456789"));
    }
    efc_arena_free(&arena);
}

static void desktop_text_has_no_precision(void **state)
{
    (void)state;
    efc_arena arena = {0};
    assert_string_equal(efc_essl_to_glsl(&arena,
                                         "#version 300 es\nprecision highp float;\nprecision highp int;\n"
                                         "uniform highp sampler2D t;\nfloat f(mediump float a_highp );\n"),
                        "#version 330\nuniform sampler2D t;\nfloat f(float a_highp );\n");
    efc_arena_free(&arena);
}

static void ordinary_names_stay(void **state)
{
    (void)state;
    efc_arena arena = {0};
    static const char *const names[] = {"_Color",  "u_world", "texture2", "shadow1",  "image",    "matrix_vp",
                                        "v_color", "in_fog",  "mixer",    "interval", "vecLight", "_mask"};
    for (size_t i = 0; i < EFC_COUNT(names); i++)
        assert_string_equal(efc_safe_name(&arena, names[i]), names[i]);
    assert_string_equal(efc_safe_path(&arena, "lights[2].cone[1].angle"), "lights[2].cone[1].angle");
    efc_arena_free(&arena);
}

static void other_names_become_legal_and_stay_distinct(void **state)
{
    (void)state;
    efc_arena arena = {0};
    static const char *const names[] = {"a__b",  "a___b", "a.b", "$a_b", "mix",
                                        "_mix_", "gl_a",  "_1",  "_m0",  "main"};
    const char *safe[EFC_COUNT(names)];
    for (size_t i = 0; i < EFC_COUNT(names); i++) {
        safe[i] = efc_safe_name(&arena, names[i]);
        assert_false(efc_name_is_reserved(safe[i]));
        assert_null(strstr(safe[i], "__"));
        assert_null(strpbrk(safe[i], ".$"));
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(safe[i], safe[j]);
    }
    efc_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(temporaries_get_their_numbers),
        cmocka_unit_test(floats_lose_needless_digits),
        cmocka_unit_test(floats_keep_their_value),
        cmocka_unit_test(desktop_text_has_no_precision),
        cmocka_unit_test(ordinary_names_stay),
        cmocka_unit_test(other_names_become_legal_and_stay_distinct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
