"""The differential benchmark, on files small enough for every run."""

import re
import sys
from pathlib import Path

from support.commands import run

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "against_spatch.py"
KNOWN_DIFFERENCES = """\
void numbers(void) { mask = 0x1 << shift; }
void initialiser(void) { unsigned long now = jiffies; }
void modern(void) { struct s *p __free(kfree) = get(); scoped_guard(a, b) { kfree(p); }
}
"""


def test_both_engines_find_the_same_sites_but_for_known_causes(tmp_path):
    (tmp_path / "driver.c").write_bytes(Path(__file__).with_name("driver.c").read_bytes())
    (tmp_path / "known.c").write_text(KNOWN_DIFFERENCES)
    report = run(sys.executable, BENCHMARK, tmp_path).stdout

    sites = dict(re.findall(r"^\| (\w+) \| (\d+) \|", report, re.M))
    assert len(sites) > 30
    assert [pattern for pattern, count in sites.items() if count == "0"] == []
    assert re.findall(r"(\w+\.c:\d+):\d+: \w+: (.*)", report) == [
        ("known.c:3", "only native: spatch cannot parse the item"),
        ("known.c:1", "only spatch: the same number, spelt another way"),
        ("known.c:2", "only native: an initialiser counts as an assignment"),
    ]
