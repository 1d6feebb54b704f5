/* Shows an effect in a GLFW window, and picks up each rebuild of the archive.
 *
 *     effectc build examples/assets -o examples.shadermap --watch &
 *     window examples.shadermap Marble
 *
 * Then edit examples/assets/marble.surface.hlsl. Escape closes the window. */
#include <shadermap/draw.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>

typedef struct viewer {
    smd_context *context;
    smd_library *library;
    smd_object sphere;
    smd_window window;
    smd_target *back_buffer;
} viewer;

static bool open_viewer(viewer *v, const char *archive, const char *effect)
{
    v->context = smd_context_create(&(smd_context_desc){.backend = SMD_BACKEND_GL, .log = smd_log_to_stderr});
    v->library =
        v->context ? smd_library_open(v->context, &(smd_library_desc){.archive.path = archive}) : NULL;
    if (!v->library)
        return false;
    v->sphere.mesh = smd_mesh_create_shape(v->context, SMD_SHAPE_SPHERE);
    v->sphere.material = smd_material_create(v->library, effect);
    return v->sphere.mesh && v->sphere.material;
}

static bool resize(viewer *v, int width, int height)
{
    if (v->back_buffer && v->window.width == (uint32_t)width && v->window.height == (uint32_t)height)
        return true;
    v->window = (smd_window){.width = (uint32_t)width, .height = (uint32_t)height};
    smd_target_destroy(v->back_buffer);
    v->back_buffer = smd_target_create(v->context, &(smd_target_desc){.width = v->window.width,
                                                                      .height = v->window.height,
                                                                      .colors = {SMD_FORMAT_SRGBA8}});
    return v->back_buffer != NULL;
}

static bool draw(viewer *v, float time)
{
    smd_camera camera = {.eye = {3 * sinf(time / 4), 0, 3 * cosf(time / 4)},
                         .fov = 48,
                         .clear_color = true,
                         .clear_depth = true,
                         .color = {0.012f, 0.014f, 0.022f, 1}};
    const smd_light lights[] = {{.color = {1, 0.95f, 0.85f}, .direction = {1, -1, -1}},
                                {.color = {0.15f, 0.25f, 0.45f}, .direction = {-1, 0.3f, 0.6f}}};
    return smd_submit(v->context, &v->sphere) &&
           smd_draw(v->context, &(smd_frame){.back_buffer = v->back_buffer,
                                             .window = &v->window,
                                             .views = &(smd_view){.cameras = &camera, .camera_count = 1},
                                             .view_count = 1,
                                             .lights = lights,
                                             .light_count = 2,
                                             .ambient = {0.06f, 0.07f, 0.1f},
                                             .time = time});
}

static bool run(GLFWwindow *window, viewer *v)
{
    while (!glfwWindowShouldClose(window) && glfwGetKey(window, GLFW_KEY_ESCAPE) != GLFW_PRESS) {
        if (smd_library_reload(v->library))
            puts("reloaded");
        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        if (width && height && !(resize(v, width, height) && draw(v, (float)glfwGetTime())))
            return false;
        glfwSwapBuffers(window);
        glfwWaitEventsTimeout(1.0 / 60);
    }
    return true;
}

static void report_glfw_error(int code, const char *text)
{
    fprintf(stderr, "window: %s (0x%x)\n", text, (unsigned)code);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: window MAP EFFECT\n", stderr);
        return 2;
    }
    glfwSetErrorCallback(report_glfw_error);
    if (!glfwInit())
        return 1;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    GLFWwindow *window = glfwCreateWindow(640, 480, argv[2], NULL, NULL);
    glfwMakeContextCurrent(window);
    viewer v = {0};
    bool ok = window && open_viewer(&v, argv[1], argv[2]) && run(window, &v);
    smd_context_destroy(v.context);
    glfwTerminate();
    return !ok;
}
