"""The jobs, the camera that sees them, and the interface that each library's file has."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol

import numpy as np
from cmap import Colormap
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Job = Literal["field", "points", "mesh", "volume", "cells"]
JOBS: tuple[Job, ...] = ("field", "points", "mesh", "volume", "cells")

WIDTH, HEIGHT = 1280, 720
RING = 4  # Frames that are computed beforehand, and shown in turn.
POINTS = 1_000_000
GRID = 512
VOXELS = 256
CELLS = 100  # Along each edge of a block of hexahedra.
HALF_BOX = 0.8  # The volume reaches so far from the origin.
SHELL_RADIUS = 0.6
COLOR = (1.0, 0.6, 0.2)

# The camera looks at the origin with y up. A ball of radius 1 is 600 pixels across from here.
EYE = (0.0, 0.0, 3.065)
FIELD_OF_VIEW = 45.0  # Vertical, in degrees.
FOCAL_PIXELS = HEIGHT / 2 / math.tan(math.radians(FIELD_OF_VIEW / 2))
PIXEL = EYE[2] / FOCAL_PIXELS  # A pixel's side at the origin.


@dataclass(frozen=True)
class Work:
    """A ring of frames: fields from 0 to 1 with row 0 on top, (n, 3) positions, or volumes."""

    job: Job
    frames: list[Floats]
    triangles: NDArray[np.uint32] = field(default_factory=lambda: np.empty((0, 3), np.uint32))
    # A peer that needs normals, or is faster with them, is given them for nothing.
    normals: list[Floats] = field(default_factory=list)
    # In VTK's order, slab by slab towards the camera, and for each frame a value in each.
    hexahedra: NDArray[np.uint32] = field(default_factory=lambda: np.empty((0, 8), np.uint32))
    values: list[Floats] = field(default_factory=list)


# Hands over the ring's frame of that index, and has it drawn.
Show = Callable[[int], None]


class Library(Protocol):
    """A `with_<name>.py`. A process opens one window, which lasts until it ends."""

    def open_window(self, work: Work) -> Show: ...


def viridis() -> NDArray[np.uint8]:
    """256 RGBA colours."""
    return np.asarray(np.round(Colormap("viridis").lut(256) * 255), np.uint8)


def make_work(job: Job) -> Work:
    phases = [phase_of(index) for index in range(RING)]
    makers = {"field": _field, "points": _points, "mesh": _mesh, "volume": _volume, "cells": _cells}
    return makers[job](phases)


def phase_of(index: int) -> float:
    return 2 * math.pi * index / RING


def shell_centre(phase: float) -> tuple[float, float]:
    return math.cos(phase) / 8, math.sin(phase) / 8


def _field(phases: list[float]) -> Work:
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    # Off centre, so that a picture that is flipped does not pass.
    distance = np.hypot(x - 500, y - 250)
    frames = [0.5 + 0.5 * np.sin(distance / 30 - phase) for phase in phases]
    return Work("field", [frame.astype(np.float32) for frame in frames])


def _points(phases: list[float]) -> Work:
    random = np.random.default_rng(1)
    ball = random.normal(size=(POINTS, 3))
    ball *= np.cbrt(random.random((POINTS, 1))) / np.linalg.norm(ball, axis=1, keepdims=True)
    frames = [ball + np.array([math.cos(phase), math.sin(phase), 0]) / 8 for phase in phases]
    return Work("points", [frame.astype(np.float32) for frame in frames])


def _mesh(phases: list[float]) -> Work:
    x, y = np.meshgrid(np.linspace(-1, 1, GRID), np.linspace(-1, 1, GRID))
    corner = np.arange(GRID * GRID, dtype=np.uint32).reshape(GRID, GRID)[:-1, :-1].reshape(-1, 1)
    offsets = np.array([0, 1, GRID + 1, 0, GRID + 1, GRID], np.uint32)
    work = Work("mesh", [], (corner + offsets).reshape(-1, 3))
    for phase in phases:
        z = 0.08 * np.sin(10 * np.hypot(x, y) - phase)
        sheet = np.stack([x + math.cos(phase) / 8, y + math.sin(phase) / 8, z], axis=-1)
        normals = np.cross(np.gradient(sheet, axis=1), np.gradient(sheet, axis=0))
        normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
        work.frames.append(sheet.reshape(-1, 3).astype(np.float32))
        work.normals.append(normals.reshape(-1, 3).astype(np.float32))
    return work


def _volume(phases: list[float]) -> Work:
    """A shell of ones, three voxels thick, that fades to zero within one more on each side."""
    voxel = 2 * HALF_BOX / VOXELS
    centres = (np.arange(VOXELS, dtype=np.float32) + 0.5) * voxel - HALF_BOX
    z, y, x = np.meshgrid(centres, centres, centres, indexing="ij", sparse=True)
    work = Work("volume", [])
    for across, up in map(shell_centre, phases):
        radius = np.sqrt((x - across) ** 2 + (y - up) ** 2 + z**2)
        shell = np.clip(2.5 - np.abs(radius - SHELL_RADIUS) / voxel, 0, 1)
        work.frames.append(shell.astype(np.float32))
    return work


def _cells(phases: list[float]) -> Work:
    """A block that sways and twists, with a wave of values that runs through it."""
    row = CELLS + 1
    z, y, x = np.meshgrid(*[np.linspace(-0.6, 0.6, row)] * 3, indexing="ij")
    first = np.arange(row**3, dtype=np.uint32).reshape(x.shape)[:-1, :-1, :-1].reshape(-1, 1)
    face = np.array([0, 1, row + 1, row], np.uint32)
    work = Work("cells", [], hexahedra=first + np.concatenate([face, face + row * row]))
    distance = np.sqrt((x - 0.2) ** 2 + (y - 0.1) ** 2 + (z - 0.5) ** 2)[:-1, :-1, :-1].ravel()
    for phase in phases:
        angle = 0.4 * y * math.sin(phase)
        across = x * np.cos(angle) + z * np.sin(angle) + math.cos(phase) / 8
        forward = z * np.cos(angle) - x * np.sin(angle)
        nodes = np.stack([across, y + math.sin(phase) / 8, forward], axis=-1)
        work.frames.append(nodes.reshape(-1, 3).astype(np.float32))
        work.values.append((0.6 + 0.4 * np.sin(20 * distance - phase)).astype(np.float32))
    return work
