/* libshadermap-draw: materials, draw order and built-in uniforms over Vulkan, OpenGL and OpenGL ES.
 *
 * - A context, and all that was made from it, belongs to one thread at a time.
 * - A call that fails returns NULL or false and gives the cause to the context's log.
 * - A zeroed field of a descriptor means its default.
 * - Every `destroy` accepts NULL, and smd_context_destroy destroys whatever is left. Otherwise an
 *   object must outlive those that refer to it.
 * - A matrix is 16 floats, row by row, for mul(matrix, vector): its translation is at 3, 7 and 11.
 *   Space is right-handed. Pixels count from the top left. */
#ifndef SHADERMAP_DRAW_H
#define SHADERMAP_DRAW_H

#include "shadermap.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct smd_context smd_context;
typedef struct smd_library smd_library;
typedef struct smd_material smd_material;
typedef struct smd_params smd_params;
typedef struct smd_texture smd_texture;
typedef struct smd_buffer smd_buffer;
typedef struct smd_target smd_target;
typedef struct smd_mesh smd_mesh;
typedef struct smd_list smd_list;

/* ---- Contexts ---- */

typedef enum smd_backend {
    SMD_BACKEND_VULKAN, /* 1.1 or later */
    SMD_BACKEND_GL,     /* 3.3 core or later */
    SMD_BACKEND_GLES,   /* 3.0 or later */
    SMD_BACKEND_COUNT
} smd_backend;

typedef enum smd_severity { SMD_WARNING, SMD_ERROR } smd_severity;
typedef void smd_log_fn(void *user, smd_severity severity, const char *message);

/* The application's device. The library also submits uploads to `queue`, from the calling thread. */
typedef struct smd_vulkan_desc {
    void (*get_instance_proc_addr)(void); /* vkGetInstanceProcAddr */
    void *instance, *physical_device, *device, *queue;
    uint32_t queue_family;
    /* Default 2: when smd_draw is called, the frame drawn that many calls ago has finished. */
    uint32_t frames_in_flight;
} smd_vulkan_desc;

typedef struct smd_context_desc {
    smd_backend backend;
    /* Makes a device, or an EGL context, with no window. Otherwise the library uses `vulkan`, or
     * the GL context that is current, whose bindings and states it changes. */
    bool headless;
    bool debug; /* headless only: logs Vulkan's validation layer, or GL's debug output */
    smd_vulkan_desc vulkan;
    uint32_t target_mask;       /* bit 1 << smap_target for code that may be used; default: any */
    const void *pipeline_cache; /* from smd_pipeline_cache_save; ignored if another driver's */
    size_t pipeline_cache_size;
    smd_log_fn *log;
    void *log_user;
    smap_allocator allocator;
} smd_context_desc;

SMAP_API smd_context *smd_context_create(const smd_context_desc *desc);
SMAP_API void smd_context_destroy(smd_context *context);
/* Lives as long as the context. */
SMAP_API const char *smd_device_name(const smd_context *context);
/* "vulkan", "gl" or "gles". */
SMAP_API const char *smd_backend_name(smd_backend backend);
/* A ready-made log. */
SMAP_API void smd_log_to_stderr(void *user, smd_severity severity, const char *message);

/* ---- Textures, buffers and targets ---- */

typedef enum smd_format {
    SMD_FORMAT_RGBA8,
    SMD_FORMAT_SRGBA8, /* shaders and clear colours see linear values */
    SMD_FORMAT_R8,
    SMD_FORMAT_RGBA16F,
    SMD_FORMAT_RGBA32F,
    SMD_FORMAT_R32F,
    SMD_FORMAT_R32UI,
    SMD_FORMAT_DEPTH,         /* floats */
    SMD_FORMAT_DEPTH_STENCIL, /* takes no pixels */
    SMD_FORMAT_COUNT
} smd_format;

