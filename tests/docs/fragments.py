"""Joins the manual's C++ fragments into one source for the host compiler.

Each page is a namespace, where context.inc declares what its fragments assume. A paragraph of
declarations goes into that namespace, and a block's statements into a function of their own.
"""

import re
from pathlib import Path

_DECLARATION = re.compile(r"(template|struct|class|enum|__global__|__device__|TRANSOM_STRUCT)\b")
_MEMBER = re.compile(r".*\boperator\(\)")
_INCLUDE = re.compile(r"(?m)^#include .*")
_LAUNCH = re.compile(r"(\w+)<<<(.*?)>>>")


def source_of(blocks):
    includes = [f'#include "{Path(__file__).with_name("context.inc")}"']
    parts = []
    for block in blocks:
        includes += _INCLUDE.findall(block.code)
        code = _LAUNCH.sub(r"configure_launch(\2), \1", _INCLUDE.sub("", block.code))
        declarations, statements = [], []
        line = block.line
        for paragraph in re.split(r"\n\n(?=\S)", code):
            placed = f'\n#line {line} "{block.page}"\n{paragraph}\n'
            if _DECLARATION.match(re.sub(r"(?m)^//.*", "", paragraph).lstrip()):
                declarations.append(placed)
            elif _MEMBER.match(paragraph):
                declarations.append(f"struct Line{line} {{{placed}}};")
            else:
                statements.append(placed)
            line += paragraph.count("\n") + 2
        page = re.sub(r"\W", "_", block.page.stem.lower())
        parts += [f"namespace {page}_page {{", *declarations]
        parts += [f"void line_{block.line}() {{", *statements, "}}"]
    return "\n".join([*includes, *parts, ""])
