#include "draw/mesh.h"

#include <math.h>

#include "draw/resources.h"

static uint32_t attribute_size(const smd_attribute *attribute)
{
    bool is_bytes = attribute->type == SMD_COMPONENT_UNORM8 || attribute->type == SMD_COMPONENT_UINT8;
    return attribute->components * (is_bytes ? 1 : 4);
}

static const uint8_t *attribute_at(const smd_attribute *attribute, size_t index)
{
    return (const uint8_t *)attribute->data +
           index * (attribute->stride ? attribute->stride : attribute_size(attribute));
}

static bool check(smd_host *host, const smd_mesh_desc *desc)
{
    if (desc->attribute_count > SMD_MAX_INPUTS)
        return smd_fail(host, "a mesh has at most %d attributes", SMD_MAX_INPUTS);
    for (uint32_t i = 0; i < desc->attribute_count; i++) {
        const smd_attribute *attribute = &desc->attributes[i];
        if (!attribute->semantic || (unsigned)attribute->type >= SMD_COMPONENT_COUNT ||
            (!attribute->data && (attribute->per_instance ? desc->instance_count : desc->vertex_count)))
            return smd_fail(host, "attribute %u of a mesh needs a semantic, a type and data", i);
        if (attribute->components < 1 || attribute->components > 4 || attribute_size(attribute) % 4)
            return smd_fail(host, "attribute '%s' cannot have %u components", attribute->semantic,
                            attribute->components);
    }
    for (uint32_t i = 0; desc->indices && i < desc->index_count; i++)
        if (desc->indices[i] >= desc->vertex_count)
            return smd_fail(host, "index %u of a mesh is %u, but there are %u vertices", i, desc->indices[i],
                            desc->vertex_count);
    return true;
}

static const smd_vertex_layout *lay_out(smd_context *context, const smd_mesh_desc *desc)
{
    smd_vertex_layout layout = {.element_count = desc->attribute_count};
    for (uint32_t i = 0; i < desc->attribute_count; i++) {
        const smd_attribute *attribute = &desc->attributes[i];
        smd_stream stream = attribute->per_instance ? SMD_STREAM_INSTANCES : SMD_STREAM_VERTICES;
        smd_name semantic = smd_names_add_semantic(&context->names, attribute->semantic);
        if (!semantic)
            return NULL;
        layout.elements[i] =
            (smd_element){semantic, stream, layout.strides[stream], attribute->components, attribute->type};
        layout.strides[stream] += attribute_size(attribute);
    }
    return smd_table_intern(&context->host, &context->vertex_layouts, &layout, sizeof layout);
}

static bool upload_stream(smd_mesh *mesh, const smd_mesh_desc *desc, smd_stream stream, size_t count)
{
    smd_context *context = mesh->owned.context;
    size_t stride = mesh->layout->strides[stream];
    if (!stride || !count)
        return true;
    uint8_t *data = smd_alloc(&context->host, count, stride);
    if (!data)
        return false;
    for (uint32_t i = 0; i < desc->attribute_count; i++) {
        const smd_element *element = &mesh->layout->elements[i];
        for (size_t at = 0; element->stream == stream && at < count; at++)
            memcpy(data + at * stride + element->offset, attribute_at(&desc->attributes[i], at),
                   attribute_size(&desc->attributes[i]));
    }
    mesh->streams[stream] = smd_buffer_create_part(context, SMD_USE_VERTICES, data, count * stride);
    smd_free(&context->host, data);
    return mesh->streams[stream] != NULL;
}

static bool upload_indices(smd_context *context, smd_indices *out, const uint32_t *indices, uint32_t count)
{
    if (count)
        out->buffer = smd_buffer_create_part(context, SMD_USE_INDICES, indices, count * sizeof *indices);
    out->count = out->buffer ? count : 0;
    return out->count == count;
}

static float bounding_radius(const smd_attribute *positions, uint32_t count)
{
    float most = 0;
    for (uint32_t i = 0; i < count; i++) {
        float p[4] = {0};
        memcpy(p, attribute_at(positions, i), attribute_size(positions));
        most = fmaxf(most, p[0] * p[0] + p[1] * p[1] + p[2] * p[2]);
    }
    return sqrtf(most);
}

