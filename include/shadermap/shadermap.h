/* libshadermap: maps a .shadermap archive in and finds shader variants in it.
 *
 * The library has no global state, never prints and never exits. Everything that it returns is
 * immutable, so threads may share an archive and whatever was loaded from it. */
#ifndef SHADERMAP_SHADERMAP_H
#define SHADERMAP_SHADERMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef SMAP_API
#if defined(__GNUC__) && !defined(_WIN32)
#define SMAP_API __attribute__((visibility("default")))
#else
#define SMAP_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---- */

typedef enum smap_result {
    SMAP_OK,
    SMAP_ERROR_IO,
    SMAP_ERROR_OUT_OF_MEMORY,
    SMAP_ERROR_NOT_AN_ARCHIVE,
    SMAP_ERROR_TOO_OLD,
    SMAP_ERROR_TOO_NEW,
    SMAP_ERROR_TRUNCATED,
    SMAP_ERROR_CORRUPT,
    SMAP_ERROR_NOT_FOUND,            /* no such effect, material or stage */
    SMAP_ERROR_VARIANT_NOT_BUILT,    /* smap_key_describe names its keywords */
    SMAP_ERROR_TARGET_NOT_BUILT,     /* the pass has no code for that target */
    SMAP_ERROR_CONFLICTING_KEYWORDS, /* two members of one axis */
    SMAP_ERROR_BUFFER_TOO_SMALL
} smap_result;

typedef enum smap_stage { SMAP_STAGE_VS, SMAP_STAGE_PS, SMAP_STAGE_CS, SMAP_STAGE_COUNT } smap_stage;

typedef enum smap_target {
    SMAP_TARGET_SPIRV,
    SMAP_TARGET_GLSL, /* GLSL 330 */
    SMAP_TARGET_ESSL, /* ESSL 300 */
    SMAP_TARGET_MSL,
    SMAP_TARGET_GLSL430,
    SMAP_TARGET_ESSL310,
    SMAP_TARGET_ESSL100,
    SMAP_TARGET_COUNT
} smap_target;

typedef enum smap_clip_space { SMAP_CLIP_PORTABLE, SMAP_CLIP_NATIVE } smap_clip_space;
typedef enum smap_matrix_rules { SMAP_MATRIX_HLSL, SMAP_MATRIX_COLUMN } smap_matrix_rules;

/* XXH3-128 of some content. */
typedef struct smap_hash {
    uint64_t low, high;
} smap_hash;

/* Stands for "no index" or "no slot". */
#define SMAP_NONE UINT32_MAX

/* Static strings. Stage and target names are those of the command line. */
SMAP_API const char *smap_result_string(smap_result result);
SMAP_API const char *smap_stage_name(smap_stage stage);
SMAP_API const char *smap_target_name(smap_target target);

/* ---- Render and sampler states ---- */

typedef enum smap_blend_factor {
    SMAP_BLEND_ZERO,
    SMAP_BLEND_ONE,
    SMAP_BLEND_SRC_COLOR,
    SMAP_BLEND_ONE_MINUS_SRC_COLOR,
    SMAP_BLEND_SRC_ALPHA,
    SMAP_BLEND_ONE_MINUS_SRC_ALPHA,
    SMAP_BLEND_DST_ALPHA,
    SMAP_BLEND_ONE_MINUS_DST_ALPHA,
    SMAP_BLEND_DST_COLOR,
    SMAP_BLEND_ONE_MINUS_DST_COLOR,
    SMAP_BLEND_SRC_ALPHA_SATURATE,
    SMAP_BLEND_CONSTANT_COLOR,
    SMAP_BLEND_ONE_MINUS_CONSTANT_COLOR,
    SMAP_BLEND_CONSTANT_ALPHA,
    SMAP_BLEND_ONE_MINUS_CONSTANT_ALPHA
} smap_blend_factor;

typedef enum smap_blend_op {
    SMAP_BLEND_OP_ADD,
    SMAP_BLEND_OP_SUBTRACT,
    SMAP_BLEND_OP_REVERSE_SUBTRACT,
    SMAP_BLEND_OP_MIN,
    SMAP_BLEND_OP_MAX
} smap_blend_op;

