/* Interned names. Those that the library itself uses have fixed numbers. */
#pragma once

#include "draw/host.h"

/* clang-format off */
#define SMD_KNOWN_NAMES(X)                                                                         \
    /* The uniforms that change from draw to draw come first: their numbers are bits of a mask. */ \
    X(U_WORLD, "u_world") X(U_LIGHT_MAP_RECT, "u_lightMapScaleOffset")                             \
    X(U_BONES, "u_boneOffsetMatrix") X(U_ADD_COUNT, "u_lightCountFA")                              \
    X(U_ADD_POSITIONS, "u_lightPosFA") X(U_ADD_COLORS, "u_lightColorFA")                           \
    X(U_ADD_FALLOFFS, "u_lightAttenFA") X(U_ADD_AXES, "u_spotDirFA")                               \
    X(U_WIDTH, "u_width") X(U_HEIGHT, "u_height")                                                  \
    X(U_NEAR, "u_nearClipPlane") X(U_FAR, "u_farClipPlane")                                        \
    X(U_VIEW, "u_view") X(U_VIEW_INVERSE, "u_viewInverse") X(U_PROJECTION, "u_projection")         \
    X(U_VIEW_PROJECTION, "u_vp") X(U_TIME, "u_gameTime") X(U_BIND_INVERSE, "u_bindTargetWorldInverse") \
    X(U_FOG, "u_fogInfos") X(U_FOG_COLOR, "u_fogColor") X(U_AMBIENT, "u_ambientLight") X(U_SH, "u_SH") \
    X(U_LIGHT_DIRECTION, "u_lightDir") X(U_LIGHT_COLOR, "u_lightColor")                            \
    X(U_EXTRA_COUNT, "u_extraLightCount") X(U_EXTRA_DIRECTIONS, "u_extraLightDirs")                \
    X(U_EXTRA_COLORS, "u_extraLightColors") X(U_LIGHT_SPACE, "u_lightSpaceMatrix")                 \
    X(U_SHADOW_COLOR, "u_shadowColor") X(U_SHADOW_STRENGTH, "u_shadowStrength")                    \
    X(U_CASCADE_ENDS, "u_csmFarBounds") X(U_CASCADE_TILES, "u_shadowTilingOffsets")                \
    X(U_CASCADE_MATRICES, "u_csmLightSpaceMatrices") X(U_SHADOW_SIZE, "u_shadowMapSize")           \
    X(T_SHADOW_MAP, "u_shadowMapTex") X(T_SHADOW_DEPTH, "u_shadowDepthTex") X(T_LIGHT_MAP, "u_lightMap") \
    X(T_ENVIRONMENT, "u_environmentMap") X(T_ENVIRONMENT_CUBE, "u_speCube")                        \
    X(K_FOG, "USE_FOG") X(K_SHADOW, "__USE_RECEIVE_SHADOW") X(K_INSTANCING, "USE_INSTANCING")      \
    X(K_MESH_COLOR, "__USE_MESH_COLOR") X(K_LIGHT_MAP, "USE_LIGHTMAP") X(K_SKIN, "__USE_SKIN_LOCAL") \
    X(MODE_BASE, "ForwardBase") X(MODE_ADD, "ForwardAdd") X(MODE_SHADOW, "ShadowCaster")           \
    X(A_POSITION, "POSITION0") X(A_NORMAL, "NORMAL0") X(A_TANGENT, "TANGENT0")                     \
    X(A_BINORMAL, "BINORMAL0") X(A_UV, "TEXCOORD0") X(A_SECOND_UV, "TEXCOORD1") X(A_COLOR, "COLOR0") \
    X(A_WEIGHTS, "BLENDWEIGHT0") X(A_BONES, "BLENDINDICES0")                                       \
    X(A_ROW_0, "A_INSTANCEROW0") X(A_ROW_1, "A_INSTANCEROW1") X(A_ROW_2, "A_INSTANCEROW2")         \
    X(A_VERTEX_ID, "SV_VERTEXID0") X(A_INSTANCE_ID, "SV_INSTANCEID0")

enum {
    SMD_NO_NAME,
#define SMD_NAME_NUMBER(id, text) SMD_##id,
    SMD_KNOWN_NAMES(SMD_NAME_NUMBER)
    SMD_PER_DRAW_END = SMD_U_ADD_AXES + 1
};
/* clang-format on */

typedef struct smd_name_record {
    smd_name name;
    smd_name array; /* "a" for "a[2]"; else the name itself */
    uint32_t element;
    bool switches_keyword; /* as a property of some effect */
    char text[];
} smd_name_record;

typedef struct smd_names {
    smd_host *host;
    smd_table by_text;
    SMD_VEC(smd_name_record *) records;
} smd_names;

bool smd_names_init(smd_names *names, smd_host *host);
void smd_names_free(smd_names *names);
/* 0 if there is no memory for it. */
smd_name smd_names_add(smd_names *names, const char *text);
/* 0 if it was never added. */
smd_name smd_names_find(const smd_names *names, const char *text);
/* One name for all spellings of a vertex semantic: upper case, with its index, in Direct3D's words. */
smd_name smd_names_add_semantic(smd_names *names, const char *semantic);

static inline const char *smd_names_text(const smd_names *names, smd_name name)
{
    return names->records.items[name]->text;
}
