#include "effect/parameters.h"

#include "effect/states.h"

/* A type's value is its count of numbers, with this bit if a type before it has that count too. */
enum { LARGEST_TYPE = 16, SECOND_OF_SIZE = 32 };

static efc_hash name_key(const char *name, bool is_texture)
{
    efc_hash key = efc_hash_string(name);
    key.high += is_texture;
    return key;
}

/* The entry's "key", if it is sound and new to the file. */
static const char *read_name(efc_document *doc, const cJSON *entry, const char *keys, efc_table *seen)
{
    const cJSON *node = efc_json_object(doc, entry, keys) ? efc_json_require(doc, entry, "key") : NULL;
    const char *name = efc_json_text(doc, node);
    uint32_t count = (uint32_t)seen->count;
    if (name && efc_table_add(seen, efc_hash_string(name), count) != count) {
        efc_document_error(doc, node, "duplicate key \"%s\" among the properties and textures", name);
        return NULL;
    }
    return name;
}

static void read_property(efc_document *doc, const cJSON *entry, const char *name, efc_parameters *parameters)
{
    static const efc_name types[] = {
        {"Float", 1},
        {"Vector2", 2},
        {"Vector3", 3},
        {"Vector4", 4},
        {"Matrix3x3", 9},
        {"Matrix4x4", LARGEST_TYPE},
        {"Int", 1 | SECOND_OF_SIZE},
        {"Color", 4 | SECOND_OF_SIZE},
        {"Float2", 2},
        {"Float3", 3},
        {"Float4", 4},
        {"Matrix", LARGEST_TYPE},
        {0},
    };
    efc_arena *arena = doc->reading->arena;
    const cJSON *initial = efc_json_get(entry, "default"), *keyword = efc_json_get(entry, "keyword");
    const cJSON *type =
        efc_json_first(initial) ? efc_json_get(entry, "type") : efc_json_require(doc, entry, "type");
    int size = LARGEST_TYPE;
    if (type && cJSON_IsString(type) && efc_starts_with(type->valuestring, "Texture")) {
        efc_document_error(doc, type, "\"%s\" is a texture; list it under \"textures\"", name);
        return;
    }
    efc_json_enum(doc, type, types, &size);
    size &= ~SECOND_OF_SIZE;
    float *values = EFC_NEW(arena, float, (size_t)size);
    uint32_t given = efc_json_floats(doc, initial, values, (uint32_t)size);
    if (type && given && given < (uint32_t)size && !doc->failed)
        efc_document_warn(doc, initial, "\"%s\" holds %d numbers, but its default has %u; the rest are 0",
                          name, size, given);

    smap_property property = {name, efc_json_text(doc, keyword), values, type ? (uint32_t)size : given};
    if (property.keyword)
        EFC_ARENA_PUSH(arena, parameters->switches,
                       (efc_phrase){property.keyword, efc_document_locate(doc, keyword)});
    uint32_t index =
        efc_table_add(&parameters->by_name, name_key(name, false), (uint32_t)parameters->properties.count);
    if (index == parameters->properties.count)
        EFC_ARENA_PUSH(arena, parameters->properties, property);
    /* Restating a property for the sake of its default must not cut it off from its keyword. */
    if (!keyword)
        property.keyword = parameters->properties.items[index].keyword;
    parameters->properties.items[index] = property;
}

static void read_texture(efc_document *doc, const cJSON *entry, const char *name, efc_parameters *parameters)
{
    static const efc_name types[] = {
        {"Texture2D", SMAP_DIMENSION_2D},
        {"TextureCube", SMAP_DIMENSION_CUBE},
        {"Texture3D", SMAP_DIMENSION_3D},
        {"Texture2DArray", SMAP_DIMENSION_2D},
        {0},
    };
    int dimension = SMAP_DIMENSION_2D;
    efc_json_enum(doc, efc_json_get(entry, "type"), types, &dimension);
    smap_texture texture = {.name = name,
                            .image = efc_json_image(doc, efc_json_get(entry, "default")),
                            .dimension = (smap_dimension)dimension};
    efc_json_sampling(doc, entry, &texture.sampling);
    uint32_t index =
        efc_table_add(&parameters->by_name, name_key(name, true), (uint32_t)parameters->textures.count);
    if (index == parameters->textures.count)
        EFC_ARENA_PUSH(doc->reading->arena, parameters->textures, texture);
    parameters->textures.items[index] = texture;
}

void efc_json_parameters(efc_document *doc, const cJSON *root, efc_parameters *parameters)
{
    efc_table seen = {0};
    const cJSON *list = efc_json_bounded(doc, root, "shaderProperties");
    const char *name;
    for (const cJSON *entry = efc_json_first(list); entry; entry = efc_json_next(list, entry))
        if ((name = read_name(doc, entry, "key type default keyword", &seen)) != NULL)
            read_property(doc, entry, name, parameters);
    list = efc_json_bounded(doc, root, "textures");
    for (const cJSON *entry = efc_json_first(list); entry; entry = efc_json_next(list, entry))
        if ((name = read_name(doc, entry, "key type default " EFC_SAMPLING_KEYS, &seen)) != NULL)
            read_texture(doc, entry, name, parameters);
    efc_table_free(&seen);
}

const smap_property *efc_parameters_property(const efc_parameters *parameters, const char *name)
{
    uint32_t index = efc_table_get(&parameters->by_name, name_key(name, false));
    return index == EFC_ABSENT ? NULL : &parameters->properties.items[index];
}

const smap_texture *efc_parameters_texture(const efc_parameters *parameters, const char *name)
{
    uint32_t index = efc_table_get(&parameters->by_name, name_key(name, true));
    return index == EFC_ABSENT ? NULL : &parameters->textures.items[index];
}

void efc_parameters_free(efc_parameters *parameters)
{
    efc_table_free(&parameters->by_name);
}
