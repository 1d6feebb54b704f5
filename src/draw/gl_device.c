#include "draw/gl_device.h"

#include <epoxy/egl.h>
#include <stdio.h>

enum { MOST_DEVICES = 16 };

smd_gl *smd_gl_enter(smd_device *device)
{
    smd_gl *gl = (smd_gl *)device;
    if (gl->context && eglGetCurrentContext() != gl->context)
        eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context);
    return gl;
}

bool smd_gl_check(smd_gl *gl, const char *action)
{
    GLenum error = glGetError();
    return error == GL_NO_ERROR || smd_fail(gl->device.host, "%s: OpenGL error 0x%04x", action, error);
}

/* ---- A context with no window ---- */

/* Drivers give the newest version that is compatible with the one asked for, or exactly that one. */
static bool try_display(smd_gl *gl, EGLDisplay display, bool debug)
{
    static const EGLint versions[2][2][2] = {{{4, 3}, {3, 3}}, {{3, 1}, {3, 0}}};
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(gl->is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return false;
    for (int i = 0; i < 2 && !gl->context; i++) {
        const EGLint *version = versions[gl->is_es][i];
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     version[0],
                                     EGL_CONTEXT_MINOR_VERSION,
                                     version[1],
                                     EGL_CONTEXT_OPENGL_DEBUG,
                                     debug,
                                     EGL_NONE};
        gl->context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    }
    if (gl->context && !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context)) {
        eglDestroyContext(display, gl->context);
        gl->context = NULL;
    }
    gl->display = display;
    return gl->context != NULL;
}

static bool create_headless(smd_gl *gl, bool debug)
{
    if (!epoxy_has_egl())
        return smd_fail(gl->device.host, "libEGL is not installed");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(MOST_DEVICES, devices, &count);
    for (EGLint i = 0; i < count; i++)
        if (try_display(gl, eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL), debug))
            return true;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        try_display(gl, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL),
                    debug))
        return true;
    return smd_fail(gl->device.host, "no EGL driver gives an %s context without a window",
                    gl->is_es ? "OpenGL ES 3.0" : "OpenGL 3.3");
}

static void GLAPIENTRY on_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                  const GLchar *text, const void *user)
{
    (void)id, (void)length;
    /* A compiler's errors are logged with the shader that has them. */
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION && type != GL_DEBUG_TYPE_PERFORMANCE &&
        source != GL_DEBUG_SOURCE_SHADER_COMPILER)
        smd_report_once((smd_host *)user, type == GL_DEBUG_TYPE_ERROR ? SMD_ERROR : SMD_WARNING, "OpenGL: %s",
                        text);
}

static bool enable_debug_output(smd_gl *gl)
{
    if (!epoxy_has_gl_extension("GL_KHR_debug"))
        return smd_fail(gl->device.host, "this driver has no debug output");
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_message, gl->device.host);
    return true;
}

/* ---- The device ---- */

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
    smd_gl *gl = smd_gl_enter(device);
    if (gl->vertex_array) {
        glDeleteVertexArrays(1, &gl->vertex_array);
        glDeleteBuffers(1, &gl->data_buffer);
        glDeleteFramebuffers(1, &gl->read_framebuffer);
    }
    /* The display stays initialised: a process has one for each device, whoever else uses it. */
    if (gl->context) {
        eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(gl->display, gl->context);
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
    bool has_context =
        !desc->headless || (create_headless(gl, desc->debug) && (!desc->debug || enable_debug_output(gl)));
    if (has_context && describe(gl))
        return &gl->device;
    destroy(&gl->device);
    return NULL;
}
