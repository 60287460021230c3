"""Options that the commands which port a driver share."""

from pathlib import Path
from typing import Annotated, Literal

from prequel._cli.parameters import Option

FormatName = Literal["text", "markdown", "json"]
FailLevel = Literal["unfixed", "review"]

Repo = Annotated[
    Path | None,
    Option("--repo", metavar="DIR", help="A kernel clone, for commits and releases. Optional."),
]
From = Annotated[
    str | None,
    Option(
        "--from",
        metavar="KERNEL",
        help="What the driver was written for: an installed release, a headers folder, a source "
        "tree or archive, or a revision.",
    ),
]
Targets = Annotated[
    list[str] | None,
    Option("--to", metavar="KERNEL", help="What to port it to; may be repeated."),
]
NoBuild = Annotated[
    bool, Option("--no-build", help="Compile nothing; find the issues by reading the source.")
]
Download = Annotated[
    bool,
    Option("--download", help="Get a kernel that is not installed from kernel.org, and keep it."),
]
Learnt = Annotated[
    list[Path] | None,
    Option("--learnt", metavar="FILE", help="Also use this file from `prequel learn`."),
]
NoRecipes = Annotated[
    bool, Option("--no-recipes", help="Use only what is learnt from the kernels themselves.")
]
NoSources = Annotated[
    bool, Option("--no-sources", help="Do not read installed linux-source archives.")
]
Choose = Annotated[
    list[str] | None,
    Option("--choose", metavar="FIX=WAY", help="Make a fix in another of its listed ways."),
]
Skip = Annotated[list[str] | None, Option("--skip", metavar="FIX", help="Leave a fix out.")]
Interactive = Annotated[
    bool, Option("--interactive", "-i", help="Ask about each fix that needs a decision.")
]
Boot = Annotated[
    bool, Option("--boot", help="Run the driver in QEMU, before and after the patch, and compare.")
]
Run = Annotated[
    Path | None,
    Option("--run", metavar="SCRIPT", help="With --boot, also compare this test's output."),
]
BootTimeout = Annotated[
    int,
    Option("--boot-timeout", metavar="SECONDS", min=1, help="A guest's step hangs after this."),
]
FailOn = Annotated[
    FailLevel | None,
    Option(
        "--fail-on",
        help="Exit with 1 if anything is left or differs, or also if a fix needs review.",
    ),
]
Format = Annotated[FormatName, Option("--format", help="How to print the report.")]
Verbose = Annotated[
    bool, Option("--verbose", "-v", help="Show every place, and every commit's hunks.")
]
