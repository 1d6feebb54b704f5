#include "draw/vk_device.h"

#include <stdio.h>

#include "draw/os.h"

enum { MOST_DEVICES = 16, MOST_FAMILIES = 16 };

bool smd_vk_check(smd_vk *vk, VkResult result, const char *action)
{
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return smd_fail(vk->device.host, "%s: out of memory", action);
    return result == VK_SUCCESS || smd_fail(vk->device.host, "%s: Vulkan error %d", action, (int)result);
}

bool smd_vk_format_has(const smd_vk *vk, VkFormat format, VkFormatFeatureFlags features)
{
    VkFormatProperties properties;
    vk->GetPhysicalDeviceFormatProperties(vk->physical, format, &properties);
    VkFormatFeatureFlags vertices = properties.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
    return ((properties.optimalTilingFeatures | vertices) & features) == features;
}

/* ---- Commands ---- */

void smd_vk_barrier(const smd_vk *vk, VkCommandBuffer commands)
{
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT |
                                                VK_ACCESS_HOST_READ_BIT};
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                           NULL, 0, NULL);
}

void smd_vk_transition(const smd_vk *vk, VkCommandBuffer commands, const smd_vk_object *image,
                       VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->image,
        .subresourceRange = {image->aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS},
    };
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           0, 0, NULL, 0, NULL, 1, &barrier);
}

bool smd_vk_begin(smd_vk *vk)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!smd_vk_check(vk, vk->ResetCommandPool(vk->handle, vk->command_pool, 0), "resetting commands") ||
        !smd_vk_check(vk, vk->BeginCommandBuffer(vk->commands, &info), "starting commands"))
        return false;
    smd_vk_barrier(vk, vk->commands);
    return true;
}

bool smd_vk_finish(smd_vk *vk)
{
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &vk->commands};
    smd_vk_barrier(vk, vk->commands);
    return smd_vk_check(vk, vk->EndCommandBuffer(vk->commands), "ending commands") &&
           smd_vk_check(vk, vk->ResetFences(vk->handle, 1, &vk->fence), "resetting a fence") &&
           smd_vk_check(vk, vk->QueueSubmit(vk->queue, 1, &info, vk->fence), "submitting commands") &&
           smd_vk_check(vk, vk->WaitForFences(vk->handle, 1, &vk->fence, VK_TRUE, UINT64_MAX),
                        "waiting for commands");
}

/* ---- A device with no window ---- */

#define LOAD_FROM_INSTANCE(name) vk->name = (PFN_vk##name)vk->GetInstanceProcAddr(vk->instance, "vk" #name);
#define LOAD_FROM_DEVICE(name) vk->name = (PFN_vk##name)vk->GetDeviceProcAddr(vk->handle, "vk" #name);

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data, void *host)
{
    (void)types;
    /* An output that nothing consumes is legal: it only costs time. */
    if (!data->pMessageIdName || !strstr(data->pMessageIdName, "OutputNotConsumed"))
        smd_report_once(host,
                        severity & VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT ? SMD_ERROR : SMD_WARNING,
                        "Vulkan: %s", data->pMessage);
    return VK_FALSE;
}

static bool create_messenger(smd_vk *vk)
{
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = vk->device.host,
    };
    PFN_vkCreateDebugUtilsMessengerEXT create = (PFN_vkCreateDebugUtilsMessengerEXT)vk->GetInstanceProcAddr(
        vk->instance, "vkCreateDebugUtilsMessengerEXT");
    VkDebugUtilsMessengerEXT messenger;
    if (!smd_vk_check(vk, create(vk->instance, &info, NULL, &messenger), "listening to the validation layer"))
        return false;
    vk->messenger = messenger;
    return true;
}

