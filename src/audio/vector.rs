//! Arithmetic and shuffles on vectors of floats, for any instruction set.
//!
//! All of it is inlined, since only code within [`vectorised`] may use that set's instructions.

use std::ops::{Add, Div, Mul, Sub};

use pulp::Simd;
use pulp::bytemuck::{cast_slice, cast_slice_mut};

/// The most lanes that a vector has. Kernels are a multiple of this long.
pub const WIDEST: usize = 16;

/// Runs a closure, which must be `#[inline(always)]`, as a function that has the set's instructions.
#[inline(never)]
pub fn vectorised<S: Simd>(simd: S, work: impl FnOnce()) {
    simd.vectorize(work);
}

/// The even lanes of two vectors, and the odd ones. `pulp`'s own shuffles keep no order.
#[inline(always)]
fn unzip<S: Simd>(simd: S, pair: [S::f32s; 2]) -> [S::f32s; 2] {
    #[cfg(target_arch = "x86_64")]
    {
        use pulp::bytemuck::cast;
        use pulp::x86::{V3, V4};

        let set: &dyn std::any::Any = &simd;
        if let Some(V4 { avx512f, .. }) = set.downcast_ref() {
            const EVEN: [u32; 16] = [0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30];
            const ODD: [u32; 16] = [1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31];
            let (first, second) = (cast(pair[0]), cast(pair[1]));
            return [
                cast(avx512f._mm512_permutex2var_ps(first, cast(EVEN), second)),
                cast(avx512f._mm512_permutex2var_ps(first, cast(ODD), second)),
            ];
        }
        if let Some(V3 { avx, avx2, .. }) = set.downcast_ref() {
            // The shuffle works on each half by itself, so the middle quarters are swapped after.
            const SWAP: i32 = 0b11_01_10_00;
            let (first, second) = (cast(pair[0]), cast(pair[1]));
            let even = avx._mm256_shuffle_ps::<0b10_00_10_00>(first, second);
            let odd = avx._mm256_shuffle_ps::<0b11_01_11_01>(first, second);
            return [
                cast(avx2._mm256_permute4x64_pd::<SWAP>(cast(even))),
                cast(avx2._mm256_permute4x64_pd::<SWAP>(cast(odd))),
            ];
        }
    }
    let mut out = [simd.splat_f32s(0.0); 2];
    let (even, odd) = cast_slice_mut::<_, f32>(&mut out).split_at_mut(S::F32_LANES);
    for (lane, neighbours) in cast_slice::<_, [f32; 2]>(&pair).iter().enumerate() {
        [even[lane], odd[lane]] = *neighbours;
    }
    out
}

/// The sum of each of the first vectors, in the lane of its number.
#[inline(always)]
pub fn totals<S: Simd>(simd: S, mut vectors: [S::f32s; WIDEST]) -> S::f32s {
    // Written out, since a loop would keep the vectors in memory.
    macro_rules! halve {
        ($($index:literal)*) => {$(
            let [even, odd] = unzip(simd, [vectors[2 * $index], vectors[2 * $index + 1]]);
            vectors[$index] = simd.add_f32s(even, odd);
        )*};
    }
    if S::F32_LANES > 8 {
        halve!(0 1 2 3 4 5 6 7);
    }
    if S::F32_LANES > 4 {
        halve!(0 1 2 3);
    }
    if S::F32_LANES > 2 {
        halve!(0 1);
    }
    if S::F32_LANES > 1 {
        halve!(0);
    }
    vectors[0]
}

/// Swaps the rows and columns of the square that the first vectors make.
#[inline(always)]
pub fn transposed<S: Simd>(simd: S, mut rows: [S::f32s; WIDEST]) -> [S::f32s; WIDEST] {
    let half = S::F32_LANES / 2;
    for _ in 0..S::F32_LANES.ilog2() {
        let before = rows;
        for index in 0..half {
            let pair = [before[2 * index], before[2 * index + 1]];
            [rows[index], rows[half + index]] = unzip(simd, pair);
        }
    }
    rows
}

/// Two vectors that go through the same arithmetic, so that each fills the other's waits.
#[derive(Clone, Copy)]
pub struct Floats<S: Simd> {
    simd: S,
    pub halves: [S::f32s; 2],
}

/// [`Floats`], or one number for all their lanes.
pub trait IntoHalves<S: Simd>: Copy {
    fn halves(self, simd: S) -> [S::f32s; 2];
}

impl<S: Simd> IntoHalves<S> for Floats<S> {
    #[inline(always)]
    fn halves(self, _: S) -> [S::f32s; 2] {
        self.halves
    }
}

impl<S: Simd> IntoHalves<S> for f32 {
    #[inline(always)]
    fn halves(self, simd: S) -> [S::f32s; 2] {
        [simd.splat_f32s(self); 2]
    }
}

/// Applies an instruction to both halves of some [`Floats`] and their operands.
macro_rules! both {
    ($floats:ident.$instruction:ident($($operand:ident),*)) => {{
        let Floats { simd, halves } = $floats;
        $(let $operand = $operand.halves(simd);)*
        let halves = [
            simd.$instruction(halves[0], $($operand[0]),*),
            simd.$instruction(halves[1], $($operand[1]),*),
        ];
        Floats { simd, halves }
    }};
}

impl<S: Simd> Floats<S> {
    pub const LANES: usize = 2 * S::F32_LANES;

    #[inline(always)]
    pub fn new(simd: S, halves: [S::f32s; 2]) -> Self {
        Self { simd, halves }
    }

    /// From the start of a slice.
    #[inline(always)]
    pub fn load(simd: S, lanes: &[f32]) -> Self {
        let vectors = S::as_simd_f32s(lanes).0;
        Self::new(simd, [vectors[0], vectors[1]])
    }

    #[inline(always)]
    pub fn store(self, lanes: &mut [f32]) {
        S::as_mut_simd_f32s(lanes).0[..2].copy_from_slice(&self.halves);
    }

    /// `self * factor + term`, rounded once where the processor can.
    #[inline(always)]
    pub fn mul_add(self, factor: impl IntoHalves<S>, term: impl IntoHalves<S>) -> Self {
        both!(self.mul_add_e_f32s(factor, term))
    }

    /// `term - self * factor`, likewise.
    #[inline(always)]
    pub fn negated_mul_add(self, factor: impl IntoHalves<S>, term: impl IntoHalves<S>) -> Self {
        both!(self.negate_mul_add_e_f32s(factor, term))
    }

    #[inline(always)]
    pub fn at_least(self, least: f32) -> Self {
        both!(self.max_f32s(least))
    }

    #[inline(always)]
    pub fn at_most(self, most: f32) -> Self {
        both!(self.min_f32s(most))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $instruction:ident),*) => {$(
        impl<S: Simd, T: IntoHalves<S>> $operator<T> for Floats<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                both!(self.$instruction(other))
            }
        }
    )*};
}

operators!(Add add add_f32s, Sub sub sub_f32s, Mul mul mul_f32s, Div div div_f32s);
