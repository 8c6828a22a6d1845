//! The steps in money between what the trader made and the whole optimum.

use crate::{
    market::{RangeBar, Side, described, total},
    review::{
        Opportunity, Position, Record, RoundTrip, Study,
        read_ahead::{map_reading_ahead, read_at},
    },
};

described! {
    /// From what was had, through what could have been, to what nobody can have.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Rung(key: &'static str) {
        Made("made"),
        ExitedByPolicy("exited_by_policy"),
        BestExits("best_exits"),
        BestTrades("best_trades"),
        Optimum("optimum"),
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Ladder {
    /// The trader's own entries and sizes, with the what-if's exits.
    pub exited_by_policy: f64,
    /// The same, with the best exits that the policy allowed.
    pub best_exits: f64,
    /// The optimum's best positions at the usual stake: as many as the trader's round trips, if it has so many.
    pub best_trades: f64,
    pub best_trades_count: usize,
    pub optimum_count: usize,
}

/// What a ladder is made from.
pub struct LadderInputs<'a> {
    pub study: &'a Study,
    pub record: &'a Record,
    pub opportunity: &'a Opportunity,
    pub real: &'a [Position],
    pub what_if: &'a [Position],
    pub optimal: &'a [Position],
    /// Trades with no bars, which count on each of the trader's rungs as they were made.
    pub in_holes: &'a [Position],
}

impl Ladder {
    /// `None` where the range holds no trade.
    pub fn new(inputs: &LadderInputs) -> Option<Self> {
        let stake = inputs.record.stake?;
        let trips = &inputs.record.trips;
        let first_read = |index: usize| {
            let RoundTrip { side, open_bar: RangeBar(bar), .. } = trips[index];
            inputs.opportunity.activity[side].allowed_exits(bar).end as f64 + read_at([inputs.study.close()], bar)
        };
        let best_exits = map_reading_ahead(trips.len(), first_read, |index| with_best_exits(inputs, index));
        let mut returns: Vec<f64> = inputs.optimal.iter().map(Position::net_return).collect();
        let optimum_count = returns.len();
        if trips.len() < optimum_count {
            returns.select_nth_unstable_by(trips.len(), |a, b| b.total_cmp(a));
            returns.truncate(trips.len());
        }
        let in_holes = total(inputs.in_holes.iter().map(Position::net_profit));
        Some(Self {
            exited_by_policy: total(inputs.what_if.iter().map(Position::net_profit)) + in_holes,
            best_exits: total(best_exits) + in_holes,
            best_trades_count: returns.len(),
            best_trades: stake * total(returns),
            optimum_count,
        })
    }
}

/// A round trip's net profit with each lot closed at the best price that the policy allowed: a close, the what-if's
/// exit or the trader's own. It ends by the next round trip's first fill, so that no move is counted twice.
fn with_best_exits(inputs: &LadderInputs, number: usize) -> f64 {
    let LadderInputs { study, record, opportunity, real, what_if, .. } = inputs;
    let trip = &record.trips[number];
    let later = &record.trips[number + 1..];
    // Only round trips of several accounts or contracts overlap, so the next one nearly always serves.
    let following = |exit: usize| match later.first() {
        Some(next) if next.entry_fill < exit => later.get(later.partition_point(|other| other.entry_fill < exit)),
        next => next,
    };
    let next_entry = trip.exit_fill.and_then(following).map(|next| &real[next.positions[0]]);
    let profit = |index: &usize| {
        let position = &real[*index];
        let allowed = opportunity.activity[position.side].allowed_exits(position.open_bar);
        let next_entry = next_entry.filter(|next| allowed.contains(&next.open_bar));
        let end = next_entry.map_or(allowed.end, |next| next.open_bar);
        let mut prices = study.series.close_extent(study.range.start + allowed.start..study.range.start + end);
        prices = prices.with(what_if[*index].close_price);
        if let Some(next) = next_entry {
            prices = prices.with(next.open_price);
        }
        if allowed.contains(&position.close_bar) {
            prices = prices.with(position.close_price);
        }
        let close_price = if position.side == Side::Long { prices.high } else { prices.low };
        Position { close_price, ..*position }.net_profit()
    };
    total(trip.positions.iter().map(profit))
}
