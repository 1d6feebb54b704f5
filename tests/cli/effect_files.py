"""Helpers for the tests of effect, material and project files."""
import itertools
import json

PS = "float4 Main() : SV_Target { return 1; }\n"


def switches(*names):
    """An on-or-off axis for each name."""
    return [["__", name] for name in names]


def variants(work, *args, **options):
    return json.loads(work.run("variants", "--json", *args, **options).stdout)


def first_pass(work, *args):
    return variants(work, *args)["effects"][0]["passes"][0]


def left_after_each_rule(work, *args):
    return [(rule["rule"], rule["left"]) for rule in first_pass(work, *args)["rules"]]


def built_sets(work, *args):
    """Every keyword set of the first pass that --why calls built. Only for small spaces."""
    sets = itertools.product(*first_pass(work, *args)["axes"])
    texts = (",".join(sorted(filter(None, keywords))) for keywords in sets)
    return {text for text in texts if first_pass(work, *args, "--why", text or "__")["built"]}


def refusal(work, *args):
    """The one error that loading gives."""
    errors = [line for line in work.run("variants", *args, status=1).stderr.splitlines() if ": error: " in line]
    assert len(errors) == 1, errors
    return errors[0]


def archive(work, *args):
    """The bytes of a build."""
    work.run("build", *args, "--target", "spirv", "-o", "out.shadermap")
    return (work.folder / "out.shadermap").read_bytes()


def inspect(work, *args):
    archive(work, *args)
    return json.loads(work.run("inspect", "out.shadermap", "--json").stdout)
