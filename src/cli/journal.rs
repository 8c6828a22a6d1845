//! The command `journal`.

mod by_hand;
mod listing;

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{context::Context, print, stop::Stop};
use crate::{
    engine::journal::{self, Added, Addition, NewFile},
    export::write_file,
    import::{Agreement, Kind},
    journal::{Archive, Journal, JournalError, PricesAdded},
    market::{Notice, format::counted},
    report,
    workspace::{Home, Workspace},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Keep exports, prices, folders of them or workspaces, with the import options given
    Add { files: Vec<PathBuf> },
    /// The imports, corrections and prices that it keeps
    List,
    /// Remove imports by their numbers, a correction, or with --symbol (and --interval) prices
    Remove {
        imports: Vec<i64>,
        #[arg(long, value_name = "N", conflicts_with = "imports")]
        correction: Option<usize>,
    },
    /// Take back the last addition, removal or correction
    Undo,
    /// Enter a fill by hand
    Enter(by_hand::EnterArgs),
    /// Correct or delete a fill
    Correct(by_hand::CorrectArgs),
    /// Print everything but the prices, as JSON
    Export {
        /// A file, in place of standard output
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
    },
    /// Replace the journal with an export; the one that was there is kept beside it
    Restore { export: PathBuf },
}

impl From<JournalError> for Stop {
    fn from(error: JournalError) -> Self {
        Self::BadInput(error.into())
    }
}

pub fn run(context: &mut Context, args: &Args) -> Result<(), Stop> {
    let home = Home::of_user();
    let journal = &home.journal();
    if !matches!(args.action, Action::List | Action::Restore { .. }) {
        home.move_notes()?;
    }
    match &args.action {
        Action::Add { files } => {
            let addition = addition(context, files)?;
            let added = context.timings.time("read", || journal::add(&context.engine, journal, &addition))?;
            tell_added(context, added)
        }
        Action::List => listing::print(context, &home),
        Action::Remove { imports, correction } => {
            let done = remove(context, journal, imports, *correction)?;
            tell(context, &done)
        }
        Action::Undo => {
            let (done, left): (Vec<_>, Vec<_>) = journal.undo()?.into_iter().partition(|notice| notice.is_remark);
            if done.is_empty() && left.is_empty() {
                return Err(Notice::warning("There is nothing to undo.").into());
            }
            print::notices(left);
            tell(context, &done.into_iter().map(|notice| notice.text).collect::<Vec<_>>())
        }
        Action::Enter(args) => {
            let added = journal::enter(&context.engine, journal, &args.fill())?;
            tell_added(context, added)
        }
        Action::Correct(args) => {
            let done = by_hand::correct(context, journal, args)?;
            tell(context, &[done])
        }
        Action::Export { output } => {
            let archive = journal.export()?;
            match output {
                Some(path) => Ok(write_file(path, &[journal.path().into()], |out| print::json(out, &archive))?),
                None => Ok(print::json(&mut context.out, &archive)?),
            }
        }
        Action::Restore { export } => {
            let done = restore(journal, export)?;
            tell(context, &[done])
        }
    }
}

fn tell(context: &mut Context, done: &[String]) -> Result<(), Stop> {
    #[derive(Serialize)]
    struct Done<'a> {
        done: &'a [String],
    }
    if context.shared.json {
        return Ok(print::json(&mut context.out, &Done { done })?);
    }
    for line in done {
        print::line(&mut context.out, line)?;
    }
    Ok(())
}

fn addition(context: &Context, paths: &[PathBuf]) -> Result<Addition, Stop> {
    let import = &context.shared.import;
    let mut addition = Addition::default();
    for path in paths {
        if Workspace::is_one(path) {
            let workspace = Workspace::open(path).map_err(|error| Notice::warning(error.to_string()))?;
            addition.extend(workspace.addition(&context.engine)?);
        } else {
            let settings = |kind| import.source(path, Some(kind)).settings;
            addition.push(NewFile {
                as_prices: settings(Kind::Prices),
                as_trades: settings(Kind::Trades),
                ..NewFile::at(path)
            })?;
        }
    }
    let options = import.inputs(None, &[]);
    addition.extend(Addition { answers: options.answers(), rates: options.rates, ..Addition::default() });
    Ok(addition)
}

fn tell_added(context: &mut Context, mut added: Added) -> Result<(), Stop> {
    #[derive(Serialize)]
    struct Trades<'a> {
        id: i64,
        file: &'a str,
        new: usize,
        already_there: usize,
        agreement: Agreement,
    }
    #[derive(Serialize)]
    struct Told<'a> {
        trades: Vec<Trades<'a>>,
        prices: &'a [PricesAdded],
        rates: &'a [String],
        notes: usize,
        warnings: Vec<String>,
    }
    let refusal = added.refusals.pop();
    let notices = print::notices(added.notices.iter().chain(&added.refusals).cloned());
    if context.shared.json {
        let mut trades = Vec::new();
        for own in &added.trades {
            let agreement = own.file.agreement();
            trades.push(Trades {
                id: own.id,
                file: &own.file.name,
                new: own.new,
                already_there: own.already_there,
                agreement,
            });
        }
        let warnings = notices.into_iter().filter(|notice| !notice.is_remark).map(|notice| notice.text).collect();
        let told = Told { trades, prices: &added.prices, rates: &added.rates, notes: added.notes, warnings };
        print::json(&mut context.out, &told)?;
    } else {
        let mut lines = added.sentences(report::check_verdict);
        if lines.is_empty() && refusal.is_none() {
            lines.push("The answers are kept.".into());
        }
        tell(context, &lines)?;
    }
    refusal.map_or(Ok(()), |refusal| Err(refusal.into()))
}

fn remove(
    context: &Context,
    journal: &Journal,
    imports: &[i64],
    correction: Option<usize>,
) -> Result<Vec<String>, Stop> {
    let import = &context.shared.import;
    let removed = match (imports, correction, &import.symbol) {
        ([_, ..], None, None) => journal.remove(imports)?,
        ([], Some(number), None) => {
            journal.withdraw(number)?;
            vec![format!("correction {number}")]
        }
        ([], None, Some(symbol)) => {
            let intervals = journal.remove_prices(symbol, import.interval)?;
            vec![format!("{} of prices for {symbol}", counted(intervals.len(), "interval"))]
        }
        _ => {
            let usage = "Name one thing to remove: imports by their numbers in `journal list`, --correction N, or --symbol for prices.";
            return Err(Stop::BadUsage(usage.into()));
        }
    };
    Ok(removed.into_iter().map(|name| format!("Removed {name}.")).collect())
}

fn restore(journal: &Journal, export: &Path) -> Result<String, Stop> {
    let name = export.display().to_string();
    let json = std::fs::read(export)
        .map_err(|error| Notice::warning(format!("{name} cannot be opened: {}.", error.kind())))?;
    Ok(match journal.restore(&Archive::parse(&name, &json)?)? {
        Some(aside) => format!("Restored {name}. The journal that was there is kept as {}.", aside.display()),
        None => format!("Restored {name}."),
    })
}
