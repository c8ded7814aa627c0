//! The budgets, thresholds and weights that decide what a search keeps.
//!
//! They were chosen by trial, with `benches/real_games.py` and the test of headerless rips. No
//! script fitted them.

use std::ops::Range;

use crate::time::Cycle;

/// How many bytes of data that no other tune reads a find must bring.
pub struct FreshData {
    pub least: usize,
    /// One in so many of the bytes that it reads, if that is more.
    pub one_in: usize,
    pub most: usize,
}

impl FreshData {
    pub fn needed_of(&self, bytes: usize) -> usize {
        (bytes / self.one_in).clamp(self.least, self.most)
    }
}

const fn fresh(least: usize, one_in: usize, most: usize) -> FreshData {
    FreshData {
        least,
        one_in,
        most,
    }
}

// An image

/// The emulated cycles that an image may take, so that the list is the same on any computer.
pub const IMAGE_BUDGET: Cycle = Cycle(400_000_000);
pub const MOST_MOVES: usize = 3;
pub const MOST_RELOCATIONS: usize = 6;
pub const MOST_CANDIDATES: usize = 12;
/// So many candidates are tried for the same stores to the SID.
pub const MOST_FAILURES: usize = 3;
/// The emulated cycles that one driver may take.
pub const DRIVER_BUDGET: Cycle = Cycle(170_000_000);
/// The ROMs are banked out if they hide so many stores to the SID.
pub const FEWEST_HIDDEN_STORES: usize = 3;
/// So many of the starts that were seen at work are used to wake play code.
pub const MOST_WATCHED: usize = 2;

// Reading memory as code

/// So many likely instructions in a row are taken for code.
pub const CONVINCING_RUN: usize = 7;
/// Routines that begin with so many equal bytes are copies.
pub const TWIN_LENGTH: usize = 24;
pub const SHORTEST_TABLE: usize = 5;
pub const MOST_ROUTINES: usize = 1000;
/// So many routines count as near to the sound code, however far they are.
pub const FEW_ROUTINES: usize = 100;
/// The routines of one driver lie within so many bytes of each other.
pub const DRIVER_SIZE: u16 = 0x1000;
/// A store so near to a driver's is in a branch of it that has not run.
pub const CLAIM_REACH: u16 = 0x18;
/// The instructions before the first that matters that a snippet may take in.
pub const LONGEST_PRELUDE: usize = 8;

// Stored copies

/// The stores of one driver lie within so many bytes of the next, and it has so many.
pub const STORE_GAP: u16 = 0x600;
pub const FEWEST_STORES: usize = 4;
/// Its code reaches so far beyond them, and its tunes so far before and after.
pub const CODE_MARGIN: usize = 0x300;
pub const DATA_BEFORE: usize = 0x1800;
pub const DATA_AFTER: usize = 0x3800;
/// So many different jumps must land on the starts of routines, and so many times more than by chance.
pub const FEWEST_LANDINGS: usize = 5;
pub const LANDINGS_MARGIN: usize = 2;
/// No copy may cover the zero page, the stack or the system's vectors.
pub const LOWEST_HOME: usize = 0x0400;

// Trials

/// Enough to move a few tens of kilobytes.
pub const LONGEST_START: Cycle = Cycle(600_000);
/// A routine that makes a sound by itself begins it within the first of these and returns within the
/// second. Its sound then dies away within the third.
pub const FIRST_SOUND: Cycle = Cycle(40_000);
pub const LONGEST_ALONE: Cycle = Cycle(12_000_000);
pub const LONGEST_RELEASE: Cycle = Cycle(10_000_000);
pub const LONGEST_PLAY: Cycle = Cycle(40_000);
/// More bytes than a driver has variables.
pub const SMALLEST_MOVE: usize = 250;
/// What it costs to begin a call and wind it back, so that the budget bounds empty calls too.
pub const OVERHEAD: Cycle = Cycle(100);
/// Calls without a change after which a sound is over.
pub const PATIENCE: u32 = 100;
/// The same once every gate is closed.
pub const GATELESS_PATIENCE: u32 = 50;
/// The calls of the play code in a whole trial, and in a first look.
pub const LONG_TRIAL: u32 = 400;
pub const SHORT_TRIAL: u32 = 40;
/// Play code that mostly waits is called for longer, until it has run so many cycles.
pub const LEAST_WORK: Cycle = Cycle(14_000);
/// Play code that takes so many cycles a call on average does more than a driver does.
pub const HEAVIEST_PLAY: u64 = 9_000;
/// What may be spent past the budget, to finish a trial.
pub const LAST_WORK: Cycle = Cycle(5_000_000);
/// A tune is looked up within its first few reads of tables.
pub const LOOK_UPS: usize = 8;
/// A start of fewer instructions may share most of them with the play code by chance.
pub const SHORTEST_FRAGMENT: usize = 13;

