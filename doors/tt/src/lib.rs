//! The tt door: Tetris for terminals.
