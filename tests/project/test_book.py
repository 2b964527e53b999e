"""The book follows the code: the functions that it names exist, and its commands run."""

import os
import re
import subprocess

import pytest
from checkout import SOURCE, output_of, section

CHAPTERS = sorted(SOURCE.glob("docs/internals/[0-9][0-9]-*.md"))
PAGES = sorted([*SOURCE.glob("README.md"), *SOURCE.glob("docs/**/*.md")])


def for_each(pages):
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@for_each(CHAPTERS)
def test_chapter_has_a_diagram_commands_and_exercises(page):
    text = page.read_text()
    experiments = section(text, "See it happen")
    assert blocks(text.replace(experiments, ""), "text"), "no diagram"
    assert blocks(experiments, "sh"), "no commands"
    assert len(re.findall(r"^(\d+\.|-) ", section(text, "Exercises"), re.MULTILINE)) in (3, 4)


@for_each(CHAPTERS)
def test_functions_to_read_exist(page):
    table = re.findall(r"^\|.*", section(page.read_text(), "Functions to read"), re.MULTILINE)
    assert len(table) > 2
    for row in table[2:]:
        cells = re.match(r"\| `(\w+)` +\| `(.+?)` +\|", row)
        assert cells, row
        function, path = cells.groups()
        definition = rf"^(\w[^;=\n]*[ *])?{function}\([^;{{]*\)\s*\{{"
        assert re.search(definition, (SOURCE / path).read_text(), re.MULTILINE), row


@for_each(CHAPTERS)
def test_commands_run(page, prefix, tmp_path):
    script = "".join(blocks(page.read_text(), "sh"))
    settings = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "GLASS_SOURCE": str(SOURCE)}
    output_of(
        "bash", "-exc", script, cwd=tmp_path, env=os.environ | settings, stdin=subprocess.DEVNULL
    )


@for_each(PAGES)
def test_relative_links_resolve(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor and target.suffix == ".md":
            assert anchor in anchors(target), link
