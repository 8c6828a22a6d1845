//! Counts how many of some bars land on marks when all are moved on together, for many shifts, 64 bars to a word.

use std::ops::Range;

use rayon::prelude::*;

use crate::{market::Marks, progress::Progress};

/// So many empty words cost less to count than to leap over.
const LONGEST_GAP: usize = 16;
/// A stretch stays in the processor's nearest cache while it is tried at each shift.
const LONGEST_STRETCH: usize = 1024;

/// The shifts that are tried in one pass over a stretch.
const AT_ONCE: usize = 8;

/// Words that lie in a row.
struct Stretch {
    /// The first, counted in words from bar 0.
    start: usize,
    /// Their places in [`Pattern::words`].
    words: Range<usize>,
}

/// Some bars as bits, leaving out the long gaps between them.
pub struct Pattern {
    stretches: Vec<Stretch>,
    /// Each stretch ends in an empty word, which takes the bits that a shift moves out of the one before.
    words: Vec<u64>,
}

impl Pattern {
    /// `bars` are in rising order. One that is listed again starts another stretch, and so counts again.
    pub fn of(bars: &[usize]) -> Self {
        let mut stretches = Vec::new();
        let mut words = Vec::new();
        for near in bars.chunk_by(|a, b| a < b && b / 64 - a / 64 <= LONGEST_GAP) {
            for bars in near.chunk_by(|a, b| a / 64 / LONGEST_STRETCH == b / 64 / LONGEST_STRETCH) {
                let start = bars[0] / 64;
                let first = words.len();
                words.resize(first + bars[bars.len() - 1] / 64 - start + 2, 0);
                for bar in bars {
                    words[first + bar / 64 - start] |= 1 << (bar % 64);
                }
                stretches.push(Stretch { start, words: first..words.len() });
            }
        }
        Self { stretches, words }
    }

    /// For each shift, how many bars land on each kind of mark. The marks come from [`Marks::twice`].
    /// `None` if cancelled.
    pub fn overlaps(&self, marks: [&Marks; 2], shifts: &[usize], progress: &Progress) -> Option<Vec<[u32; 2]>> {
        // Shifts that differ by whole words share one moved pattern.
        let mut order: Vec<usize> = (0..shifts.len()).collect();
        order.sort_by_key(|index| shifts[*index] % 64);
        let count_group = |group: &[usize]| {
            progress.wanted()?;
            let word_shifts: Vec<usize> = group.iter().map(|index| shifts[*index] / 64).collect();
            let words = self.moved_words(shifts[group[0]] % 64);
            Some(Count { stretches: &self.stretches, words: &words, marks, word_shifts: &word_shifts }.run())
        };
        let groups = order.par_chunk_by(|a, b| shifts[*a] % 64 == shifts[*b] % 64);
        let counted: Vec<Vec<[u32; 2]>> = groups.map(count_group).collect::<Option<_>>()?;
        let mut counts = vec![[0; 2]; shifts.len()];
        for (index, count) in order.iter().zip(counted.into_iter().flatten()) {
            counts[*index] = count;
        }
        Some(counts)
    }

    /// Moved on by fewer than 64 bars.
    fn moved_words(&self, bars: usize) -> Vec<u64> {
        let before = std::iter::once(&0).chain(&self.words);
        self.words.iter().zip(before).map(|(word, before)| word << bars | before >> 1 >> (63 - bars)).collect()
    }
}

#[cfg(target_arch = "x86_64")]
pulp::simd_type! {
    /// The processors that count the bits of eight words in one instruction.
    struct WideBitCount {
        avx512f: "avx512f",
        avx512vpopcntdq: "avx512vpopcntdq",
        popcnt: "popcnt",
    }
}

/// The hot loop. It goes through `pulp`, which compiles it again for each kind of processor.
struct Count<'a> {
    stretches: &'a [Stretch],
    words: &'a [u64],
    marks: [&'a Marks; 2],
    word_shifts: &'a [usize],
}

impl Count<'_> {
    fn run(self) -> Vec<[u32; 2]> {
        #[cfg(target_arch = "x86_64")]
        if let Some(processor) = WideBitCount::try_new() {
            return processor.vectorize(self);
        }
        pulp::Arch::new().dispatch(self)
    }
}

impl pulp::NullaryFnOnce for Count<'_> {
    type Output = Vec<[u32; 2]>;

    #[inline(always)]
    fn call(self) -> Self::Output {
        let mut counts = vec![[0; 2]; self.word_shifts.len()];
        for stretch in self.stretches {
            let words = &self.words[stretch.words.clone()];
            for (counts, shifts) in counts.chunks_mut(AT_ONCE).zip(self.word_shifts.chunks(AT_ONCE)) {
                // The last few repeat one of their shifts.
                let starts: [usize; AT_ONCE] =
                    std::array::from_fn(|at| stretch.start + shifts[at.min(shifts.len() - 1)]);
                for (kind, marks) in self.marks.iter().enumerate() {
                    for (count, found) in counts.iter_mut().zip(marks.count_among(starts, words)) {
                        count[kind] += found as u32;
                    }
                }
            }
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlaps_are_those_of_moving_each_bar() {
        let mut random = fastrand::Rng::with_seed(1);
        for (length, count) in [(1, 2), (64, 70), (129, 5), (9_000, 6), (150_000, 3_000)] {
            let mut bars: Vec<usize> = (0..count).map(|_| random.usize(..length)).chain([length - 1]).collect();
            bars.sort_unstable();
            let flags = [2, 5_000].map(|odds| (0..length).map(|_| random.u32(..odds) == 0).collect::<Vec<_>>());
            let marks = flags.each_ref().map(|flags| Marks::from_fn(length, |bar| flags[bar]).twice(length));
            let shifts: Vec<usize> = (0..150).map(|_| random.usize(..length)).chain([0, length - 1]).collect();
            let literal = |shift: &usize| {
                flags.each_ref().map(|flags| bars.iter().filter(|bar| flags[(*bar + shift) % length]).count() as u32)
            };
            let counted = Pattern::of(&bars).overlaps(marks.each_ref(), &shifts, &Progress::default());
            assert_eq!(counted, Some(shifts.iter().map(literal).collect()));
        }
    }
}
