//! Skill or luck: the real entries' hit rate against the same entries, all shifted together round the range.

use super::overlap::Pattern;
use crate::{
    market::{BySide, Marks, Side, Threshold},
    progress::Progress,
    review::{Activity, Opportunity},
};

const MOST_SHIFTS: usize = 10_000;
const SIGNIFICANT: f64 = 0.05;
/// On a range of more bars, a tenth of the shifts are tried first.
const LONG_RANGE: usize = 500_000;
/// If those give a p above this, the rest could not make it significant: it is twelve standard errors away.
const PLAINLY_CHANCE: f64 = 0.2;

/// How the entries fared at one shift.
#[derive(Clone, Copy)]
struct Tally {
    hits: u32,
    decided: u32,
}

impl Tally {
    fn hit_rate(self) -> Option<f64> {
        (self.decided > 0).then(|| f64::from(self.hits) / f64::from(self.decided))
    }
}

/// One side's entries and outlooks. The outlooks are laid out twice, so that a shift needs no wrapping.
struct SideBits {
    entries: Pattern,
    positive: Marks,
    undecided: Marks,
}

impl SideBits {
    fn new(activity: &Activity, bars_entered: &[usize]) -> Self {
        if bars_entered.is_empty() {
            return Self { entries: Pattern::of(&[]), positive: Marks::default(), undecided: Marks::default() };
        }
        let bars = activity.potential.len();
        Self {
            entries: Pattern::of(bars_entered),
            positive: activity.positive.twice(bars),
            undecided: activity.undecided().twice(bars),
        }
    }
}

/// In rising order.
fn bars_entered(entries: &[(Side, usize)], side: Side) -> Vec<usize> {
    let mut bars: Vec<usize> = entries.iter().filter(|(own, _)| *own == side).map(|(_, bar)| *bar).collect();
    bars.sort_unstable();
    bars
}

/// Every shift of a range from 1 up, or [`MOST_SHIFTS`] of them evenly spread.
fn shifts_of(bars: usize) -> Vec<usize> {
    let possible = bars.saturating_sub(1);
    if possible <= MOST_SHIFTS {
        return (1..=possible).collect();
    }
    let spread = |index: usize| 1 + (index as f64 * (possible - 1) as f64 / (MOST_SHIFTS - 1) as f64).round() as usize;
    (0..MOST_SHIFTS).map(spread).collect()
}

/// One for each shift; `None` if cancelled.
fn tallies(sides: &BySide<SideBits>, entries: usize, shifts: &[usize], progress: &Progress) -> Option<Vec<Tally>> {
    let mut tallies = vec![Tally { hits: 0, decided: entries as u32 }; shifts.len()];
    for side in [&sides.long, &sides.short] {
        let counts = side.entries.overlaps([&side.positive, &side.undecided], shifts, progress)?;
        for (tally, [hits, undecided]) in tallies.iter_mut().zip(counts) {
            tally.hits += hits;
            tally.decided -= undecided;
        }
    }
    Some(tallies)
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Skill {
    /// Those that could be judged.
    pub entries: usize,
    pub hit_rate: f64,
    pub chance_rate: f64,
    pub p_value: f64,
    /// What a hit had room to earn.
    #[serde(skip)]
    pub minimum: Threshold,
    /// The hit rate of each shift.
    #[serde(skip)]
    pub chance: Vec<f64>,
}

impl Skill {
    /// The outer `None` means cancelled; the inner one, that no entry could be judged.
    pub fn test(opportunity: &Opportunity, entries: &[(Side, usize)], progress: &Progress) -> Option<Option<Self>> {
        let sides =
            BySide::in_parallel(|side| SideBits::new(&opportunity.activity[side], &bars_entered(entries, side)));
        let bars = opportunity.activity[Side::Long].potential.len();
        let shifts = shifts_of(bars);
        let test = |shifts: &[usize]| {
            // The entries as they were come first, as a shift of 0.
            let tallies = tallies(&sides, entries.len(), &[&[0], shifts].concat(), progress)?;
            Some(Self::of_tallies(tallies[0], &tallies[1..], opportunity.policy.minimum()))
        };
        if bars > LONG_RANGE {
            // From the middle of each ten, since the least shifts fare much as the entries do.
            let some: Vec<usize> = shifts.iter().copied().skip(5).step_by(10).collect();
            if let Some(rough) = test(&some)?.filter(|rough| rough.p_value > PLAINLY_CHANCE) {
                return Some(Some(rough));
            }
        }
        test(&shifts)
    }

    /// `p = (1 + shifts that did as well) / (1 + shifts)`.
    fn of_tallies(observed: Tally, shifted: &[Tally], minimum: Threshold) -> Option<Self> {
        let hit_rate = observed.hit_rate()?;
        let chance: Vec<f64> = shifted.iter().filter_map(|tally| tally.hit_rate()).collect();
        let as_good = chance.iter().filter(|rate| **rate >= hit_rate).count();
        (!chance.is_empty()).then(|| Self {
            entries: observed.decided as usize,
            hit_rate,
            chance_rate: chance.iter().sum::<f64>() / chance.len() as f64,
            p_value: (1 + as_good) as f64 / (1 + chance.len()) as f64,
            minimum,
            chance,
        })
    }

    pub fn is_significant(&self) -> bool {
        self.p_value <= SIGNIFICANT
    }
}
