"""A scan as one HTML file that loads nothing and runs no script."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from prequel._audit.gaps import described
from prequel._audit.reports import checks_of, percent
from prequel._library.wording import counted
from prequel.models.audit import Rule, Scan


def render(scan: Scan, rules: Sequence[Rule]) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        percent=percent, counted=counted, described=described, checks=checks_of
    )
    return templates.get_template("report.html").render(
        scan=scan, summary=scan["summary"], rules={rule["id"]: rule for rule in rules}
    )
