#include "report/ledger.h"

static void add_variants(uint64_t *sum, uint64_t count)
{
    if (__builtin_add_overflow(*sum, count, sum))
        *sum = UINT64_MAX;
}

static void add_cost(efc_cost *sum, efc_cost cost)
{
    sum->programs += cost.programs;
    sum->bytes += cost.bytes;
    sum->microseconds += cost.microseconds;
}

static efc_ledger_row *row_of(efc_ledger *ledger, const char *name)
{
    uint32_t index = efc_table_add(&ledger->row_by_name, efc_hash_string(name), (uint32_t)ledger->rows.count);
    if (index == ledger->rows.count)
        EFC_ARENA_PUSH(&ledger->arena, ledger->rows,
                       (efc_ledger_row){.facts.name = efc_arena_strdup(&ledger->arena, name)});
    return &ledger->rows.items[index];
}

static bool has_owner(const efc_charge *charge, const char *name)
{
    for (size_t i = 0; i < charge->owners.count; i++)
        if (strcmp(charge->owners.items[i], name) == 0)
            return true;
    return false;
}

/* A keyword owns a charge only if it does so in every pass that has the charge. */
static void add_charge(efc_ledger *ledger, const efc_charge *charge)
{
    uint32_t index = efc_table_add(&ledger->charge_by_shader, (efc_hash){charge->shader, 0},
                                   (uint32_t)ledger->charges.count);
    if (index == ledger->charges.count) {
        efc_charge copy = {.shader = charge->shader, .cost = charge->cost};
        for (size_t i = 0; i < charge->owners.count; i++)
            EFC_ARENA_PUSH(&ledger->arena, copy.owners, row_of(ledger, charge->owners.items[i])->facts.name);
        EFC_ARENA_PUSH(&ledger->arena, ledger->charges, copy);
        add_cost(&ledger->total, charge->cost);
        return;
    }
    efc_strings *owners = &ledger->charges.items[index].owners;
    for (size_t i = owners->count; i-- > 0;)
        if (!has_owner(charge, owners->items[i]))
            owners->items[i] = owners->items[--owners->count];
}

void efc_ledger_add(efc_ledger *ledger, const efc_survey *survey)
{
    add_variants(&ledger->variants, survey->pass->variant_count);
    for (size_t i = 0; i < survey->keywords.count; i++) {
        const efc_keyword_facts *facts = &survey->keywords.items[i];
        efc_keyword_facts *sum = &row_of(ledger, facts->name)->facts;
        add_variants(&sum->variants, facts->variants);
        sum->is_optional |= facts->is_optional && facts->variants;
        sum->changes_code |= facts->changes_code;
    }
    for (size_t i = 0; i < survey->charges.count; i++)
        add_charge(ledger, &survey->charges.items[i]);
}

void efc_ledger_close(efc_ledger *ledger)
{
    for (size_t c = 0; c < ledger->charges.count; c++) {
        const efc_charge *charge = &ledger->charges.items[c];
        for (size_t i = 0; i < charge->owners.count; i++)
            add_cost(&row_of(ledger, charge->owners.items[i])->added, charge->cost);
    }
}

void efc_ledger_free(efc_ledger *ledger)
{
    efc_table_free(&ledger->row_by_name);
    efc_table_free(&ledger->charge_by_shader);
    efc_arena_free(&ledger->arena);
}
