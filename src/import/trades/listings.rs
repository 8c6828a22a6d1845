//! One ticker at several brokers: a share in dollars at one may be its listing in euros at another, and shares may move.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::holdings::HoldingEvent;
use crate::market::{Class, Currency, Fill, has_several_currencies, listing_name};

/// What a record has of one symbol.
pub struct Listing {
    pub symbol: Arc<str>,
    /// Where its fills stand among all.
    pub places: Vec<usize>,
    pub fills: Vec<Fill>,
    pub events: Vec<HoldingEvent>,
}

impl Listing {
    /// Where shares left one broker and came to another, the two keep one book, under the name of the later.
    pub fn join_transfers(mut self) -> Self {
        let is_of_broker =
            |account: &Arc<str>| self.fills.iter().any(|fill| fill.is_account_inferred && fill.account == *account);
        let moves = self.events.iter().filter(|event| event.moves_holding_without_trade());
        let brokers: Vec<Arc<str>> = moves.map(|event| event.account.clone()).filter(is_of_broker).collect();
        let Some(later) = brokers.last().filter(|later| brokers.iter().any(|other| other != *later)) else {
            return self;
        };
        let accounts = self.fills.iter_mut().map(|fill| &mut fill.account);
        for account in accounts.chain(self.events.iter_mut().map(|event| &mut event.account)) {
            if brokers.contains(account) {
                *account = later.clone();
            }
        }
        self
    }

    /// Takes in another of the same name, as when a file has `MSFT (EUR)` itself.
    pub fn absorb(&mut self, other: &mut Self) {
        self.places.append(&mut other.places);
        self.fills.append(&mut other.fills);
        let by_place: BTreeMap<usize, Fill> = self.places.drain(..).zip(self.fills.drain(..)).collect();
        for (place, fill) in by_place {
            self.places.push(place);
            self.fills.push(fill);
        }
        self.events.append(&mut other.events);
        self.events.sort_by_key(|event| event.moment.time);
    }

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
            let symbol = if is_main { self.symbol.clone() } else { listing_name(&self.symbol, *currency).into() };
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
