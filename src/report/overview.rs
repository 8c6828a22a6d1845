//! The tables of the account overview.

use super::{Cell, Table, Tone};
use crate::{
    account::{Holding, Overview},
    market::format,
    review::{Metric, Position, RoundTrip, total},
};

fn symbol(holding: &Holding) -> Cell {
    Cell::text(if holding.symbol.is_empty() { "(no symbol)" } else { &holding.symbol })
}

pub fn overview_table(overview: &Overview) -> Table {
    let any_reviewed = overview.holdings.iter().any(|holding| holding.reviewed.is_some());
    let row = |holding: &Holding| {
        let (fills, reviewed) =
            (&holding.record.ledger.fills, holding.reviewed.as_ref().and_then(|reviewed| reviewed.as_ref().ok()));
        let mut cells = vec![
            symbol(holding),
            Cell::count(holding.record.trips.len()),
            Cell::result(holding.net_profit(), format::money)
                .hinted("Over closed positions, after fees, in the currency of its price."),
            Cell::figure(holding.gross_profit() - holding.net_profit(), format::money),
            Cell::figure(holding.still_held(), format::quantity),
        ];
        if any_reviewed {
            let ratio = reviewed.and_then(|reviewed| reviewed.ratio);
            cells.extend([
                ratio.map_or(Cell::decimal(None, 2), |ratio| Cell::ratio(Metric::TotalReturn, Ok(ratio))),
                Cell::figure(reviewed.and_then(|reviewed| reviewed.hit_rate), format::share),
                Cell::text(reviewed.and_then(|reviewed| reviewed.largest_cause).map_or("", |cause| cause.title())),
            ]);
        }
        let [first, last] =
            [fills.first(), fills.last()].map(|fill| fill.map(|fill| fill.time.label(false)).unwrap_or_default());
        cells.push(match (&holding.prices, &holding.reviewed) {
            (Some(source), Some(Err(notice))) => Cell {
                tone: Tone::Bad,
                ..Cell::text(format!("{} does not match", source.origin.name())).hinted(&notice.text)
            },
            (Some(source), _) => Cell::text(source.origin.name()),
            (None, _) => Cell { tone: Tone::Muted, ..Cell::text(format!("wanted: {first} to {last}")) },
        });
        cells
    };
    let with_prices = ["Ratio", "Hit rate", "Largest cause"].into_iter().filter(|_| any_reviewed);
    let headers =
        ["Symbol", "Round trips", "P&L", "Fees", "Still held"].into_iter().chain(with_prices).chain(["Prices"]);
    Table::new("P&L by symbol", headers, overview.holdings.iter().map(row))
}

/// Without prices, only what has closed has an exit and a result.
pub fn account_trips_table<'a>(trips: impl IntoIterator<Item = (&'a Holding, &'a RoundTrip)>) -> Table {
    let row = |(holding, trip): (&Holding, &RoundTrip)| {
        // A symbol's rows share their decimals, so that they line up.
        let prices: Vec<f64> = holding.record.positions.iter().take(40).map(|position| position.open_price).collect();
        let (record, decimals) = (&holding.record, format::price_decimals(&prices));
        let closed =
            || trip.positions.iter().map(|index| &record.positions[*index]).filter(|position| !position.is_open);
        let realised = |figure: fn(&Position) -> f64| closed().next().map_or(f64::NAN, |_| total(closed().map(figure)));
        vec![
            symbol(holding),
            Cell::side(trip.side),
            Cell::text(record.fill(trip.entry_fill).label()),
            Cell::text(trip.exit_fill.map_or("still open".into(), |fill| record.fill(fill).label())),
            Cell::figure(trip.largest, format::quantity),
            Cell::decimal(trip.open_price, decimals),
            Cell::decimal(
                realised(|position| position.close_price * position.quantity) / realised(|position| position.quantity),
                decimals,
            ),
            Cell::result(realised(Position::weighted_return), format::percent),
            Cell::result(realised(Position::net_profit), format::money),
        ]
    };
    Table::new(
        "Round trips",
        ["Symbol", "Side", "Opened", "Closed", "Quantity", "Entry", "Exit", "Net", "P&L"],
        trips.into_iter().map(row),
    )
}
