//! The commands `backtest` and `relative-profit`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{
    Stop,
    args::Picture,
    print,
    run::{Run, finished, finished_or_refused},
};
use crate::{
    chart::{self, Caption},
    export::{self, Dataset, Format, ImageFormat},
    import::DataTable,
    market::{Fill, Notebook},
    opened::Opened,
    report,
    review::{Judgement, Review, Study},
    strategies::{Backtest, Costs, Detail, ForecastScore, Models, Strategy, Sweep, Symbols, TreeInputs, Trial},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Strategy")]
pub struct TrialArgs {
    /// The first seed
    #[arg(long, default_value_t = Trial::default().seed)]
    seed: u64,
    /// How many seeds a random strategy runs; the median run is reviewed
    #[arg(long, default_value_t = Trial::default().runs)]
    runs: usize,
    /// The fast moving average, in bars
    #[arg(long, default_value_t = Trial::default().fast)]
    fast: usize,
    /// The slow moving average, in bars
    #[arg(long, default_value_t = Trial::default().slow)]
    slow: usize,
    /// regime and peak-trees: go short, not flat, when not long
    #[arg(long)]
    short: bool,
    /// peak-trees: the indicators to learn from
    #[arg(long, default_value = "peak")]
    features: TreeInputs,
    /// hmm: which models decide
    #[arg(long, default_value = "both")]
    models: Models,
    /// hmm: what the models observe
    #[arg(long, default_value = "two")]
    symbols: Symbols,
    /// hmm: the windows of the two daily models
    #[arg(long, num_args = 2, value_name = "BARS", default_values_t = Trial::default().daily_windows)]
    daily_windows: Vec<usize>,
    /// hmm: the window of the weekly model
    #[arg(long, value_name = "WEEKS", default_value_t = Trial::default().weekly_window)]
    weekly_window: usize,
    /// How fills are charged
    #[arg(long, default_value = "policy")]
    costs: Costs,
    /// broker costs: for each share
    #[arg(long, default_value_t = Trial::default().commission)]
    commission: f64,
    /// broker costs: the least for an order
    #[arg(long, default_value_t = Trial::default().least_commission)]
    min_commission: f64,
}

impl TrialArgs {
    pub fn trial(&self, strategy: Strategy, cost: f64) -> Result<Trial, Stop> {
        let Self { seed, runs, fast, slow, models, symbols, weekly_window, costs, commission, .. } = *self;
        let daily_windows = self.daily_windows.last_chunk().copied().unwrap_or(Trial::default().daily_windows);
        let (goes_short, inputs, least_commission) = (self.short, self.features, self.min_commission);
        let trial = Trial {
            strategy,
            fast,
            slow,
            goes_short,
            inputs,
            models,
            symbols,
            daily_windows,
            weekly_window,
            costs,
            cost,
            commission,
            least_commission,
            seed,
            runs,
        };
        trial.fault().map_or(Ok(trial), |fault| Err(Stop::BadUsage(fault.into())))
    }
}

#[derive(clap::Args)]
pub struct BacktestArgs {
    strategy: Strategy,
    /// A file of prices
    prices: PathBuf,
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
    trial: TrialArgs,
}

impl Run<'_> {
    pub(super) fn run_trial(&self, study: &Study, trial: Trial) -> Result<Backtest, Stop> {
        let year = self.shared.policy.assumptions().year(study);
        finished_or_refused(|progress| {
            Backtest::new(&study.series, study.range.clone(), trial, year, progress, self.timings)
        })
    }

    pub(super) fn backtest(&mut self, args: &BacktestArgs) -> Result<(), Stop> {
        args.output.as_deref().map(ImageFormat::of).transpose()?;
        args.fills.as_deref().map(Format::of).transpose()?;
        let opened = self.open(Some(&args.prices), &[])?;
        let (study, notices) = self.study(&opened, &[])?;
        let rules = self.rules(Some(&study))?;
        let trial = args.trial.trial(args.strategy, study.policy(rules).cost)?;
        if args.sweep {
            print::notices(notices);
            return self.sweep(args, &opened, &study, trial);
        }
        let backtest = self.run_trial(&study, trial)?;
        let review = Review::new(backtest.study.clone(), rules, self.shared.policy.assumptions(), self.timings);
        let notices = print::notices(notices.into_iter().chain(review.notices()));
        let judgement = self.timings.time("skill", || finished(|progress| Judgement::new(&review, progress)))?;
        if let Some((path, (record, _))) = args.fills.as_deref().zip(review.traded()) {
            let fills: Vec<Fill> = record.ledger.fills.iter().map(|execution| execution.fill.clone()).collect();
            self.write_dataset(Dataset::fills(&fills), Some(path), &opened)?;
        }
        if let Some(path) = &args.output {
            self.write_chart(path, &args.picture, Caption::of(&review, &[]), &opened.paths(), |page| {
                chart::equity_chart(page, &backtest, &review)
            })?;
        }
        if self.shared.json {
            let reviewed = export::review_json(&review, &judgement, &Notebook::default(), &notices);
            return Ok(print::json(&mut self.out, &export::backtest_json(&backtest, reviewed))?);
        }
        print::line(&mut self.out, &report::backtest_sentence(&backtest, &review))?;
        print::table(&mut self.out, &report::years_table(&backtest), 0)?;
        if let Detail::Trees(walk) = &backtest.detail {
            print::table(&mut self.out, &report::rounds_table(walk, &study.series), 0)?;
        }
        print::line(&mut self.out, "")?;
        self.print_review(&review, &judgement, &[])
    }

    fn sweep(&mut self, args: &BacktestArgs, opened: &Opened, study: &Study, trial: Trial) -> Result<(), Stop> {
        if args.strategy != Strategy::Hmm {
            return Err(Stop::BadUsage("--sweep goes with the strategy hmm.".into()));
        }
        let year = self.shared.policy.assumptions().year(study);
        let sweep = finished_or_refused(|progress| {
            Sweep::new(&study.series, study.range.clone(), trial, year, progress, self.timings)
        })?;
        if let Some(path) = &args.output {
            self.write_chart(path, &args.picture, Caption::of_trial(study, &trial), &opened.paths(), |page| {
                chart::pairs_chart(page, &sweep)
            })?;
        }
        if self.shared.json {
            return Ok(print::json(&mut self.out, &sweep)?);
        }
        Ok([report::sweep_table(&sweep), report::pairs_table(&sweep)]
            .iter()
            .try_for_each(|table| print::table(&mut self.out, table, 0))?)
    }

    pub(super) fn relative_profit(&mut self, path: &Path, actual: &str, forecasts: &[String]) -> Result<(), Stop> {
        let table = self.timings.time("read", || DataTable::read(&self.shared.import.source(path, None)))?;
        print::notices(table.notices.clone());
        let scores = self.timings.time("metrics", || ForecastScore::of_columns(&table, actual, forecasts))?;
        if self.shared.json {
            return Ok(print::json(
                &mut self.out,
                &scores.iter().map(|(name, score)| (name.clone(), json!(score))).collect::<serde_json::Map<_, _>>(),
            )?);
        }
        Ok(print::table(&mut self.out, &report::forecast_scores_table(&scores), 0)?)
    }
}
