"""A tiny kernel whose drivers really compile, for tests of porting."""

import io
import os
import subprocess
import tarfile

from support.commands import run, run_json

DRIVER = "mine.c"


class Kernel:
    """A history, and one out-of-tree driver beside it."""

    def __init__(self, history):
        self.history = history
        self.path = history.path
        self.source = history.path.parent / "my driver"
        self.log = history.path.parent / "build.log"
        self.source.mkdir()

    def commit(self, message, files, **options):
        return self.history.commit(message, files, **options)

    def edit(self, message, replacements, *paths, **options):
        """Commit each replacement of old text by new, in these files or else in every C file."""
        files = {}
        for file in [self.path / path for path in paths] or self.path.rglob("*.[ch]"):
            text = file.read_text()
            for old, new in replacements.items():
                text = text.replace(old, new)
            files[file.relative_to(self.path)] = text
        return self.commit(message, files, **options)

    def fail_to_build(self, driver, against="HEAD"):
        """Compile the driver against a revision, and keep the log."""
        tree = self.path.parent / "headers" / self.history.git("rev-parse", against)
        archive = subprocess.check_output(["git", "-C", self.path, "archive", against])
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(tree, filter="data")
        (self.source / DRIVER).write_text(driver)
        command = ["gcc", "-fsyntax-only", "-Werror", "-nostdinc", "-I", tree / "include", DRIVER]
        english = {**os.environ, "LC_ALL": "C"}
        built = subprocess.run(command, cwd=self.source, capture_output=True, env=english)
        assert built.returncode != 0
        self.log.write_bytes(built.stderr)

    def command(self, *options):
        return ["prequel", "port", self.log, "--source", self.source, "--repo", self.path, *options]

    def port(self, driver, *options, start="v1.0", end="HEAD"):
        self.fail_to_build(driver, end)
        return run_json(*self.command("--from", start, "--to", end, *options))

    def issue(self, driver, *options, **versions):
        """The one issue that the driver has."""
        (issue,) = self.port(driver, *options, **versions)["issues"]
        return issue

    def text(self, *options):
        return run(*self.command(*options)).stdout

    def symbol(self, name):
        return run_json("prequel", "symbol", name, "--repo", self.path)


def user(name, body, includes=("linux/bus.h",)):
    """A file with one function that has a `struct bus *bus`."""
    lines = "".join(f"#include <{header}>\n" for header in includes)
    return f"{lines}\nint {name}_start(struct bus *bus)\n{{\n\t{body}\n\treturn 0;\n}}\n"


def users(body, names=("alpha", "beta", "gamma"), **options):
    return {f"drivers/{name}.c": user(name, body, **options) for name in names}


def ids(issue):
    return [commit["id"] for commit in issue["commits"]]
