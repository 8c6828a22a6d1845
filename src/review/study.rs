//! What a review looks at: a range of bars and the trades made in it. No policy is involved yet.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;
use statrs::statistics::{Data, Median};

use super::{Record, Units};
use crate::{
    market::{DAY, DateRange, Fix, Notice, Overnight, Policy, RangeBar, Rate, Rules, Series, SeriesBar, format, total},
    placing::PlacedLedger,
};

#[derive(Debug)]
pub struct Study {
    pub series: Arc<Series>,
    /// Never empty.
    pub range: Range<usize>,
    pub record: Option<Record>,
    pub bars_per_year: f64,
    pub units: Units,
    price_decimals: usize,
}

impl Study {
    /// Fails if no bar lies within the dates, or one that closed below zero does.
    pub fn new(series: Arc<Series>, dates: DateRange, placed: Option<Arc<PlacedLedger>>) -> Result<Self, Notice> {
        let range = series.range(dates);
        if range.is_empty() {
            let first = series.label(series.first());
            let last = series.label(series.last());
            let text = format!("No bar lies in the chosen dates. {} runs from {first} to {last}.", series.name());
            return Err(Notice::warning(text).with([Fix::AllDates]));
        }
        check_above_zero(&series, range.clone())?;
        Ok(Self::of_bars(series, range, placed))
    }

    /// `range` must not be empty.
    pub fn of_bars(series: Arc<Series>, range: Range<usize>, placed: Option<Arc<PlacedLedger>>) -> Self {
        let record = placed.map(|placed| Record::new(placed, &series, range.clone()));
        let price_decimals =
            format::price_decimals(&series.close()[range.start.max(range.end.saturating_sub(200))..range.end]);
        let units = Units::new(&series, &series.close()[range.clone()], record.as_ref());
        Self { bars_per_year: series.bars_per_year(range.clone()), units, price_decimals, series, range, record }
    }

    /// The same trades, on other bars of the series.
    pub fn on(&self, range: Range<usize>) -> Self {
        Self::of_bars(self.series.clone(), range, self.record.as_ref().map(|record| record.placed.clone()))
    }

    /// Some of its bars with no trades, on which a policy in points means what it does on all.
    pub fn part(&self, range: Range<usize>) -> Self {
        Self { series: self.series.clone(), range, record: None, units: self.units.clone(), ..*self }
    }

    pub fn close(&self) -> &[f64] {
        &self.series.close()[self.range.clone()]
    }

    pub fn in_series(&self, bar: RangeBar) -> SeriesBar {
        SeriesBar(self.range.start + bar.0)
    }

    /// `None` for a bar that is not reviewed.
    pub fn in_range(&self, bar: SeriesBar) -> Option<RangeBar> {
        self.range.contains(&bar.0).then(|| RangeBar(bar.0 - self.range.start))
    }

    pub fn first(&self) -> SeriesBar {
        SeriesBar(self.range.start)
    }

    pub fn last(&self) -> SeriesBar {
        SeriesBar(self.range.end - 1)
    }

    /// A bar's time, for people.
    pub fn label(&self, bar: RangeBar) -> String {
        self.series.label(self.in_series(bar))
    }

    /// A bar's time, for programs.
    pub fn iso(&self, bar: RangeBar) -> String {
        self.series.iso(self.in_series(bar))
    }

    pub fn dates(&self) -> String {
        format!("{} → {}", self.series.day(self.first()).date(), self.series.day(self.last()).date())
    }

    /// The steps from one bar to the next in a year of the calendar, at the rate of the reviewed range.
    pub fn pace(&self) -> f64 {
        let elapsed = self.series.start(self.last()).0 - self.series.start(self.first()).0;
        let years = elapsed as f64 / (365.25 * DAY as f64);
        if years > 0.0 { (self.range.len() - 1) as f64 / years } else { self.bars_per_year }
    }

    pub fn price_decimals(&self) -> usize {
        self.price_decimals
    }

    pub fn policy(&self, rules: Rules) -> Policy {
        let policy = self.units.policy(rules, self.record.as_ref().map(|record| record.own_cost));
        // Longer bars have no hours, and every position on them is held overnight.
        if self.series.interval().is_intraday() {
            policy
        } else {
            Policy { overnight: Overnight::Allow, hours: None, ..policy }
        }
    }

    /// Rules that suit these bars: a minimum return of `σ·√h`, with `σ` the standard deviation of bar returns and
    /// `h` the median bars held; half of that as the drawdown; and, without trades, a tenth as the cost.
    pub fn fitted(&self, rules: Rules) -> Rules {
        let deviation = deviation_of_returns(self.close());
        let trips = self.record.iter().flat_map(|record| &record.trips);
        let held: Vec<f64> = trips.map(|trip| trip.bars_held() as f64).collect();
        let bars_held = if held.is_empty() { 5.0 } else { Data::new(held).median().max(1.0) };
        let typical_move = deviation * bars_held.sqrt();
        if !(1e-9..=Rate::MOST).contains(&typical_move) {
            return rules;
        }
        let part = |divisor: f64| format::rounded(typical_move / divisor, 2);
        let cost = if self.record.is_some() { rules.cost } else { Some(part(10.0).min(Rules::MOST_COST)) };
        Rules { cost, ..rules.with_rates(part(1.0), part(2.0)) }
    }
}

/// The sample standard deviation, in one quick pass; NaN with fewer than two returns.
fn deviation_of_returns(close: &[f64]) -> f64 {
    const BLOCK: usize = 1 << 16;
    let [first, second, _, ..] = close else { return f64::NAN };
    // Measured from the first of them, returns that are nearly equal keep their digits when squared.
    let base = second / first;
    let sums_from = |start: usize| {
        let changes = close[start..].windows(2).take(BLOCK).map(|pair| pair[1] / pair[0] - base);
        changes.fold((0.0, 0.0), |(sum, squares), change| (sum + change, squares + change * change))
    };
    let (sums, squares): (Vec<f64>, Vec<f64>) = (0..close.len()).into_par_iter().step_by(BLOCK).map(sums_from).unzip();
    let [sum, squares] = [sums, squares].map(total);
    let count = (close.len() - 1) as f64;
    ((squares - sum * sum / count) / (count - 1.0)).sqrt()
}

/// A return is a ratio of two prices, which means nothing across zero.
fn check_above_zero(series: &Series, mut range: Range<usize>) -> Result<(), Notice> {
    let is_below = |bar: &usize| series.close()[*bar] <= 0.0;
    let Some(first) = range.find(is_below).map(SeriesBar) else { return Ok(()) };
    let last = range.rfind(is_below).map_or(first, SeriesBar);
    Err(Notice::warning(format!(
        "{} closed at {} on {}, and a return across zero has no meaning. Review the dates before {}, or those after {}. The account counts all trades in money.",
        series.name(),
        format::significant(series.close()[first.0], 6),
        series.label(first),
        series.day(first).date(),
        series.day(last).date()
    )))
}
