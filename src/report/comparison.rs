//! The tables of the Compare screen.

use chrono::NaiveDate;

use super::{
    Cell, Table, Titled,
    figures::{STILL_OPEN, STILL_OPEN_MEANING},
    policy_text,
};
use crate::{
    market::{Rate, format},
    review::{
        Column, EntryStatistics, Group, GroupKey, Grouping, Holder, Metric, PolicyMap, PolicyName, Score, SideBySide,
    },
};

const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

pub fn policy_name(column: &Column) -> String {
    let name = match column.policy_name {
        PolicyName::Current => "Current".into(),
        PolicyName::Preset(preset) => format!("{preset:?}"),
        PolicyName::Pinned(number) => format!("Pin {number}"),
    };
    format!("{name} ({} / {})", column.policy.minimum(), column.policy.drawdown())
}

pub fn holder_name(holder: &Holder) -> String {
    match holder {
        Holder::Optimum => "Optimum".into(),
        Holder::Record(name) => name.clone(),
        Holder::WhatIf(name) => format!("{name}, what if"),
        Holder::BuyAndHold => "Buy and hold".into(),
    }
}

pub fn group_name(key: &GroupKey) -> String {
    match key {
        GroupKey::Side(side) => side.title().into(),
        GroupKey::Month { year, month } => {
            NaiveDate::from_ymd_opt(*year, *month, 1).map(|first| first.format("%b %Y").to_string()).unwrap_or_default()
        }
        GroupKey::Weekday(day) => WEEKDAYS[*day as usize].into(),
        GroupKey::BarsHeld { most: 0, .. } => "Same bar".into(),
        GroupKey::BarsHeld { most: 1, .. } => "1 bar".into(),
        GroupKey::BarsHeld { least, most: usize::MAX } => format!("Over {} bars", least - 1),
        GroupKey::BarsHeld { least, most } => format!("{least}–{most} bars"),
        GroupKey::Tag(tag) => tag.clone(),
        GroupKey::NoTag => "No tag".into(),
    }
}

/// A row for each record under each policy, and a column for each metric and for its ratio.
pub fn side_by_side_table(comparison: &SideBySide, metrics: &[Metric]) -> Table {
    let any_open = comparison.columns.iter().any(|column| column.open_return.is_some());
    let titles =
        any_open.then_some(STILL_OPEN).into_iter().chain(metrics.iter().flat_map(|metric| [metric.title(), "Ratio"]));
    let row = |column: &Column| {
        let figures = metrics.iter().flat_map(|metric| {
            let ratio = column.ratio.map_or(Cell { is_figure: true, ..Cell::default() }, |ratio| {
                Cell::ratio(*metric, ratio.shown(*metric))
            });
            [Cell::metric(*metric, column.metrics.shown(*metric)), ratio]
        });
        let policy = Cell::text(policy_name(column)).hinted(policy_text(&column.policy));
        let open = any_open.then(|| Cell::figure(column.open_return, format::percent).hinted(STILL_OPEN_MEANING));
        [policy, Cell::text(holder_name(&column.record)), Cell::count(column.round_trips)]
            .into_iter()
            .chain(open)
            .chain(figures)
            .collect()
    };
    Table::new(
        "Side by side, at equal stakes",
        ["Policy", "Record", "Round trips"].into_iter().chain(titles),
        comparison.columns.iter().map(row),
    )
}

pub fn breakdown_table(grouping: Grouping, groups: &[(GroupKey, Group)]) -> Table {
    let row = |(key, group): &(GroupKey, Group)| {
        vec![
            Cell::text(group_name(key)),
            Cell::count(group.round_trips),
            Cell::result(group.net_profit, format::money),
            Cell::result(group.total_return, format::percent),
            Cell::figure(group.wins as f64 / group.round_trips as f64, format::share),
            Cell::figure(group.hits as f64 / group.judged as f64, format::share),
        ]
    };
    let headers = [grouping.title(), "Round trips", "P&L", "Sum of returns", "Win rate", "Had room"];
    Table::new(format!("By {}", grouping.title().to_lowercase()), headers, groups.iter().map(row))
}

pub fn scores_table(statistics: &EntryStatistics) -> Table {
    let row = |(place, score): (usize, Score)| {
        let mean = |histograms: &crate::review::ScoreHistograms| Cell::decimal(histograms[place].mean(), 2);
        vec![Cell::text(score.title()), mean(&statistics.entry_scores), mean(&statistics.bar_scores)]
    };
    Table::new("Mean entry scores", ["Score", "Entries", "All bars"], Score::all().enumerate().map(row))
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
