// The built-in header of the mini-game framework's shading dialect. It serves both stages.
// docs/minigame.md lists its names. Private ones start with efc_, Efc or EFC_.
#pragma once

#include <effectc/camera.hlsl>
#include <effectc/environment.hlsl>
#include <effectc/fog.hlsl>
#include <effectc/geometry.hlsl>
#include <effectc/lightmap.hlsl>
#include <effectc/lights.hlsl>
#include <effectc/math.hlsl>
#include <effectc/object.hlsl>
#include <effectc/post.hlsl>
#include <effectc/shadow.hlsl>
#include <effectc/texture.hlsl>
