"""A port as a series for `git am`, with one commit for each API change."""

import os
import textwrap
from base64 import encodebytes
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.policy import default
from email.utils import formatdate
from pathlib import Path
from typing import NamedTuple

from prequel._errors import PrequelError
from prequel._library.commit_style import CommitStyle, git, style_of
from prequel._library.fix import Patched
from prequel._library.verdict import working_kernels
from prequel._library.wording import issue_name
from prequel._native import port as native
from prequel.models.port import PortIssue, PortReport

WIDTH = 72
# Git takes this line, with its fixed date, for the start of a patch.
SEPARATOR = b"From " + b"0" * 40 + b" Mon Sep 17 00:00:00 2001\n"
MAIL = default.clone(max_line_length=998)

OldBuild = Callable[[Mapping[str, bytes]], bool | None]
"""Whether the driver builds on the old kernel with these files. None if that cannot be tried."""


class Written(NamedTuple):
    """A commit that lacks only its author."""

    subject: str
    body: str
    diff: bytes


@dataclass
class _Commit:
    ids: list[str] = field(default_factory=list)
    """Of its fixes."""
    files: dict[str, bytes] = field(default_factory=dict)
    """All that it and the commits before it have changed."""
    builds_on_old: bool | None = None


def author_of(source: Path) -> str:
    """The user, as git knows them. Prequel adds no name of its own, and no sign-off."""
    name, bracket, _ = git(source, "var", "GIT_AUTHOR_IDENT").rpartition(">")
    if not bracket:
        raise PrequelError("commits need an author; set git's user.name and user.email")
    return name + bracket


def series(source: Path, patched: Patched, builds_on_old: OldBuild) -> bytes:
    """A mailbox. Its paths start at the top of the driver's repository, as `git am` wants."""
    top = Path(git(source, "rev-parse", "--show-toplevel") or source)
    commits = write_commits(source, top, style_of(source), patched, builds_on_old)
    return mailbox(commits, author_of(source))


def write_commits(
    source: Path, top: Path, style: CommitStyle, patched: Patched, builds_on_old: OldBuild
) -> list[Written]:
    """This runs no git, which must not take its settings from a folder that a client sent."""
    texts = {change.path: change.old for change in patched.changes}
    written = []
    for commit in _commits(patched, builds_on_old):
        changes = [
            (os.path.relpath(source.resolve() / path, top), texts.get(path), text)
            for path, text in commit.files.items()
            if texts.get(path) != text
        ]
        texts |= commit.files
        issues = [
            issue
            for issue in patched.report["issues"]
            if issue["fix"]["id"] in commit.ids and issue["fix"]["status"] != "refused"
        ]
        paragraphs = [*map(_explanation, issues), _checks(commit, patched.report)]
        body = "\n\n".join(textwrap.fill(it, WIDTH, break_long_words=False) for it in paragraphs)
        written.append(Written(style.subject(_subject(issues)), body, native.diff(top, changes)))
    return written


def mailbox(commits: Sequence[Written], author: str) -> bytes:
    return b"".join(
        _mail(author, f"[PATCH {number}/{len(commits)}]", commit)
        for number, commit in enumerate(commits, 1)
    )


def _commits(patched: Patched, builds_on_old: OldBuild) -> Iterator[_Commit]:
    """A fix that leaves the old kernel's build broken is joined with those that follow it."""
    commit = _Commit()
    following = [name for name, _ in patched.steps[1:]]
    for (name, files), next_name in zip(patched.steps, [*following, None], strict=False):
        commit.ids.append(name)
        commit.files |= files
        if next_name != name:
            commit.builds_on_old = builds_on_old(commit.files)
            if commit.builds_on_old is not False or next_name is None:
                yield commit
                commit = _Commit(files=dict(commit.files))


def _subject(issues: Sequence[PortIssue]) -> str:
    names = " and ".join(dict.fromkeys(map(issue_name, issues)))
    releases = {issue["old_form_stops"] for issue in issues}
    release = releases.pop() if len(releases) == 1 else None
    where = f" in Linux {release.removeprefix('v')}" if release else ""
    return f"adapt to the change of {names}{where}"


def _explanation(issue: PortIssue) -> str:
    name, fix = issue_name(issue), issue["fix"]
    if release := issue["old_form_stops"]:
        sentences = [f"{name} changed in Linux {release.removeprefix('v')}."]
    else:
        sentences = [f"{name} had changed by Linux {issue['kernel'].removeprefix('v')}."]
    sentences.append(issue["summary"])
    if use := (issue["header"] and f"<{issue['header']}>") or issue["replacement"]:
        sentences.append(f"Use {use}.")
    if commit := issue["api_commit"]:
        sentences.append(f'See commit {commit["id"][:12]} ("{commit["subject"]}").')
    sentences += [f"To review: {line}" for line in (fix["check"] or "").splitlines()]
    return " ".join(sentences)


def _checks(commit: _Commit, report: PortReport) -> str:
    sentences = []
    if commit.builds_on_old:
        sentences.append(f"This commit was built on {report['kernels'][0]['name']}.")
    if kernels := working_kernels(report):
        sentences.append(f"The whole series was built on {', '.join(kernels)}.")
    return " ".join(sentences) or "This was not compiled."


def _mail(author: str, tag: str, commit: Written) -> bytes:
    subject = f"{tag} {commit.subject}"
    body = commit.body.encode() + b"\n---\n" + commit.diff + b"\n"
    mail = EmailMessage(MAIL)
    mail["From"], mail["Date"], mail["Subject"] = author, formatdate(localtime=True), subject
    mail["Content-Type"] = "text/plain; charset=UTF-8"
    # `git am` drops carriage returns that are not encoded.
    if b"\r" in body:
        mail["Content-Transfer-Encoding"], body = "base64", encodebytes(body)
    return SEPARATOR + mail.as_bytes() + body
