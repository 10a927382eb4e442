"""A differentiable renderer in PyTorch: 3D Gaussian splats learn a knot from random views of it.

Drag to turn the camera while it trains. The left panel is rendered from that camera, with the
splats' centres on it if you tick the box, and the right one is the scene that it should match.
"""

import argparse
import math
import os

import torch
from torch import Tensor

import transom


def render(splats: Tensor, view: Tensor, focal: float, width: int, height: int) -> Tensor:
    """Each row is a position, the logarithm of a radius, and the logits of colour and opacity."""
    seen = splats[:, :3] @ view[:3, :3].T + view[:3, 3]
    order = seen[:, 2].argsort()
    splats, seen = splats[order], seen[order]
    zoom = focal / seen[:, 2].clamp(min=0.05)
    sigma = (splats[:, 3].exp() * zoom).clamp(min=0.4)

    def bell(axis: int, size: int) -> Tensor:
        pixels = torch.arange(size, device=splats.device) - (size - 1) / 2
        return torch.exp(-0.5 * ((pixels[:, None] - seen[:, axis] * zoom) / sigma) ** 2)

    opacity = 0.99 * splats[:, 7].sigmoid() * (seen[:, 2] > 0.05)
    alpha = bell(1, height)[:, None] * (bell(0, width) * opacity)
    unblocked = torch.cumprod(1 - alpha, -1) / (1 - alpha)
    return (alpha * unblocked) @ splats[:, 4:7].sigmoid()


def knot() -> Tensor:
    t = torch.linspace(0, 2 * math.pi, 240)
    ring = 0.6 + 0.28 * (3 * t).cos()
    place = [ring * (2 * t).cos(), 0.35 * (3 * t).sin(), ring * (2 * t).sin()]
    color = [3 * (t + phase).cos() for phase in (0, 2.1, 4.2)]
    return torch.stack([*place, t * 0 + math.log(0.05), *color, t * 0 + 3], -1)


def random_view() -> Tensor:
    view = torch.eye(4)
    view[:3, :3] = torch.linalg.qr(torch.randn(3, 3))[0]
    view[2, 3] = 3
    return view


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--splats", type=int, default=300)
    parser.add_argument("--size", type=int, default=64, help="of the training pictures")
    parser.add_argument("--headless", action="store_true", default=None)
    parser.add_argument(
        "--budget",
        type=float,
        default=os.environ.get("TRANSOM_BUDGET") or 0.5,
        help="the share of a busy device that watching may take; 1 for no limit",
    )
    parser.add_argument("--screenshot", metavar="FILE.png")
    flags = parser.parse_args()

    torch.manual_seed(1)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    scene = knot().to(device)
    start = torch.randn(flags.splats, 8) * torch.tensor([0.45] * 3 + [0] + [0.5] * 3 + [0])
    splats = (start + torch.tensor([0, 0, 0, -3, 0, 0, 0, -1.5])).to(device).requires_grad_()
    optimiser = torch.optim.Adam([splats], lr=0.03)

    viewer = transom.Viewer(
        "splats",
        width=1024,
        height=512,
        headless=flags.headless,
        budget=flags.budget,
        device=device,
    )
    viewer.set_camera(position=(0, 3, 2.4), target=(0, 0, 0), mode="orbit")
    centres = viewer.checkbox("centres", True)
    rate = viewer.slider("learning rate", 0.03, 0, 0.1)

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def show() -> None:
        camera = viewer.camera("opencv")
        view = torch.tensor(camera.view, device=device)
        scale = flags.size * (1 if device == "cpu" else 4) / max(camera.width, camera.height)
        lens = (
            camera.fx * scale,
            math.ceil(camera.width * scale),
            math.ceil(camera.height * scale),
        )
        with viewer.frame() as frame:
            frame.set_camera(camera)
            viewer.image("render", render(splats, view, *lens))
            viewer.points(
                "centres", splats[: flags.splats * centres.value, :3], (1, 1, 1), pixels=2
            )
            viewer.image("scene", render(scene, view, *lens), panel=1)

    def error(view: Tensor) -> Tensor:
        lens = (1.3 * flags.size, flags.size, flags.size)
        return (render(splats, view, *lens) - render(scene, view, *lens)).square().mean()

    unseen = random_view().to(device)
    before = -10 * error(unseen).log10().item()
    for _ in range(flags.steps):
        optimiser.param_groups[0]["lr"] = rate.value
        loss = error(random_view().to(device))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        viewer.plot("loss", loss)
        if not viewer.is_open():
            break
        if viewer.wants_frame():
            show()

    show()
    print(
        f"PSNR of an unseen view: {before:.1f} dB, then {-10 * error(unseen).log10().item():.1f} dB"
    )
    if flags.screenshot:
        viewer.screenshot(flags.screenshot)
    while viewer.is_open() and not viewer.is_headless():
        show()


if __name__ == "__main__":
    main()
