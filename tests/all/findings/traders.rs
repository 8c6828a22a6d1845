//! Simulated traders in markets that cannot be predicted. An edge or a habit is planted by a peek at the outcome.

use std::{collections::HashMap, sync::Arc};

use fastrand::Rng;
use hindsight::{
    account::{Annotation, Annotations, Book, Converter, Filter, PlacedBars, Pool, Selection},
    indicators::rsi,
    ledger::Ledger,
    market::{
        Bars, DAY, Fill, Instrument, InstrumentSettings, MINUTE, Place, Series, SeriesBar, Side, UtcTime, WallTime,
        Zone,
    },
    placing::{PlacedLedger, Placement},
};

/// A Monday.
const FIRST_DAY: i64 = 19_730;
const BARS_A_DAY: usize = 78;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trait {
    // Habits.
    BadHours,
    BadWeekday,
    BadShorts,
    BadSymbol,
    BadTag,
    BadWhenLarge,
    HurriesAfterLoss,
    HurriesAfterWin,
    BadAfterThird,
    BadWhenDown,
    Chases,
    BadAtHighRsi,
    BadLateInOneSymbol,
    AddsToDoomedLosers,
    LeavesEarly,
    GivesBack,
    // No habit by themselves.
    Skilled,
    PaysFees,
    AddsToAnyLoser,
    HoldsLosers,
    TightStops,
    LongOnly,
    /// A swing trader who stays on one side for weeks, so that the open trades win or lose together.
    HoldsAView,
}

fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}

fn fat_tailed(random: &mut Rng) -> f64 {
    normal(random) * if random.f64() < 0.04 { 2.5 } else { 1.0 }
}

fn midnight(trading_day: usize) -> i64 {
    (FIRST_DAY + (trading_day / 5 * 7 + trading_day % 5) as i64) * DAY
}

fn sign(value: f64) -> f64 {
    if value > 0.0 { 1.0 } else { -1.0 }
}

/// Prices, and the fills made at their closes.
struct Record {
    times: Vec<UtcTime>,
    has_clock: bool,
    fee: Option<f64>,
    closes: Vec<Vec<f64>>,
    fills: Vec<Vec<Fill>>,
    /// The symbols and times of the entries.
    tagged: Vec<(String, UtcTime)>,
}

impl Record {
    fn new(times: Vec<UtcTime>, has_clock: bool, closes: Vec<Vec<f64>>) -> Self {
        Self { times, has_clock, fee: None, fills: vec![Vec::new(); closes.len()], closes, tagged: Vec::new() }
    }

    /// The last second of an intraday bar.
    fn fill_time(&self, bar: usize) -> UtcTime {
        self.times[bar].plus(if self.has_clock { 5 * MINUTE - MINUTE / 60 } else { 0 })
    }

    fn fill(&mut self, symbol: usize, bar: usize, quantity: f64) {
        let side = if quantity > 0.0 { Side::Long } else { Side::Short };
        let time = self.fill_time(bar).to_wall(0);
        let fill = Fill::new(format!("S{symbol}").into(), time, side, quantity.abs(), Some(self.closes[symbol][bar]));
        self.fills[symbol].push(Fill { has_clock: self.has_clock, fee: self.fee, ..fill });
    }

    fn tag(&mut self, symbol: usize, bar: usize) {
        self.tagged.push((format!("S{symbol}"), self.fill_time(bar)));
    }

    fn selection(self) -> Selection {
        let series = |close| {
            let bars = Bars { times: self.times.clone(), close, ..Bars::default() };
            Some(Arc::new(Series::new("simulated", bars, Zone::Unmarked).unwrap()))
        };
        let traded = self.fills.into_iter().zip(self.closes).filter(|(fills, _)| !fills.is_empty());
        let pool = pool(traded.map(|(fills, close)| book(fills, series(close))).collect());
        let tagged = pool
            .trades
            .iter()
            .filter(|trade| self.tagged.contains(&(pool.book_of(trade).symbol.clone(), trade.opened_at)));
        let tag = Annotation { tags: Arc::new(["news".into()]), ..Annotation::default() };
        let annotations: Annotations = tagged.map(|trade| (trade.id, tag.clone())).collect();
        Selection::new(pool, Filter::default(), &annotations)
    }
}

