//! A Z-machine for versions 1 to 8, with no I/O.
