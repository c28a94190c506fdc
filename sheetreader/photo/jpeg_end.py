"""Tells a JPEG that lacks only its end marker, as some cameras and messengers leave it, from one that is cut off."""

import re
import zlib

from sheetreader.photo.formats import open_image
from sheetreader.photo.sources import InMemory, Source

END = b"\xff\xd9"
KEPT_ZEROS = 8  # bytes; a longer run at the end is the unwritten part of an interrupted copy
COMPARED_SIZE = (1000, 1000)  # pixels, at least
_NOISE = bytes(range(0xFF))
_NOISY_TAIL = _NOISE + b"".join(bytes((0xFF, restart)) + _NOISE for restart in range(0xD0, 0xD8))
_SCAN_OF_ONE_COLOUR = re.compile(rb"\xff\xda\x00\x08\x01(.)...(.)", re.DOTALL)  # the colour, and the bits that it holds


def _lacks_a_scan(data: bytes) -> bool:
    """A progressive JPEG that ends between two scans decodes, but without the lowest bits of some colour."""
    last_scans = dict(_SCAN_OF_ONE_COLOUR.findall(data))
    return any(bits[0] & 0x0F for bits in last_scans.values())


def _checksum(data: bytes) -> int:
    with open_image(InMemory(data)) as image:
        image.draft(None, COMPARED_SIZE)
        return zlib.crc32(image.tobytes())


def with_end_marker(source: Source) -> InMemory | None:
    """The file with its marker added, or None if some of the picture is missing too.

    Given a marker, the decoder makes up whatever is missing. So it is also given noise before the marker: a picture
    that is all there takes no notice.
    """
    with source.open("rb") as file:
        data = file.read()
    data = data[: len(data.rstrip(b"\0")) + KEPT_ZEROS]
    if data.endswith(b"\xff"):  # half of the marker, or of an escaped byte
        data += b"\0"
    if _lacks_a_scan(data):
        return None
    return InMemory(data + END) if _checksum(data + END) == _checksum(data + _NOISY_TAIL + END) else None
