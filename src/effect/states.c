#include "effect/states.h"

#include "effect/json.h"

#include <ctype.h>
#include <strings.h>

/* An enum's names, and for each numbering the names of 0, 1, 2 and so on, with "-" for a gap. */
typedef struct enumeration {
    const efc_name *names;
    const char *old_numbers, *new_numbers;
} enumeration;

static const enumeration blend_factors = {
    (const efc_name[]){
        {"ZERO", SMAP_BLEND_ZERO},
        {"ONE", SMAP_BLEND_ONE},
        {"SRC_COLOR", SMAP_BLEND_SRC_COLOR},
        {"ONE_MINUS_SRC_COLOR", SMAP_BLEND_ONE_MINUS_SRC_COLOR},
        {"SRC_ALPHA", SMAP_BLEND_SRC_ALPHA},
        {"ONE_MINUS_SRC_ALPHA", SMAP_BLEND_ONE_MINUS_SRC_ALPHA},
        {"DST_ALPHA", SMAP_BLEND_DST_ALPHA},
        {"ONE_MINUS_DST_ALPHA", SMAP_BLEND_ONE_MINUS_DST_ALPHA},
        {"DST_COLOR", SMAP_BLEND_DST_COLOR},
        {"ONE_MINUS_DST_COLOR", SMAP_BLEND_ONE_MINUS_DST_COLOR},
        {"SRC_ALPHA_SATURATE", SMAP_BLEND_SRC_ALPHA_SATURATE},
        {"SRC_ALPHA_SATURATED", SMAP_BLEND_SRC_ALPHA_SATURATE},
        {"CONSTANT_COLOR", SMAP_BLEND_CONSTANT_COLOR},
        {"BLEND_COLOR", SMAP_BLEND_CONSTANT_COLOR},
        {"ONE_MINUS_CONSTANT_COLOR", SMAP_BLEND_ONE_MINUS_CONSTANT_COLOR},
        {"ONE_MINUS_BLEND_COLOR", SMAP_BLEND_ONE_MINUS_CONSTANT_COLOR},
        {"CONSTANT_ALPHA", SMAP_BLEND_CONSTANT_ALPHA},
        {"BLEND_ALPHA", SMAP_BLEND_CONSTANT_ALPHA},
        {"ONE_MINUS_CONSTANT_ALPHA", SMAP_BLEND_ONE_MINUS_CONSTANT_ALPHA},
        {"ONE_MINUS_BLEND_ALPHA", SMAP_BLEND_ONE_MINUS_CONSTANT_ALPHA},
        {0},
    },
    "- ZERO ONE SRC_COLOR ONE_MINUS_SRC_COLOR SRC_ALPHA ONE_MINUS_SRC_ALPHA DST_COLOR ONE_MINUS_DST_COLOR "
    "DST_ALPHA ONE_MINUS_DST_ALPHA SRC_ALPHA_SATURATE CONSTANT_COLOR ONE_MINUS_CONSTANT_COLOR CONSTANT_ALPHA "
    "ONE_MINUS_CONSTANT_ALPHA",
    "ZERO ONE SRC_COLOR ONE_MINUS_SRC_COLOR SRC_ALPHA ONE_MINUS_SRC_ALPHA DST_ALPHA ONE_MINUS_DST_ALPHA "
    "DST_COLOR ONE_MINUS_DST_COLOR SRC_ALPHA_SATURATE CONSTANT_COLOR ONE_MINUS_CONSTANT_COLOR",
};

static const enumeration blend_ops = {
    (const efc_name[]){
        {"ADD", SMAP_BLEND_OP_ADD},
        {"FUNC_ADD", SMAP_BLEND_OP_ADD},
        {"SUBTRACT", SMAP_BLEND_OP_SUBTRACT},
        {"FUNC_SUBTRACT", SMAP_BLEND_OP_SUBTRACT},
        {"REVERSE_SUBTRACT", SMAP_BLEND_OP_REVERSE_SUBTRACT},
        {"FUNC_REVERSE_SUBTRACT", SMAP_BLEND_OP_REVERSE_SUBTRACT},
        {"MIN", SMAP_BLEND_OP_MIN},
        {"MAX", SMAP_BLEND_OP_MAX},
        {0},
    },
    "- ADD SUBTRACT REVERSE_SUBTRACT",
    "ADD SUBTRACT REVERSE_SUBTRACT MIN MAX",
};

