"""Gaussian splatting in doubles, one splat at a time, by the rules that gsplat documents."""

import math
from dataclasses import dataclass, fields, replace

import numpy as np

from pictures import BACKGROUND
from ray_casting import HEIGHT, WIDTH, unit


@dataclass
class Model:
    means: np.ndarray
    quats: np.ndarray
    scales: np.ndarray
    opacities: np.ndarray
    colors: np.ndarray

    @classmethod
    def random(cls, rng, count, harmonics=None, size=0.08):
        """Needles, discs and balls, of which some are nearly clear and some nearly opaque."""
        colors = rng.normal(0, 0.4, (count, harmonics, 3)) if harmonics else rng.random((count, 3))
        return cls(
            rng.normal(0, 0.8, (count, 3)),
            rng.normal(0, 3, (count, 4)),
            size * np.exp(rng.normal(0, 0.9, (count, 3))),
            1 / (1 + np.exp(rng.normal(0, 2, count))),
            colors,
        )

    def arrays(self, dtype="f4"):
        return [getattr(self, each.name).astype(dtype) for each in fields(self)]

    def __getitem__(self, key):
        return Model(*(array[key] for array in self.arrays("f8")))

    def covariances(self):
        w, x, y, z = unit(self.quats).T
        turn = np.array(
            [
                [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
                [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
                [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
            ]
        )
        return np.einsum("ijn,nj,kjn->nik", turn, self.scales**2, turn)

    def seen_from(self, eye):
        """With its harmonics turned into colours."""
        if self.colors.ndim == 2:
            return self
        weights = harmonics_at(unit(self.means - eye))[: self.colors.shape[1]]
        return replace(
            self, colors=np.maximum(np.einsum("kn,nkc->nc", weights, self.colors) + 0.5, 0)
        )


def harmonics_at(directions):
    """From their definition by Legendre polynomials, with the Condon-Shortley phase."""
    x, y, z = directions.T
    weights = []
    for degree in range(4):
        for order in range(-degree, degree + 1):
            m = abs(order)
            ratio = math.factorial(degree - m) / math.factorial(degree + m)
            norm = math.sqrt((2 * degree + 1) / (4 * math.pi) * ratio * (2 if m else 1))
            around = (-x - 1j * y) ** m
            along = np.polynomial.Legendre.basis(degree).deriv(m)(z)
            weights.append(norm * along * (around.imag if order < 0 else around.real))
    return np.array(weights)


def lens_of(eye, width=WIDTH, height=HEIGHT):
    """An `Eye`'s view, with y down and z ahead, and its focal lengths, centre and size."""
    turn = eye.axes * [[1], [-1], [-1]]
    focal = eye.focal * height / HEIGHT
    return (
        np.c_[turn, -turn @ eye.position],
        (focal, focal),
        (width / 2, height / 2),
        (width, height),
    )


def footprints(model, lens, antialiased=False, transform=None, orthographic=False):
    """From front to back: each splat's index, its depth and its alpha at each pixel."""
    view, *numbers = lens
    focal, centre, size = map(np.array, numbers)
    view = view if transform is None else view @ transform
    seen = model.means @ view[:, :3].T + view[:, 3]
    covariances = view[:, :3] @ model.covariances() @ view[:, :3].T
    pixels = np.stack(np.meshgrid(np.arange(size[0]), np.arange(size[1])), -1) + 0.5
    for index in np.argsort(seen[:, 2], kind="stable"):
        if (depth := seen[index, 2]) <= 0.01:
            continue
        zoom = focal / (1 if orthographic else depth)
        middle = zoom * seen[index, :2] + centre
        aside = np.clip(middle, -0.15 * size, 1.15 * size) - centre
        jacobian = np.c_[np.diag(zoom), 0 * aside if orthographic else -aside / depth]
        sharp = jacobian @ covariances[index] @ jacobian.T
        blurred = sharp + 0.3 * np.eye(2)
        opacity = model.opacities[index]
        if antialiased:
            opacity *= math.sqrt(max(np.linalg.det(sharp), 0) / np.linalg.det(blurred))
        offsets = pixels - middle
        squares = ((offsets @ np.linalg.inv(blurred)) * offsets).sum(-1)
        alpha = np.minimum(opacity * np.exp(-squares / 2), 0.999)
        yield index, depth, np.where(alpha >= 1 / 255, alpha, 0)


def blend(layers, behind=BACKGROUND[:3], limits=np.inf, brightest=255):
    """In levels of 255. `layers` are a depth, alphas and a colour each, from front to back."""
    light, clearness, is_open = 0, 1.0, True
    for depth, alpha, color in layers:
        is_open = is_open & (clearness * (1 - alpha) > 1e-4) & (depth < limits)
        weight = clearness * alpha * is_open
        light, clearness = light + weight[..., None] * color, clearness - weight
    return np.minimum(255 * light + np.asarray(clearness)[..., None] * behind, brightest)


def layers_of(model, eye, lens=None, **how):
    colors = model.seen_from(eye).colors
    return [(depth, alpha, colors[index]) for index, depth, alpha in footprints(model, lens, **how)]


def render(model, eye, **how):
    return blend(layers_of(model, eye.position, lens_of(eye), **how))
