"""What <common.inc> and the stock templates promise at build time. tests/unit/test_stock.c draws them."""
import json

import pytest

from conftest import ROOT

VERTEX = """#include <common.inc>
struct FVertexOutput { float4 Position : SV_Position; float4 Color : COLOR0; };
void Main(in FEffect3DVertexInput In, out FVertexOutput Out)
{
    FVertexProcessOutput vertex;
    Effect3DVertexProcess(In, vertex);
    Out.Position = WorldToClipPosition(vertex.WorldPosition);
    Out.Color = vertex.Color;
}
"""
PIXEL = """#include <common.inc>
float4 Main(float4 color : COLOR0) : SV_Target0 { return color; }
"""

# Real shaders define these for themselves.
FREE_NAMES = """FVertexInput FVertexOutput Material PixelInput BRDFData GBufferData SurfaceData InitializeBRDFData
    GlobalIllumination LightingPhysicallyBased TransformTangentToWorld ReadNormal BlinnPhongLighting
    RoughnessToMipmapLevel linearTosRGB sRGBToLinear pow4 pow5 blend HALF_MIN FLT_MAX INVERSE_PI PositivePow
    kDieletricSpec u_texture u_radius u_sampleCount u_intensity u_threshold u_softThreshold u_renderMode
    u_proportionalScale u_tintColor PI""".split()


def inspect(work):
    return json.loads(work.run("inspect", "out.shadermap", "--json").stdout)


def test_every_geometry_mode_shares_one_pixel_program(work):
    work.effect("all", PIXEL, VERTEX, compileFlags=["Particle", "Line", "Trail", "Skin", "SkinnedAnimation"])
    stats = work.build("all.effect", "-Werror")
    assert stats["variants"] == 22
    # Four kinds of mesh read vertex colours or not; the seven other modes have colours of their own.
    assert stats["programs"] == 4 * 2 + 7 + 1


def test_keywords_that_a_shader_does_not_use_add_no_programs(work):
    work.effect("plain", PIXEL, VERTEX, compileFlags=["Fog", "Shadow"])
    stats = work.build("plain.effect")
    assert (stats["variants"], stats["programs"]) == (8, 3)


def test_the_names_that_shaders_define_are_free(work):
    declarations = "".join(f"#ifdef {name}\n#error {name}\n#endif\nfloat {name};\n" for name in FREE_NAMES)
    body = f"float2 uv = 0; return {' + '.join(FREE_NAMES)} + uv.x + ShadeSH9(LightColor.xyz).x + GameTime;"
    work.effect("names", f"#include <common.inc>\n{declarations}float4 Main() : SV_Target0 {{ {body} }}")
    work.build("names.effect", "-Werror")
    pixel = next(r for r in inspect(work)["reflections"] if r.get("outputs"))
    (loose,) = [r for r in pixel["resources"] if r["name"] == "$Globals"]
    assert [member["name"] for member in loose["members"]] == FREE_NAMES


@pytest.mark.parametrize("source", [
    "#include <Library/lib.inc>\nfloat4 Main() : SV_Target0 { return 1; }",
    "float4 Main() : SV_Target0 { SurfaceData surface; return SAMPLE_TEXTURE(sourceTex, surface.alpha); }",
])
def test_the_private_pbr_libraries_are_refused_by_name(work, source):
    work.effect("old", "#include <common.inc>\n" + source)
    errors = work.run("build", "old.effect", "-o", "out.shadermap", status=1).stderr
    assert "private PBR library" in errors and "old.ps.hlsl" in errors


def test_templates_are_extended_from_any_folder(work):
    work.write("own.hlsl", """cbuffer Material { float4 _Color; }
        LitSurface Surface(SurfaceInput In) { LitSurface s = DefaultSurface(In); s.color = _Color.rgb; return s; }""")
    work.write("Own.effect", {"extends": "<Lit.effect>", "surface": "own.hlsl"})
    work.write("Icon.effect", {"extends": "<Sprite.effect>"})
    work.build(".", "--target", "spirv", "-Werror")
    effects = inspect(work)["effects"]
    modes = {effect["name"]: [p["lightMode"] for p in effect["passes"]] for effect in effects}
    assert modes == {"Icon": ["ForwardBase"], "Own": ["ForwardBase", "ForwardAdd", "ShadowCaster"]}


def test_a_vertex_factory_adds_only_vertex_programs(work):
    lit = work.build(ROOT / "effects/Lit.effect", "--target", "spirv")
    # Three factories with and without vertex colours, seen from the camera and from the light. Pixel
    # programs have five switches in the base pass, four in the additive one and one in the caster.
    assert lit["programs"] == 3 * 2 * 2 + 2 ** 5 + 2 ** 4 + 2
    wave = work.build(ROOT / "effects/examples/Wave.effect", "--target", "spirv")
    assert wave["compiled"] == 2 * 2


def test_each_sample_level_of_the_sky_is_a_program(work):
    stats = work.build(ROOT / "effects/examples/Sky.effect", "--target", "spirv")
    assert (stats["variants"], stats["programs"]) == (3, 1 + 3)
