//! Positive activity: what opening at each bar could have earned before the policy forced an exit.

use std::{ops::Range, sync::Arc};

use super::Deadlines;
use crate::market::{Marks, Policy, Side};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    Positive,
    Negative,
    /// Not enough yet, but the data ends before a breach or the deadline; or the bar is outside the hours.
    Undecided,
}

/// One side's outlook from every bar.
#[derive(Clone, Debug)]
pub struct Activity {
    /// The best net return up to the deadline and before any breach; NaN outside the hours.
    pub potential: Vec<f64>,
    /// The first bar at which the entry may no longer be closed: a breach, or one past the deadline or the data.
    ends: Vec<u32>,
    deadlines: Arc<Deadlines>,
    /// From this bar on, the data ends before the entry is forced out.
    unforced_from: usize,
    pub positive: Marks,
}

/// The entries not yet forced out. An older one has seen a close at least as good, and has no later deadline, so
/// they leave in order: a queue, kept as two stacks (before and from `split`) so that its best close costs no
/// search. Closes are multiplied by the side's sign, which makes the best one the largest.
struct OpenEntries {
    sign: f64,
    /// For an entry that has left, the best close before its exit. For one before `split`, the best close up to
    /// `split`. For a later one, its own close.
    best_closes: Vec<f64>,
    /// The exit of each entry that has left, so its length is the oldest entry still open.
    exits: Vec<u32>,
    split: usize,
    best_since_split: f64,
    /// The best close of the whole queue.
    best: f64,
}

/// Compiles to one instruction, unlike `f64::max`, which also handles NaN.
fn larger(one: f64, other: f64) -> f64 {
    if one > other { one } else { other }
}

impl OpenEntries {
    fn new(close: &[f64], side: Side) -> Self {
        let sign = side.sign();
        Self {
            sign,
            best_closes: close.iter().map(|price| sign * price).collect(),
            exits: Vec::with_capacity(close.len()),
            split: 0,
            best_since_split: f64::NEG_INFINITY,
            best: f64::NEG_INFINITY,
        }
    }

    #[inline(always)]
    fn enter(&mut self, price: f64) {
        self.best_since_split = larger(self.best_since_split, self.sign * price);
        self.best = larger(self.best, self.sign * price);
    }

    /// Closes the oldest entries at `bar`, for as long as `is_forced` holds of the best close that they have seen
    /// and the bars that they would have been held.
    #[inline(always)]
    fn exit_while(&mut self, bar: usize, is_forced: impl Fn(f64, usize) -> bool) {
        while is_forced(self.sign * self.best, bar - self.exits.len()) && self.exits.len() < bar {
            let oldest = self.exits.len();
            if oldest == self.split {
                // The older stack is empty: turn the newer one into it, as running maxima from the right.
                let mut best_later = f64::NEG_INFINITY;
                for close in self.best_closes[oldest..bar].iter_mut().rev() {
                    best_later = larger(*close, best_later);
                    *close = best_later;
                }
                self.split = bar;
                self.best_since_split = f64::NEG_INFINITY;
            }
            self.best_closes[oldest] = self.best;
            self.exits.push(bar as u32);
            self.best = match self.best_closes[oldest + 1..self.split].first() {
                Some(next) => larger(*next, self.best_since_split),
                None => self.best_since_split,
            };
        }
    }
}

/// For each entry of one session, its best close times the side's sign, and the bar at which it is forced out.
/// `is_forced` is given the best close so far, the bar's close, and the bars held.
#[inline(never)]
fn hold_until(close: &[f64], side: Side, is_forced: impl Fn(f64, f64, usize) -> bool) -> (Vec<f64>, Vec<u32>) {
    let mut open = OpenEntries::new(close, side);
    for (bar, &price) in close.iter().enumerate() {
        open.exit_while(bar, |best, bars_held| is_forced(best, price, bars_held));
        open.enter(price);
    }
    open.exit_while(close.len(), |_, _| true);
    (open.best_closes, open.exits)
}

