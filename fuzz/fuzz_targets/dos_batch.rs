//! One file, run as a DOS batch file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| doorsrv_fuzz::run_under_dos("DOOR.BAT", bytes));