pub fn book(fills: Vec<Fill>, series: Option<Arc<Series>>) -> Book {
    let symbol = fills[0].symbol.to_string();
    let ledger = Arc::new(Ledger::new(fills, &InstrumentSettings::default()));
    let bars = series.map(|series| {
        let place =
            |fill: &Fill| Placement::new(fill.time, Place::Bar(SeriesBar(series.started_by(fill.instant()) - 1)));
        let placements = ledger.fills.iter().map(|own| place(&own.fill)).collect();
        PlacedBars {
            placed: Arc::new(PlacedLedger {
                ledger: ledger.clone(),
                placements,
                scales: Arc::default(),
                simulated_by: None,
            }),
            series,
        }
    });
    let rates = Some(vec![1.0; ledger.fills.len()]);
    Book { instrument: Instrument::named(&symbol, ""), symbol, ledger, rates, is_left_out: false, bars }
}

pub fn pool(books: Vec<Book>) -> Arc<Pool> {
    Arc::new(Pool::new(books, &[], Converter::default()))
}

/// Five-minute closes with fat tails, spells of volatility, a busy open and overnight gaps.
fn intraday_closes(random: &mut Rng, days: usize, volatility: f64) -> Vec<f64> {
    let mut price = 200.0;
    let mut spell = 0.0;
    let mut closes = Vec::new();
    for _ in 0..days {
        price *= 1.0 + 6.0 * volatility * normal(random);
        spell = 0.9 * spell + 0.1 * normal(random);
        for bar in 0..BARS_A_DAY {
            let busy = 1.0 + (-8.0 * bar as f64 / BARS_A_DAY as f64).exp();
            price *= 1.0 + volatility * busy * f64::exp(spell) * fat_tailed(random);
            closes.push(price);
        }
    }
    closes
}

#[derive(Default)]
struct Day {
    entries: usize,
    profit: f64,
    is_hurried: bool,
}

struct DayTrader<'a> {
    traits: &'a [Trait],
    random: Rng,
    record: Record,
    rsi: Vec<Vec<f64>>,
}

