//! What the same money would have made in an index.

use chrono::NaiveDate;

use super::Selection;
use crate::market::{DateRange, Notice, Series, SeriesBar};

/// A close serves for so many days after its own, which covers holidays.
const DAYS_VALID: i64 = 7;

/// Each closed position's opening value, held in the index from the close of its opening day to that of its closing
/// day, by that day.
pub fn benchmark_profits(selection: &Selection, index: &Series) -> Result<Vec<(NaiveDate, f64)>, Notice> {
    let close_on = |date: NaiveDate| {
        let last = index.range(DateRange { from: None, to: Some(date) }).end.checked_sub(1);
        let recent = last.filter(|last| (date - index.day(SeriesBar(*last)).date()).num_days() <= DAYS_VALID);
        let missing = || Notice::warning(format!("The index, {}, has no price for {date}.", index.name()));
        recent.map(|last| index.close()[last]).ok_or_else(missing)
    };
    let mut profits = Vec::new();
    for (place, book) in selection.pool.books.iter().enumerate().filter(|(_, book)| book.is_counted()) {
        let fills = &book.ledger.fills;
        for lot in selection.lots(place) {
            let Some(closing) = lot.closed_by.filter(|fill| selection.filter.dates.contains(fills[*fill].day)) else {
                continue;
            };
            let growth = close_on(fills[closing].day)? / close_on(fills[lot.opened_by].day)?;
            // The index is held in the position's currency, so that an exchange rate favours neither.
            let rates = [book.rate(lot.opened_by), book.rate(closing)];
            let moved = book.instrument.class.converted_move([1.0, growth], rates);
            profits.push((fills[closing].day, book.ledger.lot_stake(lot) * moved));
        }
    }
    profits.sort_by_key(|(day, _)| *day);
    Ok(profits)
}
