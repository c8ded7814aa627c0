//! The search for a title screen: the richest picture of a program's first seconds, past any
//! loading, intro and trainer.

use std::collections::BTreeMap;

use super::screenshot::{LEAST_DETAIL, PicturedRun, STEP, Screenshot, detail};
use crate::control::{Cancelled, Control};
use crate::hardware::Roms;
use crate::hardware::keys::Script;
use crate::machine::{Machine, PlayError};
use crate::picture::Picture;
use crate::recipe::Launch;
use crate::time::{Cycle, Seconds};

/// For so many steps a screen has to build up. Later it may give way to a demonstration.
const SHOWING_STEPS: usize = 8;
/// For so many an intro may end by itself, or the screen stay empty.
const WAITING_STEPS: usize = 20;
/// The most steps of loading and unpacking before a screen: a tape's side.
const LOADING_STEPS: usize = 1800;
/// For so many a loading picture may stay once the load is over.
const LINGERING_STEPS: usize = 4;
/// The most steps that a program unpacks for, or takes to answer a key.
const UNPACKING_STEPS: usize = 40;
const ANSWERING_STEPS: usize = 5;
/// Intros, documents and trainers, one after another.
const MOST_SCREENS: usize = 10;

/// A picture that gives way by itself stays the title if it has so many times the detail of the next.
const OUTSHINING: usize = 3;
/// Unpackers keep below here, since they fill the rest of memory.
const UNPACKERS_END: u16 = 0x0800;
/// How often the program counter is sampled, and the cycles between: a prime, so as not to
/// keep step with a loop.
const SAMPLES: usize = 200;
const SAMPLE_GAP: Cycle = Cycle(97);

/// What leaves an intro, and the pictures and documents that may be linked after it.
const LEAVING_KEYS: [&str; 5] = [STOP, SPACE, SPACE, STOP, SPACE];
const STOP: &str = "{stop 0.3}";
const SPACE: &str = "{space 0.3}";
/// A trainer is known by its words or by a short question, and these keys answer it.
const LONGEST_QUESTION: usize = 120;
const TRAINER_WORDS: [&str; 8] = [
    "TRAINER",
    "]RAINER",
    "CHEAT",
    "UNLIMITED",
    "INFINITE",
    "Y/N",
    "TO READ",
    "NEXT PAGE",
];
const TRAINER_KEYS: [&str; 9] = [
    STOP,
    "nnnnnnnnnnnnnnnn",
    "h",
    SPACE,
    "r",
    "{f5}",
    "{f7}",
    "{return}",
    "{fire}",
];

/// A game's title screen, as for a cover. `None` if it shows nothing, or crashes there.
pub fn title_picture(
    launch: &Launch,
    roms: &Roms,
    control: &Control,
) -> Result<Option<Picture>, Cancelled> {
    match screenshot(launch, roms, None, None, control) {
        Ok(shot) => Ok((shot.fault.is_none() && !shot.is_empty()).then_some(shot.picture)),
        Err(_) => control.check().map(|()| None),
    }
}

/// The screen at a time from the program's start, or with none its title screen. `keys` take the
/// place of those that are tried on the way there.
pub fn screenshot(
    launch: &Launch,
    roms: &Roms,
    keys: Option<&Script>,
    at: Option<Seconds>,
    control: &Control,
) -> Result<Screenshot, PlayError> {
    let run = PicturedRun::start(launch, roms, keys, at, control)?;
    if at.is_some() || launch.is_resumed() {
        return Ok(run.screenshot());
    }
    Ok(find_title(run, keys.is_none())?)
}

/// Runs on to the title screen. Keys are pressed only if it `tries_keys`.
fn find_title(mut run: PicturedRun, tries_keys: bool) -> Result<Screenshot, Cancelled> {
    let mut title: Option<Screenshot> = None;
    let mut detail_to_beat = 0;
    for _ in 0..MOST_SCREENS {
        let Some(screen) = Showing::next(&mut run)? else {
            break;
        };
        let next = match screen.end {
            ShowingEnd::Stays if tries_keys => screen.leave()?,
            ShowingEnd::Stays => None,
            _ => Some(run.clone()),
        };
        if screen.detail < detail_to_beat {
            break;
        }
        detail_to_beat = if screen.end == ShowingEnd::GivesWay {
            screen.detail / OUTSHINING
        } else {
            0
        };
        title = Some(screen.screenshot);
        match next {
            Some(next) => run = next,
            None => break,
        }
    }
    let mut title = title.unwrap_or_else(|| run.screenshot());
    title.fault = run.fault.filter(|_| detail_to_beat == 0);
    Ok(title)
}

impl PicturedRun<'_> {
    /// The question on the screen, or a trainer's word, which stays the same if its text scrolls.
    fn question(&self) -> Option<String> {
        let screen = self.machine.text_screen()?;
        let text = screen.to_string().to_uppercase();
        let is_question = |quote: &String| quote.len() <= LONGEST_QUESTION && quote.ends_with('?');
        let word = TRAINER_WORDS.into_iter().find(|word| text.contains(word));
        screen
            .quote()
            .filter(is_question)
            .or(word.map(String::from))
    }
}