impl DayTrader<'_> {
    fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.random.f64() < chance
    }

    /// Perhaps makes a trade at a bar. Returns the bar of the next.
    fn trade(&mut self, bar: usize, last_bar: usize, day: &mut Day) -> usize {
        let symbol = self.random.usize(..2);
        let first = bar - 9;
        let close = self.record.closes[symbol][first..=last_bar].to_vec();
        let moved = |to: usize| close[to - first] - close[bar - first];
        let mut exit = bar + self.random.usize(4..=9);
        let mut side = if self.random.bool() || self.has(Trait::LongOnly) { 1.0 } else { -1.0 };
        let is_large = self.has(Trait::BadWhenLarge) && self.happens(0.3);
        let is_tagged = self.happens(0.25);
        let is_bad = self.traits.iter().any(|own| match own {
            Trait::BadHours => (18..42).contains(&(bar % BARS_A_DAY)),
            Trait::BadWeekday => bar / BARS_A_DAY % 5 == 1,
            Trait::BadSymbol => symbol == 1,
            Trait::BadTag => is_tagged,
            Trait::BadWhenLarge => is_large,
            Trait::HurriesAfterLoss | Trait::HurriesAfterWin => day.is_hurried,
            Trait::BadAfterThird => day.entries >= 3,
            Trait::BadWhenDown => day.profit < -20.0,
            Trait::BadAtHighRsi => self.rsi[symbol][bar - 1] > 60.0,
            Trait::BadLateInOneSymbol => symbol == 1 && bar % BARS_A_DAY >= 42,
            _ => false,
        });
        let right = sign(moved(exit));
        if is_bad {
            // A combination is tested on half of the trades, so it has to be stronger to show.
            let strength = if self.has(Trait::BadLateInOneSymbol) { 0.7 } else { 0.45 };
            side = if self.happens(strength) { -right } else { side };
        } else if self.has(Trait::LeavesEarly) && self.happens(0.35) {
            side = sign(moved(last_bar.min(exit + 9)) - moved(exit));
        } else if self.has(Trait::Skilled) && self.happens(0.25) {
            side = right;
        }
        let is_in_habit = (self.has(Trait::BadShorts) && side < 0.0)
            || (self.has(Trait::Chases) && -side * moved(first) > 0.002 * close[0]);
        let gives_back = side * moved(bar + 3) > 0.0 && side * (moved(exit) - moved(bar + 3)) < 0.0;
        if is_in_habit && side == right && self.happens(0.85)
            || self.has(Trait::GivesBack) && !gives_back && self.happens(0.65)
        {
            return bar + 1;
        }
        for (own, stop, target) in [(Trait::HoldsLosers, -0.02, 0.001), (Trait::TightStops, -0.001, 0.006)] {
            if self.has(own) {
                let is_out = |at: &usize| !(stop..target).contains(&(side * moved(*at) / close[9]));
                exit = (bar + 1..last_bar).find(is_out).unwrap_or(last_bar);
            }
        }

        let mut quantity = side * f64::from(self.random.u8(45..=55)) * if is_large { 3.0 } else { 1.0 };
        self.record.fill(symbol, bar, quantity);
        let mut profit = quantity * moved(exit);
        let is_doomed = side * (moved(exit) - moved(bar + 2)) < 0.0;
        let adds =
            self.has(Trait::AddsToAnyLoser) || self.has(Trait::AddsToDoomedLosers) && (is_doomed || self.happens(0.3));
        if adds && exit > bar + 2 && side * moved(bar + 2) < 0.0 {
            self.record.fill(symbol, bar + 2, 2.0 * quantity);
            profit += 2.0 * quantity * (moved(exit) - moved(bar + 2));
            quantity *= 3.0;
        }
        self.record.fill(symbol, exit, -quantity);
        if is_tagged && self.has(Trait::BadTag) {
            self.record.tag(symbol, bar);
        }
        day.entries += 1;
        day.profit += profit;
        let hurry = if profit < 0.0 { Trait::HurriesAfterLoss } else { Trait::HurriesAfterWin };
        day.is_hurried = self.has(hurry) && self.happens(0.7);
        exit + if day.is_hurried { 1 } else { self.random.usize(3..=12) }
    }
}

/// About five trades a day, in two symbols.
pub fn day_trader(traits: &[Trait], days: usize, seed: u64) -> Selection {
    let mut random = Rng::with_seed(seed);
    let time = |bar: usize| UtcTime(midnight(bar / BARS_A_DAY) + (570 + 5 * (bar % BARS_A_DAY) as i64) * MINUTE);
    let closes: Vec<Vec<f64>> =
        [0.0008, 0.0011].map(|volatility| intraday_closes(&mut random, days, volatility)).into();
    let rsi = closes.iter().map(|close| rsi(close, 14)).collect();
    let mut record = Record::new((0..days * BARS_A_DAY).map(time).collect(), true, closes);
    record.fee = traits.contains(&Trait::PaysFees).then_some(6.0);
    let mut trader = DayTrader { traits, random, record, rsi };
    for first_bar in (0..days).map(|day| day * BARS_A_DAY) {
        let last_bar = first_bar + BARS_A_DAY - 1;
        let mut day = Day::default();
        let mut bar = first_bar + trader.random.usize(9..=30);
        while bar + 9 < last_bar {
            bar = trader.trade(bar, last_bar, &mut day);
        }
    }
    trader.record.selection()
}

