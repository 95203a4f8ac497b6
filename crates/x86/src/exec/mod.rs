//! What each instruction does.
//!
//! An instruction changes no register until it can no longer fault, so that a fault's handler can
//! run it again. The few places where a 286 is less careful say so. The functions are inlined into
//! the handlers that the decoder makes of them.

pub mod arithmetic;
pub mod bits;
pub mod control;
pub mod decimal;
pub mod multiply;
pub mod port;
pub mod shift;
pub mod stack;
pub mod string;
pub mod system;
pub mod transfer;
