//! From the account to the chart: a symbol, a round trip or a day.

use std::ops::RangeInclusive;

use chrono::NaiveDate;

use super::App;
use crate::{
    account::{Book, TradeId},
    gui::{action::Action, dialogs::Dialog},
    market::{Class, DateRange, FillKey},
    workspace::{AccountList, Screen},
};

/// What to show once a symbol's review is on screen.
pub enum Destination {
    Day(NaiveDate),
    /// By its first fill.
    Trade(FillKey),
}

/// The trading days of its first and last bars.
fn priced_days(book: &Book) -> Option<RangeInclusive<NaiveDate>> {
    let series = &book.bars.as_ref()?.series;
    Some(series.day(series.first()).date()..=series.day(series.last()).date())
}

fn has_prices_on(book: &Book, day: NaiveDate) -> bool {
    priced_days(book).is_some_and(|days| days.contains(&day))
}

impl App {
    /// Asks for the symbol's prices if it has none.
    pub(super) fn open_book(&mut self, book: usize, destination: Option<Destination>) {
        let Some(overview) = self.state.overview().cloned() else { return };
        let Some(own) = overview.account.symbols.iter().find(|own| own.book == book) else { return };
        let instrument = &overview.account.pool.books[book].instrument;
        // A future's contracts are reviewed together.
        let symbol = if instrument.class == Class::Future { &instrument.root } else { &own.symbol };
        self.destination = destination;
        if self.is_on_chart(&own.symbol) {
            self.state.view.screen = Screen::Review;
        } else {
            self.apply(Action::OpenSymbol(symbol.clone(), own.prices.clone()));
        }
    }

    fn is_on_chart(&self, symbol: &str) -> bool {
        let loaded =
            self.state.loaded().filter(|loaded| loaded.placed.is_some() && self.state.document.reviewed.is_none());
        loaded.is_some_and(|loaded| {
            loaded.symbol.as_deref().is_some_and(|own| loaded.trades.contracts(own).contains(&symbol))
        })
    }

    pub(super) fn open_trade(&mut self, id: TradeId) {
        let Some(pool) = self.state.overview().map(|overview| overview.account.pool.clone()) else { return };
        let Some(trade) = pool.place_of(id).map(|place| &pool.trades[place]) else { return };
        let book = pool.book_of(trade);
        if let Some((first, last)) = priced_days(book).map(RangeInclusive::into_inner)
            && (trade.opening_day > last || trade.closing_day.is_some_and(|day| day < first))
        {
            let text = format!("It opened on {}, and its prices run from {first} to {last}.", trade.opening_day);
            self.dialog = Some(Dialog::Unpriced(book.symbol.clone(), text));
            return;
        }
        let first_fill = book.ledger.fills[book.ledger.trips[id.trip].first_fill].fill.key();
        self.open_book(id.book, Some(Destination::Trade(first_fill)));
    }

    /// On the chart of the symbol that mattered most that day or, where none has prices, as a list of its trades.
    pub(super) fn open_day(&mut self, day: NaiveDate) {
        let Some(overview) = self.state.overview().cloned() else { return };
        let selection = &overview.selection;
        let that_day = || selection.all_bookings().filter(|(booking, _)| booking.day == day);
        let charted = that_day().filter(|(_, book)| has_prices_on(book, day));
        match charted.max_by(|a, b| a.0.net_profit.abs().total_cmp(&b.0.net_profit.abs())) {
            Some((booking, _)) => {
                self.open_book(selection.pool.trades[booking.trade].id.book, Some(Destination::Day(day)));
            }
            None if that_day().next().is_some() => {
                self.state.view.account.filter.dates = DateRange { from: Some(day), to: Some(day) };
                self.state.view.account.list = AccountList::Trades;
            }
            None => self.apply(Action::AskForDayNote(day)),
        }
    }

    /// With nothing on the chart yet, the symbol that was traded last among those with prices: on that day, if they
    /// are intraday.
    pub(super) fn show_review(&mut self) {
        let latest = self.state.overview().and_then(|overview| {
            let selection = &overview.selection;
            let charted = selection.all_bookings().filter(|(booking, book)| has_prices_on(book, booking.day));
            let (booking, book) = charted.max_by_key(|(booking, _)| booking.day)?;
            let day = book.bars.as_ref()?.series.interval().is_intraday().then_some(booking.day);
            Some((selection.pool.trades[booking.trade].id.book, day))
        });
        match latest.filter(|_| self.state.document.inputs.prices.is_none()) {
            Some((_, Some(day))) => self.open_day(day),
            Some((book, None)) => self.open_book(book, None),
            None => self.state.view.screen = Screen::Review,
        }
    }

    pub(super) fn reach_destination(&mut self) {
        let pipeline = &self.state.pipeline;
        let is_waiting = self.dialog.is_some() || self.opening.is_busy() || self.opening.question().is_some();
        if self.destination.is_none() || is_waiting || pipeline.is_reviewing() {
            return;
        }
        let destination = self.destination.take().filter(|_| self.state.view.screen == Screen::Review);
        let Some(study) = self.review().map(|review| review.study.clone()) else { return };
        match destination {
            Some(Destination::Day(day)) => {
                let days = self.state.reviewed().map(|reviewed| &reviewed.subject.days);
                self.state.view.viewport = days.map(|days| days.viewport(days.of_date(&study, day)));
            }
            Some(Destination::Trade(key)) => {
                let trip = study
                    .record
                    .as_ref()
                    .and_then(|record| record.trips.iter().position(|trip| record.fill(trip.first_fill).key() == key));
                if trip.is_none() && self.state.document.dates != DateRange::default() {
                    self.messages.show_toast("All dates are now reviewed, to take in that trade");
                    self.edit(|document| document.dates = DateRange::default());
                    self.destination = Some(Destination::Trade(key));
                    return self.state.context.request_repaint();
                } else if trip.is_none() {
                    self.messages.show_toast("That trade lies outside these prices");
                }
                self.apply(Action::Select { trip, is_framed: true });
            }
            None => {}
        }
    }
}
