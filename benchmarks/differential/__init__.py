"""The parts of `against_spatch.py`."""
