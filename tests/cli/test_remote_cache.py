"""The team cache, against nginx and against servers that are slow, dead or lying."""
import base64
import itertools
import json
import re
import socket
import subprocess

import pytest

from cached_project import (ARGS, BUILD, FOG_PROGRAMS, PROGRAMS, archive, edit, forget, uncached, write_long_project,
                            write_project)
from servers import MockServer, nginx

SECRET = "s3cr3t-word"
LOGIN = {"EFFECTC_REMOTE_USER": "ci", "EFFECTC_REMOTE_PASSWORD": SECRET}
BASIC = "Basic " + base64.b64encode(f"ci:{SECRET}".encode()).decode()


@pytest.fixture
def server():
    with MockServer() as mock:
        yield mock


@pytest.fixture(autouse=True)
def project(work):
    write_project(work)


def build(work, url, *args, warning=None, **env):
    """Build with a server, check that it gave that one warning or none, and return `compiled`."""
    done = work.run(*BUILD, "--remote-cache", url, "--stats-json", "stats.json", "-Werror", *args, env=env)
    warnings = [line for line in done.stderr.splitlines() if "remote cache" in line]
    assert len(warnings) == bool(warning) and all(warning in line for line in warnings), done.stderr
    assert SECRET not in done.stdout + done.stderr + (work.folder / "stats.json").read_text()
    return json.loads((work.folder / "stats.json").read_text())["compiled"]


def test_nginx_serves_another_machine(work, tmp_path):
    with nginx(tmp_path / "nginx") as port:
        url = f"http://127.0.0.1:{port}/team/"
        assert build(work, url) == PROGRAMS
        forget(work)
        assert work.build(*ARGS, env={"EFFECTC_REMOTE_CACHE": url}, output="other.shadermap")["compiled"] == 0
    assert archive(work, "other.shadermap") == uncached(work)
    assert work.build(*ARGS)["compiled"] == 0


def test_shards_meet_on_nginx(work, tmp_path):
    with nginx(tmp_path / "nginx") as port:
        url = f"http://127.0.0.1:{port}"
        assert sum(build(work, url, "--shard", f"{k}/3", "--cache-dir", f"node{k}") for k in (1, 2, 3)) == PROGRAMS
        assert build(work, url) == 0
    assert archive(work) == uncached(work)


def test_nginx_with_tls_and_passwords(work, tmp_path):
    folder = tmp_path / "nginx"
    folder.mkdir()
    (folder / "writers").write_text(f"ci:{{PLAIN}}{SECRET}\n")
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=cache", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "cache.key",
                    "-out", "cache.crt"], cwd=folder, check=True, capture_output=True)
    trust = {"EFFECTC_REMOTE_CA_FILE": str(folder / "cache.crt")}
    with nginx(folder, {"8080;": "8080 ssl http2;", "# ssl_": "ssl_", "allow 127.0.0.1;": ""}) as port:
        url = f"https://127.0.0.1:{port}"
        for env, warning, compiled in [(LOGIN, "certificate", PROGRAMS), (trust, "HTTP 401", PROGRAMS),
                                       ({**trust, **LOGIN}, None, PROGRAMS), (trust, None, 0)]:
            assert build(work, url, warning=warning, **env) == compiled
            forget(work)


def test_the_layout_is_one_that_bazel_remote_accepts(work, server):
    def as_bazel_remote(request):
        """It takes only an ActionResult, and adds its execution_metadata field."""
        assert re.fullmatch(r"/(.*/)?ac/[a-f0-9]{64}", request.path)
        if request.method == "PUT":
            digits = re.match(rb"\x2a([\x80-\xff]*[\x00-\x7f])", request.body)
            assert sum((b & 127) << 7 * i for i, b in enumerate(digits[1])) == len(request.body) - digits.end()
            return server.store(request._replace(body=request.body + b"\x4a\x0b\x0a\x09127.0.0.1"))

    server.hook = as_bazel_remote
    assert build(work, server.url + "/instance") == PROGRAMS
    forget(work)
    assert build(work, server.url + "/instance") == 0


def test_requests_are_concurrent_on_kept_connections(work, server):
    write_long_project(work, axes=6)
    waiting, crowds = set(), []

    def linger(request):
        waiting.add(request.connection)
        crowds.append(len(waiting))
        server.closing.wait(0.05)
        waiting.remove(request.connection)

    server.hook = linger
    build(work, server.url, EFFECTC_REMOTE_TIMEOUT="60")
    assert max(crowds) >= 8
    assert len(server.requests) > 128 and len({request.connection for request in server.requests}) <= 16


def test_a_build_with_nothing_to_do_asks_nothing(work, server):
    build(work, server.url)
    server.requests.clear()
    assert build(work, server.url) == 0 and not server.requests


