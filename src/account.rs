//! A broker's export as a whole: each symbol's result and, where a folder has its prices, its review.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use serde::Serialize;

use crate::{
    import::{self, Adjustments, Importer, Source, TradeFile},
    market::{Execution, Fill, Notice, Rules},
    progress::{Progress, Timings},
    review::{Assumptions, Cause, Ledger, Metric, Position, Record, Review, Study, total},
};

/// What a symbol's prices add.
#[derive(Clone, Debug, Serialize)]
pub struct Reviewed {
    pub ratio: Option<f64>,
    pub hit_rate: Option<f64>,
    pub largest_cause: Option<Cause>,
}

#[derive(Debug)]
pub struct Holding {
    pub symbol: String,
    pub record: Record,
    /// The price file that names this symbol.
    pub prices: Option<Source>,
    /// An error says why those prices do not go with the fills.
    pub reviewed: Option<Result<Reviewed, Notice>>,
}

impl Holding {
    fn closed(&self) -> impl Iterator<Item = &Position> {
        self.record.positions.iter().filter(|position| !position.is_open)
    }

    /// Over closed positions; NaN where a fill has no price.
    pub fn gross_profit(&self) -> f64 {
        total(self.closed().map(Position::gross_profit))
    }

    pub fn net_profit(&self) -> f64 {
        total(self.closed().map(Position::net_profit))
    }

    /// Negative for a short.
    pub fn still_held(&self) -> f64 {
        total(
            self.record
                .positions
                .iter()
                .filter(|position| position.is_open)
                .map(|position| position.side.sign() * position.quantity),
        )
    }
}

#[derive(Debug)]
pub struct Overview {
    /// By symbol.
    pub holdings: Vec<Holding>,
    pub notices: Vec<Notice>,
}

/// Where to look for prices, and how to review them.
pub struct PriceFolder<'a> {
    pub path: &'a Path,
    pub importer: &'a Importer,
    pub rules: Rules,
}

impl Overview {
    /// `None` if cancelled.
    pub fn new(
        files: &[Arc<TradeFile>],
        adjustments: &Adjustments,
        folder: Option<PriceFolder>,
        progress: &Progress,
    ) -> Option<Self> {
        let (fills, mut notices) = import::merged(files);
        let mut by_symbol: BTreeMap<Arc<str>, Vec<Fill>> = BTreeMap::new();
        fills.into_iter().for_each(|fill| by_symbol.entry(fill.symbol.clone()).or_default().push(fill));
        let listing = folder.as_ref().map(|folder| price_files(folder.path)).transpose();
        let paths = listing.map_err(|notice| notices.push(notice)).ok().flatten().unwrap_or_default();
        let is_only_symbol = by_symbol.len() == 1;
        progress.expect(by_symbol.len());
        let holding = |(symbol, fills): (Arc<str>, Vec<Fill>)| {
            // A multiplier, a split or an opening holding is stated for one symbol.
            let is_stated_for = is_only_symbol || adjustments.symbol.as_deref() == Some(&*symbol);
            let adjustments = Adjustments {
                symbol: None,
                ..if is_stated_for { adjustments.clone() } else { Adjustments::default() }
            };
            let own = [Arc::new(TradeFile {
                name: symbol.to_string(),
                fills,
                aliases: BTreeMap::new(),
                notices: Vec::new(),
            })];
            let prices = prices_for(&symbol, files, &paths);
            let attempt =
                folder.as_ref().zip(prices.as_ref()).map(|(folder, source)| review(folder, source, &own, &adjustments));
            let (ledger, reviewed) = match attempt {
                Some(Ok((ledger, reviewed))) => (ledger, Some(Ok(reviewed))),
                unmatched => {
                    let fills = import::unpaired(&own, &adjustments).ok()?.0;
                    let fills = fills.into_iter().map(|fill| Execution::unplaced(fill, &adjustments.splits)).collect();
                    (
                        Arc::new(Ledger::new(fills, adjustments.opening_holding)),
                        unmatched.and_then(Result::err).map(Err),
                    )
                }
            };
            progress.step()?;
            Some(Holding { symbol: symbol.to_string(), record: Record::without_prices(ledger), prices, reviewed })
        };
        let holdings: Vec<Holding> = by_symbol.into_par_iter().map(holding).collect::<Option<_>>()?;
        if let Some(folder) = folder.filter(|_| holdings.iter().all(|holding| holding.prices.is_none())) {
            notices.push(Notice::warning(format!(
                "No file in {} is named after one of the symbols.",
                folder.path.display()
            )));
        }
        for Holding { symbol, record, .. } in &holdings {
            let named =
                |notice: &Notice| Notice { text: format!("{symbol}: {}", notice.text), fixes: Vec::new(), ..*notice };
            notices.extend(
                record.notices.iter().map(|notice| if is_only_symbol { notice.clone() } else { named(notice) }),
            );
        }
        Some(Self { holdings, notices })
    }
}

fn price_files(folder: &Path) -> Result<Vec<PathBuf>, Notice> {
    let entries = std::fs::read_dir(folder)
        .map_err(|error| Notice::warning(format!("{} cannot be listed: {}.", folder.display(), error.kind())))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    Ok(paths)
}

/// The file whose name most surely names the symbol, and is no export itself; the shortest name on a tie.
fn prices_for(symbol: &str, files: &[Arc<TradeFile>], paths: &[PathBuf]) -> Option<Source> {
    let names: Vec<&str> = files
        .iter()
        .filter_map(|file| file.aliases.get(symbol))
        .flatten()
        .map(String::as_str)
        .chain([symbol])
        .collect();
    let ranked = paths.iter().filter_map(|path| {
        let mut source = Source::file(path);
        let stem = source.origin.stem();
        let sureness = names.iter().filter_map(|name| import::names_symbol(&stem, name)).max()?;
        source.settings.symbol = Some(symbol.into());
        files
            .iter()
            .all(|file| file.name != source.origin.name())
            .then_some(((sureness, std::cmp::Reverse(stem.len())), source))
    });
    ranked.max_by_key(|(rank, _)| *rank).map(|(_, source)| source)
}

fn review(
    folder: &PriceFolder,
    source: &Source,
    own: &[Arc<TradeFile>],
    adjustments: &Adjustments,
) -> Result<(Arc<Ledger>, Reviewed), Notice> {
    let paired = import::pair(&folder.importer.prices(source)?, own, adjustments)?;
    let ledger = Arc::new(Ledger::new(paired.fills.transpose()?.unwrap_or_default(), adjustments.opening_holding));
    let dates =
        ledger.dates(&paired.series).ok_or_else(|| Notice::warning("No fill lies within the dates of the prices."))?;
    let study = Arc::new(Study::new(paired.series, dates, Some(ledger.clone()))?);
    let review = Review::new(study.clone(), study.suited(folder.rules), Assumptions::default(), &Timings::default());
    let real = review.real.as_ref();
    let hits: Vec<f64> =
        real.iter().flat_map(|real| &real.outcomes).filter_map(|outcome| Some(outcome.scores?.hit)).collect();
    let largest_cause = real.zip(review.verdict()).and_then(|(real, verdict)| {
        let amounts = Cause::all().map(|cause| (verdict.money_for(&real.gap, cause), cause));
        amounts.filter(|(amount, _)| *amount > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cause)| cause)
    });
    let reviewed = Reviewed {
        ratio: real.and_then(|real| real.ratio.get(Metric::TotalReturn).ok()),
        hit_rate: (!hits.is_empty()).then(|| total(hits.iter().copied()) / hits.len() as f64),
        largest_cause,
    };
    Ok((ledger, reviewed))
}