// Play code

pub const MOST_PLAYS: usize = 120;
/// Code that leads to more instructions is the game's, and to more than the second is no single sound.
pub const LARGEST_PLAY: usize = 2000;
pub const LARGEST_SOUND: usize = 400;
pub const MOST_SEQUENCES: usize = 8;
pub const MOST_HANDLERS: usize = 8;
/// A routine loads its indexes within so many instructions.
pub const OPENING_INSTRUCTIONS: usize = 20;
/// Which of a candidate's likely starts are tried in each round.
pub const ROUNDS: [Range<usize>; 3] = [0..4, 4..20, 20..90];
/// What may be spent on finding starts that wake the candidates.
pub const RANKING_BUDGET: Cycle = Cycle(40_000_000);
/// Code so far apart is not of one driver.
pub const SCATTER: u16 = 0xC00;
/// The instructions of a routine that only passes a call on.
pub const LONGEST_WRAPPER: usize = 16;
/// Any sound changes in so many calls, and one that could not be chance in so many.
pub const FEWEST_CHANGES: u32 = 2;
pub const LIVELY_CHANGES: u32 = 4;
/// A caller is preferred to what it calls only if its sound changes so often.
pub const CALLER_CHANGES: u32 = 6;

// Starts

/// Once so much has gone on routines that never return, the rest get less time.
pub const LONG_PROBES: Cycle = Cycle(6_000_000);
pub const BRIEF_START: Cycle = Cycle(25_000);
/// Code that is far from a driver only passes a request on.
pub const FAR_START: Cycle = Cycle(3_000);
/// A play routine looks at its request bytes early.
pub const MOST_POLLED: usize = 12;
/// What a pointer leads to begins within so many bytes of it.
pub const LONGEST_HEADER: u16 = 0x20;
/// What may be spent on a first look at each start.
pub const VETTING_BUDGET: Cycle = Cycle(30_000_000);
/// The entries of a table of jumps lie within so many bytes.
pub const JUMP_TABLE: u16 = 9;
/// Code so near to play code that has run is the driver's own.
pub const DRIVERS_OWN: u16 = 0x100;
/// A start that writes so many of the play code's bytes may restart the tune that is playing.
pub const RESTART_WRITES: usize = 6;
/// So many starts that take a number compete to be the main one. Up to so many places go to starts
/// that the game calls, and so many more to starts that take no number.
pub const RIVALS: usize = 6;
pub const CALLED_RIVALS: usize = 4;
pub const FIXED_RIVALS: usize = 2;
/// What they may cost once one has given a tune, unless the game calls them.
pub const RIVALS_BUDGET: Cycle = Cycle(25_000_000);
pub const MOST_SET_UPS: usize = 30;
pub const MOST_STARTS: usize = 40;
pub const MOST_UNUSED_STARTS: usize = 3;
/// Of each kind of start that may switch a driver to another mode.
pub const MOST_SWITCHES: usize = 4;
pub const MOST_SNIPPETS: usize = 150;
/// A second start must give so many tunes if it is a routine, and so many if it is a poke.
pub const FEWEST_CALLED: usize = 2;
pub const FEWEST_POKED: usize = 3;
/// One that takes no number runs no more of the play code's instructions than this.
pub const MOST_SHARED_CODE: usize = 4;

// Numbers

