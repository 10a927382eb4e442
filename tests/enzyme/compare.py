"""Check that Enzyme and the dual numbers give the same gradient of the splat function."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CASES = 1000
TOLERANCE = 1e-5
SKIPPED = 77
# The wheel has a Clang of its own, but not that compiler's headers, such as <stddef.h>.
CLANG = shutil.which("clang-16") or shutil.which("clang")


def make_cases():
    """Return poses, and a point for each; some lie beyond the splat's reach."""
    import numpy as np

    random = np.random.default_rng(1)
    poses = random.uniform([0, 0, -0.5, -0.5, -4], [32, 32, 2, 2, 4], (CASES, 5))
    points = poses[:, :2] + random.uniform(-4, 4, (CASES, 2))
    return poses.astype(np.float32), points.astype(np.float32)


def call(function, shape, poses, points):
    """Compile a function of splat.inc with the Clang inside enzyme-ad, and run it."""
    import jax
    from enzyme_ad.jax import cpp_call

    resources = subprocess.check_output([CLANG, "-print-resource-dir"], text=True).strip()
    folders = (ROOT, ROOT / "include")
    (result,) = cpp_call(
        poses,
        points,
        out_shapes=[jax.core.ShapedArray(shape, poses.dtype)],
        source=(HERE / "splat.inc").read_text(),
        fn=function,
        argv=("-std=c++17", f"-idirafter{resources}/include", *(f"-I{path}" for path in folders)),
    )
    return result


def main():
    if importlib.util.find_spec("enzyme_ad") is None or CLANG is None:
        print("Skipped: this needs enzyme-ad and Clang, which scripts/test-enzyme installs")
        return SKIPPED
    os.environ["JAX_PLATFORMS"] = "cpu"
    import jax
    import numpy as np

    poses, points = make_cases()

    def slopes(function):
        return np.asarray(jax.jit(lambda at: call(function, poses.shape, at, points))(poses))

    @jax.jit
    def forward(at, along):
        return jax.jvp(lambda at: call("plain", (CASES,), at, points), (at,), (along,))[1]

    dual = slopes("dual")
    inside = np.count_nonzero(dual.any(axis=1))
    print(f"{CASES} cases, {inside} within the splat's reach, slopes up to {abs(dual).max():.2f}")

    # A weight depends on its own row alone, so one sweep along an axis serves all the rows.
    axes = np.eye(5, dtype=np.float32)
    gradients = {
        "forward": np.stack([forward(poses, np.tile(axis, (CASES, 1))) for axis in axes], axis=1),
        "reverse": slopes("reverse"),
    }
    agree = CASES // 2 < inside < CASES
    for mode, gradient in gradients.items():
        difference = np.abs(gradient - dual).max()
        print(f"{mode} mode: off by at most {difference:.1e}")
        agree = agree and difference < TOLERANCE
    print("Enzyme agrees with the dual numbers" if agree else "FAILED")
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
