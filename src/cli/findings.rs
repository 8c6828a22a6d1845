//! The command `findings`.

use std::io::{self, Write};

use super::{
    account_options::{AccountArgs, Selected},
    context::{Context, with_progress},
    import_options::positive,
    print,
    stop::Stop,
};
use crate::{
    export::json::findings::findings_json,
    findings::{Limits, find},
    report::findings::{self as words, Card, Section},
};

const LIMITS: &str = "Limits to try";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    account: AccountArgs,
    /// List everything that was checked
    #[arg(long)]
    all: bool,
    /// No entry once the day's closed trades have lost this much
    #[arg(long, value_name = "AMOUNT", value_parser = positive, help_heading = LIMITS)]
    loss_limit: Option<f64>,
    /// No entry for so long after a loss
    #[arg(long, value_name = "MINUTES", value_parser = clap::value_parser!(u32).range(1..), help_heading = LIMITS)]
    pause: Option<u32>,
    /// No more entries than this in a day
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = LIMITS)]
    trades_a_day: Option<u32>,
}

pub fn run(context: &mut Context, args: &Args) -> Result<(), Stop> {
    let Selected { selection, mut notices, .. } = context.account(&args.account)?;
    notices.extend(print::notices(words::uncounted_notice(&selection)));
    let findings = context.timings.time("findings", || with_progress(|progress| find(&selection, progress)))?;
    let limits = Limits { daily_loss: args.loss_limit, pause_minutes: args.pause, trades_a_day: args.trades_a_day };
    let replay = (limits != Limits::default()).then(|| limits.replay(&selection));
    let out = &mut context.out;
    if context.shared.json {
        return Ok(print::json(out, &findings_json(&findings, replay.as_ref(), &notices))?);
    }
    let section = Section::new(&findings);
    writeln!(out, "{}\n", words::TITLE)?;
    print_section(out, &section)?;
    if let Some(replay) = &replay {
        print::line(out, &words::replay_sentence(replay, findings.currency))?;
    }
    if !section.leaks.is_empty() || replay.is_some() {
        print::line(out, words::NO_PROMISE)?;
    }
    if args.all {
        print::table(out, &section.checked, 0)?;
    }
    Ok(())
}

pub fn print_section(out: &mut dyn Write, section: &Section) -> io::Result<()> {
    for card in section.leaks.iter().chain(&section.strengths) {
        print_card(out, card)?;
    }
    section.remarks.iter().try_for_each(|remark| print::line(out, remark))
}

fn print_card(out: &mut dyn Write, card: &Card) -> io::Result<()> {
    print::line(out, &format!("{}  {}", card.instruction, card.money.text))?;
    print::line(out, &format!("  {}", card.sentence))?;
    print::line(out, &format!("  {}", card.evidence))?;
    writeln!(out)
}
