"""Cache servers on loopback: nginx with the project's own config, and one that misbehaves to order."""
import contextlib
import os
import shutil
import socket
import subprocess
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cached_project import wait_until
from conftest import ROOT

Request = namedtuple("Request", "method path body authorization connection")


def system_program(name):
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")
    assert path, f"{name} is not installed"
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(command, ready, **options):
    process = subprocess.Popen(command, **options)
    try:
        wait_until(lambda: process.poll() is not None or ready())
        assert process.poll() is None, f"{command[0]} did not start"
        yield process
    finally:
        process.terminate()
        process.wait()


@contextlib.contextmanager
def nginx(folder, changes=None):
    """Serve `folder` with cache/nginx.conf, after replacing some of its text. Yields the port."""
    port = free_port()
    config = (ROOT / "cache" / "nginx.conf").read_text()
    for old, new in {**(changes or {}), "127.0.0.1:8080": f"127.0.0.1:{port}"}.items():
        assert old in config
        config = config.replace(old, new)
    folder.mkdir(exist_ok=True)
    (folder / "nginx.conf").write_text(config)
    # As a single process it keeps our user, who alone may enter the tests' folders.
    command = [system_program("nginx"), "-p", folder, "-c", folder / "nginx.conf",
               "-g", "daemon off; master_process off;"]
    with running(command, (folder / "nginx.pid").exists):
        yield port


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, body, self.headers["Authorization"], self.client_address)
        self.server.requests.append(request)
        status, content, headers = self.server.hook(request) or self.server.store(request)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        if isinstance(content, bytes):
            self.send_header("Content-Length", len(content))
            content = [content]
        self.end_headers()
        for piece in content if self.command != "HEAD" else []:
            self.wfile.write(piece)

    do_GET = do_HEAD = do_PUT = answer

    def log_message(self, *_):
        pass


class MockServer(ThreadingHTTPServer):
    """Stores what it is sent, unless `hook` returns (status, bytes or an iterator of them, headers)."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.entries, self.requests, self.hook = {}, [], lambda request: None
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def store(self, request):
        if request.method == "PUT":
            self.entries[request.path] = request.body
            return 201, b"", {}
        return (200, self.entries[request.path], {}) if request.path in self.entries else (404, b"", {})

    def count(self, method):
        return sum(request.method == method for request in self.requests)

    def on_next_request(self, action):
        """A build's first request comes after it has read the sources and before it has compiled them."""
        first = threading.Lock()

        def hook(_):
            if first.acquire(blocking=False):
                action()
        self.hook = hook

    def handle_error(self, *_):
        """Clients hang up on a server that misbehaves."""

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
