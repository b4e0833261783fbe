"""Samples and galleries as bytes: a checksum, a JSON header, then the raw arrays. No pickle."""

import json
import math
import struct
import zlib
from functools import reduce
from typing import Any

import numpy as np

from vision.faces import View
from vision.methods.base import Array, Gallery, Method, Sample

FORMAT_VERSION = 1
PREFIX = struct.Struct("<II")  # the CRC-32 of the header and arrays, and the header's length
ALIGNMENT = 16  # so that the arrays can be used where they lie


class StoredFormatError(ValueError):
    """The bytes are damaged, or another method or version made them. Rebuild them from the crops."""


def pack_sample(method: Method, sample: Sample) -> bytes:
    facts = {"yaw": float(sample.yaw), "view": sample.view, "quality": float(sample.quality)}
    return _pack(_maker(method, "sample"), facts, [sample.feature])


def unpack_sample(method: Method, data: bytes | memoryview) -> Sample:
    facts, [feature] = _unpack(_maker(method, "sample"), data)
    return Sample(feature, facts["yaw"], View(facts["view"]), facts["quality"])


def pack_gallery(method: Method, gallery: Gallery) -> bytes:
    return _pack(_maker(method, "gallery"), list(gallery.arrays), [gallery.people, *gallery.arrays.values()])


def unpack_gallery(method: Method, data: bytes | memoryview) -> Gallery:
    names, [people, *arrays] = _unpack(_maker(method, "gallery"), data)
    return Gallery(people, dict(zip(names, arrays, strict=True)))


def _maker(method: Method, kind: str) -> str:
    return f"{kind} {FORMAT_VERSION} of {method.name} {method.feature_format}"


def _pack(maker: str, facts: Any, arrays: list[Array]) -> bytes:
    layouts = [(array.dtype.str, array.shape) for array in arrays]
    header = json.dumps([maker, facts, layouts]).encode()
    header += b" " * (-(PREFIX.size + len(header)) % ALIGNMENT)
    parts: list[bytes | memoryview] = [header]
    for array in arrays:
        parts += [array.ravel().view(np.uint8).data, bytes(-array.nbytes % ALIGNMENT)]
    checksum = reduce(lambda so_far, part: zlib.crc32(part, so_far), parts, 0)
    return b"".join([PREFIX.pack(checksum, len(header)), *parts])


def _unpack(maker: str, data: bytes | memoryview) -> tuple[Any, list[Array]]:
    body = memoryview(data)[PREFIX.size :]
    try:
        checksum, offset = PREFIX.unpack_from(data)
        if zlib.crc32(body) != checksum:
            raise ValueError("the checksum differs")
        made_by, facts, layouts = json.loads(bytes(body[:offset]))
        if made_by != maker:
            raise ValueError(f"it is a {made_by}")
        arrays = []
        for dtype, shape in layouts:
            array = np.frombuffer(body, dtype, math.prod(shape), offset).reshape(shape)
            arrays.append(array)
            offset += array.nbytes + -array.nbytes % ALIGNMENT
    except (ValueError, struct.error) as error:
        raise StoredFormatError(f"Cannot read the stored {maker}: {error}") from error
    return facts, arrays
