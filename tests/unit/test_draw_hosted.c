/* The draw library inside an application: on its Vulkan device and command buffers, and on its GL context
 * with a default framebuffer. */
#include "draw_scene.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <pthread.h>
#include <stdlib.h>

#include "draw/context.h"
#include "draw/vk_device.h"

static const char *archives[2]; /* by clip space */

/* A red quad in the upper left quarter, on blue. */
static void submit_corner(scene *s, smd_material *red)
{
    s->camera.color[2] = s->camera.color[3] = 1;
    scene_submit(s, (smd_object){.material = red, .world = AT(-1, 1, 0)});
}

static void expect_corner(const scene *s, int top_row, int bottom_row)
{
    EXPECT_PIXEL(s, 0, top_row, 1, 0, 0, 1);
    EXPECT_PIXEL(s, SCENE_SIZE - 1, top_row, 0, 0, 1, 1);
    EXPECT_PIXEL(s, 0, bottom_row, 0, 0, 1, 1);
}

static void open_hosted(scene *s, smd_context_desc desc, smap_clip_space clip_space)
{
    void *state;
    *s = (scene){.desc = desc, .archive = archives[clip_space]};
    assert_true(scene_open(s));
    assert_int_equal(scene_set_up(&state), 0);
}

/* ---- OpenGL ---- */

static void draw_to_default_framebuffer(EGLDisplay display, smd_backend backend, smap_clip_space clip_space)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE,
                                    EGL_PBUFFER_BIT,
                                    EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_BIT | EGL_OPENGL_ES3_BIT,
                                    EGL_RED_SIZE,
                                    8,
                                    EGL_ALPHA_SIZE,
                                    8,
                                    EGL_NONE};
    static scene s;
    EGLConfig config = NULL;
    EGLint count = 0;
    assert_true(eglBindAPI(backend == SMD_BACKEND_GL ? EGL_OPENGL_API : EGL_OPENGL_ES_API) &&
                eglChooseConfig(display, wanted, &config, 1, &count) && count);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                                                     backend == SMD_BACKEND_GL ? 3 : 0, EGL_NONE});
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, SCENE_SIZE, EGL_HEIGHT, SCENE_SIZE, EGL_NONE});
    assert_true(eglMakeCurrent(display, surface, surface, context));

    open_hosted(&s, (smd_context_desc){.backend = backend}, clip_space);
    /* States that an application may have left on. */
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    s.frame.window = &(smd_window){.width = SCENE_SIZE, .height = SCENE_SIZE};
    submit_corner(&s, scene_paint(&s, 1, 0, 0, 1));
    assert_true(smd_draw(s.context, &s.frame));
    glReadPixels(0, 0, SCENE_SIZE, SCENE_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, s.pixels);
    expect_corner(&s, SCENE_SIZE - 1, 0); /* a window's first row is its bottom */
    assert_true(scene_close(&s));
    assert_int_equal(glGetError(), GL_NO_ERROR);

    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroySurface(display, surface);
    eglDestroyContext(display, context);
}

static void a_gl_default_framebuffer_gets_an_upright_picture(void **state)
{
    (void)state;
    EGLDeviceEXT device;
    EGLint count = 0;
    assert_true(eglQueryDevicesEXT(1, &device, &count) && count);
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    assert_true(eglInitialize(display, NULL, NULL));
    for (int i = 0; i < 4; i++)
        draw_to_default_framebuffer(display, SMD_BACKEND_GL + i / 2, i % 2);
}

static void *draw_corner(void *state)
{
    scene *s = state;
    bool drawn = smd_draw(s->context, &s->frame) &&
                 smd_texture_read(smd_target_color(s->target, 0), s->pixels, sizeof s->pixels);
    return drawn ? s : NULL;
}