typedef enum smap_cull { SMAP_CULL_NONE, SMAP_CULL_FRONT, SMAP_CULL_BACK } smap_cull;
typedef enum smap_winding { SMAP_WINDING_CCW, SMAP_WINDING_CW } smap_winding;

typedef enum smap_compare {
    SMAP_COMPARE_NEVER,
    SMAP_COMPARE_LESS,
    SMAP_COMPARE_EQUAL,
    SMAP_COMPARE_LEQUAL,
    SMAP_COMPARE_GREATER,
    SMAP_COMPARE_NOTEQUAL,
    SMAP_COMPARE_GEQUAL,
    SMAP_COMPARE_ALWAYS
} smap_compare;

typedef enum smap_stencil_op {
    SMAP_STENCIL_KEEP,
    SMAP_STENCIL_ZERO,
    SMAP_STENCIL_REPLACE,
    SMAP_STENCIL_INCR,
    SMAP_STENCIL_DECR,
    SMAP_STENCIL_INVERT,
    SMAP_STENCIL_INCR_WRAP,
    SMAP_STENCIL_DECR_WRAP
} smap_stencil_op;

typedef enum smap_primitive {
    SMAP_PRIMITIVE_TRIANGLES,
    SMAP_PRIMITIVE_TRIANGLE_STRIP,
    SMAP_PRIMITIVE_LINES,
    SMAP_PRIMITIVE_LINE_STRIP,
    SMAP_PRIMITIVE_POINTS
} smap_primitive;

/* One render state, with the type of its value. */
typedef enum smap_state {
    SMAP_STATE_BLEND_ON,           /* 0 or 1 */
    SMAP_STATE_BLEND_SRC,          /* smap_blend_factor */
    SMAP_STATE_BLEND_DST,          /* smap_blend_factor */
    SMAP_STATE_BLEND_SRC_ALPHA,    /* smap_blend_factor */
    SMAP_STATE_BLEND_DST_ALPHA,    /* smap_blend_factor */
    SMAP_STATE_BLEND_FUNC,         /* smap_blend_op */
    SMAP_STATE_CULL_ON,            /* 0 or 1 */
    SMAP_STATE_CULL_FACE,          /* smap_cull */
    SMAP_STATE_FRONT_FACE,         /* smap_winding */
    SMAP_STATE_DEPTH_TEST_ON,      /* 0 or 1 */
    SMAP_STATE_DEPTH_WRITE,        /* 0 or 1 */
    SMAP_STATE_DEPTH_TEST_COMP,    /* smap_compare */
    SMAP_STATE_DEPTH_BIAS,         /* constant, in units of the smallest depth step */
    SMAP_STATE_DEPTH_BIAS_SLOPE,   /* factor on the depth slope */
    SMAP_STATE_STENCIL_TEST_ON,    /* 0 or 1 */
    SMAP_STATE_STENCIL_COMP,       /* smap_compare */
    SMAP_STATE_STENCIL_PASS,       /* smap_stencil_op */
    SMAP_STATE_STENCIL_FAIL,       /* smap_stencil_op */
    SMAP_STATE_STENCIL_Z_FAIL,     /* smap_stencil_op */
    SMAP_STATE_STENCIL_REF,        /* 0 to 255 */
    SMAP_STATE_STENCIL_READ_MASK,  /* 0 to 255 */
    SMAP_STATE_STENCIL_WRITE_MASK, /* 0 to 255 */
    SMAP_STATE_COLOR_WRITE,        /* bits: red 1, green 2, blue 4, alpha 8 */
    SMAP_STATE_PRIMITIVE_TYPE,     /* smap_primitive */
    SMAP_STATE_COUNT
} smap_state;

/* Indexed by smap_state. A float holds every enum and mask exactly. */
typedef struct smap_render_states {
    float value[SMAP_STATE_COUNT];
} smap_render_states;

/* In each of these, UNSET leaves the choice to the effect, or else to the texture. */
typedef enum smap_filter {
    SMAP_FILTER_UNSET,
    SMAP_FILTER_POINT,
    SMAP_FILTER_BILINEAR,
    SMAP_FILTER_TRILINEAR
} smap_filter;

