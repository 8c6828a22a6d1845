//! A selection's figures, in money and by round trip. Unlike currencies are never added.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::Serialize;

use super::{Book, Holding, Selection};
use crate::market::{CashKind, Currency};

/// Sums in one currency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Sums {
    /// `None` where no file names it.
    pub currency: Option<Currency>,
    /// Realised, after fees, swaps and funding.
    pub net_profit: f64,
    /// Of all fills within the dates, so also of what is still held.
    pub fees: f64,
    /// Dividends and interest, less tax withheld.
    pub income: f64,
    /// Fees that belong to no fill.
    pub charges: f64,
    /// Less withdrawals.
    pub deposits: f64,
}

/// A trading day on which something closed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Day {
    pub date: NaiveDate,
    pub net_profit: f64,
    /// Those that ended on it.
    pub round_trips: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures {
    /// In the account's currency.
    pub own: Sums,
    /// What there is no rate for, in each of its currencies.
    pub unconverted: Vec<Sums>,
    /// The symbols whose money is in doubt or unknown, and is in none of the sums.
    pub left_out: Vec<String>,
    /// Closed.
    pub round_trips: usize,
    pub open_round_trips: usize,
    pub win_rate: Option<f64>,
    pub profit_factor: Option<f64>,
    pub average_win: Option<f64>,
    pub average_loss: Option<f64>,
    /// Of those with a planned stop.
    pub average_r: Option<f64>,
    /// Of the running realised result, from 0.
    pub max_drawdown: f64,
    /// Those of its top and its bottom.
    pub drawdown_days: Option<(NaiveDate, NaiveDate)>,
    /// Of what is held, at the last price; `None` unless all of it has one, and counts in the account's currency.
    pub open_profit: Option<f64>,
    /// On realised results and income; `None` unless deposits cover the record, and the result is whole.
    pub time_weighted_return: Option<f64>,
    pub days: Vec<Day>,
}

impl Figures {
    pub fn new(selection: &Selection) -> Self {
        let mut figures =
            Self { own: Sums { currency: selection.pool.currency, ..Sums::default() }, ..Self::default() };
        figures.add_up(selection);
        figures.count(selection);
        figures.follow_days(selection);
        let profit = |holding: &Holding| holding.profit.filter(|_| selection.pool.books[holding.book].is_counted());
        figures.open_profit = selection.holdings().iter().map(profit).sum::<Option<f64>>().map(|sum| sum + 0.0);
        if figures.net_profit().is_some() {
            figures.time_weighted_return = time_weighted_return(selection, &figures.days);
        }
        figures
    }

    /// `None` unless it is the whole of the result.
    pub fn net_profit(&self) -> Option<f64> {
        let is_whole = self.left_out.is_empty() && self.unconverted.iter().all(|sums| sums.net_profit == 0.0);
        is_whole.then_some(self.own.net_profit)
    }

    fn add_up(&mut self, selection: &Selection) {
        for (booking, book) in selection.all_bookings() {
            if !book.is_left_out {
                self.sums_of(book).net_profit += booking.net_profit;
            } else if !self.left_out.contains(&book.symbol) {
                self.left_out.push(book.symbol.clone());
            }
        }
        for (book, fee) in selection.fees() {
            self.sums_of(&selection.pool.books[book]).fees += fee;
        }
        for (event, rate) in selection.cash() {
            let sums = if rate.is_some() { &mut self.own } else { self.sums_in(event.currency) };
            let amount = event.amount * rate.unwrap_or(1.0);
            match event.kind {
                CashKind::Dividend | CashKind::Interest | CashKind::Tax => sums.income += amount,
                CashKind::Charge => sums.charges -= amount,
                CashKind::Transfer => sums.deposits += amount,
            }
        }
    }

    fn sums_of(&mut self, book: &Book) -> &mut Sums {
        if book.rates.is_some() { &mut self.own } else { self.sums_in(book.ledger.currency()) }
    }

