//! One file, loaded and run as a DOS program. Its first bytes make it an EXE or a COM.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| doorsrv_fuzz::run_under_dos("DOOR.EXE", bytes));
