//! Runs the filter over many blocks at once, with a piece of them in each lane of a vector.
//!
//! Each step needs the one before, but the filter forgets: two copies that start from different
//! voltages soon agree bit for bit. So every lane first runs from a guess. Then it runs again from
//! where the lane before it ended, until it meets its own earlier track. That is repeated until no
//! end moves, and the result is exactly that of one lane run from start to end.

use pulp::Simd;

use super::filter::{Circuit, Coefficients, Integrator, Voltages};
use super::vector::{Floats, WIDEST, transposed, vectorised};
use super::{STEPS, Steps};

const MOST_LANES: usize = 2 * WIDEST;
/// Under this, a decay is ended before it reaches the subnormal numbers, which are slow.
const REST: f32 = 1e-7;

/// A number for each lane.
type PerLane = [f32; MOST_LANES];

/// The filter's coefficients from a step on.
#[derive(Clone, Copy, Default)]
pub struct Retuning {
    pub step: usize,
    pub coefficients: Coefficients,
}

/// Some blocks to be filtered.
pub struct FilterJob<'a> {
    pub input: &'a [Steps],
    pub output: &'a mut [Steps],
    /// In order. The first is at step 0.
    pub retunings: &'a [Retuning],
}

impl FilterJob<'_> {
    /// Fills the output, and returns the voltages at its end.
    pub fn run<S: Simd>(self, simd: S, circuit: &Circuit, start: Voltages) -> Voltages {
        match circuit {
            Circuit::Linear(circuit) => self.run_until_joined(simd, circuit, start),
            Circuit::Bent(circuit) => self.run_until_joined(simd, circuit, start),
        }
    }

    fn run_until_joined<S: Simd>(
        mut self,
        simd: S,
        circuit: &impl Integrator,
        start: Voltages,
    ) -> Voltages {
        let blocks = self.input.len();
        let piece = blocks.div_ceil(Floats::<S>::LANES);
        // Where a block began. The present is the best guess: a steady input never leaves it.
        let mut track = vec![start; blocks + 1];
        let mut starts = vec![None; blocks.div_ceil(piece)];
        for pass in 0.. {
            let mut lanes = Lanes::default();
            for (lane, started) in starts.iter_mut().enumerate() {
                let voltages = track[lane * piece];
                if started.replace(bits(voltages)) != Some(bits(voltages)) {
                    lanes.start(lane, lane * piece, voltages, self.retunings);
                }
            }
            if lanes.are_idle() {
                break;
            }
            while !lanes.are_idle() {
                lanes.run_block(simd, circuit, &mut self);
                for lane in 0..starts.len() {
                    let Some(block) = lanes.blocks[lane] else {
                        continue;
                    };
                    let voltages = lanes.settle(lane);
                    let has_met = pass > 0 && bits(track[block + 1]) == bits(voltages);
                    let has_ended = (block + 1) % piece == 0 || block + 1 == blocks;
                    track[block + 1] = voltages;
                    lanes.blocks[lane] = (!has_met && !has_ended).then_some(block + 1);
                }
            }
        }
        track[blocks]
    }
}

fn bits(voltages: Voltages) -> Voltages<u32> {
    voltages.map(f32::to_bits)
}

/// What each lane is doing.
#[derive(Default)]
struct Lanes {
    /// The block that it runs next, unless it is idle.
    blocks: [Option<usize>; MOST_LANES],
    /// The number of its next retuning.
    retunings: [usize; MOST_LANES],
    coefficients: Coefficients<PerLane>,
    voltages: Voltages<PerLane>,
}

impl Lanes {
    fn are_idle(&self) -> bool {
        self.blocks == [None; MOST_LANES]
    }

    fn start(&mut self, lane: usize, block: usize, voltages: Voltages, retunings: &[Retuning]) {
        self.blocks[lane] = Some(block);
        self.retunings[lane] = retunings.partition_point(|next| next.step <= block * STEPS) - 1;
        for (row, voltage) in self.voltages.iter_mut().zip(voltages) {
            row[lane] = voltage;
        }
    }

    /// A lane's voltages at the end of a block.
    fn settle(&mut self, lane: usize) -> Voltages {
        if self.voltages[..2].iter().all(|row| row[lane].abs() < REST) {
            self.voltages.iter_mut().for_each(|row| row[lane] = 0.0);
        }
        self.voltages.each_ref().map(|row| row[lane])
    }

