//! The review in money.

use super::{Cause, Gap, Performance, Position, Record, total};
use crate::market::format::{self, counted, money};

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Verdict {
    /// The median, over round trips, of the largest holding at its opening prices.
    pub stake: f64,
    /// Net, with open positions at the last close.
    pub made: f64,
    /// The optimum's sum of returns at the stake.
    pub allowed: f64,
    /// What uneven stakes cost.
    pub sizing: f64,
    pub open_trips: usize,
    pub open_profit: f64,
}

impl Verdict {
    /// `None` where the range holds no trade.
    pub fn new(record: &Record, real: &Performance, optimal: &Performance) -> Option<Self> {
        let stake = record.stake?;
        let open_profit = total(real.positions.iter().filter(|position| position.is_open).map(Position::net_profit));
        let made = real.net_profit + open_profit;
        Some(Self {
            stake,
            made,
            allowed: optimal.marked_return * stake,
            sizing: real.marked_return * stake - made,
            open_trips: record.trips.iter().filter(|trip| trip.is_open()).count(),
            open_profit,
        })
    }

    /// A cause's part of `allowed − made`.
    pub fn money_for(&self, gap: &Gap, cause: Cause) -> f64 {
        gap.returns(cause).map_or(self.sizing, |returns| returns * self.stake)
    }

    /// The share of what was allowed that was made; `None` after a loss, or where nothing was allowed.
    pub fn share(&self) -> Option<f64> {
        (self.allowed > 0.0 && self.made >= 0.0).then(|| self.made / self.allowed)
    }

    pub fn sentence(&self) -> String {
        let amount = money(self.made.abs());
        let made = match self.made {
            _ if amount == money(0.0) => "You broke even.".into(),
            ..0.0 => format!("You lost {amount}."),
            _ => format!("You made {amount}."),
        };
        let allowed = if self.allowed > 0.0 { money(self.allowed) } else { "no trade".into() };
        let mut text = format!("{made} At your usual stake of {} this policy allowed {allowed}.", money(self.stake));
        if self.open_trips > 0 {
            let (trips, profit) = (counted(self.open_trips, "round trip"), format::signed(money(self.open_profit)));
            text += &format!(" Your result includes {profit} on {trips} still open, at the last close.");
        }
        text
    }
}
