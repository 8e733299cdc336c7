"""The 3D view: drawing, the camera and the pointer."""
