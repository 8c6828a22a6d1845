//! A trader's positions and round trips within a range of bars.

use std::{ops::Range, sync::Arc};

use chrono::NaiveDate;
use rayon::prelude::*;
use smallvec::SmallVec;
use statrs::statistics::{Data, Median};

use super::{
    Position,
    read_ahead::{map_reading_ahead, read_at},
};
use crate::{
    ledger::{AdjustedFill, Ledger, Lot},
    market::{Fill, Place, Policy, RangeBar, Series, SeriesBar, Side, TOLERANCE, WallTime, total},
    placing::PlacedLedger,
};

/// Positions from flat to flat.
#[derive(Clone, Debug, PartialEq)]
pub struct RoundTrip {
    pub side: Side,
    /// Indices into the record's positions.
    pub positions: SmallVec<[usize; 2]>,
    /// Indices into the ledger's fills: the one that began it, its first in the range, and the one that ended it.
    pub first_fill: usize,
    pub entry_fill: usize,
    pub exit_fill: Option<usize>,
    pub open_bar: RangeBar,
    pub close_bar: RangeBar,
    /// Whether it was entered at or before the open of its first bar, and so was held through all of that bar.
    pub is_from_open: bool,
    /// Whether it was already held when the range began.
    pub is_carried_in: bool,
    /// Averages by quantity.
    pub open_price: f64,
    pub close_price: f64,
    pub largest: f64,
    pub stake: f64,
}

impl RoundTrip {
    pub fn is_open(&self) -> bool {
        self.exit_fill.is_none()
    }

    pub fn bars_held(&self) -> usize {
        self.close_bar.0 - self.open_bar.0
    }

    /// Whether its first fill lies in the range, so that the entry can be judged.
    pub fn has_entry(&self) -> bool {
        self.first_fill == self.entry_fill && !self.is_carried_in
    }
}

#[derive(Debug)]
pub struct Record {
    pub placed: Arc<PlacedLedger>,
    /// In the order they closed, open ones last. Their costs are the file's fees.
    pub positions: Vec<Position>,
    /// The lot behind each position.
    pub lots: Vec<Lot>,
    /// Closed lots with a fill in a hole in the prices. They count only in money, so their bars mean nothing.
    pub in_holes: Vec<Position>,
    /// In the order they opened.
    pub trips: Vec<RoundTrip>,
    pub has_fees: bool,
    /// All fees over all closing values.
    pub own_cost: f64,
    /// The same fees, over all the shares or contracts.
    pub own_cost_per_unit: f64,
    /// The median stake of a round trip.
    pub stake: Option<f64>,
}

impl Record {
    /// A lot that is held when the range starts is carried in at its first close, and one that closes after the range
    /// counts as still open.
    pub fn new(placed: Arc<PlacedLedger>, series: &Series, range: Range<usize>) -> Self {
        let ledger = &*placed.ledger;
        let is_in_range =
            |fill: &usize| placed.placements[*fill].place.bar_or_last().is_some_and(|bar| range.contains(&bar.0));
        let is_in_hole = |fill: usize| matches!(placed.placements[fill].place, Place::Hole(_));
        let mut lots = Vec::with_capacity(ledger.lots.len());
        let mut in_holes = Vec::new();
        let is_earlier = |fill: usize| is_before(placed.placements[fill].place, range.start);
        for lot in &ledger.lots {
            let is_carried_in = is_earlier(lot.opened_by) && !lot.closed_by.is_some_and(is_earlier);
            if !is_carried_in && !is_in_range(&lot.opened_by) {
                continue;
            }
            let lot = Lot { closed_by: lot.closed_by.filter(is_in_range), ..*lot };
            if (is_carried_in || !is_in_hole(lot.opened_by)) && !lot.closed_by.is_some_and(is_in_hole) {
                lots.push(lot);
            } else if let Some(closing) = lot.closed_by.filter(|_| !is_carried_in) {
                in_holes.push(as_traded(&lot, ledger, ledger.fills[closing].price));
            }
        }
        // A signal in a hole has no close to take its price from.
        in_holes.retain(|position| !position.gain().is_nan());
        lots.sort_by_key(|lot| (lot.closed_by.is_none(), lot.closed_by.unwrap_or(lot.opened_by)));

        let mut positions: Vec<Position> =
            lots.par_iter().with_min_len(4096).map(|lot| on_bars(lot, &placed, series, &range)).collect();
        let trips = round_trips(&positions, &lots, &placed, series, range.start);
        for (number, trip) in (0..).zip(&trips) {
            for index in &trip.positions {
                positions[*index].trip = number;
            }
        }
        let stakes: Vec<f64> = trips.iter().map(|trip| trip.stake).collect();
        let closing_value = |position: &Position| position.close_price * position.quantity * position.multiplier;
        let stated_cost = placed.simulated_by.as_ref().and_then(|strategy| strategy.stated_cost);
        Self {
            own_cost: stated_cost.unwrap_or_else(|| average_cost(&positions, closing_value)),
            own_cost_per_unit: average_cost(&positions, |position| position.quantity),
            stake: (!stakes.is_empty()).then(|| Data::new(stakes).median()),
            has_fees: ledger.has_fees(),
            placed,
            positions,
            lots,
            in_holes,
            trips,
        }
    }

