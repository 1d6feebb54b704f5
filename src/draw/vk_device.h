/* The Vulkan back end: what its files share. Between commands every image rests in one layout. */
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "draw/device.h"

enum { SMD_VK_MAX_SETS = 8, SMD_VK_MAX_FRAMES = 8 };

/* clang-format off */
#define SMD_VK_INSTANCE_FUNCTIONS(X)                                                               \
    X(CreateDevice) X(DestroyInstance) X(EnumerateDeviceExtensionProperties)                       \
    X(EnumeratePhysicalDevices) X(GetDeviceProcAddr) X(GetPhysicalDeviceFeatures)                  \
    X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceMemoryProperties)                      \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceQueueFamilyProperties)
#define SMD_VK_DEVICE_FUNCTIONS(X)                                                                 \
    X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) X(BeginCommandBuffer)    \
    X(BindBufferMemory) X(BindImageMemory) X(CmdBeginRenderPass) X(CmdBindDescriptorSets)          \
    X(CmdBindIndexBuffer) X(CmdBindPipeline) X(CmdBindVertexBuffers) X(CmdBlitImage)               \
    X(CmdClearAttachments) X(CmdClearColorImage) X(CmdClearDepthStencilImage) X(CmdCopyBuffer)     \
    X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(CmdDispatch) X(CmdDraw) X(CmdDrawIndexed)    \
    X(CmdEndRenderPass) X(CmdPipelineBarrier) X(CmdPushConstants) X(CmdSetBlendConstants)          \
    X(CmdSetScissor) X(CmdSetViewport) X(CreateBuffer) X(CreateCommandPool)                        \
    X(CreateComputePipelines) X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateFence)  \
    X(CreateFramebuffer) X(CreateGraphicsPipelines) X(CreateImage) X(CreateImageView)              \
    X(CreatePipelineCache) X(CreatePipelineLayout) X(CreateRenderPass) X(CreateSampler)            \
    X(CreateShaderModule) X(DestroyBuffer) X(DestroyCommandPool) X(DestroyDescriptorPool)          \
    X(DestroyDescriptorSetLayout) X(DestroyDevice) X(DestroyFence) X(DestroyFramebuffer)           \
    X(DestroyImage) X(DestroyImageView) X(DestroyPipeline) X(DestroyPipelineCache)                 \
    X(DestroyPipelineLayout) X(DestroyRenderPass) X(DestroySampler) X(DestroyShaderModule)         \
    X(EndCommandBuffer) X(FreeMemory) X(GetBufferMemoryRequirements) X(GetDeviceQueue)             \
    X(GetImageMemoryRequirements) X(GetPipelineCacheData) X(MapMemory) X(QueueSubmit)              \
    X(QueueWaitIdle) X(ResetCommandPool) X(ResetDescriptorPool) X(ResetFences)                     \
    X(UpdateDescriptorSets) X(WaitForFences)
/* clang-format on */

/* The native side of a texture, buffer, target, sampler or pipeline: whichever handles it has. */
typedef struct smd_vk_object {
    struct smd_vk_object *next; /* among those that wait for a frame to finish */
    VkPipeline pipeline;
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint8_t *mapped;
    VkImage image;
    VkImageView view, attachment_view;
    VkImageLayout layout;
    VkImageAspectFlags aspects;
    VkSampler sampler;
    VkFramebuffer framebuffer;
    VkRenderPass render_pass;
} smd_vk_object;

typedef struct smd_vk_program {
    VkPipelineLayout layout;
    uint32_t set_count, dynamic_count;
    uint8_t dynamic_blocks[SMD_MAX_BLOCKS]; /* in the order that Vulkan takes their offsets */
    uint32_t static_mask;                   /* the uniform blocks beyond the device's dynamic ones */
    uint32_t push_block;                    /* or SMAP_NONE */
    VkDescriptorSetLayout set_layouts[SMD_VK_MAX_SETS];
    VkShaderModule modules[SMAP_STAGE_COUNT];
    char *entry_points[SMAP_STAGE_COUNT];
} smd_vk_program;

/* What one frame in flight keeps to itself. */
typedef struct smd_vk_frame {
    smd_vk_object *data, *retired;
    size_t data_capacity;
    SMD_VEC(VkDescriptorPool) pools;
    size_t pool; /* the first that may have room */
} smd_vk_frame;

typedef struct smd_vk {
    smd_device device;
    smd_device_ops ops;
#define SMD_VK_POINTER(name) PFN_vk##name name;
    SMD_VK_INSTANCE_FUNCTIONS(SMD_VK_POINTER)
    SMD_VK_DEVICE_FUNCTIONS(SMD_VK_POINTER)
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;

    bool headless;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkDevice handle;
    VkQueue queue;
    uint32_t queue_family;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkFormat formats[SMD_FORMAT_COUNT];
    uint32_t allocation_count;

    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkPipelineCache pipeline_cache;
    smd_table render_passes;

    smd_vk_frame frames[SMD_VK_MAX_FRAMES];
    uint32_t frame, frame_count;
    bool frames_outlive_calls;    /* once the application has recorded one */
    SMD_VEC(uint32_t) first_sets; /* for each of a script's bindings, or SMAP_NONE */
    SMD_VEC(VkDescriptorSet) sets;
} smd_vk;

/* Logs and returns false unless the result is success. */
bool smd_vk_check(smd_vk *vk, VkResult result, const char *action);
/* A vkCreate call that fails leaves its handle undefined, and clean-up must find it null. */
#define SMD_VK_CREATE(vk, Kind, info, handle_out, action)                                                    \
    (smd_vk_check(vk, (vk)->Create##Kind((vk)->handle, info, NULL, handle_out), action) ||                   \
     (*(handle_out) = VK_NULL_HANDLE, false))
/* Vulkan requires few features of most formats, and using a missing one is undefined. */
bool smd_vk_format_has(const smd_vk *vk, VkFormat format, VkFormatFeatureFlags features);
/* Starts the library's own command buffer, after all that the queue has been given. */
bool smd_vk_begin(smd_vk *vk);
/* Submits it and waits. */
bool smd_vk_finish(smd_vk *vk);
/* Makes all later work on the queue, and the host, see all earlier work. */
void smd_vk_barrier(const smd_vk *vk, VkCommandBuffer commands);
void smd_vk_transition(const smd_vk *vk, VkCommandBuffer commands, const smd_vk_object *image,
                       VkImageLayout from, VkImageLayout to);

/* A buffer that the host reads and writes. */
smd_vk_object *smd_vk_mapped_buffer(smd_vk *vk, size_t size, VkBufferUsageFlags usage);
/* Destroys a chain of objects now. Accepts NULL. */
void smd_vk_release(smd_vk *vk, smd_vk_object *object);
/* Destroys an object once no frame can be using it. */
void smd_vk_retire(smd_device *device, void *native);
/* The device owns it. It loads and stores every attachment. */
VkRenderPass smd_vk_render_pass(smd_vk *vk, const smd_formats *formats);

VkShaderStageFlags smd_vk_stages(uint32_t stage_mask);
VkDescriptorType smd_vk_slot_type(const smd_slot *slot);
VkDescriptorType smd_vk_block_type(const smd_vk_program *program, uint32_t block);

void smd_vk_add_resource_ops(smd_device_ops *ops);
void smd_vk_add_pipeline_ops(smd_device_ops *ops);
void smd_vk_add_frame_ops(smd_device_ops *ops);
