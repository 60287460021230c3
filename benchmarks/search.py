"""Search latency over HTTP with 16 clients, alone and beside a long query, against git log --grep.

Usage: python benchmarks/search.py REPOSITORY [--elasticsearch URL]
"""

import argparse
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlencode

from measure import Cost, median_run, percentile
from served import Client, call, serving, wait_until_ready

CLIENTS = 16
GOAL_MS = 100
SAMPLED_COMMITS = 1500
# It has no rare name to narrow it by and hardly a match to stop at, so it parses most of history.
LONG_QUERY = "@@\nexpression e;\n@@\n- return e + e + e;\n"


def searches_from(address: str, commit_id: str, chance: random.Random) -> list[str]:
    """What someone looking for this commit might type. Common words are drawn as often as used."""
    commit = call(address, "GET", f"/repositories/r/commits/{commit_id}")
    diffs = call(address, "GET", f"/repositories/r/commits/{commit_id}/diffs?limit=1&lines=60")
    words = re.findall(r"[A-Za-z]\w{2,}", commit["subject"])
    if len(words) < 2 or not diffs:
        return []
    word, at = chance.choice(words), chance.randrange(len(words) - 1)
    folder = "/".join(diffs[0]["path"].split("/")[:-1][:2])
    searches = [
        word,
        " ".join(chance.sample(words, 2)),
        f'"{words[at]} {words[at + 1]}"',
        f"{word} release:{commit['release'] or 'unreleased'}",
        f'author:"{commit["author"].replace(chr(34), "?")}"' if commit["author"] else word,
        f"{word} path:{folder}/",
    ]
    for kind in ("added", "removed"):
        lines = (line for hunk in diffs[0]["hunks"] for line in hunk["lines"])
        code = " ".join(line["text"] for line in lines if line["kind"] == kind)
        if names := re.findall(r"\b[A-Za-z_]\w*(?=\()", code, re.ASCII):
            searches += [f"{kind}:{chance.choice(names)}", f"{kind}:{names[0]} path:{folder}/"]
    return chance.sample(searches, 4)


def sample_searches(repository: Path, address: str) -> list[str]:
    chance = random.Random(1)
    listing = ["git", "-C", str(repository), "rev-list", "--no-merges", "HEAD"]
    commits = subprocess.check_output(listing, text=True).split()
    chosen = chance.sample(commits, min(SAMPLED_COMMITS, len(commits)))
    searches = [text for commit in chosen for text in searches_from(address, commit, chance)]
    chance.shuffle(searches)
    return searches


def measure(title: str, address: str, searches: Sequence[str]) -> tuple[float, bool]:
    """Each client sends its next search as soon as it has an answer. Gives the median in ms."""
    errors: list[str] = []

    def one_client(share: Sequence[str]) -> list[float]:
        latencies = []
        with closing(Client(address)) as client:
            for text in share:
                started = time.perf_counter()
                try:
                    client.request("GET", f"/search/commits?{urlencode({'q': text})}")
                except (HTTPException, OSError) as error:
                    errors.append(str(error))
                latencies.append((time.perf_counter() - started) * 1000)
        return latencies

    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        shares = pool.map(one_client, [searches[first::CLIENTS] for first in range(CLIENTS)])
        latencies = [latency for share in shares for latency in share]
    rate = len(latencies) / (time.perf_counter() - started)
    median, p95, p99 = (percentile(latencies, share) for share in (0.5, 0.95, 0.99))
    print(
        f"{title}: {len(latencies)} searches, {rate:.0f}/s, median {median:.0f} ms, "
        f"p95 {p95:.0f} ms, p99 {p99:.0f} ms, {len(errors)} errors",
        *errors[:3],
        sep="\n",
    )
    return median, p95 < GOAL_MS and not errors


def measure_beside_long_query(address: str, searches: Sequence[str]) -> bool:
    request = {"query": LONG_QUERY, "limit": 1000}
    job = f"/jobs/{call(address, 'POST', '/repositories/r/queries', request)['id']}"
    while (now := call(address, "GET", job))["state"] in ("waiting", "running"):
        if now["progress"]["done"]:
            break
        time.sleep(0.1)
    before = now["progress"]["done"]
    _, passed = measure("beside a long query", address, searches)
    after = call(address, "DELETE", job)
    advanced = after["progress"]["done"] - before
    print(f"meanwhile the query advanced by {advanced:,}, and was then {after['state']}")
    return passed and after["state"] == "running" and advanced > 0


def cpu_milliseconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) * 1000 / os.sysconf("SC_CLK_TCK")


def git_log_grep(repository: Path) -> Cost:
    """Counting every match, as a search does for its total."""
    command = ["git", "-C", str(repository), "log", "--format=%H", "-i", "--grep=leak"]
    return median_run(3, *command)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--elasticsearch", metavar="URL")
    arguments = parser.parse_args()
    options = ["--elasticsearch", arguments.elasticsearch] if arguments.elasticsearch else []
    with serving(arguments.repository, options) as (address, process):
        print(f"{wait_until_ready(address):,} commits, {CLIENTS} clients")
        searches = sample_searches(arguments.repository, address)
        cpu_before = cpu_milliseconds(process)
        median, passed = measure("alone", address, searches[::2])
        cpu = (cpu_milliseconds(process) - cpu_before) / len(searches[::2])
        print(f"the server's CPU time: {cpu:.1f} ms a search")
        passed &= measure_beside_long_query(address, searches[1::2])
    git = git_log_grep(arguments.repository)
    print(
        f"git log --grep, one client: {git.wall:.1f} s, {git.wall * 1000 / median:.0f} times the "
        f"median; {git.cpu:.1f} s of CPU, {git.cpu * 1000 / cpu:.0f} times a search"
    )
    print(
        f"goal (p95 under {GOAL_MS} ms, no errors, no starvation):", "met" if passed else "missed"
    )
    sys.exit(not passed)


if __name__ == "__main__":
    main()