/// The same for all bars. One outside the hours has no best close, and ends at once.
fn hold_by(deadlines: &Deadlines, close: &[f64], side: Side, policy: &Policy) -> (Vec<f64>, Vec<u32>) {
    let of_session = |close: &[f64]| match deadlines.max_bars() {
        None => hold_until(close, side, |best, price, _| policy.is_breach(side, best, price)),
        Some(most) => hold_until(close, side, |best, price, held| policy.is_breach(side, best, price) | (held > most)),
    };
    if deadlines.sessions().first() == Some(&(0..close.len())) {
        return of_session(close);
    }
    let mut best_closes = vec![f64::NAN; close.len()];
    let mut ends: Vec<u32> = (1..=close.len() as u32).collect();
    for session in deadlines.sessions() {
        let (own_best, own_ends) = of_session(&close[session.clone()]);
        best_closes[session.clone()].copy_from_slice(&own_best);
        for (end, own) in ends[session.clone()].iter_mut().zip(own_ends) {
            *end = session.start as u32 + own;
        }
    }
    (best_closes, ends)
}

impl Activity {
    /// On closes that have no times.
    pub fn of(close: &[f64], side: Side, policy: &Policy) -> Self {
        Self::by(&Arc::new(Deadlines::of_closes(close.len(), policy.max_bars)), close, side, policy)
    }

    pub fn by(deadlines: &Arc<Deadlines>, close: &[f64], side: Side, policy: &Policy) -> Self {
        let bars = close.len();
        // Each best close becomes its net return in place, which saves an allocation of the series' length.
        let (mut potential, ends) = hold_by(deadlines, close, side, policy);
        for (best, opening_price) in potential.iter_mut().zip(close) {
            *best = policy.net_return(side, *opening_price, side.sign() * *best);
        }
        let positive = match policy.min_return_points {
            // A rate is the same from every price, so the closes need not be read again.
            None => Marks::from_fn(bars, |bar| policy.is_enough_from(1.0, potential[bar])),
            Some(_) => Marks::from_fn(bars, |bar| policy.is_enough_from(close[bar], potential[bar])),
        };
        let unforced_from = ends.partition_point(|end| (*end as usize) < bars).max(deadlines.open_ended_from());
        Self { potential, ends, deadlines: deadlines.clone(), unforced_from, positive }
    }

    /// The bars at whose closes an entry may be closed without breaking the policy, its own included.
    pub fn allowed_exits(&self, bar: usize) -> Range<usize> {
        bar..self.ends[bar] as usize
    }

    /// The first breach or the deadline, whichever comes first; `None` where the data ends before both.
    pub fn forced_exit(&self, bar: usize) -> Option<usize> {
        let end = self.ends[bar] as usize;
        (bar < self.unforced_from).then(|| self.deadlines.of_entry(bar).map_or(end, |deadline| deadline.min(end)))
    }

    #[inline]
    pub fn outlook(&self, bar: usize) -> Outlook {
        if self.positive.has(bar) {
            Outlook::Positive
        } else if bar < self.unforced_from && !self.potential[bar].is_nan() {
            Outlook::Negative
        } else {
            Outlook::Undecided
        }
    }

    /// Of some bars, which start at a multiple of 64, those whose outlook is positive.
    pub fn hits(&self, bars: Range<usize>) -> impl Iterator<Item = usize> {
        self.positive.bars_where(true, bars)
    }

    /// Likewise those whose outlook is negative.
    pub fn misses(&self, bars: Range<usize>) -> impl Iterator<Item = usize> {
        let decided = bars.start..bars.end.min(self.unforced_from);
        self.positive.bars_where(false, decided).filter(|bar| !self.potential[*bar].is_nan())
    }

    /// The bars whose outlook is undecided.
    pub fn undecided(&self) -> Marks {
        let bars = self.potential.len();
        let mut outside = Vec::new();
        let mut start = 0;
        for session in self.deadlines.sessions() {
            outside.push(start..session.start);
            start = session.end;
        }
        outside.push(start..bars);
        let open_ended = (self.unforced_from..bars).filter(|bar| !self.positive.has(*bar)).map(|bar| bar..bar + 1);
        Marks::from_spans(bars, outside.into_iter().chain(open_ended))
    }

    /// Those that more data would decide.
    pub fn undecided_count(&self, bars: Range<usize>) -> usize {
        let open_ended = bars.start.max(self.unforced_from)..bars.end;
        open_ended.len() - self.positive.count(open_ended)
    }
}