static const enumeration cull_modes = {
    (const efc_name[]){{"NONE", SMAP_CULL_NONE},
                       {"OFF", SMAP_CULL_NONE},
                       {"FRONT", SMAP_CULL_FRONT},
                       {"BACK", SMAP_CULL_BACK},
                       {0}},
    "- NONE FRONT BACK",
    "NONE FRONT BACK",
};

static const enumeration windings = {
    (const efc_name[]){{"CCW", SMAP_WINDING_CCW}, {"CW", SMAP_WINDING_CW}, {0}}, NULL, NULL};

static const enumeration compares = {
    (const efc_name[]){
        {"NEVER", SMAP_COMPARE_NEVER},
        {"LESS", SMAP_COMPARE_LESS},
        {"EQUAL", SMAP_COMPARE_EQUAL},
        {"LEQUAL", SMAP_COMPARE_LEQUAL},
        {"LESS_EQUAL", SMAP_COMPARE_LEQUAL},
        {"GREATER", SMAP_COMPARE_GREATER},
        {"NOTEQUAL", SMAP_COMPARE_NOTEQUAL},
        {"NOT_EQUAL", SMAP_COMPARE_NOTEQUAL},
        {"GEQUAL", SMAP_COMPARE_GEQUAL},
        {"GREATER_EQUAL", SMAP_COMPARE_GEQUAL},
        {"ALWAYS", SMAP_COMPARE_ALWAYS},
        {0},
    },
    "- NEVER LESS EQUAL LEQUAL GREATER NOTEQUAL GEQUAL ALWAYS",
    "- LESS LEQUAL EQUAL GEQUAL GREATER NOTEQUAL NEVER ALWAYS",
};

static const enumeration stencil_ops = {
    (const efc_name[]){
        {"KEEP", SMAP_STENCIL_KEEP},
        {"ZERO", SMAP_STENCIL_ZERO},
        {"REPLACE", SMAP_STENCIL_REPLACE},
        {"INCR", SMAP_STENCIL_INCR},
        {"INCR_CLAMP", SMAP_STENCIL_INCR},
        {"DECR", SMAP_STENCIL_DECR},
        {"DECR_CLAMP", SMAP_STENCIL_DECR},
        {"INVERT", SMAP_STENCIL_INVERT},
        {"INCR_WRAP", SMAP_STENCIL_INCR_WRAP},
        {"DECR_WRAP", SMAP_STENCIL_DECR_WRAP},
        {0},
    },
    "- KEEP ZERO REPLACE INCR DECR INVERT INCR_WRAP DECR_WRAP",
    "ZERO KEEP REPLACE INCR_WRAP INCR DECR_WRAP DECR INVERT",
};

static const enumeration primitives = {
    (const efc_name[]){
        {"TRIANGLES", SMAP_PRIMITIVE_TRIANGLES},
        {"TRIANGLE_STRIP", SMAP_PRIMITIVE_TRIANGLE_STRIP},
        {"LINES", SMAP_PRIMITIVE_LINES},
        {"LINE_STRIP", SMAP_PRIMITIVE_LINE_STRIP},
        {"POINTS", SMAP_PRIMITIVE_POINTS},
        {0},
    },
    "- POINTS LINES LINE_STRIP TRIANGLES TRIANGLE_STRIP",
    "TRIANGLES TRIANGLE_STRIP LINES LINE_STRIP POINTS",
};

static const efc_name filters[] = {
    {"point", SMAP_FILTER_POINT},         {"nearest", SMAP_FILTER_POINT},
    {"bilinear", SMAP_FILTER_BILINEAR},   {"linear", SMAP_FILTER_BILINEAR},
    {"trilinear", SMAP_FILTER_TRILINEAR}, {0},
};
static const efc_name wraps[] = {
    {"clamp", SMAP_WRAP_CLAMP}, {"repeat", SMAP_WRAP_REPEAT}, {"mirror", SMAP_WRAP_MIRROR}, {0}};

