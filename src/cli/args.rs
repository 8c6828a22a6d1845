use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use clap::{Parser, Subcommand};

use super::strategy::{BacktestArgs, TrialArgs};
use crate::{
    chart::{Layer, Scale},
    export::ImageSize,
    import::{Adjustments, Inputs, Kind, Role, Settings, Source},
    market::{DateOrder, Decimal, Interval, Method, Preset, Rate, Rules, Sides, Split, Zone},
    review::{Assumptions, ExitRule, MapFigure, Metric, PolicyMap},
    strategies::Strategy,
};

/// Shows a trader what was there to be had. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "hindsight", version, max_term_width = 110)]
pub struct Args {
    /// Prices, trades or a workspace to open in the window
    pub files: Vec<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(clap::Args)]
pub struct Files {
    /// A file of prices
    pub prices: PathBuf,
    /// A broker's export; give several to load them together
    #[arg(long, value_name = "FILE")]
    pub trades: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Picture {
    /// In pixels
    #[arg(long, default_value = "1600x900", value_name = "WxH")]
    pub size: ImageSize,
    #[arg(long, default_value = "dark", value_parser = ["dark", "light"])]
    pub theme: String,
}

#[derive(Subcommand)]
pub enum Command {
    /// Hold trades against the best that a policy allowed
    Review {
        #[command(flatten)]
        files: Files,
        /// Also write the review as one self-contained page
        #[arg(long, value_name = "OUT")]
        html: Option<PathBuf>,
    },
    /// One row for each bar: the optimum, activity, entry scores and indicators
    Signals {
        #[command(flatten)]
        files: Files,
        /// A .csv, .json or .parquet file, in place of standard output
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
    },
    /// The fills of broker exports, as they were understood
    Fills {
        #[arg(required = true)]
        trades: Vec<PathBuf>,
        /// A .csv, .json or .parquet file, in place of standard output
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
    },
    /// The review's chart, as an image
    Chart {
        #[command(flatten)]
        files: Files,
        /// A .png, .svg or .pdf file
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        picture: Picture,
        /// The layers to draw, in place of the usual ones
        #[arg(long, value_delimiter = ',')]
        layers: Vec<Layer>,
        /// The price scale
        #[arg(long, default_value = "linear")]
        scale: Scale,
    },
    /// Records and policies in one table; name each policy with --preset, or get A to D
    SideBySide {
        /// A file of prices
        prices: PathBuf,
        /// A file of trades to compare
        #[arg(long, alias = "trades", value_name = "FILE")]
        record: Vec<PathBuf>,
        /// A strategy to compare, by its median run
        #[arg(long)]
        strategy: Vec<Strategy>,
        /// The metric that the chart shows
        #[arg(long, default_value = "total_return", value_parser = metric)]
        metric: Metric,
        /// Also write a chart, as .png, .svg or .pdf
        #[arg(short, long, value_name = "CHART")]
        output: Option<PathBuf>,
        #[command(flatten)]
        picture: Picture,
        #[command(flatten)]
        trial: TrialArgs,
    },
    /// Simulate a strategy, and review its fills
    Backtest(BacktestArgs),
    /// Score columns of forecasts; each forecast stands on the row that it predicts
    RelativeProfit {
        table: PathBuf,
        /// The column of what happened
        #[arg(long, value_name = "COLUMN")]
        actual: String,
        /// A column of forecasts
        #[arg(long, value_name = "COLUMN", required = true, num_args = 1..)]
        forecast: Vec<String>,
    },
    /// Predict the number or the decision? Runs learners on prices, or with --target on any table
    Forecast {
        file: PathBuf,
        #[command(flatten)]
        lab: super::lab::LabArgs,
    },
    /// The lab over many files, with significance tests
    Compare {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        lab: super::lab::LabArgs,
    },
    /// Tell who initiated each trade of a market, by the classic rules and by a random forest
    Sign(super::sign::SignArgs),
    /// One figure over a grid of minimum return × maximum drawdown
    PolicyMap {
        #[command(flatten)]
        files: Files,
        /// [default: edge with trades, else optimum]
        #[arg(long)]
        figure: Option<MapFigure>,
        /// Cells along each axis
        #[arg(long, default_value = "30", value_parser = steps)]
        steps: usize,
        /// Also write a chart, as .png, .svg or .pdf
        #[arg(short, long, value_name = "CHART")]
        output: Option<PathBuf>,
        #[command(flatten)]
        picture: Picture,
    },
    /// P&L by symbol from broker exports alone, and each symbol's review with a folder of prices
    Account {
        #[arg(required = true)]
        trades: Vec<PathBuf>,
        /// A folder whose file names name the symbols
        #[arg(long, value_name = "FOLDER")]
        prices: Option<PathBuf>,
    },
    /// Print a script with which a shell completes commands and options
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
pub struct Shared {
    /// Print JSON in place of tables
    #[arg(long, global = true)]
    pub json: bool,
    /// Print each stage's seconds, as the last line on standard error
    #[arg(long, global = true)]
    pub timings: bool,
    #[command(flatten)]
    pub policy: PolicyArgs,
    #[command(flatten)]
    pub import: ImportArgs,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Policy")]
pub struct PolicyArgs {
    /// The least net return worth a trade, like 2% or 50bp [default: 2%]
    #[arg(long, global = true, value_name = "RATE", allow_hyphen_values = true)]
    pub min_return: Option<Rate>,
    /// The largest give-back from the best close since entry [default: 1%]
    #[arg(long, global = true, value_name = "RATE", allow_hyphen_values = true)]
    pub max_drawdown: Option<Rate>,
    /// A share of the closing value [default: the trades' own average, else 0.5%]
    #[arg(long, global = true, value_name = "RATE", value_parser = cost, allow_hyphen_values = true)]
    pub cost: Option<Rate>,
    /// The sides that the optimum may trade [default: both]
    #[arg(long, global = true)]
    pub sides: Option<Sides>,
    /// How the optimum is found [default: swing]
    #[arg(long, global = true)]
    pub method: Option<Method>,
    /// Return / drawdown: A 1% / 0.5%, B 2% / 1%, C 4% / 2%, D 4% / 4%
    #[arg(long, global = true, ignore_case = true)]
    pub preset: Vec<Preset>,
    /// Fit the return and the drawdown to the series
    #[arg(long, global = true)]
    pub fit: bool,
    /// The first date reviewed, like 2024-01-31
    #[arg(long, global = true, value_name = "DATE", value_parser = date)]
    pub from: Option<NaiveDate>,
    /// The last date reviewed
    #[arg(long, global = true, value_name = "DATE", value_parser = date)]
    pub to: Option<NaiveDate>,
    /// How the what-if record exits [default: breach]
    #[arg(long, global = true, value_name = "RULE")]
    pub exit: Option<ExitRule>,
    /// [default: from the bars' times]
    #[arg(long, global = true, value_name = "N", value_parser = positive)]
    pub bars_per_year: Option<f64>,
    /// The annual risk-free rate [default: 0]
    #[arg(long, global = true, value_name = "RATE")]
    pub risk_free: Option<Rate>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Import")]
pub struct ImportArgs {
    /// The symbol to take from a file of many
    #[arg(long, global = true)]
    pub symbol: Option<String>,
    /// Resample to coarser bars: 5m, 1h, 1d, 1w, 1mo
    #[arg(long, global = true)]
    pub interval: Option<Interval>,
    /// For text files with no byte-order mark [default: utf-8]
    #[arg(long, global = true, value_name = "NAME")]
    pub encoding: Option<String>,
    /// The trades' encoding, where it is not that of the prices
    #[arg(long, global = true, value_name = "NAME")]
    pub trades_encoding: Option<String>,
    /// For dates whose values leave the order in doubt
    #[arg(long, global = true, value_name = "ORDER", ignore_case = true)]
    pub date_order: Option<DateOrder>,
    /// For numbers whose values leave the mark in doubt
    #[arg(long, global = true, value_name = "MARK", ignore_case = true)]
    pub decimal: Option<Decimal>,
    /// Like America/New_York, UTC or UTC+8
    #[arg(long, global = true, value_name = "ZONE", allow_hyphen_values = true)]
    pub prices_zone: Option<Zone>,
    /// For fills that state no offset
    #[arg(long, global = true, value_name = "ZONE", allow_hyphen_values = true)]
    pub trades_zone: Option<Zone>,
    /// A split that the prices do not show, like 2024-06-10=10
    #[arg(long, global = true, value_name = "DATE=RATIO")]
    pub split: Vec<Split>,
    /// Use dividend-adjusted closes
    #[arg(long, global = true)]
    pub adjusted: bool,
    /// The contract multiplier [default: from the file, else 1]
    #[arg(long, global = true, value_name = "N", value_parser = positive)]
    pub multiplier: Option<f64>,
    /// What was held before the first fill; negative for a short
    #[arg(long, global = true, value_name = "QUANTITY", value_parser = finite, allow_negative_numbers = true)]
    pub opening_holding: Option<f64>,
    /// A workbook's sheet, or a file in an archive
    #[arg(long, global = true, value_name = "NAME")]
    pub sheet: Option<String>,
    /// What a column of the prices means, like "Kurs=close" or "#3=ignore"
    #[arg(long, global = true, value_name = "HEADER=ROLE", value_parser = column)]
    pub prices_column: Vec<(String, Role)>,
    /// What a column of the trades means, like "Stk=quantity"
    #[arg(long, global = true, value_name = "HEADER=ROLE", value_parser = column)]
    pub trades_column: Vec<(String, Role)>,
}

fn date(text: &str) -> Result<NaiveDate, String> {
    text.trim().parse().map_err(|_| "write a date like 2024-01-31".into())
}

fn finite(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() < 1e18)
        .ok_or_else(|| "write a number like 50 or 0.25".into())
}

fn positive(text: &str) -> Result<f64, String> {
    finite(text).and_then(|number| if number > 0.0 { Ok(number) } else { Err("it must be above zero".into()) })
}

fn cost(text: &str) -> Result<Rate, String> {
    text.parse().and_then(|rate: Rate| {
        if rate.0 <= Rules::MOST_COST { Ok(rate) } else { Err(format!("a cost is at most {}", Rate(Rules::MOST_COST))) }
    })
}

fn steps(text: &str) -> Result<usize, String> {
    let allowed = PolicyMap::STEPS;
    text.parse()
        .ok()
        .filter(|steps| allowed.contains(steps))
        .ok_or_else(|| format!("a grid has from {} to {} steps", allowed.start(), allowed.end()))
}

fn metric(text: &str) -> Result<Metric, String> {
    Metric::all()
        .find(|metric| metric.key() == text)
        .ok_or_else(|| format!("choose one of {}", Metric::all().map(Metric::key).collect::<Vec<_>>().join(", ")))
}

fn column(text: &str) -> Result<(String, Role), String> {
    let (header, role) = text.rsplit_once('=').ok_or("write HEADER=ROLE, like Kurs=close")?;
    Ok((
        header.trim().into(),
        role.trim().to_lowercase().replace('-', "_").parse().map_err(|error| format!("{error}"))?,
    ))
}

impl Shared {
    /// Options that the window has no use for.
    pub fn has_review_options(&self) -> bool {
        self.json
            || self.policy != PolicyArgs::default()
            || Adjustments { symbol: None, ..self.import.adjustments() } != Adjustments::default()
    }
}

impl PolicyArgs {
    /// `rules` with whatever was stated outright.
    pub fn stated_over(&self, rules: Rules) -> Rules {
        Rules {
            min_return: self.min_return.map_or(rules.min_return, |rate| rate.0),
            max_drawdown: self.max_drawdown.map_or(rules.max_drawdown, |rate| rate.0),
            cost: self.cost.map(|rate| rate.0).or(rules.cost),
            sides: self.sides.unwrap_or_default(),
            method: self.method.unwrap_or_default(),
        }
    }

