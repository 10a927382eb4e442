"""The `transom` command, which is a program of its own inside the package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(Path(__file__).with_name("_lib") / "transom", ["transom", *sys.argv[1:]])


if __name__ == "__main__":
    main()