static const char channel_letters[] = "RGBA";

typedef enum state_form { SWITCH, NAMED, NUMBER, BYTE, CHANNELS } state_form;

enum { ALL_CHANNELS = 15, NO_CHANNEL = 16, ALL_BITS = 255 };

static const struct state_key {
    const char *key;
    smap_state state;
    state_form form;
    float initial;
    const enumeration *values;
} state_keys[] = {
    {"blendOn", SMAP_STATE_BLEND_ON, SWITCH, 0, NULL},
    {"blendSrc", SMAP_STATE_BLEND_SRC, NAMED, SMAP_BLEND_ONE, &blend_factors},
    {"blendDst", SMAP_STATE_BLEND_DST, NAMED, SMAP_BLEND_ZERO, &blend_factors},
    {"blendSrcRGB", SMAP_STATE_BLEND_SRC, NAMED, SMAP_BLEND_ONE, &blend_factors},
    {"blendDstRGB", SMAP_STATE_BLEND_DST, NAMED, SMAP_BLEND_ZERO, &blend_factors},
    {"blendSrcAlpha", SMAP_STATE_BLEND_SRC_ALPHA, NAMED, SMAP_BLEND_ZERO, &blend_factors},
    {"blendDstAlpha", SMAP_STATE_BLEND_DST_ALPHA, NAMED, SMAP_BLEND_ONE, &blend_factors},
    {"blendFunc", SMAP_STATE_BLEND_FUNC, NAMED, SMAP_BLEND_OP_ADD, &blend_ops},
    {"cullOn", SMAP_STATE_CULL_ON, SWITCH, 1, NULL},
    {"cullFace", SMAP_STATE_CULL_FACE, NAMED, SMAP_CULL_BACK, &cull_modes},
    {"frontFace", SMAP_STATE_FRONT_FACE, NAMED, SMAP_WINDING_CCW, &windings},
    {"depthTestOn", SMAP_STATE_DEPTH_TEST_ON, SWITCH, 1, NULL},
    {"depthWrite", SMAP_STATE_DEPTH_WRITE, SWITCH, 1, NULL},
    {"depthTestComp", SMAP_STATE_DEPTH_TEST_COMP, NAMED, SMAP_COMPARE_LEQUAL, &compares},
    {"depthBias", SMAP_STATE_DEPTH_BIAS, NUMBER, 0, NULL},
    {"depthBiasSlope", SMAP_STATE_DEPTH_BIAS_SLOPE, NUMBER, 0, NULL},
    {"stencilTestOn", SMAP_STATE_STENCIL_TEST_ON, SWITCH, 0, NULL},
    {"stencilComp", SMAP_STATE_STENCIL_COMP, NAMED, SMAP_COMPARE_ALWAYS, &compares},
    {"stencilPass", SMAP_STATE_STENCIL_PASS, NAMED, SMAP_STENCIL_KEEP, &stencil_ops},
    {"stencilFail", SMAP_STATE_STENCIL_FAIL, NAMED, SMAP_STENCIL_KEEP, &stencil_ops},
    {"stencilZFail", SMAP_STATE_STENCIL_Z_FAIL, NAMED, SMAP_STENCIL_KEEP, &stencil_ops},
    {"stencilRef", SMAP_STATE_STENCIL_REF, BYTE, 0, NULL},
    {"stencilReadMask", SMAP_STATE_STENCIL_READ_MASK, BYTE, ALL_BITS, NULL},
    {"stencilWriteMask", SMAP_STATE_STENCIL_WRITE_MASK, BYTE, ALL_BITS, NULL},
    {"colorWrite", SMAP_STATE_COLOR_WRITE, CHANNELS, ALL_CHANNELS, NULL},
    {"primitiveType", SMAP_STATE_PRIMITIVE_TYPE, NAMED, SMAP_PRIMITIVE_TRIANGLES, &primitives},
};

