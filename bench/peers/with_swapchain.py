"""No peer, but Transom presenting as the Vulkan peers do: Mesa sends each picture down a socket."""

import os

import with_transom
from work import Show, Work


def open_window(work: Work) -> Show:
    os.environ["TRANSOM_SWAPCHAIN"] = "1"
    return with_transom.open_window(work)
