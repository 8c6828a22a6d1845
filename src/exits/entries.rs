//! The lots of an account on their bars, made ready once for any number of rules.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;
use statrs::statistics::{Data, Median};

use super::{ATR_PERIOD, BarFill, Entry, Exit, ExitRules, Reason, Scale, Unit, latest_exits, price_step};
use crate::{
    account::{Book, PlacedBars, Pool, Selection, Trade},
    indicators::atr::atr,
    ledger::{AdjustedFill, Lot},
    market::{DateRange, Extent, Series},
    placing::Placement,
};

/// A quantity that one fill opened. It keeps its time, size and price under any rule.
#[derive(Debug)]
pub struct EntryLot {
    pub entry: Entry,
    pub quantity: f64,
    /// Its place among the ledger's fills.
    pub opened_by: usize,
    /// What the trader did, and what that made after fees, in the account's currency.
    pub real_exit: Exit,
    pub real_net_profit: f64,
    /// The furthest moves against it and in its favour that a rule could act on, as gains in price.
    pub excursions: Extent,
    /// The fill that closes it unless a rule has.
    latest: Option<BarFill>,
    /// That of its opening fill, which turns the bars' prices into its own.
    placement: Placement,
    /// To the account's currency.
    rate: f64,
    /// The bars that go further either way than all before them.
    extremes: Vec<u32>,
}

impl EntryLot {
    /// It ends within its entry's bar, where the order of prices is unknown.
    pub fn is_too_short(&self) -> bool {
        self.latest.is_some_and(|latest| latest.bar < self.entry.first_bar())
    }
}

/// A round trip that has prices.
#[derive(Debug)]
pub struct EntryTrip {
    pub trade: Trade,
    pub series: Arc<Series>,
    /// In the order they opened; never none.
    pub lots: Vec<EntryLot>,
    /// Where what is still held is marked.
    last_bar: usize,
}

impl EntryTrip {
    /// `None` if the lot lacks the unit of some distance.
    pub fn exit(&self, lot: &EntryLot, rules: &ExitRules) -> Option<Exit> {
        rules.exit_given_extremes(&self.series, &lot.entry, lot.latest, self.last_bar, &lot.extremes)
    }

    pub fn real_net_profit(&self) -> f64 {
        self.lots.iter().map(|lot| lot.real_net_profit).sum()
    }

    /// From the first entry to the trader's last exit.
    pub fn bars_held(&self) -> Range<usize> {
        let last = self.lots.iter().map(|lot| lot.real_exit.bar).max().unwrap_or(0);
        self.lots[0].entry.fill.bar..last
    }

    /// The furthest of its lots' excursions; `None` if any lacks the unit.
    pub fn excursions(&self, unit: Unit) -> Option<Extent> {
        let mut all = Extent::EMPTY;
        for lot in &self.lots {
            let size = lot.entry.scale.of(unit, lot.entry.fill.price).filter(|size| *size > 0.0)?;
            all = all.union(lot.excursions.map(|gain| gain / size));
        }
        Some(all)
    }
}

#[derive(Debug)]
pub struct Entries {
    pub pool: Arc<Pool>,
    /// In the order they opened.
    pub trips: Vec<EntryTrip>,
    /// The rule alone decides, until the next round trip. Otherwise the trader's exit stands if it comes first.
    pub replaces_exits: bool,
    /// The round trips that are left out, since no bar holds their entry.
    pub without_prices: usize,
    /// Those that are left out, since their money is in doubt or has no rate to the account's currency.
    pub uncounted: usize,
    /// Those that closed after their prices end, and are taken as they stood at the last close.
    pub outlasting_prices: usize,
}

