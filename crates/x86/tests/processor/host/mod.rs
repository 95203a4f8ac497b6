//! Runs instructions both here and on the processor that runs the tests, and compares the results.

#![allow(unsafe_code)]

mod coprocessor;
mod integer;
