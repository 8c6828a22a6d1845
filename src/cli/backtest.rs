//! The command `backtest`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use super::{
    context::{Context, try_with_progress, with_progress},
    findings::print_section,
    options::Picture,
    print,
    review::print_review,
    stop::Stop,
    strategy_options::StrategyArgs,
};
use crate::{
    chart::{self, Caption},
    engine::{LibraryRequest, LibraryRun, Loaded, simulated_findings},
    export::{self, Dataset, Format, ImageFormat, json::findings::findings_json},
    market::{Fill, Notebook, Notice, Rules},
    report::{self, findings::Section},
    research::strategies::{Backtest, Detail, RuleSweep, SavedRule, Strategy, StrategyConfig, Sweep, unbound_terms},
    review::{EntryStatistics, Review, Study},
    workspace::Home,
};

/// A terminal shows so many of a sweep's best settings.
const SETTINGS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    strategy: Strategy,
    /// A file of prices; without one, --symbol takes the library's
    prices: Option<PathBuf>,
    /// Run it on every symbol of the library
    #[arg(long, conflicts_with_all = ["prices", "fills", "sweep", "output", "findings"])]
    library: bool,
    /// Keep the rule, its exits and its size under this name
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Also search its trades for the habits that cost money
    #[arg(long, conflicts_with = "sweep")]
    findings: bool,
    /// Also write the fills, as a file of trades
    #[arg(long, value_name = "OUT")]
    fills: Option<PathBuf>,
    /// hmm: run it over window sizes and symbol sets
    #[arg(long, conflicts_with = "fills")]
    sweep: bool,
    /// Also write the equity chart, or the sweep's heat map, as .png, .svg or .pdf
    #[arg(short, long, value_name = "CHART")]
    output: Option<PathBuf>,
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    config: StrategyArgs,
}

pub fn run(context: &mut Context, args: &Args) -> Result<(), Stop> {
    args.output.as_deref().map(ImageFormat::of).transpose()?;
    args.fills.as_deref().map(Format::of).transpose()?;
    // The cost follows from the prices.
    let config = args.config.config(args.strategy, 0.0)?;
    if let Some(fault) = misuse(args, &config) {
        return Err(Stop::BadUsage(fault.into()));
    }
    if args.library {
        save(args, &config)?;
        return on_library(context, config);
    }
    let loaded = context.load_prices(args.prices.as_deref(), Some(&[]))?;
    let study = context.study(&loaded)?;
    let rules = context.rules(&study)?;
    let config = config.costed(&study.policy(rules));
    save(args, &config)?;
    if args.sweep {
        sweep_models(context, args, &loaded, &study, &config)
    } else if config.axes().is_empty() {
        once(context, args, &loaded, &study, rules, &config)
    } else {
        sweep_rule(context, args, &loaded, &study, &config)
    }
}

fn misuse(args: &Args, config: &StrategyConfig) -> Option<&'static str> {
    if args.sweep && args.strategy != Strategy::Hmm {
        Some("--sweep goes with the strategy hmm. A list such as {20,25,30} makes a sweep of a rule.")
    } else if args.config.states_a_rule() && args.strategy != Strategy::Rule {
        Some("Conditions and --saved go with the strategy rule.")
    } else if !config.axes().is_empty() && (args.fills.is_some() || args.findings) {
        Some("--fills and --findings are of one setting. Write one value in place of each list.")
    } else if args.save.as_ref().is_some_and(|name| name.trim().is_empty() || config.conditions().is_none()) {
        Some("--save takes a name, and goes with rule, moving-average or rsi.")
    } else {
        None
    }
}

fn save(args: &Args, config: &StrategyConfig) -> Result<(), Notice> {
    let (Some(name), Some(rule)) = (args.save.as_deref().map(str::trim), SavedRule::of(config)) else { return Ok(()) };
    let journal = Home::of_user().journal();
    let earlier: Option<SavedRule> = journal.get(SavedRule::KIND, name)?;
    journal.put(SavedRule::KIND, name, &rule)?;
    let replaced = earlier.filter(|earlier| *earlier != rule).map(|earlier| {
        format!(" It replaces this one. {}.", report::rule_lines(&earlier.applied_to(config)).join(". "))
    });
    print::notices([Notice::remark(format!("The rule is saved as \"{name}\".{}", replaced.unwrap_or_default()))]);
    Ok(())
}

