"""Reads the manual: its code blocks, links, headings and tables."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

_FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)


class Block(NamedTuple):
    page: Path
    #: Of the code's first line, counted from 1.
    line: int
    language: str
    code: str

    def __str__(self):
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    @property
    def has_main(self):
        return re.search(r"\b(int|void) main\(", self.code) is not None


def blocks(page):
    text = page.read_text()
    for match in _FENCE.finditer(text):
        indent, language, code = match.groups()
        code = re.sub(f"(?m)^{indent}", "", code)
        yield Block(page, text.count("\n", 0, match.start(3)) + 1, language.strip(), code)


def prose(page):
    return _FENCE.sub("", page.read_text())


def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))


def anchors(page):
    """As GitHub makes them from the headings."""
    found = set()
    for heading in re.findall(r"(?m)^#+ (.*)", prose(page)):
        text = re.sub(r"\]\([^)]*\)", "", heading).lower()
        anchor = first = re.sub(r"[^\w\- ]", "", text).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{first}-{repeats}"
        found.add(anchor)
    return found


def reference_rows(page):
    """The words in code type of each row under "Reference", with those of its table's head."""
    head = None
    for line in prose(page).split("\n## Reference\n")[1].splitlines():
        if not line.startswith("|"):
            head = None
            continue
        words = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]*)`", line))))
        head = words if head is None else head
        yield words | head
