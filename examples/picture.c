#include "picture.h"

#include <spng.h>

bool save_picture(const char *path, const uint8_t *pixels, uint32_t width, uint32_t height)
{
    FILE *file = fopen(path, "wb");
    if (!file) {
        perror(path);
        return false;
    }
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_png_file(png, file);
    spng_set_ihdr(png, &(struct spng_ihdr){.width = width,
                                           .height = height,
                                           .bit_depth = 8,
                                           .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA});
    int error =
        spng_encode_image(png, pixels, (size_t)width * height * 4, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    spng_ctx_free(png);
    return fclose(file) == 0 && !error;
}
