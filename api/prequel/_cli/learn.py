"""`prequel learn`: what changed between two kernels, as one file to hand to others."""

import sys
from pathlib import Path
from typing import Annotated

from prequel._cli import options, port_options
from prequel._cli.output import progress_bar, say
from prequel._cli.parameters import Option
from prequel._library.clone_choice import repository_for
from prequel._library.fix import learn
from prequel._library.kernel_choice import without_clone
from prequel._library.output_files import check_output, write_output


def command(
    from_revision: Annotated[str, Option("--from", metavar="KERNEL", help="The old kernel.")],
    to_revision: Annotated[str, Option("--to", metavar="KERNEL", help="The new kernel.")],
    source: Annotated[
        Path | None,
        Option("--source", metavar="DIR", help="Learn only what this driver needs."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
    ] = None,
    repo: port_options.Repo = None,
    index: options.Index = None,
) -> None:
    """Write the API changes between two kernels, and their fixes, for `port --learnt`."""
    repository = repository_for(repo, index, [from_revision, to_revision])
    if repository is None:
        from_revision, to_revision = without_clone(from_revision), without_clone(to_revision)
    if output:
        check_output("--output", output, [index, Path(from_revision), Path(to_revision)])
    with progress_bar() as progress:
        text = learn(
            repository,
            from_revision=from_revision,
            to_revision=to_revision,
            source=source,
            progress=progress,
        )
    if output:
        write_output(output, text.encode())
        say(f"Wrote {output}; `prequel port --learnt {output}` uses it.")
    else:
        sys.stdout.buffer.write(text.encode())
