//! The figures that take longer than a frame: the skill test, the gap by chance, and the spread of entry scores.

use rayon::prelude::*;

use crate::{
    market::Side,
    progress::Progress,
    review::{GapInMoney, Outlook, Review, Scores, Skill, gap::gap_by_chance},
};

/// Counts in equal bins from `low` to `high`; what lies beyond falls in the end bins.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Histogram {
    pub low: f64,
    pub high: f64,
    pub counts: Vec<usize>,
    #[serde(skip)]
    sum: f64,
    #[serde(skip)]
    bins_per_unit: f64,
}

impl Histogram {
    pub fn new(low: f64, high: f64, bins: usize) -> Self {
        Self { low, high, counts: vec![0; bins], sum: 0.0, bins_per_unit: bins as f64 / (high - low) }
    }

    #[inline]
    fn bin_of(&self, value: f64) -> usize {
        // The 1e-9 keeps a value on an edge from rounding into the bin below. The cast turns negatives into 0.
        let bin = ((value - self.low) * self.bins_per_unit + 1e-9) as u32 as usize;
        bin.min(self.counts.len() - 1)
    }

    #[inline]
    pub fn add(&mut self, value: f64) {
        let bin = self.bin_of(value);
        self.counts[bin] += 1;
        self.sum += value;
    }

    fn merge(&mut self, other: Self) {
        for (count, added) in self.counts.iter_mut().zip(other.counts) {
            *count += added;
        }
        self.sum += other.sum;
    }

    pub fn count(&self) -> usize {
        self.counts.iter().sum()
    }

    /// Each bin's share of the count.
    pub fn shares(&self) -> Vec<f64> {
        let all = self.count().max(1) as f64;
        self.counts.iter().map(|count| *count as f64 / all).collect()
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count() > 0).then(|| self.sum / self.count() as f64)
    }
}

/// One histogram for each of [`Score::ALL`](crate::review::Score::ALL).
pub type ScoreHistograms = [Histogram; 4];

/// The bars that are scored as one piece of work.
const BLOCK: usize = 1 << 16;

/// A hit's reward is its capture. A miss scores 0 on all but its reward, so `misses` are those rewards.
fn histograms(hits: impl Iterator<Item = Scores>, misses: impl Iterator<Item = f64>) -> ScoreHistograms {
    let mut timing = Histogram::new(0.0, 1.0, 10);
    let mut capture = timing.clone();
    for scores in hits {
        timing.add(scores.timing);
        capture.add(scores.capture);
    }
    let hit_count = capture.count();

    // A miss has a small negative reward, so that score has one more bin, below zero.
    let mut reward = Histogram { sum: capture.sum, ..Histogram::new(-0.1, 1.0, 11) };
    reward.counts[1..].copy_from_slice(&capture.counts);
    let mut miss_count = 0;
    let mut at_zero = 0;
    let mut shortfalls = 0.0;
    for shortfall in misses {
        miss_count += 1;
        at_zero += reward.bin_of(shortfall);
        shortfalls += shortfall;
    }
    reward.counts[0] += miss_count - at_zero;
    reward.counts[1] += at_zero;
    reward.sum += shortfalls;

    timing.counts[0] += miss_count;
    capture.counts[0] += miss_count;
    let hit = Histogram { counts: vec![miss_count, hit_count], sum: hit_count as f64, ..Histogram::new(0.0, 1.0, 2) };
    [hit, timing, capture, reward]
}

fn merged(parts: Vec<ScoreHistograms>) -> ScoreHistograms {
    let mut all = histograms(std::iter::empty(), std::iter::empty());
    for part in parts {
        for (histogram, added) in all.iter_mut().zip(part) {
            histogram.merge(added);
        }
    }
    all
}

/// Of every decided bar on some sides. `None` if cancelled.
fn bar_scores(review: &Review, sides: &[Side], progress: &Progress) -> Option<ScoreHistograms> {
    let close = review.study.close();
    let opportunity = &review.opportunity;
    let of_block = |side: Side, start: usize| {
        progress.wanted()?;
        let bars = start..close.len().min(start + BLOCK);
        let activity = &opportunity.activity[side];
        Some(histograms(
            activity.hits(bars.clone()).map(|bar| opportunity.scores_of_hit(close, side, bar)),
            activity.misses(bars).map(|bar| opportunity.reward_of_miss(close, side, bar)),
        ))
    };
    let starts = (0..close.len()).step_by(BLOCK);
    let blocks: Vec<(Side, usize)> = starts.flat_map(|start| sides.iter().map(move |side| (*side, start))).collect();
    blocks.into_par_iter().map(|(side, start)| of_block(side, start)).collect::<Option<_>>().map(merged)
}

fn entry_scores(review: &Review, entries: &[(Side, usize)]) -> ScoreHistograms {
    let close = review.study.close();
    let opportunity = &review.opportunity;
    let of_block = |entries: &[(Side, usize)]| {
        let with = |outlook: Outlook| {
            entries.iter().filter(move |(side, bar)| opportunity.activity[*side].outlook(*bar) == outlook)
        };
        histograms(
            with(Outlook::Positive).map(|(side, bar)| opportunity.scores_of_hit(close, *side, *bar)),
            with(Outlook::Negative).map(|(side, bar)| opportunity.reward_of_miss(close, *side, *bar)),
        )
    };
    merged(entries.par_chunks(1024).map(of_block).collect())
}

#[derive(Clone, Debug)]
pub struct EntryStatistics {
    pub skill: Option<Skill>,
    /// The mean gap of the same trades at other times.
    pub gap_by_chance: Option<GapInMoney>,
    pub entry_scores: ScoreHistograms,
    /// Over every decided bar, on the sides that the real entries took (both, without any).
    pub bar_scores: ScoreHistograms,
}

impl EntryStatistics {
    /// `None` if cancelled.
    pub fn new(review: &Review, progress: &Progress) -> Option<Self> {
        let entries = review.study.record.as_ref().map(|record| record.entries()).unwrap_or_default();
        let is_taken = |side: &Side| entries.is_empty() || entries.iter().any(|entry| entry.0 == *side);
        let sides: Vec<Side> = Side::BOTH.into_iter().filter(is_taken).collect();
        let skill =
            || if entries.is_empty() { Some(None) } else { Skill::test(&review.opportunity, &entries, progress) };
        let (skill, (bar_scores, entry_scores)) =
            rayon::join(skill, || (bar_scores(review, &sides, progress), entry_scores(review, &entries)));
        let gap_by_chance = gap_by_chance(review, progress);
        progress.wanted()?;
        Some(Self { skill: skill?, gap_by_chance, entry_scores, bar_scores: bar_scores? })
    }
}
