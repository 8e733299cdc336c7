"""Prints the benchmarks as Markdown tables: all of them, or the topics named."""

import os
import sys
from importlib import import_module

from tests.corpus import SHARED

TOPICS = (
    "kernel",
    "dragging",
    "folders",
    "startup",
    "mesh_frame",
    "sheets",
    "formats",
    "models",
    "frozen",
)


def main(topics):
    if unknown := set(topics) - set(TOPICS):
        sys.exit(f"unknown topic {unknown.pop()!r}; choose from {', '.join(TOPICS)}")
    if not SHARED.is_dir():
        sys.exit("the benchmarks need the shared art and models at ../shared")
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        command = [sys.executable, "-m", __package__, *topics]
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", *command])
    for topic in topics or TOPICS:
        print(f"\n### {topic}\n\n| Work | Rimline | Peer | Ratio | Target |\n{'|---' * 5}|")
        for row in import_module(f"tests.benchmarks.{topic}").rows():
            verdict = {True: ": met", False: ": **missed**", None: ""}[row.met]
            cells = row.work, row.ours, row.peer, row.ratio, row.target + verdict
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
