"""No peer, but the floor under the field: a window of one flat colour, with no data to read."""

from work import HEIGHT, WIDTH, Show, Work

import transom

FLAT = """
    uniform Level { float level; };
    layout(location = 0) out vec4 color;
    void main() { color = vec4(level); }
"""


def open_window(work: Work) -> Show:
    viewer = transom.Viewer(
        width=WIDTH, height=HEIGHT, headless=False, ui=False, max_fps=0, pacing="lockstep"
    )

    def show(index: int) -> None:
        viewer.shader("blank", FLAT, {"level": work.frames[index][0, :1]})

    return show
