/* Sums the surveys of many passes. What they share is counted once. */
#pragma once

#include "report/survey.h"

typedef struct efc_ledger_row {
    efc_keyword_facts facts;
    efc_cost added; /* of what only variants with the keyword use; set by efc_ledger_close */
} efc_ledger_row;

/* Empty when zeroed. It copies what it is given. */
typedef struct efc_ledger {
    efc_arena arena;
    EFC_VEC(efc_ledger_row) rows;
    EFC_VEC(efc_charge) charges;
    efc_table row_by_name, charge_by_shader;
    efc_cost total;
    uint64_t variants;
} efc_ledger;

void efc_ledger_add(efc_ledger *ledger, const efc_survey *survey);
/* Shares the charges out. Nothing may be added after it. */
void efc_ledger_close(efc_ledger *ledger);
void efc_ledger_free(efc_ledger *ledger);