    /// The positions with what they cost: the file's fees, else the policy's cost on those that closed.
    pub fn costed(&self, policy: &Policy) -> Vec<Position> {
        self.with_costs(&self.positions, policy)
    }

    /// The same for those in holes.
    pub fn costed_in_holes(&self, policy: &Policy) -> Vec<Position> {
        self.with_costs(&self.in_holes, policy)
    }

    fn with_costs(&self, positions: &[Position], policy: &Policy) -> Vec<Position> {
        let costed = |position: &Position| {
            if self.has_fees || position.is_open {
                *position
            } else {
                Position { cost: policy.cost_at(position.close_price), ..*position }
            }
        };
        positions.par_iter().with_min_len(4096).map(costed).collect()
    }

    /// The side and bar of each round trip's first fill.
    pub fn entries(&self) -> Vec<(Side, usize)> {
        self.trips.iter().filter(|trip| trip.has_entry()).map(|trip| (trip.side, trip.open_bar.0)).collect()
    }

    /// The name of the strategy that made the fills, if no person did.
    pub fn strategy(&self) -> Option<&str> {
        self.placed.simulated_by.as_ref().map(|strategy| strategy.name.as_str())
    }

    pub fn is_simulated(&self) -> bool {
        self.strategy().is_some()
    }

    pub fn ledger(&self) -> &Ledger {
        &self.placed.ledger
    }

    pub fn fill(&self, index: usize) -> &Fill {
        &self.ledger().fills[index].fill
    }

    /// A fill's time on the prices' clock.
    pub fn time(&self, fill: usize) -> WallTime {
        self.placed.placements[fill].time
    }

    pub fn trading_day(&self, fill: usize) -> NaiveDate {
        self.placed.placements[fill].day.date()
    }
}

fn is_before(place: Place, first_bar: usize) -> bool {
    place == Place::Before || place.bar_or_last().is_some_and(|bar| bar.0 < first_bar)
}

/// A lot at the prices of its fills, on no bars yet. `exit` is its closing price, or its mark.
fn as_traded(lot: &Lot, ledger: &Ledger, exit: f64) -> Position {
    let opening = &ledger.fills[lot.opened_by];
    let closing = lot.closed_by.map(|fill| &ledger.fills[fill]);
    let multiplier = opening.multiplier_until(exit);
    Position {
        side: opening.fill.side,
        is_open: closing.is_none(),
        trip: 0,
        open_bar: 0,
        close_bar: 0,
        open_price: opening.price,
        close_price: exit,
        cost: (opening.cost_per_unit() + closing.map_or(0.0, AdjustedFill::cost_per_unit)) / multiplier,
        quantity: lot.quantity,
        multiplier,
        weight: lot.quantity / ledger.trips[lot.trip].largest,
    }
}

/// A lot that is held within `range`, at prices in the terms of its bars.
fn on_bars(lot: &Lot, placed: &PlacedLedger, series: &Series, range: &Range<usize>) -> Position {
    let bar_of = |fill: usize| placed.placements[fill].place.bar().map_or(0, |bar| bar.0.saturating_sub(range.start));
    let opening = placed.placements[lot.opened_by];
    let close_price = lot.closed_by.map_or(series.close()[range.end - 1], |fill| placed.price(fill));
    let traded = as_traded(lot, &placed.ledger, (close_price - opening.shift) / opening.scale);
    let open_bar = bar_of(lot.opened_by);
    let position = Position {
        open_bar,
        close_bar: lot.closed_by.map_or(range.len() - 1, bar_of).max(open_bar),
        open_price: placed.price(lot.opened_by),
        close_price,
        // At adjusted prices, the stake and the fees stay what was paid.
        cost: traded.cost * opening.scale,
        multiplier: traded.multiplier / opening.scale,
        ..traded
    };
    if !is_before(opening.place, range.start) {
        return position;
    }
    // What it made before the range, and the fee of its opening, belong to an earlier one.
    let closing_fee = lot.closed_by.map_or(0.0, |fill| placed.ledger.fills[fill].cost_per_unit());
    Position { open_price: series.close()[range.start], cost: closing_fee / position.multiplier, ..position }
}

