//! What can be learnt from a performance's log, without rendering it.

mod ending;
mod listed;
pub mod notes;
mod onset;
pub mod pace;
mod sample_voices;
pub mod score;
mod soundcheck;
mod span;
mod stoppage;

pub use ending::Ending;
pub use listed::{Endings, measure, measure_both};
#[cfg(feature = "internals")]
pub use notes::{Transcript, transcribe};
pub use onset::{NoOnset, Onset, await_onset, find_onset};
pub use sample_voices::sample_voices;
pub use soundcheck::{Soundcheck, soundcheck};
pub use span::{DEFAULT_LENGTH, OWN_SOUND, Span, SpanOptions};
pub use stoppage::{error_behind, error_within};
