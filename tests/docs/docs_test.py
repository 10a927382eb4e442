"""Checks README.md and docs/*.md against the product, taking the code from the pages themselves.

CMakeLists.txt sets the environment: CC, CXX, FC, CMAKE, TRANSOM_BUILD_DIR and VULKAN_INCLUDE_DIR.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import fragments
import pages
import public_names
from pages import PAGES, ROOT

# By page, and by a piece of text that only that block has.
UNCHECKED = {
    (
        "differentiation.md",
        "__enzyme_autodiff",
    ): "needs Enzyme's Clang plug-in, which has no package",
    (
        "installing.md",
        "find_package(transom",
    ): "part of a project; scripts/try-installs has a whole one",
    (
        "installing.md",
        "FetchContent_Declare",
    ): "has placeholders; scripts/try-installs does the same",
    ("shaders.md", "transom_add_shaders("): "a synopsis; the package test calls the function",
    ("ranks.md", "transom::mpi"): "needs an MPI; the sample `fluid` has the same line",
    ("solvers.md", "transom::Bridge"): "lines for miniWeather, which is not in the repository",
    ("layouts.md", "does not fit"): "an error message",
    ("hand-off.md", "the reader reserves"): "a diagram",
}


def kind_of(block):
    """Which test takes it; None if there is none."""
    if any(block.page.name == page and text in block.code for page, text in UNCHECKED):
        return "unchecked"
    if block.language == "cpp":
        return "cpp program" if block.has_main else "cpp fragment"
    if block.language == "c":
        return "c program" if block.has_main else None
    if block.language == "fortran":
        return "fortran program" if block.code.startswith("program ") else "fortran procedure"
    if block.language == "cmake" and "Fortran" in block.code:
        return "fortran project"
    if block.language == "cmake":
        return "cmake project" if "project(" in block.code else None
    return block.language if block.language in ("python", "glsl", "sh", "json", "text") else None


BLOCKS = [block for page in PAGES for block in pages.blocks(page)]


def blocks_of(kind):
    found = [block for block in BLOCKS if kind_of(block) == kind]
    assert found, f"the manual has no {kind}"
    return found


class Case(unittest.TestCase):
    maxDiff = None

    def new_folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def call(self, folder, *command):
        """With no display, so that viewers are headless."""
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "TRANSOM_SERVE", "TRANSOM_TRANSPORT")
        environment = {name: value for name, value in os.environ.items() if name not in hidden}
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120
        )
        output = done.stdout + done.stderr
        if done.returncode != 0 or "Validation" in output:
            self.fail(f"{shlex.join(map(str, command))} gave {done.returncode}:\n{output}")

    def assert_saved_its_pictures(self, block, folder):
        for name in re.findall(r'screenshot\([^"\n]*"([^"]+)"', block.code):
            self.assertEqual((folder / name).read_bytes()[:4], b"\x89PNG")


class Text(Case):
    def test_every_block_is_checked_or_has_a_reason(self):
        strays = [str(block) for block in BLOCKS if kind_of(block) is None]
        self.assertEqual(strays, [], "give these a language that is checked, or list them")
        for page in PAGES:
            self.assertNotIn("```", pages.prose(page), f"{page.name} has an open block")

    def test_every_reason_is_for_one_block(self):
        for page, text in UNCHECKED:
            found = [block for block in BLOCKS if block.page.name == page and text in block.code]
            self.assertEqual(len(found), 1, (page, text))

    def test_shell_and_json_parse(self):
        for block in blocks_of("sh"):
            with self.subTest(str(block)):
                self.call(ROOT, "bash", "-n", "-c", block.code)
        for block in blocks_of("json"):
            with self.subTest(str(block)):
                json.loads(block.code)

    def test_links_resolve(self):
        broken = []
        for page in [*PAGES, ROOT / "tests/README.md"]:
            for link in pages.links(page):
                if re.match(r"\w+:", link):
                    continue
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in pages.anchors(target)):
                    broken.append(f"{page.relative_to(ROOT)}: {link}")
        self.assertEqual(broken, [])

    def test_the_manual_names_no_private_source_file(self):
        """Those move and get renamed, and only the page for contributors has use for them."""
        private = re.compile(r"\b(?:base|compute|interop|present|bindings|cli)/[\w/]+\.\w+")
        manual = [page for page in PAGES if page.name != "architecture.md"]
        found = [(page.name, path) for page in manual for path in private.findall(page.read_text())]
        self.assertEqual(found, [])

    def test_the_readme_lists_every_page(self):
        listed = {ROOT / link for link in pages.links(ROOT / "README.md")}
        self.assertEqual([page.name for page in PAGES[1:] if page not in listed], [])

    def test_the_cpp_reference_has_every_name(self):
        names = {
            name
            for header in public_names.HEADERS
            for name in public_names.in_cpp(header.read_text())
        }
        # One of each sort, in case the scanner loses its way.
        known = {("Frame", "keep"), ("Pacing", "latest"), ("BridgeOptions", "while_waiting")}
        known |= {("Strides",), ("host",), ("acquire",), ("sin",), ("TRANSOM_STRUCT",)}
        self.assertEqual(known - names, set())
        self.assertEqual(missing_from("cpp.md", names), [], "add these to docs/cpp.md")

    def test_the_cpp_reference_has_no_name_that_is_gone(self):
        text = " ".join(f"{header.name} {header.read_text()}" for header in public_names.HEADERS)
        words = set().union(*pages.reference_rows(ROOT / "docs/cpp.md"))
        self.assertEqual(words - set(re.findall(r"\w+", text)), set())


def missing_from(page, names):
    """A member counts only in a row, or under a table's head, that names its owner."""
    rows = list(pages.reference_rows(ROOT / "docs" / page))
    return sorted({".".join(name) for name in names if not any(row >= {*name} for row in rows)})


