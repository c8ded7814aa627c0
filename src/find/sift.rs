//! Leaves one of each tune, among an input's own and those of all its drivers, and none that faults.

use rayon::prelude::*;

use super::hearing::{Auditioner, Hearing, OPENING};
use super::part::{FoundPart, PartBasis, PartEntry};
use crate::album::{Kind, Role, Source, Tune};
use crate::hardware::Roms;
use crate::listen::Fingerprint;
use crate::recipe::Step;
use crate::time::Seconds;

/// The length that an effect with no end is given.
const ENDLESS_EFFECT: Seconds = Seconds(8.0);
/// A find that is silent for longer has only stumbled on a sound.
const LONGEST_WAIT: Seconds = Seconds(12.0);
/// So many tunes of a driver are tried with NMIs, each for so long.
const NMI_TRIALS: usize = 3;
const NMI_TRIAL: Seconds = Seconds(10.0);

/// One of an input's own tunes that no find repeats.
pub struct KeptTune {
    pub id: String,
    pub role: Role,
}

/// A tune that has been accepted.
struct Accepted {
    hearing: Hearing,
    /// The places of its part and entry. An own tune has none.
    place: Option<(usize, usize)>,
    is_doubtful: bool,
    is_distinct: bool,
}

impl Accepted {
    /// Whether this and an entry of a part are known to be different tunes, however alike they sound.
    fn is_apart_from(&self, part: usize, entry: &PartEntry) -> bool {
        self.is_distinct && entry.is_distinct && self.place.is_some_and(|(own, _)| own == part)
    }
}

pub struct Sifter<'a> {
    auditioner: Auditioner<'a>,
    roms: &'a Roms,
    accepted: Vec<Accepted>,
    pub explanation: Vec<String>,
}

impl<'a> Sifter<'a> {
    pub fn new(auditioner: Auditioner<'a>, roms: &'a Roms) -> Self {
        Self {
            auditioner,
            roms,
            accepted: Vec::new(),
            explanation: Vec::new(),
        }
    }

    /// Drops finds from the parts, and gives the own tunes that stay.
    pub fn sift(&mut self, parts: &mut Vec<FoundPart>, own: &[Tune]) -> Vec<KeptTune> {
        let hear = |tune: &Tune| {
            let is_compared = !parts.is_empty() && tune.source != Source::Finder;
            is_compared.then(|| {
                self.auditioner
                    .hear_for(&tune.recipe, tune.standard, OPENING)
                    .ok()
            })?
        };
        let own: Vec<_> = own.par_iter().map(|tune| (tune, hear(tune))).collect();
        let headers = own.iter().filter(|(tune, _)| tune.source == Source::Header);
        let headers = headers.filter_map(|(_, hearing)| hearing.clone());
        self.accepted.extend(headers.map(|hearing| Accepted {
            hearing,
            place: None,
            is_doubtful: false,
            is_distinct: false,
        }));
        let recordings = own.iter().filter(|(tune, _)| tune.source == Source::Played);
        let recordings: Vec<_> = recordings
            .filter_map(|(_, hearing)| hearing.as_ref())
            .collect();

        parts.sort_by_key(|part| (part.basis, part.role));
        let mut roles = vec![Role::Game; recordings.len()];
        for index in 0..parts.len() {
            self.choose_nmi(&mut parts[index]);
            self.sift_part(parts, index, &recordings, &mut roles);
        }
        let is_kept = |place| {
            self.accepted
                .iter()
                .any(|accepted| accepted.place == Some(place))
        };
        for (index, part) in parts.iter_mut().enumerate() {
            let mut places = 0..;
            part.entries
                .retain(|_| places.next().is_some_and(|entry| is_kept((index, entry))));
        }
        parts.retain(|part| !part.entries.is_empty());
        parts.sort_by_key(|part| {
            (
                part.role,
                part.entries.iter().all(|entry| entry.kind == Kind::Effect),
            )
        });

        let has_game = parts.iter().any(|part| part.role == Role::Game);
        let mut roles = roles.into_iter();
        let keep = |(tune, hearing): &(&Tune, Option<Hearing>)| {
            let recording = hearing.as_ref().filter(|_| tune.source == Source::Played);
            let role = recording.and_then(|_| roles.next()).unwrap_or(Role::Game);
            let original =
                recording.and_then(|recording| original_of(self.accepted.iter(), recording, false));
            // What the keys that were tried have set off is no tune, nor is a blip, once the game's own are known.
            let was_nudged = tune
                .recipe
                .prepare
                .iter()
                .any(|step| matches!(step, Step::Keys(_)));
            let is_noise = has_game
                && recording.is_some_and(|recording| {
                    was_nudged && recording.kind == Kind::Effect || recording.is_blip()
                });
            (!is_noise && original.is_none_or(|original| original.is_doubtful)).then(|| KeptTune {
                id: tune.id.clone(),
                role,
            })
        };
        own.iter().filter_map(keep).collect()
    }

