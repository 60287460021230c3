import random
import subprocess

import pytest

from support.history import START, History


@pytest.fixture
def kernel(history):
    """Three releases, in which `old_call` gives way to `new_call`."""
    history.commit("add", {"a.c": "void a(void)\n{\n\told_call();\n}\n"}, tag="v1.0")
    history.commit("convert", {"a.c": "void a(void)\n{\n\tnew_call();\n}\n"}, tag="v2.0")
    history.commit("add b", {"lib/b b.c": "int b = LIMIT;\n", "README": "b\n"}, tag="v3.0")
    return history


@pytest.fixture(scope="session")
def long_history(tmp_path_factory):
    """Enough commits for several batches, and an index of a few megabytes."""
    history = History(tmp_path_factory.mktemp("long") / "kernel")
    rng = random.Random(1)
    stream = []
    for number in range(1500):
        calls = "".join(f"\tcall_{rng.getrandbits(14)}();\n" for _ in range(40))
        source = f"void f{number}(void)\n{{\n{calls}}}\n"
        stream.append(
            f"commit refs/heads/main\ncommitter A <a@example.invalid> {START + number} +0000\n"
            f"data <<END\ncommit {number}\nEND\n"
            f"M 100644 inline f{number % 50}.c\ndata {len(source)}\n{source}\n"
        )
    importer = ["git", "-C", history.path, "fast-import", "--quiet"]
    subprocess.run(importer, input="".join(stream), text=True, check=True)
    return history
