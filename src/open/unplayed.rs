//! What there is to say of a program that gives no tune, or not all of its tunes.

use crate::find::basic::MOST_ROUTINES;
use crate::machine::BasicError;
use crate::media::Name;
use crate::recipe::{Launch, Unreadable};
use crate::record::NoRecording;

/// A program for an extension of BASIC has one on most lines.
const MISTAKES_NAMED: usize = 20;

/// Why a program gives no tune, or not all that it should.
#[derive(Debug, thiserror::Error)]
pub enum Unplayed {
    #[error("it holds no program")]
    NoProgram,
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("\"{0}\": {1}")]
    Named(Name, Box<Unplayed>),
    #[error("it does not say how it is started, so it was entered at ${0:04X}, which plays")]
    EntryGuessed(u16),
    #[error(transparent)]
    NoRecording(#[from] NoRecording),
    #[error("the program has {}", mistakes(.0))]
    Mistakes(Vec<BasicError>),
    #[error("only the first {MOST_ROUTINES} sound routines are tried, so {0} more are left out")]
    TooManySounds(usize),
}

impl Unplayed {
    /// Whether the program stayed silent through the keys that were tried, so that others may help.
    pub fn wants_keys(&self) -> bool {
        match self {
            Self::NoRecording(NoRecording::Silent { .. }) => true,
            Self::Named(_, trouble) => trouble.wants_keys(),
            _ => false,
        }
    }

    /// Says which program of a disk or tape it is about.
    pub(super) fn of(self, launch: &Launch) -> Self {
        match &launch.name {
            Some(name) => Self::Named(name.clone(), self.into()),
            None => self,
        }
    }
}

fn mistakes(errors: &[BasicError]) -> String {
    let named = errors.iter().take(MISTAKES_NAMED).map(ToString::to_string);
    let named = named.collect::<Vec<_>>().join(", ");
    match errors.len() {
        1 => format!("a mistake: {named}"),
        count @ ..=MISTAKES_NAMED => format!("{count} mistakes: {named}"),
        count => format!("{count} mistakes, which begin with {named}"),
    }
}
