/* The contract between the library's logic and a back end, which only talks to its API. The logic
 * describes objects and whole frames as plain data; each `native` is the back end's own. */
#pragma once

#include "draw/host.h"

enum { SMD_MAX_BLOCKS = 24, SMD_MAX_SLOTS = 96, SMD_MAX_INPUTS = 16 };
/* Every Vulkan device can move this many uniform blocks without new descriptors. */
enum { SMD_MOVABLE_BLOCKS = 8 };

/* The head of all that the application can destroy, so that the context can destroy the rest. */
typedef struct smd_owned {
    smd_context *context;
    struct smd_owned *older, *newer;
    void (*destroy)(void *object);
    uint32_t serial; /* the order of creation */
} smd_owned;

/* ---- Resources ---- */

struct smd_texture {
    smd_owned owned;
    smd_texture_desc desc; /* with defaults filled in, and no pixels */
    uint32_t depth, layer_count, level_count;
    size_t size;              /* of the first level, all layers */
    const smd_target *target; /* that it belongs to */
    const char *builtin;      /* its name, if it is one */
    void *native;
};

typedef enum smd_buffer_use { SMD_USE_STORAGE, SMD_USE_VERTICES, SMD_USE_INDICES } smd_buffer_use;

struct smd_buffer {
    smd_owned owned;
    smd_buffer_use use;
    size_t size;
    void *native;
};

/* Interned, so equal formats have one address. */
typedef struct smd_formats {
    uint32_t color_count;
    smd_format colors[SMD_MAX_COLORS];
    smd_depth_buffer depth;
} smd_formats;

struct smd_target {
    smd_owned owned;
    uint32_t width, height;
    const smd_formats *formats;
    smd_texture *colors[SMD_MAX_COLORS], *depth;
    void *native;
};

/* ---- Geometry ---- */

typedef enum smd_stream {
    SMD_STREAM_VERTICES,  /* the mesh's */
    SMD_STREAM_INSTANCES, /* the mesh's */
    SMD_STREAM_WORLDS,    /* the rest lie in the frame's data */
    SMD_STREAM_CONSTANTS,
    SMD_STREAM_VERTEX_NUMBERS,
    SMD_STREAM_INSTANCE_NUMBERS,
    SMD_STREAM_COUNT
} smd_stream;

typedef struct smd_element {
    smd_name semantic;
    smd_stream stream;
    uint32_t offset, components;
    smd_component type;
} smd_element;

static inline bool smd_feed_is_bytes(const smd_element *element)
{
    return element->type == SMD_COMPONENT_UNORM8 || element->type == SMD_COMPONENT_UINT8;
}

/* Interned. */
typedef struct smd_vertex_layout {
    uint32_t strides[2], element_count;
    smd_element elements[SMD_MAX_INPUTS];
} smd_vertex_layout;

typedef struct smd_indices {
    smd_buffer *buffer; /* NULL: the vertices in order */
    uint32_t count;
} smd_indices;

struct smd_mesh {
    smd_owned owned;
    const smd_vertex_layout *layout;
    smd_buffer *streams[2];
    smd_indices indices;
    uint32_t vertex_count, instance_count;
    float radius;
    bool has_color;
    /* For devices whose last vertex provokes: the indices as given, and reordered by primitive. */
    uint32_t *index_copy;
    smd_indices rotated[SMAP_PRIMITIVE_POINTS];
};

/* ---- Programs and pipelines ---- */

typedef enum smd_block_kind {
    SMD_BLOCK_UNIFORM,
    SMD_BLOCK_PUSH,
    SMD_BLOCK_INPUTS /* what missing vertex inputs read; always a program's last block */
} smd_block_kind;

typedef struct smd_block {
    smd_block_kind kind;
    uint32_t set, binding, stage_mask, size;
    struct smd_layout *layout;
} smd_block;

/* A texture, sampler or storage resource, or one element of an array of them. */
typedef struct smd_slot {
    smap_resource_kind kind;
    smd_name name;
    uint32_t set, binding, stage_mask;
    uint32_t element, element_count;
    smap_dimension dimension;
    smap_scalar scalar;
    bool arrayed, comparison, writable;
} smd_slot;

