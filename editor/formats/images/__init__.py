"""Stills, animations and layered documents.

`table` lists the formats. `reading` recognises a file and calls its codec, `writing` picks the
files of an export, and `sequences` joins numbered files. `normal_maps` writes a bake's.

Each codec is named for its format, and is imported on first use. They share `samples` (stored
samples as RGBA), `indexed` (palettes), `animation`, `layers`, `profiles`, `exif`, `pillow` and
`pillow_internals`.

`layered` is what writing Aseprite and Photoshop files has in common, and `regeneration` what lets
those files be outlined again.
"""
