"""The peer of a folder export: Pillow and OpenCV on a process pool.

Usage: folder_script.py SOURCE OUTPUT pixel|smooth WIDTH
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

source, output, method, width = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], int(sys.argv[4])
steps = np.arange(-width, width + 1)
disc = (steps[:, None] ** 2 + steps**2 <= width**2).astype(np.uint8)


def outline(path):
    with Image.open(path) as image:
        profile, pixels = image.info.get("icc_profile"), np.asarray(image.convert("RGBA"))
    pixels = cv2.copyMakeBorder(pixels, width, width, width, width, cv2.BORDER_CONSTANT)
    solid = cv2.threshold(pixels[..., 3], 127, 255, cv2.THRESH_BINARY)[1]
    stroke = np.zeros_like(pixels)
    if method == "pixel":
        stroke[..., 3] = cv2.dilate(solid, disc) - solid
    else:
        distance = cv2.distanceTransform(~solid, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        stroke[..., 3] = np.clip(width + 1 - distance, 0, 1) * 255
    target = output / path.relative_to(source)
    target.parent.mkdir(parents=True, exist_ok=True)
    result = Image.alpha_composite(Image.fromarray(stroke), Image.fromarray(pixels))
    result.save(target, icc_profile=profile)


if __name__ == "__main__":
    paths = sorted(source.rglob("*.png"))
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        list(pool.map(outline, paths, chunksize=max(1, min(16, len(paths) // 32))))
