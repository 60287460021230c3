"""Says why only one engine has a site, from the code at that place."""

import re
from functools import cache

from differential.sites import Pattern, Sample, Site

UNEXPLAINED = "unexplained"
DIRECTIVE = re.compile(rb"\s*#\s*(if|else|elif|endif)")


class Causes:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._unparsed = cache(sample.lines_that_spatch_cannot_parse)

    def of_native_site(self, pattern: Pattern, site: Site) -> str:
        lines = self._sample.lines[site.file]
        if site.line in self._unparsed(site.file):
            return "spatch cannot parse the item"
        ends_in_type = re.search(rb"\w[\s*]+$", lines[site.line - 1][: site.column - 1])
        if "@start =" in pattern.body and ends_in_type:
            return "an initialiser counts as an assignment"
        if ";\n" in pattern.body and DIRECTIVE.match(b"".join(lines[site.line : site.line + 2])):
            return "a conditional stands between two statements"
        return UNEXPLAINED

    def of_spatch_site(self, pattern: Pattern, site: Site) -> str:
        code = self._sample.lines[site.file][site.line - 1][site.column - 1 :]
        has_number = re.search(r"\b[01]\b", pattern.body)
        if has_number and re.search(rb"\b(0[xX]0*[01]|0+[01]|[01][uUlL]+)\b", code):
            return "the same number, spelt another way"
        return UNEXPLAINED
