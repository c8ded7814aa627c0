//! Makes one file of some tunes: the plainest kind that is shown to play them.

use rayon::prelude::*;

use super::code::Assembler;
use super::driver::{DriverEntry, DriverStyle, RipDriver};
use super::footprint::{Footprint, NeededMemory};
use super::layout::Addresses;
use super::verify::{RipCheck, Strictness};
use super::{Unfit, credits};
use crate::album::{Kind, Tune};
use crate::analysis::Ending;
use crate::chips::cpu::opcode::{JMP, LDA_Y, LDY_IMMEDIATE, TAY};
use crate::control::Control;
use crate::encode::{EncodeError, Job};
use crate::formats::psid::write::{Draft, LONGEST_TEXT, MARK};
use crate::formats::psid::{Flavour, SidFile, Speeds};
use crate::hardware::map::{PORT, bank_for, is_always_ram};
use crate::machine::Use;
use crate::recipe::sid::subtune_recipe;
use crate::recipe::{Playback, SidEnvironment, SidPlayback, Speed};
use crate::text::{UNKNOWN, printable};

/// A file's memory, and how a player is to run it.
struct RipImage {
    span: Addresses,
    data: Vec<u8>,
    init: u16,
    flavour: Flavour,
    free_pages: Option<(u8, u8)>,
}

/// The tunes of one file, with what they need.
struct RipBuilder<'a> {
    jobs: &'a [Job<'a>],
    footprints: Vec<Footprint>,
    memory: NeededMemory,
}

/// The file's bytes, and how closely it was found to play. There is at least one job.
pub fn make(jobs: &[Job], control: &Control) -> Result<(Vec<u8>, Strictness), EncodeError> {
    let rip = RipBuilder::new(jobs, control)?;
    let images = rip.images()?;
    let mut stray = &jobs[0];
    for strictness in [
        Strictness::Exact,
        Strictness::ByRegister,
        Strictness::Roughly,
    ] {
        for image in &images {
            let bytes = rip.file(image);
            match rip.first_stray(&bytes, strictness, control)? {
                None => return Ok((bytes, strictness)),
                Some(index) => stray = &jobs[index],
            }
        }
    }
    Err(Unfit::Differs(format!("tune {}", printable(&stray.tune.id))).into())
}

fn own_header(job: &Job) -> Option<SidPlayback> {
    match job.tune.recipe.playback {
        Playback::Sid(playback) => Some(playback),
        _ => None,
    }
}

