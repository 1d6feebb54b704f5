/* The keywords, numbers and textures that the options give the scene's object. */
#pragma once

#include "render/scene.h"

/* Checks them against the effect, and sets them. */
bool efc_values_apply(efc_scene *scene);
