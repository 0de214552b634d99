"""A camera whose URL serves one picture at a time, as an ESP32's /capture does."""

import threading
import time
from contextlib import suppress
from http.client import HTTPException
from urllib import parse, request

import numpy as np

from edge.imaging.arrays import Array
from edge.inputs.images import decode

_PAUSE = 0.1  # seconds between requests
_LARGEST = 32_000_000
_STARTS = (b"\xff\xd8\xff", b"\x89PN")  # of JPEG and PNG; small servers often misname the type
_FAILURES = (OSError, HTTPException, ValueError)


class Snapshots:
    """`patience` is for how many seconds the camera may fail before it counts as lost."""

    def __init__(self, url: str, patience: float) -> None:
        self._url, self._patience = url, patience
        self._closed = threading.Event()

    def are_served(self) -> bool:
        """False for a stream, and for a URL that does not answer."""
        with suppress(*_FAILURES):
            return self._fetch() is not None
        return False

    def grab(self) -> Array | None:
        """The next picture, past dropped requests and broken pictures. None if it is lost."""
        deadline = time.monotonic() + self._patience
        while not self._closed.wait(_PAUSE) and time.monotonic() < deadline:
            with suppress(*_FAILURES):
                if content := self._fetch():
                    return np.asarray(decode(content).at_full_size().image.convert("RGB"))
        return None

    def close(self) -> None:
        self._closed.set()

    def _fetch(self) -> bytes | None:
        """The answer, if it is a picture and comes to an end."""
        parts = parse.urlsplit(self._url)
        url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        passwords = request.HTTPPasswordMgrWithDefaultRealm()
        if parts.username:
            login = parse.unquote(parts.username), parse.unquote(parts.password or "")
            passwords.add_password(None, url, *login)
        opener = request.build_opener(
            request.ProxyHandler({}),  # a proxy cannot reach a local camera, and might cache it
            request.HTTPBasicAuthHandler(passwords),
            request.HTTPDigestAuthHandler(passwords),
        )
        deadline = time.monotonic() + self._patience
        with opener.open(url, timeout=self._patience / 2) as answer:
            content = bytearray(answer.read(3))
            while content.startswith(_STARTS) and len(content) < _LARGEST:
                if not (more := answer.read1(1 << 16)):
                    return bytes(content)
                if time.monotonic() > deadline:
                    break
                content += more
        return None
