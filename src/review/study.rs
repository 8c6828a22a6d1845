//! What a review looks at: a range of bars and the trades made in it. No policy is involved yet.

use std::{ops::Range, sync::Arc};

use statrs::statistics::{Data, Median, Statistics};

use super::{Ledger, Record};
use crate::market::{DateRange, Fix, Notice, Policy, Rate, Rules, Series, format};

#[derive(Debug)]
pub struct Study {
    pub series: Arc<Series>,
    /// Never empty.
    pub range: Range<usize>,
    pub record: Option<Record>,
    pub bars_per_year: f64,
    price_decimals: usize,
}

impl Study {
    /// Fails if no bar lies within the dates.
    pub fn new(series: Arc<Series>, dates: DateRange, ledger: Option<Arc<Ledger>>) -> Result<Self, Notice> {
        let range = series.range(dates);
        if range.is_empty() {
            let (first, last) = (series.label(0), series.label(series.count() - 1));
            let text = format!("No bar lies in the chosen dates. {} runs from {first} to {last}.", series.name());
            return Err(Notice::warning(text).with([Fix::AllDates]));
        }
        Ok(Self::of_bars(series, range, ledger))
    }

    /// `range` must not be empty.
    pub fn of_bars(series: Arc<Series>, range: Range<usize>, ledger: Option<Arc<Ledger>>) -> Self {
        let record = ledger.map(|ledger| Record::new(ledger, &series, range.clone()));
        let price_decimals =
            format::price_decimals(&series.close()[range.start.max(range.end.saturating_sub(200))..range.end]);
        Self { bars_per_year: series.bars_per_year(range.clone()), price_decimals, series, range, record }
    }

    /// The same trades, on other bars of the series.
    pub fn on(&self, range: Range<usize>) -> Self {
        Self::of_bars(self.series.clone(), range, self.record.as_ref().map(|record| record.ledger.clone()))
    }

    pub fn close(&self) -> &[f64] {
        &self.series.close()[self.range.clone()]
    }

    /// The time of a bar of the range, for people.
    pub fn label(&self, bar: usize) -> String {
        self.series.label(self.range.start + bar)
    }

    pub fn dates(&self) -> String {
        let date = |bar: usize| self.series.wall(bar).label(false);
        format!("{} → {}", date(self.range.start), date(self.range.end - 1))
    }

    pub fn price_decimals(&self) -> usize {
        self.price_decimals
    }

    pub fn policy(&self, rules: Rules) -> Policy {
        rules.policy(self.record.as_ref().map(|record| record.own_cost))
    }

    /// The rules as they are for daily bars, which the defaults suit; fitted for finer ones.
    pub fn suited(&self, rules: Rules) -> Rules {
        if self.series.interval().is_intraday() { self.fitted(rules) } else { rules }
    }

    /// Rules that suit these bars: a minimum return of `σ·√h`, with `σ` the standard deviation of bar returns and
    /// `h` the median bars held; half of that as the drawdown; and, without trades, a tenth as the cost.
    pub fn fitted(&self, rules: Rules) -> Rules {
        let deviation = self.close().windows(2).map(|pair| pair[1] / pair[0] - 1.0).std_dev();
        let trips = self.record.iter().flat_map(|record| &record.trips);
        let held: Vec<f64> = trips.map(|trip| trip.bars_held() as f64).collect();
        let bars_held = if held.is_empty() { 5.0 } else { Data::new(held).median().max(1.0) };
        let typical_move = deviation * bars_held.sqrt();
        if !(1e-9..=Rate::MOST).contains(&typical_move) {
            return rules;
        }
        let [min_return, max_drawdown, cost] = [1.0, 2.0, 10.0].map(|part| format::rounded(typical_move / part, 2));
        let cost = if self.record.is_some() { rules.cost } else { Some(cost.min(Rules::MOST_COST)) };
        Rules { min_return, max_drawdown, cost, ..rules }
    }
}