static void a_headless_gl_context_moves_between_threads_and_leaves_the_current_one(void **state)
{
    static scene s;
    (void)state;
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    EGLContext own = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    assert_true(own && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own));
    for (smd_backend backend = SMD_BACKEND_GL; backend <= SMD_BACKEND_GLES; backend++) {
        open_hosted(&s, (smd_context_desc){.backend = backend, .headless = true, .debug = true},
                    SMAP_CLIP_PORTABLE);
        submit_corner(&s, scene_paint(&s, 1, 0, 0, 1));
        pthread_t thread;
        void *drawn = NULL;
        assert_true(pthread_create(&thread, NULL, draw_corner, &s) == 0 &&
                    pthread_join(thread, &drawn) == 0 && drawn);
        expect_corner(&s, 0, SCENE_SIZE - 1);
        assert_true(scene_close(&s));
        assert_ptr_equal(eglGetCurrentContext(), own);
        assert_int_equal(eglQueryAPI(), EGL_OPENGL_API);
    }
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, own);
}

/* ---- Vulkan. A headless context plays the application: it has a validated device and an image to present
 * to. ---- */

static smd_context_desc borrowing(const smd_vk *vk)
{
    return (smd_context_desc){.vulkan = {(void (*)(void))vk->GetInstanceProcAddr, vk->instance, vk->physical,
                                         vk->handle, vk->queue, vk->queue_family, 2}};
}

static void frames_go_into_the_applications_command_buffer(void **state)
{
    static scene application, s;
    (void)state;
    for (smap_clip_space clip_space = 0; clip_space < LENGTH(archives); clip_space++) {
        application = (scene){.desc = {.headless = true, .debug = true}};
        assert_true(scene_open(&application));
        smd_vk *vk = (smd_vk *)application.context->device;
        smd_texture *screen = smd_target_color(application.target, 0);
        const smd_vk_object *image = screen->native;
        open_hosted(&s, borrowing(vk), clip_space);

        /* Two frames are in flight, and the first one's mesh and material go before it has run. */
        smd_target *early =
            smd_target_create(s.context, &(smd_target_desc){.width = SCENE_SIZE, .height = SCENE_SIZE});
        smd_mesh *mesh = smd_mesh_create_shape(s.context, SMD_SHAPE_QUAD);
        smd_material *green = scene_paint(&s, 0, 1, 0, 1);
        assert_true(smd_vk_begin(vk));
        s.frame.command_buffer = vk->commands;
        s.frame.back_buffer = early;
        scene_submit(&s, (smd_object){.mesh = mesh, .material = green});
        assert_true(smd_draw(s.context, &s.frame));
        smd_mesh_destroy(mesh);
        smd_material_destroy(green);

        s.frame.back_buffer = s.target;
        s.frame.window = &(smd_window){SCENE_SIZE, SCENE_SIZE, 0, (uint64_t)image->image, image->layout};
        submit_corner(&s, scene_paint(&s, 1, 0, 0, 1));
        assert_true(smd_draw(s.context, &s.frame));
        scene_read(&s, smd_target_color(early, 0));
        EXPECT_COLOR(&s, 0, 0, 0, 0); /* nothing runs until the application submits it */

        assert_true(smd_vk_finish(vk));
        scene_read(&s, smd_target_color(early, 0));
        EXPECT_COLOR(&s, 0, 1, 0, 1);
        scene_read(&s, screen);
        expect_corner(&s, 0, SCENE_SIZE - 1);
        assert_true(scene_close(&s) && scene_close(&application));
    }
}

static void the_pipeline_cache_is_saved_and_a_damaged_one_ignored(void **state)
{
    static scene s;
    (void)state;
    uint8_t *saved = NULL;
    size_t size = 0;
    for (int run = 0; run < 3; run++) {
        open_hosted(
            &s,
            (smd_context_desc){
                .headless = true, .debug = true, .pipeline_cache = saved, .pipeline_cache_size = size},
            SMAP_CLIP_PORTABLE);
        submit_corner(&s, scene_paint(&s, 1, 0, 0, 1));
        scene_draw(&s);
        expect_corner(&s, 0, SCENE_SIZE - 1);
        size = smd_pipeline_cache_save(s.context, NULL, 0);
        assert_true(size >= sizeof(VkPipelineCacheHeaderVersionOne));
        free(saved);
        saved = malloc(size);
        assert_int_equal(smd_pipeline_cache_save(s.context, saved, size), size);
        assert_true(scene_close(&s));
        saved[size - 1] ^= (uint8_t)run;
    }
    free(saved);
}

