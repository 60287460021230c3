"""The judge of `timelines.py`: git's own view of history, and each statement held against it."""
