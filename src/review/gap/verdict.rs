//! The review in money.

use statrs::statistics::{Data, Median};

use crate::{
    market::total,
    review::{Cause, Gap, GapInMoney, Ladder, Performance, Position, Record, Rung},
};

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
    /// Those that `made` is net of.
    pub fees: f64,
    pub round_trips: usize,
    /// The median, over round trips, of the largest holding.
    pub usual_quantity: f64,
    pub ladder: Ladder,
    #[serde(skip)]
    pub causes: GapInMoney,
}

impl Verdict {
    /// `None` where the range holds no trade.
    pub fn new(
        record: &Record,
        real: &Performance,
        optimal: &Performance,
        in_holes: &[Position],
        gap: &Gap,
        ladder: Ladder,
    ) -> Option<Self> {
        let stake = record.stake?;
        let open_profit = total(real.positions.iter().filter(|position| position.is_open).map(Position::net_profit));
        let made = real.net_profit + open_profit;
        let causes = GapInMoney::new(gap, &real.positions, in_holes, stake);
        let quantities: Vec<f64> = record.trips.iter().map(|trip| trip.largest).collect();
        Some(Self {
            stake,
            made,
            allowed: optimal.marked_return * stake,
            sizing: real.marked_return * stake - made,
            open_trips: record.trips.iter().filter(|trip| trip.is_open()).count(),
            open_profit,
            fees: causes.get(Cause::Costs),
            round_trips: record.trips.len(),
            usual_quantity: Data::new(quantities).median(),
            ladder,
            causes,
        })
    }

    pub fn money_at(&self, rung: Rung) -> f64 {
        match rung {
            Rung::Made => self.made,
            Rung::ExitedByPolicy => self.ladder.exited_by_policy,
            Rung::BestExits => self.ladder.best_exits,
            Rung::BestTrades => self.ladder.best_trades,
            Rung::Optimum => self.allowed,
        }
    }

    /// A cause's part of `allowed − made`, with `Costs` net of the optimum's. People are shown `causes`.
    pub fn money_for(&self, gap: &Gap, cause: Cause) -> f64 {
        gap.returns(cause).map_or(self.sizing, |returns| returns * self.stake)
    }

    /// The share of what was allowed that was made; `None` after a loss, or where nothing was allowed.
    pub fn share(&self) -> Option<f64> {
        (self.allowed > 0.0 && self.made >= 0.0).then(|| self.made / self.allowed)
    }
}
