"""Shows CUDA, ROCm and CPU arrays live, through Vulkan.

viewer = transom.Viewer(title="fit")
for step in range(steps):
    viewer.image("render", render(params))  # torch, CuPy, JAX or NumPy
    viewer.plot("loss", loss)
"""

from ._arrays import Array, View, components, magnitude
from ._camera import Camera
from ._colormaps import Colors
from ._core import Error
from ._device_context import Stats
from ._frames import Frame
from ._layers import Layer, LayerStats
from ._memory import Memory
from ._recording import Recording
from ._shaders import Binding, Parameter
from ._show import show
from ._textures import Texture
from ._viewer import Viewer
from ._widgets import Button, Mouse, Picked, Widget

__all__ = [
    "Array",
    "Binding",
    "Button",
    "Camera",
    "Colors",
    "Error",
    "Frame",
    "Layer",
    "LayerStats",
    "Memory",
    "Mouse",
    "Parameter",
    "Picked",
    "Recording",
    "Stats",
    "Texture",
    "View",
    "Viewer",
    "Widget",
    "components",
    "magnitude",
    "show",
]
