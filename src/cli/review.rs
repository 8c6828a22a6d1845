//! The command `review`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use super::{
    context::{Context, with_progress},
    options::Files,
    print::{self, MOST_ROWS},
    reviewing::Reviewed,
    stop::Stop,
};
use crate::{
    chart::{Caption, Look, Subject},
    export::{self, ReportContents, write_file},
    indicators::{Indicators, Periods},
    market::Notebook,
    report::{self, TripColumn, Trips, Voice},
    review::{EntryStatistics, Review},
    workspace::Home,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Also write the review as one self-contained page, ending in .html
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
}

const TRIP_COLUMNS: [TripColumn; 13] = [
    TripColumn::Side,
    TripColumn::Opened,
    TripColumn::Closed,
    TripColumn::Quantity,
    TripColumn::Entry,
    TripColumn::Exit,
    TripColumn::Net,
    TripColumn::Profit,
    TripColumn::Bars,
    TripColumn::Capture,
    TripColumn::Worst,
    TripColumn::Best,
    TripColumn::Breach,
];
const NOTE_COLUMNS: [TripColumn; 5] =
    [TripColumn::Side, TripColumn::Opened, TripColumn::Profit, TripColumn::Tags, TripColumn::Note];

pub fn run(context: &mut Context, args: &Args) -> Result<(), Stop> {
    args.html.as_deref().map(export::check_html_name).transpose()?;
    let Reviewed { loaded, review, notices } = context.review(&args.files)?;
    let statistics =
        context.timings.time("skill", || with_progress(|progress| EntryStatistics::new(&review, progress)))?;
    // With a file of prices named, the command line alone decides what is shown.
    let notebook = &if args.files.prices.is_none() { Home::of_user().notes()? } else { Notebook::default() };
    if let Some(path) = &args.html {
        let look = &Look::default();
        let series = review.study.series.clone();
        let indicators = Indicators::new(series, Periods::default(), look.wanted(), None, context.timings);
        context.timings.time("render", || {
            let contents = ReportContents {
                subject: &Subject::new(review.clone()),
                indicators: Some(&indicators),
                look,
                statistics: &statistics,
                notebook,
                inputs: &loaded.inputs,
                notices: &notices,
            };
            write_file(path, &loaded.inputs.paths(), |out| out.write_all(export::html_report(&contents)?.as_bytes()))
        })?;
    }
    if context.shared.json {
        return Ok(print::json(&mut context.out, &export::review_json(&review, &statistics, notebook, &notices))?);
    }
    print_review(&mut context.out, &review, &statistics, &loaded.inputs.trade_names())?;
    Ok(print_notes(&mut context.out, &review, notebook)?)
}

/// The round trips that have a note or a tag.
fn print_notes(out: &mut dyn Write, review: &Review, notebook: &Notebook) -> io::Result<()> {
    let Some(trips) = Trips::of(review, notebook) else { return Ok(()) };
    let noted: Vec<usize> = (0..trips.record.trips.len()).filter(|trip| trips.note(*trip).is_some()).collect();
    print::table(out, &trips.table(noted.iter().copied().take(MOST_ROWS), &NOTE_COLUMNS), noted.len())
}

pub fn print_review(
    out: &mut dyn Write,
    review: &Review,
    statistics: &EntryStatistics,
    trades: &[String],
) -> io::Result<()> {
    let Caption { subject, policy } = Caption::of(review, trades);
    let lines = [
        Some(subject),
        Some(policy),
        report::cost_sentence(review),
        Some(String::new()),
        Some(report::result_sentence(review)),
        report::ceiling_sentence(review),
        statistics.skill.as_ref().map(|skill| report::skill_sentence(skill, Voice::of(review))),
    ];
    for line in lines.iter().flatten() {
        print::line(out, line)?;
    }
    if let Some(ladder) = report::ladder_table(review) {
        print::table(out, &ladder, 0)?;
    }
    print::table(out, &report::metrics_table(review, true), 0)?;
    let notebook = Notebook::default();
    if let Some(((gap, _), trips)) = report::gap_beside_chance(review, statistics).zip(Trips::of(review, &notebook)) {
        let all = trips.record.trips.len();
        print::table(out, &gap, 0)?;
        print::table(out, &report::scores_table(statistics), 0)?;
        print::table(out, &trips.table(0..all.min(MOST_ROWS), &TRIP_COLUMNS), all)?;
    }
    let optimum = &review.optimal.positions;
    print::table(out, &report::positions_table(review, &optimum[..optimum.len().min(MOST_ROWS)]), optimum.len())
}
