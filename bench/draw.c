/* Times the draw library's ordering and recording, each beside what it is measured against. The
 * argument is an archive with the stock Lit effect. Every figure is the best CPU time of several rounds.
 *
 * The hand-written loop borrows the library's device, pipelines and descriptor sets, so that both record
 * the very same draws. It has nothing to look up, sort or allocate. Neither side's commands are run. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "draw/list.h"
#include "draw/vk_device.h"

enum { ROUNDS = 40, SORTED = 100000, DRAWS = 10000, MATERIALS = 50 };

static size_t allocations;

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void keep_least(double *least, double value)
{
    *least = *least == 0 || value < *least ? value : *least;
}

static uint32_t random_bits(void)
{
    static uint64_t state = 88172645463325252u;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return (uint32_t)(state >> 16);
}

static void require(bool holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "draw: %s\n", otherwise);
        exit(1);
    }
}

/* ---- Ordering ---- */

static int compare_keys(const void *a, const void *b)
{
    return smd_sort_compare(a, b);
}

/* Two layers, three queues, 64 programs and 1,000 sets of textures. */
static smd_sort_key random_key(uint32_t percent_by_depth)
{
    bool by_depth = random_bits() % 100 < percent_by_depth;
    uint32_t material = random_bits() % 1000;
    float depth = 1 + (float)(random_bits() % 1000000) / 1000;
    smd_sort_key key = {{random_bits() % 2, by_depth ? 3000 : 2000 + material % 2 * 450, by_depth}};
    key.word[SMD_KEY_PROGRAM] = material % 64 * 2654435761u >> 10;
    key.word[SMD_KEY_TEXTURES] = by_depth ? 0x80000000u : material * 2654435761u >> 10;
    if (by_depth)
        memcpy(&key.word[SMD_KEY_DEPTH], &depth, sizeof depth);
    return key;
}

static void time_ordering(uint32_t percent_by_depth)
{
    static smd_sort_key keys[SORTED], copy[SORTED];
    static const smd_sort_key *order[SORTED];
    static uint64_t scratch[2 * SORTED];
    double ours = 0, theirs = 0;
    for (size_t i = 0; i < SORTED; i++)
        keys[i] = random_key(percent_by_depth);
    for (int round = 0; round < ROUNDS / 4; round++) {
        memcpy(copy, keys, sizeof keys);
        double start = cpu_ms();
        qsort(copy, SORTED, sizeof *copy, compare_keys);
        keep_least(&theirs, cpu_ms() - start);
        start = cpu_ms();
        for (size_t i = 0; i < SORTED; i++)
            order[i] = &keys[i];
        smd_sort(order, SORTED, scratch);
        keep_least(&ours, cpu_ms() - start);
    }
    for (size_t i = 0; i < SORTED; i++)
        require(smd_sort_compare(order[i], &copy[i]) == 0, "the two sorts differ");
    printf("| order %d items, %u%% by depth | %.2f ms | `qsort`: %.2f ms | %.1f times as fast |\n", SORTED,
           percent_by_depth, ours, theirs, theirs / ours);
}

/* ---- Recording ---- */

typedef struct bench {
    smd_context *context;
    smd_vk *vk;
    VkCommandPool pool;
    VkCommandBuffer commands;
    smd_frame frame;
    smd_object objects[DRAWS]; /* grouped by material */
} bench;

