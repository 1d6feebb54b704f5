"""effectc render: its scene, its options and its messages."""
import math

import pytest
from PIL import Image, ImageChops, ImageFilter

from conftest import ROOT
from pictures import BACKENDS

MESH_VS = """float4x4 u_vp, u_world;
float4 Main(float3 p : %s, float3 n : %s, float2 uv : %s, out float3 normal : NORMAL, out float2 coords : TEXCOORD0)
    : SV_Position
{
    normal = mul((float3x3)u_world, n);
    coords = uv;
    return mul(u_vp, mul(u_world, float4(p, 1.0)));
}"""
D3D_VS = MESH_VS % ("POSITION", "NORMAL", "TEXCOORD3")
LAMBERT_PS = """float3 u_lightDir, u_lightColor, u_ambientLight;
float4 Main(float3 normal : NORMAL) : SV_Target
{
    return float4(0.8 * u_lightColor * saturate(dot(normalize(normal), u_lightDir)) + u_ambientLight, 1.0);
}"""
TINT_PS = "float4 Tint; float4 Main() : SV_Target { return Tint; }"
KEYWORD_PS = """float4 Main() : SV_Target
{
    float4 color = float4(0.0, 0.0, 0.2, 1.0);
#ifdef RED
    color.r = 1.0;
#endif
#ifdef GREEN
    color.g = 1.0;
#endif
    return color;
}"""


def render(work, *options, effect="e", size="4x4", mesh="none"):
    subject = ["--effect", effect] if effect else []
    done = work.run("render", "out.shadermap", *subject, "--size", size, "--mesh", mesh, "--debug", "-o", "out.png",
                    *options)
    assert not done.stderr
    with Image.open(work.folder / "out.png") as image:
        assert image.mode == "RGBA"
        return image.copy()


def close(got, want):
    return all(abs(a - b) <= 2 for a, b in zip(got, want))


@pytest.mark.parametrize("vs", [D3D_VS, MESH_VS % ("a_position", "a_normal", "a_texCoord")], ids=["d3d", "dialect"])
def test_the_default_scene_lights_a_sphere(work, vs):
    work.effect("e", LAMBERT_PS, vs, renderStates={})
    work.build("e.effect")
    image = render(work, size="65x65", mesh="sphere")
    for x, y in ((32, 32), (20, 22), (40, 25), (48, 46)):
        # Where the ray from (0, 0, 3) through the pixel meets the unit sphere.
        slope = math.tan(math.radians(22.5)) * 2 / 65
        ray = [(x - 32) * slope, (32 - y) * slope, -1]
        squared = sum(c * c for c in ray)
        along = (3 - math.sqrt(9 - 8 * squared)) / squared
        facing = (-ray[0] * along + ray[1] * along + 3 - along) / math.sqrt(3)
        assert close(image.getpixel((x, y)), [255 * (0.8 * max(facing, 0) + 0.2)] * 3 + [255])
    assert image.getpixel((1, 1)) == (0, 0, 0, 0)


@pytest.mark.parametrize("clip_space", ["portable", "native"])
def test_every_back_end_draws_the_same_picture(work, clip_space):
    ps = LAMBERT_PS.replace("NORMAL)", "NORMAL, float2 uv : TEXCOORD0)").replace("1.0);", "1.0 - uv.y / 2);")
    work.effect("e", ps, D3D_VS, renderStates={})
    work.build("e.effect", "--clip-space", clip_space, "--target", "spirv,glsl,essl,essl100")
    choices = [("--backend", backend) for backend in BACKENDS] + [("--target", "essl100")]
    first, *others = (render(work, *choice, size="48x32", mesh="cube") for choice in choices)
    assert first.getpixel((24, 9))[0] > first.getpixel((28, 20))[0] > 0, "the top face is the brighter"
    for other in others:
        # The filter forgives single pixels on the edges of triangles.
        difference = ImageChops.difference(first, other).filter(ImageFilter.MinFilter(3))
        assert max(high for _, high in difference.getextrema()) <= 2


def test_the_quad_shows_a_texture_texel_for_texel(work):
    work.effect("e", "Texture2D T; SamplerState S; float4 Main(float2 uv : TEXCOORD0) : SV_Target"
                "{ return T.Sample(S, uv); }", D3D_VS, renderStates={})
    work.build("e.effect", "--target", "essl100")
    source = Image.frombytes("RGBA", (2, 2), bytes(range(10, 250, 15)))
    source.save(work.folder / "t.png")
    assert render(work, "--texture", "T=t.png", mesh="quad").tobytes() == source.resize((4, 4), Image.NEAREST).tobytes()
    Image.new("L", (1, 1), 77).convert("P").save(work.folder / "t.png")
    assert render(work, "--texture", "T=t.png", mesh="quad").getpixel((0, 0)) == (77, 77, 77, 255)


def test_a_cube_takes_a_strip_of_faces(work):
    work.effect("e", "TextureCube T; SamplerState S; float4 Main() : SV_Target"
                "{ return T.Sample(S, float3(0, -1, 0)); }")
    work.build("e.effect")
    for size in ((6, 1), (1, 6)):
        Image.frombytes("L", size, bytes([1, 2, 3, 40, 5, 6])).save(work.folder / "t.png")
        assert render(work, "--texture", "T=t.png").getpixel((0, 0)) == (40, 40, 40, 255)


def test_essl100_draws_with_an_explicit_level_whatever_the_drivers_extensions(work):
    work.effect("e", "Texture2D T; SamplerState S; float4 Main() : SV_Target { return T.SampleLevel(S, 0.5, 0); }",
                effect={"textures": [{"key": "T", "default": "yellow"}]})
    work.build("e.effect", "--target", "essl100")
    assert render(work).getpixel((0, 0)) == (255, 255, 0, 255)