/// So many numbers in a row with nothing new end a table, or fewer once it is known to be dense.
pub const LONGEST_GAP: u8 = 9;
pub const SHORT_GAP: u8 = 5;
/// A table goes on past an entry that looks like an overrun if so many clean ones follow.
pub const CLEAN_RUN: u8 = 3;
/// Such entries are taken for real if they are no more than one in so many.
pub const HOLES_ONE_IN: usize = 5;
/// A table of offsets ends after so many entries with nothing new.
pub const OFFSET_GAP: usize = 3;
/// A byte that seems to take more numbers than this is only a place in some data.
pub const MOST_REQUESTS: usize = 48;
pub const LARGEST_ENTRY: usize = 32;
/// Until a start is believed, a disturbance counts as so many more numbers with nothing new.
pub const DISTURBANCE_GAP: u8 = 2;
/// A start that has given so many tunes is believed as the main one is.
pub const TRUSTED_AFTER: usize = 3;
/// A timer that runs faster plays samples, not a driver's ticks.
pub const SHORTEST_PERIOD: u16 = 2000;

// Sounds with no play code

/// What may be spent on them in an image.
pub const SELF_PLAYING_BUDGET: Cycle = Cycle(60_000_000);
pub const MOST_SOUNDS: usize = 40;
/// A sound begins with so many writes.
pub const FEWEST_SOUND_WRITES: usize = 3;

// Judging

/// A play routine scores this for each instruction that it runs, halved for each doubt.
pub const INSTRUCTION_SCORE: usize = 8;
/// Its score is divided by this if it depends on the registers that it is entered with.
pub const FRAGMENT_DIVISOR: usize = 3;
/// And by this if most of what it runs is far away.
pub const STRAY_DIVISOR: usize = 2;
/// It loses one part in so many if it may be the middle of a routine.
pub const INNER_PLAY_LOSS: usize = 16;
/// So many of the best play routines lend their starts to so many others.
pub const LENDERS: usize = 4;
pub const BORROWERS: usize = 30;

/// A few reads through pointers into nothing cast doubt on a trial, and more condemn it.
pub const DOUBTFUL_WILD_READS: usize = 3;
pub const FATAL_WILD_READS: usize = 12;
/// A byte of code that is read as a track counts as so many of those.
pub const CODE_AS_TRACK: usize = 3;

/// Play code changes a request no more often than this: to note it, and to clear it.
pub const MOST_REQUEST_CHANGES: u32 = 3;

/// For a driver's main start, and for its others.
pub const FRESH_EFFECT: [FreshData; 2] = [fresh(3, 5, 3), fresh(4, 5, 10)];
pub const FRESH_MUSIC: [FreshData; 2] = [fresh(8, 12, usize::MAX), fresh(12, 5, usize::MAX)];

/// Music that was not seen to play reads so many bytes of data in a trial.
pub const LEAST_MUSIC_DATA: usize = 12;
/// More is asked of one voice whose start takes no number.
pub const LEAST_SOLO_DATA: usize = 24;
/// What reads so many and goes on in several voices is music.
pub const MOST_EFFECT_DATA: usize = 220;

/// A tune is no repeat of its siblings if more than one in so many of its bytes are its own.
pub const OWN_DATA_ONE_IN: usize = 3;
/// So many tunes of each start are compared.
pub const COMPARED_TUNES: usize = 8;
/// Play code that needs no start changes the sound more often than this.
pub const LEAST_UNASKED_CHANGES: u32 = 8;
/// A driver with no more effects than this may have others in another mode.
pub const FEW_EFFECTS: usize = 3;
/// In such a mode, silent play code runs so many instructions that it otherwise does not.
pub const LEAST_MODE_CODE: usize = 10;

/// What each find is worth to the start that gives it.
pub const EFFECT_WORTH: usize = 3;
pub const MUSIC_WORTH: usize = 12;
/// For music whose start moves much memory.
pub const MOVED_MUSIC_WORTH: usize = 7;
pub const WILD_DIVISOR: usize = 3;
/// A start is worth so many times more if the game calls it, and else if it is a routine of its
/// own, than a poke or a piece of the play code is.
pub const CALLED_FACTOR: usize = 15;
pub const ROUTINE_FACTOR: usize = 5;
/// A routine must be worth so many times its caller to be preferred to it.
pub const INNER_FACTOR: usize = 3;

/// What each find adds to the evidence that its driver is one.
pub const POKE_EVIDENCE: usize = 2;
pub const EFFECT_EVIDENCE: usize = 3;
pub const MUSIC_EVIDENCE: usize = 8;
/// The evidence that the first driver of an image needs, and that the others need.
pub const FIRST_EVIDENCE: usize = 2;
pub const LATER_EVIDENCE: usize = 8;
