//! The whole review as one page that needs no other file.

use std::path::Path;

use minijinja::{Value, context, value::Serde};

use super::{
    file::{ExportError, extension},
    page_template::{self, inline_svg, page},
};
use crate::{
    chart::{self, Caption, Look, Scene, Subject},
    engine::Inputs,
    indicators::Indicators,
    market::{Notebook, Notice, format},
    report::{self, Table, Titled, TripColumn, Trips, Voice},
    review::{EntryStatistics, Grouping, Review, breakdown},
};

/// Longer tables are cut, and say so.
const MOST_ROWS: usize = 2000;

pub struct Contents<'a> {
    pub subject: &'a Subject,
    pub indicators: Option<&'a Indicators>,
    pub look: &'a Look,
    pub statistics: &'a EntryStatistics,
    pub notebook: &'a Notebook,
    pub inputs: &'a Inputs,
    pub notices: &'a [Notice],
}

/// A page must not replace a file of another kind, such as the user's own table.
pub fn check_html_name(path: &Path) -> Result<(), ExportError> {
    let is_new_without_extension = path.extension().is_none() && !path.is_file();
    if matches!(extension(path).as_str(), "html" | "htm") || is_new_without_extension {
        Ok(())
    } else {
        Err(ExportError::Extension(path.into(), ".html"))
    }
}

pub fn html_report(contents: &Contents) -> std::io::Result<String> {
    let Contents { subject, indicators, look, statistics, notebook, inputs, notices } = *contents;
    let review = &*subject.review;

    let mut wide_charts = Vec::new();
    if review.verdict().is_some() {
        wide_charts.push(chart::gap_chart(&page([1200.0, 300.0]), review));
        wide_charts.push(chart::scores_chart(&page([1200.0, 520.0]), statistics));
    }
    let mut details = Details::default();
    if let Some(trips) = Trips::of(review, notebook).filter(|trips| !trips.record.trips.is_empty()) {
        details.add_trades(review, &trips, statistics);
    }
    let optimum = &review.optimal.positions;
    details.add_list(report::positions_table(review, &optimum[..optimum.len().min(MOST_ROWS)]), optimum.len());

    let values = context! {
        title => Caption::of(review, &[]).subject,
        sentences => Serde(sentences(review, statistics)),
        warnings => Serde(notices.iter().map(|notice| &notice.text).collect::<Vec<_>>()),
        price => inline_svg(&chart::review_chart(&page([1200.0, 700.0]), subject, indicators, look)),
        ladder => Serde(report::ladder_table(review)),
        metrics => Serde(report::metrics_table(review, true)),
        gap => Serde(report::gap_beside_chance(review, statistics).map(|(table, _)| table)),
        wide_charts => wide_charts.iter().map(inline_svg).collect::<Value>(),
        charts => details.charts.iter().map(inline_svg).collect::<Value>(),
        tables => Serde(details.tables),
        facts => Serde(facts(review, inputs)),
    };
    page_template::render(include_str!("../../assets/report.html"), values)
}

/// The half-width charts and the tables that follow the summary.
#[derive(Default)]
struct Details {
    charts: Vec<Scene>,
    tables: Vec<Table>,
}

impl Details {
    fn add_trades(&mut self, review: &Review, trips: &Trips, statistics: &EntryStatistics) {
        let half = page([590.0, 340.0]);
        self.charts.push(chart::skill_chart(&half, statistics));
        self.charts.push(chart::what_if_chart(&half, review));
        self.charts.push(chart::excursions_chart(&half, review));
        for grouping in Grouping::ALL {
            let groups = breakdown(review, grouping, |trip| trips.tags(trip));
            if grouping == Grouping::Month {
                self.charts.push(chart::breakdown_chart(&half, grouping, &groups));
            }
            if groups.len() > 1 {
                self.tables.push(report::breakdown_table(grouping, &groups));
            }
        }
        let count = trips.record.trips.len();
        let shown = 0..count.min(MOST_ROWS);
        let is_used = |column: &TripColumn| shown.clone().any(|trip| !trips.cell(trip, *column).text.is_empty());
        let columns: Vec<TripColumn> = TripColumn::all().filter(is_used).collect();
        self.add_list(trips.table(shown, &columns), count);
    }

    /// `table` holds the first rows of a list of `count`.
    fn add_list(&mut self, mut table: Table, count: usize) {
        if count > MOST_ROWS {
            table.title += &format!(" (the first {MOST_ROWS} of {count})");
        }
        self.tables.push(table);
    }
}

fn sentences(review: &Review, statistics: &EntryStatistics) -> Vec<String> {
    let mut sentences = vec![report::result_sentence(review)];
    sentences.extend(report::ceiling_sentence(review));
    if let Some(skill) = &statistics.skill {
        sentences.push(report::skill_sentence(skill, Voice::of(review)));
    }
    sentences
}

/// What the review was made from, by name.
fn facts(review: &Review, inputs: &Inputs) -> Vec<(&'static str, String)> {
    let bars = format::grouped(review.study.range.len() as f64, 0);
    let facts = [
        ("Policy", Some(report::policy_text(review.policy()))),
        ("Costs", report::cost_sentence(review)),
        ("What if", review.verdict().is_some().then(|| review.assumptions.exit_rule.title().into())),
        ("Bars", Some(format!("{bars}, at {} a year", format::grouped(review.year.bars, 0)))),
        ("Prices", inputs.prices.as_ref().map(|source| source.origin.name())),
        ("Trades", Some(inputs.trade_names().join(", ")).filter(|names| !names.is_empty())),
        ("Simulated", review.study.record.as_ref().and_then(|record| record.strategy().map(String::from))),
        ("Made with", Some(concat!("Hindsight ", env!("CARGO_PKG_VERSION")).into())),
    ];
    facts.into_iter().filter_map(|(name, fact)| Some((name, fact?))).collect()
}
