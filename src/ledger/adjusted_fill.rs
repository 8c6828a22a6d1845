//! A fill in today's shares.

use chrono::NaiveDate;

use crate::market::{Class, Fill, InstrumentSettings, Split, calendar::Market};

/// A fill, with its quantity and price in the shares that exist after all splits.
#[derive(Clone, Debug)]
pub struct AdjustedFill {
    pub fill: Fill,
    /// By which the holding changed, so without a fee that was taken from it.
    pub quantity: f64,
    /// NaN for a fill that has no price.
    pub price: f64,
    /// Its trading day.
    pub day: NaiveDate,
    split_ratio: f64,
}

impl AdjustedFill {
    pub fn new(mut fill: Fill, settings: &InstrumentSettings, market: Market) -> Self {
        let split_ratio = Split::ratio_since(&settings.splits, fill.time.date());
        settings.apply(&mut fill);
        Self {
            quantity: (fill.quantity - fill.side.sign() * fill.fee_in_kind) * split_ratio,
            price: fill.price.map_or(f64::NAN, |price| price / split_ratio),
            day: market.day_of(&fill).date(),
            split_ratio,
            fill,
        }
    }

    /// How many of today's shares one of the fill's has become.
    pub fn split_ratio(&self) -> f64 {
        self.split_ratio
    }

    pub fn fee_per_unit(&self) -> f64 {
        self.fill.fee.unwrap_or(0.0) / self.quantity
    }

    /// Its fee and its rounding.
    pub fn cost_per_unit(&self) -> f64 {
        self.fee_per_unit() + self.fill.rounding / self.quantity
    }

    /// What one unit makes before fees, from this fill's price to `exit`, at the exchange rates of the two ends.
    pub fn gain_until(&self, exit: f64, opening_rate: f64, closing_rate: f64) -> f64 {
        let moved = self.fill.class.converted_move([self.price, exit], [opening_rate, closing_rate]);
        self.multiplier_until(exit) * self.fill.side.sign() * moved
    }

    /// The money that each point makes on one unit, from this fill's price to `exit`.
    pub fn multiplier_until(&self, exit: f64) -> f64 {
        if self.fill.class == Class::Inverse {
            // size × (1/entry − 1/exit) = size / (entry × exit) × (exit − entry)
            self.fill.multiplier / (self.price * exit)
        } else {
            self.fill.multiplier
        }
    }
}
