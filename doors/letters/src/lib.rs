//! The Letter Invaders door.
