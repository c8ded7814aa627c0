//! What is known of Commodore BASIC V2 without a machine: its tokens and its numbers.

pub mod number;
pub mod token;
