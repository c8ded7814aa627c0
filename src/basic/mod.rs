//! What is known of Commodore BASIC V2 without a machine.

pub mod clues;
pub mod number;
pub mod token;