impl Entries {
    pub fn new(selection: &Selection, replaces_exits: bool) -> Self {
        let pool = &selection.pool;
        let mut is_wanted = vec![false; pool.books.len()];
        for trade in &selection.trades {
            is_wanted[trade.id.book] = true;
        }
        let prepare = |(book, is_wanted): (_, bool)| {
            is_wanted.then(|| PricedBook::new(book, selection.filter.dates, replaces_exits)).flatten()
        };
        let books: Vec<Option<PricedBook>> = pool.books.par_iter().zip(is_wanted).map(prepare).collect();
        let trips: Vec<EntryTrip> =
            selection.trades.par_iter().filter_map(|trade| books[trade.id.book].as_ref()?.trip(trade)).collect();
        let without_prices = selection.trades.len() - trips.len();
        let is_marked = |trip: &&EntryTrip| trip.lots.iter().any(|lot| lot.real_exit.reason == Reason::Open);
        let outlasting_prices = trips.iter().filter(|trip| trip.trade.is_closed()).filter(is_marked).count();
        let uncounted = selection.uncounted.len();
        Self { pool: pool.clone(), trips, replaces_exits, without_prices, uncounted, outlasting_prices }
    }

    /// What a lot makes by leaving at `price`, beyond what the trader made. The fees are the trader's either way.
    pub fn gain(&self, trip: &EntryTrip, lot: &EntryLot, price: f64) -> f64 {
        let opening = &self.pool.book_of(&trip.trade).ledger.fills[lot.opened_by];
        let per_unit = |price: f64| profit_per_unit(opening, lot.placement.as_traded(price));
        lot.quantity * lot.rate * (per_unit(price) - per_unit(lot.real_exit.price))
    }

    pub fn real_net_profit(&self) -> f64 {
        self.trips.iter().map(EntryTrip::real_net_profit).sum::<f64>() + 0.0
    }

    pub fn median_bars_held(&self) -> f64 {
        median(self.trips.iter().map(|trip| trip.bars_held().len() as f64)).unwrap_or(0.0)
    }

    /// The median round trip's whole movement, from worst to best, up to 30%; `None` if none moved, or none has the unit.
    pub fn usual_range(&self, unit: Unit) -> Option<f64> {
        // A share that was held for years may have moved by many times its price, which is no size for a stop.
        const LARGEST_RATE: f64 = 0.3;
        let spans = self.trips.iter().filter_map(|trip| {
            let rate = trip.excursions(Unit::Rate).map_or(0.0, |moves| moves.span());
            Some(trip.excursions(unit)?.span() * (LARGEST_RATE / rate).min(1.0))
        });
        median(spans.filter(|span| *span > 0.0))
    }

    pub fn has_unit(&self, unit: Unit) -> bool {
        self.trips.iter().any(|trip| trip.excursions(unit).is_some())
    }
}

/// Before fees.
fn profit_per_unit(opening: &AdjustedFill, price: f64) -> f64 {
    opening.multiplier_until(price) * opening.fill.side.sign() * (price - opening.price)
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.collect();
    (!values.is_empty()).then(|| Data::new(values).median())
}

/// What the round trips of one symbol share.
struct PricedBook<'a> {
    book: &'a Book,
    bars: &'a PlacedBars,
    last_bar: usize,
    tick: Option<f64>,
    atr: Vec<f64>,
    /// For each of the ledger's lots, the fill that closes it unless a rule has.
    latest: Vec<Option<usize>>,
    lots_by_trip: Vec<Vec<usize>>,
}

impl<'a> PricedBook<'a> {
    fn new(book: &'a Book, dates: DateRange, replaces_exits: bool) -> Option<Self> {
        let bars = book.bars.as_ref()?;
        let ledger = &book.ledger;
        let last_bar = bars.series.range(DateRange { from: None, to: dates.to }).end.checked_sub(1)?;
        let latest = if replaces_exits {
            latest_exits(ledger, &ledger.lots)
        } else {
            ledger.lots.iter().map(|lot| lot.closed_by).collect()
        };
        let mut lots_by_trip = vec![Vec::new(); ledger.trips.len()];
        for (index, lot) in ledger.lots.iter().enumerate() {
            lots_by_trip[lot.trip].push(index);
        }
        let tick = book.instrument.tick().or_else(|| price_step(&bars.series));
        Some(Self { book, bars, last_bar, tick, atr: atr(&bars.series, ATR_PERIOD), latest, lots_by_trip })
    }

    fn on_bar(&self, fill: usize) -> Option<BarFill> {
        BarFill::on_bar(&self.bars.series, &self.bars.placed, fill).filter(|fill| fill.bar <= self.last_bar)
    }

