"""Shader programs, each variant compiled on first use."""

import re
from functools import cache
from typing import Any

import moderngl

from editor.core.folders import resource


class Program:
    def __init__(self, gl: moderngl.Program) -> None:
        self.gl = gl
        members = {name: gl[name] for name in gl}
        self.attributes = [
            name
            for name, member in members.items()
            if isinstance(member, moderngl.Attribute) and name.startswith("in_")
        ]
        self._uniforms = {
            name: member for name, member in members.items() if isinstance(member, moderngl.Uniform)
        }
        self._values: dict[str, object] = {}

    def set(self, **values: Any) -> None:
        """Set the uniforms that changed. Those that this variant does not use are passed over."""
        for name, value in values.items():
            if name in self._uniforms and self._values.get(name) != value:
                self._uniforms[name].value = self._values[name] = value


class Programs:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._compiled: dict[object, Program] = {}
        self._empty_arrays: dict[Program, moderngl.VertexArray] = {}

    def get(self, vertex: str, fragment: str, **defines: int) -> Program:
        key = (vertex, fragment, *defines.items())
        if key not in self._compiled:
            lines = (f"#define {name} {value:d}\n" for name, value in defines.items())
            head = "#version 330 core\n" + "".join(lines) + _source("common.glsl")
            self._compiled[key] = Program(
                self._context.program(head + _source(vertex), head + _source(fragment))
            )
        return self._compiled[key]

    def fill(self, fragment: str, defines: dict[str, int], **uniforms: Any) -> None:
        """Run a fragment shader over the viewport."""
        program = self.get("screen.vert", fragment, **defines)
        program.set(**uniforms)
        self.run(program, 3)

    def run(self, program: Program, vertices: int) -> None:
        """Draw triangles whose corners the vertex shader makes up."""
        if program not in self._empty_arrays:
            self._empty_arrays[program] = self._context.vertex_array(program.gl, [])
        self._empty_arrays[program].render(moderngl.TRIANGLES, vertices)


@cache
def _source(name: str) -> str:
    text = resource("shaders", name).read_text("utf-8")
    return re.sub(r'^#include "(.+)"$', lambda match: _source(match[1]), text, flags=re.MULTILINE)
