"""reference.py IMAGES OUT: decodes every image under IMAGES with Pillow.

Line N of the output is [path, format, [width, height]], and the file OUT/N holds that image as
upright, premultiplied RGBA. Where Pillow 9 falls short, the format's specification fills in.
"""

import io
import json
import struct
import sys
from pathlib import Path

from PIL import Image, ImageOps


def qoi(data):
    """Pillow reads QOI only from 9.5."""
    size = struct.unpack(">II", data[4:12])
    stream, seen, texel, out = iter(data[14:]), [(0, 0, 0, 0)] * 64, (0, 0, 0, 255), bytearray()
    while len(out) < size[0] * size[1] * 4:
        code, (r, g, b, a), run = next(stream), texel, 1
        if code >= 0xFE:
            r, g, b = next(stream), next(stream), next(stream)
            a = next(stream) if code == 0xFF else a
        elif code >= 0xC0:
            run = code - 0xBF
        elif code >= 0x80:
            green, rest = code - 0xA0, next(stream)
            r, g, b = r + green + (rest >> 4) - 8, g + green, b + green + (rest & 15) - 8
        elif code >= 0x40:
            r, g, b = r + (code >> 4 & 3) - 2, g + (code >> 2 & 3) - 2, b + (code & 3) - 2
        else:
            r, g, b, a = seen[code]
        texel = seen[(r * 3 + g * 5 + b * 7 + a * 11) % 64] = (r % 256, g % 256, b % 256, a)
        out += bytes(texel) * run
    return Image.frombytes("RGBA", size, bytes(out))


def keyed_png(image, depth):
    """`convert` clips 16-bit grey, and does not scale the transparent colour to 8 bits."""
    key = image.info.get("transparency")
    if image.mode.startswith("I"):
        texels = [(v >> 8,) * 3 + (0 if v == key else 255,) for v in image.getdata()]
        image = Image.new("RGBA", image.size)
        image.putdata(texels)
    elif key is not None and image.mode == "L":
        image.info["transparency"] = key * 255 // (2**depth - 1)
    elif key is not None and image.mode == "RGB" and depth == 16:
        image.info["transparency"] = tuple(v >> 8 for v in key)
    return image


def decode(path):
    data = path.read_bytes()
    if data.startswith(b"qoif"):
        image, twin = qoi(data), path.with_suffix(".png")
        assert not twin.exists() or image.tobytes() == decode(twin)[1].tobytes(), path
        return "QOI", image
    if data.startswith(b"BM") and data[14] == 56 and data[66:70] == bytes(4):
        # Pillow 9 refuses this header. With no alpha it is the usual one, followed by its masks.
        data = data[:14] + bytes([40]) + data[15:]
    file = Image.open(io.BytesIO(data))
    image = ImageOps.exif_transpose(file)
    if file.format == "PNG":
        image = keyed_png(image, depth=data[24])
    return file.format, image.convert("RGBA")


images, out = map(Path, sys.argv[1:])
paths = sorted(path for path in images.rglob("*") if path.is_file() and "LICENSE" not in path.name)
for index, path in enumerate(paths):
    format_name, image = decode(path)
    (out / str(index)).write_bytes(image.convert("RGBa").tobytes())
    print(json.dumps([str(path), format_name, image.size]))
