"""The three commands. Each parses its arguments, calls the library and prints."""

import gc

# Start-up makes many objects and no garbage, and looking for it there is a tenth of a quick query.
gc.set_threshold(100_000)
