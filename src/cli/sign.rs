//! The command `sign`.

use std::path::PathBuf;

use serde_json::{Map, json};

use super::{
    Stop, print,
    run::{Run, finished_or_refused},
};
use crate::{
    export::{Dataset, Format, write_file},
    report,
    signing::{Rule, Signing, TOP_FEATURES},
    workspace::Home,
};

#[derive(clap::Args)]
pub struct SignArgs {
    /// Trades with their quotes, or files of trades and files of quotes; each file or symbol is a group
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// [default: all that the files allow]
    #[arg(long, value_delimiter = ',')]
    rule: Vec<Rule>,
    /// How many of its features the forest is refitted on
    #[arg(long, default_value_t = TOP_FEATURES as u16, value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    /// Also write the signed trades, as .csv, .json or .parquet
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Run<'_> {
    pub(super) fn sign(&mut self, args: &SignArgs) -> Result<(), Stop> {
        let format = args.output.as_deref().map(Format::of).transpose()?;
        let sources: Vec<_> =
            args.files.iter().flat_map(|path| self.shared.import.inputs(Some(path), &[]).prices).collect();
        let importer = Home::of_user().importer()?;
        let (tapes, notices) = self.timings.time("read", || importer.tapes(&sources))?;
        let signing =
            finished_or_refused(|progress| Signing::new(tapes, &args.rule, args.top.into(), progress, self.timings))?;
        let notices = print::notices(notices.into_iter().chain(signing.notices.clone()));
        if let Some((path, format)) = args.output.as_ref().zip(format) {
            write_file(path, &args.files, |out| Dataset::signed(&signing.tapes).write(format, out))?;
        }
        if !self.shared.json {
            print::line(&mut self.out, &report::signing_sentence(&signing))?;
            return Ok(print::table(&mut self.out, &report::signing_table(&signing), 0)?);
        }
        let accuracy: Map<_, _> =
            signing.rules.iter().map(|rule| (rule.key().into(), json!(signing.accuracy(*rule)))).collect();
        let groups = signing.tapes.iter().map(|own| json!({ "name": own.tape.name, "trades": own.tape.times.len(), "judged": own.judged, "right": own.right }));
        let importance: Map<_, _> =
            signing.importance.iter().map(|(name, share)| (name.clone(), json!(share))).collect();
        let result = json!({
            "trades": signing.trades(), "accuracy": accuracy, "groups": groups.collect::<Vec<_>>(),
            "validation": signing.validation, "importance": importance,
            "warnings": notices.iter().map(|notice| &notice.text).collect::<Vec<_>>(),
        });
        Ok(print::json(&mut self.out, &result)?)
    }
}
