//! A strategy's runs, of which the median one is kept for review.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;

use super::{
    CAPITAL, Detail, Figures, Now, Strategy, StrategyConfig, Walk,
    planner::{Planner, SeedRun, rule_notices},
};
use crate::{
    indicators::Line,
    market::{Notice, RangeBar, Rules, Series, SeriesBar, Side},
    progress::{Halt, Progress, Timings},
    research::rules::Signals,
    review::{Metrics, Performance, Position, Study, Year},
};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Run {
    pub seed: u64,
    pub account_return: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct YearReturn {
    pub year: i64,
    /// `None` once the account is ruined.
    pub account_return: Option<f64>,
    pub buy_and_hold: f64,
}

#[derive(Debug)]
pub struct Backtest {
    pub config: StrategyConfig,
    /// The settings of the median run alone, which give its fills again.
    pub median: StrategyConfig,
    pub runs: Vec<Run>,
    /// With the median run's fills as its record.
    pub study: Arc<Study>,
    /// The median run's account, at each close of the range.
    pub equity: Arc<Line>,
    /// The lowest and highest equity of all runs, where there are several.
    pub band: Option<[Arc<Line>; 2]>,
    pub directional_accuracy: Option<f64>,
    /// For the trees: the account's return if orders could fill at the very close that decides them.
    pub return_without_lag: Option<f64>,
    pub years: Vec<YearReturn>,
    /// The account's metrics had it started at each of some bars of the range.
    pub by_start: Vec<(usize, Metrics)>,
    pub detail: Detail,
    pub signals: Signals,
    pub figures: Figures,
    pub now: Now,
}

/// The middle one by return; the lower of two.
pub fn median<T: Copy>(runs: &[T], account_return: impl Fn(&T) -> f64) -> Option<T> {
    let mut sorted = runs.to_vec();
    sorted.sort_by(|a, b| account_return(a).total_cmp(&account_return(b)));
    sorted.get(sorted.len().checked_sub(1)? / 2).copied()
}

/// The metrics of an account, which are those of holding its equity as if that were a price.
pub fn account_metrics(equity: &[f64], year: Year) -> Metrics {
    let held = Position::between(
        equity,
        Side::Long,
        0..equity.len() - 1,
        &Rules { cost: Some(0.0), ..Rules::default() }.policy(None),
    );
    Performance::new(equity, vec![held], year).metrics
}

impl Backtest {
    /// The strategy trades within `range`, and may learn from the bars before it.
    pub fn new(
        series: &Arc<Series>,
        range: Range<usize>,
        config: &StrategyConfig,
        year: Year,
        progress: &Progress,
        timings: &Timings,
    ) -> Result<Self, Halt> {
        config.check()?;
        if !config.axes().is_empty() {
            return Err(Notice::warning("Lists make a sweep. Choose one value of each to review its trades.").into());
        }
        let planner = Planner::new(series, range.clone(), config)?;
        let seeds: Vec<u64> = config.seeds().collect();
        let mut spread = Spread::default();
        // Running the median seed again is cheaper than holding every run's fills.
        progress.expect(seeds.len() + usize::from(seeds.len() > 1));
        if seeds.len() > 1 {
            for seed in seeds {
                spread.add(seed, &planner.run(seed, progress, timings)?.simulated.equity(series));
            }
        }
        let Spread { mut runs, band } = spread;
        let seed = median(&runs, |run| run.account_return).map_or(config.seed, |run| run.seed);
        let SeedRun { signals, detail, simulated } = planner.run(seed, progress, timings)?;
        let mut notices = Vec::new();
        if let Detail::Rule(readings) = &detail {
            notices = rule_notices(&config.conditions().unwrap_or_default(), readings, config.sides, range.clone());
        }
        if config.strategy == Strategy::Regime {
            notices.push(Notice::remark(Strategy::Regime.rule()));
        }
        if simulated.trades() == 0 {
            notices.push(Notice::warning("The strategy made no trade in this range."));
        }

        let median = StrategyConfig { seed, runs: 1, ..config.clone() };
        let review = || {
            let ledger = simulated.ledger(series, median.name(), config, notices);
            Study::of_bars(series.clone(), range.clone(), Some(ledger))
        };
        let measure = || {
            let (figures, _) = simulated.measured(series, &[range.start, range.end], year);
            (Line::new(0, simulated.equity(series)), figures, simulated.directional_accuracy(series))
        };
        let (study, (equity, figures, directional_accuracy)) = timings.time("match", || rayon::join(review, measure));
        if runs.is_empty() {
            runs.push(Run { seed, account_return: figures.account_return });
        }
        let has_trees = matches!(detail, Detail::Trees(_));
        let (years, by_start) = timings.time("metrics", || {
            let by_start = if has_trees { metrics_by_start(&equity.values, year) } else { Vec::new() };
            (years(&study, &equity.values), by_start)
        });
        Ok(Self {
            config: config.clone(),
            median,
            runs,
            study: Arc::new(study),
            equity,
            band: band.map(|band| band.map(|edge| Line::new(0, edge))),
            directional_accuracy,
            return_without_lag: has_trees.then(|| planner.simulator.run(&signals, true, config).account_return(series)),
            years,
            by_start,
            detail,
            signals,
            figures,
            now: simulated.now,
        })
    }

    pub fn notices(&self) -> &[Notice] {
        let strategy = self.study.record.as_ref().and_then(|record| record.placed.simulated_by.as_ref());
        strategy.map_or(&[], |strategy| &strategy.notices)
    }

    pub fn account_return(&self) -> f64 {
        self.figures.account_return
    }

    pub fn walk(&self) -> Option<&Arc<Walk>> {
        if let Detail::Trees(walk) = &self.detail { Some(walk) } else { None }
    }
}

fn years(study: &Study, equity: &[f64]) -> Vec<YearReturn> {
    let year_of = |bar: &RangeBar| study.series.wall(study.in_series(*bar)).month() / 12;
    let day_ends: Vec<RangeBar> =
        study.series.days(study.range.clone()).filter_map(|day| study.in_range(SeriesBar(day.end - 1))).collect();
    let mut years = Vec::new();
    let mut start = 0;
    for days in day_ends.chunk_by(|a, b| year_of(a) == year_of(b)) {
        let RangeBar(end) = days[days.len() - 1];
        let before = if start == 0 { CAPITAL } else { equity[start] };
        years.push(YearReturn {
            year: year_of(&days[0]),
            account_return: (before > 0.0).then(|| equity[end] / before - 1.0),
            buy_and_hold: study.close()[end] / study.close()[start] - 1.0,
        });
        start = end;
    }
    years
}

/// The account's metrics from each of up to 120 starts, of those that leave it 60 bars or more.
fn metrics_by_start(equity: &[f64], year: Year) -> Vec<(usize, Metrics)> {
    let starts: Vec<usize> = (0..equity.len())
        .step_by(equity.len().div_ceil(120))
        .filter(|start| equity.len() - start >= 60 && equity[*start] > 0.0)
        .collect();
    starts.into_par_iter().map(|start| (start, account_metrics(&equity[start..], year))).collect()
}

/// What the runs of several seeds made.
#[derive(Default)]
struct Spread {
    runs: Vec<Run>,
    /// Their lowest and highest equity at each close.
    band: Option<[Vec<f64>; 2]>,
}

impl Spread {
    fn add(&mut self, seed: u64, curve: &[f64]) {
        self.runs.push(Run { seed, account_return: curve[curve.len() - 1] / CAPITAL - 1.0 });
        let [low, high] = self.band.get_or_insert_with(|| [curve.to_vec(), curve.to_vec()]);
        for ((low, high), equity) in low.iter_mut().zip(high).zip(curve) {
            *low = equity.min(*low);
            *high = equity.max(*high);
        }
    }
}
