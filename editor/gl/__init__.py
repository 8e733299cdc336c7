"""Draws a scene into any OpenGL context. The only package that imports the GL binding."""
