//! A trader's positions and round trips within a range of bars.

use std::{ops::Range, sync::Arc};

use statrs::statistics::{Data, Median};

use super::{Ledger, Lot, Position, total};
use crate::market::{Execution, Notice, Place, Policy, Series, Side, format};

/// Positions from flat to flat.
#[derive(Clone, Debug, PartialEq)]
pub struct RoundTrip {
    pub side: Side,
    /// Indices into the record's positions.
    pub positions: Vec<usize>,
    /// Indices into the ledger's fills: the one that began it, its first in the range, and the one that ended it.
    pub first_fill: usize,
    pub entry_fill: usize,
    pub exit_fill: Option<usize>,
    pub open_bar: usize,
    pub close_bar: usize,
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
        self.close_bar - self.open_bar
    }

    /// Whether its first fill lies in the range, so that the entry can be judged.
    pub fn has_entry(&self) -> bool {
        self.first_fill == self.entry_fill
    }
}

#[derive(Debug)]
pub struct Record {
    pub ledger: Arc<Ledger>,
    /// In the order they closed, open ones last. Their costs are the file's fees.
    pub positions: Vec<Position>,
    /// The lot behind each position.
    pub lots: Vec<Lot>,
    /// In the order they opened.
    pub trips: Vec<RoundTrip>,
    pub has_fees: bool,
    /// All fees over all closing values.
    pub own_cost: f64,
    /// The median stake of a round trip.
    pub stake: Option<f64>,
    pub notices: Vec<Notice>,
}

impl Record {
    pub fn new(ledger: Arc<Ledger>, series: &Series, range: Range<usize>) -> Self {
        let bar_of = |fill: &Execution| fill.place.bar().filter(|bar| range.contains(bar)).map(|bar| bar - range.start);
        let end = (range.len() - 1, series.close()[range.end - 1]);
        let mut record = Self::build(ledger, bar_of, |_| end);
        let mut notices = record.ledger.notices.clone();
        let left_out = record.ledger.lots.len() - record.lots.len();
        if left_out > 0 {
            let off_file = |lot: &Lot| !matches!(record.ledger.fills[lot.opened_by].place, Place::Bar(_));
            let reach =
                if record.ledger.lots.iter().any(off_file) { "the prices' dates" } else { "the reviewed range" };
            let text = format!("Left out: {} opened outside {reach}.", format::counted(left_out, "position"));
            notices.push(Notice::warning(text));
        }
        let within_a_bar = record.trips.iter().filter(|trip| !trip.is_open() && trip.bars_held() == 0).count();
        if within_a_bar >= 3 && within_a_bar * 4 > record.trips.len() {
            notices.push(Notice::warning(format!(
                "{within_a_bar} of {} open and close inside one bar. The bars are too coarse to judge them; finer prices would.",
                format::counted(record.trips.len(), "round trip")
            )));
        }
        record.notices = notices;
        record
    }

    /// For want of prices, what is still held is marked at its own opening price.
    pub fn without_prices(ledger: Arc<Ledger>) -> Self {
        let notices = ledger.notices.clone();
        Self { notices, ..Self::build(ledger, |_| Some(0), |opening| (0, opening.price)) }
    }

