//! The account's lists: round trips, open positions, and the money beside them.

use std::collections::BTreeMap;

use super::result_in;
use crate::{
    account::{Annotations, Book, Selection, Trade},
    market::{CashKind, format},
    report::{Cell, Table, Tone},
};

const DEPOSIT: &str = "Deposit";
const WITHDRAWAL: &str = "Withdrawal";

fn symbol_cell(book: &Book) -> Cell {
    Cell::text(if book.symbol.is_empty() { "(no symbol)" } else { &book.symbol })
}

/// A symbol's rows share their decimals, so that they line up.
fn decimals(book: &Book) -> usize {
    book.instrument.tick().map(format::tick_decimals).unwrap_or_else(|| {
        let prices: Vec<f64> = book.ledger.fills.iter().take(40).map(|adjusted| adjusted.price).collect();
        format::price_decimals(&prices)
    })
}

/// Without prices, only what has closed has an exit and a result.
pub fn trades_table<'a>(
    selection: &Selection,
    trades: impl IntoIterator<Item = &'a Trade>,
    annotations: &Annotations,
) -> Table {
    let pool = &selection.pool;
    let is_annotated = !annotations.is_empty();
    let row = |trade: &Trade| {
        let book = pool.book_of(trade);
        let trip = &book.ledger.trips[trade.id.trip];
        let label = |fill: usize| book.ledger.fills[fill].fill.label();
        let has_result = trade.close_price.is_some() && !book.is_left_out;
        let result = |figure: f64| if has_result { figure } else { f64::NAN };
        let mut cells = vec![
            symbol_cell(book),
            Cell::side(trade.side),
            Cell::text(label(trip.first_fill)),
            result_in(result(trade.net_profit), pool.currency_of(book)),
            Cell::result(result(trade.net_return), format::percent),
            Cell::figure(trade.quantity, format::quantity),
            Cell::decimal(trade.open_price, decimals(book)),
            Cell::decimal(trade.close_price, decimals(book)),
            Cell::text(trip.last_fill.filter(|_| trade.is_closed()).map_or("still open".into(), label)),
        ];
        if is_annotated {
            cells.push(Cell::result(trade.r_multiple().unwrap_or(f64::NAN), |r| format::grouped(r, 2)));
            cells.push(Cell::text(trade.tags.join(", ")));
            cells.push(Cell::text(annotations.get(&trade.id).map_or("", |annotation| &annotation.text)));
        }
        cells
    };
    let headers = ["Symbol", "Side", "Opened", "Result", "Net", "Quantity", "Entry", "Exit", "Closed"];
    let headers = headers.into_iter().chain(["R", "Tags", "Note"].into_iter().filter(|_| is_annotated));
    Table::new("Round trips", headers, trades.into_iter().map(row))
}

pub fn open_table(selection: &Selection) -> Table {
    let pool = &selection.pool;
    let row = |holding: crate::account::Holding| {
        let book = &pool.books[holding.book];
        let profit = holding.profit.filter(|_| !book.is_left_out).unwrap_or(f64::NAN);
        vec![
            symbol_cell(book),
            Cell::figure(holding.quantity, format::quantity),
            result_in(profit, pool.currency_of(book)),
            Cell::decimal(holding.open_price, decimals(book)),
            Cell::decimal(holding.last_price, decimals(book)),
            Cell::text(holding.priced_on.map(|day| day.label(false)).unwrap_or_default()),
            Cell::text(holding.since.label(false)),
        ]
    };
    let headers = ["Symbol", "Held", "Result", "Entry", "Last", "As of", "Since"];
    Table::new("Open positions", headers, selection.holdings().into_iter().map(row))
}

pub fn cash_table(selection: &Selection) -> Table {
    let rows = selection.cash().map(|(event, rate)| {
        let kind = match event.kind {
            CashKind::Dividend => "Dividend",
            CashKind::Interest => "Interest",
            CashKind::Tax => "Tax",
            CashKind::Charge => "Charge",
            CashKind::Transfer if event.amount < 0.0 => WITHDRAWAL,
            CashKind::Transfer => DEPOSIT,
        };
        let mut amount = match rate {
            Some(rate) => result_in(event.amount * rate, selection.pool.currency),
            None => result_in(event.amount, event.currency),
        };
        if event.kind == CashKind::Transfer {
            amount.tone = Tone::Plain;
        }
        vec![Cell::text(event.time.label(false)), Cell::text(kind), Cell::text(&*event.symbol), amount]
    });
    Table::new("Income and transfers", ["Date", "Kind", "Symbol", "Amount"], rows)
}

fn is_transfer(row: &[Cell]) -> bool {
    row.get(1).is_some_and(|kind| kind.text == DEPOSIT || kind.text == WITHDRAWAL)
}

pub fn has_transfers(table: &Table) -> bool {
    table.rows.iter().any(|row| is_transfer(row))
}

/// The sum of a table's results or amounts, for each currency that they are written in. A transfer is no gain.
pub fn subtotal(table: &Table) -> Vec<Cell> {
    let Some(column) = money_column(table) else { return Vec::new() };
    let mut sums: BTreeMap<_, f64> = BTreeMap::new();
    for cell in table.rows.iter().filter(|row| !is_transfer(row)).map(|row| &row[column]) {
        if let Some(amount) = cell.number {
            *sums.entry(cell.currency).or_default() += amount;
        }
    }
    sums.into_iter().map(|(currency, sum)| result_in(sum, currency)).collect()
}

/// The same for round trips, whose table may be too long to make.
pub fn trades_subtotal(selection: &Selection, trades: &[Trade]) -> Vec<Cell> {
    let mut sums: BTreeMap<_, f64> = BTreeMap::new();
    for trade in trades {
        let book = selection.pool.book_of(trade);
        if !book.is_left_out {
            *sums.entry(selection.pool.currency_of(book)).or_default() += trade.net_profit;
        }
    }
    sums.into_iter().map(|(currency, sum)| result_in(sum, currency)).collect()
}

fn money_column(table: &Table) -> Option<usize> {
    table.headers.iter().position(|header| header == "Result" || header == "Amount")
}

/// With a last row for each of its subtotals.
pub fn with_total(mut table: Table) -> Table {
    let Some(column) = money_column(&table) else { return table };
    let title = if has_transfers(&table) { "Total without transfers" } else { "Total" };
    for sum in subtotal(&table) {
        let mut row = vec![Cell::default(); table.headers.len()];
        row[0] = Cell::text(title);
        row[column] = sum;
        table.rows.push(row);
    }
    table
}
