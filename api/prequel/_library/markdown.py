"""Makes text from logs, commits and sources safe in Markdown."""

import re


def code_span(text: str) -> str:
    text = " ".join(text.split())
    if "`" not in text:
        return f"`{text}`"
    fence = "`" * (max(map(len, re.findall("`+", text))) + 1)
    return f"{fence} {text} {fence}"


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    body = code.rstrip("\n")
    return f"{fence}{language}\n{body}\n{fence}"


def escaped(text: str) -> str:
    """An underscore inside a word is no mark-up, and stays readable."""
    return re.sub(r"[\\`*<>\[\]&|~#$!]|\b_+|_+\b", lambda found: "\\" + "\\".join(found[0]), text)
