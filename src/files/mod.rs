//! The file system: all that reads or writes a path.

pub mod roms;
