//! Every symbol's ledger, and their round trips and results in one order of time.

use std::sync::Arc;

use chrono::NaiveDate;
use rayon::prelude::*;

use super::{Converter, Trade, TradeId};
use crate::{
    ledger::{AdjustedFill, Ledger},
    market::{CashEvent, Currency, DateRange, Fill, Instrument, Series, UtcTime},
    placing::PlacedLedger,
};

/// A symbol's prices, with its fills on them.
#[derive(Clone, Debug)]
pub struct PlacedBars {
    pub series: Arc<Series>,
    pub placed: Arc<PlacedLedger>,
}

/// One symbol.
#[derive(Debug)]
pub struct Book {
    pub symbol: String,
    pub instrument: Instrument,
    pub ledger: Arc<Ledger>,
    /// To the account's currency, for each fill; `None` where there is no rate.
    pub rates: Option<Vec<f64>>,
    /// Its money is in doubt, or a fill has no price.
    pub is_left_out: bool,
    pub bars: Option<PlacedBars>,
}

impl Book {
    /// Whether its money is part of the account's figures.
    pub fn is_counted(&self) -> bool {
        self.rates.is_some() && !self.is_left_out
    }

    /// 1 where there is no rate, so that its money stays in its own currency.
    pub fn rate(&self, fill: usize) -> f64 {
        self.rates.as_ref().map_or(1.0, |rates| rates[fill])
    }
}

/// What one fill realised in one round trip, after the fees of both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Booking {
    /// Its place among the pool's trades.
    pub trade: usize,
    pub time: UtcTime,
    pub day: NaiveDate,
    pub net_profit: f64,
}

/// A fill's fee and its round trip. A fill that turns a position round has one for each side.
#[derive(Debug)]
pub(super) struct Fee {
    pub book: usize,
    pub fill: usize,
    pub trade: Option<usize>,
    pub day: NaiveDate,
    pub amount: f64,
}

#[derive(Debug, Default)]
pub struct Pool {
    /// `None` where no file names it.
    pub currency: Option<Currency>,
    pub books: Vec<Book>,
    pub has_several_accounts: bool,
    /// In the order they opened.
    pub trades: Vec<Trade>,
    /// In order of time.
    pub bookings: Vec<Booking>,
    /// Each with its rate to the account's currency.
    pub cash: Vec<(CashEvent, Option<f64>)>,
    pub(super) fees: Vec<Fee>,
    pub(super) converter: Converter,
    /// By book and round trip: its place among the trades.
    places: Vec<Vec<usize>>,
}

impl Pool {
    pub fn new(books: Vec<Book>, cash: &[CashEvent], converter: Converter) -> Self {
        let mut trades: Vec<Trade> =
            books.par_iter().enumerate().flat_map_iter(|(index, book)| trades_of(index, book)).collect();
        trades.par_sort_by_cached_key(|trade| trade.opened_at);
        let mut places: Vec<Vec<usize>> = books.iter().map(|book| vec![0; book.ledger.trips.len()]).collect();
        for (place, trade) in trades.iter().enumerate() {
            places[trade.id.book][trade.id.trip] = place;
        }
        let cash = cash.iter().map(|event| (event.clone(), converter.rate(event.time.day(), event.currency))).collect();
        let mut pool = Self { currency: converter.currency, trades, cash, places, ..Self::default() };
        pool.has_several_accounts = pool.trades.windows(2).any(|pair| pair[0].account != pair[1].account);
        for (index, book) in books.iter().enumerate() {
            pool.book(index, book);
        }
        pool.bookings.par_sort_by_key(|booking| (booking.day, booking.time));
        Self { books, converter, ..pool }
    }

    fn book(&mut self, index: usize, book: &Book) {
        let ledger = &book.ledger;
        let mut closed_trade = vec![None; ledger.fills.len()];
        let mut opened_trade = vec![None; ledger.fills.len()];
        let mut opened_quantity = vec![0.0; ledger.fills.len()];
        let mut last_closing = None;
        for lot in &ledger.lots {
            let trade = self.places[index][lot.trip];
            opened_trade[lot.opened_by] = Some(trade);
            opened_quantity[lot.opened_by] += lot.quantity;
            let Some(closed_by) = lot.closed_by else { continue };
            closed_trade[closed_by] = Some(trade);
            let (gross_profit, fees) = ledger.lot_money(lot, closed_by, |fill| book.rate(fill));
            let is_same_closing = last_closing.replace(closed_by) == Some(closed_by);
            match self.bookings.last_mut().filter(|_| is_same_closing) {
                Some(booking) => booking.net_profit += gross_profit - fees,
                None => {
                    let AdjustedFill { fill, day, .. } = &ledger.fills[closed_by];
                    let net_profit = gross_profit - fees;
                    self.bookings.push(Booking { trade, time: fill.instant(), day: *day, net_profit });
                }
            }
        }
        for (fill, adjusted) in ledger.fills.iter().enumerate() {
            let Some(fee) = adjusted.fill.fee.filter(|fee| *fee != 0.0) else { continue };
            let mut charge = |trade: Option<usize>, share: f64| {
                let amount = share * fee * book.rate(fill);
                self.fees.push(Fee { book: index, fill, trade, day: adjusted.day, amount });
            };
            if closed_trade[fill].is_some() && opened_trade[fill].is_some() {
                let opening_share = opened_quantity[fill] / adjusted.quantity;
                charge(closed_trade[fill], 1.0 - opening_share);
                charge(opened_trade[fill], opening_share);
            } else {
                charge(closed_trade[fill].or(opened_trade[fill]), 1.0);
            }
        }
    }

    pub fn place_of(&self, id: TradeId) -> Option<usize> {
        self.places.get(id.book)?.get(id.trip).copied()
    }

    /// That in which the money of a book's trades is given.
    pub fn currency_of(&self, book: &Book) -> Option<Currency> {
        if book.rates.is_some() { self.currency } else { book.ledger.currency() }
    }

    pub fn book_of(&self, trade: &Trade) -> &Book {
        &self.books[trade.id.book]
    }
}

fn trades_of(index: usize, book: &Book) -> Vec<Trade> {
    let ledger = &book.ledger;
    let no_tags: Arc<[String]> = Arc::new([]);
    // With no dates, there is a result for every round trip.
    let results = ledger.results_at(DateRange::default(), |fill| book.rate(fill));
    let mut trades = Vec::with_capacity(results.len());
    for (trip, (result, stake)) in results.into_iter().zip(ledger.stakes()).enumerate() {
        let first = &ledger.fills[result.first_fill].fill;
        let last = result.last_fill.map(|fill| &ledger.fills[fill].fill);
        let realised = result.realised.unwrap_or_default();
        trades.push(Trade {
            id: TradeId { book: index, trip },
            account: first.account.clone(),
            side: result.side,
            opened: first.time,
            has_clock: first.has_clock,
            opened_at: first.instant(),
            closed_at: last.map(Fill::instant),
            opening_day: ledger.fills[result.first_fill].day,
            closing_day: result.last_fill.map(|fill| ledger.fills[fill].day),
            quantity: result.largest,
            stake: stake * book.rate(result.first_fill),
            open_price: result.open_price,
            close_price: result.realised.map(|realised| realised.close_price()),
            net_profit: realised.net_profit(),
            fees: realised.fees,
            net_return: realised.net_return,
            tags: no_tags.clone(),
            planned_stop: None,
            planned_risk: None,
        });
    }
    trades
}
