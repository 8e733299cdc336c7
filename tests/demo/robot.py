"""The demo's character: its skeleton, shapes, paint and clips."""

import numpy as np

from tests.demo.patches import Patch, blob, hose

SHELL, TRIM, PALE = "#4560b4e0", "#d9532fb0", "#bcc6d2a0"
RUBBER, GLASS, GLOW = "#39425440", "#111826ff", "#9ff6ffff"
SIDES = {"left": 1, "right": -1}

BONES = {
    "hips": (None, (0, 0.62, 0)),
    "chest": ("hips", (0, 0.78, 0)),
    "head": ("chest", (0, 1.2, 0)),
    "antenna": ("head", (0, 1.9, 0)),
}
for side, x in SIDES.items():
    BONES |= {
        f"{side} arm": ("chest", (0.3 * x, 1.05, 0)),
        f"{side} forearm": (f"{side} arm", (0.48 * x, 0.88, 0)),
        f"{side} thigh": ("hips", (0.16 * x, 0.6, 0)),
        f"{side} shin": (f"{side} thigh", (0.18 * x, 0.39, 0)),
        f"{side} foot": (f"{side} shin", (0.19 * x, 0.16, 0)),
    }


def head(canvas):
    canvas.fill(SHELL)
    canvas.fill("#27366ca0", np.abs(canvas.z + 0.06) - 0.008, lift=-0.008)
    canvas.fill(PALE, canvas.box((0, 1.55), (0.4, 0.255), 0.19), lift=0.012)
    canvas.fill(GLASS, canvas.box((0, 1.55), (0.362, 0.217), 0.155), lift=-0.016)
    canvas.fill(GLOW, canvas.box((0.165, 1.585), (0.05, 0.085), 0.05, mirrored=True))
    smile = np.abs(canvas.disc((0, 1.53), 0.105)) - 0.013
    canvas.fill(GLOW, np.maximum(smile, canvas.y - 1.46))
    canvas.fill("#ff8f7aff", canvas.box((0.26, 1.455), (0.04, 0.016), 0.016, mirrored=True))
    for y in 1.45, 1.54, 1.63:
        canvas.fill(RUBBER, canvas.box((0, y), (0.2, 0.018), 0.018, side=-1), lift=-0.012)


def body(canvas):
    canvas.fill(SHELL)
    canvas.fill(RUBBER, canvas.y - 0.64, lift=-0.008)
    canvas.fill(TRIM, np.abs(canvas.y - 0.665) - 0.03, lift=0.012)
    canvas.fill(PALE, canvas.box((0, 0.93), (0.2, 0.15), 0.07), lift=0.012)
    canvas.fill(GLASS, canvas.disc((0, 0.93), 0.095), lift=-0.012)
    canvas.fill(GLOW, canvas.disc((0, 0.93), 0.062), lift=0.012)
    for y in 0.84, 1.02:
        canvas.fill("#8794a0ff", canvas.disc((0.152, y), 0.015, mirrored=True), lift=0.008)
    canvas.fill(TRIM, canvas.box((0, 0.93), (0.18, 0.14), 0.05, side=-1), lift=0.014)
    canvas.fill(RUBBER, canvas.box((0.07, 0.93), (0.018, 0.085), 0.018, -1, True), lift=-0.012)


def ribs(canvas):
    canvas.fill("#56627a90")
    canvas.height += 0.008 * np.abs(np.sin(canvas.v * np.pi * 9))


def boot(canvas):
    canvas.fill(TRIM)
    canvas.fill(PALE, 0.19 - canvas.z, lift=0.008)
    canvas.fill(RUBBER, canvas.y - 0.05, lift=0.01)


def plain(color):
    return lambda canvas: canvas.fill(color)


