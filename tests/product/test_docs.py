"""The manual stays true to the product."""

import re
import sys
from pathlib import Path

import pytest

import prequel
from command_reference import PAGE, reference
from demo import prepare
from support.commands import run

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_command_reference_is_current(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert PAGE.read_text() == reference(), "run `make docs`"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_python_page_names_the_whole_api_and_its_example_runs(tmp_path):
    page = (ROOT / "docs/python.md").read_text()
    assert [name for name in prequel.__all__ if f"`{name}" not in page] == []
    assert all(getattr(prequel, name) for name in prequel.__all__)
    prepare(tmp_path)
    [example] = re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)

    assert "strlcpy -> strscpy" in run(sys.executable, "-c", example, cwd=tmp_path).stdout
