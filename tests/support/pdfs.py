"""PDF files, written object by object."""

import hashlib
import zlib

_PADDING = bytes.fromhex("28BF4E5E4E758A4164004E56FFFA01082E2E00B6D0683E802F0CA9FE6453697A")
_ID = bytes(range(16))


def pdf(objects, password=None):
    """Objects count from 1, the catalogue. A stream is (entries, content)."""
    key, trailer = _encryption(password) if password is not None else (None, "")
    content, offsets = bytearray(b"%PDF-1.7\n"), []
    for number, one in enumerate(objects, 1):
        offsets.append(len(content))
        entries, stream = (one, None) if isinstance(one, str) else one
        if stream is None:
            content += f"{number} 0 obj <<{entries}>> endobj\n".encode()
            continue
        if key:
            stream = _rc4(_md5(key + number.to_bytes(5, "little"))[:10], stream)
        content += f"{number} 0 obj <<{entries} /Length {len(stream)}>> stream\n".encode()
        content += stream + b"\nendstream endobj\n"
    rows = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    size = len(objects) + 1
    end = (
        f"xref\n0 {size}\n0000000000 65535 f \n{rows}"
        f"trailer <</Size {size} /Root 1 0 R {trailer}>>\nstartxref\n{len(content)}\n%%EOF\n"
    )
    return bytes(content) + end.encode()


def grey(image):
    entries = f"/Subtype /Image /Width {image.width} /Height {image.height} /BitsPerComponent 8"
    return f"{entries} /ColorSpace /DeviceGray /Filter /FlateDecode", zlib.compress(image.tobytes())


def scan_objects(images, dpi=150, page="", drawn=""):
    """A page for each grey image. Page n is object 3n, its content 3n + 1, its image 3n + 2."""
    kids = " ".join(f"{3 * number} 0 R" for number in range(1, len(images) + 1))
    objects = ["/Type /Catalog /Pages 2 0 R", f"/Type /Pages /Count {len(images)} /Kids [{kids}]"]
    for number, image in enumerate(images, 1):
        width, height = (f"{side * 72 / dpi:.2f}" for side in image.size)
        objects += [
            f"/Type /Page /Parent 2 0 R /MediaBox [0 0 {width} {height}] {page} /Contents "
            f"{3 * number + 1} 0 R /Resources <</XObject <</Scan {3 * number + 2} 0 R>> >>",
            ("", f"q {width} 0 0 {height} 0 0 cm /Scan Do Q {drawn}".encode()),
            grey(image),
        ]
    return objects


def scans(images, password=None, **options):
    return pdf(scan_objects(images, **options), password)


def _encryption(password):
    """Revision 2 of the standard security handler: the file's key, and the trailer's entries."""
    user, permissions = (password.encode() + _PADDING)[:32], -64
    owner = _rc4(_md5((b"owner" + _PADDING)[:32])[:5], user)
    key = _md5(user + owner + permissions.to_bytes(4, "little", signed=True) + _ID)[:5]
    return key, (
        f"/ID [<{_ID.hex()}> <{_ID.hex()}>] /Encrypt <</Filter /Standard /V 1 /R 2 "
        f"/P {permissions} /O <{owner.hex()}> /U <{_rc4(key, _PADDING).hex()}> >>"
    )


def _md5(content):
    return hashlib.md5(content, usedforsecurity=False).digest()


def _rc4(key, content):
    state, j = list(range(256)), 0
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) % 256
        state[i], state[j] = state[j], state[i]
    out, j = bytearray(), 0
    for place, byte in enumerate(content, 1):
        i = place % 256
        j = (j + state[i]) % 256
        state[i], state[j] = state[j], state[i]
        out.append(byte ^ state[(state[i] + state[j]) % 256])
    return bytes(out)