typedef enum smap_wrap { SMAP_WRAP_UNSET, SMAP_WRAP_CLAMP, SMAP_WRAP_REPEAT, SMAP_WRAP_MIRROR } smap_wrap;

typedef struct smap_sampling {
    smap_filter filter;
    smap_wrap wrap_u, wrap_v;
    bool has_compare;
    smap_compare compare;
} smap_sampling;

/* ---- Effects and materials ---- */

typedef enum smap_dimension {
    SMAP_DIMENSION_NONE,
    SMAP_DIMENSION_1D,
    SMAP_DIMENSION_2D,
    SMAP_DIMENSION_3D,
    SMAP_DIMENSION_CUBE,
    SMAP_DIMENSION_BUFFER,
    SMAP_DIMENSION_SUBPASS
} smap_dimension;

/* An effect's property with its default, or a material's value for one. */
typedef struct smap_property {
    const char *name;
    const char *keyword; /* on while the first value is not zero; NULL if there is none */
    const float *values; /* matrices are listed row by row */
    uint32_t value_count;
} smap_property;

typedef struct smap_texture {
    const char *name;
    const char *image; /* a built-in name such as "white", or the material's own text; or NULL */
    smap_dimension dimension;
    smap_sampling sampling;
} smap_texture;

typedef struct smap_keyword_setting {
    const char *name; /* "FOG", or "LEVEL=2" */
    bool on;
} smap_keyword_setting;

typedef enum smap_sort_mode { SMAP_SORT_AUTO, SMAP_SORT_BY_MATERIAL, SMAP_SORT_BY_DEPTH } smap_sort_mode;

/* What a material, or one of an effect's presets, changes from the effect's defaults. A preset
 * that a material applies is already merged into it. */
typedef struct smap_material {
    const char *name;
    const char *effect; /* the effect's name in this archive */
    const smap_property *properties;
    uint32_t property_count;
    const smap_texture *textures;
    uint32_t texture_count;
    const smap_keyword_setting *keywords;
    uint32_t keyword_count;
    uint32_t state_mask; /* bit 1 << smap_state for each of `states` that is set */
    smap_render_states states;
    bool has_render_queue;
    int32_t render_queue;
    smap_sort_mode sort_mode;
    bool use_instance;
} smap_material;

/* One variant of a pass: for each axis, the index of its member, shifted to the axis's bits.
 * Member 0 is the axis's "none" if it has one, so key 0 is the variant with no keyword named. */
typedef uint64_t smap_key;

/* A group of keywords of which each variant has exactly one. */
typedef struct smap_axis {
    const char *const *keywords; /* "" is "none" */
    uint32_t keyword_count;
    uint32_t shift, bits; /* where it lies in a key */
} smap_axis;

typedef struct smap_pass {
    const char *light_mode;
    const smap_axis *axes;
    uint32_t axis_count;
    uint32_t stage_mask;    /* bit 1 << smap_stage */
    uint32_t target_mask;   /* bit 1 << smap_target */
    uint64_t variant_count; /* those that were built */
    bool use_material_render_states;
    smap_render_states states;
    const struct smap_index *index; /* private */
} smap_pass;

typedef struct smap_effect {
    const char *name;
    const char *const *aliases; /* its `name` key and its uuid, where it has them */
    uint32_t alias_count;
    int32_t render_queue;
    const smap_property *properties;
    uint32_t property_count;
    const smap_texture *textures;
    uint32_t texture_count;
    const smap_material *presets;
    uint32_t preset_count;
    const smap_pass *passes;
    uint32_t pass_count;
} smap_effect;

/* ---- Reflection ---- */

typedef enum smap_scalar {
    SMAP_SCALAR_FLOAT,
    SMAP_SCALAR_INT,
    SMAP_SCALAR_UINT,
    SMAP_SCALAR_BOOL, /* 4 bytes in a buffer */
    SMAP_SCALAR_DOUBLE,
    SMAP_SCALAR_INT64,
    SMAP_SCALAR_UINT64
} smap_scalar;

/* A scalar, vector or matrix in a block, or an array of them. Structs are spelled out, as in
 * "lights[2].color". */
