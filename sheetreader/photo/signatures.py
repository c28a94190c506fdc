"""Tells what a file is by its first bytes."""

import re

HEAD_BYTES = 1024
READABLE = frozenset("jpg png tif webp avif heic bmp pdf".split())
ENDINGS = frozenset(".jpg .jpeg .jpe .jfif .mpo .png .heic .heif .hif .webp .avif .tif .tiff .bmp .pdf".split())
RAW_ENDINGS = (".dng", ".nef", ".arw", ".pef", ".srw")  # these start as a TIFF does, whose picture is a thumbnail

# The first match counts. A kind that is not READABLE has its name in the texts, as `kind.NAME`.
_SIGNATURES = {
    rb"\xff\xd8\xff": "jpg",
    rb"\x89PNG": "png",
    rb"II\*\x00....CR|IIRO|IIU\x00|FUJIFILMCCD|....ftypcrx": "raw",
    rb"II[*+]\x00|MM\x00[*+]": "tif",
    rb"RIFF....WEBP": "webp",
    rb"....ftypavi[fs]": "avif",
    rb"....ftyp(?:he[iv].|m[is]f1)": "heic",
    rb"BM....\x00\x00": "bmp",
    rb"PK\x03\x04.{26}(?:\[Content_Types\]|_rels/|docProps/|word/|xl/|ppt/|mimetype)": "office",
    rb"\xd0\xcf\x11\xe0|\{\\rtf": "office",
    rb"PK\x03\x04|PK\x05\x06": "zip",
    rb"Rar!\x1a": "rar",
    rb"7z\xbc\xaf": "7z",
    rb"\x1f\x8b\x08|BZh[1-9]|\xfd7zXZ|.{257}ustar": "tar",
    rb".{0,1000}?%PDF-": "pdf",
    rb"GIF8[79]a": "gif",
    rb"\xff\x0a|\x00\x00\x00\x0cJXL ": "jxl",
    rb"\x00\x00\x00\x0cjP  |\xff\x4f\xff\x51": "jp2",
    rb"8BPS": "psd",
    rb"AT&TFORM": "djvu",
    rb"ID3[\x02-\x04]|OggS|fLaC|RIFF....WAVE|....ftypM4A": "sound",
    rb"....(?:ftyp|moov|mdat)|RIFF....AVI |\x1a\x45\xdf\xa3|\x00\x00\x01\xba": "video",
    rb"L\x00\x00\x00\x01\x14\x02\x00|\[InternetShortcut\]|book\x00\x00\x00\x00mark": "shortcut",
    rb"(?i:.{0,200}?<(?:!doctype html|html))": "html",
    rb".{0,500}?<svg": "svg",
    rb"\xff\xfe|\xfe\xff|[^\x00-\x08\x0e-\x1f]+\Z": "text",
}


def kind_by_head(head: bytes) -> str | None:
    """A readable format's usual ending, or another kind's name; None if it is not known."""
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    return None
