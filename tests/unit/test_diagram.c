/* Decision diagrams against plain tables over a small space, and against arithmetic over a huge one. */
#include "space/diagram.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum { AXES = 4, VARIANTS = 3 * 2 * 4 * 2 };

static efc_diagram small_space(void)
{
    return (efc_diagram){.axis_count = AXES, .member_counts = {3, 2, 4, 2}};
}

static efc_choice choice_at(const efc_diagram *diagram, uint32_t index)
{
    efc_choice choice = {0};
    for (uint32_t axis = AXES; axis-- > 0; index /= diagram->member_counts[axis])
        choice.member[axis] = (uint8_t)(index % diagram->member_counts[axis]);
    return choice;
}

static efc_ref from_table(efc_diagram *diagram, const uint32_t *table, uint32_t axis, uint32_t count)
{
    if (axis == AXES)
        return *table;
    efc_ref children[EFC_MAX_MEMBERS];
    count /= diagram->member_counts[axis];
    for (uint32_t m = 0; m < diagram->member_counts[axis]; m++)
        children[m] = from_table(diagram, table + m * count, axis + 1, count);
    return efc_diagram_node(diagram, axis, children);
}

static uint32_t add_tens(void *user, uint32_t a, uint32_t b)
{
    (void)user;
    return a * 10 + b;
}

static void operations_match_tables(void **state)
{
    (void)state;
    unsigned seed = 1;
    for (int round = 0; round < 200; round++) {
        efc_diagram d = small_space();
        uint32_t tables[3][VARIANTS], selected[VARIANTS], present = 0;
        efc_ref refs[3];
        for (int t = 0; t < 3; t++) {
            for (int v = 0; v < VARIANTS; v++)
                tables[t][v] = v && rand_r(&seed) % 4 ? tables[t][v - 1] : (uint32_t)rand_r(&seed) % 3;
            refs[t] = from_table(&d, tables[t], 0, VARIANTS);
        }
        efc_ref combined = efc_diagram_combine(&d, refs[0], refs[1], add_tens, NULL);
        for (uint32_t v = 0; v < VARIANTS; v++) {
            efc_choice choice = choice_at(&d, v);
            assert_int_equal(efc_diagram_value(&d, combined, &choice), tables[0][v] * 10 + tables[1][v]);
            selected[v] = tables[0][v] ? tables[1][v] : tables[2][v];
            present += tables[0][v] != 0;
        }
        assert_int_equal(efc_diagram_select(&d, refs[0], refs[1], refs[2]),
                         from_table(&d, selected, 0, VARIANTS));
        assert_int_equal(efc_diagram_count(&d, refs[0]), present);

        efc_buf bytes = {0};
        efc_diagram_write(&bytes, &d, combined);
        assert_int_equal(efc_diagram_read(&(efc_reader){.rest = efc_buf_str(&bytes)}, &d, 23), combined);
        efc_reader cut = {.rest = {bytes.data, bytes.size - 1}};
        efc_diagram_read(&cut, &d, 23);
        assert_true(cut.overrun);
        efc_buf_free(&bytes);
        efc_diagram_free(&d);
    }
}

/* 2 where axes 3 and 30 are both on, else 1. It looks at axis 30 only if it must. */
static uint32_t both_on(void *questions, const efc_choice *choice, efc_box *box)
{
    ++*(int *)questions;
    box->members[3] = UINT64_C(1) << choice->member[3];
    if (choice->member[3])
        box->members[30] = UINT64_C(1) << choice->member[30];
    return choice->member[3] && choice->member[30] ? 2 : 1;
}

static void learning_asks_once_for_each_box(void **state)
{
    (void)state;
    efc_diagram d = {.axis_count = 40};
    memset(d.member_counts, 2, d.axis_count);
    int questions = 0;
    efc_ref learned;
    assert_true(efc_diagram_learn(&d, 1, both_on, &questions, &learned));
    assert_int_equal(questions, 3);
    assert_int_equal(efc_diagram_count(&d, learned), UINT64_C(1) << 40);
    assert_int_equal(efc_diagram_count(&d, efc_diagram_map(&d, learned, (uint32_t[]){0, 0, 1})), UINT64_C(1)
                                                                                                     << 38);
    efc_diagram_free(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(operations_match_tables),
                                       cmocka_unit_test(learning_asks_once_for_each_box)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
