//! Installing doors that the tests make up.

mod archives;
mod existing;
mod guess;
mod ini;
mod recipes;
mod support;
mod zip_file;