/* The limits are lowered, to what the test can reach. */
static void going_past_a_vulkan_limit_is_an_error(void **state)
{
    static scene s;
    (void)state;
    open_hosted(&s, (smd_context_desc){.headless = true, .debug = true}, SMAP_CLIP_PORTABLE);
    smd_vk *vk = (smd_vk *)s.context->device;
    VkPhysicalDeviceLimits *limits = &vk->properties.limits;
    s.camera.viewport = (smd_rect){0, 0, INT32_MAX, SCENE_SIZE};
    assert_false(smd_draw(s.context, &s.frame));
    scene_expect_log(&s, "viewports are at most");
    s.camera.viewport = (smd_rect){0};

    limits->maxPerStageDescriptorUniformBuffers = 0;
    scene_draw_one(&s, scene_paint(&s, 1, 0, 0, 1), NULL);
    assert_int_equal(s.counters.skipped, 1);
    assert_non_null(strstr(s.log, "uniform blocks, and this device allows 0"));
    s.log_count = 0;

    limits->maxStorageBufferRange = 16;
    assert_null(smd_buffer_create(s.context, NULL, 17));
    scene_expect_log(&s, "at most 16 bytes");

    limits->maxMemoryAllocationCount = vk->allocation_count + 2; /* a buffer, and one to fill it through */
    smd_buffer_destroy(smd_buffer_create(s.context, NULL, 16));
    assert_non_null(smd_buffer_create(s.context, NULL, 16));
    assert_null(smd_buffer_create(s.context, NULL, 16));
    scene_expect_log(&s, "textures and buffers");
    assert_true(scene_close(&s));
}

static void a_group_of_too_many_threads_is_an_error(void **state)
{
    static scene s;
    (void)state;
    open_hosted(&s, (smd_context_desc){.headless = true, .debug = true}, SMAP_CLIP_PORTABLE);
    ((smd_vk *)s.context->device)->properties.limits.maxComputeWorkGroupInvocations = 3;
    s.frame.dispatches = &(smd_dispatch){.material = scene_material(&s, "compute")};
    s.frame.dispatch_count = 1;
    scene_draw(&s);
    assert_non_null(strstr(s.log, "and 3 in all"));
    s.log_count = 0;
    assert_true(scene_close(&s));
}

static PFN_vkGetPhysicalDeviceFormatProperties real_format_properties;

static VKAPI_ATTR void VKAPI_CALL without_optional_features(VkPhysicalDevice device, VkFormat format,
                                                            VkFormatProperties *properties)
{
    real_format_properties(device, format, properties);
    if (format == VK_FORMAT_R8G8B8A8_USCALED)
        properties->bufferFeatures = 0;
    if (format == VK_FORMAT_R32_SFLOAT || format == VK_FORMAT_D32_SFLOAT)
        properties->optimalTilingFeatures &=
            ~(VkFormatFeatureFlags)(VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT |
                                    VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT);
}

