//! The account's headline figures.

use chrono::NaiveDate;

use super::{exact_money, exact_result, result_in, short_money};
use crate::{
    account::{Figures, Filter, Selection, Sums},
    engine::PolicyChoice,
    market::{
        Rate,
        format::{self, DASH, counted},
    },
    report::{Cell, Table, Titled, Tone},
};

/// A figure with a line under it.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Tile {
    pub title: &'static str,
    pub figure: String,
    pub tone: Tone,
    pub detail: String,
    pub hint: &'static str,
}

fn tile(title: &'static str, figure: Option<String>, detail: String, hint: &'static str) -> Tile {
    let tone = if figure.is_some() { Tone::Plain } else { Tone::Muted };
    Tile { title, figure: figure.unwrap_or(DASH.into()), tone, detail, hint }
}

pub fn tiles(selection: &Selection, figures: &Figures, benchmark: Option<f64>) -> Vec<Tile> {
    let currency = figures.own.currency;
    let money = |amount: f64| short_money(amount, currency);
    let result = |title, amount: Option<f64>, detail: String, hint| {
        let plain = tile(title, amount.map(|amount| exact_result(amount, currency)), detail, hint);
        Tile { tone: amount.map_or(plain.tone, Tone::of_amount), ..plain }
    };
    let closed = selection.closed().count();
    let wins = selection.closed().filter(|trade| trade.net_profit > 0.0).count();
    let per_trade = (closed > 0).then(|| selection.closed().map(|trade| trade.net_profit).sum::<f64>() / closed as f64);
    let averages = [("average win", figures.average_win), ("loss", figures.average_loss)];
    let averages: Vec<String> =
        averages.iter().filter_map(|(name, amount)| Some(format!("{name} {}", money((*amount)?.abs())))).collect();

    let mut tiles = vec![
        net_result(figures),
        tile(
            "Win rate",
            figures.win_rate.map(format::share),
            format!("{} of {}", format::grouped(wins as f64, 0), counted(closed, "round trip")),
            "Closed round trips that made money after their fees.",
        ),
        tile(
            "Profit factor",
            figures.profit_factor.map(|factor| format::grouped(factor, 2)),
            averages.join(", "),
            "What the winners made over what the losers lost.",
        ),
        result(
            "Per trade",
            per_trade,
            average_r_text(selection, figures),
            "The average closed round trip. R is a result over the risk to its planned stop.",
        ),
        tile(
            "Largest drawdown",
            Some(exact_money(figures.max_drawdown, currency)),
            figures.drawdown_days.map(|(from, to)| span(from, to)).unwrap_or_default(),
            "The deepest fall of the realised result from its best.",
        ),
        result(
            "Still open",
            figures.open_profit.filter(|_| figures.open_round_trips > 0),
            held_text(selection, figures),
            "What is held, at the last price and before fees. It is no part of the net result.",
        ),
    ];
    if std::iter::once(&figures.own).chain(&figures.unconverted).any(|sums| sums.income != 0.0 || sums.charges != 0.0) {
        let hint = "Dividends and interest, less tax withheld. Charges are fees that belong to no fill. Neither is part \
                    of the net result.";
        tiles.push(result("Income", Some(figures.own.income), beside_income(figures), hint));
    }
    if let Some(rate) = figures.time_weighted_return {
        let hint = "Each day's realised result and income over the balance before it, compounded.";
        let plain = tile("Return", Some(format::signed(format::percent(rate))), "time-weighted".into(), hint);
        tiles.push(Tile { tone: Tone::of_amount(rate), ..plain });
    }
    if benchmark.is_some() {
        let hint = "Each position's opening value, held in the index for the same days.";
        tiles.push(result("In the index", benchmark, "the same money".into(), hint));
    }
    tiles
}

fn average_r_text(selection: &Selection, figures: &Figures) -> String {
    let Some(average) = figures.average_r else { return "no planned stops".into() };
    let average = format::signed(format::grouped(average, 2));
    let with_stop = selection.closed().filter(|trade| trade.planned_risk.is_some()).count();
    if with_stop == selection.closed().count() {
        format!("{average} R")
    } else {
        format!("{average} R on {} with a stop", format::grouped(with_stop as f64, 0))
    }
}

/// An amount in each currency that has no exchange rate, where it is not zero.
fn unconverted_texts(figures: &Figures, amount: fn(&Sums) -> f64) -> Vec<String> {
    let others = figures.unconverted.iter().filter(|sums| amount(sums) != 0.0);
    others.map(|sums| format::signed(format::money_in(amount(sums), sums.currency))).collect()
}