typedef struct smap_uniform {
    const char *name;
    const char *gl_name; /* its plain uniform on ESSL 100; NULL on other targets */
    smap_scalar scalar;
    uint32_t rows, columns; /* as HLSL counts them; a vector is one row */
    uint32_t offset;
    uint32_t d3d_offset;  /* where Direct3D's packing would put it */
    uint32_t array_count; /* 0 if it is no array */
    uint32_t array_stride;
    uint32_t matrix_stride; /* bytes between columns, or between rows if row_major; else 0 */
    bool row_major;
    bool has_default; /* its value is in the block's `defaults` */
} smap_uniform;

typedef enum smap_resource_kind {
    SMAP_RESOURCE_UNIFORM_BLOCK, /* the loose globals are the block "$Globals" */
    SMAP_RESOURCE_PUSH_CONSTANTS,
    SMAP_RESOURCE_STORAGE_BUFFER,
    SMAP_RESOURCE_TEXTURE,
    SMAP_RESOURCE_STORAGE_TEXTURE,
    SMAP_RESOURCE_SAMPLER
} smap_resource_kind;

typedef struct smap_resource {
    const char *name;
    const char *gl_name; /* of a block or storage texture in GLSL; else NULL */
    smap_resource_kind kind;
    bool used;             /* false if it is declared but this shader's code never touches it */
    uint32_t set, binding; /* SPIR-V */
    uint32_t msl_index;    /* [[buffer]], [[texture]] or [[sampler]] */
    uint32_t gl_index;     /* binding point or image unit of a block or storage texture */
    uint32_t array_count;  /* 0 if it is no array */
    bool writable;

    /* Blocks and buffers. A structured buffer's members describe one element. */
    uint32_t size;
    const smap_uniform *members;
    uint32_t member_count;
    const uint8_t *defaults; /* the block's first default_size bytes; the rest are zero */
    uint32_t default_size;

    /* Textures and samplers. */
    smap_dimension dimension;
    smap_scalar scalar;
    bool arrayed, multisampled;
    bool comparison;
} smap_resource;

/* A texture with the sampler that reads it: one sampler uniform in GLSL. */
typedef struct smap_sampler_pair {
    const char *gl_name;
    uint32_t texture; /* index into the resources */
    uint32_t sampler; /* the same; SMAP_NONE if texels are only loaded */
} smap_sampler_pair;

/* A vertex input, or a colour output whose location is its target's number. */
typedef struct smap_attribute {
    const char *semantic; /* as written, without its index: "TEXCOORD", "a_position" */
    const char *gl_name;
    uint32_t semantic_index;
    uint32_t location;
    smap_scalar scalar;
    uint32_t components;
    bool used;
} smap_attribute;

/* A specialisation constant. */
typedef struct smap_constant {
    const char *name;
    uint32_t id;
    smap_scalar scalar;
    uint32_t default_bits;
} smap_constant;

typedef struct smap_reflection {
    const char *entry_point; /* in this target's code */
    const smap_resource *resources;
    uint32_t resource_count;
    const smap_sampler_pair *pairs; /* on every target */
    uint32_t pair_count;
    const smap_attribute *inputs; /* vertex stage */
    uint32_t input_count;
    const smap_attribute *outputs; /* pixel stage */
    uint32_t output_count;
    const smap_constant *constants;
    uint32_t constant_count;
    const char *const *extensions; /* that the code requires */
    uint32_t extension_count;
    uint32_t workgroup_size[3];
    uint32_t clip_distance_count;
    bool has_flat_varyings; /* OpenGL takes them from the last vertex unless told otherwise */
} smap_reflection;

/* ---- Archives ---- */

typedef struct smap_archive smap_archive;

/* Must be callable from every thread that uses the archive. Zeroed: malloc and free. */
typedef struct smap_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} smap_allocator;

/* Set `path`, or `data` and `size`. The data must outlive the archive. */
typedef struct smap_desc {
    const char *path;
    const void *data;
    size_t size;
    smap_allocator allocator;
} smap_desc;

typedef struct smap_info {
    smap_hash hash; /* of the whole archive's content */
    uint64_t size;
    uint32_t format_version;
    uint32_t target_mask;
    uint32_t effect_count, material_count;
    smap_clip_space clip_space;
    smap_matrix_rules matrix_rules;
} smap_info;

