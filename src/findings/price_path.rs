//! A round trip on its symbol's bars: what they showed at its entry, and how they usually move.

use std::ops::Range;

use super::statistics::{Moments, ratio_or_zero};
use crate::{
    account::Book,
    indicators::{Degrees, Periods, rsi},
    market::{Series, SeriesBar},
};

/// The lengths, in bars, of the runs that may be chased.
pub const RUN_BARS: [u32; 8] = [3, 5, 7, 10, 14, 20, 30, 60];
/// A bar's usual move is the mean over so many bars before the entry.
const USUAL_MOVE_BARS: usize = 250;

/// From the bars that had closed before the entry, and its own price. NaN where there were too few.
#[derive(Clone, Copy, Debug)]
pub struct AtEntry {
    /// For each of [`RUN_BARS`]: the move in the trade's direction, over the usual move in that time.
    pub runs: [f64; RUN_BARS.len()],
    pub rsi: f64,
    pub peak: f64,
    pub trough: f64,
}

/// The mean and the spread of a bar's change of price, as shares of the price.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steps {
    pub drift: f64,
    /// Without the steps from one day to the next.
    pub drift_within_days: f64,
    pub spread: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct PricePath<'a> {
    pub series: &'a Series,
    /// That of its first fill, in the terms of the bars.
    pub entry_price: f64,
    pub entry_bar: usize,
    pub exit_bar: usize,
    /// The last bar of the exit's day, for a trade within one day on intraday bars.
    pub day_end: Option<usize>,
    pub at_entry: AtEntry,
    pub steps: Steps,
}

impl PricePath<'_> {
    /// The change between two closes that drift does not explain, in units of a bar's spread.
    pub fn surprise(&self, from: usize, to: usize, is_within_day: bool) -> f64 {
        let close = self.series.close();
        let drift = if is_within_day { self.steps.drift_within_days } else { self.steps.drift };
        ratio_or_zero(change(close[from], close[to]) - drift * (to - from) as f64, self.steps.spread)
    }
}

fn change(from: f64, to: f64) -> f64 {
    ratio_or_zero(to - from, from.abs())
}

/// One symbol's indicators, over the bars on which it was traded.
pub struct TradedBars<'a> {
    book: &'a Book,
    series: &'a Series,
    /// The bar at which the lists below start.
    start: usize,
    rsi: Vec<f64>,
    degrees: Degrees,
    /// The running sum of the closes' absolute changes.
    travelled: Vec<f64>,
    days: Vec<Range<usize>>,
    steps: Steps,
}

impl<'a> TradedBars<'a> {
    pub fn new(book: &'a Book) -> Option<Self> {
        let bars = book.bars.as_ref()?;
        let series = &*bars.series;
        let traded = || bars.placed.placements.iter().filter_map(|placement| placement.place.bar());
        let periods = Periods::default();
        // RSI has forgotten its start long before twice the look-back.
        let start = traded().min()?.0.saturating_sub(2 * periods.look_back);
        let end = traded().max()?.0 + 1;
        let close = &series.close()[start..end];

        let mut travelled = vec![0.0; close.len()];
        for bar in 1..close.len() {
            travelled[bar] = travelled[bar - 1] + (close[bar] - close[bar - 1]).abs();
        }
        let changes = |bars: Range<usize>| series.close()[bars].windows(2).map(|pair| change(pair[0], pair[1]));
        let mut days = Vec::new();
        if series.interval().is_intraday() {
            days.extend(series.days(start..series.count()).take_while(|day| day.start < end));
        }
        let all = Moments::of(changes(start..end));
        let within_days = Moments::of(days.iter().cloned().flat_map(changes));
        let steps = Steps { drift: all.mean(), drift_within_days: within_days.mean(), spread: all.variance().sqrt() };
        let degrees = Degrees::of(close, periods.look_back);
        Some(Self { book, series, start, rsi: rsi(close, periods.rsi), degrees, travelled, days, steps })
    }

    /// `None` unless both its ends are on a bar.
    pub fn path(&self, trip: usize) -> Option<PricePath<'a>> {
        let trip = &self.book.ledger.trips[trip];
        let first = &self.book.ledger.fills[trip.first_fill];
        // A date alone does not say which of the day's bars came before a fill.
        if self.series.interval().is_intraday() && !first.fill.has_clock {
            return None;
        }
        let SeriesBar(entry_bar) = bar_of(self.book, trip.first_fill)?;
        let SeriesBar(exit_bar) = bar_of(self.book, trip.last_fill?)?;
        let exit_day = self.days.get(self.days.partition_point(|day| day.end <= exit_bar));
        let entry_price = self.book.bars.as_ref()?.placed.price(trip.first_fill);
        let path = PricePath {
            series: self.series,
            entry_price,
            entry_bar,
            exit_bar,
            day_end: exit_day.filter(|day| day.contains(&entry_bar)).map(|day| day.end - 1),
            at_entry: self.at_entry(entry_bar, entry_price, first.fill.side.sign()),
            steps: self.steps,
        };
        (entry_bar <= exit_bar).then_some(path)
    }

    fn at_entry(&self, entry_bar: usize, price: f64, sign: f64) -> AtEntry {
        let Some(last) = (entry_bar - self.start).checked_sub(1) else {
            return AtEntry { runs: [f64::NAN; RUN_BARS.len()], rsi: f64::NAN, peak: f64::NAN, trough: f64::NAN };
        };
        let seen = last.min(USUAL_MOVE_BARS);
        let usual_move = (self.travelled[last] - self.travelled[last - seen]) / seen as f64;
        let run = |bars: u32| match entry_bar.checked_sub(bars as usize) {
            Some(from) => sign * (price - self.series.close()[from]) / (usual_move * f64::from(bars).sqrt()),
            None => f64::NAN,
        };
        AtEntry {
            runs: RUN_BARS.map(run),
            rsi: self.rsi[last],
            peak: self.degrees.peak_at(last),
            trough: self.degrees.trough_at(last),
        }
    }
}

pub fn bar_of(book: &Book, fill: usize) -> Option<SeriesBar> {
    book.bars.as_ref()?.placed.placements[fill].place.bar()
}

/// A price of the bars, which may be adjusted, in the terms of a fill.
pub fn as_traded(book: &Book, fill: usize, price: f64) -> f64 {
    book.bars.as_ref().map_or(price, |bars| bars.placed.placements[fill].as_traded(price))
}
