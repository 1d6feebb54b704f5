#include "render/sheet.h"

enum { MOST_CELLS = 256, MOST_SEARCHED = 1 << 20, MARGIN = 8, CHECKER = 8 };

static const uint8_t paper[4] = {24, 26, 31, 255}, ink[4] = {226, 230, 238, 255}, checker_greys[2] = {44, 56};

typedef EFC_VEC(efc_str) label;

typedef struct cell {
    smap_key key;
    label lines;
} cell;

typedef EFC_VEC(cell) cells;

static const char *member_of(const smap_axis *axis, smap_key key)
{
    return axis->keywords[axis->bits ? key >> axis->shift & (((smap_key)1 << axis->bits) - 1) : 0];
}

/* One keyword on a line, or on several if it is too long. */
static label make_label(efc_scene *scene, const smap_pass *pass, smap_key key)
{
    efc_arena *arena = scene->arena;
    size_t room = scene->options.width < EFC_GLYPH_WIDTH ? 1 : scene->options.width / EFC_GLYPH_WIDTH;
    label lines = {0};
    for (uint32_t a = 0; a < pass->axis_count; a++)
        for (const char *rest = member_of(&pass->axes[a], key); *rest; rest += strnlen(rest, room))
            EFC_ARENA_PUSH(arena, lines, (efc_str){rest, strnlen(rest, room)});
    if (!lines.count)
        EFC_ARENA_PUSH(arena, lines, (efc_str){"(none)", strnlen("(none)", room)});
    return lines;
}

static cells choose_cells(efc_scene *scene, const smap_pass *pass)
{
    efc_strings keywords = scene->options.keywords;
    cells chosen = {0};
    for (uint64_t number = 0; number < pass->variant_count; number++) {
        smap_key key = 0;
        smap_variant_key(pass, number, &key);
        smap_key with_keywords = key;
        bool is_wanted = smap_key_resolve(pass, keywords.items, keywords.count, &with_keywords) == SMAP_OK &&
                         with_keywords == key;
        if (number == MOST_SEARCHED || (is_wanted && chosen.count == MOST_CELLS)) {
            efc_report(scene->archive->diags, EFC_WARNING, (efc_location){.file = scene->archive->path},
                       "the sheet shows only the first %zu variants; --keywords narrows them down",
                       chosen.count);
            break;
        }
        if (is_wanted)
            EFC_ARENA_PUSH(scene->arena, chosen, (cell){key, make_label(scene, pass, key)});
    }
    return chosen;
}

/* Names every member, so that neither the material nor the last cell has a say. */
static bool select_variant(efc_scene *scene, const smap_pass *pass, smap_key key)
{
    for (const smap_axis *axis = pass->axes; axis < pass->axes + pass->axis_count; axis++)
        for (uint32_t i = 0; i < axis->keyword_count; i++)
            if (*axis->keywords[i] &&
                !smd_set_keyword(scene->params, axis->keywords[i], axis->keywords[i] == member_of(axis, key)))
                return false;
    return true;
}

/* A pixel's colour is taken as already multiplied by its alpha, as blending onto nothing leaves it. */
static void paste(efc_image sheet, uint32_t left, uint32_t top, efc_image picture)
{
    for (uint32_t y = 0; y < picture.height; y++)
        for (uint32_t x = 0; x < picture.width; x++) {
            const uint8_t *from = efc_image_at(picture, x, y);
            uint32_t behind = checker_greys[(x / CHECKER + y / CHECKER) % 2] * (255u - from[3]) / 255;
            for (int c = 0; c < 3; c++)
                efc_image_at(sheet, left + x, top + y)[c] =
                    (uint8_t)(from[c] + behind < 255 ? from[c] + behind : 255);
        }
}

bool efc_sheet_draw(efc_scene *scene, efc_image *sheet)
{
    const smap_pass *pass = scene->effect->passes;
    while (!efc_scene_draws_pass(scene, pass))
        pass++;
    cells all = choose_cells(scene, pass);
    if (!all.count)
        return efc_fail(scene->archive->diags, scene->archive->path,
                        "no such variant of effect '%s' was built", scene->effect->name);

    efc_image picture = efc_image_new(scene->arena, scene->options.width, scene->options.height);
    size_t columns = 1, line_count = 0;
    while (columns * columns < all.count)
        columns *= 2; /* so that an axis with two members alternates the same way in every row */
    for (size_t i = 0; i < all.count; i++)
        line_count = all.items[i].lines.count > line_count ? all.items[i].lines.count : line_count;
    size_t step_x = picture.width + MARGIN,
           step_y = picture.height + line_count * EFC_GLYPH_HEIGHT + 2 * (size_t)MARGIN;
    size_t width = MARGIN + columns * step_x, height = MARGIN + (all.count + columns - 1) / columns * step_y;
    if (width > EFC_IMAGE_LIMIT || height > EFC_IMAGE_LIMIT)
        return efc_fail(scene->archive->diags, NULL, "a sheet of %zux%zu is too large; give a smaller --size",
                        width, height);
    *sheet = efc_image_new(scene->arena, (uint32_t)width, (uint32_t)height);
    for (size_t at = 0; at < efc_image_size(*sheet); at += sizeof paper)
        memcpy(sheet->pixels + at, paper, sizeof paper);

    for (size_t i = 0; i < all.count; i++) {
        uint32_t left = (uint32_t)(MARGIN + i % columns * step_x),
                 top = (uint32_t)(MARGIN + i / columns * step_y);
        if (!select_variant(scene, pass, all.items[i].key) || !efc_scene_draw(scene, picture))
            return false;
        paste(*sheet, left, top, picture);
        for (uint32_t line = 0; line < all.items[i].lines.count; line++)
            efc_image_print(*sheet, left, top + picture.height + MARGIN / 2 + line * EFC_GLYPH_HEIGHT,
                            all.items[i].lines.items[line], ink);
    }
    return true;
}