    /// Takes on a lane's retunings up to a step of its block, and returns the step of the next.
    #[inline(always)]
    fn retune(&mut self, lane: usize, step: usize, retunings: &[Retuning]) -> u32 {
        let Some(start) = self.blocks[lane].map(|block| block * STEPS) else {
            return STEPS as u32;
        };
        while let Some(next) = retunings.get(self.retunings[lane]) {
            if next.step > start + step {
                return (next.step - start).min(STEPS) as u32;
            }
            for (row, coefficient) in self.coefficients.iter_mut().zip(next.coefficients) {
                row[lane] = coefficient;
            }
            self.retunings[lane] += 1;
        }
        STEPS as u32
    }

    fn run_block<S: Simd>(&mut self, simd: S, circuit: &impl Integrator, job: &mut FilterJob) {
        vectorised(
            simd,
            #[inline(always)]
            || {
                let mut tile = [[simd.splat_f32s(0.0); 2]; STEPS];
                self.gather(simd, job.input, &mut tile);
                self.filter(simd, *circuit, job.retunings, &mut tile);
                self.scatter(simd, &tile, job.output);
            },
        );
    }

    /// Replaces each step's input with its output.
    #[inline(always)]
    fn filter<S: Simd>(
        &mut self,
        simd: S,
        circuit: impl Integrator,
        retunings: &[Retuning],
        tile: &mut Tile<S>,
    ) {
        let mut voltages = load(simd, &self.voltages);
        let (mut done, mut due) = (0, [0; MOST_LANES]);
        while done < STEPS {
            let mut end = STEPS as u32;
            for (lane, due) in due.iter_mut().enumerate().take(Floats::<S>::LANES) {
                if *due == done as u32 {
                    *due = self.retune(lane, done, retunings);
                }
                end = end.min(*due);
            }
            let coefficients = load(simd, &self.coefficients);
            for signal in &mut tile[done..end as usize] {
                let input = Floats::new(simd, *signal);
                *signal = circuit.step(&coefficients, &mut voltages, input).halves;
            }
            done = end as usize;
        }
        for (row, voltage) in self.voltages.iter_mut().zip(voltages) {
            voltage.store(row);
        }
    }

    /// Turns each lane's block into a column of the tile.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, input: &[Steps], tile: &mut Tile<S>) {
        for (half, blocks) in self.blocks.chunks(S::F32_LANES).take(2).enumerate() {
            let mut sources = [&[0.0; STEPS]; WIDEST];
            for (source, block) in sources.iter_mut().zip(blocks) {
                *source = block.map_or(*source, |block| &input[block]);
            }
            for (index, rows) in tile.chunks_exact_mut(S::F32_LANES).enumerate() {
                let mut square = [rows[0][half]; WIDEST];
                for lane in 0..S::F32_LANES {
                    square[lane] = S::as_simd_f32s(sources[lane]).0[index];
                }
                for (row, vector) in rows.iter_mut().zip(transposed(simd, square)) {
                    row[half] = vector;
                }
            }
        }
    }

    /// Turns the columns of the lanes that are not idle back into blocks.
    #[inline(always)]
    fn scatter<S: Simd>(&self, simd: S, tile: &Tile<S>, output: &mut [Steps]) {
        for (half, blocks) in self.blocks.chunks(S::F32_LANES).take(2).enumerate() {
            for (index, rows) in tile.chunks_exact(S::F32_LANES).enumerate() {
                let mut square = [rows[0][half]; WIDEST];
                for (vector, row) in square.iter_mut().zip(rows) {
                    *vector = row[half];
                }
                for (block, vector) in blocks.iter().zip(transposed(simd, square)) {
                    if let Some(block) = *block {
                        S::as_mut_simd_f32s(&mut output[block]).0[index] = vector;
                    }
                }
            }
        }
    }
}

/// For each step of a block, the signal in all the lanes.
type Tile<S> = [[<S as Simd>::f32s; 2]; STEPS];

#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, rows: &[PerLane; N]) -> [Floats<S>; N] {
    let mut loaded = [Floats::load(simd, &rows[0]); N];
    for (floats, row) in loaded.iter_mut().zip(rows) {
        *floats = Floats::load(simd, row);
    }
    loaded
}
