//! The command `prices`.

use std::{io::Write, time::SystemTime};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::{
    context::{Context, with_bar},
    print,
    stop::Stop,
};
use crate::{
    download::{Access, Credential, Monitor, Need, Plan, Provider, Request},
    engine::{
        Loaded,
        fetch::{Choice, Fetcher, Needs, Outcome},
    },
    journal::{ImportKind, Journal},
    market::Notice,
    report::download as words,
    workspace::Home,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Download what the journal's trades lack; only symbols and dates are sent
    ///
    /// Coins come from Binance and exchange rates from the ECB. US shares need a free key in TIINGO_API_KEY, or in
    /// APCA_API_KEY_ID and APCA_API_SECRET_KEY. --from, --to and --interval replace what the trades call for.
    Fetch {
        /// [default: all of the journal's]
        symbols: Vec<String>,
        /// Show what would be asked of whom, and send nothing
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(Serialize)]
struct Json<'a> {
    requests: &'a [Request],
    asks_for_rates: bool,
    without_source: Vec<&'a str>,
    /// Empty in a dry run.
    results: &'a [Outcome],
    yfinance: Option<&'a str>,
}

pub fn run(context: &mut Context, args: &Args) -> Result<(), Stop> {
    let Action::Fetch { symbols, dry_run } = &args.action;
    let journal = Home::of_user().journal();
    let needs = find_needs(context, &journal, symbols)?;
    let access = Access::from_environment();
    let plan = needs.plan(&access);
    if !context.shared.json {
        print_plan(&mut context.out, &plan, &access)?;
    }
    let mut outcomes = Vec::new();
    if !dry_run && plan.count() > 0 {
        let monitor = &Monitor::default();
        let fetcher = Fetcher { engine: &context.engine, journal: &journal, needs: &needs, access: &access, monitor };
        outcomes = with_activity_line(monitor, || fetcher.run(&plan));
    }
    let yfinance = needs.yfinance_command(&plan, &outcomes);
    let out = &mut context.out;
    if context.shared.json {
        let json = Json {
            requests: &plan.requests,
            asks_for_rates: plan.asks_for_rates,
            without_source: plan.rest.iter().map(|lacking| lacking.need.symbol.as_str()).collect(),
            results: &outcomes,
            yfinance: yfinance.as_deref(),
        };
        print::json(out, &json)?;
    } else {
        print_result(out, &plan, &outcomes, yfinance.as_deref())?;
    }
    out.flush()?;
    print::notices(words::failure_sentences(&outcomes).into_iter().map(Notice::warning));
    match outcomes.iter().filter(|outcome| outcome.error.is_some()).count() {
        0 => Ok(()),
        failed => Err(Notice::warning(format!("{failed} of {} downloads failed.", outcomes.len())).into()),
    }
}

fn find_needs(context: &Context, journal: &Journal, symbols: &[String]) -> Result<Needs, Stop> {
    let import = &context.shared.import;
    let choice = Choice {
        symbols: symbols.iter().chain(&import.symbol).cloned().collect(),
        dates: context.shared.policy.dates(),
        interval: import.interval,
    };
    if choice.interval.is_some_and(|interval| !Need::INTERVALS.contains(&interval.to_string().as_str())) {
        return Err(Stop::BadUsage(format!("Downloads come at these intervals: {}.", Need::INTERVALS.join(", "))));
    }
    if choice.dates.from.zip(choice.dates.to).is_some_and(|(from, to)| from > to) {
        return Err(Stop::BadUsage("--from is after --to.".into()));
    }
    let loaded = if !journal.sources(ImportKind::Trades)?.is_empty() {
        context.load_journal()?
    } else if choice.symbols.is_empty() {
        let text = "The journal has no trades. Name symbols, or keep an export with `hindsight journal add FILE`.";
        return Err(Stop::BadUsage(text.into()));
    } else {
        Loaded::default()
    };
    Ok(Needs::find(&context.engine, journal, &loaded, &choice, SystemTime::now().into())?)
}

fn print_plan(out: &mut dyn Write, plan: &Plan, access: &Access) -> Result<(), Stop> {
    if plan.count() > 0 {
        writeln!(out, "{}", words::WHAT_IS_SENT)?;
    } else if plan.rest.is_empty() {
        writeln!(out, "{}", words::NOTHING_LACKING)?;
    }
    for provider in plan.providers() {
        if provider == Provider::Ecb {
            writeln!(out, "\n{}", words::source_title(plan, provider, access))?;
        }
        print::table(out, &words::requests_table(plan, provider, access), 0)?;
    }
    Ok(out.flush()?)
}

fn print_result(out: &mut dyn Write, plan: &Plan, outcomes: &[Outcome], yfinance: Option<&str>) -> Result<(), Stop> {
    let mut lines = Vec::new();
    if !outcomes.is_empty() {
        lines.extend(words::arrival_sentences(outcomes));
    } else if plan.count() > 0 {
        lines.push("Nothing was sent.".into());
    }
    lines.extend(words::rest_sentences(plan));
    if plan.rest.iter().any(|lacking| lacking.needs_key) {
        let [token, key_id, secret] = Credential::ALL.map(Credential::variable);
        lines.push(format!("Put it in {token}, or in {key_id} and {secret}."));
    }
    if plan.count() > 0 {
        writeln!(out)?;
    }
    for line in lines {
        print::line(out, &line)?;
    }
    if let Some(command) = yfinance {
        writeln!(out, "{}\n\n{command}", words::yfinance_sentence())?;
    }
    Ok(())
}

/// At a terminal, a line says what is being asked for, and any wait.
fn with_activity_line<T>(monitor: &Monitor, work: impl FnOnce() -> T) -> T {
    let style = ProgressStyle::with_template("{bar:24} {wide_msg}").expect("the template is valid");
    let describe = |bar: &ProgressBar| bar.set_message(words::activity_sentence(&monitor.activity()));
    with_bar(ProgressBar::new(100).with_style(style), &monitor.progress, describe, work)
}
