"""C's preprocessing tokens, from a regular expression and from the system's preprocessor."""
import re
import subprocess

TOKEN = re.compile(r"""
    //[^\n]* | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | \.?\d(?:[eEpP][+-]|[\w.])* | \w+
  | <<= | >>= | \.\.\. | \+\+ | -- | << | >> | && | \|\| | \#\# | :: | [-+*/%&|^<>=!]= | \S""", re.VERBOSE)


def tokens(text):
    return [token for token in TOKEN.findall(text) if not token.startswith("//")]


def system_cpp(path, keywords=()):
    """What cpp makes of a file, or None if it refuses it."""
    defines = [f"-D{keyword}" for keyword in keywords]
    done = subprocess.run(["cpp", "-P", "-undef", "-nostdinc", "-w", *defines, path], capture_output=True, text=True)
    return done.stdout if done.returncode == 0 else None