    /// Lets a driver have its NMIs, if they play samples.
    fn choose_nmi(&self, part: &mut FoundPart) {
        part.takes_nmi =
            part.play.is_some() && (part.basis == PartBasis::Driver || !part.nmi_set_up.is_empty());
        let has_samples = |entry: &PartEntry| {
            let hearing = self.auditioner.hear_for(
                &part.recipe(entry, self.roms),
                part.source.standard,
                NMI_TRIAL,
            );
            hearing.is_ok_and(|hearing| hearing.fault.is_none() && hearing.whole.has_samples())
        };
        let mut music = part
            .entries
            .iter()
            .filter(|entry| entry.kind == Kind::Music)
            .take(NMI_TRIALS);
        part.takes_nmi = part.takes_nmi && music.any(has_samples);
    }

    /// `roles` are those of the input's own `recordings`, which they take from the finds that they resemble.
    fn sift_part(
        &mut self,
        parts: &mut [FoundPart],
        index: usize,
        recordings: &[&Hearing],
        roles: &mut [Role],
    ) {
        let part = &parts[index];
        let hear = |entry: &PartEntry| {
            let is_known = |opening: &Fingerprint| {
                let mut sure = self
                    .accepted
                    .iter()
                    .filter(|one| !one.is_doubtful)
                    .map(|one| &one.hearing);
                sure.any(|old| {
                    old.opening.repeats(opening)
                        || !entry.is_numbered && opening.is_melody() && old.whole.repeats(opening)
                })
            };
            self.auditioner.hear(
                &part.recipe(entry, self.roms),
                part.source.standard,
                is_known,
            )
        };
        let hearings: Vec<_> = part.entries.par_iter().map(hear).collect();
        let background = self.background(part);
        self.explanation
            .push(format!("{}, {}:", part.source.place, part.how));
        let (basis, role) = (part.basis, part.role);
        for (place, hearing) in hearings.into_iter().enumerate() {
            let entry = &mut parts[index].entries[place];
            let verdict = hearing
                .map_err(|fault| fault.to_string())
                .and_then(|mut hearing| {
                    let mut is_recorded = false;
                    for (recording, recorded_role) in recordings.iter().zip(&mut *roles) {
                        if recording.opening.resembles(&hearing.opening) {
                            (is_recorded, *recorded_role) = (true, role);
                        }
                    }
                    // An effect that goes on for long enough may stumble on a melody.
                    let is_late = !hearing.opening.is_melody()
                        && entry.kind == Kind::Effect
                        && !entry.is_numbered;
                    if (is_late || hearing.is_blip() || !entry.may_be_music)
                        && !hearing.opening.has_samples()
                    {
                        hearing.kind = Kind::Effect;
                    }
                    // A theme may be too slow or too strange to have a melody.
                    let has_tracks = basis == PartBasis::Driver
                        && entry.kind == Kind::Music
                        && entry.may_be_music;
                    if hearing.is_endless && has_tracks && hearing.whole.is_drone() {
                        entry.doubt.get_or_insert("it only holds one chord");
                    } else if hearing.is_endless
                        && (has_tracks && hearing.whole.is_melody()
                            || is_recorded && hearing.opening.is_melody())
                    {
                        hearing.kind = Kind::Music;
                    }
                    match basis {
                        PartBasis::Recording if is_recorded => {
                            Err("it has been recorded already".into())
                        }
                        PartBasis::Recording | PartBasis::Continuation
                            if hearing.kind == Kind::Effect && !is_recorded =>
                        {
                            Err("it is only a moment of the game's effects".into())
                        }
                        _ => self
                            .judge(index, entry, &hearing, background.as_ref())
                            .map(|()| hearing),
                    }
                });
            let outcome = match verdict {
                Ok(hearing) => {
                    entry.kind = hearing.kind;
                    if basis != PartBasis::Recording
                        && !entry.is_numbered
                        && self.has_much_of(&hearing)
                    {
                        entry.doubt.get_or_insert("much of it is an earlier tune's");
                    }
                    entry.length = (hearing.kind == Kind::Effect && hearing.is_endless)
                        .then_some(ENDLESS_EFFECT);
                    self.accept(hearing, (index, place), entry);
                    match entry.doubt {
                        Some(doubt) => format!("doubtful {}: {doubt}", entry.description),
                        None => format!(
                            "kept {}, as {} {}",
                            entry.description, entry.kind, entry.number
                        ),
                    }
                }
                Err(why) => format!("rejected {}: {why}", entry.description),
            };
            self.explanation.push(format!("  {outcome}"));
        }
    }

