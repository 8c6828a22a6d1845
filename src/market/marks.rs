//! A flag for each bar.

use std::ops::Range;

/// One flag for each bar, which can be counted over any range in constant time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    words: Vec<u64>,
    /// The marks before each word.
    before: Vec<u32>,
}

impl Marks {
    pub fn from_fn(bars: usize, is_marked: impl Fn(usize) -> bool) -> Self {
        let word = |start: usize| {
            (start..bars.min(start + 64)).fold(0, |word, bar| word | u64::from(is_marked(bar)) << (bar - start))
        };
        Self::counted((0..=bars).step_by(64).map(word).collect())
    }

    pub fn from_spans(bars: usize, spans: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut words = vec![0u64; bars / 64 + 1];
        for Range { mut start, end } in spans {
            while start < end {
                let length = (end - start).min(64 - start % 64);
                words[start / 64] |= u64::MAX >> (64 - length) << (start % 64);
                start += length;
            }
        }
        Self::counted(words)
    }

    fn counted(words: Vec<u64>) -> Self {
        let running = |total: &mut u32, word: &u64| Some(std::mem::replace(total, *total + word.count_ones()));
        Self { before: words.iter().scan(0, running).collect(), words }
    }

    /// Its `bars` flags, then the same again, then enough empty words to count past their end.
    pub fn twice(&self, bars: usize) -> Self {
        let mut words = self.words.clone();
        words.resize(2 * self.words.len() + 2, 0);
        for (at, word) in (bars / 64..).zip(&self.words) {
            words[at] |= word << (bars % 64);
            words[at + 1] |= word >> 1 >> (63 - bars % 64);
        }
        Self::counted(words)
    }

    /// For each start, the marks on the bars that are set in `chosen`, whose first word is that of bar `64 · start`.
    /// Several starts at a time read `chosen` once between them.
    #[inline(always)]
    pub fn count_among<const N: usize>(&self, starts: [usize; N], chosen: &[u64]) -> [u64; N] {
        // Sums as wide as the words let the loop work on whole vectors of them.
        let mut counts = [0; N];
        if starts.iter().any(|start| self.before[*start] != self.before[start + chosen.len()]) {
            let marked = starts.map(|start| &self.words[start..start + chosen.len()]);
            for (at, chosen) in chosen.iter().enumerate() {
                for (count, marked) in counts.iter_mut().zip(marked) {
                    *count += u64::from((marked[at] & chosen).count_ones());
                }
            }
        }
        counts
    }

    /// In order, those of some bars that are marked, or else those that are not. The bars start at a multiple of 64.
    pub fn bars_where(&self, is_marked: bool, bars: Range<usize>) -> impl Iterator<Item = usize> {
        let flip = if is_marked { 0 } else { u64::MAX };
        let end = bars.end;
        bars.step_by(64).flat_map(move |start| {
            let within = u64::MAX >> (start + 64).saturating_sub(end);
            let mut left = (self.words[start / 64] ^ flip) & within;
            std::iter::from_fn(move || {
                let bar = (left != 0).then(|| start + left.trailing_zeros() as usize)?;
                left &= left - 1;
                Some(bar)
            })
        })
    }

    /// The marks on the bars up to this one.
    #[inline]
    pub fn count_through(&self, bar: usize) -> usize {
        (self.before[bar / 64] + (self.words[bar / 64] << (63 - bar % 64)).count_ones()) as usize
    }

    #[inline]
    pub fn has(&self, bar: usize) -> bool {
        self.words[bar / 64] >> (bar % 64) & 1 == 1
    }

    #[inline]
    pub fn count(&self, bars: Range<usize>) -> usize {
        let rank = |bar: usize| self.before[bar / 64] + (self.words[bar / 64] & ((1 << (bar % 64)) - 1)).count_ones();
        rank(bars.end).saturating_sub(rank(bars.start)) as usize
    }
}
