"""Drawing with `effectc render`, and reading the picture back."""
from PIL import Image

BACKENDS = ("vulkan", "gl", "gles")


def draw(work, backend, *options, effect="e", size="1x1"):
    """The RGBA image of an effect of out.shadermap, drawn with no mesh."""
    work.run("render", "out.shadermap", "--effect", effect, "--backend", backend, "--mesh", "none", "--size", size,
             *options, "-o", "out.png")
    with Image.open(work.folder / "out.png") as image:
        return image.convert("RGBA")


def colour(work, backend, *options):
    """The one pixel of the effect "e"."""
    return draw(work, backend, *options).getpixel((0, 0))
