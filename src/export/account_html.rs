//! The whole account as one page that needs no other file.

use chrono::Datelike;
use minijinja::{Value, context, value::Serde};

use super::page_template::{self, inline_svg, page};
use crate::{
    account::Grouping,
    chart::account::{self as charts, Calendar, Curves},
    engine::{Overview, ReviewSummary},
    market::Notice,
    report::{Table, account as words},
};

pub struct AccountContents<'a> {
    pub overview: &'a Overview,
    pub curves: &'a Curves,
    pub benchmark: Option<f64>,
    /// By book.
    pub reviews: &'a [Option<ReviewSummary>],
    /// The policy that the symbols were reviewed under, in words.
    pub policy: String,
    pub findings: Vec<Table>,
    pub notices: &'a [Notice],
}

pub fn account_report(contents: &AccountContents) -> std::io::Result<String> {
    let Overview { account, annotations, selection, figures } = contents.overview;
    let currency = figures.own.currency;
    let calendar = Calendar { days: &figures.days, currency, noted: &[] };
    let mut years: Vec<i32> = figures.days.iter().map(|day| day.date.year()).collect();
    years.dedup();
    let half = page([590.0, 300.0]);
    let mut halves: Vec<Value> = years
        .into_iter()
        .map(|year| inline_svg(&charts::year_chart(&half, &year.to_string(), &calendar, year)))
        .collect();
    let mut breakdowns = Vec::new();
    for grouping in Grouping::ALL.into_iter().filter(|grouping| *grouping != Grouping::Symbol) {
        let groups = grouping.groups(selection);
        if groups.len() > 1 {
            halves.push(inline_svg(&charts::groups_chart(&half, words::grouping_title(grouping), &groups, currency)));
            breakdowns.push(words::groups_table(grouping, &groups, currency));
        }
    }
    let lists = [
        words::symbols_table(&words::roots(selection), account, contents.reviews),
        words::open_table(selection),
        words::trades_table(selection, selection.trades.iter().chain(&selection.uncounted), annotations),
        words::cash_table(selection),
    ];
    let lists: Vec<Table> = lists.into_iter().filter(|table| !table.rows.is_empty()).map(words::with_total).collect();
    let values = context! {
        title => "Account",
        filter => words::filter_text(&selection.filter),
        policy => contents.policy.clone(),
        checks => Serde(account.imports.iter().map(|file| words::check_sentence(file)).collect::<Vec<_>>()),
        warnings => Serde(contents.notices.iter().filter(|notice| !notice.is_remark).map(|notice| &notice.text).collect::<Vec<_>>()),
        tiles => Serde(words::tiles(selection, figures, contents.benchmark)),
        total => Serde(words::total_table(figures)),
        result => inline_svg(&charts::result_chart(&page([1200.0, 380.0]), "Result over time", contents.curves)),
        findings => Serde(&contents.findings),
        charts => Value::from(halves),
        breakdowns => Serde(breakdowns),
        tables => Serde(lists),
        version => env!("CARGO_PKG_VERSION"),
    };
    page_template::render(include_str!("../../assets/account.html"), values)
}
