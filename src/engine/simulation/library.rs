//! One strategy on every symbol of the price library, each with an account of its own.

use rayon::prelude::*;

use crate::{
    engine::{Engine, Inputs, Loaded, PolicyChoice},
    journal::{Journal, PriceLibrary, StoredSeries},
    market::{DateRange, Instruments, Interval, Notice, format::excerpt},
    progress::{Halt, Progress, Timings},
    research::strategies::{Backtest, Figures, Now, RuleSweep, StrategyConfig, unbound_terms},
    review::Assumptions,
};

#[derive(Clone, Debug, PartialEq)]
pub struct LibraryRequest {
    pub config: StrategyConfig,
    /// `None` takes each symbol's daily bars, or else those nearest to a day.
    pub interval: Option<Interval>,
    pub dates: DateRange,
    /// It gives each symbol its cost.
    pub policy: PolicyChoice,
    pub assumptions: Assumptions,
}

#[derive(Clone, Debug)]
pub struct SymbolResult {
    pub interval: Interval,
    /// The time of the last bar, for people and for programs.
    pub last_label: String,
    pub last_iso: String,
    /// For a sweep, these two are of its best setting.
    pub figures: Figures,
    pub now: Now,
    pub price_return: f64,
    /// For a sweep.
    pub walk_forward_return: Option<f64>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug)]
pub struct SymbolRun {
    pub symbol: String,
    pub result: Result<SymbolResult, Notice>,
}

#[derive(Clone, Debug)]
pub struct LibraryRun {
    pub config: StrategyConfig,
    /// In alphabetical order.
    pub symbols: Vec<SymbolRun>,
}

impl LibraryRun {
    pub fn new(library: &PriceLibrary, request: &LibraryRequest, progress: &Progress) -> Result<Self, Halt> {
        request.config.check()?;
        let index = library.index()?;
        if index.is_empty() {
            return Err(Notice::warning("The library has no prices yet. Add some to the journal first.").into());
        }
        let instruments = Journal::of_library(library).answers().map_err(Notice::from)?.instruments;
        let engine = Engine::default();
        let symbols: Vec<&str> = index.symbols().collect();
        progress.expect(symbols.len());
        let run = |symbol: &str| {
            progress.step()?;
            let result = match load(&engine, index.series_of(symbol), &instruments, request.interval) {
                Ok(loaded) => Halt::settled(run_on(&loaded, request, progress))?,
                Err(refusal) => Err(refusal),
            };
            Some(SymbolRun { symbol: symbol.into(), result })
        };
        let symbols = symbols.into_par_iter().map(run).collect::<Option<_>>().ok_or(Halt::Cancelled)?;
        Ok(Self { config: request.config.clone(), symbols })
    }

    /// Why a symbol could not run, and what else there is to say about each.
    pub fn notices(&self) -> Vec<Notice> {
        let mut symbols_by_text: Vec<(&Notice, Vec<&str>)> = Vec::new();
        for run in &self.symbols {
            let notices = run.result.as_ref().map_or_else(std::slice::from_ref, |result| &result.notices);
            for notice in notices {
                match symbols_by_text.iter_mut().find(|(known, _)| known.text == notice.text) {
                    Some((_, symbols)) => symbols.push(&run.symbol),
                    None => symbols_by_text.push((notice, vec![&run.symbol])),
                }
            }
        }
        let named = |(notice, symbols): (&Notice, Vec<&str>)| Notice {
            text: format!("{}: {}", excerpt(&symbols.join(", "), 80), notice.text),
            ..notice.clone()
        };
        symbols_by_text.into_iter().map(named).collect()
    }

    pub fn results(&self) -> impl Iterator<Item = (&str, &SymbolResult)> {
        self.symbols.iter().filter_map(|run| Some((run.symbol.as_str(), run.result.as_ref().ok()?)))
    }
}

/// With the splits and the multiplier that were stated for it. `held` runs from the finest interval on, and is not empty.
fn load(
    engine: &Engine,
    held: &[StoredSeries],
    instruments: &Instruments,
    interval: Option<Interval>,
) -> Result<Loaded, Notice> {
    let stored = match (held.iter().rfind(|stored| stored.interval <= interval.unwrap_or(Interval::Day)), interval) {
        (Some(stored), _) => stored,
        (None, None) => &held[0],
        (None, Some(interval)) => {
            return Err(Notice::warning(format!("The library has no bars as fine as {interval}.")));
        }
    };
    let inputs =
        Inputs { prices: Some(stored.source()), interval, instruments: instruments.clone(), ..Inputs::default() };
    let loaded = Loaded::new(engine, &inputs, &Timings::default());
    engine.keep_only_prices(None);
    loaded.whole()
}

fn run_on(loaded: &Loaded, request: &LibraryRequest, progress: &Progress) -> Result<SymbolResult, Halt> {
    let study = loaded.study(request.dates)?;
    let policy = study.policy(request.policy.rules(&study));
    let config = request.config.costed(&policy);
    let mut warnings = loaded.notices();
    warnings.retain(|notice| !notice.is_remark);
    warnings.extend(unbound_terms(&policy));
    let year = request.assumptions.year(&study);
    let timings = &Timings::default();
    let close = study.close();
    let result = |figures, now, notices: &[Notice]| SymbolResult {
        interval: study.series.interval(),
        last_label: study.series.label(study.last()),
        last_iso: study.series.iso(study.last()),
        figures,
        now,
        price_return: close[close.len() - 1] / close[0] - 1.0,
        walk_forward_return: None,
        notices: [&warnings, notices].concat(),
    };
    if config.axes().is_empty() {
        let backtest = Backtest::new(&study.series, study.range.clone(), &config, year, progress, timings)?;
        return Ok(result(backtest.figures, backtest.now, backtest.notices()));
    }
    let sweep = RuleSweep::new(&study.series, study.range.clone(), &config, year, progress, timings)?;
    let best = &sweep.cells[sweep.best];
    let walk_forward_return = sweep.tested_bars().map(|_| sweep.walk_forward_return());
    Ok(SymbolResult { walk_forward_return, ..result(best.figures, best.now, &sweep.notices) })
}