typedef struct smd_texture_desc {
    smap_dimension dimension; /* 1D, 2D (the default), 3D or cube */
    smd_format format;
    uint32_t width, height;
    uint32_t layers;    /* a 3D texture's depth; with 2D, any number but 0 makes an array */
    const void *pixels; /* packed rows, top first; faces go +x -x +y -y +z -z. Default: zeros */
    bool mipmaps;       /* made from the pixels */
    bool writable;      /* by shaders, as an RWTexture */
    /* For what neither effect nor material sets. Default: trilinear, repeat. */
    smap_sampling sampling;
} smd_texture_desc;

SMAP_API smd_texture *smd_texture_create(smd_context *context, const smd_texture_desc *desc);
SMAP_API void smd_texture_destroy(smd_texture *texture);
/* white, black, red, yellow, green, blue or transparent; else NULL. The context owns it. */
SMAP_API smd_texture *smd_texture_builtin(smd_context *context, const char *name, smap_dimension dimension);
/* Waits for the GPU and copies a 2D colour texture out, top row first. `size` must be exact. */
SMAP_API bool smd_texture_read(smd_texture *texture, void *pixels, size_t size);

/* A storage buffer. NULL data means zeros. */
SMAP_API smd_buffer *smd_buffer_create(smd_context *context, const void *data, size_t size);
SMAP_API void smd_buffer_destroy(smd_buffer *buffer);
SMAP_API bool smd_buffer_write(smd_buffer *buffer, size_t offset, const void *data, size_t size);
/* Waits for the GPU. */
SMAP_API bool smd_buffer_read(smd_buffer *buffer, size_t offset, void *data, size_t size);

enum { SMD_MAX_COLORS = 4 };

typedef enum smd_depth_buffer { SMD_DEPTH_AND_STENCIL, SMD_DEPTH_ONLY, SMD_DEPTH_NONE } smd_depth_buffer;

typedef struct smd_target_desc {
    uint32_t width, height;
    uint32_t color_count; /* default 1 */
    smd_format colors[SMD_MAX_COLORS];
    bool no_color;
    smd_depth_buffer depth;
} smd_target_desc;

/* Starts with colour 0, depth 1 and stencil 0. Its textures default to bilinear and clamp. */
SMAP_API smd_target *smd_target_create(smd_context *context, const smd_target_desc *desc);
SMAP_API void smd_target_destroy(smd_target *target);
/* The target owns these. NULL if it has none such. */
SMAP_API smd_texture *smd_target_color(const smd_target *target, uint32_t index);
SMAP_API smd_texture *smd_target_depth(const smd_target *target);

/* ---- Meshes ---- */

typedef enum smd_component {
    SMD_COMPONENT_FLOAT,
    SMD_COMPONENT_UNORM8, /* always four */
    SMD_COMPONENT_UINT8,  /* always four */
    SMD_COMPONENT_INT32,
    SMD_COMPONENT_UINT32,
    SMD_COMPONENT_COUNT
} smd_component;

typedef struct smd_attribute {
    const char *semantic; /* in any case. "POSITION" also feeds "a_position", and so on */
    uint32_t components;  /* 1 to 4 */
    const void *data;
    uint32_t stride; /* default: packed */
    smd_component type;
    bool per_instance;
} smd_attribute;

/* Everything is copied. With no attributes it is a count of vertices, for SV_VertexID. */
typedef struct smd_mesh_desc {
    const smd_attribute *attributes;
    uint32_t attribute_count;
    uint32_t vertex_count;
    uint32_t instance_count; /* the length of the per-instance attributes */
    const uint32_t *indices;
    uint32_t index_count;
    float radius; /* around the origin, to tell which lights reach it; default: from the positions */
} smd_mesh_desc;

/* Each spans -1 to 1 and has normals, tangents and texture coordinates. The quad faces +z, with
 * (0, 0) at its top left. */
typedef enum smd_shape { SMD_SHAPE_SPHERE, SMD_SHAPE_CUBE, SMD_SHAPE_QUAD } smd_shape;

SMAP_API smd_mesh *smd_mesh_create(smd_context *context, const smd_mesh_desc *desc);
SMAP_API smd_mesh *smd_mesh_create_shape(smd_context *context, smd_shape shape);
/* Replaces the whole content. On failure the old content stays. */
SMAP_API bool smd_mesh_update(smd_mesh *mesh, const smd_mesh_desc *desc);
SMAP_API void smd_mesh_destroy(smd_mesh *mesh);

