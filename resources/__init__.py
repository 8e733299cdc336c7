"""Shaders, presets, icons, samples and the demo scene; installed as `editor.resources`."""