/// A screen that a program shows for a while, at its richest.
struct Showing<'a> {
    screenshot: Screenshot,
    detail: usize,
    run: PicturedRun<'a>,
    code: RunningCode,
    end: ShowingEnd,
}

/// What a screen does when no key is pressed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ShowingEnd {
    Stays,
    /// Its code is thrown away.
    GivesWay,
    /// A long load follows.
    Loads,
}

impl<'a> Showing<'a> {
    /// Runs through loading and unpacking, and then for as long as a screen is given.
    fn next(run: &mut PicturedRun<'a>) -> Result<Option<Self>, Cancelled> {
        let mut best: Option<Self> = None;
        let (mut shown, mut waited) = (0, 0);
        let (mut unpacked, mut lingering) = (0, 0);
        for _ in 0..LOADING_STEPS {
            let is_loading = run.go_on(STEP)?;
            if let Some(best) = &mut best {
                if is_loading {
                    best.end = ShowingEnd::Loads;
                } else if best.code.is_gone(&run.machine) {
                    best.end = ShowingEnd::GivesWay;
                }
            }
            let has_ended = best
                .as_ref()
                .is_some_and(|best| best.end != ShowingEnd::Stays);
            if has_ended || run.fault.is_some() {
                break;
            }
            let code = RunningCode::sample(&run.machine);
            if is_loading || (code.is_unpacker && unpacked < UNPACKING_STEPS) {
                unpacked += usize::from(!is_loading);
                lingering = if is_loading { LINGERING_STEPS } else { 0 };
                continue;
            }
            if lingering > 0 {
                lingering -= 1;
                continue;
            }
            if shown < SHOWING_STEPS {
                let screenshot = run.screenshot();
                let detail = detail(&screenshot.picture);
                if detail >= best.as_ref().map_or(LEAST_DETAIL, |best| best.detail) {
                    let (run, end) = (run.clone(), ShowingEnd::Stays);
                    best = Some(Self {
                        screenshot,
                        detail,
                        run,
                        code,
                        end,
                    });
                }
            }
            shown += usize::from(best.is_some());
            waited += 1;
            if waited >= WAITING_STEPS && !(1..SHOWING_STEPS).contains(&shown) {
                break;
            }
        }
        Ok(best)
    }

    /// The run once keys have left this screen for good, if it is an intro's or a trainer's.
    /// Each answer to a trainer is tried by itself, and the other keys one after another.
    fn leave(&self) -> Result<Option<PicturedRun<'a>>, Cancelled> {
        let question = self.run.question();
        let is_trainer = question.is_some();
        let mut run = self.run.clone();
        for keys in if is_trainer {
            &TRAINER_KEYS[..]
        } else {
            &LEAVING_KEYS
        } {
            if is_trainer {
                run = self.run.clone();
            }
            run.press(keys);
            for _ in 0..ANSWERING_STEPS {
                let is_loading = run.go_on(STEP)?;
                if run.fault.is_some() {
                    break;
                }
                let is_unpacking =
                    !self.code.is_unpacker && RunningCode::sample(&run.machine).is_unpacker;
                let has_left = self.code.is_gone(&run.machine) || run.question() != question;
                if has_left || is_unpacking || (is_loading && is_trainer) {
                    return Ok(Some(run));
                }
            }
            // A screen that outlives a load is the game's own.
            if !is_trainer && run.machine.files_read() != self.run.machine.files_read() {
                break;
            }
        }
        Ok(None)
    }
}

/// A sample of the instructions in RAM that a program is about to run.
struct RunningCode {
    opcodes: BTreeMap<u16, u8>,
    is_unpacker: bool,
}

impl RunningCode {
    fn sample(machine: &Machine) -> Self {
        let (mut machine, mut opcodes, mut is_unpacker) = (machine.clone(), BTreeMap::new(), true);
        for _ in 0..SAMPLES {
            if machine.run(machine.now() + SAMPLE_GAP, None).is_err() {
                break;
            }
            let (address, flags) = (machine.cpu.pc, machine.cpu.flags);
            let opcode = machine.ram()[usize::from(address)];
            is_unpacker &= address < UNPACKERS_END && flags.interrupts_masked;
            if !machine.memory().is_rom(address) && machine.peek(address) == opcode {
                opcodes.insert(address, opcode);
            }
        }
        Self {
            opcodes,
            is_unpacker,
        }
    }

    /// Whether most of it has been overwritten.
    fn is_gone(&self, machine: &Machine) -> bool {
        let ram = machine.ram();
        let changed = self
            .opcodes
            .iter()
            .filter(|&(&address, &opcode)| ram[usize::from(address)] != opcode);
        2 * changed.count() > self.opcodes.len()
    }
}