/// The charges, and the income for which there is no exchange rate.
fn beside_income(figures: &Figures) -> String {
    let Sums { currency, charges, .. } = figures.own;
    let others = unconverted_texts(figures, |sums| sums.income);
    let mut parts: Vec<String> = Vec::new();
    if !others.is_empty() {
        parts.push(format!("and {}", others.join(", ")));
    }
    if charges != 0.0 {
        parts.push(format!("charges {}", short_money(charges, currency)));
    }
    if parts.is_empty() { "dividends and interest".into() } else { parts.join("; ") }
}

fn held_text(selection: &Selection, figures: &Figures) -> String {
    let held = counted(figures.open_round_trips, "position");
    if figures.open_profit.is_some() {
        return held;
    }
    let holdings = selection.holdings();
    match holdings.iter().filter(|holding| holding.profit.is_none()).count() {
        0 => format!("{held}, not all counted"),
        unpriced if unpriced < holdings.len() => format!("{held}, {unpriced} unpriced"),
        _ => format!("{held}, wanting prices"),
    }
}

fn net_result(figures: &Figures) -> Tile {
    let Sums { currency, net_profit, fees, .. } = figures.own;
    let others = unconverted_texts(figures, |sums| sums.net_profit);
    let detail = match figures.left_out.as_slice() {
        [only] if !only.is_empty() => format!("without {only}"),
        [_, ..] => format!("without {}", counted(figures.left_out.len(), "symbol")),
        [] if !others.is_empty() => format!("and {}", others.join(", ")),
        [] => format!("fees paid {}", exact_money(fees, currency)),
    };
    // A result that is all in doubt is no result of zero.
    let is_known = figures.left_out.is_empty() || !figures.days.is_empty();
    let figure = is_known.then(|| exact_result(net_profit, currency));
    let hint = "Realised, after fees, swaps and funding.";
    Tile { tone: Tone::of_amount(net_profit), ..tile("Net result", figure, detail, hint) }
}

fn span(from: NaiveDate, to: NaiveDate) -> String {
    let written = |date: NaiveDate| crate::market::WallTime::from_date(date).written("%-d %b %y");
    if from == to { written(from) } else { format!("{} to {}", written(from), written(to)) }
}

/// The tiles but the first, which [`total_table`] gives to the cent.
pub fn tiles_table(tiles: &[Tile]) -> Table {
    let row = |tile: &Tile| {
        let figure = Cell { is_figure: true, tone: tile.tone, ..Cell::text(&tile.figure) };
        vec![Cell::text(tile.title), figure, Cell::text(&tile.detail)]
    };
    Table::new("By round trip", ["Figure", "", ""], tiles.iter().skip(1).map(row))
}

/// One row for the account's currency, and one for each that could not be converted.
pub fn total_table(figures: &Figures) -> Table {
    type Column = (&'static str, fn(&Sums) -> f64);
    let all = || std::iter::once(&figures.own).chain(&figures.unconverted);
    let optional: [Column; 3] =
        [("Income", |sums| sums.income), ("Other charges", |sums| sums.charges), ("Deposits", |sums| sums.deposits)];
    let shown: Vec<Column> = optional.into_iter().filter(|(_, figure)| all().any(|sums| figure(sums) != 0.0)).collect();
    let row = |sums: &Sums| {
        let money = |amount| format::money_in(amount, sums.currency);
        let mut cells = vec![result_in(sums.net_profit, sums.currency), Cell::figure(sums.fees, money)];
        cells.extend(shown.iter().map(|(_, figure)| Cell::figure(figure(sums), money)));
        cells
    };
    let title = match figures.left_out.as_slice() {
        [] => "Total".into(),
        [only] if !only.is_empty() => format!("Total without {only}"),
        several => format!("Total without {}", counted(several.len(), "symbol")),
    };
    let headers = ["Net P&L", "Fees paid"].into_iter().chain(shown.iter().map(|(header, _)| *header));
    Table::new(title, headers, all().map(row))
}

pub fn filter_text(filter: &Filter) -> String {
    let mut parts = Vec::new();
    parts.extend(filter.dates.from.map(|from| format!("from {from}")));
    parts.extend(filter.dates.to.map(|to| format!("to {to}")));
    for (name, list) in [("accounts", &filter.accounts), ("symbols", &filter.symbols), ("tags", &filter.tags)] {
        if !list.is_empty() {
            parts.push(format!("{name} {}", list.join(", ")));
        }
    }
    parts.extend(filter.side.map(|side| format!("{} trades", side.title().to_lowercase())));
    parts.extend(filter.only.as_ref().map(|_| "the trades of one finding".into()));
    parts.extend(filter.without.as_ref().map(|_| "without the trades of one finding".into()));
    if parts.is_empty() { "all trades".into() } else { parts.join("; ") }
}

pub fn policy_choice_text(policy: PolicyChoice) -> String {
    match policy.min_return.zip(policy.max_drawdown) {
        Some((least, most)) => format!("a minimum return of {} and a maximum drawdown of {}", Rate(least), Rate(most)),
        None => "fitted to each symbol's prices, as its row shows".into(),
    }
}
