//! The Markov models over window sizes and symbol sets: tables II to IV and the heat map of Andrade's paper.

use std::ops::Range;

use super::{
    Models, Plan, Simulated, Strategy, StrategyConfig, Symbols,
    backtest::{account_metrics, median},
    hmm::{self, Forecasts, Schedule},
    simulate,
};
use crate::{
    market::Series,
    progress::{Halt, Progress, Timings},
    review::{Metric, Year},
};

const DAILY_WINDOWS: [usize; 9] = [10, 20, 30, 40, 50, 60, 70, 80, 90];
const WEEKLY_WINDOWS: [usize; 7] = [5, 10, 15, 20, 25, 30, 35];

/// The median run of one variant.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct SweepRow {
    pub part: &'static str,
    pub variant: String,
    pub account_return: f64,
    pub error_rate: Option<f64>,
    pub sharpe: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Sweep {
    pub rows: Vec<SweepRow>,
    pub daily_windows: [usize; 9],
    /// The median return of the daily models alone, for each pair of windows. Equal windows are a single model.
    pub pairs: Vec<Vec<Option<f64>>>,
}

impl Sweep {
    pub fn new(
        series: &Series,
        range: Range<usize>,
        config: &StrategyConfig,
        year: Year,
        progress: &Progress,
        timings: &Timings,
    ) -> Result<Self, Halt> {
        let config = StrategyConfig { strategy: Strategy::Hmm, models: Models::Both, ..config.clone() };
        config.check()?;
        hmm::check(
            series,
            range.end,
            &StrategyConfig { weekly_window: config.weekly_window.max(35), ..config.clone() },
        )?;
        let variants = variants(&config);
        progress.expect((variants.len() + DAILY_WINDOWS.len()) * config.runs);
        let sweeper = Sweeper { series, range, config, year, progress, timings };
        let rows =
            variants.into_iter().map(|variant| sweeper.row(variant)).collect::<Option<_>>().ok_or(Halt::Cancelled)?;
        let pairs = sweeper.pairs().ok_or(Halt::Cancelled)?;
        Ok(Self { rows, daily_windows: DAILY_WINDOWS, pairs })
    }
}

struct Variant {
    part: &'static str,
    name: String,
    config: StrategyConfig,
}

fn variants(base: &StrategyConfig) -> Vec<Variant> {
    let mut variants = Vec::new();
    for weekly_window in WEEKLY_WINDOWS {
        let config = StrategyConfig { models: Models::Weekly, weekly_window, ..base.clone() };
        variants.push(Variant { part: "Weekly model alone", name: format!("{weekly_window} weeks"), config });
    }
    let [first, second] = base.daily_windows;
    for [short, long] in [[second, second], [first, second]] {
        let name = if short == long { format!("{long} bars") } else { format!("{short} and {long} bars") };
        let config = StrategyConfig { daily_windows: [short, long], ..base.clone() };
        variants.push(Variant { part: "Switched by RSI", name, config });
    }
    for symbols in Symbols::ALL {
        let config = StrategyConfig { symbols, ..base.clone() };
        variants.push(Variant { part: "Symbols", name: symbols.title().into(), config });
    }
    variants
}

#[derive(Clone, Copy)]
struct RunFigures {
    account_return: f64,
    error_rate: Option<f64>,
    sharpe: Option<f64>,
}

/// What every run of a sweep shares. Its methods give `None` if cancelled.
struct Sweeper<'a> {
    series: &'a Series,
    range: Range<usize>,
    config: StrategyConfig,
    year: Year,
    progress: &'a Progress,
    timings: &'a Timings,
}

impl Sweeper<'_> {
    fn simulate(&self, plan: &Plan) -> Simulated {
        self.timings.time("simulate", || simulate(self.series, self.range.clone(), plan, &self.config))
    }

    fn row(&self, Variant { part, name, config }: Variant) -> Option<SweepRow> {
        let schedule = Schedule::new(self.series, self.range.clone(), config.models, config.symbols);
        let mut runs = Vec::new();
        for seed in config.seeds() {
            let (plan, markovs) = schedule.run(&config, seed, self.progress, self.timings)?;
            let simulated = self.simulate(&plan);
            self.progress.step()?;
            runs.push(RunFigures {
                account_return: simulated.account_return(self.series),
                error_rate: markovs.error_rate(),
                sharpe: account_metrics(&simulated.equity(self.series), self.year).get(Metric::Sharpe).ok(),
            });
        }
        let RunFigures { account_return, error_rate, sharpe } = median(&runs, |run| run.account_return)?;
        Some(SweepRow { part, variant: name, account_return, error_rate, sharpe })
    }

    fn pairs(&self) -> Option<Vec<Vec<Option<f64>>>> {
        let schedule = Schedule::new(self.series, self.range.clone(), Models::Daily, self.config.symbols);
        let mut returns = vec![vec![Vec::new(); DAILY_WINDOWS.len()]; DAILY_WINDOWS.len()];
        for seed in self.config.seeds() {
            // Each window's forecasts serve all of its pairs.
            let mut forecasts: Vec<Forecasts> = Vec::new();
            for window in DAILY_WINDOWS {
                self.progress.step()?;
                forecasts.push(schedule.daily.forecasts(window, seed, self.progress, self.timings)?);
            }
            for (row, longer) in forecasts.iter().enumerate() {
                for (column, shorter) in forecasts[..=row].iter().enumerate() {
                    let (plan, _) = schedule.plan([longer, shorter], &Vec::new());
                    returns[row][column].push(self.simulate(&plan).account_return(self.series));
                }
            }
        }
        Some(returns.iter().map(|row| row.iter().map(|runs| median(runs, |run| *run)).collect()).collect())
    }
}
