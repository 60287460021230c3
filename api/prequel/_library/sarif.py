"""What every SARIF 2.1.0 report shares."""

from pathlib import Path

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)

Json = dict[str, object]


def document(run: Json) -> Json:
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def work_tree_of(folder: Path) -> tuple[Path, str]:
    """The top of the git work tree around a folder, or the folder, and the way down from there.

    GitHub ignores `uriBaseId`, so a path within a work tree must start from its top.
    """
    folder = folder.resolve()
    root = next((it for it in (folder, *folder.parents) if (it / ".git").exists()), folder)
    return root, "".join(f"{part}/" for part in folder.relative_to(root).parts)