smap_render_states efc_default_render_states(void)
{
    smap_render_states states = {0};
    for (size_t i = 0; i < EFC_COUNT(state_keys); i++)
        states.value[state_keys[i].state] = state_keys[i].initial;
    return states;
}

static bool is_numeric(const cJSON *node)
{
    return cJSON_IsNumber(node) || (cJSON_IsString(node) && isdigit((unsigned char)node->valuestring[0]));
}

static bool read_named(efc_document *doc, const cJSON *node, const enumeration *values,
                       efc_numbering numbering, int *out)
{
    const char *word = numbering == EFC_NEW_NUMBERS ? values->new_numbers : values->old_numbers;
    if (!is_numeric(node) || numbering == EFC_NAMES_ONLY || !word)
        return efc_json_enum(doc, node, values->names, out);
    int64_t number;
    if (!efc_json_integer(doc, node, 0, ALL_BITS, &number))
        return false;
    for (int64_t i = 0; i < number && *word; i++) {
        word += strcspn(word, " ");
        word += *word == ' ';
    }
    for (const efc_name *name = values->names; name->name; name++) {
        if (efc_str_is((efc_str){word, strcspn(word, " ")}, name->name)) {
            *out = name->value;
            return true;
        }
    }
    return efc_document_error(
        doc, node,
        "\"%s\" has no value %d in the %s numbering, which editorInfo.assetVersion selects; write a name",
        node->string, (int)number, numbering == EFC_NEW_NUMBERS ? "newer" : "older");
}

static bool read_channels(efc_document *doc, const cJSON *node, int64_t *mask)
{
    if (is_numeric(node)) {
        bool read = efc_json_integer(doc, node, 0, NO_CHANNEL, mask);
        *mask &= ALL_CHANNELS;
        return read;
    }
    if (!cJSON_IsString(node) || (strcasecmp(node->valuestring, "NONE") != 0 &&
                                  node->valuestring[strspn(node->valuestring, "RGBArgba")]))
        return efc_json_expected(doc, node, "letters of \"RGBA\", \"NONE\", or a number from 0 to 15");
    for (int bit = 0; channel_letters[bit]; bit++)
        if (strchr(node->valuestring, channel_letters[bit]) ||
            strchr(node->valuestring, tolower(channel_letters[bit])))
            *mask |= 1 << bit;
    return true;
}

static float read_state(efc_document *doc, const cJSON *node, const struct state_key *key,
                        efc_numbering numbering)
{
    bool on = false;
    int named = 0;
    int64_t bits = 0;
    float number = 0;
    switch (key->form) {
    case SWITCH:
        return efc_json_bool(doc, node, &on) && on;
    case NAMED:
        return read_named(doc, node, key->values, numbering, &named) ? (float)named : 0;
    case BYTE:
        return efc_json_integer(doc, node, 0, ALL_BITS, &bits) ? (float)bits : 0;
    case CHANNELS:
        return read_channels(doc, node, &bits) ? (float)bits : 0;
    default:
        return efc_json_float(doc, node, &number) ? number : 0;
    }
}

static const struct state_key *find_state(efc_document *doc, const cJSON *member)
{
    const char *keys[EFC_COUNT(state_keys)];
    for (size_t i = 0; i < EFC_COUNT(state_keys); i++) {
        keys[i] = state_keys[i].key;
        if (strcmp(member->string, keys[i]) == 0)
            return &state_keys[i];
    }
    efc_json_warn_unknown(doc, member, keys, EFC_COUNT(keys));
    return NULL;
}

uint32_t efc_json_render_states(efc_document *doc, const cJSON *object, efc_numbering numbering,
                                smap_render_states *states)
{
    uint32_t mask = 0;
    for (const cJSON *member = efc_json_members(doc, object); member; member = member->next) {
        const struct state_key *key = find_state(doc, member);
        if (!key || cJSON_IsNull(member))
            continue;
        float value = read_state(doc, member, key, numbering);
        if (mask >> key->state & 1 && states->value[key->state] != value)
            efc_document_error(doc, member, "\"%s\" contradicts the same state under its other name",
                               key->key);
        states->value[key->state] = value;
        mask |= 1U << key->state;
    }
    return mask;
}