    /// `mark` gives the bar and price at which a position that is still open is valued.
    fn build(
        ledger: Arc<Ledger>,
        bar_of: impl Fn(&Execution) -> Option<usize>,
        mark: impl Fn(&Execution) -> (usize, f64),
    ) -> Self {
        let fills = &ledger.fills;
        let mut lots: Vec<Lot> =
            ledger.lots.iter().filter(|lot| bar_of(&fills[lot.opened_by]).is_some()).copied().collect();
        lots.iter_mut().for_each(|lot| lot.closed_by = lot.closed_by.filter(|fill| bar_of(&fills[*fill]).is_some()));
        lots.sort_by_key(|lot| lot.closed_by.map_or((true, lot.opened_by), |fill| (false, fill)));

        let fee_per_unit = |fill: &Execution| fill.fill.fee.unwrap_or(0.0) / fill.quantity;
        let position = |lot: &Lot| {
            let (opening, closing) = (&fills[lot.opened_by], lot.closed_by.map(|fill| &fills[fill]));
            let open_bar = bar_of(opening).unwrap_or(0);
            let (close_bar, close_price) =
                closing.map_or(mark(opening), |fill| (bar_of(fill).unwrap_or(0), fill.price));
            Position {
                side: opening.fill.side,
                is_open: closing.is_none(),
                trip: 0,
                open_bar,
                close_bar: close_bar.max(open_bar),
                open_price: opening.price,
                close_price,
                cost: (fee_per_unit(opening) + closing.map_or(0.0, fee_per_unit)) / opening.fill.multiplier,
                quantity: lot.quantity,
                multiplier: opening.fill.multiplier,
                weight: lot.quantity / ledger.trips[lot.trip].largest,
            }
        };
        let mut positions: Vec<Position> = lots.iter().map(position).collect();

        let mut members = vec![Vec::new(); ledger.trips.len()];
        lots.iter().enumerate().for_each(|(index, lot)| members[lot.trip].push(index));
        let mut trips: Vec<RoundTrip> =
            members.into_iter().filter_map(|members| round_trip(members, &positions, &lots, &ledger)).collect();
        trips.sort_by_key(|trip| trip.entry_fill);
        for (number, trip) in (0..).zip(&trips) {
            trip.positions.iter().for_each(|index| positions[*index].trip = number);
        }

        // Open positions stand in for closed ones only where nothing has closed yet.
        let any_closed = positions.iter().any(|position| !position.is_open);
        let charged = || positions.iter().filter(|position| position.is_open != any_closed);
        let fees = total(charged().map(|position| position.cost * position.quantity * position.multiplier));
        let value = total(charged().map(|position| position.close_price * position.quantity * position.multiplier));
        let stakes: Vec<f64> = trips.iter().map(|trip| trip.stake).collect();
        Self {
            own_cost: ledger.stated_cost.unwrap_or(if value > 0.0 { (fees / value).max(0.0) } else { 0.0 }),
            stake: (!stakes.is_empty()).then(|| Data::new(stakes).median()),
            has_fees: ledger.has_fees(),
            notices: Vec::new(),
            ledger,
            positions,
            lots,
            trips,
        }
    }

    /// The positions with what they cost: the file's fees, else the policy's cost on those that closed.
    pub fn costed(&self, policy: &Policy) -> Vec<Position> {
        let costed = |position: &Position| match self.has_fees || position.is_open {
            true => *position,
            false => Position { cost: policy.cost * position.close_price, ..*position },
        };
        self.positions.iter().map(costed).collect()
    }

    /// The side and bar of each round trip's first fill.
    pub fn entries(&self) -> Vec<(Side, usize)> {
        self.trips.iter().filter(|trip| trip.has_entry()).map(|trip| (trip.side, trip.open_bar)).collect()
    }

    pub fn is_simulated(&self) -> bool {
        self.ledger.strategy.is_some()
    }

    /// What a column or a curve of this record is called.
    pub fn title(&self) -> &'static str {
        if self.is_simulated() { "Strategy" } else { "Mine" }
    }

    /// A sentence that speaks to a trader, as said of a strategy where this record is one.
    pub fn told(&self, sentence: String) -> String {
        let words = [
            ("You ", "The strategy "),
            ("Your ", "Its "),
            (" your ", " its "),
            (" you ", " it "),
            ("the file's fees", "their simulated costs"),
        ];
        words
            .iter()
            .filter(|_| self.is_simulated())
            .fold(sentence, |sentence, (own, other)| sentence.replace(own, other))
    }

    pub fn fill(&self, index: usize) -> &Execution {
        &self.ledger.fills[index]
    }
}

fn round_trip(members: Vec<usize>, positions: &[Position], lots: &[Lot], ledger: &Ledger) -> Option<RoundTrip> {
    let (first, last) = (*members.first()?, *members.last()?);
    let quantity = total(members.iter().map(|index| positions[*index].quantity));
    let average = |price: fn(&Position) -> f64| {
        total(members.iter().map(|index| price(&positions[*index]) * (positions[*index].quantity / quantity)))
    };
    let holding = ledger.trips[lots[first].trip];
    Some(RoundTrip {
        side: positions[first].side,
        first_fill: holding.first_fill,
        entry_fill: lots[first].opened_by,
        exit_fill: lots[last].closed_by,
        open_bar: positions[first].open_bar,
        close_bar: positions[last].close_bar,
        open_price: average(|position| position.open_price),
        close_price: average(|position| position.close_price),
        largest: holding.largest,
        stake: holding.stake,
        positions: members,
    })
}
