"""The shapes of results, which are also the JSON that commands and routes give."""
