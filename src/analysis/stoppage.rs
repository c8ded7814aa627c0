//! A tune that an error in its BASIC program has ended. The machine itself only idles at READY.

use std::ops::ControlFlow;

use super::ending::{Ending, FINAL_SILENCE};
use crate::album::Tune;
use crate::control::Control;
use crate::log::Log;
use crate::machine::{BasicError, Message, Performance};
use crate::recipe::{Playback, Step};
use crate::time::{Cycle, Seconds, Standard};

/// For the last notes to ring out, and for music in an interrupt to show that it goes on.
const AFTERMATH: Seconds = Seconds(3.0);

pub(super) struct Stoppage {
    last_alive: Cycle,
}

impl Stoppage {
    pub fn new(performance: &Performance) -> Self {
        Self {
            last_alive: performance.now(),
        }
    }

    /// Takes each frame's log, and gives the error once the tune is over.
    pub fn follow(&mut self, performance: &Performance, log: &Log) -> Option<BasicError> {
        let error = performance.machine().basic_error();
        if error.is_none() || !log.writes.is_empty() {
            self.last_alive = performance.now();
        }
        let over = self.last_alive + performance.clock().cycles(AFTERMATH);
        error.filter(|_| performance.now() >= over)
    }
}

/// The error that brought about a measured ending.
pub fn error_behind(tune: &Tune, standard: Standard, ending: Ending) -> Option<BasicError> {
    match ending {
        Ending::Ends { length } => error_within(tune, standard, length + FINAL_SILENCE),
        _ => None,
    }
}

/// The error that ends a tune within a length.
pub fn error_within(tune: &Tune, standard: Standard, length: Seconds) -> Option<BasicError> {
    let is_entered = matches!(tune.recipe.start.first(), Some(Step::Lines(_)));
    if tune.recipe.playback != Playback::Free && !is_entered {
        return None;
    }
    let mut performance = tune.perform(standard).ok()?;
    let mut stoppage = Stoppage::new(&performance);
    let end = performance.origin() + performance.clock().cycles(length);
    let follow = |performance: &Performance, log: &Log| match stoppage.follow(performance, log) {
        None if stoppage.last_alive < end => ControlFlow::Continue(()),
        error => ControlFlow::Break(error),
    };
    let error = performance
        .play(length + AFTERMATH + AFTERMATH, &Control::default(), follow)
        .ok()???;
    // Lines that are entered by themselves have no caller, and no loop around them.
    let lacks_caller = matches!(
        error.message,
        Message::ReturnWithoutGosub | Message::NextWithoutFor
    );
    Some(error).filter(|_| !(is_entered && lacks_caller))
}
