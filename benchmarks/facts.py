"""Checks the table of facts against kernels: each must have the APIs that the table says it has.

A stable kernel is ahead of the table where it has taken a change from a later release.
"""

import argparse
from collections import defaultdict

from measure import print_table
from prequel._library.facts import Step, release_before, table
from prequel._library.installed import Series, series_numbers
from prequel._native import facts as native


def agrees(step: Step, form: str | None) -> bool:
    """Whether a kernel with this form of the API may have taken the step, and no later one."""
    return (form is None) == (step.fact["change"] == "removed")


def verdict(steps: list[Step], series: Series, form: str | None) -> str:
    past = [step for step in steps if step.series <= series]
    later = steps[len(past) :]
    if later and later[0].or_earlier and series_numbers(release_before(later[0].series)) <= series:
        return "unknown"
    is_right = agrees(past[-1], form) if past else (form is None) == later[0].is_arrival
    if form and later and later[0].fact["now"] == form:
        return "ahead"
    if is_right:
        return "agrees"
    return "ahead" if any(agrees(step, form) for step in later) else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="+", help="installed releases, trees, archives or headers")
    parser.add_argument("--list", action="store_true", help="name the APIs that do not agree")
    arguments = parser.parse_args()
    apis = [api for api in table() if not api.startswith("-W")]
    verdicts = ["agrees", "ahead", "wrong", "unknown"]
    rows = []
    for kernel in arguments.kernels:
        version, forms = native.forms(kernel, apis)
        found = defaultdict(list)
        for api, form in zip(apis, forms, strict=True):
            found[verdict(table()[api], series_numbers(str(version)), form)].append(api)
        rows.append([version, *(len(found[it]) for it in verdicts)])
        for name in ("ahead", "wrong") if arguments.list else ():
            print(f"{version} {name}: {', '.join(found[name])}")
    print_table(["Kernel", *map(str.capitalize, verdicts)], rows)


if __name__ == "__main__":
    main()
