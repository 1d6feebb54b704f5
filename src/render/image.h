/* RGBA8 images for `render`: PNG files, and the labels of a contact sheet. */
#pragma once

#include "base/diag.h"

enum { EFC_IMAGE_LIMIT = 16384, EFC_GLYPH_WIDTH = 6, EFC_GLYPH_HEIGHT = 10 };

typedef struct efc_image {
    uint32_t width, height;
    uint8_t *pixels; /* top row first */
} efc_image;

/* All zeros, in the arena. */
efc_image efc_image_new(efc_arena *arena, uint32_t width, uint32_t height);
bool efc_image_read(efc_arena *arena, const char *path, efc_image *image, efc_diags *diags);
/* Appends the bytes of a PNG file. */
bool efc_image_encode(efc_image image, efc_buf *out, efc_diags *diags);
/* Draws one line in capitals, as far as it lies within the image. */
void efc_image_print(efc_image image, uint32_t x, uint32_t y, efc_str text, const uint8_t color[4]);

static inline size_t efc_image_size(efc_image image)
{
    return (size_t)image.width * image.height * 4;
}

static inline uint8_t *efc_image_at(efc_image image, uint32_t x, uint32_t y)
{
    return image.pixels + ((size_t)y * image.width + x) * 4;
}