typedef struct smd_input {
    smd_name semantic;
    uint32_t location;
    smap_scalar scalar;
} smd_input;

typedef struct smd_program {
    smap_target target;
    uint32_t stage_mask, output_mask, clip_distance_count;
    uint32_t per_draw_mask; /* of all its blocks */
    bool has_flat_varyings, takes_extra_lights;
    uint32_t block_count, slot_count, pair_count, input_count;
    smd_block blocks[SMD_MAX_BLOCKS];
    smd_slot slots[SMD_MAX_SLOTS];
    struct smd_pair {
        uint8_t texture, sampler;
    } pairs[SMD_MAX_SLOTS];
    smd_input inputs[SMD_MAX_INPUTS];
    void *native;
} smd_program;

/* Valid only while a program is being made. Absent stages have no code. */
typedef struct smd_stage_source {
    void *code; /* with a NUL after it */
    size_t size;
    const smap_reflection *reflection;
    uint32_t *place; /* for each resource that is used, its block or its first slot */
} smd_stage_source;

/* Indexed by smap_state, checked, and with whatever has no effect set to zero. */
typedef struct smd_states {
    uint8_t value[SMAP_STATE_COUNT];
    float depth_bias, depth_bias_slope;
} smd_states;

typedef struct smd_pipeline_key {
    const smd_program *program;
    const smd_vertex_layout *layout; /* NULL for compute, like the formats */
    const smd_formats *formats;
    smd_states states;
    bool bottom_up;
} smd_pipeline_key;

typedef struct smd_pipeline {
    smd_pipeline_key key;
    smd_element feeds[SMD_MAX_INPUTS]; /* parallel to the program's inputs */
    uint32_t strides[SMD_STREAM_COUNT], stream_mask;
    uint32_t output_mask, blend_mask; /* bit 1 << colour attachment */
    smap_primitive primitive;
    bool front_is_clockwise; /* with the first row of memory at the top */
    bool rotates_indices;
    bool failed;  /* for good, and not for want of memory */
    void *native; /* NULL if it could not be made */
} smd_pipeline;

static inline bool smd_stream_is_per_instance(smd_stream stream)
{
    return stream == SMD_STREAM_INSTANCES || stream == SMD_STREAM_WORLDS ||
           stream == SMD_STREAM_INSTANCE_NUMBERS;
}

/* ---- Frames ---- */

/* What one slot holds. A texture's slot has a sampler too. */
typedef struct smd_binding {
    const smd_texture *texture;
    const smd_buffer *buffer;
    void *sampler;
} smd_binding;

typedef struct smd_command {
    const smd_pipeline *pipeline;
    uint32_t bindings; /* the first of the script's, one for each slot; programs never share them */
    uint32_t offsets;  /* the first of the script's, one for each block */
    union {
        struct {
            const smd_mesh *mesh;
            const smd_indices *indices;
            uint32_t instance_count, first_instance;
            uint32_t worlds, numbers; /* offsets into the data */
            /* It is drawn this many more times, with one block's offset a stride further on each time. */
            uint32_t repeats;
            uint16_t repeat_block, repeat_stride;
        };
        uint32_t groups[3];
    };
} smd_command;

/* A camera's commands, or the dispatches if there is no target. Rectangles count rows as memory does. */
typedef struct smd_segment {
    const smd_target *target;
    smd_rect viewport, scissor;
    bool clear_color, clear_depth;
    float color[4], blend_color[4];
    size_t first_command, command_count;
} smd_segment;

/* A whole frame, ready to be played. */
typedef struct smd_script {
    SMD_VEC(smd_segment) segments;
    SMD_VEC(smd_command) commands;
    SMD_VEC(smd_binding) bindings;
    SMD_VEC(uint32_t) offsets;
    uint8_t *data; /* the device's memory: uniform blocks and instance data */
    size_t data_size, data_capacity;

    const smd_target *back_buffer;
    const smd_window *window;
    bool bottom_up;
    void *command_buffer;
} smd_script;

