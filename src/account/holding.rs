//! What is held at the end of a selection's dates.

use std::collections::BTreeSet;

use super::Selection;
use crate::{
    ledger::{AdjustedFill, Lot},
    market::{DateRange, Side, WallTime},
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
        let last_price = book.bars.as_ref().and_then(|bars| {
            let last = bars.series.range(until).end.checked_sub(1)?;
            let placement = bars.placed.placements[latest];
            // Prices that end before the latest fill say nothing of what it is worth now.
            placement.place.bar()?;
            // A continuous series stands at an offset from each of its contracts.
            Some(bars.series.close()[last] - placement.shift)
        });
        let sum = |per_unit: &dyn Fn(&AdjustedFill) -> f64| -> f64 {
            lots.iter().map(|lot| lot.quantity * per_unit(&fills[lot.opened_by])).sum()
        };
        let profit_at = |price: f64| {
            sum(&|opening| opening.fill.side.sign() * (price - opening.price) * opening.multiplier_until(price))
        };
        Some(Holding {
            book: index,
            quantity: sum(&|opening| opening.fill.side.sign()),
            open_price: sum(&|opening| opening.price) / sum(&|_| 1.0),
            since: lots.iter().map(|lot| fills[lot.opened_by].fill.time).min()?,
            last_price,
            profit: last_price.map(|price| profit_at(price) * book.rate(latest)),
        })
    }
}
