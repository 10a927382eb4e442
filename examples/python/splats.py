"""A differentiable renderer in PyTorch: 3D Gaussians learn a knot from pictures of it.

On the left is the model itself, drawn from the optimiser's own tensors, among the cameras that it
learns from. Click a camera to look through it. Beside that are the trainer's render from the
chosen camera, and the picture that it should match.
"""

import argparse
import math
import os
import time

import torch
from torch import Tensor
from torch.nn.functional import normalize

import transom

#: Raw parameters, under gsplat's names: logarithms of scales, logits of opacities, and harmonics.
Model = dict[str, Tensor]

FIRST_HARMONIC = math.sqrt(1 / (4 * math.pi))
RATES = {"means": 0.01, "quats": 0.03, "scales": 0.03, "opacities": 0.1, "sh0": 0.1, "shN": 0.01}


def render(model: Model, pose: Tensor, focal: float, size: int) -> Tensor:
    """By gsplat's rules, with every splat tried at every pixel. The camera looks along its z."""
    turn, eye = pose[:3, :3], pose[:3, 3]
    order = ((model["means"] - eye) @ turn[:, 2]).argsort()
    means, quats, scales, opacities, sh0, sh1 = (model[key][order] for key in RATES)
    seen = (means - eye) @ turn
    depth = seen[:, 2:].clamp(min=0.1)
    slope = seen[:, :2] / depth

    # Each row is one of a splat's axes: first in the world, then for the camera, then in pixels.
    quats = normalize(quats)[:, None].expand(-1, 3, -1)
    axes = torch.eye(3, device=means.device).expand(len(means), 3, 3)
    twice = 2 * quats[..., 1:].cross(axes, -1)
    axes = (axes + quats[..., :1] * twice + quats[..., 1:].cross(twice, -1)) @ turn
    axes = (axes[..., :2] - axes[..., 2:] * slope[:, None]) * (focal * scales.exp() / depth)[
        ..., None
    ]
    conic = (axes.transpose(1, 2) @ axes + 0.3 * torch.eye(2, device=means.device)).inverse()

    pixels = torch.arange(size, device=means.device) - (size - 1) / 2
    x, y = (pixels[:, None] - focal * slope[:, axis] for axis in (0, 1))
    power = (
        (torch.nn.functional.logsigmoid(opacities) - conic[:, 1, 1] * y * y / 2)[:, None]
        - conic[:, 0, 0] * x * x / 2
        - (conic[:, 0, 1] * y)[:, None] * x
    )
    alpha = power.clamp(-20, math.log(0.999)).exp()
    unblocked = torch.cumprod(1 - alpha, -1) / (1 - alpha)

    ray = normalize(means - eye)
    weights = math.sqrt(3) * torch.stack([-ray[:, 1], ray[:, 2], -ray[:, 0]], -1)
    colors = 0.5 + FIRST_HARMONIC * (sh0[:, 0] + (weights[..., None] * sh1).sum(1))
    return (alpha * unblocked) @ colors.clamp(min=0)


def balls(means: Tensor, radius: float, logit: float, sh0: Tensor) -> Model:
    count = len(means)
    return {
        "means": means,
        "quats": torch.randn(count, 4),
        "scales": torch.full((count, 3), math.log(radius)),
        "opacities": torch.full((count,), logit),
        "sh0": sh0[:, None],
        "shN": torch.zeros(count, 3, 3),
    }


def knot() -> Model:
    t = torch.linspace(0, 2 * math.pi, 400)
    ring = 0.6 + 0.28 * (3 * t).cos()
    place = torch.stack([ring * (2 * t).cos(), 0.35 * (3 * t).sin(), ring * (2 * t).sin()], -1)
    return balls(place, 0.04, 3.0, 1.5 * (t[:, None] + torch.tensor([0, 2.1, 4.2])).cos())


def poses_on_a_sphere(count: int) -> Tensor:
    """From each camera to the world. They look at the origin, with their y down."""
    index = torch.arange(count)
    height = 0.9 * (2 * (index + 0.5) / count - 1)
    ring = (1 - height**2).sqrt()
    ahead = -torch.stack([ring * (2.4 * index).cos(), height, ring * (2.4 * index).sin()], -1)
    right = normalize(ahead.cross(torch.tensor([0.0, 1, 0]).expand(count, 3), -1))
    return torch.stack([right, ahead.cross(right, -1), ahead, -2.5 * ahead], -1)


def parse_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--splats", type=int, default=200)
    parser.add_argument("--size", type=int, default=64, help="of the training pictures")
    parser.add_argument("--headless", action="store_true", default=None)
    parser.add_argument(
        "--budget",
        type=float,
        default=os.environ.get("TRANSOM_BUDGET") or 0.5,
        help="the share of a busy device that watching may take; 1 for no limit",
    )
    parser.add_argument("--screenshot", metavar="FILE.png")
    return parser.parse_args()


def main() -> None:
    flags = parse_flags()
    torch.manual_seed(1)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    size, focal = flags.size, 1.1 * flags.size
    # The first camera is only for judging.
    poses = poses_on_a_sphere(25).roll(12, 0).to(device)
    scene = {key: each.to(device) for key, each in knot().items()}
    photographs = torch.stack([render(scene, pose, focal, size) for pose in poses])

    start = balls(0.4 * torch.randn(flags.splats, 3), 0.05, -1.5, torch.zeros(flags.splats, 3))
    model = {key: each.to(device).requires_grad_() for key, each in start.items()}
    optimiser = torch.optim.Adam([{"params": [model[key]]} for key in RATES])

    viewer = transom.Viewer(
        "splats",
        width=1500,
        height=600,
        background="black",
        headless=flags.headless,
        budget=flags.budget,
        device=device,
    )
    viewer.set_camera(position=(0, 4.8, 6.6), target=(0, 0, 0))
    speed = viewer.slider("learning rate", 1.0, 0, 3)
    viewer.splats("model", *model.values(), log_scales=True, logit_opacities=True)
    centre = (size - 1) / 2
    viewer.cameras(
        "cameras",
        poses,
        (focal, focal, centre, centre),
        size,
        size,
        thumbnails=photographs,
        size=0.4,
    )
    chosen = 0

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def show() -> None:
        nonlocal chosen
        while click := viewer.clicked():
            if click.hovered and click.hovered.layer == "cameras":
                (chosen,) = click.hovered.index
        with viewer.frame():
            viewer.splats("model", *model.values(), log_scales=True, logit_opacities=True)
            viewer.image("render", render(model, poses[chosen], focal, size).clamp(max=1), panel=1)
            viewer.image("truth", photographs[chosen], panel=2)
            viewer.set_caption(f"The model, its render from camera {chosen}, and the truth")

    def error(camera: int) -> Tensor:
        return (render(model, poses[camera], focal, size) - photographs[camera]).square().mean()

    before = -10 * error(0).log10().item()
    for step in range(flags.steps):
        for group, rate in zip(optimiser.param_groups, RATES.values(), strict=True):
            group["lr"] = speed.value * rate * 0.1 ** (step / flags.steps)
        loss = error(int(torch.randint(1, len(poses), ())))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        viewer.plot("loss", loss)
        if not viewer.is_open():
            break
        if viewer.wants_frame():
            show()

    show()
    print(f"PSNR of an unseen view: {before:.1f} dB, then {-10 * error(0).log10().item():.1f} dB")
    if flags.screenshot:
        viewer.screenshot(flags.screenshot)
    while viewer.is_open() and not viewer.is_headless():
        if viewer.wants_frame():
            show()
        time.sleep(0.02)


if __name__ == "__main__":
    main()