/// Daily closes of 30 shares, half of whose variance is the market's and a tenth their sector's.
fn correlated_shares(random: &mut Rng, days: usize) -> Vec<Vec<f64>> {
    let mut closes = vec![vec![100.0]; 30];
    for day in 1..days {
        let market = 0.5_f64.sqrt() * fat_tailed(random);
        let sectors = [(); 3].map(|()| 0.1_f64.sqrt() * normal(random));
        for (share, close) in closes.iter_mut().enumerate() {
            let step = market + sectors[share % 3] + 0.4_f64.sqrt() * fat_tailed(random);
            close.push(close[day - 1] * (1.0 + (0.012 + 0.0003 * share as f64) * step));
        }
    }
    closes
}

/// 150 trades of one to three weeks, with dates alone, opened a few at a time.
pub fn swing_trader(traits: &[Trait], seed: u64) -> Selection {
    const DAYS: usize = 700;
    let has = |wanted| traits.contains(&wanted);
    let mut random = Rng::with_seed(seed);
    let closes = correlated_shares(&mut random, DAYS);
    let mut record = Record::new((0..DAYS).map(|day| UtcTime(midnight(day))).collect(), false, closes);
    let mut held_until = [0; 30];
    let mut bar = 140;
    let mut view = 1.0;
    let mut made = 0;
    while made < 150 {
        if random.f64() < 0.4 {
            bar += random.usize(1..=7);
            view = if random.bool() { view } else { sign(random.f64() - 0.5) };
        }
        if !has(Trait::HoldsAView) {
            view = sign(random.f64() - 0.5);
        }
        let symbol = random.usize(..30);
        let close = &record.closes[symbol];
        let mut exit = bar + random.usize(5..=15);
        let right = sign(close[exit] - close[bar]);
        let mut side = if has(Trait::LongOnly) { 1.0 } else { view };
        let is_large = has(Trait::BadWhenLarge) && random.f64() < 0.3;
        let is_tagged = has(Trait::BadTag) && random.f64() < 0.3;
        if is_large || is_tagged || has(Trait::BadWeekday) && bar % 5 == 1 {
            side = if random.f64() < 0.95 { -right } else { right };
        } else if has(Trait::Skilled) && random.f64() < 0.4 {
            side = right;
        }
        if has(Trait::BadShorts) && side < 0.0 && side == right && random.f64() < 0.95 || held_until[symbol] >= bar {
            continue;
        }
        for (own, stop, target) in [(Trait::HoldsLosers, -0.15, 0.02), (Trait::TightStops, -0.02, 0.1)] {
            if has(own) {
                let is_out = |at: &usize| !(stop..target).contains(&(side * (close[*at] / close[bar] - 1.0)));
                exit = (bar + 1..bar + 30).find(is_out).unwrap_or(bar + 30);
            }
        }
        let quantity = side * (if is_large { 30_000.0 } else { 10_000.0 } / close[bar]).round();
        record.fill(symbol, bar, quantity);
        record.fill(symbol, exit, -quantity);
        held_until[symbol] = exit;
        if is_tagged {
            record.tag(symbol, bar);
        }
        made += 1;
    }
    record.selection()
}

/// Round trips of one share from 100, each as its day, the minutes of its entry and exit, and its result.
pub fn listed(trades: &[(usize, i64, i64, f64)]) -> Selection {
    let mut books = Vec::new();
    for (place, &(day, opened, closed, profit)) in trades.iter().enumerate() {
        let fill = |minute: i64, side, price| {
            let time = WallTime(midnight(day) + minute * MINUTE);
            Fill { has_clock: true, ..Fill::new(format!("S{place}").into(), time, side, 1.0, Some(price)) }
        };
        books.push(book(vec![fill(opened, Side::Long, 100.0), fill(closed, Side::Short, 100.0 + profit)], None));
    }
    Selection::new(pool(books), Filter::default(), &HashMap::new())
}
