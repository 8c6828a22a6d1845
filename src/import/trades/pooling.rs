//! Gathers the rows of all files by symbol, each once and under its account.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{TradeFile, accounts::Owner, holdings::HoldingEvent, overlap, record::Renames};
use crate::market::{CashEvent, Fill};

/// Under each symbol's latest ticker.
pub fn cash_of(files: &[Arc<TradeFile>], owners: &[Option<Owner>], renames: &Renames) -> Vec<CashEvent> {
    let identity = |cash: &CashEvent| (cash.time.day(), cash.symbol.clone(), cash.kind, cash.amount.to_bits());
    let by_file = files.iter().zip(owners).map(|(file, owner)| with_owner(&file.cash, owner, |cash| &mut cash.account));
    let mut all = overlap::counted_once(by_file, identity, |cash| &cash.account);
    for cash in &mut all {
        cash.symbol = renames.current(&cash.symbol);
    }
    all
}

/// A file's rows, of which those that name no account are given its owner.
fn with_owner<T: Clone>(rows: &[T], owner: &Option<Owner>, account_of: fn(&mut T) -> &mut Arc<str>) -> Vec<T> {
    let mut rows = rows.to_vec();
    if let Some(owner) = owner {
        for account in rows.iter_mut().map(account_of).filter(|account| account.is_empty()) {
            *account = owner.name.clone();
        }
    }
    rows
}

/// Where each symbol's fills stand, under its latest ticker.
pub fn places_by_symbol(fills: &[Fill], renames: &Renames) -> BTreeMap<Arc<str>, Vec<usize>> {
    let mut as_written: HashMap<&Arc<str>, Vec<usize>> = HashMap::new();
    for (place, fill) in fills.iter().enumerate() {
        as_written.entry(&fill.symbol).or_default().push(place);
    }
    let mut by_symbol: BTreeMap<Arc<str>, Vec<usize>> = BTreeMap::new();
    for (symbol, places) in as_written {
        let all = by_symbol.entry(renames.current(symbol)).or_default();
        all.extend(places);
        all.sort_unstable();
    }
    by_symbol
}

/// Each symbol's are in order of time.
pub fn events_by_symbol(
    files: &[Arc<TradeFile>],
    owners: &[Option<Owner>],
    renames: &Renames,
) -> HashMap<Arc<str>, Vec<HoldingEvent>> {
    let identity =
        |event: &HoldingEvent| (event.moment.time.day(), event.symbol.clone(), format!("{:?}", event.change));
    let by_file =
        files.iter().zip(owners).map(|(file, owner)| with_owner(&file.events, owner, |event| &mut event.account));
    let mut events = overlap::counted_once(by_file, identity, |event| &event.account);
    events.sort_by_key(|event| event.moment.time);
    let mut by_symbol: HashMap<Arc<str>, Vec<HoldingEvent>> = HashMap::new();
    for event in events {
        by_symbol.entry(renames.current(&event.symbol)).or_default().push(event);
    }
    by_symbol
}