    /// The music that a driver plays when no tune is started.
    fn background(&self, part: &FoundPart) -> Option<Hearing> {
        let first = part
            .entries
            .first()
            .filter(|_| part.basis == PartBasis::Driver && part.play.is_some())?;
        let unasked = PartEntry {
            start: Vec::new(),
            ..first.clone()
        };
        let hearing = self.auditioner.hear_for(
            &part.recipe(&unasked, self.roms),
            part.source.standard,
            OPENING,
        );
        hearing.ok().filter(|hearing| hearing.kind == Kind::Music)
    }

    fn judge(
        &self,
        part: usize,
        entry: &PartEntry,
        hearing: &Hearing,
        background: Option<&Hearing>,
    ) -> Result<(), String> {
        if let Some(fault) = &hearing.fault {
            return Err(fault.to_string());
        }
        if hearing.sounds.is_none_or(|(first, _)| first > LONGEST_WAIT) {
            return Err("it is never heard on the whole chip, or only late".into());
        }
        let rivals = self
            .accepted
            .iter()
            .filter(|old| !old.is_apart_from(part, entry));
        if original_of(rivals, hearing, entry.is_numbered)
            .is_some_and(|original| !original.is_doubtful || entry.doubt.is_some())
        {
            return Err("it repeats an earlier tune".into());
        }
        let goes_on = |music: &&Hearing| {
            hearing.opening.accompanies(&music.opening) && !hearing.opens_like(music)
        };
        match background.filter(goes_on) {
            Some(_) if !entry.is_numbered => {
                Err("it only disturbs the music that is playing".into())
            }
            _ => Ok(()),
        }
    }

    /// Whether a sure tune has a good part of this music, and this is not the fuller of the two.
    fn has_much_of(&self, hearing: &Hearing) -> bool {
        let mut sure = self
            .accepted
            .iter()
            .filter(|one| !one.is_doubtful)
            .map(|one| &one.hearing);
        hearing.kind == Kind::Music
            && sure.any(|old| old.whole.overlaps(&hearing.opening) && !hearing.opens_like(old))
    }

    /// Takes a tune in, in place of any find that is only a part of it.
    fn accept(&mut self, hearing: Hearing, place: (usize, usize), entry: &PartEntry) {
        let is_doubtful = entry.doubt.is_some();
        let is_part = |old: &Accepted| {
            // A driver's own tune is worth having without its samples too.
            let adds_samples = hearing.opening.has_samples() && !old.hearing.opening.has_samples();
            old.place.is_some() && !is_doubtful && !adds_samples && hearing.opens_like(&old.hearing)
        };
        self.accepted
            .retain(|old| !is_part(old) || old.is_apart_from(place.0, entry));
        self.accepted.push(Accepted {
            hearing,
            place: Some(place),
            is_doubtful,
            is_distinct: entry.is_distinct,
        });
    }
}

/// The accepted tune that has all of a sound, a sure one first. A jingle with a number of its
/// own may come in a longer tune too.
fn original_of<'a>(
    accepted: impl Iterator<Item = &'a Accepted>,
    hearing: &Hearing,
    is_numbered: bool,
) -> Option<&'a Accepted> {
    let originals = accepted.filter(|Accepted { hearing: old, .. }| {
        old.opens_like(hearing)
            || old.contains(hearing) && (!is_numbered || hearing.opens_like(old))
    });
    originals.min_by_key(|original| original.is_doubtful)
}
