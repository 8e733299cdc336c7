"""Parses the arguments, runs one command, and turns its errors into exit statuses."""

import gc
import re
import sys
from argparse import ArgumentParser
from collections.abc import Mapping
from importlib import import_module
from io import TextIOWrapper
from types import ModuleType
from typing import NoReturn

from editor import __version__
from editor.cli import COMMANDS
from editor.cli.terminal import explain, say
from editor.core.errors import ParameterError

FAILED = 1
WRONG_USAGE = 2
INTERRUPTED = 130

_BETWEEN_COLLECTIONS = 20_000
"""New objects. A plan makes a dozen a file, which all live to the end."""

_EXAMPLES = {
    "Open a sprite in the editor": "hero.png",
    "Outline a folder, into sprites_outlined": "export sprites --preset pixel-outline",
    "Draw a model": "render robot.glb -o robot.png",
    "See more examples, and every flag": "COMMAND --help",
}


class _Parser(ArgumentParser):
    examples: Mapping[str, str] = {}
    """The arguments for each of a few tasks, with which the help starts."""

    def format_help(self) -> str:
        lines = [f"  # {task}\n  rimline {words}\n\n" for task, words in self.examples.items()]
        return "".join(["examples:\n", *lines] if lines else []) + super().format_help()

    def error(self, message: str) -> NoReturn:
        raise ParameterError(f"{message} (see '{self.prog} --help')")


def run_command(arguments: list[str]) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = command_parser(arguments[0]).parse_args(_attach_negatives(arguments))
        status = int(args.run(args))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # As in `| head`: the reader has all that it wants.
        sys.stdout = None
        return FAILED
    except Exception as error:
        say(f"error: {explain(error)}")
        return WRONG_USAGE if isinstance(error, ParameterError) else FAILED


def command_parser(chosen: str) -> ArgumentParser:
    parser = _Parser(
        prog="rimline",
        usage="rimline [PATH ...]\n       rimline COMMAND ...",
        description="Outline game sprites and preview rim-lit 3D models. "
        "Without a command, opens the editor.",
    )
    parser.examples = _EXAMPLES
    parser.add_argument("--version", action="version", version=f"Rimline {__version__}")
    commands = parser.add_subparsers(
        title="commands", metavar="COMMAND", prog="rimline", required=True
    )
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name == chosen:  # The other commands' libraries are never loaded.
            module = _load(name)
            module.add_arguments(command)
            command.examples = module.EXAMPLES
            command.set_defaults(run=module.run)
    return parser


def _load(command: str) -> ModuleType:
    """Modules are never garbage: the collector is spared them now, in workers and at the exit."""
    gc.disable()
    try:
        return import_module(f"editor.cli.{command}")
    finally:
        gc.freeze()
        gc.set_threshold(_BETWEEN_COLLECTIONS)
        gc.enable()


def _attach_negatives(arguments: list[str]) -> list[str]:
    """Spell `--offset -2,3` as `--offset=-2,3`, which argparse does not take for a flag."""
    attached: list[str] = []
    for word in arguments:
        if attached and re.fullmatch(r"--[\w-]+", attached[-1]) and re.match(r"-[\d.]", word):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached
