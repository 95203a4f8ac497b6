//! The server against plain HTTP and a WebSocket client, over a pipe in memory.

mod pages;
mod socket;
mod support;
