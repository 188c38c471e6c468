//! Felsenstein's conditional likelihoods, for one residue of one node. Sums are taken in a fixed order, whatever the
//! width of the processor's vectors.

/// Sites are slow or fast. The model's four classes would double the time.
pub(super) const CLASSES: usize = 2;

/// For each rate class and state, the likelihood of the residues on one side of a branch. It is scaled to a mean of 1
/// over the stationary law, so that an unpaired residue weighs 1 and a pair weighs its odds.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Likelihood<const STATES: usize>(pub [[f32; STATES]; CLASSES]);

/// Keeps products clear of subnormal numbers, which are slow.
const LEAST: f32 = 1e-10;

impl<const STATES: usize> Likelihood<STATES> {
    pub(super) const UNKNOWN: Self = Self([[1.0; STATES]; CLASSES]);

    /// At a tip. `frequencies` are those of a state together with a class.
    pub(super) fn of_residue(code: u8, frequencies: &[f32; STATES]) -> Self {
        let Some(frequency) = frequencies.get(usize::from(code)) else { return Self::UNKNOWN };
        let mut known = [0.0; STATES];
        known[usize::from(code)] = 1.0 / (frequency * CLASSES as f32);
        Self([known; CLASSES])
    }

    #[inline(always)]
    pub(super) fn times(&self, other: &Self) -> Self {
        let mut product = *self;
        product.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()).for_each(|(a, b)| *a *= b);
        product
    }

    #[inline(always)]
    pub(super) fn dot(&self, other: &Self) -> f32 {
        let [own, other] = [self, other].map(|side| side.0.as_flattened().as_chunks::<8>().0);
        let mut half = [0.0; 8];
        for (a, b) in own.iter().zip(other) {
            half = std::array::from_fn(|lane| half[lane] + a[lane] * b[lane]);
        }
        let quarter: [f32; 4] = std::array::from_fn(|lane| half[lane] + half[lane + 4]);
        (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
    }

    /// Of two branches that meet, each of which may lack the residue. `stationary` has the frequencies in each class.
    #[inline(always)]
    pub(super) fn joined(sides: [Option<&Self>; 2], stationary: &Self) -> Self {
        let [Some(a), Some(b)] = sides else { return *sides[0].or(sides[1]).unwrap_or(&Self::UNKNOWN) };
        let mut product = a.times(b);
        let scale = 1.0 / product.dot(stationary);
        product.0.as_flattened_mut().iter_mut().for_each(|value| *value = *value * scale + LEAST);
        product
    }

    /// At the other end of a branch, whose transitions are laid out `[to][from]`.
    #[inline(always)]
    pub(super) fn across(&self, transitions: &[[[f32; STATES]; STATES]; CLASSES]) -> Self {
        let mut sums = [[0.0; STATES]; CLASSES];
        for class in 0..CLASSES {
            let mut sum = [0.0; STATES];
            for (chances, likelihood) in transitions[class].iter().zip(self.0[class]) {
                sum = std::array::from_fn(|from| sum[from] + chances[from] * likelihood);
            }
            sums[class] = sum;
        }
        Self(sums)
    }
}
