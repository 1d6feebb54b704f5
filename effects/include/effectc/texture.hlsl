// Textures that come with a sampler of their own, as GLSL's do.
#pragma once

// Going through this macro lets `name` be a macro itself.
#define EFC_SAMPLER(name) EfcSampler##name

#define DECLARE_TEXTURE(name) Texture2D name; SamplerState EFC_SAMPLER(name)
#define DECLARE_CUBEMAP(name) TextureCube name; SamplerState EFC_SAMPLER(name)

#define SAMPLE_TEXTURE_LOD(name, coord, lod) name.SampleLevel(EFC_SAMPLER(name), (float2)(coord), lod)
#define SAMPLE_CUBEMAP_LOD(name, direction, lod) name.SampleLevel(EFC_SAMPLER(name), (float3)(direction), lod)

#ifdef EFFECTC_STAGE_PS
#define SAMPLE_TEXTURE(name, coord) name.Sample(EFC_SAMPLER(name), (float2)(coord))
#define SAMPLE_CUBEMAP(name, direction) name.Sample(EFC_SAMPLER(name), (float3)(direction))
#else
// Other stages have no derivatives to choose a level with.
#define SAMPLE_TEXTURE(name, coord) SAMPLE_TEXTURE_LOD(name, coord, 0.0)
#define SAMPLE_CUBEMAP(name, direction) SAMPLE_CUBEMAP_LOD(name, direction, 0.0)
#endif

// Scales by xy and offsets by zw. Both count v from the image's bottom edge, where v is 1.
float2 efc_transform_texcoord(float2 coord, float4 scale_offset)
{
    return float2(coord.x * scale_offset.x + scale_offset.z,
                  (coord.y - 1.0) * scale_offset.y + 1.0 - scale_offset.w);
}

#define TRANSFER_TEXCOORD(coord, scale_offset) efc_transform_texcoord((float2)(coord), scale_offset)

// One frame of a sheet with `cells` columns and rows. Frames run in reading order, and wrap round.
float2 efc_sheet_texcoord(float2 coord, float2 cells, float frame)
{
    float whole = floor(frame);
    float row = floor((whole + 0.5) / cells.x);
    float2 cell = float2(whole - row * cells.x, row - floor((row + 0.5) / cells.y) * cells.y);
    return (coord + cell) / cells;
}

// A varying's semantic from its number, which may be a macro.
#define EFC_TEXCOORD(index) TEXCOORD##index
