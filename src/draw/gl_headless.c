/* OpenGL with no window. EGL lets a context be current on one thread only, and a thread have one. So ours
 * is current only during a call: any thread may make the next, and the application's own stays as it was. */
#include "draw/gl_device.h"

#include <epoxy/egl.h>

enum { MOST_DEVICES = 16 };

/* What is current on a thread. */
typedef struct current {
    EGLDisplay display;
    EGLSurface draw, read;
    EGLContext context;
} current;

typedef struct smd_egl {
    EGLDisplay display;
    EGLContext context;
    current before; /* the call that is under way */
    smd_device_ops ops;
} smd_egl;

static bool enter(smd_egl *egl)
{
    egl->before = (current){eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW),
                            eglGetCurrentSurface(EGL_READ), eglGetCurrentContext()};
    return eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, egl->context);
}

static void leave(const smd_egl *egl)
{
    current before = egl->before;
    eglMakeCurrent(before.context ? before.display : egl->display, before.draw, before.read, before.context);
}

/* The display stays initialised: a process has one for each device, whoever else uses it. */
static void destroy_context(smd_host *host, smd_egl *egl)
{
    if (egl->context)
        eglDestroyContext(egl->display, egl->context);
    smd_free(host, egl);
}

/* ---- Each of the back end's operations, between entering and leaving ---- */

static const smd_gl *enter_device(smd_device *device)
{
    const smd_gl *gl = (const smd_gl *)device;
    if (enter(gl->egl))
        return gl;
    smd_fail(device->host, "cannot make the OpenGL context current: EGL error 0x%04x",
             (unsigned)eglGetError());
    return NULL;
}

/* clang-format off */
#define ENTERING(type, name, parameters, arguments)                                                \
    static type name parameters                                                                    \
    {                                                                                              \
        const smd_gl *gl = enter_device(device);                                                   \
        if (!gl)                                                                                   \
            return 0;                                                                              \
        type result = gl->ops.name arguments;                                                      \
        leave(gl->egl);                                                                            \
        return result;                                                                             \
    }
#define DESTROYING(name)                                                                           \
    static void name(smd_device *device, void *native)                                             \
    {                                                                                              \
        const smd_gl *gl = enter_device(device);                                                   \
        if (!gl)                                                                                   \
            return;                                                                                \
        gl->ops.name(device, native);                                                              \
        leave(gl->egl);                                                                            \
    }

ENTERING(void *, create_texture, (smd_device *device, const smd_texture *texture, const void *pixels),
         (device, texture, pixels))
ENTERING(bool, read_texture, (smd_device *device, const smd_texture *texture, void *pixels),
         (device, texture, pixels))
ENTERING(void *, create_buffer, (smd_device *device, const smd_buffer *buffer), (device, buffer))
ENTERING(bool, write_buffer,
         (smd_device *device, const smd_buffer *buffer, size_t offset, const void *data, size_t size),
         (device, buffer, offset, data, size))
ENTERING(bool, read_buffer,
         (smd_device *device, const smd_buffer *buffer, size_t offset, void *data, size_t size),
         (device, buffer, offset, data, size))
ENTERING(void *, create_target, (smd_device *device, const smd_target *target), (device, target))
ENTERING(void *, create_sampler, (smd_device *device, smap_sampling sampling), (device, sampling))
ENTERING(void *, create_program,
         (smd_device *device, const smd_program *program, const smd_stage_source *stages),
         (device, program, stages))
ENTERING(bool, play, (smd_device *device, const smd_script *script), (device, script))
DESTROYING(destroy_texture)
DESTROYING(destroy_buffer)
DESTROYING(destroy_target)
DESTROYING(destroy_sampler)
DESTROYING(destroy_program)
/* clang-format on */

static void destroy(smd_device *device)
{
    smd_host *host = device->host;
    smd_egl *egl = ((smd_gl *)device)->egl;
    const smd_gl *gl = enter_device(device);
    if (gl) {
        gl->ops.destroy(device);
        leave(egl);
    }
    destroy_context(host, egl);
}

