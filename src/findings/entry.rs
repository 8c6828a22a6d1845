//! A closed round trip, with what was known at its entry and how it turned out.

use std::collections::{HashMap, VecDeque};

use rayon::prelude::*;

use super::{
    history::{Before, History},
    price_path::{PricePath, TradedBars, as_traded, bar_of},
    statistics::{Moments, ratio_or_zero},
};
use crate::{
    account::{Book, Selection, Trade},
    ledger::Lot,
    market::{Class, SECOND, upper_median},
};

/// Fills so soon after the first are parts of one order.
const ONE_ORDER: i64 = 5 * SECOND;
/// The usual size is the median of at most so many earlier entries, and of at least so many.
const MOST_SIZES: usize = 50;
const LEAST_SIZES: usize = 5;
/// In a symbol's unit of risk, its class counts for so many trades.
const CLASS_WEIGHT: f64 = 10.0;

pub struct Entry<'a> {
    pub trade: &'a Trade,
    pub book: &'a Book,
    lots: Vec<&'a Lot>,
    /// The return of its opening order before fees, in its symbol's unit of risk. What was added later depends on how
    /// the trade went, and would tilt the return of a trader with no habit.
    pub outcome: f64,
    /// The root mean square of its symbol's returns.
    pub unit_of_risk: f64,
    /// Its opening order, as a multiple of the usual one.
    pub size: Option<f64>,
    pub before: Before,
    pub path: Option<PricePath<'a>>,
}

/// The lots that were added to a position while it was losing.
#[derive(Clone, Copy, Default)]
pub struct Additions {
    /// Their return before fees on the opening order's stake, and their own stake as a multiple of that.
    pub gross_return: f64,
    pub size: f64,
    pub net_profit: f64,
}

impl Entry<'_> {
    /// What closing at a price during a bar would have changed, before fees. Later lots are then never opened.
    pub fn gain_by_closing(&self, bar: usize, price: f64) -> f64 {
        let fills = &self.book.ledger.fills;
        let is_later = |fill: usize| bar_of(self.book, fill).is_some_and(|own| own.0 > bar);
        let mut gain = 0.0;
        for lot in &self.lots {
            let Some(closed_by) = lot.closed_by.filter(|fill| is_later(*fill)) else { continue };
            let price = as_traded(self.book, closed_by, price);
            let instead = if is_later(lot.opened_by) { 0.0 } else { self.profit_at(lot, closed_by, price) };
            gain += instead - self.profit_at(lot, closed_by, fills[closed_by].price);
        }
        gain
    }

    /// What the lots that closed in the exit's bar would have made more, had they closed at another price.
    pub fn gain_by_holding(&self, exit_bar: usize, price: f64) -> f64 {
        let fills = &self.book.ledger.fills;
        let mut gain = 0.0;
        for lot in &self.lots {
            if let Some(closed_by) = lot.closed_by
                && bar_of(self.book, closed_by).is_some_and(|own| own.0 == exit_bar)
            {
                let price = as_traded(self.book, closed_by, price);
                gain += self.profit_at(lot, closed_by, price) - self.profit_at(lot, closed_by, fills[closed_by].price);
            }
        }
        gain
    }

    fn profit_at(&self, lot: &Lot, closed_by: usize, price: f64) -> f64 {
        let opening = &self.book.ledger.fills[lot.opened_by];
        let units = lot.quantity * opening.multiplier_until(price) * self.trade.side.sign();
        units * (price - opening.price) * self.book.rate(closed_by)
    }

    /// `None` if nothing was added at a worse price than the average paid until then.
    pub fn additions(&self) -> Option<Additions> {
        if self.lots.len() < 2 {
            return None;
        }
        let ledger = &self.book.ledger;
        let mut lots = self.lots.clone();
        lots.sort_by_key(|lot| lot.opened_by);
        let opening_stake = opening_order(self.book, self.trade, &lots).stake;
        let mut additions: Option<Additions> = None;
        let mut quantity = 0.0;
        let mut paid = 0.0;
        for lot in lots {
            let opening = &ledger.fills[lot.opened_by];
            let is_losing = self.trade.side.sign() * (paid / quantity - opening.price) > 1e-9 * opening.price.abs();
            if is_losing && !is_of_first_order(self.book, self.trade, lot) {
                let (gross_profit, fees) = ledger.lot_money(lot, lot.closed_by?, |fill| self.book.rate(fill));
                let additions = additions.get_or_insert_default();
                additions.gross_return += ratio_or_zero(gross_profit, opening_stake);
                additions.size += ratio_or_zero(stake_of(self.book, lot), opening_stake);
                additions.net_profit += gross_profit - fees;
            }
            quantity += lot.quantity;
            paid += lot.quantity * opening.price;
        }
        additions
    }
}

