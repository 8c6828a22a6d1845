//! The account that a list of positions would have run. It starts at 1, and each position stakes its weight times
//! the equity at the close of its opening bar, counting only positions opened on earlier bars.

use super::{
    Curve,
    curve::{logarithm, octaves},
};
use crate::review::Position;

/// Equity is kept within this factor of 1 by powers of two, which are counted apart.
const HEADROOM: f64 = 1e100;

pub struct Equity {
    /// The return on each bar. What is earned on bar 0 counts on bar 1.
    changes: Vec<f64>,
    /// The logarithm of the last equity; −∞ if the account is ruined.
    pub log_growth: f64,
    pub max_drawdown: f64,
    /// The steps from one close to the next over which something was held.
    pub steps_held: usize,
}

impl Equity {
    pub fn of(close: &[f64], positions: &[Position]) -> Self {
        let (changes, balance, steps_held) = follow(close, positions, |change, _| change);
        Self { changes, log_growth: logarithm(balance.point()), max_drawdown: 1.0 - balance.lowest_share, steps_held }
    }

    /// For bars 1 to n − 1.
    pub fn returns(&self) -> &[f64] {
        self.changes.get(1..).unwrap_or_default()
    }
}

pub fn curve_of(close: &[f64], positions: &[Position]) -> Curve {
    let (points, ..) = follow(close, positions, |_, balance| balance.point());
    Curve::new(points)
}

/// Bars with the index of a position, in order of the bar.
fn ordered(mut events: Vec<(u32, u32)>) -> impl Iterator<Item = (usize, usize)> {
    events.sort_by_key(|(bar, _)| *bar);
    events.into_iter().map(|(bar, index)| (bar as usize, index as usize))
}

/// Amounts are in units of `2^doublings`.
#[derive(Clone, Copy)]
struct Balance {
    equity: f64,
    doublings: f64,
    /// The units held, with shorts negative.
    exposure: f64,
    peak: f64,
    /// The least that equity has been, as a share of its peak before then.
    lowest_share: f64,
}

impl Balance {
    /// Books a bar's earnings. Gives the bar's return.
    #[inline(always)]
    fn earn(&mut self, earned: f64) -> f64 {
        let before = self.equity;
        self.equity += earned;
        if !(self.equity > 1.0 / HEADROOM && self.equity < HEADROOM && before > 0.0) {
            *self = self.ruined_or_rescaled(before);
            return if before > 0.0 { (earned / before).max(-1.0) } else { 0.0 };
        }
        self.note_drawdown();
        earned / before
    }

    #[inline(always)]
    fn note_drawdown(&mut self) {
        self.peak = if self.equity > self.peak { self.equity } else { self.peak };
        if self.equity < self.lowest_share * self.peak {
            self.lowest_share = self.equity / self.peak;
        }
    }

    /// Taken and returned by value, so that the hot loop can keep the balance in registers.
    #[cold]
    fn ruined_or_rescaled(mut self, before: f64) -> Self {
        if before <= 0.0 || self.equity <= 0.0 {
            return Self { equity: 0.0, lowest_share: 0.0, ..self };
        }
        self.note_drawdown();
        let doublings = octaves(self.equity).floor();
        let [equity, exposure, peak] = [self.equity, self.exposure, self.peak].map(|amount| amount / doublings.exp2());
        Self { equity, exposure, peak, doublings: self.doublings + doublings, ..self }
    }

    #[inline(always)]
    fn point(&self) -> f64 {
        self.doublings + octaves(self.equity)
    }
}

/// The units that a position bought, in the scale that the balance had then.
#[derive(Clone, Copy, Default)]
struct Units {
    quantity: f64,
    doublings: f64,
}

impl Units {
    fn in_scale_of(self, balance: &Balance) -> f64 {
        let doublings = self.doublings - balance.doublings;
        if doublings == 0.0 { self.quantity } else { self.quantity * doublings.exp2() }
    }
}

/// Runs the account. Gives what `noted` makes of each bar's return and balance, the last balance, and the steps held.
fn follow(close: &[f64], positions: &[Position], noted: impl Fn(f64, &Balance) -> f64) -> (Vec<f64>, Balance, usize) {
    let ends =
        |(index, position): (u32, &Position)| ((position.open_bar as u32, index), (position.close_bar as u32, index));
    let (openings, closings) = (0..).zip(positions).map(ends).unzip();
    let mut openings = ordered(openings).peekable();
    let mut closings = ordered(closings).peekable();
    let mut units = vec![Units::default(); positions.len()];
    let mut notes = vec![0.0; close.len()];
    let mut balance = Balance { equity: 1.0, doublings: 0.0, exposure: 0.0, peak: 1.0, lowest_share: 1.0 };
    let mut bar = 0;
    let mut open_count = 0usize;
    let mut steps_held = 0;
    // What bar 0 earned, which the curve shows on bar 1.
    let mut carried = 0.0;
    while let Some(&price) = close.get(bar) {
        let mut earned = std::mem::take(&mut carried) + balance.exposure * (price - close[bar.saturating_sub(1)]);
        while let Some((_, index)) = closings.next_if(|(at, _)| *at == bar) {
            let position = &positions[index];
            if position.open_bar < bar {
                let quantity = units[index].in_scale_of(&balance);
                earned += quantity * (position.side.sign() * (position.close_price - price) - position.cost);
                open_count -= 1;
                balance.exposure =
                    if open_count == 0 { 0.0 } else { balance.exposure - position.side.sign() * quantity };
            }
        }
        let available = f64::max(balance.equity + earned, 0.0);
        while let Some((_, index)) = openings.next_if(|(at, _)| *at == bar) {
            let position = &positions[index];
            let quantity = position.weight * available / position.open_price;
            if position.close_bar == bar {
                earned += quantity * (position.gain() - position.cost);
            } else {
                earned += quantity * position.side.sign() * (price - position.open_price);
                units[index] = Units { quantity, doublings: balance.doublings };
                balance.exposure += position.side.sign() * quantity;
                open_count += 1;
            }
        }
        if bar == 0 && close.len() > 1 {
            carried = earned;
        } else {
            notes[bar] = noted(balance.earn(earned), &balance);
        }
        // Until something opens or closes, equity only follows the price.
        let events = [openings.peek(), closings.peek()].into_iter().flatten().map(|(at, _)| *at);
        let next = if bar == 0 { 1 } else { events.fold(close.len(), usize::min) };
        if open_count == 0 {
            notes[bar + 1..next].fill(noted(0.0, &balance));
        } else {
            for (note, pair) in notes[bar + 1..next].iter_mut().zip(close[bar..next].windows(2)) {
                *note = noted(balance.earn(balance.exposure * (pair[1] - pair[0])), &balance);
            }
            steps_held += next.min(close.len() - 1) - bar;
        }
        bar = next;
    }
    (notes, balance, steps_held)
}
