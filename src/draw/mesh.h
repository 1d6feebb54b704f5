/* Meshes, interleaved into one stream of vertices and one of instances. */
#pragma once

#include "draw/context.h"

/* Indices that draw the same primitives as a list, each with its first vertex moved to the end. */
const smd_indices *smd_mesh_rotated(smd_mesh *mesh, smap_primitive primitive);
