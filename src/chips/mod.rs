//! The chips of the machine, each knowing nothing of the others.

pub mod cia;
pub mod cpu;
pub mod sid;
pub mod via;
pub mod vic2;
pub mod vic20;
pub mod vic20_video;
pub mod video_memory;
