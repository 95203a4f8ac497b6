//! The Wheel of Fortune door.
