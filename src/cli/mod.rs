//! The command line: the same engine with no display.

mod account;
mod args;
mod comparison;
mod lab;
mod print;
mod review;
mod run;
mod sign;
mod strategy;

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser};

use crate::{export::ExportError, import::ImportError, market::Notice, progress::Timings};
use args::{Args, Command, Shared};
use run::Run;

/// Why a command stopped.
#[derive(Debug)]
enum Stop {
    BadInput(Notice),
    BadUsage(String),
    /// Whoever was reading the output has seen enough.
    ClosedPipe,
}

impl From<Notice> for Stop {
    fn from(notice: Notice) -> Self {
        Self::BadInput(notice)
    }
}

impl From<ImportError> for Stop {
    fn from(error: ImportError) -> Self {
        Self::BadInput(error.into())
    }
}

impl From<ExportError> for Stop {
    fn from(error: ExportError) -> Self {
        match error {
            ExportError::Extension(..) => Self::BadUsage(error.to_string()),
            ExportError::Unwritable(_, cause) if cause.kind() == io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::BadInput(Notice::warning(error.to_string())),
        }
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        // The CSV writer wraps the error that it met.
        let wrapped = error.get_ref().and_then(|inner| inner.downcast_ref::<csv::Error>()).map(csv::Error::kind);
        let kind = if let Some(csv::ErrorKind::Io(cause)) = wrapped { cause.kind() } else { error.kind() };
        if kind == io::ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            Notice::warning(format!("The output cannot be written: {error}.")).into()
        }
    }
}

fn carry_out(command: &Command, shared: &Shared, timings: &Timings) -> Result<(), Stop> {
    let mut run = Run { shared, timings, out: BufWriter::with_capacity(1 << 16, io::stdout()) };
    match command {
        Command::Review { files, html } => run.review(files, html.as_deref()),
        Command::Signals { files, output } => run.signals(files, output.as_deref()),
        Command::Fills { trades, output } => run.fills(trades, output.as_deref()),
        Command::Chart { files, output, picture, layers, scale } => run.chart(files, output, picture, layers, *scale),
        Command::SideBySide { prices, record, strategy, metric, output, picture, trial } => {
            run.side_by_side(prices, record, (strategy, trial), *metric, output.as_deref(), picture)
        }
        Command::Backtest(args) => run.backtest(args),
        Command::RelativeProfit { table, actual, forecast } => run.relative_profit(table, actual, forecast),
        Command::Forecast { file, lab } => run.forecast(file, lab),
        Command::Compare { files, lab } => run.compare(files, lab),
        Command::Sign(args) => run.sign(args),
        Command::PolicyMap { files, figure, steps, output, picture } => {
            run.policy_map(files, *figure, *steps, output.as_deref(), picture)
        }
        Command::Account { trades, prices } => run.account(trades, prices.as_deref()),
        Command::Completions { shell } => {
            // The generator panics where it cannot write, as to a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Args::command(), "hindsight", &mut script);
            Ok(run.out.write_all(&script)?)
        }
    }?;
    Ok(run.out.flush()?)
}

/// Runs the program on the process's arguments. `window` opens the window on some files.
pub fn run(window: impl FnOnce(Vec<crate::import::Source>) -> Result<(), String>) -> ExitCode {
    crate::import::hush_damaged_files();
    let (args, timings) = (Args::parse(), Timings::default());
    let outcome = match &args.command {
        Some(command) => carry_out(command, &args.shared, &timings),
        None if args.shared.has_review_options() => Err(Stop::BadUsage("The policy, dates and output options go with a command, such as `hindsight review PRICES`. In the window they are controls.".into())),
        None => window(args.files.iter().map(|path| args.shared.import.source(path, None)).collect()).map_err(|cause| {
            let commands = "Without one, use `hindsight review`, `chart`, `signals` or `fills`; `hindsight --help` lists them all.";
            Notice::warning(format!("The window needs a display, and could not open: {cause}. {commands}")).into()
        }),
    };
    let status = match outcome {
        Ok(()) | Err(Stop::ClosedPipe) => 0,
        Err(Stop::BadInput(notice)) => {
            print::aside(&format!("error: {}", print::worded(&notice)));
            1
        }
        Err(Stop::BadUsage(text)) => {
            print::aside(&format!("error: {text}"));
            2
        }
    };
    if args.shared.timings {
        let stages: serde_json::Map<_, _> =
            timings.stages().into_iter().map(|(stage, seconds)| (stage.into(), seconds.into())).collect();
        print::aside(&serde_json::Value::from(stages).to_string());
    }
    ExitCode::from(status)
}
