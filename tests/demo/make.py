"""Makes the models in resources/demo: `python -m tests.demo.make`."""

from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from editor.core.folders import resource
from tests.demo import robot
from tests.demo.patches import ATLAS, Patch, blob
from tests.gltf import Gltf


def solid(name, color, positions, normals, uvs, triangles, **node):
    file = Gltf()
    pbr = {"baseColorFactor": [*color, 1], "metallicFactor": 0}
    material = file.add("materials", name=name, pbrMetallicRoughness=pbr)
    attributes = {"POSITION": positions, "NORMAL": normals, "TEXCOORD_0": uvs}
    mesh = file.mesh(attributes, triangles.astype(np.uint16).ravel(), material=material)
    file.add("scenes", nodes=[file.add("nodes", name=name, mesh=mesh, **node)])
    return file


def cube():
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    positions, normals = [], []
    for axis, sign in product(range(3), (1, -1)):
        normal = np.eye(3)[axis] * sign
        up = np.eye(3)[2 if axis == 1 else 1]
        positions += list((square @ [np.cross(up, normal), up] + normal) * 0.5)
        normals += [normal] * 4
    uvs = np.tile(square * (0.5, -0.5) + 0.5, (6, 1))
    triangles = np.arange(6)[:, None] * 4 + [0, 1, 2, 0, 2, 3]
    place = {"translation": [0, 0.5, 0], "rotation": quaternion((0, -20, 0)).tolist()}
    return solid("Cube", (0.55, 0.13, 0.08), positions, normals, uvs, triangles, **place)


def sphere():
    ball = Patch(blob((0, 0.6, 0), 0.6), None, (-8, -8, ATLAS + 16, ATLAS + 16), (64, 32), ())
    positions, normals, uvs, _, triangles = ball.mesh()
    return solid("Sphere", (0.04, 0.3, 0.25), positions, normals, uvs, triangles)


def character():
    file, names = Gltf(), list(robot.BONES)
    places = {name: np.array(place, float) for name, (_, place) in robot.BONES.items()}
    for name, (parent, _) in robot.BONES.items():
        file.add("nodes", name=name, translation=(places[name] - places.get(parent, 0)).tolist())
        if parent:
            file.root["nodes"][names.index(parent)].setdefault("children", []).append(
                names.index(name)
            )
    binds = np.tile(np.eye(4), (len(names), 1, 1))
    binds[:, 3, :3] = -np.array(list(places.values()))
    skin = file.add(
        "skins", joints=list(range(len(names))), inverseBindMatrices=file.accessor(binds)
    )
    body = file.add("nodes", name="Body", mesh=skinned_mesh(file, names), skin=skin)
    file.add("scenes", nodes=[0, body])
    for name, (motion, seconds) in robot.CLIPS.items():
        times = np.linspace(0, seconds, round(seconds * 30) + 1)
        moments = [motion(2 * np.pi * time / seconds) for time in times]
        channels = {
            (names.index(bone), "rotation"): [quaternion(turns[bone]) for turns, _ in moments]
            for bone in moments[0][0]
        }
        bobbing = "hips" if name == "Walk" else "chest"
        rest = np.array(file.root["nodes"][names.index(bobbing)]["translation"])
        channels[names.index(bobbing), "translation"] = [
            rest + np.array([0, y, 0]) for _, y in moments
        ]
        file.animation(name, times, channels)
    return file


def skinned_mesh(file, names):
    colors = np.full((ATLAS, ATLAS, 4), 128, np.uint8)
    bumps = np.full((ATLAS, ATLAS, 3), (128, 128, 255), np.uint8)
    columns, faces, count = [], [], 0
    for patch in robot.patches():
        patch.draw(colors, bumps)
        positions, normals, uvs, v, triangles = patch.mesh()
        joints, weights = np.zeros((len(v), 4), np.uint8), np.zeros((len(v), 4))
        joints[:, :2] = names.index(patch.bones[0]), names.index(patch.bones[-1])
        share = np.clip((v - 0.2) / 0.6, 0, 1) * (len(patch.bones) > 1)
        weights[:, 1] = share * share * (3 - 2 * share)
        weights[:, 0] = 1 - weights[:, 1]
        columns.append((positions, normals, uvs, joints * (weights > 0), weights))
        faces.append(triangles + count)
        count += len(v)
    material = file.add(
        "materials",
        name="Robot",
        pbrMetallicRoughness={"baseColorTexture": file.texture(colors), "metallicFactor": 0},
        normalTexture=file.texture(bumps),
    )
    keys = "POSITION", "NORMAL", "TEXCOORD_0", "JOINTS_0", "WEIGHTS_0"
    attributes = dict(zip(keys, map(np.concatenate, zip(*columns, strict=True)), strict=True))
    return file.mesh(attributes, np.concatenate(faces).astype(np.uint16).ravel(), material=material)


def quaternion(degrees):
    return Rotation.from_euler("xzy", np.take(degrees, [0, 2, 1]), degrees=True).as_quat()


if __name__ == "__main__":
    for name, make in {"Cube": cube, "Sphere": sphere, "Robot": character}.items():
        make().save(resource("demo", f"{name}.glb"))