/* ---- Named values ---- */

/* Numbers, textures, buffers and keywords, by name. An object's beat its material's, which beat the
 * camera's, the global ones, the built-in uniforms and the shader's initialisers, in that order. */
SMAP_API smd_params *smd_params_create(smd_context *context);
SMAP_API void smd_params_destroy(smd_params *params);
SMAP_API smd_params *smd_globals(smd_context *context);

/* Numbers are converted to the uniform's type, and fill it row by row and element by element; what
 * they do not reach keeps its default. Names may be "lights[1].color" or "weights[3]". */
SMAP_API bool smd_set_floats(smd_params *params, const char *name, const float *values, uint32_t count);
SMAP_API bool smd_set_float(smd_params *params, const char *name, float value);
SMAP_API bool smd_set_ints(smd_params *params, const char *name, const int32_t *values, uint32_t count);
SMAP_API bool smd_set_texture(smd_params *params, const char *name, smd_texture *texture);
/* `name` is a texture's or a SamplerState's. */
SMAP_API bool smd_set_sampling(smd_params *params, const char *name, smap_sampling sampling);
SMAP_API bool smd_set_buffer(smd_params *params, const char *name, smd_buffer *buffer);
/* Of two keywords on one axis, the one set last wins. A camera's keywords are ignored. */
SMAP_API bool smd_set_keyword(smd_params *params, const char *keyword, bool on);
/* Forgets all that was set under a name. */
SMAP_API void smd_unset(smd_params *params, const char *name);

/* For a material these also see its defaults. Returns how many numbers the value has. */
SMAP_API uint32_t smd_get_floats(const smd_params *params, const char *name, float *values,
                                 uint32_t capacity);
SMAP_API smd_texture *smd_get_texture(const smd_params *params, const char *name);
SMAP_API bool smd_get_keyword(const smd_params *params, const char *keyword);

/* A name resolved once, valid throughout its context. 0 is no name. */
typedef uint32_t smd_name;

SMAP_API smd_name smd_name_resolve(smd_context *context, const char *name);
SMAP_API bool smd_set_floats_at(smd_params *params, smd_name name, const float *values, uint32_t count);
SMAP_API bool smd_set_ints_at(smd_params *params, smd_name name, const int32_t *values, uint32_t count);
SMAP_API bool smd_set_texture_at(smd_params *params, smd_name name, smd_texture *texture);
SMAP_API bool smd_set_keyword_at(smd_params *params, smd_name keyword, bool on);
SMAP_API uint32_t smd_get_floats_at(const smd_params *params, smd_name name, float *values,
                                    uint32_t capacity);
SMAP_API smd_texture *smd_get_texture_at(const smd_params *params, smd_name name);
SMAP_API bool smd_get_keyword_at(const smd_params *params, smd_name keyword);

/* ---- Libraries and materials ---- */

typedef struct smd_library_desc {
    smap_desc archive;
    /* Gives the texture for an image that a material names, or NULL for the effect's default. */
    smd_texture *(*find_texture)(void *user, const char *image, smap_dimension dimension);
    void *user;
} smd_library_desc;

/* An archive, open for drawing. All libraries of a context must have one clip space. */
SMAP_API smd_library *smd_library_open(smd_context *context, const smd_library_desc *desc);
/* Also destroys its materials. */
SMAP_API void smd_library_destroy(smd_library *library);
/* Valid until the next reload. */
SMAP_API const smap_archive *smd_library_archive(const smd_library *library);
/* If the file has been rebuilt, swaps it in and returns true; cheap enough for every frame.
 * Materials keep all that was set on them. If the new file is unusable the old one stays. */
SMAP_API bool smd_library_reload(smd_library *library);

