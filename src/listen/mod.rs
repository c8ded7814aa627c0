//! What a log of register writes says about a sound, with no rendering: whether it can be heard,
//! which notes it has, whether it is another's repeat, and whether it is music.

mod audibility;
mod audition;
mod fingerprint;
mod follower;
mod kind;
mod note_times;
mod samples;
mod sid_state;
mod voice;

pub use audibility::{Audibility, FrameActivity, Silence};
pub use audition::Audition;
pub use fingerprint::{Fingerprint, hash};
pub use follower::{Follower, RegisterUse};
pub use kind::{Kind, classify};
pub use note_times::{NoteCount, NoteCounter, NoteTimes};
pub use samples::SampleDetector;
pub use sid_state::SidState;
pub use voice::Waveform;
