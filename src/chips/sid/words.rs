//! A vector of 32-bit words with the usual operators, so that waveforms read as they would for one cycle.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use pulp::Simd;

/// One word for each lane of an instruction set. Arithmetic wraps.
#[derive(Clone, Copy)]
pub struct Words<S: Simd> {
    pub simd: S,
    pub lanes: S::u32s,
}

impl<S: Simd> Words<S> {
    #[inline(always)]
    pub fn splat(simd: S, word: u32) -> Self {
        let lanes = simd.splat_u32s(word);
        Self { simd, lanes }
    }

    /// `first` in the first lane, and one more in each of the next.
    #[inline(always)]
    pub fn counting_from(simd: S, first: u32) -> Self {
        const COUNT: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        let lanes = S::as_simd_u32s(&COUNT).0[0];
        Self { simd, lanes } + first
    }

    /// Which lanes are below `limit`. The comparison is signed, as that is the one that all vector units have.
    #[inline(always)]
    pub fn is_below(self, limit: u32) -> S::m32s {
        let signed = self.simd.transmute_i32s_u32s(self.lanes);
        self.simd
            .less_than_i32s(signed, self.simd.splat_i32s(limit as i32))
    }

    /// Clears some lanes.
    #[inline(always)]
    pub fn unless(self, cleared: S::m32s) -> Self {
        let zero = self.simd.splat_u32s(0);
        let lanes = self.simd.select_u32s(cleared, zero, self.lanes);
        Self { lanes, ..self }
    }

    /// The same bits, as floats.
    #[inline(always)]
    pub fn as_floats(self) -> S::f32s {
        self.simd.transmute_f32s_u32s(self.lanes)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $instruction:ident),*) => {$(
        impl<S: Simd> $operator for Words<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let lanes = self.simd.$instruction(self.lanes, other.lanes);
                Self { lanes, ..self }
            }
        }

        impl<S: Simd> $operator<u32> for Words<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: u32) -> Self {
                self.$method(Self::splat(self.simd, other))
            }
        }
    )*};
}

operators!(
    Add add add_u32s,
    Sub sub sub_u32s,
    Mul mul mul_u32s,
    BitAnd bitand and_u32s,
    BitOr bitor or_u32s,
    BitXor bitxor xor_u32s,
    Shl shl wrapping_dyn_shl_u32s,
    Shr shr wrapping_dyn_shr_u32s
);