def patches():
    ribbed, trim, pale = (768, 448, 256, 320), (0, 768, 64, 64), (64, 768, 64, 64)
    skull, torso = (
        blob((0, 1.56, 0), (0.52, 0.39, 0.42), 3),
        blob((0, 0.86, 0), (0.35, 0.34, 0.29), 2.6),
    )
    stalk = hose((0, 2.14, 0), (0, 2.02, 0), (0, 1.9, 0), 0.02)
    yield Patch(skull, head, (0, 0, 1024, 448), (48, 28), ("head",))
    yield Patch(torso, body, (0, 448, 768, 320), (36, 20), ("chest",))
    yield Patch(stalk, plain(PALE), pale, (8, 4), ("antenna", "head"))
    yield Patch(blob((0, 2.17, 0), 0.07), plain(TRIM), trim, (16, 10), ("antenna",))
    for side, x in SIDES.items():
        arm, forearm, thigh, shin, foot = (
            f"{side} {bone}" for bone in ("arm", "forearm", "thigh", "shin", "foot")
        )
        sleeve = hose((0.3 * x, 1.05, 0), (0.48 * x, 0.88, 0), (0.56 * x, 0.66, 0), 0.062)
        leg = hose((0.16 * x, 0.62, 0), (0.18 * x, 0.39, 0), (0.19 * x, 0.14, 0), 0.075)
        ear = blob((0.52 * x, 1.54, 0), (0.07, 0.15, 0.15), 2.4)
        shoe = blob((0.2 * x, 0.11, 0.06), (0.14, 0.11, 0.22), 2.8)
        thumb = blob((0.53 * x, 0.63, 0.11), (0.045, 0.05, 0.06))
        yield Patch(ear, plain(TRIM), trim, (24, 16), ("head",))
        yield Patch(blob((0.33 * x, 1.04, 0), 0.105), plain(TRIM), trim, (18, 12), (arm,))
        yield Patch(sleeve, ribs, ribbed, (14, 12), (arm, forearm))
        yield Patch(
            blob((0.57 * x, 0.59, 0), (0.1, 0.125, 0.115)), plain(PALE), pale, (18, 12), (forearm,)
        )
        yield Patch(thumb, plain(PALE), pale, (10, 8), (forearm,))
        yield Patch(leg, ribs, ribbed, (14, 12), (thigh, shin))
        yield Patch(shoe, boot, (256, 768, 512, 256), (28, 16), (foot,))


def idle(phase):
    """Each bone's turn about x, y and z in degrees, and how far the hips rise."""
    sway, breath = np.sin(phase), np.sin(2 * phase)
    turns = {"chest": (0, 4 * sway, 0), "head": (2 * breath, 10 * sway, 3 * sway)}
    turns["antenna"] = (0, 0, -12 * np.cos(phase))
    for side, x in SIDES.items():
        turns[f"{side} arm"] = (3 * breath, 0, x * (2 + 3 * breath))
        turns[f"{side} forearm"] = (-14 - 5 * breath, 0, 0)
    return turns, 0.012 * breath


def wave(phase):
    turns, rise = idle(phase)
    turns["chest"] = (0, 6, -5 + np.sin(phase))
    turns["head"] = (-2, 3 * np.sin(phase), -7 + 3 * np.sin(phase))
    turns["right arm"] = (0, 22, -48 + 5 * np.sin(3 * phase))
    turns["right forearm"] = (0, 0, -62 + 24 * np.sin(3 * phase - 0.6))
    return turns, rise


def walk(phase):
    turns = {"chest": (4, 8 * np.sin(phase), 0), "head": (-2, -6 * np.sin(phase), 0)}
    turns["antenna"] = (-8 + 14 * np.sin(2 * phase), 0, 0)
    for side, x in SIDES.items():
        swing, knee = x * np.sin(phase), 55 * max(x * np.cos(phase), 0) ** 2
        thigh = -30 * swing - 0.45 * knee
        turns[f"{side} thigh"], turns[f"{side} shin"] = (thigh, 0, 0), (knee, 0, 0)
        turns[f"{side} foot"] = (-thigh - 0.8 * knee, 0, 0)
        turns[f"{side} arm"] = (32 * swing, 0, 0)
        turns[f"{side} forearm"] = (-28 + 14 * swing, 0, 0)
    return turns, 0.44 * (np.cos(np.radians(30 * np.sin(phase))) - 1)


CLIPS = {"Wave": (wave, 2.4), "Walk": (walk, 1.0), "Idle": (idle, 4.0)}