static void wrap(smd_gl *gl, smd_egl *egl)
{
    egl->ops = (smd_device_ops){
        .destroy = destroy,
        .create_texture = create_texture,
        .destroy_texture = destroy_texture,
        .read_texture = read_texture,
        .create_buffer = create_buffer,
        .destroy_buffer = destroy_buffer,
        .write_buffer = write_buffer,
        .read_buffer = read_buffer,
        .create_target = create_target,
        .destroy_target = destroy_target,
        .create_sampler = create_sampler,
        .destroy_sampler = destroy_sampler,
        .create_program = create_program,
        .destroy_program = destroy_program,
        .play = play,
        /* These make no GL call. */
        .create_pipeline = gl->ops.create_pipeline,
        .destroy_pipeline = gl->ops.destroy_pipeline,
        .begin_frame = gl->ops.begin_frame,
        .grow_data = gl->ops.grow_data,
    };
    gl->egl = egl;
    gl->device.ops = &egl->ops;
}

/* ---- Making the context ---- */

/* Drivers give the newest version that is compatible with the one asked for, or exactly that one. */
static EGLContext create_on(EGLDisplay display, const smd_context_desc *desc)
{
    static const EGLint versions[2][2][2] = {{{4, 3}, {3, 3}}, {{3, 1}, {3, 0}}};
    bool is_es = desc->backend == SMD_BACKEND_GLES;
    EGLenum api = eglQueryAPI();
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return EGL_NO_CONTEXT;
    EGLContext context = EGL_NO_CONTEXT;
    for (int i = 0; i < 2 && !context; i++) {
        /* EGL 1.4 refuses the debug attribute whatever its value. */
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     versions[is_es][i][0],
                                     EGL_CONTEXT_MINOR_VERSION,
                                     versions[is_es][i][1],
                                     desc->debug ? EGL_CONTEXT_OPENGL_DEBUG : EGL_NONE,
                                     EGL_TRUE,
                                     EGL_NONE};
        context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    }
    eglBindAPI(api);
    return context;
}

static bool try_display(smd_egl *egl, EGLDisplay display, const smd_context_desc *desc)
{
    egl->display = display;
    egl->context = create_on(display, desc);
    if (egl->context && !enter(egl)) {
        eglDestroyContext(display, egl->context);
        egl->context = EGL_NO_CONTEXT;
    }
    return egl->context != EGL_NO_CONTEXT;
}

/* It has entered the context if it succeeds. */
static bool create_context(smd_host *host, smd_egl *egl, const smd_context_desc *desc)
{
    if (!epoxy_has_egl())
        return smd_fail(host, "libEGL is not installed");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(MOST_DEVICES, devices, &count);
    for (EGLint i = 0; i < count; i++)
        if (try_display(egl, eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL), desc))
            return true;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        try_display(egl, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL),
                    desc))
        return true;
    return smd_fail(host, "no EGL driver gives an %s context without a window",
                    desc->backend == SMD_BACKEND_GLES ? "OpenGL ES 3.0" : "OpenGL 3.3");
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

static bool enable_debug_output(smd_host *host)
{
    if (!epoxy_has_gl_extension("GL_KHR_debug"))
        return smd_fail(host, "this driver has no debug output");
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_message, host);
    return true;
}

smd_device *smd_gl_open_headless(smd_host *host, const smd_context_desc *desc)
{
    smd_egl *egl = smd_alloc(host, 1, sizeof *egl);
    if (!egl)
        return NULL;
    smd_device *device = NULL;
    if (create_context(host, egl, desc)) {
        device = !desc->debug || enable_debug_output(host) ? smd_gl_open(host, desc) : NULL;
        leave(egl);
    }
    if (device)
        wrap((smd_gl *)device, egl);
    else
        destroy_context(host, egl);
    return device;
}