static bool create_instance(smd_vk *vk, bool debug)
{
    vk->GetInstanceProcAddr = (PFN_vkGetInstanceProcAddr)smd_os_load_vulkan();
    if (!vk->GetInstanceProcAddr)
        return smd_fail(vk->device.host, "the Vulkan loader is not installed");
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    bool checks_synchronisation = debug && !SMD_CHECKS_LEAKS; /* that part of the layer leaks */
    VkValidationFeatureEnableEXT synchronisation =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                        .enabledValidationFeatureCount = 1,
                                        .pEnabledValidationFeatures = &synchronisation};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pEngineName = "shadermap-draw",
                                     .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = checks_synchronisation ? &features : NULL,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = debug,
                                 .ppEnabledLayerNames = &layer,
                                 .enabledExtensionCount = (uint32_t)debug + checks_synchronisation,
                                 .ppEnabledExtensionNames = extensions};
    VkResult result =
        ((PFN_vkCreateInstance)vk->GetInstanceProcAddr(NULL, "vkCreateInstance"))(&info, NULL, &vk->instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        return smd_fail(vk->device.host, "Vulkan's validation layer is not installed");
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return smd_fail(vk->device.host, "no Vulkan 1.1 driver is installed");
    if (!smd_vk_check(vk, result, "starting Vulkan"))
        return false;
    SMD_VK_INSTANCE_FUNCTIONS(LOAD_FROM_INSTANCE)
    return !debug || create_messenger(vk);
}

/* A discrete GPU before an integrated one, and either before software. */
static bool choose_physical_device(smd_vk *vk)
{
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES, best = 0;
    if (vk->EnumeratePhysicalDevices(vk->instance, &count, devices) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        VkQueueFamilyProperties families[MOST_FAMILIES];
        uint32_t family_count = MOST_FAMILIES, family = 0;
        vk->GetPhysicalDeviceProperties(devices[i], &properties);
        vk->GetPhysicalDeviceQueueFamilyProperties(devices[i], &family_count, families);
        while (family < family_count && (families[family].queueFlags & needed) != needed)
            family++;
        uint32_t score = 1 + (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) +
                         (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
        if (family < family_count && properties.apiVersion >= VK_API_VERSION_1_1 && score > best) {
            best = score;
            vk->physical = devices[i];
            vk->queue_family = family;
        }
    }
    return best || smd_fail(vk->device.host, "there is no Vulkan 1.1 device that can draw");
}

/* Turns on all that the device has of what shaders may ask for. */
static bool create_device(smd_vk *vk)
{
    static const char *const wanted[] = {"VK_KHR_shader_draw_parameters", "VK_EXT_shader_stencil_export",
                                         "VK_KHR_portability_subset"};
    const char *extensions[SMD_COUNT(wanted)];
    uint32_t count = 0, extension_count = 0;
    if (!smd_vk_check(vk, vk->EnumerateDeviceExtensionProperties(vk->physical, NULL, &count, NULL),
                      "listing extensions"))
        return false;
    VkExtensionProperties *available = smd_alloc(vk->device.host, count, sizeof *available);
    if (!available)
        return false;
    if (vk->EnumerateDeviceExtensionProperties(vk->physical, NULL, &count, available) < 0)
        count = 0;
    for (size_t w = 0; w < SMD_COUNT(wanted); w++)
        for (uint32_t i = 0; i < count && extension_count <= w; i++)
            if (strcmp(available[i].extensionName, wanted[w]) == 0)
                extensions[extension_count++] = wanted[w];
    smd_free(vk->device.host, available);

    VkPhysicalDeviceFeatures features;
    vk->GetPhysicalDeviceFeatures(vk->physical, &features);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = vk->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = extension_count,
                               .ppEnabledExtensionNames = extensions,
                               .pEnabledFeatures = &features};
    if (!smd_vk_check(vk, vk->CreateDevice(vk->physical, &info, NULL, &vk->handle), "making a device"))
        return false;
    SMD_VK_DEVICE_FUNCTIONS(LOAD_FROM_DEVICE)
    vk->GetDeviceQueue(vk->handle, vk->queue_family, 0, &vk->queue);
    return true;
}

/* ---- The device ---- */

static bool borrow_device(smd_vk *vk, const smd_vulkan_desc *desc)
{
    if (!desc->instance || !desc->physical_device || !desc->device || !desc->queue ||
        desc->frames_in_flight > SMD_VK_MAX_FRAMES)
        return smd_fail(vk->device.host,
                        "a context that is not headless needs an instance, a physical device, a device, a "
                        "queue and at most %d frames in flight",
                        SMD_VK_MAX_FRAMES);
    vk->GetInstanceProcAddr =
        (PFN_vkGetInstanceProcAddr)(desc->get_instance_proc_addr ? desc->get_instance_proc_addr
                                                                 : smd_os_load_vulkan());
    if (!vk->GetInstanceProcAddr)
        return smd_fail(vk->device.host, "the Vulkan loader is not installed");
    vk->instance = desc->instance;
    vk->physical = desc->physical_device;
    vk->handle = desc->device;
    vk->queue = desc->queue;
    vk->queue_family = desc->queue_family;
    vk->frame_count = desc->frames_in_flight ? desc->frames_in_flight : 2;
    SMD_VK_INSTANCE_FUNCTIONS(LOAD_FROM_INSTANCE)
    SMD_VK_DEVICE_FUNCTIONS(LOAD_FROM_DEVICE)
    return true;
}

