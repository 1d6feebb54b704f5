"""Writes the workloads. Each function fills a new folder; most derive from workloads/forward."""
import json
import random
import shutil
from pathlib import Path
from typing import Any

STORED = Path(__file__).resolve().parent.parent / "workloads"
TERMS = [
    "ValueNoise(In.uv * {k}.0)",
    "FractalNoise(s.position.xz * 0.{k})",
    "Luma(AdjustContrast(color, 1.{k}))",
    "Pow5(saturate(dot(s.normal, s.toEye)) * 0.{k})",
    "EncodeOctahedral(s.normal).x * 0.{k}",
]
FEATURES = [f"FEATURE_{i}" for i in range(40)]


def _write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=2))


def _forward_sources(out: Path) -> Any:
    """Copies the shaders and returns the effect."""
    shutil.copytree(STORED / "forward", out, ignore=shutil.ignore_patterns("*.effect"))
    return json.loads((STORED / "forward" / "forward.effect").read_text())


def _pixel_shader_with(lines: str) -> str:
    return (STORED / "forward" / "lit.pixel.hlsl").read_text().replace("    return ", f"{lines}    return ")


def forward(out: Path) -> None:
    shutil.copytree(STORED / "forward", out)


def distinct(out: Path) -> None:
    shutil.copytree(STORED / "distinct", out)


def small(out: Path) -> None:
    """One variant of `forward`."""
    effect = _forward_sources(out)
    effect["passes"] = [{**effect["passes"][0], "multiCompile": []}]
    _write_json(out / "small.effect", effect)


def wide(out: Path) -> None:
    """1,327,104 variants, of which few are distinct programs."""
    effect = _forward_sources(out)
    keywords = ["EMISSION", "CLEAR_COAT", "WIND", *(f"PIPELINE_FEATURE_{i}" for i in range(8))]
    effect["passes"] = effect["passes"][:1]
    effect["passes"][0]["multiCompile"] += [["__", name] for name in keywords]
    _write_json(out / "wide.effect", effect)


def project(out: Path, count: int) -> None:
    """Different effects that share one library."""
    effect = _forward_sources(out)
    groups = effect["passes"][0]["multiCompile"]
    for i in range(count):
        term = TERMS[i % len(TERMS)].format(k=i + 1)
        (out / f"m{i}.pixel.hlsl").write_text(_pixel_shader_with(f"    color *= {term};\n"))
        effect["passes"][0]["ps"] = f"./m{i}.pixel.hlsl"
        effect["passes"][0]["multiCompile"] = [groups[0], groups[1 + i % 3], groups[4 + i // 3 % 3]]
        _write_json(out / f"m{i}.effect", effect)


def _feature_sets() -> list[list[str]]:
    return [random.Random(seed).sample(FEATURES, 6) for seed in range(50)]


def _feature_effect(out: Path, **axes: object) -> None:
    effect = _forward_sources(out)
    lines = "".join(f"#ifdef {name}\n    color = color * 0.9 + In.uv.xyx * 0.{i + 1:02};\n#endif\n"
                    for i, name in enumerate(FEATURES))
    (out / "lit.pixel.hlsl").write_text(_pixel_shader_with(lines))
    effect["passes"] = effect["passes"][:1]
    effect["passes"][0].update({"multiCompile": []}, **axes)
    _write_json(out / "features.effect", effect)


def features(out: Path, materials: int = 50) -> None:
    """40 on/off shaderFeatures, and materials that use 50 of their combinations."""
    _feature_effect(out, shaderFeatures=[["__", name] for name in FEATURES])
    sets = _feature_sets()
    for i in range(materials):
        _write_json(out / f"material{i}.mat", {"effect": "./features.effect", "keywords": sets[i % len(sets)],
                                               "shaderParams": {"_Metallic": [i / materials]}})


def fifty(out: Path) -> None:
    """The same 50 programs as `features`, from one axis with 50 members."""
    sets = _feature_sets()
    _feature_effect(out, multiCompile=[[f"SET_{i}" for i in range(len(sets))]])
    defines = "".join(f"#ifdef SET_{i}\n" + "".join(f"#define {name} 1\n" for name in names) + "#endif\n"
                      for i, names in enumerate(sets))
    (out / "lit.pixel.hlsl").write_text(defines + (out / "lit.pixel.hlsl").read_text())


def vast(out: Path) -> None:
    """2^40 variants, to be counted and never built."""
    _feature_effect(out, multiCompile=[["__", name] for name in FEATURES])


def include_tree(out: Path, headers: int) -> None:
    """`forward`, with a tree of 100-line headers of which it uses nothing."""
    forward(out)
    for i in range(headers):
        lines = [f'#include "header{child}.hlsl"' for child in range(3 * i + 1, min(3 * i + 4, headers))]
        lines += [f"float3 Helper{i}_{k}(float3 v) {{ return normalize(v + {k}.5) * dot(v, v.yzx); }}"
                  for k in range(99 - len(lines))]
        (out / "lib" / f"header{i}.hlsl").write_text("\n".join(["#pragma once", *lines, ""]))
    surface = out / "surface.hlsl"
    surface.write_text('#include "lib/header0.hlsl"\n' + surface.read_text())
