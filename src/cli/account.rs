//! The command `account`.

use std::{io::Write, path::PathBuf, sync::Arc};

use super::{
    account_options::{AccountArgs, Selected},
    context::{Context, with_progress},
    print::{self, MOST_ROWS},
    stop::Stop,
};
use crate::{
    account::{Figures, benchmark_profits},
    chart::account::{Curve, Curves},
    engine::{Overview, ReviewSummary},
    export::{self, AccountContents},
    findings::find,
    market::Notice,
    report::{self, account as words},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    account: AccountArgs,
    /// Prices of an index, to put the same money in
    #[arg(long, value_name = "FILE")]
    benchmark: Option<PathBuf>,
    /// Also write the account as one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(context: &mut Context, args: &Args) -> Result<(), Stop> {
    if let Some(path) = &args.html {
        export::check_html_name(path)?;
    }
    let Selected { loaded, mut account, annotations, selection, mut notices } =
        context.reviewed_account(&args.account)?;
    account.narrow_to(&selection);
    let figures = Figures::new(&selection);
    notices.extend(print::notices(report::figures_notices(&figures)));
    let mut curves = Curves { currency: figures.own.currency, own: Curve::of("mine", &selection), ..Curves::default() };
    let mut benchmark = None;
    if let Some(path) = &args.benchmark {
        let index = context.engine.prices(&context.shared.import.other_source(path)).map_err(Notice::from)?;
        curves.set_benchmark(&index.series, &benchmark_profits(&selection, &index.series)?);
        benchmark = curves.benchmark.as_ref().map(Curve::last);
    }
    let mut reviews: Vec<Option<ReviewSummary>> = vec![None; account.pool.books.len()];
    for own in &account.symbols {
        reviews[own.book] = own.review.clone().and_then(Result::ok);
    }
    let overview = Overview { account: Arc::new(account), annotations: Arc::new(annotations), selection, figures };

    if let Some(path) = &args.html {
        let policy = words::policy_choice_text(context.shared.policy.choice()?);
        let found = with_progress(|progress| find(&overview.selection, progress))?;
        let findings = report::findings::Section::new(&found).tables();
        let contents = AccountContents {
            overview: &overview,
            curves: &curves,
            benchmark,
            reviews: &reviews,
            policy,
            findings,
            notices: &notices,
        };
        export::write_file(path, &loaded.inputs.paths(), |out| {
            out.write_all(export::account_report(&contents)?.as_bytes())
        })?;
    }
    if context.shared.json {
        let json = export::account_json(&overview.account, &overview.figures, benchmark, &notices);
        return Ok(print::json(&mut context.out, &json)?);
    }
    Ok(print_tables(&mut context.out, &overview, benchmark, &reviews)?)
}

fn print_tables(
    out: &mut impl Write,
    overview: &Overview,
    benchmark: Option<f64>,
    reviews: &[Option<ReviewSummary>],
) -> std::io::Result<()> {
    let Overview { account, annotations, selection, figures } = overview;
    print::table(out, &words::total_table(figures), 0)?;
    for file in &account.imports {
        writeln!(out, "{}", words::check_sentence(file))?;
    }
    print::table(out, &words::tiles_table(&words::tiles(selection, figures, benchmark)), 0)?;
    print::table(out, &words::symbols_table(&words::roots(selection), account, reviews), 0)?;
    if figures.open_round_trips > 0 {
        print::table(out, &words::open_table(selection), 0)?;
    }
    let trades = || selection.trades.iter().chain(&selection.uncounted);
    print::table(out, &words::trades_table(selection, trades().take(MOST_ROWS), annotations), trades().count())
}
