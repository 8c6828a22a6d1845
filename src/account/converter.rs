//! Finds the account's currency, and the rate of any money to it.

use std::collections::BTreeMap;

use super::Rates;
use crate::{
    ledger::Ledger,
    market::{Currency, Fill},
};

/// Converts into one currency.
#[derive(Debug, Default)]
pub struct Converter {
    pub currency: Option<Currency>,
    /// What money that names no currency is taken to be in.
    unnamed: Option<Currency>,
    rates: Rates,
}

impl Converter {
    /// The account's currency is the one that is `asked` for, else the one that a file `states`, else the commonest.
    pub fn new(asked: Option<Currency>, stated: Option<Currency>, fills: &[Fill], rates: Rates) -> Self {
        let mut counts: BTreeMap<Option<Currency>, usize> = BTreeMap::new();
        for fill in fills {
            *counts.entry(fill.conversion.map_or(fill.currency, |conversion| conversion.to)).or_default() += 1;
        }
        // Beside a contract in euros, a share that names no currency may well be in dollars.
        let has_unnamed = counts.contains_key(&None);
        let may_be_meant = |currency: &Option<Currency>| !has_unnamed || *currency == Some(Currency::USD);
        let commonest =
            counts.into_iter().filter(|(currency, _)| may_be_meant(currency)).max_by_key(|(_, count)| *count);
        let own = stated.or(commonest.and_then(|(currency, _)| currency));
        Self { currency: asked.or(own), unnamed: own.or(asked), rates }
    }

    pub fn rate(&self, day: i64, from: Option<Currency>) -> Option<f64> {
        let from = from.or(self.unnamed);
        if from == self.currency { Some(1.0) } else { self.rates.on(day, from?, self.currency?) }
    }

    /// The fill's own rate comes first.
    fn rate_of(&self, fill: &Fill) -> Option<f64> {
        let day = fill.time.day();
        match fill.conversion {
            Some(conversion)
                if conversion.to.is_some() && fill.currency.is_some() && fill.currency == self.currency =>
            {
                Some(1.0)
            }
            Some(conversion) => self
                .rate(day, conversion.to)
                .map(|onward| conversion.rate * onward)
                .or_else(|| self.rate(day, Some(fill.currency?))),
            None => self.rate(day, fill.currency),
        }
    }

    /// A rate for each fill; `None` if any has none.
    pub fn rates_of(&self, ledger: &Ledger) -> Option<Vec<f64>> {
        ledger.fills.iter().map(|adjusted| self.rate_of(&adjusted.fill)).collect()
    }
}
