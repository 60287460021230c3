"""The values that a query's settings take.

They stand apart so that a command can start without the types of results, which are slow to load.
"""

from typing import Literal

Engine = Literal["native", "coccinelle"]
Rank = Literal["example", "lines", "hunks"]
