cmake_minimum_required(VERSION 3.20)
project(game C)

find_package(effectc 0.1 REQUIRED)

effectc_add_shadermap(shaders
  OUTPUT game.shadermap
  SOURCES fx
  INCLUDE_DIRECTORIES lib
  TARGETS spirv glsl
  DEFINITIONS MAX_LIGHTS=4)

add_executable(game game.c)
target_link_libraries(game PRIVATE effectc::shadermap)
add_dependencies(game shaders)

add_executable(viewer viewer.c)
target_link_libraries(viewer PRIVATE effectc::shadermap-draw-static)
