"""Usage: gloo_exec.py RANKS PROGRAM [ARGUMENT...]

As mpiexec, for a Python program whose ranks meet through torch.distributed. The first rank that
fails ends them all.
"""

import os
import subprocess
import sys
import tempfile

_, count, *program = sys.argv
with tempfile.TemporaryDirectory() as folder:
    job = {"WORLD_SIZE": count, "STORE": f"file://{folder}/store", "GLOO_SOCKET_IFNAME": "lo"}
    ranks = [
        subprocess.Popen([sys.executable, *program], env=os.environ | job | {"RANK": str(rank)})
        for rank in range(int(count))
    ]
    failed = any(os.wait()[1] for _ in ranks)
    for rank in ranks:
        rank.kill()
sys.exit(failed)
