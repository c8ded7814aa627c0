//! The order of a search.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use super::cues::{self, Starter};
use super::leads::{self, Lead};
use super::repertoire::{self, Brief, FULL_VOLUME, Repertoire};
use super::rig::{PLAIN_PORT, Rig, SMALLEST_MOVE};
use super::survey::{Head, Survey};
use super::take::{Cue, GLANCE, LONGEST_START, Studio, Take};
use super::{Driver, Find, Hints, Image, Nothing, Register, Start};
use crate::album::Kind;
use crate::control::Control;
use crate::recipe::{Rate, Registers, Step};
use crate::time::Cycle;

const BUDGET: Cycle = Cycle(500_000_000);

const MOST_MOVES: usize = 3;
const MOST_LEADS: usize = 16;
/// A timer that runs faster plays samples, not a driver's frames.
const SHORTEST_PERIOD: u16 = 2000;

/// The drivers in an image: at least one.
pub fn search(image: &Image, hints: &Hints, watch: &Control) -> Result<Vec<Driver>, Nothing> {
    let mut search = Search {
        hints,
        watch,
        left: BUDGET,
        drivers: Vec::new(),
        heard: Vec::new(),
        cause: Nothing::NoSoundCode,
    };
    let movers = search.look_at(image, None);
    for cue in movers.into_iter().take(MOST_MOVES) {
        if !search.has_music() {
            search.look_at(image, Some(cue));
        }
    }
    match search.drivers.is_empty() {
        _ if watch.is_cancelled() => Err(Nothing::Cancelled),
        true if search.left == Cycle(0) => Err(Nothing::OutOfBudget),
        true => Err(search.cause),
        false => Ok(search.drivers),
    }
}

struct Search<'a> {
    hints: &'a Hints,
    watch: &'a Control,
    left: Cycle,
    drivers: Vec<Driver>,
    /// The prints of the sounds that have been found.
    heard: Vec<u32>,
    /// What to say if there are none.
    cause: Nothing,
}

impl Search<'_> {
    fn has_music(&self) -> bool {
        (self.drivers.iter().flat_map(|driver| &driver.tunes)).any(|tune| tune.kind == Kind::Music)
    }

    /// Searches the image as `mover` leaves it. Gives the calls that rearrange it further.
    fn look_at(&mut self, image: &Image, mover: Option<Cue>) -> Vec<Cue> {
        let port = Step::Poke {
            address: 1,
            value: PLAIN_PORT,
        };
        let mut prepare = vec![port.clone(), FULL_VOLUME];
        prepare.extend(mover.into_iter().flat_map(|cue| [cue.step(), port.clone()]));
        let mut rig = Rig::new(image);
        prepare.retain(|step| rig.apply(step, LONGEST_START));
        let image = rig.written_over(image);
        let mut studio = Studio {
            rig: Rig::new(&image),
            budget: self.left,
            watch: self.watch,
        };
        studio.rig.chips = rig.chips;

        let Hints {
            plays,
            inits,
            only_these,
        } = self.hints;
        let known: Vec<_> = plays
            .iter()
            .map(|it| it.0)
            .chain(inits.iter().map(|it| it.0))
            .collect();
        let survey = Survey::of(&image, &known);
        if survey.plays.is_empty() && known.is_empty() {
            return Vec::new();
        }
        let trusted: Vec<_> = inits
            .iter()
            .map(|&(address, registers)| cue_of(address, registers))
            .collect();
        let mut calls = cues::calls(&mut studio, &survey.heads);
        let hinted = (trusted.iter()).filter_map(|&cue| studio.effect(cue, LONGEST_START));
        let hinted = hinted.take(2).map(|it| Starter {
            start: it.cue.start,
            is_inner: false,
            effects: vec![it],
        });
        let hinted: Vec<_> = hinted.collect();
        calls.extend(hinted);

        let mut crashes = 0;
        let plays: Vec<_> = plays
            .iter()
            .map(|it| Head {
                address: it.0,
                is_inner: false,
            })
            .collect();
        let mut claimed = HashSet::new();
        for (plays, trusted) in [(&plays, &trusted[..]), (&survey.plays, &[])]
            .into_iter()
            .take(if *only_these { 1 } else { 2 })
        {
            let leads = leads::find(&mut studio, plays, &calls, &mut crashes);
            let mut tried = 0;

            for lead in &leads {
                let stores = &lead.take.play.sid_stores;
                if stores.iter().any(|store| claimed.contains(store))
                    || tried == MOST_LEADS
                    || studio.is_over()
                {
                    continue;
                }
                tried += 1;
                let mut found = repertoire::find(
                    &mut studio,
                    &Brief {
                        lead,
                        calls: &calls,
                        trusted,
                    },
                );
                // A search that was cut short may have missed the driver's set-up.
                let is_whole = self.drivers.is_empty() || !studio.is_over();
                let is_real = is_whole && self.is_convincing(&found);
                // The drivers behind a switchboard may hold more than it asks of them.
                let is_switchboard = is_switchboard(&found);
                if is_real && !is_switchboard {
                    let used = found
                        .catalogue
                        .entries
                        .iter()
                        .flat_map(|(_, take)| &take.play.sid_stores);
                    claimed.extend(used.chain(stores).copied());
                }
                found.catalogue.entries.retain(|(_, take)| {
                    // What is moved into place has been heard already, through the driver that it is meant for.
                    !self.heard.contains(&take.ear.print())
                        && (!take.moved || self.drivers.is_empty() || is_switchboard)
                });
                let is_news = is_switchboard && !found.catalogue.entries.is_empty()
                    || self.is_convincing(&found);
                if is_real && is_news {
                    self.heard.extend(
                        found
                            .catalogue
                            .entries
                            .iter()
                            .map(|(_, take)| take.ear.print()),
                    );
                    let driver = self.describe(&mut studio, lead, found, &prepare);
                    self.drivers.push(driver);
                }
            }
        }
        if mover.is_none() && !survey.plays.is_empty() {
            self.cause = if crashes >= survey.plays.len() {
                Nothing::Crashes
            } else {
                Nothing::NoTune
            };
        }
        self.left = Cycle(self.left.0.saturating_sub(studio.rig.spent().0));
        movers(&calls)
    }

    /// One short sound could come from any routine that writes to the SID.
    fn is_convincing(&self, found: &Repertoire) -> bool {
        let entries = found.catalogue.entries.iter();
        let is_first = self.drivers.is_empty();
        let weight = |(cue, take): &(Cue, Take)| match (cue.start, take.ear.kind()) {
            _ if take.ear.changes <= 3 || take.moved && !is_first => 0,
            (Start::Request { .. }, _) => 2,
            (_, Kind::Effect) => 3,
            _ => 8,
        };
        entries.map(weight).sum::<usize>() >= if is_first { 2 } else { 8 }
    }

    fn describe(
        &self,
        studio: &mut Studio,
        lead: &Lead,
        found: Repertoire,
        prepare: &[Step],
    ) -> Driver {
        let play = lead.play;
        let hinted = self
            .hints
            .plays
            .iter()
            .find(|it| it.0 == play)
            .map(|it| it.1);
        let mut free: BTreeSet<u8> = (0..=u8::MAX).collect();
        let mut next = 0;
        let mut tunes = Vec::new();
        let mut starts = Vec::new();
        for (Cue { start, argument }, take) in &found.catalogue.entries {
            let wanted = (*argument).max(next);
            let Some(&number) = free.range(wanted..).next().or(free.first()) else {
                break;
            };
            free.remove(&number);
            next = number;
            let rate = match hinted {
                Some(rate @ Rate::PerFrame(_)) => rate,
                _ if take.timer >= SHORTEST_PERIOD => Rate::Every(Cycle(u64::from(take.timer) + 1)),
                _ => hinted.unwrap_or(Rate::PerFrame(1)),
            };
            tunes.push(Find {
                number,
                kind: take.ear.kind(),
                start: *start,
                argument: *argument,
                rate,
            });
            if !starts.contains(start) {
                starts.push(*start);
            }
        }
        let clue = if hinted.is_some() {
            "was seen to play"
        } else {
            "reaches the SID, and plays when called"
        };
        let starts: Vec<_> = starts.iter().map(Start::to_string).collect();
        Driver {
            code: steady_code(studio, lead),
            prepare: [prepare, &found.set_up].concat(),
            play,
            tunes,
            how: format!(
                "${play:04X} {clue}; tunes start by {}",
                starts.join(", or ")
            ),
        }
    }
}

