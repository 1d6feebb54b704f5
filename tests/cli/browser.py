"""Headless Chromium, kept off the network."""
import os
import shutil
import subprocess

FLAGS = ["--headless", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync"]


def dump_dom(url, profile, *flags):
    """The page's HTML once it has loaded. `profile` is a new folder for the browser's own files."""
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [shutil.which("chromium") or "chromium", *FLAGS, *as_root, f"--user-data-dir={profile}", *flags,
               "--dump-dom", url]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
