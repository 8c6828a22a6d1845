//! Exchange rates by day.

use std::collections::{BTreeMap, HashMap};

use crate::market::{Currency, Fill};

/// A rate serves for so many days after its own, which covers holidays.
const DAYS_VALID: i64 = 7;

/// For each pair of currencies and each day, what one of the first was worth in the second.
#[derive(Debug, Default)]
pub struct Rates(HashMap<(Currency, Currency), BTreeMap<i64, f64>>);

impl Rates {
    /// Those at which the exports converted their own fills.
    pub fn of_fills(fills: &[Fill]) -> Self {
        let mut rates = Self::default();
        for fill in fills {
            if let Some((from, conversion)) = fill.currency.zip(fill.conversion)
                && let Some(to) = conversion.to
            {
                rates.add(from, to, fill.time.day(), conversion.rate);
            }
        }
        rates
    }

    /// It replaces an earlier one for that day.
    pub fn add(&mut self, from: Currency, to: Currency, day: i64, rate: f64) {
        if rate > 0.0 {
            self.0.entry((from, to)).or_default().insert(day, rate);
        }
    }

    /// The latest up to that day, directly or through euros or dollars.
    pub fn on(&self, day: i64, from: Currency, to: Currency) -> Option<f64> {
        let through = |third: Currency| Some(self.direct(day, from, third)? * self.direct(day, third, to)?);
        self.direct(day, from, to).or_else(|| through(Currency::EUR)).or_else(|| through(Currency::USD))
    }

    fn direct(&self, day: i64, from: Currency, to: Currency) -> Option<f64> {
        if from == to {
            return Some(1.0);
        }
        let latest = |pair| self.0.get(&pair)?.range(day - DAYS_VALID..=day).next_back();
        let straight = latest((from, to)).map(|(day, rate)| (*day, *rate));
        let inverse = latest((to, from)).map(|(day, rate)| (*day, rate.recip()));
        // Of two on one day, the last is taken.
        [inverse, straight].into_iter().flatten().max_by_key(|(day, _)| *day).map(|(_, rate)| rate)
    }
}
