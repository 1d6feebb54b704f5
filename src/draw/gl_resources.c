/* OpenGL's textures, buffers, targets and samplers. */
#include "draw/gl_device.h"

static const struct gl_format {
    GLenum internal, layout, type;
} formats[SMD_FORMAT_COUNT] = {
    [SMD_FORMAT_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [SMD_FORMAT_SRGBA8] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [SMD_FORMAT_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    [SMD_FORMAT_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    [SMD_FORMAT_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    [SMD_FORMAT_R32F] = {GL_R32F, GL_RED, GL_FLOAT},
    [SMD_FORMAT_R32UI] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    [SMD_FORMAT_DEPTH] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
    [SMD_FORMAT_DEPTH_STENCIL] = {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8},
};

/* Starts an object, leaving behind any error that the application's own calls raised. */
static smd_gl_object *new_object(smd_gl *gl)
{
    glGetError();
    return smd_alloc(gl->device.host, 1, sizeof(smd_gl_object));
}

static void *finish(smd_gl *gl, smd_gl_object *object, const char *action,
                    void (*destroy)(smd_device *, void *))
{
    if (smd_gl_check(gl, action))
        return object;
    destroy(&gl->device, object);
    return NULL;
}

/* ---- Textures ---- */

static void destroy_texture(smd_device *device, void *native)
{
    glDeleteTextures(1, &((smd_gl_object *)native)->name);
    smd_free(device->host, native);
}

static GLenum texture_target(const smd_gl *gl, const smd_texture_desc *desc)
{
    switch (desc->dimension) {
    case SMAP_DIMENSION_1D:
        return gl->is_es ? GL_TEXTURE_2D : GL_TEXTURE_1D;
    case SMAP_DIMENSION_3D:
        return GL_TEXTURE_3D;
    case SMAP_DIMENSION_CUBE:
        return GL_TEXTURE_CUBE_MAP;
    default:
        return desc->layers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
    }
}

static void pack_tightly(void)
{
    static const GLenum zeroed[] = {GL_UNPACK_ROW_LENGTH,  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_ROWS,
                                    GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_IMAGES,  GL_PACK_ROW_LENGTH,
                                    GL_PACK_SKIP_ROWS,     GL_PACK_SKIP_PIXELS};
    for (size_t i = 0; i < SMD_COUNT(zeroed); i++)
        glPixelStorei(zeroed[i], 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static void store_texels(GLenum target, const smd_texture *texture, const uint8_t *pixels)
{
    struct gl_format format = formats[texture->desc.format];
    GLsizei width = (GLsizei)texture->desc.width, height = (GLsizei)texture->desc.height,
            levels = (GLsizei)texture->level_count;
    GLsizei depth = (GLsizei)(texture->depth * texture->layer_count);
    if (target == GL_TEXTURE_1D) {
        glTexStorage1D(target, levels, format.internal, width);
        glTexSubImage1D(target, 0, 0, width, format.layout, format.type, pixels);
    } else if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY) {
        glTexStorage3D(target, levels, format.internal, width, height, depth);
        if (pixels)
            glTexSubImage3D(target, 0, 0, 0, 0, width, height, depth, format.layout, format.type, pixels);
    } else {
        glTexStorage2D(target, levels, format.internal, width, height);
        for (GLsizei face = 0; pixels && face < depth; face++)
            glTexSubImage2D(depth > 1 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face : target, 0, 0, 0,
                            width, height, format.layout, format.type,
                            pixels + texture->size / (size_t)depth * (size_t)face);
    }
}

static void *create_texture(smd_device *device, const smd_texture *texture, const void *pixels)
{
    smd_gl *gl = (smd_gl *)device;
    smd_gl_object *object = new_object(gl);
    if (!object)
        return NULL;
    object->target = texture_target(gl, &texture->desc);
    object->format = formats[texture->desc.format].internal;
    glGenTextures(1, &object->name);
    glBindTexture(object->target, object->name);
    pack_tightly();
    store_texels(object->target, texture, pixels);
    /* Image units ignore samplers, but need the texture to be complete by its own filters. */
    glTexParameteri(object->target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(object->target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (texture->level_count > 1)
        glGenerateMipmap(object->target);
    glBindTexture(object->target, 0);
    return finish(gl, object, "making a texture", destroy_texture);
}

static bool read_texture(smd_device *device, const smd_texture *texture, void *pixels)
{
    smd_gl *gl = (smd_gl *)device;
    struct gl_format format = formats[texture->desc.format];
    glGetError();
    pack_tightly();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, gl->read_framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           smd_gl_name(texture->native), 0);
    glReadPixels(0, 0, (GLsizei)texture->desc.width, (GLsizei)texture->desc.height, format.layout,
                 format.type, pixels);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    return smd_gl_check(gl, "reading a texture");
}

/* ---- Buffers ---- */

static void destroy_buffer(smd_device *device, void *native)
{
    glDeleteBuffers(1, &((smd_gl_object *)native)->name);
    smd_free(device->host, native);
}

static void *create_buffer(smd_device *device, const smd_buffer *buffer)
{
    smd_gl *gl = (smd_gl *)device;
    smd_gl_object *object = new_object(gl);
    if (!object)
        return NULL;
    glGenBuffers(1, &object->name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, object->name);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)buffer->size, NULL,
                 buffer->use == SMD_USE_STORAGE ? GL_DYNAMIC_COPY : GL_STATIC_DRAW);
    return finish(gl, object, "making a buffer", destroy_buffer);
}

static bool write_buffer(smd_device *device, const smd_buffer *buffer, size_t offset, const void *data,
                         size_t size)
{
    (void)device;
    glBindBuffer(GL_COPY_WRITE_BUFFER, smd_gl_name(buffer->native));
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
    return true;
}

static bool read_buffer(smd_device *device, const smd_buffer *buffer, size_t offset, void *data, size_t size)
{
    glBindBuffer(GL_COPY_READ_BUFFER, smd_gl_name(buffer->native));
    const void *mapped =
        glMapBufferRange(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (mapped)
        memcpy(data, mapped, size);
    return (mapped && glUnmapBuffer(GL_COPY_READ_BUFFER)) || smd_fail(device->host, "cannot map a buffer");
}

/* ---- Targets ---- */

void smd_gl_clear(const smd_segment *segment)
{
    const smd_formats *attached = segment->target->formats;
    if (segment->clear_color) {
        static const GLenum all[SMD_MAX_COLORS] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1,
                                                   GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT3};
        glDrawBuffers((GLsizei)attached->color_count, all);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }
    for (GLint i = 0; segment->clear_color && i < (GLint)attached->color_count; i++) {
        if (attached->colors[i] == SMD_FORMAT_R32UI)
            glClearBufferuiv(GL_COLOR, i, (GLuint[4]){smd_clear_integer(segment)});
        else
            glClearBufferfv(GL_COLOR, i, segment->color);
    }
    if (!segment->clear_depth)
        return;
    glDepthMask(GL_TRUE);
    glStencilMask(0xff);
    if (attached->depth == SMD_DEPTH_ONLY)
        glClearBufferfv(GL_DEPTH, 0, &(GLfloat){1});
    else
        glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
}

static void destroy_target(smd_device *device, void *native)
{
    glDeleteFramebuffers(1, &((smd_gl_object *)native)->name);
    smd_free(device->host, native);
}

static void *create_target(smd_device *device, const smd_target *target)
{
    smd_gl *gl = (smd_gl *)device;
    smd_gl_object *object = new_object(gl);
    if (!object)
        return NULL;
    glGenFramebuffers(1, &object->name);
    glBindFramebuffer(GL_FRAMEBUFFER, object->name);
    for (uint32_t i = 0; i < target->formats->color_count; i++)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D,
                               smd_gl_name(target->colors[i]->native), 0);
    if (target->depth)
        glFramebufferTexture2D(GL_FRAMEBUFFER,
                               target->formats->depth == SMD_DEPTH_ONLY ? GL_DEPTH_ATTACHMENT
                                                                        : GL_DEPTH_STENCIL_ATTACHMENT,
                               GL_TEXTURE_2D, smd_gl_name(target->depth->native), 0);
    if (!target->colors[0]) {
        glDrawBuffers(1, &(GLenum){GL_NONE});
        glReadBuffer(GL_NONE);
    }
    bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    if (complete) {
        glDisable(GL_SCISSOR_TEST);
        smd_gl_clear(
            &(smd_segment){.target = target, .clear_color = target->colors[0], .clear_depth = target->depth});
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (complete)
        return finish(gl, object, "making a target", destroy_target);
    smd_fail(device->host, "%s cannot draw into these formats", device->name);
    destroy_target(device, object);
    return NULL;
}

/* ---- Samplers ---- */

static void destroy_sampler(smd_device *device, void *native)
{
    glDeleteSamplers(1, &((smd_gl_object *)native)->name);
    smd_free(device->host, native);
}

static void *create_sampler(smd_device *device, smap_sampling sampling)
{
    static const GLint wraps[] = {[SMAP_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [SMAP_WRAP_REPEAT] = GL_REPEAT,
                                  [SMAP_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    static const GLint filters[] = {[SMAP_FILTER_POINT] = GL_NEAREST_MIPMAP_NEAREST,
                                    [SMAP_FILTER_BILINEAR] = GL_LINEAR_MIPMAP_NEAREST,
                                    [SMAP_FILTER_TRILINEAR] = GL_LINEAR_MIPMAP_LINEAR};
    smd_gl *gl = (smd_gl *)device;
    smd_gl_object *object = new_object(gl);
    if (!object)
        return NULL;
    glGenSamplers(1, &object->name);
    glSamplerParameteri(object->name, GL_TEXTURE_MIN_FILTER, filters[sampling.filter]);
    glSamplerParameteri(object->name, GL_TEXTURE_MAG_FILTER,
                        sampling.filter == SMAP_FILTER_POINT ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(object->name, GL_TEXTURE_WRAP_S, wraps[sampling.wrap_u]);
    glSamplerParameteri(object->name, GL_TEXTURE_WRAP_T, wraps[sampling.wrap_v]);
    glSamplerParameteri(object->name, GL_TEXTURE_WRAP_R, wraps[sampling.wrap_u]);
    if (sampling.has_compare) {
        glSamplerParameteri(object->name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glSamplerParameteri(object->name, GL_TEXTURE_COMPARE_FUNC, (GLint)smd_gl_compare(sampling.compare));
    }
    return finish(gl, object, "making a sampler", destroy_sampler);
}

void smd_gl_add_resource_ops(smd_device_ops *ops)
{
    ops->create_texture = create_texture;
    ops->destroy_texture = destroy_texture;
    ops->read_texture = read_texture;
    ops->create_buffer = create_buffer;
    ops->destroy_buffer = destroy_buffer;
    ops->write_buffer = write_buffer;
    ops->read_buffer = read_buffer;
    ops->create_target = create_target;
    ops->destroy_target = destroy_target;
    ops->create_sampler = create_sampler;
    ops->destroy_sampler = destroy_sampler;
}
