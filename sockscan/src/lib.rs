//! Audits how packages use the Sockets and TLS APIs.