/* A new material with the effect's defaults, or a new copy of one in the archive. */
SMAP_API smd_material *smd_material_create(smd_library *library, const char *effect);
SMAP_API smd_material *smd_material_load(smd_library *library, const char *name);
SMAP_API void smd_material_destroy(smd_material *material);
SMAP_API smd_params *smd_material_params(smd_material *material);
/* Valid until the next reload. */
SMAP_API const smap_effect *smd_material_effect(const smd_material *material);
/* Sets all that one of the effect's presets sets, such as "Fade". */
SMAP_API bool smd_material_apply_preset(smd_material *material, const char *preset);

/* States count only in passes with useMaterialRenderStates. The getters give what the base pass
 * draws with; a sort mode is never SMAP_SORT_AUTO there. */
SMAP_API bool smd_material_set_state(smd_material *material, smap_state state, float value);
SMAP_API float smd_material_get_state(const smd_material *material, smap_state state);
SMAP_API void smd_material_set_queue(smd_material *material, int32_t queue);
SMAP_API int32_t smd_material_get_queue(const smd_material *material);
SMAP_API void smd_material_set_sort_mode(smd_material *material, smap_sort_mode mode);
SMAP_API smap_sort_mode smd_material_get_sort_mode(const smd_material *material);
SMAP_API void smd_material_set_instancing(smd_material *material, bool use_instance);
SMAP_API bool smd_material_get_instancing(const smd_material *material);

/* Every variant that was asked for so far, built or not, one smap_usage_line each. The text is
 * valid until the next smd_draw or smd_warm_up. */
SMAP_API const char *smd_usage_log(const smd_library *library);
/* Makes the pipelines that draw a log's variants with meshes laid out like `mesh` into targets like
 * `target`: with each pass's own states, and with those of every material that exists. Lines that
 * the archive cannot serve are skipped. Returns how many pipelines were new. */
SMAP_API uint32_t smd_warm_up(smd_library *library, const char *log, const smd_mesh *mesh,
                              const smd_target *target);
/* Returns the size of Vulkan's pipeline cache, and copies it if it fits. 0 on GL. */
SMAP_API size_t smd_pipeline_cache_save(smd_context *context, void *data, size_t capacity);

/* ---- Objects ---- */

enum { SMD_LAYER_COUNT = 32, SMD_MAX_LIGHT_MODES = 16 };

/* It is copied, but what it points to is read when a frame is drawn (all but `parent`). */
typedef struct smd_object {
    smd_mesh *mesh;
    smd_material *material;
    const smd_params *params; /* overrides the material's, keywords included */
    float world[16];          /* default: identity */

    uint32_t layer;
    int32_t sort_order, depth_order;
    const struct smd_object *parent; /* its depth_order, and its parent's, are added */

    bool casts_no_shadow, receives_no_shadow;
    smd_texture *light_map;          /* turns USE_LIGHTMAP on */
    float light_map_scale_offset[4]; /* default: 1, 1, 0, 0 */
    const float *bones;              /* matrices; they turn __USE_SKIN_LOCAL on */
    uint32_t bone_count;

    /* Instances of the mesh's own; default 1. The first only moves the per-instance attributes
     * along: SV_InstanceID counts from 0. */
    uint32_t instance_count, first_instance;
} smd_object;

/* Adds an object to the next frame only. */
SMAP_API bool smd_submit(smd_context *context, const smd_object *object);

/* Static objects: resolved and sorted once, and again only after a change that needs it. */
SMAP_API smd_list *smd_list_create(smd_context *context);
SMAP_API void smd_list_destroy(smd_list *list);
SMAP_API bool smd_list_add(smd_list *list, const smd_object *object);
SMAP_API void smd_list_clear(smd_list *list);

/* ---- Frames ---- */

/* In pixels. All zeros is the whole target. */
typedef struct smd_rect {
    int32_t x, y, width, height;
} smd_rect;

typedef enum smd_depth_sort { SMD_SORT_BY_Z, SMD_SORT_BY_DISTANCE, SMD_SORT_NONE } smd_depth_sort;

