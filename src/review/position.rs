//! One position, real or optimal.

use std::ops::Range;

use crate::market::{Policy, RangeBar, Side};

/// A quantity held from one price to another. Bars count from the start of the reviewed range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    /// Long or short.
    pub side: Side,
    /// Still held at the end of the range, and marked to its last close.
    pub is_open: bool,
    /// Positions with one number make up a round trip.
    pub trip: u32,
    /// The bar on which it opens.
    pub open_bar: usize,
    /// The bar on which it closes.
    pub close_bar: usize,
    /// After any splits.
    pub open_price: f64,
    /// After any splits.
    pub close_price: f64,
    /// In the price's units, for each unit held.
    pub cost: f64,
    /// Above zero on either side.
    pub quantity: f64,
    /// The money that a move of 1 makes on one unit.
    pub multiplier: f64,
    /// The quantity over the largest holding in its round trip.
    pub weight: f64,
}

impl Position {
    /// One unit from one close to another, at the policy's cost.
    pub(crate) fn between(close: &[f64], side: Side, bars: Range<usize>, policy: &Policy) -> Self {
        Self {
            side,
            is_open: false,
            trip: 0,
            open_bar: bars.start,
            close_bar: bars.end,
            open_price: close[bars.start],
            close_price: close[bars.end],
            cost: policy.cost_at(close[bars.end]),
            quantity: 1.0,
            multiplier: 1.0,
            weight: 1.0,
        }
    }

    pub(crate) fn opening(&self) -> RangeBar {
        RangeBar(self.open_bar)
    }

    pub(crate) fn closing(&self) -> RangeBar {
        RangeBar(self.close_bar)
    }

    /// The move in its favour, for each unit.
    pub fn gain(&self) -> f64 {
        self.side.sign() * (self.close_price - self.open_price)
    }

    /// After its cost, as a fraction of its opening price.
    pub fn net_return(&self) -> f64 {
        (self.gain() - self.cost) / self.open_price
    }

    /// Its part of the total return.
    pub fn weighted_return(&self) -> f64 {
        self.weight * self.net_return()
    }

    /// In money, before its cost.
    pub fn gross_profit(&self) -> f64 {
        self.quantity * self.multiplier * self.gain()
    }

    /// In money, after its cost.
    pub fn net_profit(&self) -> f64 {
        self.quantity * self.multiplier * (self.gain() - self.cost)
    }
}
