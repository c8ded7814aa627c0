//! Tells, without running anything, which inputs will take time to open.

use std::path::PathBuf;

use crate::open::input::{self, Content};
use crate::open::{Found, Options};

/// The files that hold a program, disk, tape, cartridge or snapshot.
pub fn files_with_programs(paths: &[PathBuf], options: &Options) -> Vec<PathBuf> {
    let inputs = input::read_all(paths, options.machine, &mut Found::default());
    let mut files: Vec<_> = (inputs.into_iter())
        .filter(|input| !matches!(input.content, Content::Sid(_)))
        .map(|input| input.file)
        .collect();
    files.dedup();
    files
}
