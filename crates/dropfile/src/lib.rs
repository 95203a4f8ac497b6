//! The six BBS drop file formats, read and written.