void efc_json_sampling(efc_document *doc, const cJSON *object, smap_sampling *sampling)
{
    int value;
    if (efc_json_enum(doc, efc_json_get(object, "filter"), filters, &value))
        sampling->filter = (smap_filter)value;
    if (efc_json_enum(doc, efc_json_get(object, "wrap"), wraps, &value))
        sampling->wrap_u = sampling->wrap_v = (smap_wrap)value;
    if (efc_json_enum(doc, efc_json_get(object, "wrapU"), wraps, &value))
        sampling->wrap_u = (smap_wrap)value;
    if (efc_json_enum(doc, efc_json_get(object, "wrapV"), wraps, &value))
        sampling->wrap_v = (smap_wrap)value;
    if (efc_json_enum(doc, efc_json_get(object, "compare"), compares.names, &value)) {
        sampling->has_compare = true;
        sampling->compare = (smap_compare)value;
    }
}

const char *efc_json_image(efc_document *doc, const cJSON *node)
{
    static const char *const built_in[] = {"white", "black", "red", "yellow", "green", "blue", "transparent"};
    if (!node || cJSON_IsNull(node) || (cJSON_IsString(node) && !*node->valuestring))
        return NULL;
    char *image = (char *)efc_json_text(doc, node);
    for (size_t i = 0; image && i < EFC_COUNT(built_in); i++)
        if (strcasecmp(image, built_in[i]) == 0)
            return built_in[i];
    for (char *c = image; c && (c = strchr(c, '\\')) != NULL;)
        *c = '/';
    const char *hint = image && !strpbrk(image, "./-")
                           ? efc_suggestion(doc->reading->arena, image, built_in, EFC_COUNT(built_in))
                           : "";
    if (*hint)
        efc_document_warn(doc, node, "\"%s\" is not a built-in image%s", image, hint);
    return image;
}

uint32_t efc_json_floats(efc_document *doc, const cJSON *node, float *values, uint32_t capacity)
{
    uint32_t count = 0;
    for (const cJSON *item = efc_json_first(node); item; item = efc_json_next(node, item)) {
        if (count == capacity) {
            efc_document_error(doc, node, "\"%s\" has %d numbers, but its type holds %u", node->string,
                               cJSON_GetArraySize(node), capacity);
            break;
        }
        efc_json_float(doc, item, &values[count++]);
    }
    return count;
}

/* ---- Writing ---- */

static void add_name(cJSON *object, const char *key, const efc_name *names, int value)
{
    while (names->name && names->value != value)
        names++;
    if (names->name)
        cJSON_AddStringToObject(object, key, names->name);
}

void efc_state_to_json(cJSON *object, smap_state state, float value)
{
    const struct state_key *key = state_keys;
    while (key->state != state)
        key++;
    char channels[sizeof channel_letters] = "", *end = channels;
    switch (key->form) {
    case SWITCH:
        cJSON_AddBoolToObject(object, key->key, value != 0);
        break;
    case NAMED:
        add_name(object, key->key, key->values->names, (int)value);
        break;
    case CHANNELS:
        for (int bit = 0; channel_letters[bit]; bit++)
            if ((int)value >> bit & 1)
                *end++ = channel_letters[bit];
        cJSON_AddStringToObject(object, key->key, *channels ? channels : "NONE");
        break;
    default:
        cJSON_AddNumberToObject(object, key->key, value);
    }
}

void efc_sampling_to_json(cJSON *object, const smap_sampling *sampling)
{
    add_name(object, "filter", filters, (int)sampling->filter);
    add_name(object, "wrapU", wraps, (int)sampling->wrap_u);
    add_name(object, "wrapV", wraps, (int)sampling->wrap_v);
    if (sampling->has_compare)
        add_name(object, "compare", compares.names, (int)sampling->compare);
}
