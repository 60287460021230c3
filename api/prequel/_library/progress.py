"""How long operations report their progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called about 20 times a second with the stage, the units done and their total (0 if unknown).

The stage is empty until the work first reports. Raising an exception cancels the work.
"""
