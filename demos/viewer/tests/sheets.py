"""Draws atlas frames and LDtk levels with Pillow, straight from their JSON, on black.

Usage: sheets.py (atlases | ldtk) CORPUS OUT. Picture n is OUT/n.png, and line n of the output is
its file and the name of its frame or level.
"""

import json
import random
import sys
from pathlib import Path

from PIL import Image, ImageOps


def read(path):
    return json.loads(path.read_text(encoding="utf-8-sig"))


def cut(sheet, x, y, w, h):
    return sheet.crop((x, y, x + w, y + h))


def lay(canvas, picture, x, y, alpha=1):
    mask = picture.getchannel("A").point(lambda a: round(a * alpha))
    canvas.paste(picture.convert("RGB"), (x, y), mask)


def frames(path):
    atlas = read(path)
    sheet = Image.open(path.parent / atlas["meta"].get("image", path.stem + ".png")).convert("RGBA")
    listed = atlas["frames"]
    named = listed.items() if isinstance(listed, dict) else [(it["filename"], it) for it in listed]
    for name, frame in named:
        x, y, w, h = (frame["frame"][key] for key in "xywh")
        if frame["rotated"]:
            kept = cut(sheet, x, y, h, w).transpose(Image.Transpose.ROTATE_90)
        else:
            kept = cut(sheet, x, y, w, h)
        canvas = Image.new("RGB", (frame["sourceSize"]["w"], frame["sourceSize"]["h"]))
        lay(canvas, kept, frame["spriteSourceSize"]["x"], frame["spriteSourceSize"]["y"])
        yield name, canvas


def levels(path):
    project = read(path)
    defs = {it["uid"]: it for kind in ("layers", "tilesets") for it in project["defs"][kind]}
    for level in project["levels"]:
        if level.get("externalRelPath"):
            level = read(path.parent / level["externalRelPath"])
        canvas = Image.new("RGB", (level["pxWid"], level["pxHei"]), level["__bgColor"])
        for layer in reversed(level["layerInstances"]):
            if layer["visible"]:
                draw_layer(canvas, layer, defs, path.parent)
        yield level["identifier"], canvas


def draw_layer(canvas, layer, defs, folder):
    left, top, grid = layer["__pxTotalOffsetX"], layer["__pxTotalOffsetY"], layer["__gridSize"]
    tileset = defs.get(layer["__tilesetDefUid"])
    if not tileset:
        colors = {it["value"]: it["color"] for it in defs[layer["layerDefUid"]]["intGridValues"]}
        for place, value in enumerate(layer["intGridCsv"]):
            if value:
                row, column = divmod(place, layer["__cWid"])
                cell = Image.new("RGBA", (grid, grid), colors[value])
                lay(canvas, cell, left + column * grid, top + row * grid, layer["__opacity"])
        return
    sheet = Image.open(folder / tileset["relPath"]).convert("RGBA")
    side, padding = tileset["tileGridSize"], tileset["padding"]
    for tile in layer["gridTiles"] + layer["autoLayerTiles"]:
        # By its number, where the loader goes by its corner.
        row, column = divmod(tile["t"], tileset["__cWid"])
        step = side + tileset["spacing"]
        picture = cut(sheet, padding + column * step, padding + row * step, side, side)
        picture = ImageOps.mirror(picture) if tile["f"] & 1 else picture
        picture = ImageOps.flip(picture) if tile["f"] & 2 else picture
        x, y = tile["px"]
        lay(canvas, picture, left + x, top + y, tile["a"] * layer["__opacity"])


def jumble(folder):
    """A project with what the editor's samples lack: gaps between tiles, offsets, and piles of
    flipped, translucent and off-grid tiles that cross chunks."""
    rng = random.Random(1)
    Image.frombytes("RGB", (40, 20), rng.randbytes(40 * 20 * 3)).save(folder / "noise.png")

    def tile():
        number = rng.randrange(8)
        return {
            "px": [rng.randrange(28, 36) * 8 + rng.choice([0, 0, 0, -4, 3]) for _ in "xy"],
            "src": [1 + number % 4 * 10, 1 + number // 4 * 10],
            "t": number, "f": rng.randrange(4), "a": rng.choice([1, 1, 1, 0.5]),
        }

    def layer(offset, opacity, visible=True):
        return {
            "__identifier": f"At_{offset}", "__type": "AutoLayer", "__gridSize": 8,
            "__pxTotalOffsetX": offset, "__pxTotalOffsetY": -offset, "__opacity": opacity,
            "__tilesetDefUid": 2, "layerDefUid": 1, "visible": visible,
            "gridTiles": [], "autoLayerTiles": [tile() for _ in range(80)],
        }

    tileset = {
        "identifier": "Noise", "uid": 2, "relPath": "noise.png", "pxWid": 40, "pxHei": 20,
        "tileGridSize": 8, "spacing": 2, "padding": 1, "__cWid": 4,
    }
    level = {
        "identifier": "Jumble", "iid": "1", "pxWid": 300, "pxHei": 310, "__bgColor": "#204060",
        "layerInstances": [layer(1, 1, visible=False), layer(5, 0.6), layer(0, 1)],
    }
    defs = {"layers": [{"uid": 1}], "tilesets": [tileset]}
    path = folder / "jumble.ldtk"
    path.write_text(json.dumps({"jsonVersion": "1.5.3", "defs": defs, "levels": [level]}))
    return path


kind, corpus, out = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
if kind == "atlases":
    draw, files = frames, sorted(corpus.glob("atlases/**/*.json"))
else:
    draw, files = levels, sorted(corpus.glob("tilemaps/**/*.ldtk")) + [jumble(out)]
pictures = ((path, *drawn) for path in files for drawn in draw(path))
for number, (path, name, picture) in enumerate(pictures):
    picture.save(out / f"{number}.png")
    print(json.dumps([str(path), name]))
