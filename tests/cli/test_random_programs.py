"""Random HLSL draws, on every back end, the values that the generator computes from the language's rules.

EFFECTC_RANDOM_SEEDS=FIRST:END runs other seeds than the usual few."""
import os

import pytest
from PIL import Image
from random_hlsl.shader import Shader, expression_case, statement_case

SEEDS = range(*map(int, os.environ.get("EFFECTC_RANDOM_SEEDS", "0:3").split(":")))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("write_case, count", [(expression_case, 80), (statement_case, 8)],
                         ids=["expressions", "statements"])
def test_draws_what_the_language_says(work, write_case, count, seed):
    shader = Shader(seed, write_case, count)
    work.effect("random", shader.text())
    work.build("random.effect", "--target", "spirv,glsl,essl", *[[], ["-O0"], ["-g"], []][seed % 4])
    mistakes = {}
    for backend in ("vulkan", "gl", "gles"):
        work.run("render", "out.shadermap", "--effect", "random", "--backend", backend, "-o", f"{backend}.png",
                 *shader.render_options())
        for mistake in shader.mistakes(Image.open(work.folder / f"{backend}.png")):
            mistakes.setdefault(mistake, []).append(backend)
    assert not mistakes, "\n\n".join(f"wrong on {', '.join(backends)}:\n{text}" for text, backends in mistakes.items())
