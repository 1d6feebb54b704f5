/* A labelled contact sheet of an effect's variants. */
#pragma once

#include "render/scene.h"

/* Draws the built variants of the scene's first pass that have the keywords of --keywords. */
bool efc_sheet_draw(efc_scene *scene, efc_image *sheet);
