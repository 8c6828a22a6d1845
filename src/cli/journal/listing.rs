//! `journal list`.

use chrono::NaiveDate;
use serde::Serialize;

use crate::{
    cli::{context::Context, print, stop::Stop},
    journal::{Correction, Coverage, FillChange, Import, ImportKind},
    market::{Interval, WallTime, format::counted},
    report::{Cell, Table},
    workspace::Home,
};

#[derive(Serialize)]
struct Prices {
    symbol: String,
    interval: Interval,
    #[serde(flatten)]
    coverage: Coverage,
}

#[derive(Serialize)]
struct Listing {
    imports: Vec<Import>,
    corrections: Vec<Correction>,
    prices: Vec<Prices>,
    notes: usize,
}

pub fn print(context: &mut Context, home: &Home) -> Result<(), Stop> {
    let journal = home.journal();
    journal.check()?;
    let notes = home.notes()?.count() + journal.day_notes()?.len();
    let mut listing =
        Listing { imports: journal.imports()?, corrections: journal.corrections()?, prices: Vec::new(), notes };
    for stored in journal.library().list()? {
        let coverage = stored.coverage().unwrap_or_else(|error| {
            print::notices([error.into()]);
            Coverage::default()
        });
        listing.prices.push(Prices { symbol: stored.symbol, interval: stored.interval, coverage });
    }
    let out = &mut context.out;
    if context.shared.json {
        return Ok(print::json(out, &listing)?);
    }
    let counts = [
        counted(listing.imports.len(), "import"),
        counted(listing.notes, "note"),
        counted(listing.prices.len(), "file") + " of prices",
    ];
    print::line(out, &format!("{}: {}.", home.0.display(), counts.join(", ")))?;
    let imports = listing.imports.iter().map(import_row);
    print::table(out, &Table::new("Imports", ["Number", "File", "Fills", "From", "To", "Added"], imports), 0)?;
    let corrections = listing.corrections.iter().enumerate().map(correction_row);
    print::table(out, &Table::new("Corrections", ["Number", "Symbol", "Time", "Change"], corrections), 0)?;
    let prices = listing.prices.iter().map(prices_row);
    Ok(print::table(out, &Table::new("Prices", ["Symbol", "Interval", "Bars", "From", "To", "Holes"], prices), 0)?)
}

fn date_cell(date: Option<NaiveDate>) -> Cell {
    Cell::text(date.map(|date| date.to_string()).unwrap_or_default())
}

fn import_row(import: &Import) -> Vec<Cell> {
    vec![
        Cell::count(import.id as usize),
        Cell::text(match import.kind {
            ImportKind::Trades => import.name.clone(),
            ImportKind::Rates => format!("{} (rates)", import.name),
        }),
        Cell::count(import.contents.fills),
        date_cell(import.contents.dates.from),
        date_cell(import.contents.dates.to),
        date_cell(Some(WallTime(import.added.saturating_mul(1_000_000)).date())),
    ]
}

fn correction_row((index, Correction { fill, change, .. }): (usize, &Correction)) -> Vec<Cell> {
    let FillChange { is_deleted, time, side, quantity, price, fee } = change;
    let changes = [
        is_deleted.then(|| "deleted".to_string()),
        time.map(|time| format!("time {time}")),
        side.map(|side| side.action().to_string()),
        quantity.map(|quantity| format!("quantity {quantity}")),
        price.map(|price| format!("price {price}")),
        fee.map(|fee| format!("fee {fee}")),
    ];
    let changes: Vec<String> = changes.into_iter().flatten().collect();
    let time = fill.time.trim_end_matches("T00:00:00").replace('T', " ");
    vec![Cell::count(index + 1), Cell::text(&*fill.symbol), Cell::text(time), Cell::text(changes.join(", "))]
}

fn prices_row(Prices { symbol, interval, coverage }: &Prices) -> Vec<Cell> {
    vec![
        Cell::text(symbol),
        Cell::text(interval.to_string()),
        Cell::count(coverage.bars),
        date_cell(coverage.spans.first().map(|(first, _)| *first)),
        date_cell(coverage.spans.last().map(|(_, last)| *last)),
        Cell::count(coverage.spans.len().saturating_sub(1)),
    ]
}
