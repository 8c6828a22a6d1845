//! One round trip of any symbol, in the account's currency.

use std::{collections::HashMap, sync::Arc};

use chrono::NaiveDate;

use crate::market::{Side, UtcTime, WallTime};

/// Its book's place in the pool, and its own among that ledger's round trips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TradeId {
    pub book: usize,
    pub trip: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trade {
    pub id: TradeId,
    pub account: Arc<str>,
    pub side: Side,
    /// On its file's own clock.
    pub opened: WallTime,
    pub has_clock: bool,
    /// For ordering trades of different files.
    pub opened_at: UtcTime,
    pub closed_at: Option<UtcTime>,
    /// The trading days of its first and last fills.
    pub opening_day: NaiveDate,
    pub closing_day: Option<NaiveDate>,
    /// Its largest holding, and what that was worth at its opening prices.
    pub quantity: f64,
    pub stake: f64,
    /// The averages by quantity.
    pub open_price: f64,
    pub close_price: Option<f64>,
    /// Of what has closed. The profit is after the fees.
    pub net_profit: f64,
    pub fees: f64,
    pub net_return: f64,
    pub tags: Arc<[String]>,
    /// A price, and the most money that reaching it would have lost at any one time.
    pub planned_stop: Option<f64>,
    pub planned_risk: Option<f64>,
}

impl Trade {
    pub fn is_closed(&self) -> bool {
        self.closed_at.is_some()
    }

    /// In nanoseconds.
    pub fn time_held(&self) -> Option<i64> {
        Some(self.closed_at?.0 - self.opened_at.0)
    }

    /// Its result over its planned risk.
    pub fn r_multiple(&self) -> Option<f64> {
        self.planned_risk.filter(|_| self.is_closed()).map(|risk| self.net_profit / risk)
    }

    pub(super) fn annotate(&mut self, annotation: &Annotation, risk: Option<f64>) {
        self.tags = annotation.tags.clone();
        // A stop on the winning side of the entry risks nothing.
        self.planned_risk = risk.filter(|risk| *risk > 0.0);
        self.planned_stop = annotation.stop.filter(|_| self.planned_risk.is_some());
    }
}

/// What the user has added to a round trip.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotation {
    pub text: String,
    pub tags: Arc<[String]>,
    /// In the prices of the ledger, so after any splits.
    pub stop: Option<f64>,
}

pub type Annotations = HashMap<TradeId, Annotation>;
