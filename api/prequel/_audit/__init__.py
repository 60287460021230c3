"""The parts of a socket audit around the native scanner: input, statistics, reports, storage."""
