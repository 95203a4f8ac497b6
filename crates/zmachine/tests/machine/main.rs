//! The machine, driven through its public interface with stories assembled here.

mod branches;
mod calls;
mod damage;
mod faults;
mod files;
mod host;
mod input;
mod instructions;
mod objects;
mod pairs;
mod saves;
mod screen;
mod shortcuts;
mod text;
mod undo;
