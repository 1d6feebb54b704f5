/* The OpenGL and OpenGL ES back end: what its files share. */
#pragma once

#include <epoxy/gl.h>

#include "draw/device.h"

typedef struct smd_gl {
    smd_device device;
    smd_device_ops ops;
    bool is_es;
    struct smd_egl *egl; /* NULL unless headless */
    GLuint vertex_array, data_buffer, read_framebuffer;
    uint8_t *data;
    size_t data_capacity;
} smd_gl;

/* The native side of a texture, buffer, target or sampler. */
typedef struct smd_gl_object {
    GLuint name;
    GLenum target, format; /* of a texture */
} smd_gl_object;

/* One texture unit: a texture's slot, and the slot whose sampler reads it. */
typedef struct smd_gl_unit {
    GLint location; /* of its sampler uniform */
    uint32_t texture, sampler;
} smd_gl_unit;

/* ESSL 100 has no blocks, so each member is uploaded from its block's bytes. */
typedef struct smd_gl_plain {
    GLint location;
    uint32_t block;
    smap_uniform uniform; /* without its names */
} smd_gl_plain;

typedef struct smd_gl_program {
    GLuint name;
    GLuint places[SMD_MAX_SLOTS]; /* the binding point or image unit of a storage slot */
    SMD_VEC(smd_gl_unit) units;
    SMD_VEC(smd_gl_plain) plains;
    void *packed; /* room for the largest plain uniform */
} smd_gl_program;

/* Logs and returns false if GL has raised an error since the last call. */
bool smd_gl_check(smd_gl *gl, const char *action);

static inline GLuint smd_gl_name(const void *native)
{
    return ((const smd_gl_object *)native)->name;
}

void smd_gl_add_resource_ops(smd_device_ops *ops);
void smd_gl_add_program_ops(smd_device_ops *ops);
void smd_gl_add_frame_ops(smd_device_ops *ops);
/* Clears the bound target's part within the scissor. */
void smd_gl_clear(const smd_segment *segment);

/* Both enums list the comparisons in one order. */
static inline GLenum smd_gl_compare(smap_compare compare)
{
    return GL_NEVER + (GLenum)compare;
}
