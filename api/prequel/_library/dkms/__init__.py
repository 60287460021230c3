"""The modules that DKMS builds on this machine."""
