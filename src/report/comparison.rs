//! The tables of the Compare screen.

use super::{Cell, Table};
use crate::{
    market::{Rate, format},
    review::{Column, Group, Grouping, Judgement, Metric, PolicyMap, Scores, SideBySide},
};

/// A row for each record under each policy, and a column for each metric and for its ratio.
pub fn side_by_side_table(comparison: &SideBySide, metrics: &[Metric]) -> Table {
    let any_open = comparison.columns.iter().any(|column| column.open_return.is_some());
    let titles = any_open
        .then_some(super::STILL_OPEN[0])
        .into_iter()
        .chain(metrics.iter().flat_map(|metric| [metric.title(), "Ratio"]));
    let row = |column: &Column| {
        let figures = metrics.iter().flat_map(|metric| {
            let ratio = column
                .ratio
                .map_or(Cell { is_figure: true, ..Cell::default() }, |ratio| Cell::ratio(*metric, ratio.get(*metric)));
            [Cell::metric(*metric, column.metrics.get(*metric)), ratio]
        });
        let policy = Cell::text(&column.policy_name).hinted(column.policy.to_string());
        let open = any_open.then(|| Cell::figure(column.open_return, format::percent).hinted(super::STILL_OPEN[1]));
        [policy, Cell::text(&column.record), Cell::count(column.round_trips)]
            .into_iter()
            .chain(open)
            .chain(figures)
            .collect()
    };
    Table::new(
        "Side by side",
        ["Policy", "Record", "Round trips"].into_iter().chain(titles),
        comparison.columns.iter().map(row),
    )
}

pub fn breakdown_table(grouping: Grouping, groups: &[Group]) -> Table {
    let row = |group: &Group| {
        vec![
            Cell::text(&group.name),
            Cell::count(group.round_trips),
            Cell::result(group.net_profit, format::money),
            Cell::result(group.total_return, format::percent),
            Cell::figure(group.wins as f64 / group.round_trips as f64, format::share),
            Cell::figure(group.hits as f64 / group.judged as f64, format::share),
        ]
    };
    let headers = [grouping.title(), "Round trips", "P&L", "Sum of returns", "Win rate", "Hit rate"];
    Table::new(format!("By {}", grouping.title().to_lowercase()), headers, groups.iter().map(row))
}

pub fn scores_table(judgement: &Judgement) -> Table {
    let row = |(score, title): (usize, &&str)| {
        let mean = |histograms: &crate::review::ScoreHistograms| Cell::decimal(histograms[score].mean(), 2);
        vec![Cell::text(*title), mean(&judgement.entry_scores), mean(&judgement.bar_scores)]
    };
    Table::new("Mean entry scores", ["Score", "Entries", "All bars"], Scores::TITLES.iter().enumerate().map(row))
}

/// Every `stride`-th row and column of the grid.
pub fn policy_map_table(map: &PolicyMap, stride: usize) -> Table {
    let returns = map.min_returns.iter().step_by(stride).map(|rate| Rate(*rate).to_string());
    let row = |(drawdown, values): (&f64, &Vec<Option<f64>>)| {
        let cells = values.iter().step_by(stride).map(|value| Cell::figure(*value, format::percent));
        [Cell::figure(*drawdown, |rate| Rate(rate).to_string())].into_iter().chain(cells).collect()
    };
    let rows = map.max_drawdowns.iter().zip(&map.values).step_by(stride).map(row);
    Table::new(map.figure.title(), ["Drawdown \\ return".to_string()].into_iter().chain(returns), rows)
}
