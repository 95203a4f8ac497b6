//! The fiction door from outside: through pipes, and as a simulated caller.

mod adventure;
mod beginners;
mod command_line;
mod dumb_input;
mod dumb_output;
mod files;
mod folder;
mod full_screen;
mod margins;
mod menu;
mod menu_saves;
mod pages;
mod places;
mod race;
mod releases;
mod saves;
mod scoring;
mod scrollback;
mod stories;
mod support;
mod version_6;
mod widths;
mod windows;
