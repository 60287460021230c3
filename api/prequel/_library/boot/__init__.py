"""Runs a driver before and after its port, each in its own kernel under QEMU, and compares.

`ports` builds both, `guest` boots one with `init.sh`, `observations` reads what it said, and
`comparison` reaches the verdict.
"""
