//! The command `policy-map`.

use std::path::PathBuf;

use super::{
    context::{Context, with_progress},
    options::{Files, Picture},
    print,
    stop::Stop,
};
use crate::{
    chart::{self, Caption},
    export::ImageFormat,
    report,
    review::{MapFigure, MapRequest, PolicyMap},
};

#[derive(clap::Args)]
pub struct Args {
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
}

fn steps(text: &str) -> Result<usize, String> {
    let allowed = PolicyMap::STEPS;
    text.parse()
        .ok()
        .filter(|steps| allowed.contains(steps))
        .ok_or_else(|| format!("a grid has from {} to {} steps", allowed.start(), allowed.end()))
}

pub fn run(context: &mut Context, args: &Args) -> Result<(), Stop> {
    args.output.as_deref().map(ImageFormat::of).transpose()?;
    let loaded = context.load_files(&args.files)?;
    let has_trades = !loaded.inputs.trades.is_empty();
    let figure = args.figure.unwrap_or(if has_trades { MapFigure::default() } else { MapFigure::Optimum });
    if figure.needs_trades() && !has_trades {
        return Err(Stop::BadUsage("That figure needs --trades.".into()));
    }
    let study = context.study(&loaded)?;
    print::notices(loaded.notices().into_iter().chain(study.record.iter().flat_map(report::record_notices)));
    let rules = context.rules_for(&args.files, &loaded, &study)?;
    let exit_rule = context.shared.policy.assumptions().exit_rule;
    let request = MapRequest { rules, figure, exit_rule, steps: args.steps };
    let map =
        context.timings.time("metrics", || with_progress(|progress| PolicyMap::new(&study, request, progress)))?;
    let caption = Caption::across(&study, &study.policy(rules), &loaded.inputs.trade_names());
    if let Some(path) = &args.output {
        context.write_chart(path, &args.picture, caption.clone(), &loaded.inputs.paths(), |page| {
            chart::policy_map_chart(page, &map, Some([rules.min_return, rules.max_drawdown]))
        })?;
    }
    if context.shared.json {
        return Ok(print::json(&mut context.out, &map)?);
    }
    for line in [caption.subject, caption.policy].iter().chain(&report::policy_map_sentences(&map)) {
        print::line(&mut context.out, line)?;
    }
    Ok(print::table(&mut context.out, &report::policy_map_table(&map, args.steps.div_ceil(10)), 0)?)
}
