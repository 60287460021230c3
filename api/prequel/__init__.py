"""From a failed driver build to the commits that show the fix."""

from prequel._errors import PrequelError

__all__ = ["PrequelError"]
