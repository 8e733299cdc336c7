"""Meshes, skins, clips, the camera, picking and the mesh style."""
