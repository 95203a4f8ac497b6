//! Reading a file that may be larger than it should be.

use std::fs::File;
use std::io::{self, Read};

/// Reads the whole of a file, and fails if it has more than `limit` bytes.
pub fn read_bounded(file: File, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || {
        let message = format!("it is larger than {} KiB", limit / 1024);
        io::Error::new(io::ErrorKind::FileTooLarge, message)
    };
    let length = file.metadata()?.len();
    if length > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize)?;
    file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    // It may have grown meanwhile, or be a pipe.
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}