fn is_of_first_order(book: &Book, trade: &Trade, lot: &Lot) -> bool {
    let opening = &book.ledger.fills[lot.opened_by].fill;
    lot.opened_by == book.ledger.trips[lot.trip].first_fill
        || (trade.has_clock && opening.instant().0 - trade.opened_at.0 <= ONE_ORDER)
}

fn stake_of(book: &Book, lot: &Lot) -> f64 {
    book.ledger.lot_stake(lot) * book.rate(lot.opened_by)
}

#[derive(Default)]
struct Order {
    stake: f64,
    gross_profit: f64,
}

fn opening_order(book: &Book, trade: &Trade, lots: &[&Lot]) -> Order {
    let mut order = Order::default();
    for lot in lots.iter().filter(|lot| is_of_first_order(book, trade, lot)) {
        order.stake += stake_of(book, lot);
        if let Some(closed_by) = lot.closed_by {
            order.gross_profit += book.ledger.lot_money(lot, closed_by, |fill| book.rate(fill)).0;
        }
    }
    order
}

/// The latest opening stakes of each root, its options apart, and of each class for a root that has too few.
#[derive(Default)]
struct Sizes<'a> {
    by_root: HashMap<(&'a str, Class), VecDeque<f64>>,
    by_class: HashMap<Class, VecDeque<f64>>,
}

impl<'a> Sizes<'a> {
    /// Notes a stake, and returns it as a multiple of the usual one before it.
    fn note(&mut self, book: &'a Book, stake: f64) -> Option<f64> {
        let own = self.by_root.entry((&book.instrument.root, book.instrument.class)).or_default();
        let of_class = self.by_class.entry(book.instrument.class).or_default();
        let enough = [&*own, &*of_class].into_iter().find(|stakes| stakes.len() >= LEAST_SIZES);
        let usual = enough.and_then(|stakes| upper_median(stakes.iter().copied()));
        for stakes in [own, of_class] {
            stakes.push_back(stake);
            if stakes.len() > MOST_SIZES {
                stakes.pop_front();
            }
        }
        usual.map(|usual| ratio_or_zero(stake, usual))
    }
}

fn lots_by_trip(book: &Book) -> Vec<Vec<&Lot>> {
    let mut lots = vec![Vec::new(); book.ledger.trips.len()];
    for lot in &book.ledger.lots {
        lots[lot.trip].push(lot);
    }
    lots
}

/// The selection's closed round trips, in the order they opened. A loss that the filter hides was still felt, so what
/// came before an entry is taken from all trades of the chosen accounts.
pub fn entries(selection: &Selection) -> Vec<Entry<'_>> {
    let pool = &*selection.pool;
    let bars: Vec<Option<TradedBars>> =
        pool.books.par_iter().map(|book| selection.filter.has_book(book).then(|| TradedBars::new(book))?).collect();
    let mut lots: Vec<Vec<Vec<&Lot>>> = pool.books.iter().map(lots_by_trip).collect();
    let mut chosen = selection.closed().peekable();
    let mut history = History::default();
    let mut sizes = Sizes::default();
    let mut entries = Vec::with_capacity(selection.trades.len());
    for any in &pool.trades {
        let book = pool.book_of(any);
        if !book.is_counted() || !selection.filter.has_account(&any.account) {
            continue;
        }
        let lots = std::mem::take(&mut lots[any.id.book][any.id.trip]);
        let order = opening_order(book, any, &lots);
        let size = sizes.note(book, order.stake);
        let before = history.before(any);
        history.take(any);
        if let Some(trade) = chosen.next_if(|trade| trade.id == any.id) {
            let outcome = ratio_or_zero(order.gross_profit, order.stake);
            let path = bars[trade.id.book].as_ref().and_then(|bars| bars.path(trade.id.trip));
            entries.push(Entry { trade, book, lots, outcome, unit_of_risk: 1.0, size, before, path });
        }
    }
    put_in_units_of_risk(&mut entries);
    entries
}

/// Otherwise a few options would drown out any number of trades in currencies.
fn put_in_units_of_risk(entries: &mut [Entry]) {
    let mut by_root: HashMap<(&str, Class), Moments> = HashMap::new();
    let mut by_class: HashMap<Class, Moments> = HashMap::new();
    for entry in &*entries {
        let instrument = &entry.book.instrument;
        by_root.entry((&instrument.root, instrument.class)).or_default().add(entry.outcome);
        by_class.entry(instrument.class).or_default().add(entry.outcome);
    }
    let spread = |moments: Moments| (moments.squares / moments.count).sqrt();
    for entry in entries {
        let instrument = &entry.book.instrument;
        let class = instrument.class;
        let own = by_root[&(&*instrument.root, class)];
        let own_share = own.count / (own.count + CLASS_WEIGHT);
        entry.unit_of_risk = spread(own).powf(own_share) * spread(by_class[&class]).powf(1.0 - own_share);
        entry.outcome = ratio_or_zero(entry.outcome, entry.unit_of_risk);
    }
}