    fn sums_in(&mut self, currency: Option<Currency>) -> &mut Sums {
        let place = self.unconverted.iter().position(|sums| sums.currency == currency).unwrap_or_else(|| {
            self.unconverted.push(Sums { currency, ..Sums::default() });
            self.unconverted.len() - 1
        });
        &mut self.unconverted[place]
    }

    fn count(&mut self, selection: &Selection) {
        let all = || selection.trades.iter().chain(&selection.uncounted);
        self.round_trips = all().filter(|trade| trade.is_closed()).count();
        self.open_round_trips = all().count() - self.round_trips;

        let profits = || selection.closed().map(|trade| trade.net_profit);
        let wins = || profits().filter(|profit| *profit > 0.0);
        let losses = || profits().filter(|profit| *profit < 0.0);
        self.win_rate = mean(profits().map(|profit| if profit > 0.0 { 1.0 } else { 0.0 }));
        self.average_win = mean(wins());
        self.average_loss = mean(losses());
        self.profit_factor = self.average_loss.map(|_| (wins().sum::<f64>() / losses().sum::<f64>()).abs());
        self.average_r = mean(selection.closed().filter_map(super::Trade::r_multiple));
    }

    fn follow_days(&mut self, selection: &Selection) {
        let mut result = 0.0;
        let mut peak = 0.0_f64;
        let mut peak_day = None;
        for (date, net_profit) in selection.steps() {
            result += net_profit;
            if result > peak || peak_day.is_none() {
                peak = peak.max(result);
                peak_day = Some(date);
            }
            if peak - result > self.max_drawdown {
                self.max_drawdown = peak - result;
                self.drawdown_days = peak_day.map(|top| (top, date));
            }
            match self.days.last_mut().filter(|day| day.date == date) {
                Some(day) => day.net_profit += net_profit,
                None => self.days.push(Day { date, net_profit, round_trips: 0 }),
            }
        }
        for date in selection.closed().filter_map(|trade| trade.closing_day) {
            if let Ok(place) = self.days.binary_search_by_key(&date, |day| day.date) {
                self.days[place].round_trips += 1;
            }
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// What changed the balance on one day.
#[derive(Default)]
struct BalanceChange {
    /// Less withdrawals.
    deposits: f64,
    gain: f64,
}

/// Each day's result and income over what the account held before it, compounded.
fn time_weighted_return(selection: &Selection, days: &[Day]) -> Option<f64> {
    let filter = &selection.filter;
    if filter.dates.from.is_some() || !filter.symbols.is_empty() || days.is_empty() {
        return None;
    }
    let mut changes: BTreeMap<NaiveDate, BalanceChange> = BTreeMap::new();
    for day in days {
        changes.entry(day.date).or_default().gain = day.net_profit;
    }
    for (event, rate) in selection.cash() {
        let change = changes.entry(event.time.date()).or_default();
        let sum = if event.kind == CashKind::Transfer { &mut change.deposits } else { &mut change.gain };
        *sum += event.amount * (*rate)?;
    }
    let largest_stake =
        selection.trades.iter().filter(|trade| !selection.pool.book_of(trade).instrument.class.is_margined());
    let largest_stake = largest_stake.map(|trade| trade.stake).fold(0.0, f64::max);
    let mut balance = 0.0;
    let mut highest = 0.0_f64;
    let mut growth = 1.0;
    for BalanceChange { deposits, gain } in changes.into_values() {
        // Money comes in before the day's trades, and goes out after them.
        let at_work = balance + deposits.max(0.0);
        if gain != 0.0 {
            if at_work <= 0.0 || at_work + gain <= 0.0 {
                return None;
            }
            growth *= 1.0 + gain / at_work;
        }
        highest = highest.max(at_work).max(at_work + gain);
        balance += deposits + gain;
    }
    // A position far larger than the deposits shows that the account held money before the record began.
    (largest_stake <= 2.0 * highest).then_some(growth - 1.0)
}