/// Whether a fill came at its bar's open, or before it.
fn is_at_open(fill: usize, placed: &PlacedLedger, series: &Series) -> bool {
    let placement = placed.placements[fill];
    let written = &placed.ledger.fills[fill].fill;
    let Some(bar @ SeriesBar(index)) = placement.place.bar().filter(|_| written.price.is_some()) else { return false };
    let has_price = |price: f64| (placed.price(fill) / price - 1.0).abs() <= TOLERANCE;
    let has_opening_price = series.open(index).is_some_and(has_price);
    let interval = series.interval();
    if !interval.is_intraday() || !written.has_clock || placed.simulated_by.is_some() {
        // Only the price can tell, and one that is the close as well does not.
        return has_opening_price && !has_price(series.close()[index]);
    }
    // A backtest stamps any fill with its bar's time, and the opening price may come again later in the bar.
    let lateness = placement.time.0 - series.zone().wall(series.start(bar)).0;
    lateness < 0 || has_opening_price && lateness <= interval.longest() / 20
}

/// All fees over all of some measure. Open positions stand in for closed ones only where nothing has closed yet.
fn average_cost(positions: &[Position], measure: impl Fn(&Position) -> f64) -> f64 {
    let any_closed = positions.iter().any(|position| !position.is_open);
    let charged = || positions.iter().filter(|position| position.is_open != any_closed);
    let fees = total(charged().map(|position| position.cost * position.quantity * position.multiplier));
    let measured = total(charged().map(measure));
    if measured > 0.0 { (fees / measured).max(0.0) } else { 0.0 }
}

fn round_trips(
    positions: &[Position],
    lots: &[Lot],
    placed: &PlacedLedger,
    series: &Series,
    first_bar: usize,
) -> Vec<RoundTrip> {
    let ledger = &placed.ledger;
    let mut members = vec![SmallVec::<[usize; 2]>::new(); ledger.trips.len()];
    for (index, lot) in lots.iter().enumerate() {
        members[lot.trip].push(index);
    }
    let mut in_order: Vec<usize> = (0..members.len()).filter(|trip| !members[*trip].is_empty()).collect();
    in_order.sort_by_key(|trip| lots[members[*trip][0]].opened_by);
    let stakes = ledger.stakes();
    let round_trip = |place: usize| {
        let number = in_order[place];
        let (trip, members) = (&ledger.trips[number], &members[number]);
        let (first, last) = (members[0], members[members.len() - 1]);
        let quantity = total(members.iter().map(|index| positions[*index].quantity));
        let average = |price: fn(&Position) -> f64| {
            total(members.iter().map(|index| price(&positions[*index]) * (positions[*index].quantity / quantity)))
        };
        let is_carried_in = is_before(placed.placements[lots[first].opened_by].place, first_bar);
        let unit_value = positions[first].open_price * positions[first].multiplier;
        RoundTrip {
            side: positions[first].side,
            first_fill: trip.first_fill,
            entry_fill: lots[first].opened_by,
            exit_fill: lots[last].closed_by,
            open_bar: positions[first].opening(),
            close_bar: positions[last].closing(),
            is_from_open: !is_carried_in && is_at_open(lots[first].opened_by, placed, series),
            is_carried_in,
            open_price: average(|position| position.open_price),
            close_price: average(|position| position.close_price),
            largest: trip.largest,
            stake: if is_carried_in { trip.largest * unit_value } else { stakes[number] },
            positions: members.clone(),
        }
    };
    let first_read = |place: usize| {
        let open_bar = positions[members[in_order[place]][0]].open_bar;
        read_at([&series.bars().open, series.close()], first_bar + open_bar)
    };
    map_reading_ahead(in_order.len(), first_read, round_trip)
}