    pub fn assumptions(&self) -> Assumptions {
        Assumptions {
            bars_per_year: self.bars_per_year,
            risk_free: self.risk_free.map_or(0.0, |rate| rate.0),
            exit_rule: self.exit.unwrap_or_default(),
        }
    }
}

impl ImportArgs {
    /// Without a kind, only the settings that suit either kind of file apply.
    pub fn source(&self, path: &Path, kind: Option<Kind>) -> Source {
        let (zone, columns, encoding) = match kind {
            Some(Kind::Prices) => (&self.prices_zone, self.prices_column.as_slice(), &None),
            Some(Kind::Trades) => (&self.trades_zone, self.trades_column.as_slice(), &self.trades_encoding),
            None => (&None, [].as_slice(), &None),
        };
        let settings = Settings {
            encoding: encoding.clone().or(self.encoding.clone()),
            date_order: self.date_order,
            decimal: self.decimal,
            zone: zone.clone(),
            sheet: self.sheet.clone(),
            symbol: self.symbol.clone(),
            adjusted: self.adjusted,
            columns: columns.iter().cloned().collect(),
        };
        Source { settings, ..Source::file(path) }
    }

    pub fn adjustments(&self) -> Adjustments {
        Adjustments {
            symbol: self.symbol.clone(),
            splits: self.split.clone(),
            multiplier: self.multiplier,
            opening_holding: self.opening_holding.unwrap_or(0.0),
            interval: self.interval,
        }
    }

    pub fn inputs(&self, prices: Option<&Path>, trades: &[PathBuf]) -> Inputs {
        Inputs {
            prices: prices.map(|path| self.source(path, Some(Kind::Prices))),
            trades: trades.iter().map(|path| self.source(path, Some(Kind::Trades))).collect(),
            adjustments: self.adjustments(),
        }
    }
}
