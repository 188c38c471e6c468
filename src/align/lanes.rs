//! Sixteen 16-bit lanes: AVX2 where the processor has it, otherwise two 128-bit vectors (simd128, NEON or SSE2).
//! Both give the same results, bit for bit.

use bytemuck::cast;
use wide::i16x8;

pub(crate) const LANES: usize = 16;
pub type Block = [i16; LANES];

/// 1 as a Q15 fraction. Multiplying a score by it changes nothing.
pub(crate) const ONE: i16 = i16::MAX;
/// Nor does a fraction from this one up, for scores within ±500. Shares that add up to 1 can be rounded so far down.
pub(crate) const WHOLE: i16 = ONE - 31;

pub(crate) trait Lanes: Copy {
    fn load(block: &Block) -> Self;
    fn store(self) -> Block;
    fn splat(value: i16) -> Self;
    /// Saturating.
    fn add(self, other: Self) -> Self;
    /// Saturating.
    fn sub(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// The product with a Q15 fraction, as [`times`] rounds it.
    fn times(self, fraction: Self) -> Self;
    /// Each lane moved up by one, with the last lane of `before` entering first.
    fn shifted(self, before: Self) -> Self;
    /// The running maximum along the lanes, begun from `carry`, which then holds the last of them in every lane.
    fn running_max(self, carry: &mut Self) -> Self;
}

/// Work that can be done with either kind of lanes. A closure cannot be generic, so this is a trait.
pub(crate) trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`, as must all that it calls with `L`: only inlined code is compiled for AVX2.
    fn run<L: Lanes>(self) -> Self::Output;
}

/// Runs the kernel with the widest lanes that this processor has.
pub(crate) fn run_widest<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
            kernel.run::<avx2::Avx2>()
        }
        // SAFETY: AVX2 was just detected.
        return unsafe { run_avx2(kernel) };
    }
    kernel.run::<Portable>()
}

#[inline(always)]
pub(crate) fn times(value: i16, fraction: i16) -> i16 {
    ((i32::from(value) * i32::from(fraction) + (1 << 14)) >> 15) as i16
}

#[derive(Clone, Copy)]
pub(crate) struct Portable(i16x8, i16x8);

/// Lanes 0-7 are those of `a` and 8-15 those of `b`. With constant picks this compiles to one shuffle.
#[inline(always)]
fn pick(a: i16x8, b: i16x8, picks: [usize; 8]) -> i16x8 {
    let a = a.to_array();
    let b = b.to_array();
    let lane = |i: usize| if picks[i] < 8 { a[picks[i]] } else { b[picks[i] - 8] };
    i16x8::from_array([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)])
}

/// The running maximum of eight lanes.
#[inline(always)]
fn scan(x: i16x8, carry: &mut i16x8) -> i16x8 {
    let x = x.max(pick(x, x, [0, 0, 2, 2, 4, 4, 6, 6]));
    let x = x.max(pick(x, x, [0, 1, 1, 1, 4, 5, 5, 5]));
    // Each shuffle stays within the halves or moves them whole, which x86 does without a mask.
    let ends = (*carry).max(pick(x, x, [3, 3, 3, 3, 7, 7, 7, 7]));
    let result = x.max(pick(*carry, ends, [0, 1, 2, 3, 8, 9, 10, 11]));
    *carry = ends.max(pick(ends, ends, [4, 5, 6, 7, 0, 1, 2, 3]));
    result
}

impl Lanes for Portable {
    #[inline(always)]
    fn load(block: &Block) -> Self {
        let [low, high] = cast(*block);
        Self(low, high)
    }

    #[inline(always)]
    fn store(self) -> Block {
        cast([self.0, self.1])
    }

    #[inline(always)]
    fn splat(value: i16) -> Self {
        Self(i16x8::splat(value), i16x8::splat(value))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0), self.1.saturating_add(other.1))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0), self.1.saturating_sub(other.1))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.max(other.1))
    }

    #[inline(always)]
    fn times(self, fraction: Self) -> Self {
        Self(self.0.mul_scale_round(fraction.0), self.1.mul_scale_round(fraction.1))
    }

    #[inline(always)]
    fn shifted(self, before: Self) -> Self {
        const UP: [usize; 8] = [7, 8, 9, 10, 11, 12, 13, 14];
        Self(pick(before.1, self.0, UP), pick(self.0, self.1, UP))
    }

    #[inline(always)]
    fn running_max(self, carry: &mut Self) -> Self {
        let result = Self(scan(self.0, &mut carry.0), scan(self.1, &mut carry.0));
        carry.1 = carry.0;
        result
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::{Block, LANES, Lanes, cast};
    use std::arch::x86_64::*;

    /// Only `run_widest` names this type, having detected AVX2: that is what makes each `unsafe` block below sound.
    #[derive(Clone, Copy)]
    pub(super) struct Avx2(__m256i);

    /// The bytes that make the same shuffle of 16-bit lanes in both halves.
    const fn picks(lanes: [i16; 8]) -> Block {
        let mut bytes = [0; LANES];
        let mut i = 0;
        while i < LANES {
            bytes[i] = 0x0202 * lanes[i % 8] + 0x0100;
            i += 1;
        }
        bytes
    }

    impl Avx2 {
        #[inline(always)]
        fn pick(self, picks: Block) -> Self {
            Self(unsafe { _mm256_shuffle_epi8(self.0, cast(picks)) })
        }
    }

    impl Lanes for Avx2 {
        #[inline(always)]
        fn load(block: &Block) -> Self {
            Self(cast(*block))
        }

        #[inline(always)]
        fn store(self) -> Block {
            cast(self.0)
        }

        #[inline(always)]
        fn splat(value: i16) -> Self {
            Self(unsafe { _mm256_set1_epi16(value) })
        }

        #[inline(always)]
        fn add(self, other: Self) -> Self {
            Self(unsafe { _mm256_adds_epi16(self.0, other.0) })
        }

        #[inline(always)]
        fn sub(self, other: Self) -> Self {
            Self(unsafe { _mm256_subs_epi16(self.0, other.0) })
        }

        #[inline(always)]
        fn max(self, other: Self) -> Self {
            Self(unsafe { _mm256_max_epi16(self.0, other.0) })
        }

        #[inline(always)]
        fn times(self, fraction: Self) -> Self {
            Self(unsafe { _mm256_mulhrs_epi16(self.0, fraction.0) })
        }

        #[inline(always)]
        fn shifted(self, before: Self) -> Self {
            Self(unsafe { _mm256_alignr_epi8::<14>(self.0, _mm256_permute2x128_si256::<0x21>(before.0, self.0)) })
        }

        #[inline(always)]
        fn running_max(self, carry: &mut Self) -> Self {
            let x = self.max(self.pick(const { picks([0, 0, 2, 2, 4, 4, 6, 6]) }));
            let x = x.max(x.pick(const { picks([0, 1, 1, 1, 4, 5, 5, 5]) }));
            let x = x.max(x.pick(const { picks([0, 1, 2, 3, 3, 3, 3, 3]) }));
            let ends = x.pick(const { picks([7; 8]) });
            let swapped = Self(unsafe { _mm256_permute4x64_epi64::<0x4e>(ends.0) });
            let from_low_half = Self(unsafe { _mm256_blend_epi32::<0xf0>(x.0, swapped.0) });
            let result = x.max(from_low_half).max(*carry);
            *carry = carry.max(ends.max(swapped));
            result
        }
    }
}
