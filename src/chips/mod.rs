//! The chips of the machine, each knowing nothing of the others.

pub mod sid;
