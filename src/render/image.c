#include "render/image.h"

#include "base/file.h"

#include <ctype.h>
#include <spng.h>
#include <stdlib.h>

enum { PNG_FILE_LIMIT = 1 << 30, GLYPH_COLUMNS = 5, GLYPH_ROWS = 7 };

efc_image efc_image_new(efc_arena *arena, uint32_t width, uint32_t height)
{
    return (efc_image){width, height, efc_arena_alloc(arena, (size_t)width * height, 4)};
}

bool efc_image_read(efc_arena *arena, const char *path, efc_image *image, efc_diags *diags)
{
    efc_buf file = {0};
    int error = efc_file_read(path, PNG_FILE_LIMIT, &file);
    if (error) {
        efc_buf_free(&file);
        return efc_fail(diags, path, "cannot read the image: %s", strerror(error));
    }
    struct spng_ihdr header;
    spng_ctx *png = spng_ctx_new(0);
    spng_set_image_limits(png, EFC_IMAGE_LIMIT, EFC_IMAGE_LIMIT);
    error = spng_set_png_buffer(png, efc_buf_str(&file).data, file.size);
    error = error ? error : spng_get_ihdr(png, &header);
    if (!error) {
        *image = efc_image_new(arena, header.width, header.height);
        error =
            spng_decode_image(png, image->pixels, efc_image_size(*image), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    }
    spng_ctx_free(png);
    efc_buf_free(&file);
    return !error || efc_fail(diags, path, "cannot read it as a PNG image: %s", spng_strerror(error));
}

bool efc_image_encode(efc_image image, efc_buf *out, efc_diags *diags)
{
    struct spng_ihdr header = {.width = image.width,
                               .height = image.height,
                               .bit_depth = 8,
                               .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(png, &header);
    int error =
        spng_encode_image(png, image.pixels, efc_image_size(image), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    size_t size = 0;
    char *bytes = error ? NULL : spng_get_png_buffer(png, &size, &error);
    efc_buf_append(out, bytes, size);
    free(bytes);
    spng_ctx_free(png);
    return !error || efc_fail(diags, NULL, "cannot encode the image: %s", spng_strerror(error));
}

/* A row of a glyph is five bits, the leftmost pixel highest. The last glyph stands for all others. */
static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_=-.()/ ";
static const uint8_t glyphs[sizeof alphabet][GLYPH_ROWS] = {
    {14, 17, 17, 31, 17, 17, 17}, {30, 17, 17, 30, 17, 17, 30},
    {14, 17, 16, 16, 16, 17, 14}, {30, 17, 17, 17, 17, 17, 30},
    {31, 16, 16, 30, 16, 16, 31}, {31, 16, 16, 30, 16, 16, 16},
    {14, 17, 16, 23, 17, 17, 15}, {17, 17, 17, 31, 17, 17, 17},
    {14, 4, 4, 4, 4, 4, 14},      {7, 2, 2, 2, 2, 18, 12},
    {17, 18, 20, 24, 20, 18, 17}, {16, 16, 16, 16, 16, 16, 31},
    {17, 27, 21, 21, 17, 17, 17}, {17, 25, 21, 19, 17, 17, 17},
    {14, 17, 17, 17, 17, 17, 14}, {30, 17, 17, 30, 16, 16, 16},
    {14, 17, 17, 17, 21, 18, 13}, {30, 17, 17, 30, 20, 18, 17},
    {15, 16, 16, 14, 1, 1, 30},   {31, 4, 4, 4, 4, 4, 4},
    {17, 17, 17, 17, 17, 17, 14}, {17, 17, 17, 17, 17, 10, 4},
    {17, 17, 17, 21, 21, 27, 17}, {17, 17, 10, 4, 10, 17, 17},
    {17, 17, 10, 4, 4, 4, 4},     {31, 1, 2, 4, 8, 16, 31},
    {14, 17, 19, 21, 25, 17, 14}, {4, 12, 4, 4, 4, 4, 14},
    {14, 17, 1, 2, 4, 8, 31},     {30, 1, 1, 14, 1, 1, 30},
    {2, 6, 10, 18, 31, 2, 2},     {31, 16, 30, 1, 1, 17, 14},
    {6, 8, 16, 30, 17, 17, 14},   {31, 1, 2, 4, 8, 8, 8},
    {14, 17, 17, 14, 17, 17, 14}, {14, 17, 17, 15, 1, 2, 12},
    {0, 0, 0, 0, 0, 0, 31},       {0, 0, 31, 0, 31, 0, 0},
    {0, 0, 0, 14, 0, 0, 0},       {0, 0, 0, 0, 0, 4, 4},
    {2, 4, 8, 8, 8, 4, 2},        {8, 4, 2, 2, 2, 4, 8},
    {1, 1, 2, 4, 8, 16, 16},      {0},
    {14, 17, 1, 2, 4, 0, 4},
};

void efc_image_print(efc_image image, uint32_t x, uint32_t y, efc_str text, const uint8_t color[4])
{
    for (size_t i = 0; i < text.size && x + GLYPH_COLUMNS <= image.width && y + GLYPH_ROWS <= image.height;
         i++, x += EFC_GLYPH_WIDTH) {
        const uint8_t *glyph =
            glyphs[strcspn(alphabet, (char[]){(char)toupper((unsigned char)text.data[i]), '\0'})];
        for (uint32_t row = 0; row < GLYPH_ROWS; row++)
            for (uint32_t column = 0; column < GLYPH_COLUMNS; column++)
                if (glyph[row] >> (GLYPH_COLUMNS - 1 - column) & 1)
                    memcpy(efc_image_at(image, x + column, y + row), color, 4);
    }
}