SMAP_API smap_result smap_open(const smap_desc *desc, smap_archive **out);
/* Accepts NULL. Free what was loaded from the archive first. */
SMAP_API void smap_close(smap_archive *map);
SMAP_API smap_info smap_get_info(const smap_archive *map);
/* Whether the file now at the archive's path is a different archive. False for memory. */
SMAP_API bool smap_has_newer(const smap_archive *map);
/* Checks every byte and decodes everything once. */
SMAP_API smap_result smap_verify(const smap_archive *map);

/* Each `load` checks and decodes one record into memory that smap_free releases.
 * Effects and materials are numbered in order of name; `find` also knows an effect's aliases. */
SMAP_API smap_result smap_effect_find(const smap_archive *map, const char *name, uint32_t *index);
SMAP_API smap_result smap_effect_load(const smap_archive *map, uint32_t index, const smap_effect **out);
SMAP_API smap_result smap_material_find(const smap_archive *map, const char *name, uint32_t *index);
SMAP_API smap_result smap_material_load(const smap_archive *map, uint32_t index, const smap_material **out);
/* Accepts NULL. */
SMAP_API void smap_free(const smap_archive *map, const void *loaded);

/* ---- Variants ---- */

/* Equal numbers mean equal code and reflection, across the whole archive. They are not dense. */
typedef uint32_t smap_shader;

typedef struct smap_variant {
    smap_shader shaders[SMAP_STAGE_COUNT]; /* SMAP_NONE for a stage that the pass lacks */
} smap_variant;

/* Selects the named members in *key and leaves the other axes as they are. Start from 0, and call
 * it for the global keywords, then the material's, then the object's. Keywords that the pass
 * lacks are ignored. */
SMAP_API smap_result smap_key_resolve(const smap_pass *pass, const char *const *keywords, size_t count,
                                      smap_key *key);
/* Writes the key's keywords, with commas between them. Returns the length as snprintf does. */
SMAP_API size_t smap_key_describe(const smap_pass *pass, smap_key key, char *text, size_t capacity);
/* Writes a usage log's line: effect, tab, pass number, tab, keywords, newline. Returns as above. */
SMAP_API size_t smap_usage_line(const smap_effect *effect, uint32_t pass, smap_key key, char *text,
                                size_t capacity);

/* Strict, and free of allocation and string work. */
SMAP_API smap_result smap_variant_find(const smap_pass *pass, smap_key key, smap_variant *out);
/* The built variant that differs from `key` on the fewest axes. */
SMAP_API smap_result smap_variant_nearest(const smap_pass *pass, smap_key key, smap_key *nearest);
/* Lists the built variants: `number` runs from 0 to below the pass's variant_count. */
SMAP_API smap_result smap_variant_key(const smap_pass *pass, uint64_t number, smap_key *key);

/* ---- Code ---- */

/* The bytes that smap_code_fetch needs. For text they include a final NUL. */
SMAP_API smap_result smap_code_size(const smap_archive *map, smap_shader shader, smap_target target,
                                    size_t *size);
/* Checks and decompresses code into the caller's memory. `hash` may be NULL; it suits a pipeline
 * cache's key. */
SMAP_API smap_result smap_code_fetch(const smap_archive *map, smap_shader shader, smap_target target,
                                     void *code, size_t capacity, smap_hash *hash);
SMAP_API smap_result smap_reflection_load(const smap_archive *map, smap_shader shader, smap_target target,
                                          const smap_reflection **out);

/* The two calls above set up a decompressor each time. A reader keeps it, with the group of
 * neighbouring shaders that it decoded last, so it is faster for many. One thread at a time may use it. */
typedef struct smap_reader smap_reader;

SMAP_API smap_result smap_reader_open(const smap_archive *map, smap_reader **out);
/* Accepts NULL. What the reader loaded stays valid. */
SMAP_API void smap_reader_close(smap_reader *reader);
SMAP_API smap_result smap_reader_fetch(smap_reader *reader, smap_shader shader, smap_target target,
                                       void *code, size_t capacity, smap_hash *hash);
SMAP_API smap_result smap_reader_reflect(smap_reader *reader, smap_shader shader, smap_target target,
                                         const smap_reflection **out);

#ifdef __cplusplus
}
#endif

#endif
