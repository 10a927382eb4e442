"""Usage: bundle_unpack.py WHEELS SITE

Unpacks the bundle's wheels for this interpreter into the folder SITE, with no pip, or exits with
the reason why they cannot run. The file SITE/has-pytest says that the tests can run too.
"""

import sys
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

wheels, site = map(Path, sys.argv[1:])
tag = f"cp{sys.version_info.major}{sys.version_info.minor}{sys.abiflags}"
backends = list(wheels.glob(f"nanobind_backend-*-{tag}-manylinux*.whl"))
if not backends:
    sys.exit(f"the bundle has no nanobind-backend for {tag}")
if not find_spec("numpy"):
    sys.exit(f"{sys.executable} has no NumPy; set PYTHON")
for wheel in (backends[0], *wheels.glob("transom-*.whl")):
    with ZipFile(wheel) as archive:
        archive.extractall(site)
if find_spec("pytest"):
    (site / "has-pytest").touch()
