//! Parsers from bytes to files. They know nothing of the machine.

pub mod hvsc;
pub mod psid;
