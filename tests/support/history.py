"""Small real git repositories with fixed dates."""

import os
import subprocess

START = 1_600_000_000


class History:
    def __init__(self, path):
        self.path = path
        self._clock = START
        path.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *args, author="Example Author"):
        self._clock += 3600
        env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull}
        for role in ("AUTHOR", "COMMITTER"):
            env[f"GIT_{role}_NAME"] = author
            env[f"GIT_{role}_EMAIL"] = "author@example.invalid"
            env[f"GIT_{role}_DATE"] = f"{self._clock} +0000"
        command = ["git", "-C", self.path, *args]
        return subprocess.check_output(command, env=env, text=True).strip()

    def commit(self, message, files, tag=None, author="Example Author"):
        """Commit `files` (path to text or bytes; None deletes) and return the commit's id."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode() if isinstance(content, str) else content)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message, author=author)
        if tag:
            self.git("tag", tag)
        return self.git("rev-parse", "HEAD")