def test_set_keeps_every_bit_of_an_integer(work):
    work.effect("e", "uint Big; bool On; float Steps[3]; float4 Main() : SV_Target"
                "{ return float4((Big & 255u) / 255.0, (Big >> 24) / 255.0, On, Steps[2]); }")
    work.build("e.effect")
    image = render(work, "--set", f"Big={0xF0000011}", "--set", "On=true", "--set", "Steps[1]=1, 0.2")
    assert image.getpixel((0, 0)) == (0x11, 0xF0, 255, 51)


def test_a_material_srgb_and_the_clear_colour(work):
    work.effect("e", TINT_PS,
                effect={"shaderProperties": [{"key": "Tint", "type": "Vector4", "default": [1, 1, 1, 1]}]})
    work.write("m.mat", {"effect": "e", "shaderParams": {"Tint": [0.2]}, "renderStates": {"colorWrite": "RG"}})
    work.build(".")
    assert render(work, "--material", "m", "--clear", "0,0,0.4", effect=None).getpixel((0, 0)) == (51, 255, 102, 255)
    encoded = 255 * (1.055 * 0.2 ** (1 / 2.4) - 0.055)
    assert close(render(work, "--material", "m", "--srgb", effect=None).getpixel((0, 0)), (encoded, 255, 0, 0))


def test_every_pass_of_the_first_light_mode_is_drawn(work):
    work.effect("e", "float4 Main() : SV_Target { return VALUE; }")
    shaders = {"vs": "e.vs.hlsl", "ps": "e.ps.hlsl",
               "renderStates": {"cullOn": False, "blendOn": True, "blendSrc": "ONE", "blendDst": "ONE"}}
    modes = (("Custom", 0.2), ("ForwardBase", 0.12), ("Custom", 0.4))
    work.write("e.effect", {"passes": [{"lightMode": m, "defines": [f"VALUE={v}"], **shaders} for m, v in modes]})
    work.build("e.effect")
    assert render(work).getpixel((0, 0))[0] == 153
    assert close(render(work, "--light-modes", "ForwardBase,Custom").getpixel((0, 0))[:1], [0.72 * 255])


def test_a_sheet_has_a_labelled_cell_for_each_variant(work):
    work.effect("e", KEYWORD_PS, multiCompile=[["__", "RED"], ["__", "GREEN"]], skipVariants=["GREEN && !RED"])
    work.build("e.effect")

    def cells_and_ink(*options):
        colors = render(work, "--sheet", *options, size="40x10").getcolors()
        return {color[:2] for count, color in colors if count == 400}, dict(map(reversed, colors))[(226, 230, 238, 255)]

    (everything, more_ink), (red_ones, less_ink) = cells_and_ink(), cells_and_ink("--keywords", "RED")
    assert everything == {(0, 0), (255, 0), (255, 255)}
    assert red_ones == {(255, 0), (255, 255)}
    assert more_ink > less_ink > 0


@pytest.mark.parametrize("options, status, message", [
    (["--effect", "tnit"], 1, "'tnit'"),
    (["--material", "mat"], 1, "no material 'mat'"),
    (["--effect", "tint", "--keywords", "A,B"], 1, "no variant [A,B]"),
    (["--effect", "tint", "--keywords", "B"], 1, "keywords [B]: the variant was not built; the nearest is []"),
    (["--effect", "tint", "--backend", "gl"], 1, "not built for glsl"),
    (["--effect", "tint", "--light-modes", "Other"], 1, "no light mode 'Other'"),
    (["--effect", "tint", "--texture", "T=tint.effect"], 1, "tint.effect: error: cannot read it as a PNG"),
    (["--effect", "tint", "--texture", "T=lost.png"], 1, "lost.png: error: cannot read the image"),
    (["--effect", "tint", "--set", "Tnit=1"], 0, "uses no uniform 'Tnit'"),
    (["--effect", "tint", "--set", "Tint=1,2,3,4,5"], 0, "gives 5 numbers to 'Tint', which holds 4"),
    (["--effect", "tint", "--keywords", "C"], 0, "has no keyword 'C'"),
    (["--effect", "tint", "--set", "Tint=red"], 2, "--set takes"),
    (["--effect", "tint", "--size", "0x4"], 2, "--size takes"),
    (["--effect", "tint", "--target", "msl"], 2, "no back end draws"),
    ([], 2, "either --effect or --material"),
])
def test_mistakes_are_named(work, options, status, message):
    work.effect("tint", TINT_PS, multiCompile=[["__", "A", "B"]], skipVariants=["B"])
    work.build("tint.effect", "--target", "spirv")
    picture = work.write("out.png", b"old")
    done = work.run("render", "out.shadermap", "--size", "1x1", *options, "-o", picture, status=status)
    assert message in done.stderr
    assert (picture.read_bytes() == b"old") == (status != 0)


def test_a_machine_with_no_driver_gets_a_message(work):
    work.effect("e", TINT_PS)
    work.build("e.effect")
    nothing = str(ROOT / "no-such-driver.json")
    env = {"VK_ICD_FILENAMES": nothing, "VK_DRIVER_FILES": nothing, "__EGL_VENDOR_LIBRARY_FILENAMES": nothing}
    for backend, name in (("vulkan", "Vulkan"), ("gles", "EGL")):
        done = work.run("render", "out.shadermap", "--effect", "e", "--backend", backend, "-o", "x.png",
                        env=env, status=1)
        assert name in done.stderr


def test_the_picture_never_replaces_the_archive(work):
    work.effect("e", TINT_PS)
    work.build("e.effect")
    assert "would replace" in work.run("render", "out.shadermap", "--effect", "e", "-o", "out.shadermap",
                                       status=1).stderr
    work.run("verify", "out.shadermap")
