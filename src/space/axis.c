#include "space/axis.h"

efc_box efc_box_whole(void)
{
    efc_box box;
    memset(&box, 0xFF, sizeof box);
    return box;
}

const char *efc_choice_describe(efc_arena *arena, const efc_axes *axes, const efc_choice *choice)
{
    const char *text = "";
    for (size_t a = 0; a < axes->count; a++) {
        const char *keyword = axes->items[a].members.items[choice->member[a]].keyword;
        if (*keyword)
            text = efc_arena_printf(arena, "%s%s%s", text, *text ? "," : "", keyword);
    }
    return text;
}

void efc_defines_write(efc_buf *out, const efc_defines *defines)
{
    efc_write_u32(out, (uint32_t)defines->count);
    for (size_t i = 0; i < defines->count; i++) {
        efc_write_string(out, defines->items[i].name);
        efc_write_string(out, defines->items[i].value);
    }
}

void efc_axes_write(efc_buf *out, const efc_axes *axes)
{
    efc_write_u32(out, (uint32_t)axes->count);
    for (size_t a = 0; a < axes->count; a++) {
        const efc_axis *axis = &axes->items[a];
        efc_write_u32(out, (uint32_t)axis->members.count);
        for (size_t m = 0; m < axis->members.count; m++) {
            const efc_member *member = &axis->members.items[m];
            efc_write_string(out, member->keyword);
            efc_defines_write(out, &member->defines);
            for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
                efc_write_string(out, member->entries[stage]);
        }
    }
}