static void a_format_that_the_device_lacks_is_an_error(void **state)
{
    static scene s;
    static const uint8_t corners[3][4] = {{0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}};
    (void)state;
    open_hosted(&s, (smd_context_desc){.headless = true, .debug = true}, SMAP_CLIP_PORTABLE);
    smd_vk *vk = (smd_vk *)s.context->device;
    real_format_properties = vk->GetPhysicalDeviceFormatProperties;
    vk->GetPhysicalDeviceFormatProperties = without_optional_features;

    smd_attribute bytes = {
        .semantic = "POSITION", .components = 4, .data = corners, .type = SMD_COMPONENT_UINT8};
    smd_mesh *mesh = smd_mesh_create(
        s.context, &(smd_mesh_desc){.attributes = &bytes, .attribute_count = 1, .vertex_count = 3});
    smd_material *paint = scene_paint(&s, 1, 0, 0, 1);
    scene_draw_one(&s, paint, mesh);
    scene_expect_log(&s, "from UINT8");
    assert_int_equal(s.counters.skipped, 1);

    smd_target_desc target = {.width = 1, .height = 1, .colors = {SMD_FORMAT_R32F}, .depth = SMD_DEPTH_ONLY};
    assert_null(smd_target_create(s.context, &target));
    scene_expect_log(&s, "lacks the depth format");

    target.depth = SMD_DEPTH_NONE;
    s.view.target = smd_target_create(s.context, &target);
    scene_state(paint, SMAP_STATE_BLEND_ON, 1);
    scene_draw_one(&s, paint, NULL);
    scene_expect_log(&s, "cannot blend");
    assert_true(scene_close(&s));
}

static VKAPI_ATTR VkResult VKAPI_CALL fail_untidily(VkDevice device, const VkBufferCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator, VkBuffer *buffer)
{
    (void)device, (void)info, (void)allocator;
    memset(buffer, 0x5a, sizeof(uint64_t));
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static void the_handle_of_a_failed_call_is_not_destroyed(void **state)
{
    static scene s;
    (void)state;
    open_hosted(&s, (smd_context_desc){.headless = true, .debug = true}, SMAP_CLIP_PORTABLE);
    ((smd_vk *)s.context->device)->CreateBuffer = fail_untidily;
    assert_null(smd_buffer_create(s.context, NULL, 16));
    scene_expect_log(&s, "out of memory");
    assert_true(scene_close(&s));
}

/* The other tests take silence for success, so it must be possible to hear something. */
static void the_drivers_checks_reach_the_log(void **state)
{
    static scene s;
    (void)state;
    open_hosted(&s, (smd_context_desc){.headless = true, .debug = true}, SMAP_CLIP_PORTABLE);
    const smd_vk *vk = (const smd_vk *)s.context->device;
    VkFence fence = VK_NULL_HANDLE;
    vk->CreateFence(vk->handle, &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO}, NULL,
                    &fence);
    vk->DestroyFence(vk->handle, fence, NULL);
    scene_expect_log(&s, "VkFenceCreateInfo-sType");
    assert_true(scene_close(&s));
    for (smd_backend backend = SMD_BACKEND_GL; backend <= SMD_BACKEND_GLES; backend++) {
        open_hosted(&s, (smd_context_desc){.backend = backend, .headless = true, .debug = true},
                    SMAP_CLIP_PORTABLE);
        smd_device *device = s.context->device;
        device->ops->write_buffer(device, s.quad->indices.buffer, 1 << 20, "past its end", 4);
        scene_expect_log(&s, "error: OpenGL");
        assert_true(scene_close(&s));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gl_default_framebuffer_gets_an_upright_picture),
        cmocka_unit_test(a_headless_gl_context_moves_between_threads_and_leaves_the_current_one),
        cmocka_unit_test(going_past_a_vulkan_limit_is_an_error),
        cmocka_unit_test(a_group_of_too_many_threads_is_an_error),
        cmocka_unit_test(a_format_that_the_device_lacks_is_an_error),
        cmocka_unit_test(the_handle_of_a_failed_call_is_not_destroyed),
        cmocka_unit_test(the_drivers_checks_reach_the_log),
        cmocka_unit_test(frames_go_into_the_applications_command_buffer),
        cmocka_unit_test(the_pipeline_cache_is_saved_and_a_damaged_one_ignored),
    };
    static const char *const clip_spaces[] = {"portable", "native"};
    bool built = true;
    for (size_t i = 0; i < LENGTH(archives); i++) {
        archives[i] = scene_file(clip_spaces[i]);
        built &= scene_build(archives[i], "tests/draw/paint.effect", "tests/draw/compute.effect",
                             "--clip-space", clip_spaces[i], NULL);
    }
    int failures = built ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    scene_remove_files();
    return failures;
}
