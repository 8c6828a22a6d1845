//! The account that a list of positions would have run. It starts at 1, and each position stakes its weight times
//! the equity at the close of its opening bar, counting only positions opened on earlier bars.

use std::ops::Range;

use super::Position;
use crate::market::{Extent, Extents};

/// Equity is kept within this factor of 1, with the rest as a logarithm, since the optimum's overflows a float.
const HEADROOM: f64 = 1e100;

/// The natural logarithm of equity at each close; −∞ once the account is ruined.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    pub log_equity: Vec<f64>,
    extents: Extents,
}

impl Curve {
    pub fn extent(&self, bars: Range<usize>) -> Extent {
        self.extents.over(&self.log_equity, bars)
    }

    pub fn log_growth(&self) -> f64 {
        self.log_equity.last().copied().unwrap_or(0.0)
    }
}

pub struct Account {
    pub curve: Curve,
    /// For bars 1 to n − 1. What is earned on bar 0 counts on bar 1.
    pub returns: Vec<f64>,
    pub max_drawdown: f64,
    /// The steps from one close to the next over which something was held.
    pub steps_held: usize,
}

/// The indices of positions in order of a bar of theirs.
fn ordered(positions: &[Position], bar: fn(&Position) -> usize) -> impl Iterator<Item = (usize, usize)> {
    let mut order: Vec<(usize, usize)> = positions.iter().map(bar).zip(0..).collect();
    order.sort_by_key(|(bar, _)| *bar);
    order.into_iter()
}

pub fn account(close: &[f64], positions: &[Position]) -> Account {
    let mut openings = ordered(positions, |position| position.open_bar).peekable();
    let mut closings = ordered(positions, |position| position.close_bar).peekable();
    // Each position's units, with the scale that equity had when it opened.
    let mut units = vec![(0.0, 0.0); positions.len()];
    let (mut log_equity, mut returns) = (Vec::with_capacity(close.len()), Vec::with_capacity(close.len()));
    let (mut equity, mut log_scale, mut log_now) = (1.0, 0.0, 0.0);
    let (mut exposure, mut held, mut steps_held) = (0.0, 0usize, 0);
    let (mut peak, mut lowest_share) = (1.0, 1.0f64);
    // What bar 0 earned, which the curve shows on bar 1.
    let mut carried = 0.0;
    for (bar, &price) in close.iter().enumerate() {
        let mut earned = std::mem::take(&mut carried) + exposure * (price - close[bar.saturating_sub(1)]);
        steps_held += usize::from(held > 0);
        while let Some((_, index)) = closings.next_if(|(at, _)| *at == bar) {
            let (position, (quantity, scale)) = (&positions[index], units[index]);
            if position.open_bar < bar {
                let quantity: f64 = if scale == log_scale { quantity } else { quantity * f64::exp(scale - log_scale) };
                earned += quantity * (position.side.sign() * (position.close_price - price) - position.cost);
                held -= 1;
                exposure = if held == 0 { 0.0 } else { exposure - position.side.sign() * quantity };
            }
        }
        let available = f64::max(equity + earned, 0.0);
        while let Some((_, index)) = openings.next_if(|(at, _)| *at == bar) {
            let position = &positions[index];
            let quantity = position.weight * available / position.open_price;
            if position.close_bar == bar {
                earned += quantity * (position.gain() - position.cost);
            } else {
                earned += quantity * position.side.sign() * (price - position.open_price);
                units[index] = (quantity, log_scale);
                exposure += position.side.sign() * quantity;
                held += 1;
            }
        }
        if bar == 0 && close.len() > 1 {
            carried = earned;
            log_equity.push(0.0);
            continue;
        }
        let mut change = 0.0;
        if earned != 0.0 && equity > 0.0 {
            change = (earned / equity).max(-1.0);
            equity = f64::max(equity + earned, 0.0);
            log_now = log_scale + equity.ln();
            peak = equity.max(peak);
            lowest_share = lowest_share.min(equity / peak);
            if equity > 0.0 && !(1.0 / HEADROOM..HEADROOM).contains(&equity) {
                (exposure, peak, log_scale, equity) = (exposure / equity, peak / equity, log_now, 1.0);
            }
        }
        log_equity.push(log_now);
        if bar > 0 {
            returns.push(change);
        }
    }
    let curve = Curve { extents: Extents::of(&log_equity), log_equity };
    Account { curve, returns, max_drawdown: 1.0 - lowest_share, steps_held }
}