@pytest.mark.parametrize("args, env", [(["--remote-read-only"], {}), ([], {"EFFECTC_REMOTE_READ_ONLY": "true"})])
def test_read_only_mode_never_writes(work, server, args, env):
    build(work, server.url)
    forget(work)
    server.requests.clear()
    edit(work, "lib/lib.hlsl", "0.75", "0.25")
    assert build(work, server.url, *args, **env) == FOG_PROGRAMS
    assert {request.method for request in server.requests} == {"GET"}


def test_entries_that_were_only_local_reach_the_server(work, server):
    work.build(*ARGS)
    assert build(work, server.url) == 0
    forget(work)
    assert build(work, server.url) == 0


def test_an_emptied_server_is_filled_again(work, server):
    build(work, server.url)
    server.entries.clear()
    edit(work, "lib/lib.hlsl", "static", "// a note\nstatic")
    assert build(work, server.url) == 0
    forget(work)
    assert build(work, server.url) == 0


def test_the_server_works_without_a_local_disk(work, server):
    work.cache.write_text("a file where the folder should be")
    assert [build(work, server.url), build(work, server.url)] == [PROGRAMS, 0]
    assert archive(work) == uncached(work)


@pytest.mark.parametrize("login, env, header", [
    ("", LOGIN, BASIC), (f"ci:{SECRET}@", {}, BASIC), ("", {"EFFECTC_REMOTE_TOKEN": SECRET}, f"Bearer {SECRET}"),
], ids=["password", "url", "token"])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_credentials_stay_with_their_server(work, server, login, env, header, host):
    with MockServer() as other:
        server.hook = lambda request: (307, b"", {"Location": f"http://{host}:{other.server_port}{request.path}"})
        url = server.url.replace("//", "//" + login)
        assert build(work, url, **env) == PROGRAMS
        assert not any(SECRET.encode() in path.read_bytes() for path in work.cache.rglob("*") if path.is_file())
        forget(work)
        assert build(work, url, **env) == 0
    assert {request.authorization for request in server.requests} == {header}
    assert {request.authorization for request in other.requests} == {None}


@pytest.mark.parametrize("url", [f"ftp://ci:{SECRET}@127.0.0.1/", f"http://ci:{SECRET}@[", "file:///", "cache"])
def test_a_bad_address_is_not_repeated(work, url):
    assert build(work, url, warning="not an http:// or https:// URL") == PROGRAMS


def test_a_dead_server_costs_one_warning(work):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://ci:{SECRET}@127.0.0.1:{deaf.getsockname()[1]}/?key={SECRET}"
        assert build(work, url, warning="connect") == PROGRAMS
    assert archive(work) == uncached(work)


def drip(server):
    while not server.closing.wait(0.05):
        yield b"x"


@pytest.mark.parametrize("answer, warning", [
    (lambda server, request: server.closing.wait(), "too slow"),
    (lambda server, request: server.closing.wait(0.4), "too slow"),
    (lambda server, request: request.method == "PUT" and server.closing.wait(), "too slow"),
    (lambda server, request: (200, drip(server), {}), "too slow"),
    (lambda server, request: (200, itertools.repeat(b"x" * 65536), {}), "too large"),
    (lambda server, request: (200, [b"x"], {"Content-Length": 99, "Connection": "close"}), "partial"),
    (lambda server, request: (500, b"", {}), "HTTP 500"),
    (lambda server, request: request.method == "PUT" and (507, b"", {}), "HTTP 507"),
    (lambda server, request: (307, b"", {"Location": request.path}), "redirects"),
    (lambda server, request: (302, b"", {"Location": "file:///dev/zero"}), "protocol"),
    (lambda server, request: (200, b"<html>Please log in</html>", {}), "does not match"),
], ids=["silent", "slow", "silent on upload", "dripping", "endless", "cut", "500", "full", "loop", "file", "portal"])
def test_a_bad_server_costs_one_warning_and_a_bounded_wait(work, server, answer, warning):
    write_long_project(work, axes=5)
    server.hook = lambda request: answer(server, request)
    timeout = "0.5" if warning == "too slow" else "60"
    assert build(work, server.url, warning=warning, EFFECTC_REMOTE_TIMEOUT=timeout) == 33
    assert archive(work) == uncached(work)


@pytest.mark.parametrize("lie", [lambda data, other: other, lambda data, other: data[:-5] + b"lying"],
                         ids=["another key's", "changed"])
def test_a_lie_is_caught_and_put_right(work, server, lie):
    build(work, server.url)
    honest = list(server.entries.items())
    server.entries.update({path: lie(data, honest[i - 1][1]) for i, (path, data) in enumerate(honest)})
    forget(work)
    assert build(work, server.url, warning="does not match") == PROGRAMS
    assert archive(work) == uncached(work)
    forget(work)
    assert build(work, server.url) == 0


def test_libcurl_is_loaded_only_for_a_server(work, server):
    assert "libcurl" not in work.run(*BUILD, env={"LD_DEBUG": "files"}).stderr
    assert "libcurl" in work.run(*BUILD, "--remote-cache", server.url, env={"LD_DEBUG": "files"}).stderr
