"""The three commands. Each parses its arguments, calls the library and prints."""
