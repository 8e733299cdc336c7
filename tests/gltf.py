"""Writes small glTF files, for tests and for the demo scene."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
QUAD = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)
QUAD_UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], float)
QUAD_INDICES = np.array([0, 1, 2, 0, 2, 3], np.uint16)


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "PNG", optimize=True)
    return file.getvalue()


class Gltf:
    def __init__(self):
        self.root = {"asset": {"version": "2.0"}}
        self.data = b""

    def add(self, kind, **item):
        self.root.setdefault(kind, []).append(item)
        return len(self.root[kind]) - 1

    def view(self, data, **more):
        start = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def accessor(self, values, **more):
        """Arrays of glTF's integer types are stored as they are, all else as floats."""
        values = np.asarray(values)
        values = values if values.dtype.name in TYPES else values.astype("<f4")
        values = values.reshape(len(values), -1)
        return self.add(
            "accessors",
            bufferView=self.view(values.tobytes()),
            componentType=TYPES.get(values.dtype.name, 5126),
            count=len(values),
            type=SHAPES[values.shape[1]],
            min=values.min(axis=0).tolist(),
            max=values.max(axis=0).tolist(),
            **more,
        )

    def texture(self, pixels, **more):
        image = self.add("images", bufferView=self.view(png(pixels)), mimeType="image/png")
        return {"index": self.add("textures", source=image, **more)}

    def mesh(self, attributes, indices=None, **primitive):
        """An attribute is an array, or an accessor's index."""
        primitive["attributes"] = {
            name: values if isinstance(values, int) else self.accessor(values)
            for name, values in attributes.items()
        }
        if indices is not None:
            primitive["indices"] = self.accessor(indices)
        return self.add("meshes", primitives=[primitive])

    def quad(self, attributes=None, **primitive):
        attributes = {"POSITION": QUAD, "TEXCOORD_0": QUAD_UVS, **(attributes or {})}
        return self.mesh(attributes, QUAD_INDICES, **primitive)

    def animation(self, name, times, channels, interpolation="LINEAR"):
        """`channels` maps (node, path) to values."""
        shared = {"input": self.accessor(times), "interpolation": interpolation}
        self.add(
            "animations",
            name=name,
            samplers=[{**shared, "output": self.accessor(each)} for each in channels.values()],
            channels=[
                {"sampler": index, "target": {"node": node, "path": path}}
                for index, (node, path) in enumerate(channels)
            ],
        )

    def save(self, path):
        buffer = {"byteLength": len(self.data)}
        if path.suffix.lower() == ".gltf":
            buffer["uri"] = "data:;base64," + base64.b64encode(self.data).decode()
            path.write_text(json.dumps({"buffers": [buffer], **self.root}))
            return path
        text = json.dumps({"buffers": [buffer], **self.root}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
        return path