static void describe(smd_vk *vk)
{
    static const VkFormat formats[SMD_FORMAT_COUNT] = {
        [SMD_FORMAT_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
        [SMD_FORMAT_SRGBA8] = VK_FORMAT_R8G8B8A8_SRGB,
        [SMD_FORMAT_R8] = VK_FORMAT_R8_UNORM,
        [SMD_FORMAT_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
        [SMD_FORMAT_RGBA32F] = VK_FORMAT_R32G32B32A32_SFLOAT,
        [SMD_FORMAT_R32F] = VK_FORMAT_R32_SFLOAT,
        [SMD_FORMAT_R32UI] = VK_FORMAT_R32_UINT,
        [SMD_FORMAT_DEPTH] = VK_FORMAT_D32_SFLOAT,
        [SMD_FORMAT_DEPTH_STENCIL] = VK_FORMAT_D24_UNORM_S8_UINT,
    };
    smd_device *device = &vk->device;
    const VkPhysicalDeviceLimits *limits = &vk->properties.limits;
    vk->GetPhysicalDeviceProperties(vk->physical, &vk->properties);
    vk->GetPhysicalDeviceMemoryProperties(vk->physical, &vk->memory);
    snprintf(device->name, sizeof device->name, "%s", vk->properties.deviceName);
    device->target_mask = 1u << SMAP_TARGET_SPIRV;
    device->data_alignment = smd_max((uint32_t)limits->minUniformBufferOffsetAlignment, 16);
    const uint32_t sizes[] = {limits->maxImageDimension1D, limits->maxImageDimension2D,
                              limits->maxImageDimensionCube, limits->maxFramebufferWidth,
                              limits->maxFramebufferHeight};
    device->max_size = UINT32_MAX;
    for (size_t i = 0; i < SMD_COUNT(sizes); i++)
        device->max_size = smd_min(device->max_size, sizes[i]);
    device->max_size_3d = limits->maxImageDimension3D;
    device->max_layers = limits->maxImageArrayLayers;
    device->max_viewport = smd_min(limits->maxViewportDimensions[0], limits->maxViewportDimensions[1]);
    memcpy(vk->formats, formats, sizeof formats);
    if (!smd_vk_format_has(vk, formats[SMD_FORMAT_DEPTH_STENCIL],
                           VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT |
                               VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT))
        vk->formats[SMD_FORMAT_DEPTH_STENCIL] = VK_FORMAT_D32_SFLOAT_S8_UINT;
    /* OpenGL ES cannot filter depth, so for one picture everywhere nothing does. */
    for (smd_format format = 0; format < SMD_FORMAT_COUNT; format++)
        if (!smd_format_is_depth(format) &&
            smd_vk_format_has(vk, formats[format], VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
            device->filterable_mask |= 1u << format;
}

/* Drivers are known to trust a cache's bytes, so only an intact one of their own is passed on. */
static bool cache_is_usable(const smd_vk *vk, const uint8_t *data, size_t size)
{
    VkPipelineCacheHeaderVersionOne header;
    if (!data || size < sizeof(smap_hash) + sizeof header)
        return false;
    smap_hash hash = smd_hash(data + sizeof hash, size - sizeof hash);
    memcpy(&header, data + sizeof hash, sizeof header);
    return memcmp(&hash, data, sizeof hash) == 0 && header.vendorID == vk->properties.vendorID &&
           header.deviceID == vk->properties.deviceID &&
           memcmp(header.pipelineCacheUUID, vk->properties.pipelineCacheUUID, VK_UUID_SIZE) == 0;
}

static size_t save_pipeline_cache(smd_device *device, void *data, size_t capacity)
{
    smd_vk *vk = (smd_vk *)device;
    smap_hash hash;
    size_t size = 0;
    if (vk->GetPipelineCacheData(vk->handle, vk->pipeline_cache, &size, NULL) != VK_SUCCESS)
        return 0;
    if (!data || capacity < sizeof hash + size)
        return sizeof hash + size;
    if (vk->GetPipelineCacheData(vk->handle, vk->pipeline_cache, &size, (char *)data + sizeof hash) !=
        VK_SUCCESS)
        return 0;
    hash = smd_hash((char *)data + sizeof hash, size);
    memcpy(data, &hash, sizeof hash);
    return sizeof hash + size;
}

static bool create_own_objects(smd_vk *vk, const smd_context_desc *desc)
{
    VkPipelineCacheCreateInfo cache = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    if (cache_is_usable(vk, desc->pipeline_cache, desc->pipeline_cache_size)) {
        cache.pInitialData = (const char *)desc->pipeline_cache + sizeof(smap_hash);
        cache.initialDataSize = desc->pipeline_cache_size - sizeof(smap_hash);
    }
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = vk->queue_family};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!SMD_VK_CREATE(vk, PipelineCache, &cache, &vk->pipeline_cache, "making a pipeline cache") ||
        !SMD_VK_CREATE(vk, Fence, &fence, &vk->fence, "making a fence") ||
        !SMD_VK_CREATE(vk, CommandPool, &pool, &vk->command_pool, "making a command pool"))
        return false;
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = vk->command_pool,
                                            .commandBufferCount = 1};
    return smd_vk_check(vk, vk->AllocateCommandBuffers(vk->handle, &commands, &vk->commands),
                        "making a command buffer");
}

static void destroy_own_objects(smd_vk *vk)
{
    vk->QueueWaitIdle(vk->queue);
    for (smd_vk_frame *frame = vk->frames; frame < vk->frames + vk->frame_count; frame++) {
        smd_vk_release(vk, frame->retired);
        smd_vk_release(vk, frame->data);
        for (size_t i = 0; i < frame->pools.count; i++)
            vk->DestroyDescriptorPool(vk->handle, frame->pools.items[i], NULL);
        smd_free(vk->device.host, frame->pools.items);
    }
    size_t at = 0;
    for (VkRenderPass *pass; (pass = smd_table_next(&vk->render_passes, &at));)
        vk->DestroyRenderPass(vk->handle, *pass, NULL);
    smd_table_free_all(vk->device.host, &vk->render_passes);
    vk->DestroyCommandPool(vk->handle, vk->command_pool, NULL);
    vk->DestroyFence(vk->handle, vk->fence, NULL);
    vk->DestroyPipelineCache(vk->handle, vk->pipeline_cache, NULL);
}

static void destroy(smd_device *device)
{
    smd_vk *vk = (smd_vk *)device;
    if (vk->queue)
        destroy_own_objects(vk);
    if (vk->headless && vk->queue)
        vk->DestroyDevice(vk->handle, NULL);
    if (vk->messenger)
        ((PFN_vkDestroyDebugUtilsMessengerEXT)vk->GetInstanceProcAddr(
            vk->instance, "vkDestroyDebugUtilsMessengerEXT"))(vk->instance, vk->messenger, NULL);
    if (vk->headless && vk->DestroyInstance) {
        smd_os_keep_drivers();
        vk->DestroyInstance(vk->instance, NULL);
    }
    smd_free(device->host, vk->first_sets.items);
    smd_free(device->host, vk->sets.items);
    smd_free(device->host, vk);
}

smd_device *smd_vulkan_open(smd_host *host, const smd_context_desc *desc)
{
    smd_vk *vk = smd_alloc(host, 1, sizeof *vk);
    if (!vk)
        return NULL;
    vk->device = (smd_device){.ops = &vk->ops, .host = host};
    vk->headless = desc->headless;
    vk->frame_count = 1;
    vk->ops.destroy = destroy;
    vk->ops.save_pipeline_cache = save_pipeline_cache;
    smd_vk_add_resource_ops(&vk->ops);
    smd_vk_add_pipeline_ops(&vk->ops);
    smd_vk_add_frame_ops(&vk->ops);
    bool ok = desc->headless
                  ? create_instance(vk, desc->debug) && choose_physical_device(vk) && create_device(vk)
                  : borrow_device(vk, &desc->vulkan);
    if (ok)
        describe(vk);
    if (ok && create_own_objects(vk, desc))
        return &vk->device;
    destroy(&vk->device);
    return NULL;
}
