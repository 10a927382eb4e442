"""Usage: relocate.py BINARY OLD NEW

Replaces the prefix that conda wrote into a binary when installing it with a shorter one.
"""

import os
import re
import sys
from pathlib import Path

binary = Path(sys.argv[1])
old, new = map(os.fsencode, sys.argv[2:])
binary.write_bytes(
    re.sub(
        re.escape(old) + rb"[^\0]*",
        lambda text: text[0].replace(old, new).ljust(len(text[0]), b"\0"),
        binary.read_bytes(),
    )
)
