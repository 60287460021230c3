"""Small TLS programs, and real handshakes that say which certificates each one takes."""
