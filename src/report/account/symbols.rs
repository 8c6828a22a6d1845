//! The account by symbol, with contracts under their root and options under their underlying.

use std::collections::BTreeMap;

use super::result_in;
use crate::{
    account::{Book, Selection},
    engine::{Account, ReviewSummary, SymbolAccount},
    market::{Class, Currency, format},
    report::{Cell, Table, Titled, Tone, policy_text},
};

/// One row: a root's books in one currency.
#[derive(Debug, Default)]
pub struct Root {
    pub name: String,
    /// Places in the pool. The one to chart comes first.
    pub books: Vec<usize>,
    currency: Option<Currency>,
    closed: usize,
    wins: usize,
    open: usize,
    /// NaN if any of it is in doubt.
    net_profit: f64,
    fees: f64,
}

/// In alphabetical order.
pub fn roots(selection: &Selection) -> Vec<Root> {
    let pool = &selection.pool;
    // By book first, since there are few books and many trades.
    let mut books: Vec<Root> = pool.books.iter().map(|_| Root::default()).collect();
    for trade in selection.trades.iter().chain(&selection.uncounted) {
        let book = &mut books[trade.id.book];
        book.closed += usize::from(trade.is_closed());
        book.wins += usize::from(trade.is_closed() && trade.net_profit > 0.0);
        book.open += usize::from(!trade.is_closed());
    }
    for (booking, book) in selection.all_bookings() {
        let net_profit = if book.is_left_out { f64::NAN } else { booking.net_profit };
        books[pool.trades[booking.trade].id.book].net_profit += net_profit;
    }
    for (book, fee) in selection.fees() {
        books[book].fees += fee;
    }
    let counts: Vec<usize> = books.iter().map(|book| book.closed + book.open).collect();
    let mut roots: BTreeMap<(&str, Option<Currency>), Root> = BTreeMap::new();
    for (place, (own, book)) in books.into_iter().zip(&pool.books).enumerate() {
        let root = roots.entry((&book.instrument.root, pool.currency_of(book))).or_default();
        root.books.extend((counts[place] > 0).then_some(place));
        root.closed += own.closed;
        root.wins += own.wins;
        root.open += own.open;
        root.net_profit += own.net_profit;
        root.fees += own.fees;
    }
    roots.retain(|_, root| !root.books.is_empty());
    let finished = |((name, currency), mut root): ((&str, _), Root)| {
        let is_option = |book: usize| pool.books[book].instrument.class == Class::Option;
        root.books.sort_by_key(|book| (is_option(*book), std::cmp::Reverse(counts[*book])));
        Root { name: name.into(), currency, ..root }
    };
    roots.into_iter().map(finished).collect()
}

fn name_cell(root: &Root, books: &[Book]) -> Cell {
    let options = root.books.iter().filter(|book| books[**book].instrument.class == Class::Option).count();
    let name = &root.name;
    Cell::text(match (root.books.len() - options, options) {
        _ if name.is_empty() => "(no symbol)".into(),
        (1, 0) => books[root.books[0]].symbol.clone(),
        (contracts, 0) => format!("{name}, {}", format::counted(contracts, "contract")),
        (0, _) => format!("{name}, {}", format::counted(options, "option")),
        _ => format!("{name} and {}", format::counted(options, "option")),
    })
}

fn review_cells(review: Option<&ReviewSummary>) -> [Cell; 4] {
    let policy = review.map_or(Cell::default(), |ReviewSummary { policy, .. }| {
        Cell::text(format!("{} / {}", policy.minimum(), policy.drawdown())).hinted(policy_text(policy))
    });
    [
        Cell::figure(review.and_then(|review| review.ratio), format::share),
        Cell::figure(review.and_then(|review| review.hit_rate), format::share),
        Cell::text(review.and_then(|review| review.largest_cause).map_or("", Titled::title)),
        policy,
    ]
}

fn prices_cell(own: &SymbolAccount) -> Cell {
    match (&own.prices, &own.review) {
        (Some(source), Some(Err(notice))) => Cell {
            tone: Tone::Bad,
            ..Cell::text(format!("{} does not match", source.origin.name())).hinted(&notice.text)
        },
        (Some(source), _) => Cell::text(source.origin.name()),
        (None, _) => {
            let fills = &own.ledger.fills;
            let [first, last] = [fills.first(), fills.last()]
                .map(|adjusted| adjusted.map(|adjusted| adjusted.fill.time.label(false)).unwrap_or_default());
            let is_open = own.ledger.lots.iter().any(|lot| lot.closed_by.is_none());
            let last = if is_open { "today".into() } else { last };
            Cell { tone: Tone::Muted, ..Cell::text(format!("wanted: {first} to {last}")) }
        }
    }
}

/// `reviews` are by book.
pub fn symbols_table(roots: &[Root], account: &Account, reviews: &[Option<ReviewSummary>]) -> Table {
    let any_reviewed = reviews.iter().any(Option::is_some);
    let mut headers = vec!["Symbol", "Trades", "Won", "Result", "Fees", "Open"];
    if any_reviewed {
        headers.extend(["Of the optimum", "Had room", "Largest cause", "Policy"]);
    }
    headers.push("Prices");
    let by_book: BTreeMap<usize, &SymbolAccount> = account.symbols.iter().map(|own| (own.book, own)).collect();
    let row = |root: &Root| {
        let win_rate = (root.closed > 0 && root.net_profit.is_finite()).then(|| root.wins as f64 / root.closed as f64);
        let mut cells = vec![
            name_cell(root, &account.pool.books),
            Cell::count(root.closed),
            Cell::figure(win_rate, format::share),
            result_in(root.net_profit, root.currency),
            Cell::figure(root.fees, format::money),
            Cell::count(root.open),
        ];
        if any_reviewed {
            cells.extend(review_cells(reviews.get(root.books[0]).and_then(Option::as_ref)));
        }
        cells.push(by_book.get(&root.books[0]).map(|own| prices_cell(own)).unwrap_or_default());
        cells
    };
    Table::new("P&L by symbol", headers, roots.iter().map(row))
}

/// The same with only the columns that fit beside the charts.
pub fn narrow_symbols_table(mut table: Table) -> Table {
    let last = if table.headers.iter().any(|header| header == "Of the optimum") { "Of the optimum" } else { "Open" };
    let is_kept: Vec<bool> = table
        .headers
        .iter()
        .map(|header| ["Symbol", "Trades", "Won", "Result", last].contains(&header.as_str()))
        .collect();
    fn kept<T>(items: Vec<T>, is_kept: &[bool]) -> Vec<T> {
        items.into_iter().zip(is_kept).filter_map(|(item, is_kept)| is_kept.then_some(item)).collect()
    }
    table.headers = kept(table.headers, &is_kept);
    table.rows = table.rows.into_iter().map(|row| kept(row, &is_kept)).collect();
    table
}
