//! What can be learnt from a performance's log, without rendering it.

mod ending;
mod sid_state;
mod span;

pub use ending::{Ending, Silence, measure};
pub use span::{DEFAULT_FADE, DEFAULT_LENGTH, Span, Wishes};
