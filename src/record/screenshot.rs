//! Pictures of a program as it runs.

use std::collections::HashSet;

use crate::control::{Cancelled, Control};
use crate::hardware::Roms;
use crate::hardware::keys::Script;
use crate::machine::{Fault, Machine, Performance, PlayError};
use crate::picture::Picture;
use crate::recipe::Launch;
use crate::time::{Cycle, Seconds};

/// The program is looked at once in so long.
pub(super) const STEP: Seconds = Seconds(1.0);
/// A picture with fewer different cells than a word or two have is empty.
pub(super) const LEAST_DETAIL: usize = 10;

/// A picture of a running program, and how to come to it again.
pub struct Screenshot {
    pub picture: Picture,
    /// From the program's start.
    pub time: Seconds,
    /// What has been pressed since then.
    pub keys: Script,
    /// What has stopped the program, if anything has.
    pub fault: Option<Fault>,
}

impl Screenshot {
    /// Whether it shows next to nothing.
    pub fn is_empty(&self) -> bool {
        detail(&self.picture) < LEAST_DETAIL
    }
}

/// A program that is being run for its pictures.
#[derive(Clone)]
pub(super) struct PicturedRun<'a> {
    pub machine: Machine,
    origin: Cycle,
    keys: Script,
    pub fault: Option<Fault>,
    control: &'a Control,
}

impl<'a> PicturedRun<'a> {
    /// Runs a program up to a time, or with none to the end of its keys.
    pub fn start(
        launch: &Launch,
        roms: &Roms,
        keys: Option<&Script>,
        at: Option<Seconds>,
        control: &'a Control,
    ) -> Result<Self, PlayError> {
        let machine = Performance::launch(launch, keys, roms)?.into_machine();
        let mut run = Self {
            origin: machine.now(),
            machine,
            keys: keys.cloned().unwrap_or_default(),
            fault: None,
            control,
        };
        let until = at.unwrap_or(run.keys.length());
        while run.fault.is_none()
            && run.machine.now() < run.origin + run.machine.clock().cycles(until)
        {
            run.go_on(STEP.min(until - run.time()).max(Seconds(1e-6)))?;
        }
        Ok(run)
    }

    fn time(&self) -> Seconds {
        self.machine
            .clock()
            .seconds(self.machine.now() - self.origin)
    }

    /// Runs on, and says whether most of the time went on loading.
    pub fn go_on(&mut self, span: Seconds) -> Result<bool, Cancelled> {
        self.control.check()?;
        let (span, loaded) = (
            self.machine.clock().cycles(span),
            self.machine.loading_time(),
        );
        self.fault = self.machine.run(self.machine.now() + span, None).err();
        self.machine.take_writes().for_each(drop);
        Ok(2 * (self.machine.loading_time() - loaded).0 > span.0)
    }

    pub fn press(&mut self, keys: &str) {
        if let (Ok(keys), Ok(whole)) = (keys.parse(), self.keys.then_at(self.time(), keys)) {
            self.machine.type_keys(&keys);
            self.keys = whole;
        }
    }

    pub fn screenshot(&self) -> Screenshot {
        Screenshot {
            picture: self.machine.picture(),
            time: self.time(),
            keys: self.keys.clone(),
            fault: self.fault.clone(),
        }
    }
}

/// How many different cells of 8 by 8 pixels a picture has. Stripes and fills have few.
pub(super) fn detail(picture: &Picture) -> usize {
    let width = picture.width();
    let cells = picture.pixels().chunks_exact(8 * width).flat_map(|band| {
        let cell = move |x: usize| std::array::from_fn::<_, 8, _>(|y| &band[y * width + x..][..8]);
        (0..width).step_by(8).map(cell)
    });
    cells.collect::<HashSet<_>>().len()
}
