"""Parameters that several routes share."""

from typing import Annotated

from fastapi import Query
from pydantic import StringConstraints

# A number in SQLite or in native code has 64 bits or fewer.
MAX_NUMBER = 2**31 - 1

Offset = Annotated[int, Query(ge=0, le=MAX_NUMBER, description="How many to skip.")]
PageSize = Annotated[int, Query(ge=1, le=100)]
Line = Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^\x00]*$")]
"""A name, revision or pattern."""