/* Where a draw's stream starts, in the mesh's buffer or in the frame's data. */
static inline size_t smd_stream_offset(const smd_script *script, const smd_command *command,
                                       smd_stream stream)
{
    switch (stream) {
    case SMD_STREAM_VERTICES:
        return 0;
    case SMD_STREAM_INSTANCES:
        return (size_t)command->first_instance * command->pipeline->strides[stream];
    case SMD_STREAM_WORLDS:
        return command->worlds;
    case SMD_STREAM_CONSTANTS:
        return script->offsets.items[command->offsets + command->pipeline->key.program->block_count - 1];
    default:
        return command->numbers;
    }
}

/* Whether two draws with one pipeline read the same vertex and index data. */
static inline bool smd_same_geometry(const smd_script *script, const smd_command *a, const smd_command *b)
{
    for (uint32_t stream = SMD_STREAM_INSTANCES; a->pipeline->stream_mask >> stream; stream++)
        if (a->pipeline->stream_mask >> stream & 1 &&
            smd_stream_offset(script, a, stream) != smd_stream_offset(script, b, stream))
            return false;
    return a->indices == b->indices;
}

/* ---- Devices ---- */

typedef struct smd_device smd_device;

/* A `create` returns the native object, or logs why not and returns NULL. */
typedef struct smd_device_ops {
    void (*destroy)(smd_device *device);
    void *(*create_texture)(smd_device *device, const smd_texture *texture, const void *pixels);
    void (*destroy_texture)(smd_device *device, void *native);
    bool (*read_texture)(smd_device *device, const smd_texture *texture, void *pixels);
    void *(*create_buffer)(smd_device *device, const smd_buffer *buffer);
    void (*destroy_buffer)(smd_device *device, void *native);
    bool (*write_buffer)(smd_device *device, const smd_buffer *buffer, size_t offset, const void *data,
                         size_t size);
    bool (*read_buffer)(smd_device *device, const smd_buffer *buffer, size_t offset, void *data, size_t size);
    /* Leaves the target cleared. */
    void *(*create_target)(smd_device *device, const smd_target *target);
    void (*destroy_target)(smd_device *device, void *native);
    void *(*create_sampler)(smd_device *device, smap_sampling sampling);
    void (*destroy_sampler)(smd_device *device, void *native);
    void *(*create_program)(smd_device *device, const smd_program *program, const smd_stage_source *stages);
    void (*destroy_program)(smd_device *device, void *native);
    void *(*create_pipeline)(smd_device *device, const smd_pipeline *pipeline);
    void (*destroy_pipeline)(smd_device *device, void *native);
    size_t (*save_pipeline_cache)(smd_device *device, void *data, size_t capacity);

    /* Gives the script its data memory. */
    void (*begin_frame)(smd_device *device, smd_script *script);
    /* Moves the data to memory of this capacity. */
    bool (*grow_data)(smd_device *device, smd_script *script, size_t capacity);
    bool (*play)(smd_device *device, const smd_script *script);
} smd_device_ops;

struct smd_device {
    const smd_device_ops *ops;
    smd_host *host;
    char name[256];
    uint32_t target_mask;
    uint32_t data_alignment;
    uint32_t max_size, max_size_3d, max_layers; /* of textures */
    uint32_t max_viewport;
    uint32_t filterable_mask; /* bit 1 << smd_format, without comparison */
    bool last_vertex_provokes;
    bool native_depth_is_signed;
};

smd_device *smd_vulkan_open(smd_host *host, const smd_context_desc *desc);
/* On the context that is current. */
smd_device *smd_gl_open(smd_host *host, const smd_context_desc *desc);
smd_device *smd_gl_open_headless(smd_host *host, const smd_context_desc *desc);

static inline bool smd_format_is_depth(smd_format format)
{
    return format == SMD_FORMAT_DEPTH || format == SMD_FORMAT_DEPTH_STENCIL;
}

/* What a segment clears an integer colour to. */
static inline uint32_t smd_clear_integer(const smd_segment *segment)
{
    return segment->color[0] >= 0x1p32f ? UINT32_MAX
           : segment->color[0] > 0      ? (uint32_t)segment->color[0]
                                        : 0;
}
