"""Whether a window's picture is that of a frame of the work."""

import numpy as np
from numpy.typing import NDArray
from work import (
    CELLS,
    EYE,
    FOCAL_PIXELS,
    HEIGHT,
    SHELL_RADIUS,
    WIDTH,
    Floats,
    Work,
    phase_of,
    shell_centre,
    viridis,
)

_BLOCK = 4  # Outlines are compared in squares of this many pixels, which a mesh's vertices fill.


def fault(work: Work, index: int, picture: NDArray[np.uint8]) -> str | None:
    """What is wrong with the picture of that frame. Any other frame of the ring is wrong."""
    frame = work.frames[index]
    if work.job == "field":
        expected = viridis()[np.round(frame * 255).astype(int), :3]
        # By correlation, as Polyscope's tone map lightens the colours.
        match = np.corrcoef(picture[::3, ::3].ravel(), expected[::3, ::3].ravel())[0, 1]
        return None if match > 0.85 else f"it correlates with the field in viridis by {match:.2f}"
    if work.job == "volume":
        # Viridis is green only at its high end.
        bright, disc = picture[..., 1] > 150, _shell_outline(index)
        overlap = (bright & disc).sum() / (bright | disc).sum()
        return None if overlap > 0.93 else f"its shell overlaps the expected one by {overlap:.0%}"

    drawn = np.abs(picture.astype(int) - picture[HEIGHT // 2, 20]).max(axis=-1) > 12
    wanted = _projected(frame)
    ours, theirs = _blocks(wanted), _blocks(drawn)
    overlap = (ours & theirs).sum() / (ours | theirs).sum()
    if overlap < 0.93:
        return f"its outline overlaps the expected one by {overlap:.0%}"
    if work.job == "points" and not 0.85 < (share := drawn.sum() / wanted.sum()) < 1.15:
        return f"it covers {share:.0%} of what points of one pixel would"
    if work.job == "mesh" and picture[drawn].mean(axis=-1).std() < 2:
        return "it is not lit"
    if work.job == "cells":
        nearest = slice(-CELLS * CELLS, None)
        centres = frame[work.hexahedra[nearest, 4:]].mean(axis=1)
        # Viridis grows steadily greener.
        match = np.corrcoef(picture[..., 1][_pixels(centres)], work.values[index][nearest])[0, 1]
        return None if match > 0.85 else f"it correlates with the cells' values by {match:.2f}"
    return None


def _shell_outline(index: int) -> NDArray[np.bool_]:
    """The pixels whose rays meet the shell."""
    y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    rays = np.stack([x - WIDTH / 2, HEIGHT / 2 - y, np.full_like(x, -FOCAL_PIXELS)], axis=-1)
    to_centre = np.subtract((*shell_centre(phase_of(index)), 0), EYE)
    aside = np.linalg.norm(np.cross(rays, to_centre), axis=-1) / np.linalg.norm(rays, axis=-1)
    return np.asarray(aside < SHELL_RADIUS)


def _pixels(positions: Floats) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
    """The row and the column of each position."""
    x, y, z = positions.T
    scale = FOCAL_PIXELS / (EYE[2] - z)
    return (HEIGHT / 2 - y * scale).astype(int), (WIDTH / 2 + x * scale).astype(int)


def _projected(positions: Floats) -> NDArray[np.bool_]:
    """The pixels in which there is a position."""
    hit = np.zeros((HEIGHT, WIDTH), bool)
    hit[_pixels(positions)] = True
    return hit


def _blocks(pixels: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.asarray(pixels.reshape(HEIGHT // _BLOCK, _BLOCK, -1, _BLOCK).any(axis=(1, 3)))