static void begin_commands(const bench *b)
{
    b->vk->ResetCommandPool(b->vk->handle, b->pool, 0);
    b->vk->BeginCommandBuffer(
        b->commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
}

/* As <common.inc> has it. An engine can keep its matrices in the order that the shader reads. */
typedef struct object_block {
    float world[16], light_map_rect[4];
} object_block;

/* What an engine would keep for the material that it is drawing. */
typedef struct bound {
    const smd_material *material;
    const smd_mesh *mesh;
    VkPipeline pipeline;
    VkPipelineLayout layout;
    VkDescriptorSet set;
    uint32_t offsets[SMD_MAX_BLOCKS], offset_count, object_block;
} bound;

static void bind_material(const bench *b, bound *state, const smd_material *material)
{
    const smd_step *step = &material->latest->steps[0];
    const smd_vk_program *program = step->program->native;
    VkPipeline pipeline = ((const smd_vk_object *)step->pipeline->native)->pipeline;
    if (pipeline != state->pipeline)
        b->vk->CmdBindPipeline(b->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    *state = (bound){material,
                     state->mesh,
                     pipeline,
                     program->layout,
                     b->vk->sets.items[b->vk->first_sets.items[step->bindings]],
                     {0},
                     program->dynamic_count,
                     0};
    for (uint32_t i = 0; i < program->dynamic_count; i++) {
        state->offsets[i] = step->fills[program->dynamic_blocks[i]].offset;
        if (step->program->blocks[program->dynamic_blocks[i]].layout->per_draw[SMD_U_WORLD])
            state->object_block = i;
    }
}

static void record_by_hand(const bench *b)
{
    const smd_vk *vk = b->vk;
    const smd_vk_object *target = b->frame.back_buffer->native;
    uint8_t *data = vk->frames[vk->frame].data->mapped;
    uint32_t offset = 0, alignment = vk->device.data_alignment;
    uint32_t stride = (sizeof(object_block) + alignment - 1) / alignment * alignment;
    VkRenderPassBeginInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  NULL,
                                  target->render_pass,
                                  target->framebuffer,
                                  {{0, 0}, {64, 64}},
                                  0,
                                  NULL};
    vk->CmdBeginRenderPass(b->commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vk->CmdSetViewport(b->commands, 0, 1, &(VkViewport){0, 0, 64, 64, 0, 1});
    vk->CmdSetScissor(b->commands, 0, 1, &pass.renderArea);
    bound state = {0};
    for (const smd_object *object = b->objects; object < b->objects + DRAWS; object++, offset += stride) {
        if (!state.material || object->material != state.material)
            bind_material(b, &state, object->material);
        if (!state.mesh || object->mesh != state.mesh) {
            vk->CmdBindVertexBuffers(b->commands, 0, 1,
                                     &((smd_vk_object *)object->mesh->streams[0]->native)->buffer,
                                     &(VkDeviceSize){0});
            vk->CmdBindIndexBuffer(b->commands,
                                   ((smd_vk_object *)object->mesh->indices.buffer->native)->buffer, 0,
                                   VK_INDEX_TYPE_UINT32);
            state.mesh = object->mesh;
        }
        object_block block = {.light_map_rect = {1, 1, 0, 0}};
        memcpy(block.world, object->world, sizeof block.world);
        memcpy(data + offset, &block, sizeof block);
        state.offsets[state.object_block] = offset;
        vk->CmdBindDescriptorSets(b->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, state.layout, 0, 1,
                                  &state.set, state.offset_count, state.offsets);
        vk->CmdDrawIndexed(b->commands, object->mesh->indices.count, 1, 0, 0, 0);
    }
    vk->CmdEndRenderPass(b->commands);
}

static void time_recording(bench *b, bool retained)
{
    double ours = 0, theirs = 0;
    size_t steady_allocations = 0;
    b->frame.list_count = retained;
    for (int round = 0; round < 5 * ROUNDS; round++) {
        size_t before = allocations;
        begin_commands(b);
        double start = cpu_ms();
        for (size_t i = 0; !retained && i < DRAWS; i++)
            smd_submit(b->context, &b->objects[i]);
        require(smd_draw(b->context, &b->frame) && smd_get_counters(b->context).draws == DRAWS,
                "not all was drawn");
        keep_least(&ours, cpu_ms() - start);
        steady_allocations += round > 0 ? allocations - before : 0;

        begin_commands(b);
        start = cpu_ms();
        record_by_hand(b);
        keep_least(&theirs, cpu_ms() - start);
    }
    printf("| %s %d draws | %.2f ms | a hand-written Vulkan loop: %.2f ms | %.2f times its cost |\n",
           retained ? "record a retained list of" : "submit, resolve, sort and record", DRAWS, ours, theirs,
           ours / theirs);
    printf("| allocations in those steady frames | %zu | | |\n", steady_allocations);
}

static void *count_allocation(void *user, size_t size)
{
    (void)user;
    allocations++;
    return malloc(size);
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

static void add_objects(bench *b, smd_library *library, smd_list *list)
{
    smd_mesh *meshes[] = {smd_mesh_create_shape(b->context, SMD_SHAPE_CUBE),
                          smd_mesh_create_shape(b->context, SMD_SHAPE_QUAD)};
    for (int m = 0; m < MATERIALS; m++) {
        smd_material *material = smd_material_create(library, "Lit");
        require(material && meshes[0] && meshes[1], "the archive needs the stock Lit effect");
        smd_set_float(smd_material_params(material), "_Clipping", (float)(2 * m >= MATERIALS));
        smd_set_texture(smd_material_params(material), "_MainTex",
                        smd_texture_create(b->context, &(smd_texture_desc){.width = 1, .height = 1}));
        for (int i = 0; i < DRAWS / MATERIALS; i++) {
            smd_object *object = &b->objects[m * (DRAWS / MATERIALS) + i];
            *object = (smd_object){.mesh = meshes[i / 10 % 2],
                                   .material = material,
                                   .world = {1, 0, 0, (float)i, 0, 1, 0, (float)m, 0, 0, 1, 0, 0, 0, 0, 1}};
            smd_list_add(list, object);
        }
    }
}

static void time_frames(const char *archive)
{
    static bench b;
    static const smd_camera camera;
    static const smd_view view = {.cameras = &camera, .camera_count = 1};
    static smd_list *list;
    b.context = smd_context_create(&(smd_context_desc){
        .headless = true, .log = smd_log_to_stderr, .allocator = {count_allocation, release, NULL}});
    smd_library *library =
        b.context ? smd_library_open(b.context, &(smd_library_desc){.archive.path = archive}) : NULL;
    require(library, "cannot start");
    b.vk = (smd_vk *)b.context->device;
    b.vk->CreateCommandPool(b.vk->handle,
                            &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                       .queueFamilyIndex = b.vk->queue_family},
                            NULL, &b.pool);
    b.vk->AllocateCommandBuffers(
        b.vk->handle,
        &(VkCommandBufferAllocateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = b.pool,
                                       .commandBufferCount = 1},
        &b.commands);
    list = smd_list_create(b.context);
    add_objects(&b, library, list);
    b.frame = (smd_frame){.back_buffer =
                              smd_target_create(b.context, &(smd_target_desc){.width = 64, .height = 64}),
                          .views = &view,
                          .view_count = 1,
                          .lists = &list,
                          .command_buffer = b.commands};
    time_recording(&b, true);
    time_recording(&b, false);
    printf("\nRecorded on %s.\n", smd_device_name(b.context));
    b.vk->DestroyCommandPool(b.vk->handle, b.pool, NULL);
    smd_context_destroy(b.context);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: draw MAP\n", stderr);
        return 2;
    }
    puts("| Operation | Result | Beside | Ratio |\n|---|---|---|---|");
    for (uint32_t percent_by_depth = 0; percent_by_depth <= 100; percent_by_depth += 50)
        time_ordering(percent_by_depth);
    time_frames(argv[1]);
    return 0;
}
