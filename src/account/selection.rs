//! What a filter leaves of a pool.

use std::sync::Arc;

use chrono::NaiveDate;

use super::{Annotations, Book, Booking, Filter, Pool, Trade};
use crate::{
    ledger::Lot,
    market::{CashEvent, DateRange, total},
};

#[derive(Debug, Default)]
pub struct Selection {
    pub pool: Arc<Pool>,
    pub filter: Filter,
    /// Those that closed within the dates or were held at their end, in the order they opened. One that closed after
    /// the dates is open here.
    pub trades: Vec<Trade>,
    /// The same of the symbols whose money is in doubt, or in a currency for which there is no rate.
    pub uncounted: Vec<Trade>,
    /// For each of the pool's trades: whether it passes, its dates apart.
    passes: Vec<bool>,
}

impl Selection {
    pub fn new(pool: Arc<Pool>, filter: Filter, annotations: &Annotations) -> Self {
        let has_book: Vec<bool> = pool.books.iter().map(|book| filter.has_book(book)).collect();
        let DateRange { from, to } = filter.dates;
        let is_after = |day: NaiveDate| to.is_some_and(|to| day > to);
        let mut selection = Self { passes: vec![false; pool.trades.len()], ..Self::default() };
        for (place, trade) in pool.trades.iter().enumerate().filter(|(_, trade)| has_book[trade.id.book]) {
            let mut trade = trade.clone();
            if let Some(annotation) = annotations.get(&trade.id) {
                trade.annotate(annotation);
            }
            selection.passes[place] = filter.has_trade(&trade);
            let is_earlier = trade.closing_day.zip(from).is_some_and(|(day, from)| day < from);
            if !selection.passes[place] || is_earlier || is_after(trade.opening_day) {
                continue;
            }
            if trade.closing_day.is_some_and(is_after) {
                trade = Trade {
                    closed_at: None,
                    closing_day: None,
                    close_price: None,
                    net_profit: 0.0,
                    fees: 0.0,
                    net_return: 0.0,
                    ..trade
                };
            }
            let list = if pool.book_of(&trade).is_counted() { &mut selection.trades } else { &mut selection.uncounted };
            list.push(trade);
        }
        Self { pool, filter, ..selection }
    }

    pub fn closed(&self) -> impl Iterator<Item = &Trade> {
        self.trades.iter().filter(|trade| trade.is_closed())
    }

    /// What was realised within the dates, in order of time, each with its book.
    pub fn all_bookings(&self) -> impl Iterator<Item = (&Booking, &Book)> {
        let passes = |booking: &&Booking| self.passes[booking.trade] && self.filter.dates.contains(booking.day);
        self.pool
            .bookings
            .iter()
            .filter(passes)
            .map(|booking| (booking, self.pool.book_of(&self.pool.trades[booking.trade])))
    }

    /// Only those that are part of the account's figures.
    pub fn bookings(&self) -> impl Iterator<Item = &Booking> {
        self.all_bookings().filter(|(_, book)| book.is_counted()).map(|(booking, _)| booking)
    }

    /// The steps of the running result, each with its day. What closes at one time, such as the legs of a spread, or on
    /// one day with no times, has no order and makes one step.
    pub fn steps(&self) -> Vec<(NaiveDate, f64)> {
        let bookings: Vec<&Booking> = self.bookings().collect();
        let together = bookings.chunk_by(|a, b| a.day == b.day && a.time == b.time);
        together.map(|step| (step[0].day, total(step.iter().map(|booking| booking.net_profit)))).collect()
    }

    /// The fees of the fills within the dates, each with its book's place.
    pub fn fees(&self) -> impl Iterator<Item = (usize, f64)> {
        self.pool.fees.iter().filter_map(|fee| {
            let book = &self.pool.books[fee.book];
            let passes = match fee.trade {
                Some(trade) => self.passes[trade],
                None => {
                    let account = &book.ledger.fills[fee.fill].fill.account;
                    !self.filter.picks_trades() && self.filter.has_book(book) && self.filter.has_account(account)
                }
            };
            (passes && self.filter.dates.contains(fee.day)).then_some((fee.book, fee.amount))
        })
    }

    /// The money beside the trades, each with its rate to the account's currency.
    pub fn cash(&self) -> impl Iterator<Item = &(CashEvent, Option<f64>)> {
        let filter = &self.filter;
        self.pool.cash.iter().filter(|(event, _)| {
            !filter.picks_trades()
                && filter.has_account(&event.account)
                && filter.has_symbol(&event.symbol)
                && filter.dates.contains(event.time.date())
        })
    }

    /// The lots of a book's round trips that pass, whatever their dates.
    pub fn lots(&self, book: usize) -> impl Iterator<Item = &Lot> {
        let passes = move |lot: &&Lot| {
            self.pool.place_of(super::TradeId { book, trip: lot.trip }).is_some_and(|place| self.passes[place])
        };
        self.pool.books[book].ledger.lots.iter().filter(passes)
    }
}
