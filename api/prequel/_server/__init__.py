"""The HTTP API and the web UI's host. Routes check a request and call the library."""
