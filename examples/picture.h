#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Writes RGBA bytes, top row first, as a PNG file. */
bool save_picture(const char *path, const uint8_t *pixels, uint32_t width, uint32_t height);
