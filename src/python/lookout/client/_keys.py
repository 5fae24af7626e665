import os
import re
import stat
from dataclasses import dataclass

import zmq

MAX_FILE_BYTES = 16 << 10
KEY_LINE = re.compile(rb"[ \t]*(public-key|secret-key)\s+=\s*(\S*)")
KEY = re.compile(rb"[0-9a-zA-Z.\-:+=^!/*?&<>()\[\]{}@%$#]{40}")

KeyFile = str | os.PathLike[str]


@dataclass(frozen=True)
class ClientKeys:
    """What a client needs for a daemon that other computers can reach. `lookout keys new` makes the files."""

    secret: KeyFile  # Its own, whose public key the daemon has among `keys.peers`.
    daemon: KeyFile  # The daemon's public key.


def curve_options(keys: ClientKeys | None) -> dict[int, bytes]:
    """Raises OSError or ValueError, which name the file and never show a secret."""
    if keys is None:
        return {}
    own, daemon = _read(keys.secret), _read(keys.daemon)
    if "secret-key" not in own:
        raise _refusal(keys.secret, "it is a public key; name the .key_secret file here")
    if os.name == "posix" and os.stat(keys.secret).st_mode & stat.S_IROTH:
        raise _refusal(keys.secret, "every user can read it; run chmod 600 on it")
    if zmq.curve_public(own["secret-key"]) != own["public-key"]:
        raise _refusal(keys.secret, "its two keys do not belong together")
    if "secret-key" in daemon:
        raise _refusal(keys.daemon, "it is a secret key; name the public .key file here")
    return {zmq.CURVE_SERVERKEY: daemon["public-key"], zmq.CURVE_PUBLICKEY: own["public-key"],
            zmq.CURVE_SECRETKEY: own["secret-key"]}


def _refusal(file: KeyFile, why: str) -> ValueError:
    return ValueError(f"cannot use the key {file}: {why}")


def _read(file: KeyFile) -> dict[str, bytes]:
    with open(file, "rb") as stream:
        text = stream.read(MAX_FILE_BYTES)
    if len(text) == MAX_FILE_BYTES:
        raise _refusal(file, "it is too large to be a key file")
    keys: dict[str, bytes] = {}
    for line in filter(None, map(KEY_LINE.match, text.splitlines())):
        name, key = line[1].decode(), line[2].strip(b'"')
        if name in keys:
            raise _refusal(file, f"it has more than one {name}; give each its own file")
        if not KEY.fullmatch(key):
            raise _refusal(file, f"its {name} is damaged")
        keys[name] = key
    if "public-key" not in keys:
        raise _refusal(file, "it has no line 'public-key = ...' in UTF-8; `lookout keys new` makes key files")
    return keys
