//! Which of the library's series to use for a symbol.

use std::cmp::Reverse;

use super::{Coverage, StoredSeries};
use crate::{
    import::MergedTrades,
    journal::NameIndex,
    market::{Class, DAY, DateRange, Fill, HOUR, Interval, SymbolDetails},
};

/// The library's series as they were when it was listed.
#[derive(Debug, Default)]
pub struct LibraryIndex {
    symbols: NameIndex,
    /// For each symbol, from the finest interval on.
    series: Vec<Vec<StoredSeries>>,
}

impl LibraryIndex {
    pub(super) fn new(sorted: Vec<StoredSeries>) -> Self {
        let series: Vec<Vec<_>> = sorted.chunk_by(|a, b| a.symbol == b.symbol).map(Vec::from).collect();
        Self { symbols: NameIndex::new(series.iter().map(|own| own[0].symbol.clone()).collect()), series }
    }

    pub fn is_empty(&self) -> bool {
        self.series.is_empty()
    }

    pub fn symbols(&self) -> impl Iterator<Item = &str> {
        self.series.iter().map(|own| own[0].symbol.as_str())
    }

    /// From the finest interval on.
    pub fn series_of(&self, symbol: &str) -> &[StoredSeries] {
        match self.series.binary_search_by(|own| own[0].symbol.cmp(&symbol.to_uppercase())) {
            Ok(place) => &self.series[place],
            // Fills that name no symbol are of the only one.
            Err(_) if symbol.is_empty() && self.series.len() == 1 => &self.series[0],
            Err(_) => self.symbols.surest([symbol]).map_or(&[], |place| &self.series[place]),
        }
    }

    /// The series that are kept under some spelling of a dated future, with its own spelling last.
    fn of_delivery(&self, contract: &str, trades: &MergedTrades) -> Option<Vec<&StoredSeries>> {
        let future = trades.instrument(contract).filter(|own| own.class == Class::Future)?;
        let delivery = SymbolDetails::of(contract).delivery?;
        let places = [future.root.as_str(), contract].into_iter().flat_map(|name| self.symbols.naming(name));
        let own = places.filter(|(place, _)| SymbolDetails::of(self.symbols.name(*place)).delivery == Some(delivery));
        Some(own.flat_map(|(place, _)| &self.series[place]).collect::<Vec<_>>()).filter(|own| !own.is_empty())
    }

    /// The finest series that covers the symbol's fills within `dates`, or else the most of them. With no such fill it
    /// is the one with most of those dates. None is coarser than `coarsest`, unless all are.
    pub fn best_for(
        &self,
        symbol: &str,
        trades: &MergedTrades,
        dates: DateRange,
        coarsest: Option<Interval>,
    ) -> Option<&StoredSeries> {
        let contracts = trades.contracts(symbol);
        // A symbol's own name comes last, and wins a tie with its root and its other names.
        let names = contracts.iter().flat_map(|contract| trades.names_of(contract)).chain([symbol]);
        let mut candidates: Vec<&StoredSeries> = names.flat_map(|name| self.series_of(name)).collect();
        candidates.dedup();
        if let [contract] = contracts[..]
            && let Some(own) = self.of_delivery(contract, trades)
        {
            // The root's name also finds its other contracts.
            candidates.retain(|stored| SymbolDetails::of(&stored.symbol).delivery.is_none());
            candidates.extend(own);
        }
        candidates.retain(|stored| !trades.is_other_listing(&stored.symbol, symbol));
        let is_fine_enough = |stored: &&StoredSeries| coarsest.is_none_or(|coarsest| stored.interval <= coarsest);
        if candidates.iter().any(is_fine_enough) {
            candidates.retain(is_fine_enough);
        }
        if candidates.len() <= 1 {
            return candidates.pop();
        }
        let mut fills = trades.fills_taken_as(symbol);
        fills.retain(|fill| dates.contains(fill.time.date()));
        candidates.into_iter().max_by_key(|stored| {
            // A damaged file is chosen only as the last, and then reading it says so.
            let coverage = stored.coverage().unwrap_or_default();
            let covered = fills.iter().filter(|fill| covers(&coverage, stored.interval, fill)).count();
            (covered, if covered == 0 { days_within(&coverage, dates) } else { 0 }, Reverse(stored.interval))
        })
    }
}

/// An evening may belong to the next trading day, and a week's or a month's bar has the date of only one of its days.
fn covers(coverage: &Coverage, interval: Interval, fill: &Fill) -> bool {
    let holds = |shift: i64| coverage.holds(fill.time.plus(shift).date());
    let within_bar = interval.longest().max(DAY) - DAY;
    holds(0) || holds(7 * HOUR) || holds(-within_bar) || holds(within_bar)
}

fn days_within(coverage: &Coverage, dates: DateRange) -> i64 {
    let clipped = coverage.spans.iter().map(|(first, last)| {
        let first = dates.from.map_or(*first, |from| from.max(*first));
        let last = dates.to.map_or(*last, |to| to.min(*last));
        ((last - first).num_days() + 1).max(0)
    });
    clipped.sum()
}
