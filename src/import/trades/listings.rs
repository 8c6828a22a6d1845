//! One ticker may be a share in dollars at one broker, and its listing in euros at another.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::holdings::HoldingEvent;
use crate::market::{Class, Currency, Fill};

/// What a record has of one symbol.
pub struct Listing {
    pub symbol: Arc<str>,
    /// Where its fills stand among all.
    pub places: Vec<usize>,
    pub fills: Vec<Fill>,
    pub events: Vec<HoldingEvent>,
}

impl Listing {
    /// One for each currency, where each account keeps to one. That in dollars, or else the most traded, keeps the
    /// ticker, and the others are named like `MSFT (EUR)`.
    pub fn by_currency(self) -> Vec<Self> {
        let Some(currencies) = self.currency_of_each_account() else { return vec![self] };
        let mut counts: BTreeMap<Currency, usize> = BTreeMap::new();
        for currency in self.fills.iter().filter_map(|fill| fill.currency) {
            *counts.entry(currency).or_default() += 1;
        }
        let main = counts.iter().max_by_key(|(currency, count)| (**currency == Currency::USD, **count));
        let main = main.map(|(currency, _)| *currency);
        let listing = |currency: &Currency| {
            let is_own = |account: &str| currencies.get(account).copied().or(main) == Some(*currency);
            let own = self.places.iter().zip(&self.fills).filter(|(_, fill)| is_own(&fill.account));
            let (places, fills) = own.map(|(place, fill)| (*place, fill.clone())).unzip();
            let events = self.events.iter().filter(|event| is_own(&event.account)).cloned().collect();
            let is_main = main == Some(*currency);
            let symbol = if is_main { self.symbol.clone() } else { format!("{} ({currency})", self.symbol).into() };
            Self { symbol, places, fills, events }
        };
        counts.keys().map(listing).collect()
    }

    /// `None` unless it is a share in several currencies, and each account has it in one.
    fn currency_of_each_account(&self) -> Option<HashMap<Arc<str>, Currency>> {
        if !has_several_currencies(&self.fills) || self.fills[0].class != Class::Share {
            return None;
        }
        let mut currencies = HashMap::new();
        for fill in &self.fills {
            if let Some(currency) = fill.currency
                && currencies.insert(fill.account.clone(), currency).is_some_and(|other| other != currency)
            {
                return None;
            }
        }
        Some(currencies)
    }
}

pub fn has_several_currencies(fills: &[Fill]) -> bool {
    let mut currencies = fills.iter().filter_map(|fill| fill.currency);
    currencies.next().is_some_and(|first| currencies.any(|other| other != first))
}
