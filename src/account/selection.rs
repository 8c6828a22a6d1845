//! What a filter leaves of a pool.

use std::{collections::HashMap, sync::Arc};

use chrono::NaiveDate;

use super::{Annotations, Book, Booking, Filter, Pool, Trade, TradeId};
use crate::{
    ledger::{Lot, TripResult},
    market::{CashEvent, DateRange, total},
};

#[derive(Debug, Default)]
pub struct Selection {
    pub pool: Arc<Pool>,
    pub filter: Filter,
    /// Those that closed within the dates or were held at their end, in the order they opened. One that closed after
    /// the dates is open here, and each is as it stood at their end.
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
        let risks = planned_risks(&pool, annotations);
        let mut standings: HashMap<usize, Standing> = HashMap::new();
        let mut selection = Self { passes: vec![false; pool.trades.len()], ..Self::default() };
        for (place, trade) in pool.trades.iter().enumerate().filter(|(_, trade)| has_book[trade.id.book]) {
            let mut trade = trade.clone();
            if let Some(annotation) = annotations.get(&trade.id) {
                trade.annotate(annotation, risks.get(&trade.id.book).map(|risks| risks[trade.id.trip]));
            }
            selection.passes[place] = filter.has_trade(&trade);
            let is_earlier = trade.closing_day.zip(from).is_some_and(|(day, from)| day < from);
            if !selection.passes[place] || is_earlier || is_after(trade.opening_day) {
                continue;
            }
            if to.is_some() && trade.closing_day.is_none_or(is_after) {
                let book = pool.book_of(&trade);
                standings.entry(trade.id.book).or_insert_with(|| Standing::new(book, to)).rewind(book, &mut trade);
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
            self.pool.place_of(TradeId { book, trip: lot.trip }).is_some_and(|place| self.passes[place])
        };
        self.pool.books[book].ledger.lots.iter().filter(passes)
    }
}

/// By book and round trip, for the books that have a planned stop.
fn planned_risks(pool: &Pool, annotations: &Annotations) -> HashMap<usize, Vec<f64>> {
    let mut risks = HashMap::new();
    for (id, _) in annotations.iter().filter(|(_, annotation)| annotation.stop.is_some()) {
        let Some(book) = pool.books.get(id.book) else { continue };
        let risk_of = |lot: &Lot| {
            let stop = annotations.get(&TradeId { book: id.book, trip: lot.trip })?.stop?;
            Some(book.ledger.lot_risk(lot, stop) * book.rate(lot.opened_by))
        };
        risks.entry(id.book).or_insert_with(|| book.ledger.largest_sums(None, risk_of));
    }
    risks
}

/// A book's round trips at the end of a day.
struct Standing {
    results: Vec<TripResult>,
    /// By round trip.
    stakes: Vec<f64>,
}

impl Standing {
    fn new(book: &Book, day: Option<NaiveDate>) -> Self {
        let ledger = &book.ledger;
        Self {
            results: ledger.results_at(DateRange { from: None, to: day }, |fill| book.rate(fill)),
            stakes: ledger.largest_sums(day, |lot| Some(ledger.lot_stake(lot) * book.rate(lot.opened_by))),
        }
    }

    /// Takes from a round trip that was still open all that came later.
    fn rewind(&self, book: &Book, trade: &mut Trade) {
        let first_fill = book.ledger.trips[trade.id.trip].first_fill;
        let Ok(place) = self.results.binary_search_by_key(&first_fill, |result| result.first_fill) else { return };
        let result = &self.results[place];
        let realised = result.realised.unwrap_or_default();
        trade.closed_at = None;
        trade.closing_day = None;
        trade.quantity = result.largest;
        trade.stake = self.stakes[trade.id.trip];
        trade.open_price = result.open_price;
        trade.close_price = result.realised.map(|realised| realised.close_price());
        trade.net_profit = realised.net_profit();
        trade.fees = realised.fees;
        trade.net_return = realised.net_return;
    }
}
