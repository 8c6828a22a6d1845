//! A ledger whose fills each have their place among some bars.

use std::sync::Arc;

use crate::{
    ledger::Ledger,
    market::{Notice, Place, WallTime},
};

/// Where and when a fill stands on the chart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// On the wall clock of the prices' zone.
    pub time: WallTime,
    /// Midnight of its trading day.
    pub day: WallTime,
    pub place: Place,
    /// What adjusted closes multiply its price by.
    pub scale: f64,
    /// What a back-adjusted series adds to its price.
    pub shift: f64,
}

impl Placement {
    /// For a fill in the bars' own terms, whose trading day is its date.
    pub fn new(time: WallTime, place: Place) -> Self {
        Self { time, day: time.midnight(), place, scale: 1.0, shift: 0.0 }
    }

    /// The fill's price, in the terms of the bars.
    pub fn on_bars(&self, price: f64) -> f64 {
        price * self.scale + self.shift
    }

    /// A price of the bars, in the terms of the fill.
    pub fn as_traded(&self, price: f64) -> f64 {
        (price - self.shift) / self.scale
    }
}

/// The strategy that made some fills.
#[derive(Clone, Debug)]
pub struct SimulatedBy {
    pub name: String,
    /// The policy's cost, where it paid that. Its fees cannot tell until something has closed.
    pub stated_cost: Option<f64>,
    pub notices: Vec<Notice>,
}

#[derive(Debug)]
pub struct PlacedLedger {
    pub ledger: Arc<Ledger>,
    /// One for each of the ledger's fills.
    pub placements: Vec<Placement>,
    /// Each bar's adjusted close over its traded one. Empty unless the closes are adjusted.
    pub scales: Arc<[f64]>,
    /// `None` for a person's trades.
    pub simulated_by: Option<SimulatedBy>,
}

impl PlacedLedger {
    /// A fill's price, in the terms of the bars.
    pub fn price(&self, fill: usize) -> f64 {
        self.placements[fill].on_bars(self.ledger.fills[fill].price)
    }

    /// A fill's time on the prices' clock, for people.
    pub fn label(&self, fill: usize) -> String {
        self.placements[fill].time.label(self.ledger.fills[fill].fill.has_clock)
    }
}