/// Whether the play routine passes its calls on to different drivers for different tunes.
fn is_switchboard(found: &Repertoire) -> bool {
    let music = found
        .catalogue
        .entries
        .iter()
        .filter(|(_, take)| take.moved || take.ear.kind() == Kind::Music);
    let mut stores = music
        .map(|(_, take)| &take.play.sid_stores)
        .filter(|stores| !stores.is_empty());
    stores
        .next()
        .is_some_and(|first| stores.any(|other| !other.iter().any(|it| first.contains(it))))
}

fn cue_of(address: u16, registers: Registers) -> Cue {
    let (register, argument) = match registers {
        Registers { a, x: 0, y: 0 } => (Register::A, a),
        Registers { a: 0, x, y: 0 } => (Register::X, x),
        Registers { a: 0, x: 0, y } => (Register::Y, y),
        _ => {
            return Cue {
                start: Start::Fixed { address, registers },
                argument: 0,
            };
        }
    };
    Cue {
        start: Start::Call { address, register },
        argument,
    }
}

/// The calls that write much of memory, the most elaborate first.
fn movers(calls: &[Starter]) -> Vec<Cue> {
    let mut effects: Vec<_> = (calls.iter().filter_map(|starter| starter.effects.first()))
        .filter(|effect| effect.written.len() >= SMALLEST_MOVE)
        .collect();
    effects.sort_by_key(|effect| std::cmp::Reverse(effect.code.len()));
    effects.dedup_by_key(|effect| effect.print);
    effects.iter().map(|effect| effect.cue).collect()
}

/// The longest run of the play routine's instructions that playing does not write to.
fn steady_code(studio: &mut Studio, lead: &Lead) -> RangeInclusive<u16> {
    let mark = studio.rig.mark();
    if let Some(cue) = lead.cue {
        studio.rig.apply(&cue.step(), LONGEST_START);
    }
    for _ in 0..GLANCE {
        studio
            .rig
            .call(lead.play, Registers::default(), LONGEST_START);
    }
    let written: BTreeSet<_> = studio
        .rig
        .written_since(mark)
        .into_iter()
        .map(|it| it.0)
        .collect();
    studio.rig.rewind(mark);
    let mut code = lead.take.play.code.clone();
    code.retain(|&pc| written.range(pc..=pc.saturating_add(2)).next().is_none());
    code.sort_unstable();
    let runs = code.chunk_by(|a, b| b - a <= 3 && written.range(a..b).next().is_none());
    let longest = runs.max_by_key(|run| run.len());
    longest.map_or(lead.play..=lead.play, |run| run[0]..=run[run.len() - 1])
}
