//! The findings of simulated trades, by the same search as a trader's.

use std::sync::Arc;

use crate::{
    account::{Annotations, Book, Converter, Filter, PlacedBars, Pool, Rates, Selection},
    findings::{Findings, find},
    market::Instrument,
    progress::Progress,
    review::Study,
};

/// `None` if cancelled.
pub fn simulated_findings(study: &Study, progress: &Progress) -> Option<Findings> {
    let converter = Converter::new(None, None, &[], Rates::default());
    let book = study.record.as_ref().map(|record| Book {
        symbol: study.series.name().into(),
        instrument: Instrument::named(study.series.name(), ""),
        ledger: record.placed.ledger.clone(),
        rates: converter.rates_of(record.ledger()),
        is_left_out: false,
        bars: Some(PlacedBars { series: study.series.clone(), placed: record.placed.clone() }),
    });
    let pool = Pool::new(book.into_iter().collect(), &[], converter);
    find(&Selection::new(Arc::new(pool), Filter::default(), &Annotations::default()), progress)
}
