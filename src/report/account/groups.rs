//! The account's breakdowns in words.

use chrono::{NaiveDate, Weekday};

use super::result_in;
use crate::{
    account::{Group, GroupKey, Grouping},
    market::{Currency, WallTime, format},
    report::{Cell, Table, Titled},
};

pub fn grouping_title(grouping: Grouping) -> &'static str {
    match grouping {
        Grouping::Hour => "By hour of entry",
        Grouping::Weekday => "By weekday of entry",
        Grouping::Month => "By month",
        Grouping::Symbol => "By symbol",
        Grouping::Side => "By side",
        Grouping::Tag => "By tag",
        Grouping::Size => "By size, against your usual",
        Grouping::HoldingTime => "By holding time",
    }
}

pub fn group_name(key: &GroupKey) -> String {
    const SIZES: [&str; Grouping::SIZES.len() + 1] = ["Smaller", "Usual", "1.5–3×", "Over 3×"];
    const TIMES: [&str; Grouping::HOLDING_TIMES.len() + 1] =
        ["< 1 min", "< 5 min", "< 30 min", "< 2 h", "< 1 day", "< 1 wk", "< 1 mo", "Longer"];
    match key {
        GroupKey::Hour(hour) => format!("{hour}:00"),
        GroupKey::Weekday(day) => Weekday::try_from(*day as u8).map(|day| day.to_string()).unwrap_or_default(),
        GroupKey::Month(year, month) => NaiveDate::from_ymd_opt(*year, *month, 1)
            .map(|first| WallTime::from_date(first).written("%b '%y"))
            .unwrap_or_default(),
        GroupKey::Name(name) if name.is_empty() => "(no symbol)".into(),
        GroupKey::Name(name) => name.clone(),
        GroupKey::Untagged => "No tag".into(),
        GroupKey::Side(side) => side.title().into(),
        GroupKey::Size(place) => SIZES[*place].into(),
        GroupKey::HoldingTime(place) => TIMES[*place].into(),
        GroupKey::StillOpen => "Still open".into(),
    }
}

pub fn groups_table(grouping: Grouping, groups: &[Group], currency: Option<Currency>) -> Table {
    let row = |group: &Group| {
        vec![
            Cell::text(group_name(&group.key)),
            Cell::count(group.count),
            Cell::figure(group.wins as f64 / group.count as f64, format::share),
            result_in(group.net_profit, currency),
            result_in(group.net_profit / group.count as f64, currency),
        ]
    };
    Table::new(grouping_title(grouping), ["", "Trades", "Won", "Result", "Per trade"], groups.iter().map(row))
}