static bool fill(smd_mesh *mesh, const smd_mesh_desc *desc)
{
    smd_context *context = mesh->owned.context;
    mesh->layout = check(&context->host, desc) ? lay_out(context, desc) : NULL;
    if (!mesh->layout)
        return false;
    mesh->vertex_count = mesh->indices.count = desc->vertex_count;
    mesh->instance_count = desc->instance_count;
    mesh->radius = desc->radius > 0 ? desc->radius : INFINITY;
    for (uint32_t i = 0; i < desc->attribute_count; i++) {
        const smd_element *element = &mesh->layout->elements[i];
        mesh->has_color |= element->semantic == SMD_A_COLOR;
        if (element->semantic == SMD_A_POSITION && element->type == SMD_COMPONENT_FLOAT &&
            desc->radius <= 0 && !mesh->layout->strides[SMD_STREAM_INSTANCES])
            mesh->radius = bounding_radius(&desc->attributes[i], desc->vertex_count);
    }
    if (desc->indices && context->device->last_vertex_provokes) {
        mesh->index_copy = smd_copy(&context->host, desc->indices, desc->index_count * sizeof *desc->indices);
        if (!mesh->index_copy)
            return false;
    }
    return upload_stream(mesh, desc, SMD_STREAM_VERTICES, desc->vertex_count) &&
           upload_stream(mesh, desc, SMD_STREAM_INSTANCES, desc->instance_count) &&
           (!desc->indices || upload_indices(context, &mesh->indices, desc->indices, desc->index_count));
}

static void release_content(smd_mesh *mesh)
{
    for (size_t i = 0; i < SMD_COUNT(mesh->streams); i++)
        smd_buffer_destroy(mesh->streams[i]);
    for (size_t i = 0; i < SMD_COUNT(mesh->rotated); i++)
        smd_buffer_destroy(mesh->rotated[i].buffer);
    smd_buffer_destroy(mesh->indices.buffer);
    smd_free(&mesh->owned.context->host, mesh->index_copy);
}

bool smd_mesh_update(smd_mesh *mesh, const smd_mesh_desc *desc)
{
    smd_context *context = mesh->owned.context;
    smd_mesh fresh = {.owned.context = context};
    if (!fill(&fresh, desc)) {
        release_content(&fresh);
        return false;
    }
    context->epoch += fresh.layout != mesh->layout;
    release_content(mesh);
    fresh.owned = mesh->owned;
    *mesh = fresh;
    return true;
}

static void destroy(void *mesh)
{
    smd_mesh_destroy(mesh);
}

smd_mesh *smd_mesh_create(smd_context *context, const smd_mesh_desc *desc)
{
    smd_mesh *mesh = smd_own(context, sizeof *mesh, destroy);
    if (mesh && fill(mesh, desc))
        return mesh;
    smd_mesh_destroy(mesh);
    return NULL;
}

void smd_mesh_destroy(smd_mesh *mesh)
{
    if (!mesh)
        return;
    release_content(mesh);
    smd_disown(&mesh->owned);
}

const smd_indices *smd_mesh_rotated(smd_mesh *mesh, smap_primitive primitive)
{
    smd_context *context = mesh->owned.context;
    smd_indices *rotated = &mesh->rotated[primitive];
    bool is_strip = primitive == SMAP_PRIMITIVE_TRIANGLE_STRIP || primitive == SMAP_PRIMITIVE_LINE_STRIP;
    uint32_t corners = primitive <= SMAP_PRIMITIVE_TRIANGLE_STRIP ? 3 : 2;
    if (rotated->buffer || mesh->indices.count < corners)
        return rotated;
    uint32_t count = is_strip ? mesh->indices.count - corners + 1 : mesh->indices.count / corners;
    uint32_t *indices = smd_alloc(&context->host, count, corners * sizeof *indices);
    if (!indices)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        /* Every other triangle of a strip is turned over, to keep its winding. */
        uint32_t turned = primitive == SMAP_PRIMITIVE_TRIANGLE_STRIP && i % 2;
        uint32_t order[3] = {1 + turned, corners == 3 ? 2 - turned : 0, 0};
        for (uint32_t corner = 0; corner < corners; corner++) {
            uint32_t at = (is_strip ? i : i * corners) + order[corner];
            indices[i * corners + corner] = mesh->index_copy ? mesh->index_copy[at] : at;
        }
    }
    bool uploaded = upload_indices(context, rotated, indices, count * corners);
    smd_free(&context->host, indices);
    return uploaded ? rotated : NULL;
}