typedef struct smd_camera {
    float eye[3], look_at[3];    /* if they are equal it looks down -z */
    float up[3];                 /* default: +y, or -z when looking along y */
    float fov;                   /* vertical, in degrees; default 60 */
    float ortho_height;          /* any but 0 makes it orthographic, showing this many units */
    float near_plane, far_plane; /* default 0.1 and 1000 */
    smd_rect viewport;

    int32_t depth_order;
    bool clear_color, clear_depth; /* the stencil is cleared with the depth */
    float color[4];
    float blend_color[4]; /* for the CONSTANT blend factors */

    uint32_t layer_mask;            /* default: all */
    const char *const *light_modes; /* default: ForwardBase, ForwardAdd */
    uint32_t light_mode_count;
    smd_depth_sort depth_sort;
    const smd_params *params;
} smd_camera;

typedef struct smd_view {
    smd_target *target; /* default: the back buffer */
    int32_t depth_order;
    smd_rect scissor;
    const smd_camera *cameras;
    uint32_t camera_count;
} smd_view;

typedef enum smd_light_kind { SMD_LIGHT_DIRECTIONAL, SMD_LIGHT_POINT, SMD_LIGHT_SPOT } smd_light_kind;

/* The first directional light is the main one. */
typedef struct smd_light {
    smd_light_kind kind;
    float color[3];     /* linear, times its intensity */
    float direction[3]; /* in which it shines */
    float position[3];
    float range;                    /* default: no limit */
    float inner_angle, outer_angle; /* of a spot, from its axis, in degrees */
} smd_light;

typedef enum smd_fog_mode { SMD_FOG_NONE, SMD_FOG_LINEAR, SMD_FOG_EXP, SMD_FOG_EXP2 } smd_fog_mode;

/* Any mode but none turns USE_FOG on. */
typedef struct smd_fog {
    smd_fog_mode mode;
    float color[3];
    float start, end, density;
} smd_fog;

/* The main light's. Any strength but 0 draws the ShadowCaster passes and turns
 * __USE_RECEIVE_SHADOW on. They cover a sphere, or else what a camera sees up to a distance. */
typedef struct smd_shadows {
    float strength;
    float color[3];
    float center[3], radius;  /* default radius 10 */
    const smd_camera *camera; /* one of the frame's */
    float distance;           /* default 50 */
    uint32_t cascade_count;   /* with a camera: 1 to 4; default 4 */
    smd_material *fallback;   /* casts for opaque objects whose effects have no ShadowCaster pass */
} smd_shadows;

/* Runs every compute pass of a material. */
typedef struct smd_dispatch {
    smd_material *material;
    const smd_params *params;
    uint32_t groups[3]; /* each defaults to 1 */
} smd_dispatch;

/* Where the back buffer is copied, upright. It needs one sample and the back buffer's encoding. */
typedef struct smd_window {
    uint32_t width, height;
    uint32_t gl_framebuffer;
    uint64_t vk_image;  /* a VkImage with transfer-destination usage */
    uint32_t vk_layout; /* the layout to leave it in; default: for presenting */
} smd_window;

typedef struct smd_frame {
    smd_target *back_buffer; /* drawn after all other targets */
    const smd_view *views;
    uint32_t view_count;
    smd_list *const *lists; /* in a tie they come before the submitted objects */
    uint32_t list_count;
    const smd_dispatch *dispatches; /* run first, in order */
    uint32_t dispatch_count;

    const smd_light *lights;
    uint32_t light_count;
    float ambient[3];
    float time;
    smd_fog fog;
    smd_shadows shadows;

    const smd_window *window;
    /* A VkCommandBuffer that is recording, outside any render pass. Without one the library
     * submits the frame itself and waits for it. */
    void *command_buffer;
} smd_frame;

/* Of the last frame. */
typedef struct smd_counters {
    uint32_t draws, instances, dispatches;
    uint32_t skipped; /* draws and dispatches that could not be made; each cause is logged once */
    uint32_t pipeline_changes, program_changes, texture_changes, mesh_changes;
    uint32_t pipelines_created, lists_sorted;
} smd_counters;

/* Draws the lists and the submitted objects. A skipped draw is no failure. */
SMAP_API bool smd_draw(smd_context *context, const smd_frame *frame);
SMAP_API smd_counters smd_get_counters(const smd_context *context);

#ifdef __cplusplus
}
#endif

#endif
