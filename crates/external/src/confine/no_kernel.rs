//! What stands for Landlock on systems other than Linux.

use std::io;
use std::process::Command;

use super::Grant;

const OBSTACLE: &str = "only Linux can confine a door";

pub(super) fn obstacle() -> Option<String> {
    Some(OBSTACLE.into())
}

pub(super) fn enforce(_: &[Grant], _: &mut Command) -> io::Result<()> {
    Err(io::Error::other(OBSTACLE))
}