class Fragments(Case):
    def test_cpp_compiles(self):
        folder = self.new_folder()
        source = fragments.source_of(blocks_of("cpp fragment"))
        for number, block in enumerate(blocks_of("glsl")):
            if "<transom/math.h>" in block.code:
                (folder / f"shared_{number}.h").write_text(block.code)
                source += f'#include "shared_{number}.h"\n'
        (folder / "fragments.cpp").write_text(source)
        flags = ["-std=c++20", "-fsyntax-only", "-pedantic-errors", f"-I{ROOT}"]
        flags += [f"-I{ROOT}/include", f"-I{os.environ['VULKAN_INCLUDE_DIR']}"]
        self.call(folder, os.environ["CXX"], *flags, "fragments.cpp")

    def test_glsl_loads(self):
        command = Path(os.environ["TRANSOM_BUILD_DIR"], "bin/transom")
        for block in blocks_of("glsl"):
            with self.subTest(str(block)):
                folder = self.new_folder()
                (folder / "block.glsl").write_text(block.code)
                whole = block.code if block.has_main else '#include "block.glsl"\nvoid main() {}\n'
                (folder / "block.frag").write_text(whole)
                self.call(folder, command, "shader", "check", "block.frag")


class Installed(Case):
    """Each program is built against an installation, as its reader would build it."""

    def setUp(self):
        self.prefix = self.new_folder()
        build = os.environ["TRANSOM_BUILD_DIR"]
        self.call(ROOT, os.environ["CMAKE"], "--install", build, "--prefix", self.prefix)