    fn on_or_before_bar(&self, fill: usize) -> Option<BarFill> {
        BarFill::on_or_before_bar(&self.bars.series, &self.bars.placed, fill).filter(|fill| fill.bar <= self.last_bar)
    }

    fn trip(&self, trade: &Trade) -> Option<EntryTrip> {
        let ledger = &self.book.ledger;
        self.on_bar(ledger.trips[trade.id.trip].first_fill)?;
        let lot = |index: &usize| self.lot(trade, &ledger.lots[*index], self.latest[*index]);
        let mut lots: Vec<EntryLot> = self.lots_by_trip[trade.id.trip].iter().filter_map(lot).collect();
        lots.sort_by_key(|lot| lot.opened_by);
        Some(EntryTrip { trade: trade.clone(), series: self.bars.series.clone(), lots, last_bar: self.last_bar })
    }

    fn lot(&self, trade: &Trade, lot: &Lot, latest: Option<usize>) -> Option<EntryLot> {
        let Self { book, last_bar, .. } = *self;
        let series = &*self.bars.series;
        // A round trip whose first fill has a bar keeps all its lots, even one that was added in a hole.
        let fill = self.on_or_before_bar(lot.opened_by)?;
        let placement = self.bars.placed.placements[lot.opened_by];
        // From the first fill, since what is added later was not known at the entry.
        let first_price = book.ledger.fills[book.ledger.trips[lot.trip].first_fill].price;
        let risk = trade.planned_stop.map(|stop| trade.side.sign() * (first_price - stop) * placement.scale);
        let risk = risk.filter(|risk| *risk > 0.0);
        let scale = Scale { tick: self.tick, atr: None, risk }.with_atr_before(fill.bar, &self.atr);
        let entry = Entry { side: trade.side, fill, scale };

        let closing = lot.closed_by.and_then(|fill| Some((fill, self.on_or_before_bar(fill)?)));
        let real_exit = ExitRules::default().exit(series, &entry, closing.map(|(_, own)| own), last_bar)?;
        let rate = book.rate(closing.map_or(lot.opened_by, |(fill, _)| fill));
        let real_net_profit = match closing {
            Some((closed_by, _)) => {
                let (gross_profit, fees) = book.ledger.lot_money(lot, closed_by, |fill| book.rate(fill));
                gross_profit - fees
            }
            None => {
                let opening = &book.ledger.fills[lot.opened_by];
                // As in the account, with no dividends.
                let marked = profit_per_unit(opening, real_exit.price - placement.shift);
                lot.quantity * rate * (marked - opening.cost_per_unit())
            }
        };
        let latest = latest.and_then(|fill| self.on_or_before_bar(fill));
        let (extremes, excursions) = extremes_of(series, &entry, latest, last_bar);
        Some(EntryLot {
            entry,
            quantity: lot.quantity,
            opened_by: lot.opened_by,
            real_exit,
            real_net_profit,
            excursions,
            latest,
            placement,
            rate,
            extremes,
        })
    }
}

/// The bars that go further either way than all before them, and how far the lot went in all.
fn extremes_of(series: &Series, entry: &Entry, latest: Option<BarFill>, last_bar: usize) -> (Vec<u32>, Extent) {
    let (lows, highs) = (series.low(), series.high());
    let gains_in = |bar: usize| entry.gains(Extent { low: lows[bar], high: highs[bar] });
    let mut extremes = Vec::new();
    let mut reached = Extent::EMPTY;
    for bar in entry.first_bar()..latest.map_or(last_bar + 1, |latest| latest.bar) {
        let widened = reached.union(gains_in(bar));
        if widened != reached {
            extremes.push(bar as u32);
            reached = widened;
        }
    }
    if let Some(latest) = latest {
        reached = reached.with(entry.gain(latest.price));
        // In the bar of the trader's exit, a stop is taken to come before it, and a target after.
        if latest.bar >= entry.first_bar() && !latest.is_at_open && series.has_ranges() {
            reached.low = reached.low.min(gains_in(latest.bar).low);
        }
    }
    (extremes, reached.with(0.0))
}
