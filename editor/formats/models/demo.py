"""What the mesh tab shows when nothing is loaded."""

from dataclasses import replace

from editor.core.folders import resource
from editor.formats.models import read_model
from editor.scene.scene import Scene, SceneObject, side_by_side
from editor.scene.style import MeshStyle


def demo_scene() -> Scene:
    """A rim cannot trace a cube's hard edges, so the plain shapes take an outline."""
    cube, robot, sphere = (
        read_model(resource("demo", f"{name}.glb")) for name in ("Cube", "Robot", "Sphere")
    )
    outlined = MeshStyle(highlight="outline")
    character = SceneObject(robot, replace(outlined, highlight="rim"), clip=0)
    return side_by_side([SceneObject(cube, outlined), character, SceneObject(sphere, outlined)])