class Programs(Installed):
    def test_c_runs(self):
        libraries = next(self.prefix.rglob("libtransom.so")).parent
        flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{self.prefix}/include"]
        flags += [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-ltransom"]
        for block in blocks_of("c program"):
            with self.subTest(str(block)):
                folder = self.new_folder()
                (folder / "main.c").write_text(block.code)
                self.call(folder, os.environ["CC"], "main.c", *flags, "-o", "main")
                self.call(folder, folder / "main")
                self.assert_saved_its_pictures(block, folder)

    def test_cpp_runs_as_the_project_after_it_builds_it(self):
        programs, projects = blocks_of("cpp program"), blocks_of("cmake project")
        self.assertEqual([each.page for each in programs], [each.page for each in projects])
        cmake = os.environ["CMAKE"]
        options = [f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"]
        for block, project in zip(programs, projects, strict=True):
            with self.subTest(str(block)):
                folder = self.new_folder()
                name, source = re.search(r"add_executable\((\S+) (\S+)\)", project.code).groups()
                (folder / source).write_text(block.code)
                (folder / "CMakeLists.txt").write_text(project.code)
                self.call(folder, cmake, "-B", "build", *options)
                self.call(folder, cmake, "--build", "build")
                self.call(folder, folder / "build" / name)
                self.assert_saved_its_pictures(block, folder)


class Fortran(Installed):
    def test_the_project_builds_the_program_and_the_procedures(self):
        (program,), (project,) = blocks_of("fortran program"), blocks_of("fortran project")
        folder, cmake = self.new_folder(), os.environ["CMAKE"]
        moved = self.new_folder() / "moved here"
        self.prefix.rename(moved)
        name, source = re.search(r"add_executable\((\S+) (\S+)\)", project.code).groups()
        blocks = [program, *blocks_of("fortran procedure")]
        (folder / source).write_text("".join(block.code for block in blocks))
        (folder / "CMakeLists.txt").write_text(project.code)
        self.call(folder, cmake, "-B", "build", f"-DCMAKE_PREFIX_PATH={moved}")
        self.call(folder, cmake, "--build", "build")
        self.call(folder, folder / "build" / name)
        self.assert_saved_its_pictures(program, folder)

    def test_the_compiler_lines_build_the_program(self):
        for tool in "gfortran", "mpicc", "mpifort", "pkg-config":
            if not shutil.which(tool) and not os.environ.get("CI"):
                self.skipTest(f"there is no {tool}")
        (program,) = blocks_of("fortran program")
        folder = self.new_folder()
        (folder / "ripple.f90").write_text(program.code)
        libraries = next(self.prefix.rglob("libtransom.so")).parent
        paths = [f"PKG_CONFIG_PATH={libraries}/pkgconfig", f"LD_LIBRARY_PATH={libraries}"]
        lines = "".join(block.code for block in blocks_of("sh") if block.page == program.page)
        self.call(folder, "env", *paths, "bash", "-euc", lines)
        self.assert_saved_its_pictures(program, folder)


# Runs the script in each folder, with globals of its own. One process serves all the pages, as
# starting one for each would nearly double the test's time.
RUN_SCRIPTS = """
import os, runpy, sys
for folder in sys.argv[1:]:
    os.chdir(folder)
    runpy.run_path(os.path.join(folder, "page.py"))
"""


def write_script(page, folder):
    """Joins the page's Python blocks, which continue each other, and saves their shader files."""
    script = ""
    for block in pages.blocks(page):
        if block.language == "python":
            # The padding gives a traceback the page's line numbers.
            script += "\n" * (block.line - 1 - script.count("\n")) + block.code
        elif block.language == "glsl" and (name := re.match(r"// (\S+)\n", block.code)):
            (folder / name[1]).write_text(block.code)
    (folder / "page.py").write_text(script)


class Python(Case):
    def test_each_page_runs_as_one_script(self):
        blocks, top = blocks_of("python"), self.new_folder()
        folders = {block.page: top / block.page.name for block in blocks}
        for page, folder in folders.items():
            folder.mkdir()
            write_script(page, folder)
        self.call(top, sys.executable, "-c", RUN_SCRIPTS, *folders.values())
        for block in blocks:
            self.assert_saved_its_pictures(block, folders[block.page])

    def test_the_reference_has_every_name(self):
        import transom

        missing = missing_from("python.md", public_names.in_python(transom))
        self.assertEqual(missing, [], "add these to docs/python.md")


if __name__ == "__main__":
    unittest.main()
