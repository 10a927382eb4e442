"""Gray-Scott reaction and diffusion, in CuPy if there is one and else in NumPy.

One of its two fields lives in the memory that Vulkan draws, and is never copied.
"""

import argparse
import importlib
import importlib.util
import os
from typing import Any

import transom

xp: Any = importlib.import_module("cupy" if importlib.util.find_spec("cupy") else "numpy")
wrap = xp.from_dlpack if xp.__name__ == "cupy" else xp.asarray


def laplacian(field: Any) -> Any:
    return sum(xp.roll(field, way, axis) for way in (-1, 1) for axis in (0, 1)) - 4 * field


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grid", type=int, default=256, help="cells along each side")
    parser.add_argument("--frames", type=int, help="with no window: 200")
    parser.add_argument("--headless", action="store_true", default=None)
    parser.add_argument(
        "--budget",
        type=float,
        default=os.environ.get("TRANSOM_BUDGET") or 0.5,
        help="the share of a busy device that watching may take; 1 for no limit",
    )
    parser.add_argument("--screenshot", metavar="FILE.png")
    flags = parser.parse_args()

    device = "cuda" if xp.__name__ == "cupy" else "cpu"
    viewer = transom.Viewer(
        "reaction", width=720, headless=flags.headless, budget=flags.budget, device=device
    )
    shared = viewer.array("v", (flags.grid, flags.grid))
    viewer.image("v", shared, colormap="magma", range=(0, 0.4))
    feed = viewer.slider("feed", 0.037, 0.01, 0.08)
    kill = viewer.slider("kill", 0.06, 0.045, 0.07)

    xp.random.seed(1)
    seeds = xp.random.rand(flags.grid // 8 + 1, flags.grid // 8 + 1) < 0.03
    v = 0.5 * seeds.repeat(8, 0).repeat(8, 1)[: flags.grid, : flags.grid].astype("float32")
    u = 1 - v
    frames = flags.frames or (200 if viewer.is_headless() else None)
    done = 0
    while viewer.is_open() and done != frames:
        with viewer.frame() as frame:
            v = wrap(frame.previous(shared)) if done else v
            out = wrap(frame.write(shared))
            for _ in range(20):
                reacted = u * v * v
                u += 0.2 * laplacian(u) - reacted + feed.value * (1 - u)
                change = 0.1 * laplacian(v) + reacted - (feed.value + kill.value) * v
                v = xp.add(v, change, out=out)
        done += 1

    if flags.screenshot:
        viewer.screenshot(flags.screenshot)
    print(f"{viewer.device}: {viewer.stats().bytes_copied} bytes copied")


if __name__ == "__main__":
    main()
