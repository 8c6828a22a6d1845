//! What a policy allowed on a run of closes, whoever traded it.

use std::{hint::select_unpredictable, ops::Range, sync::Arc};

use crate::{
    market::{BySide, Marks, Method, Policy, Series, Side, described},
    progress::Timings,
    review::{
        Activity, Deadlines, Outlook, Position,
        optimum::{exact, swings_by},
    },
};

/// The four scores of an entry (Baía 2015). On screen, `capture` is "entry quality".
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Scores {
    pub hit: f64,
    pub timing: f64,
    pub capture: f64,
    pub reward: f64,
}

described! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Score(key: &'static str) {
        Hit("hit"),
        Timing("timing"),
        Capture("capture"),
        Reward("reward"),
    }
}

impl Scores {
    pub fn get(self, score: Score) -> f64 {
        match score {
            Score::Hit => self.hit,
            Score::Timing => self.timing,
            Score::Capture => self.capture,
            Score::Reward => self.reward,
        }
    }

    /// In the order of [`Score::ALL`].
    pub fn values(self) -> [f64; 4] {
        Score::ALL.map(|score| self.get(score))
    }
}

#[derive(Debug)]
pub struct Opportunity {
    pub policy: Policy,
    pub deadlines: Arc<Deadlines>,
    /// Both sides' swings, whichever sides the optimum may trade: they are the references for entry scores.
    swings: BySide<Vec<Range<usize>>>,
    /// The bars on which they open.
    openings: BySide<Marks>,
    pub activity: BySide<Activity>,
}

impl Opportunity {
    /// On some bars of a series.
    pub fn of(series: &Series, range: Range<usize>, policy: Policy, timings: &Timings) -> Self {
        let deadlines = Arc::new(timings.time("swing", || Deadlines::new(series, range.clone(), &policy)));
        let close = &series.close()[range];
        let swings = timings.time("swing", || BySide::in_parallel(|side| swings_by(&deadlines, close, side, &policy)));
        let activity =
            timings.time("activity", || BySide::in_parallel(|side| Activity::by(&deadlines, close, side, &policy)));
        let opening_bars = |side: Side| swings[side].iter().map(|swing| swing.start..swing.start + 1);
        let openings = BySide::from_fn(|side| Marks::from_spans(close.len(), opening_bars(side)));
        Self { policy, deadlines, swings, openings, activity }
    }

    /// The optimal positions by opening bar, long first on a tie.
    pub fn optimum(&self, close: &[f64], timings: &Timings) -> Vec<Position> {
        let policy = &self.policy;
        let found = match policy.method {
            Method::Exact => timings.time("exact", || exact(close, &self.activity, policy)),
            Method::Swing => timings.time("swing", || {
                let of_side = |side: Side| self.swings[side].iter().map(move |bars| (side, bars.clone()));
                let mut found: Vec<_> = policy.sides.allowed().flat_map(of_side).collect();
                found.sort_by_key(|(_, bars)| bars.start);
                found
            }),
        };
        let position = |((side, bars), trip)| Position { trip, ..Position::between(close, side, bars, policy) };
        found.into_iter().zip(0..).map(position).collect()
    }

    /// The swing that holds `bar`, else the one that opens nearest to it.
    #[inline]
    pub fn reference(&self, side: Side, bar: usize) -> Option<Range<usize>> {
        let (opened, to_come) = self.swings[side].split_at(self.openings[side].count_through(bar));
        let (Some(earlier), Some(later)) = (opened.last(), to_come.first()) else {
            return opened.last().or(to_come.first()).cloned();
        };
        let is_later_nearer = (bar >= earlier.end) & (later.start - bar < bar - earlier.start);
        Some(select_unpredictable(is_later_nearer, later, earlier).clone())
    }

    /// `None` for an undecided bar.
    #[inline]
    pub fn scores(&self, close: &[f64], side: Side, bar: usize) -> Option<Scores> {
        match self.activity[side].outlook(bar) {
            Outlook::Undecided => None,
            Outlook::Negative => {
                Some(Scores { hit: 0.0, timing: 0.0, capture: 0.0, reward: self.reward_of_miss(close, side, bar) })
            }
            Outlook::Positive => Some(self.scores_of_hit(close, side, bar)),
        }
    }

    /// The scores of each bar in turn.
    pub fn all_scores(&self, close: &[f64], side: Side) -> impl Iterator<Item = Option<Scores>> {
        (0..close.len()).map(move |bar| self.scores(close, side, bar))
    }

    /// `timing = 1 − |bar − swing's start| / swing's length` and `capture = potential / swing's return`, each kept
    /// within 0 to 1.
    #[inline(always)]
    pub fn scores_of_hit(&self, close: &[f64], side: Side, bar: usize) -> Scores {
        let (timing, capture) = self.reference(side, bar).map_or((1.0, 1.0), |swing| {
            let earned = self.policy.net_return(side, close[swing.start], close[swing.end]);
            let distance = bar.abs_diff(swing.start) as f64 / swing.len() as f64;
            (1.0 - distance.min(1.0), (self.activity[side].potential[bar] / earned).min(1.0))
        });
        Scores { hit: 1.0, timing, capture, reward: capture }
    }

    /// The shortfall from the minimum return. A miss scores 0 on all else.
    #[inline(always)]
    pub fn reward_of_miss(&self, close: &[f64], side: Side, bar: usize) -> f64 {
        (self.activity[side].potential[bar] - self.policy.least_return(close[bar])).min(0.0)
    }
}
