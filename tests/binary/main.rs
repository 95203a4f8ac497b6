//! The built binary, driven from outside over real sockets, ptys and SQLite.

mod accounts;
mod arcade;
mod clients;
mod community;
mod config;
#[cfg(target_os = "linux")]
mod confinement;
mod console;
mod door_rules;
mod door_scores;
mod doors_add;
mod dos_doors;
mod drop_files;
mod event;
mod external;
mod faults;
mod fiction;
mod glulx;
mod guards;
mod local_door;
mod maintenance;
mod many_doors;
mod matches;
mod moderation;
mod news;
mod play;
#[cfg(target_os = "linux")]
mod priority;
mod released;
mod remote_doors;
mod replays;
mod rlogin;
mod screens;
mod setup;
mod ssh;
mod support;
mod talk;
mod terminals;
mod watching;
mod web;