fn once(
    context: &mut Context,
    args: &Args,
    loaded: &Loaded,
    study: &Study,
    rules: Rules,
    config: &StrategyConfig,
) -> Result<(), Stop> {
    let assumptions = context.shared.policy.assumptions();
    let backtest = try_with_progress(|progress| {
        Backtest::new(&study.series, study.range.clone(), config, assumptions.year(study), progress, context.timings)
    })?;
    let review = Review::new(backtest.study.clone(), rules, assumptions, context.timings);
    let notices = print::notices(
        [loaded.notices(), report::review_notices(&review), Vec::from_iter(unbound_terms(review.policy()))].concat(),
    );
    let statistics =
        context.timings.time("skill", || with_progress(|progress| EntryStatistics::new(&review, progress)))?;
    let search = || with_progress(|progress| simulated_findings(&backtest.study, progress));
    let findings = args.findings.then(|| context.timings.time("findings", search)).transpose()?;
    let inputs = loaded.inputs.paths();
    if let Some((path, (record, _))) = args.fills.as_deref().zip(review.traded()) {
        let fills: Vec<Fill> = record.ledger().fills.iter().map(|adjusted| adjusted.fill.clone()).collect();
        context.write_dataset(Dataset::fills(&fills), Some(path), &inputs)?;
    }
    if let Some(path) = &args.output {
        context.write_chart(path, &args.picture, Caption::of(&review, &[]), &inputs, |page| {
            chart::equity_chart(page, &backtest, &review)
        })?;
    }
    let out = &mut context.out;
    if context.shared.json {
        let reviewed = export::review_json(&review, &statistics, &Notebook::default(), &notices);
        let findings = findings.as_ref().map(|findings| findings_json(findings, None, &[]));
        return Ok(print::json(out, &export::backtest_json(&backtest, reviewed, findings))?);
    }
    print_rule(out, config)?;
    print::line(out, &report::backtest_sentence(&backtest, &review))?;
    print::line(out, &report::now_sentence(backtest.now, &study.series.label(study.last())))?;
    print::table(out, &report::years_table(&backtest), 0)?;
    if let Detail::Trees(walk) = &backtest.detail {
        print::table(out, &report::rounds_table(walk, &study.series), 0)?;
    }
    print::line(out, "")?;
    if let Some(findings) = &findings {
        print_section(out, &Section::new(findings))?;
        writeln!(out)?;
    }
    print_review(out, &review, &statistics, &[])?;
    // The process is about to end, which frees all of this sooner.
    std::mem::forget((backtest, review));
    Ok(())
}

fn print_rule(out: &mut dyn Write, config: &StrategyConfig) -> io::Result<()> {
    let lines = report::rule_lines(config);
    for line in &lines {
        print::line(out, line)?;
    }
    if lines.is_empty() { Ok(()) } else { writeln!(out) }
}

fn sweep_rule(
    context: &mut Context,
    args: &Args,
    loaded: &Loaded,
    study: &Study,
    config: &StrategyConfig,
) -> Result<(), Stop> {
    let year = context.shared.policy.assumptions().year(study);
    let sweep = try_with_progress(|progress| {
        RuleSweep::new(&study.series, study.range.clone(), config, year, progress, context.timings)
    })?;
    let unbound = unbound_terms(&study.policy(context.rules(study)?));
    let notices = print::notices([loaded.notices(), sweep.notices.clone(), Vec::from_iter(unbound)].concat());
    let caption = Caption::of_strategy(study, config);
    if let Some(path) = &args.output {
        context.write_chart(path, &args.picture, caption.clone(), &loaded.inputs.paths(), |page| {
            chart::rule_map_chart(page, &sweep, None)
        })?;
    }
    let out = &mut context.out;
    if context.shared.json {
        return Ok(print::json(out, &export::json::rule_sweep_json(&sweep, &notices))?);
    }
    print::line(out, &format!("{}  ·  {}", caption.subject, caption.policy))?;
    print_rule(out, config)?;
    print::line(out, &report::walk_forward_sentence(&sweep))?;
    print::line(out, &report::now_sentence(sweep.cells[sweep.best].now, &study.series.label(study.last())))?;
    print::table(out, &report::walk_forward_table(&sweep), 0)?;
    print::table(out, &report::rule_map_table(&sweep), 0)?;
    let best = sweep.ranked().into_iter().take(SETTINGS_SHOWN);
    Ok(print::table(out, &report::rule_sweep_table(&sweep, best), sweep.cells.len())?)
}

fn on_library(context: &mut Context, config: StrategyConfig) -> Result<(), Stop> {
    let shared = context.shared;
    if shared.import.symbol.is_some() {
        return Err(Stop::BadUsage("Give --library for all symbols, or --symbol for one.".into()));
    }
    if shared.import.states_instruments() {
        let text = "--split, --multiplier and --opening-holding are for one symbol. --library takes the journal's own.";
        return Err(Stop::BadUsage(text.into()));
    }
    let request = LibraryRequest {
        config,
        interval: shared.import.interval,
        dates: shared.policy.dates(),
        policy: shared.policy.choice()?,
        assumptions: shared.policy.assumptions(),
    };
    let library = Home::of_user().journal().library();
    let run = context
        .timings
        .time("simulate", || try_with_progress(|progress| LibraryRun::new(&library, &request, progress)))?;
    let notices = print::notices(run.notices());
    let out = &mut context.out;
    if shared.json {
        return Ok(print::json(out, &export::json::library_run_json(&run, &notices))?);
    }
    print_rule(out, &run.config)?;
    print::line(out, &report::library_sentence(&run))?;
    Ok(print::table(out, &report::library_table(&run), 0)?)
}

fn sweep_models(
    context: &mut Context,
    args: &Args,
    loaded: &Loaded,
    study: &Study,
    config: &StrategyConfig,
) -> Result<(), Stop> {
    print::notices(loaded.notices());
    let year = context.shared.policy.assumptions().year(study);
    let sweep = try_with_progress(|progress| {
        Sweep::new(&study.series, study.range.clone(), config, year, progress, context.timings)
    })?;
    if let Some(path) = &args.output {
        context.write_chart(
            path,
            &args.picture,
            Caption::of_strategy(study, config),
            &loaded.inputs.paths(),
            |page| chart::pairs_chart(page, &sweep),
        )?;
    }
    if context.shared.json {
        return Ok(print::json(&mut context.out, &sweep)?);
    }
    print::table(&mut context.out, &report::sweep_table(&sweep), 0)?;
    Ok(print::table(&mut context.out, &report::pairs_table(&sweep), 0)?)
}