impl<'a> RipBuilder<'a> {
    fn new(jobs: &'a [Job<'a>], control: &Control) -> Result<Self, EncodeError> {
        let footprints: Result<Vec<_>, _> = jobs
            .par_iter()
            .map(|job| Footprint::of(job, control))
            .collect();
        let (footprints, memories): (Vec<_>, Vec<_>) = footprints?.into_iter().unzip();
        if let [
            Footprint {
                ending: Ending::Silent(cause),
                ..
            },
        ] = footprints[..]
        {
            return Err(EncodeError::Silent(cause.to_string()));
        }
        let mut memory = memories[0].clone();
        memories.iter().try_for_each(|other| memory.merge(other))?;
        Ok(Self {
            jobs,
            footprints,
            memory,
        })
    }

    /// The images that are worth trying, plainest first.
    fn images(&self) -> Result<Vec<RipImage>, Unfit> {
        if let Some(playbacks) = self.jobs.iter().map(own_header).collect::<Option<Vec<_>>>() {
            return Ok(vec![self.trimmed(&playbacks)?]);
        }
        let suits = |style: &DriverStyle| self.jobs.iter().all(|job| style.suits(&job.tune.recipe));
        let styles = [DriverStyle::Plain, DriverStyle::Guarded, DriverStyle::Real]
            .into_iter()
            .filter(suits);
        let (mut images, mut first_cause) = (Vec::new(), None);
        for style in styles {
            match self.driven(style) {
                Ok(image) => images.push(image),
                Err(cause) => _ = first_cause.get_or_insert(cause),
            }
        }
        first_cause
            .filter(|_| images.is_empty())
            .map_or(Ok(images), Err)
    }

    fn driven(&self, style: DriverStyle) -> Result<RipImage, Unfit> {
        let subtunes: Vec<_> = self
            .jobs
            .iter()
            .zip(&self.footprints)
            .map(|(job, footprint)| DriverEntry {
                recipe: &job.tune.recipe,
                set_up: &footprint.set_up,
            })
            .collect();
        for core in self.memory.cores() {
            let pieces = self.memory.pieces_outside(&core);
            let mut memory = self.memory.clone();
            for piece in &pieces {
                memory.uses[piece.clone()].fill(Use::Needed);
            }
            let standard = self.jobs[0].rendition().standard;
            let driver = RipDriver {
                style,
                standard,
                subtunes: &subtunes,
                memory: &memory,
                pieces: &pieces,
            };
            let size = driver.assemble(0)?.0.len();
            let is_spare = |address, used| used == Use::Untouched && is_always_ram(address);
            if let Some(base) = memory.room(size, &core, is_spare) {
                let (code, flavour) = driver.assemble(base as u16)?;
                let (span, data) = memory.data(&core, base, &code);
                let free_pages = memory.free_pages(&span);
                return Ok(RipImage {
                    span,
                    data,
                    init: base as u16,
                    flavour,
                    free_pages,
                });
            }
        }
        Err(Unfit::NoRoom)
    }

    /// Subtunes of a `.sid` keep their own init and play, and need at most to be renumbered.
    fn trimmed(&self, playbacks: &[SidPlayback]) -> Result<RipImage, Unfit> {
        let SidPlayback {
            init,
            environment,
            data: (first, last),
            free_pages,
            ..
        } = playbacks[0];
        let core = self.memory.extent(first.into()..usize::from(last) + 1);
        let is_renumbered = (0..=u8::MAX)
            .zip(playbacks)
            .any(|(index, playback)| playback.subtune != index);
        let is_rsid = environment == SidEnvironment::Rsid;
        let addition = |base: usize| {
            let mut code = Assembler::at(base as u16);
            code.put(MARK);
            let numbers = code.here();
            code.bytes.extend(
                playbacks
                    .iter()
                    .map(|playback| playback.subtune)
                    .filter(|_| is_renumbered),
            );
            let entry = if is_renumbered { code.here() } else { init };
            if is_renumbered {
                code.put(&[TAY]);
                if !is_rsid {
                    code.poke(PORT, bank_for(init));
                }
                code.absolute(LDA_Y, numbers);
                code.put(&[LDY_IMMEDIATE, 0]);
                code.absolute(JMP, init);
            }
            (code.bytes, entry)
        };
        let is_visible =
            |address: usize| is_always_ram(address) || bank_for(address as u16) == bank_for(init);
        let suits = |address, used| match used {
            Use::Untouched => !is_renumbered || is_visible(address),
            Use::Scratch => !is_renumbered,
            Use::Needed => false,
        };
        let room = self.memory.room(addition(0).0.len(), &core, suits);
        let base = room.ok_or(Unfit::NoRoom)?;
        let (code, init) = addition(base);
        let (span, data) = self.memory.data(&core, base, &code);
        let speed = |playback: &SidPlayback| match playback.environment {
            SidEnvironment::Psid { speed, .. } => speed,
            SidEnvironment::Rsid => Speed::Frame,
        };
        let flavour = match environment {
            SidEnvironment::Psid { play, .. } => Flavour::Psid {
                play,
                speeds: Speeds::new(playbacks.iter().map(speed)),
            },
            SidEnvironment::Rsid => Flavour::Rsid,
        };
        // The watched run took the player's own page for the tune's.
        let is_clear = |&(page, count): &(u8, u8)| {
            let start = usize::from(page) << 8;
            count > 0 && (start >= span.end || start + (usize::from(count) << 8) <= span.start)
        };
        let free_pages = self
            .memory
            .free_pages(&span)
            .or(free_pages.filter(is_clear));
        Ok(RipImage {
            span,
            data,
            init,
            flavour,
            free_pages,
        })
    }

    fn file(&self, image: &RipImage) -> Vec<u8> {
        let (Job { album, tune, .. }, rendition) = (self.jobs[0], self.jobs[0].rendition());
        let hardware = tune.hardware.with_model(rendition.model);
        let known = |text: &str| {
            if text.is_empty() {
                UNKNOWN.into()
            } else {
                printable(text)
            }
        };
        let name = if self.jobs.len() == 1 {
            &tune.name
        } else {
            &tune.part.name
        };
        let index =
            |wanted: &dyn Fn(&Tune) -> bool| self.jobs.iter().position(|job| wanted(job.tune));
        let first = index(&|tune| {
            album
                .tunes
                .get(album.first)
                .is_some_and(|first| first.id == tune.id)
        })
        .or_else(|| index(&|tune| tune.kind != Kind::Effect));
        Draft {
            title: &known(&title(&album.title, name)),
            author: &known(&credits::authors(self.jobs)),
            released: &known(&tune.released),
            flavour: image.flavour,
            load: image.span.start as u16,
            data: &image.data,
            init: image.init,
            subtunes: self.jobs.len() as u16,
            first_subtune: first.unwrap_or(0) as u16 + 1,
            standard: rendition.standard,
            chips: hardware.sids(),
            free_pages: image.free_pages,
        }
        .to_bytes()
    }

    /// Opens the file as any other is opened, and finds a subtune that does not play as it should.
    fn first_stray(
        &self,
        bytes: &[u8],
        strictness: Strictness,
        control: &Control,
    ) -> Result<Option<usize>, EncodeError> {
        let Ok(file) = SidFile::parse(bytes) else {
            return Ok(Some(0));
        };
        for (index, (job, footprint)) in self.jobs.iter().zip(&self.footprints).enumerate() {
            let strictness = match strictness {
                Strictness::Roughly if footprint.depends_on_timing => strictness,
                _ if matches!(file.flavour, Flavour::Psid { play: Some(_), .. })
                    && own_header(job).is_none() =>
                {
                    Strictness::Exact
                }
                Strictness::Roughly => Strictness::ByRegister,
                _ => strictness,
            };
            let mut copy = job.tune.clone();
            copy.recipe = subtune_recipe(&file, index as u8);
            copy.recipe.roms = job.tune.recipe.roms.clone();
            let preamble = own_header(job).map_or(footprint.set_up.sids.len(), |_| 0);
            let check = RipCheck {
                job,
                copy: &copy,
                preamble,
                length: footprint.length,
            };
            if !check.shows(strictness, control)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

/// `World Games: Slalom`, or only the name where both do not fit.
fn title(album: &str, name: &str) -> String {
    let both = format!("{album}: {name}");
    match name {
        "" => album.into(),
        _ if name.contains(album) || both.chars().count() > LONGEST_TEXT => name.into(),
        _ => both,
    }
}
