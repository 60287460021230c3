"""Runs the installed commands as a user does."""

import json
import subprocess


def run(*command, stdin=None, status=0, **options):
    """Run a command, check its exit status and that it did not crash, and return the process."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr and "panicked" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def run_json(*command, **options):
    return json.loads(run(*command, "--json", **options).stdout)


def error_of(*command, **options):
    """The message of a command that must fail."""
    return run(*command, status=2, **options).stderr
