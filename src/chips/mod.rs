//! The chips of the machine, each knowing nothing of the others.

pub mod cia;
pub mod cpu;
mod light_pen;
pub mod sid;
pub mod via;
pub mod vic;
pub mod vic20;
pub mod video_memory;
