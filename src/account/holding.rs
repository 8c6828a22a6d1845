//! What is held at the end of a selection's dates.

use std::collections::BTreeSet;

use super::{Book, PlacedBars, Selection};
use crate::{
    ledger::{AdjustedFill, Lot},
    market::{DateRange, SeriesBar, Side, WallTime},
    placing::Placement,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Holding {
    pub book: usize,
    /// Negative for a short.
    pub quantity: f64,
    /// The average by quantity.
    pub open_price: f64,
    pub since: WallTime,
    /// The last close by then, and what the holding has made at it before fees; `None` without such a price.
    pub last_price: Option<f64>,
    pub profit: Option<f64>,
    /// The day of that close.
    pub priced_on: Option<WallTime>,
}

/// The price that a holding is valued at, and the exchange rate of that day or else of its latest fill.
#[derive(Clone, Copy)]
struct Mark {
    day: WallTime,
    price: f64,
    rate: f64,
}

impl Selection {
    /// One for each symbol and side, since one account may be long of what another is short of.
    pub fn holdings(&self) -> Vec<Holding> {
        let open = self.trades.iter().chain(&self.uncounted).filter(|trade| !trade.is_closed());
        let held: BTreeSet<(usize, Side)> = open.map(|trade| (trade.id.book, trade.side)).collect();
        held.into_iter().filter_map(|(book, side)| self.holding(book, side)).collect()
    }

    fn holding(&self, index: usize, side: Side) -> Option<Holding> {
        let book = &self.pool.books[index];
        let fills = &book.ledger.fills;
        let until = DateRange { from: None, to: self.filter.dates.to };
        let has_happened = |fill: usize| until.contains(fills[fill].day);
        let is_held = |lot: &&Lot| has_happened(lot.opened_by) && !lot.closed_by.is_some_and(has_happened);
        let lots: Vec<&Lot> =
            self.lots(index).filter(is_held).filter(|lot| fills[lot.opened_by].fill.side == side).collect();
        let latest = (0..fills.len()).rfind(|fill| has_happened(*fill))?;
        let mark = self.mark(book, latest);
        let sum = |per_unit: &dyn Fn(&AdjustedFill) -> f64| -> f64 {
            lots.iter().map(|lot| lot.quantity * per_unit(&fills[lot.opened_by])).sum()
        };
        let profit_at = |mark: Mark| {
            let gain = |fill: usize| fills[fill].gain_until(mark.price, book.rate(fill), mark.rate);
            lots.iter().map(|lot| lot.quantity * gain(lot.opened_by)).sum()
        };
        Some(Holding {
            book: index,
            quantity: sum(&|opening| opening.fill.side.sign()),
            open_price: sum(&|opening| opening.price) / sum(&|_| 1.0),
            since: lots.iter().map(|lot| fills[lot.opened_by].fill.time).min()?,
            last_price: mark.map(|mark| mark.price),
            profit: mark.map(profit_at),
            priced_on: mark.map(|mark| mark.day),
        })
    }

    /// `latest` is the book's last fill by the end of the dates.
    fn mark(&self, book: &Book, latest: usize) -> Option<Mark> {
        let PlacedBars { series, placed } = book.bars.as_ref()?;
        let last = series.range(DateRange { from: None, to: self.filter.dates.to }).end.checked_sub(1)?;
        let placement = placed.placements[latest];
        // Prices that end before the latest fill say nothing of what it is worth now.
        placement.place.bar()?;
        // A continuous series stands at an offset from each of its contracts, and an adjusted one has a scale on each bar.
        let scale = placed.scales.get(last).copied().unwrap_or(1.0);
        let price = Placement { scale, ..placement }.as_traded(series.close()[last]);
        let day = series.day(SeriesBar(last));
        let foreign = book.ledger.currency().filter(|own| book.rates.is_some() && Some(*own) != self.pool.currency);
        let rate = foreign.and_then(|own| self.pool.converter.rate(day.day(), Some(own)));
        Some(Mark { day, price, rate: rate.unwrap_or(book.rate(latest)) })
    }
}
