"""Takes this machine's folders out of a scan."""

from collections import Counter
from pathlib import PurePath

from prequel.models.audit import Scan


def without_local_paths(scan: Scan) -> Scan:
    """The scan for readers on other machines: each input is named by the end of its path."""
    inputs = [it["source"] for it in scan["packages"]]
    inputs += (it["path"] or "" for it in scan["not_analysed"] if not it["package"])
    whole = [PurePath(it) for it in inputs if PurePath(it).is_absolute()]
    ends = Counter(it.name for it in set(whole))
    # Inputs of one name keep the folder that tells them apart.
    hidden = {f"{it.parent if ends[it.name] == 1 else it.parent.parent}/" for it in whole} - {"//"}

    def short(text: str) -> str:
        for folder in sorted(hidden, key=len, reverse=True):
            text = text.replace(folder, "")
        return text

    return {
        **scan,
        "packages": [
            {**it, "name": short(it["name"]), "source": short(it["source"])}
            for it in scan["packages"]
        ],
        "problems": [
            {"path": short(it["path"]), "message": short(it["message"])} for it in scan["problems"]
        ],
        "not_analysed": [
            {
                "kind": it["kind"],
                "package": it["package"] and short(it["package"]),
                "path": it["path"] and short(it["path"]),
                "message": short(it["message"]),
            }
            for it in scan["not_analysed"]
        ],
    }
