//! The numbers that decide what a search keeps.
//!
//! They were chosen by trial, with `benches/real_games.py` and the test of headerless rips. No
//! script fitted them.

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

pub struct Weights {
    /// A play routine scores this for each instruction that it runs, halved for each doubt.
    pub instruction: usize,
    /// Its score is divided by this if it depends on the registers that it is entered with.
    pub fragment_divisor: usize,
    /// And by this if most of what it runs is far away.
    pub stray_divisor: usize,
    /// So many of the best play routines lend their starts to so many others.
    pub lenders: usize,
    pub borrowers: usize,

    /// A few reads through pointers into nothing cast doubt on a trial, and more condemn it.
    pub doubtful_wild_reads: usize,
    pub fatal_wild_reads: usize,
    /// A byte of code that is read as a track counts as so many of those.
    pub code_as_track: usize,

    /// For a driver's main start, and for its others.
    pub fresh_effect: [FreshData; 2],
    pub fresh_music: [FreshData; 2],

    /// Music that was not seen to play reads so many bytes of data in a trial.
    pub least_music_data: usize,

    /// What each find is worth to the start that gives it.
    pub effect_worth: usize,
    pub music_worth: usize,
    /// For music whose start moves much memory.
    pub moved_music_worth: usize,
    pub wild_divisor: usize,
    /// A start is worth so many times more if the game calls it.
    pub called_factor: usize,
    /// A routine must be worth so many times its caller to be preferred to it.
    pub inner_factor: usize,

    /// What each find adds to the evidence that its driver is one.
    pub poke_evidence: usize,
    pub effect_evidence: usize,
    pub music_evidence: usize,
    /// The evidence that the first driver of an image needs, and that the others need.
    pub first_evidence: usize,
    pub later_evidence: usize,
}

const fn fresh(least: usize, one_in: usize, most: usize) -> FreshData {
    FreshData {
        least,
        one_in,
        most,
    }
}

pub const WEIGHTS: Weights = Weights {
    instruction: 8,
    fragment_divisor: 3,
    stray_divisor: 2,
    lenders: 4,
    borrowers: 30,

    doubtful_wild_reads: 3,
    fatal_wild_reads: 12,
    code_as_track: 3,

    fresh_effect: [fresh(3, 5, 3), fresh(4, 5, 10)],
    fresh_music: [fresh(8, 12, usize::MAX), fresh(12, 5, usize::MAX)],

    least_music_data: 24,

    effect_worth: 3,
    music_worth: 12,
    moved_music_worth: 7,
    wild_divisor: 3,
    called_factor: 3,
    inner_factor: 3,

    poke_evidence: 2,
    effect_evidence: 3,
    music_evidence: 8,
    first_evidence: 2,
    later_evidence: 8,
};
