"""The least that any folder export in numpy costs: importing it, and copying the files.

Usage: folder_copy.py SOURCE OUTPUT
"""

import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"
__import__("numpy")

source, output = sys.argv[1:]
folders, workers = sorted(os.listdir(source)), len(os.sched_getaffinity(0))
for worker in range(workers):
    if not os.fork():
        for folder in folders[worker::workers]:
            os.makedirs(f"{output}/{folder}")
            for entry in os.scandir(f"{source}/{folder}"):
                with open(entry, "rb") as old, open(f"{output}/{folder}/part", "wb") as new:
                    new.write(old.read())
                os.replace(new.name, f"{output}/{folder}/{entry.name}")
        os._exit(0)
for _ in range(workers):
    assert not os.wait()[1]
os._exit(0)
