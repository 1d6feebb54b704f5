#include "draw/gl_device.h"

#include <stdio.h>

bool smd_gl_check(smd_gl *gl, const char *action)
{
    GLenum error = glGetError();
    return error == GL_NO_ERROR || smd_fail(gl->device.host, "%s: OpenGL error 0x%04x", action, error);
}

static uint32_t get_limit(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return (uint32_t)value;
}

static bool describe(smd_gl *gl)
{
    smd_device *device = &gl->device;
    int version = epoxy_gl_version();
    if (epoxy_is_desktop_gl() == gl->is_es || version < (gl->is_es ? 30 : 33))
        return smd_fail(device->host, "the current context is not %s or later",
                        gl->is_es ? "OpenGL ES 3.0" : "OpenGL 3.3");
    if (!gl->is_es && version < 42 && !epoxy_has_gl_extension("GL_ARB_texture_storage"))
        return smd_fail(device->host, "this driver lacks GL_ARB_texture_storage");
    snprintf(device->name, sizeof device->name, "%s", (const char *)glGetString(GL_RENDERER));
    if (gl->is_es)
        device->target_mask = 1u << SMAP_TARGET_ESSL | 1u << SMAP_TARGET_ESSL100 |
                              (uint32_t)(version >= 31) << SMAP_TARGET_ESSL310;
    else
        device->target_mask = 1u << SMAP_TARGET_GLSL | (uint32_t)(version >= 43) << SMAP_TARGET_GLSL430;
    device->data_alignment = smd_max(get_limit(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT), 16);
    device->max_size = get_limit(GL_MAX_TEXTURE_SIZE);
    device->max_size_3d = get_limit(GL_MAX_3D_TEXTURE_SIZE);
    device->max_layers = get_limit(GL_MAX_ARRAY_TEXTURE_LAYERS);
    GLint viewport[2] = {0};
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    device->max_viewport = smd_min((uint32_t)viewport[0], (uint32_t)viewport[1]);
    device->filterable_mask =
        1u << SMD_FORMAT_RGBA8 | 1u << SMD_FORMAT_SRGBA8 | 1u << SMD_FORMAT_R8 | 1u << SMD_FORMAT_RGBA16F;
    if (!gl->is_es || epoxy_has_gl_extension("GL_OES_texture_float_linear"))
        device->filterable_mask |= 1u << SMD_FORMAT_RGBA32F | 1u << SMD_FORMAT_R32F;
    device->last_vertex_provokes = gl->is_es;
    device->native_depth_is_signed = true;
    glGenVertexArrays(1, &gl->vertex_array);
    glGenBuffers(1, &gl->data_buffer);
    glGenFramebuffers(1, &gl->read_framebuffer);
    return true;
}

static void destroy(smd_device *device)
{
    smd_gl *gl = (smd_gl *)device;
    if (gl->vertex_array) {
        glDeleteVertexArrays(1, &gl->vertex_array);
        glDeleteBuffers(1, &gl->data_buffer);
        glDeleteFramebuffers(1, &gl->read_framebuffer);
    }
    smd_free(device->host, gl->data);
    smd_free(device->host, gl);
}

smd_device *smd_gl_open(smd_host *host, const smd_context_desc *desc)
{
    smd_gl *gl = smd_alloc(host, 1, sizeof *gl);
    if (!gl)
        return NULL;
    gl->device = (smd_device){.ops = &gl->ops, .host = host};
    gl->is_es = desc->backend == SMD_BACKEND_GLES;
    gl->ops.destroy = destroy;
    smd_gl_add_resource_ops(&gl->ops);
    smd_gl_add_program_ops(&gl->ops);
    smd_gl_add_frame_ops(&gl->ops);
    if (describe(gl))
        return &gl->device;
    destroy(&gl->device);
    return NULL;
}
