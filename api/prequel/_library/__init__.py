"""The operations that the commands, the HTTP routes and the Python API share."""
