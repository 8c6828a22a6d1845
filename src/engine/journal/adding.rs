//! Adds files to the journal, and tells what was new in them.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    Addition, naming,
    reading::{self, ReadFile},
};
use crate::{
    engine::{
        Engine,
        file_cache::{name_fills, names_no_symbol},
        rates,
    },
    import::{Answers, Imported, MergedTrades, PriceFile, Source, TradeFile},
    journal::{AccountAnswers, ChangeId, Contents, ImportKind, Journal, NewImport, NewPrices, PricesAdded},
    market::{DAY, DateRange, Fill, Instruments, Notice, format::counted},
};

#[derive(Debug)]
pub struct TradesAdded {
    pub id: i64,
    /// As it was read, with its checks against itself.
    pub file: Arc<TradeFile>,
    /// Counts of fills.
    pub new: usize,
    pub already_there: usize,
}

#[derive(Debug, Default)]
pub struct Added {
    pub trades: Vec<TradesAdded>,
    pub prices: Vec<PricesAdded>,
    /// The names of the tables of exchange rates.
    pub rates: Vec<String>,
    pub notes: usize,
    pub notices: Vec<Notice>,
    /// Why some prices were not added. All else was.
    pub refusals: Vec<Notice>,
}

impl Added {
    /// One for each file or series. `check` is `report::check_verdict`.
    pub fn sentences(&self, check: impl Fn(&TradeFile) -> String) -> Vec<String> {
        let mut lines = Vec::new();
        for TradesAdded { id, file, new, already_there } in &self.trades {
            let new = counted(*new, "new fill");
            lines.push(format!(
                "{} (import {id}): {new}, {already_there} already there. It {}.",
                file.name,
                check(file)
            ));
        }
        for PricesAdded { symbol, interval, new, already_there, revised, roll, .. } in &self.prices {
            let revised =
                if *revised > 0 { format!(", of which {revised} now have another close") } else { String::new() };
            lines.push(format!(
                "{symbol} {interval}: {}, {already_there} already there{revised}.",
                counted(*new, "new bar")
            ));
            if let Some(points) = roll {
                let points = (points * 1e8).round() / 1e8;
                lines.push(format!(
                    "{symbol} has rolled, so its older prices were moved by {points:+} to meet the newer."
                ));
            }
        }
        lines.extend(self.rates.iter().map(|name| format!("{name}: exchange rates.")));
        if self.notes > 0 {
            lines.push(format!("Merged {}.", counted(self.notes, "note")));
        }
        lines
    }
}

/// All files are read first, and if one that was named cannot be, nothing is added. One undo takes it all back.
pub fn add(engine: &Engine, journal: &Journal, addition: &Addition) -> Result<Added, Notice> {
    add_in_change(engine, journal, addition, ChangeId::random())
}

/// As a part of a larger change.
pub(in crate::engine) fn add_in_change(
    engine: &Engine,
    journal: &Journal,
    addition: &Addition,
    id: ChangeId,
) -> Result<Added, Notice> {
    let mut added = Added { notes: addition.notes.count(), ..Added::default() };
    let mut rate_files = addition.rates.clone();
    let files = read_all(engine, journal, addition, &mut rate_files, &mut added.notices)?;
    let mut new_trades = Vec::new();
    let mut new_prices = Vec::new();
    for file in &files {
        for contents in &file.contents {
            match contents {
                Imported::Trades(trades) => new_trades.push((file.source.clone(), trades.clone())),
                Imported::Prices(prices) => new_prices.push((&file.source, &**prices)),
            }
        }
    }
    let mut record = kept_trades(engine, journal, &mut added.notices)?;
    let kept_count = record.len();
    record.extend(new_trades.iter().map(|(_, file)| file.clone()));
    let merged = MergedTrades::new(if new_prices.is_empty() { Vec::new() } else { record.clone() }, Answers::default());
    let symbols = naming::symbols_of(&new_prices, &merged, &journal.library().index()?);
    for (place, (source, file)) in new_trades.iter_mut().enumerate().filter(|(_, (_, file))| names_no_symbol(file)) {
        let mut answers = journal.answers()?;
        answers.overlay(&addition.answers);

        if let Some(symbol) = naming::symbol_of_export(source, file, &symbols, &record, &answers.instruments)? {
            let mut named = engine.importer.trades(source)?;
            name_fills(&mut named.fills, &symbol);
            added.notices.push(Notice::remark(format!("{} names no symbol, and is kept as {symbol}.", file.name)));
            source.settings.symbol = Some(symbol);
            record[kept_count + place] = Arc::new(named);
        }
    }
    let mut answers = named_answers(&addition.answers, &record, kept_count, &symbols)?;
    let (kept, new) = record.split_at(kept_count);
    added.notices.extend(forget_outdated_holdings(&mut answers, new, kept));

    let mut imports = Vec::new();
    for (source, file) in &new_trades {
        imports.push(new_import(source, ImportKind::Trades, &file.fills)?);
    }
    for source in &rate_files {
        rates::read_into(&mut Default::default(), engine, source)?;
        imports.push(new_import(source, ImportKind::Rates, &[])?);
        added.rates.push(source.origin.name());
    }
    let ids: Vec<i64> = journal.change(id, |change| {
        for layout in files.iter().filter_map(|file| file.layout.as_ref()) {
            change.remember(layout)?;
        }
        change.edit_answers(|own| {
            added.notices.extend(forget_outdated_holdings(own, kept, new));
            own.overlay(&answers);
        })?;
        change.merge_notes(&addition.notes)?;
        imports.iter().map(|import| change.add_import(import)).collect()
    })?;

    let corrections = journal.corrections()?;
    for (place, id) in (kept_count..record.len()).zip(ids) {
        let file = record[place].clone();
        let mut fills = file.fills.clone();
        for correction in &corrections {
            correction.apply(&mut fills, file.broker.as_deref());
        }
        let new = count_new(&file, fills, &record[..place]);
        added.trades.push(TradesAdded { id, new, already_there: file.fills.len() - new, file });
    }
    add_prices(journal, id, new_prices.into_iter().zip(symbols), &merged, &mut added)?;
    Ok(added)
}

fn read_all(
    engine: &Engine,
    journal: &Journal,
    addition: &Addition,
    rate_files: &mut Vec<Source>,
    notices: &mut Vec<Notice>,
) -> Result<Vec<ReadFile>, Notice> {
    let imports = journal.imports()?;
    let layouts = journal.layouts()?;
    let (of_ecb, others): (Vec<_>, Vec<_>) =
        addition.files.iter().partition(|file| Source::file(&file.path).origin.stem().starts_with("eurofxref"));
    rate_files.extend(of_ecb.into_iter().map(|file| Source::file(&file.path)));
    if others.iter().any(|file| file.as_prices.adjusted) {
        return Err(Notice::warning(
            "The library keeps the prices that were traded, so adjusted closes cannot be added.",
        ));
    }
    let results: Vec<_> =
        others.par_iter().map(|file| reading::read(&engine.importer, file, &imports, &layouts)).collect();
    let mut files = Vec::new();
    for (file, result) in others.into_iter().zip(results) {
        match result {
            Ok(read) => {
                notices.extend(read.remark.clone());
                notices.extend(read.contents.iter().flat_map(Imported::notices).cloned());
                files.push(read);
            }
            Err(error) if file.is_optional => {
                notices.push(Notice::warning(format!("Passed over {error}")).with(error.fault.fixes()));
            }
            Err(error) => return Err(error.into()),
        }
    }
    if files.is_empty()
        && rate_files.is_empty()
        && addition.notes.count() == 0
        && addition.answers == AccountAnswers::default()
    {
        let reason = notices.first().map_or(String::new(), |notice| format!(" {notice}"));
        let fixes = notices.first().map(|notice| notice.fixes.clone()).unwrap_or_default();
        return Err(Notice::warning(format!("There is nothing to add.{reason}")).with(fixes));
    }
    Ok(files)
}

/// An import that can no longer be read does not stop others from being added.
fn kept_trades(engine: &Engine, journal: &Journal, notices: &mut Vec<Notice>) -> Result<Vec<Arc<TradeFile>>, Notice> {
    let results: Vec<_> = journal.sources(ImportKind::Trades)?.par_iter().map(|source| engine.trades(source)).collect();
    let mut files = Vec::new();
    for result in results {
        match result {
            Ok(file) => files.push(file),
            Err(error) => notices.push(Notice::warning(format!("In the journal, {error}"))),
        }
    }
    Ok(files)
}

fn new_import(source: &Source, kind: ImportKind, fills: &[Fill]) -> Result<NewImport, Notice> {
    let name = source.origin.name();
    let bytes = source.origin.path().map(std::fs::read).and_then(Result::ok).filter(|bytes| !bytes.is_empty());
    let bytes =
        bytes.ok_or_else(|| Notice::warning(format!("{name} cannot be read a second time, and so cannot be kept.")))?;
    let date = |fill: &Fill| fill.time.date();
    let dates = DateRange { from: fills.first().map(date), to: fills.last().map(date) };
    Ok(NewImport {
        kind,
        name,
        settings: source.settings.clone(),
        contents: Contents { fills: fills.len(), dates },
        bytes,
    })
}

/// The answers with each instrument's settings under a symbol as the files spell it.
fn named_answers(
    answers: &AccountAnswers,
    record: &[Arc<TradeFile>],
    kept_count: usize,
    price_symbols: &[Result<String, Notice>],
) -> Result<AccountAnswers, Notice> {
    let mut named = answers.clone();
    if answers.instruments == Instruments::default() {
        return Ok(named);
    }
    let all = MergedTrades::new(record.into(), Answers::default());
    if !answers.instruments.get(Instruments::UNNAMED).is_empty() {
        let new = MergedTrades::new(record[kept_count..].into(), Answers::default());
        let mut symbols: Vec<&str> = new.symbols().collect();
        if symbols.is_empty() {
            symbols.extend(price_symbols.iter().flatten().map(|own| naming::traded_as(own, &all).unwrap_or(own)));
            symbols.dedup();
        }
        let [symbol] = symbols[..] else {
            return Err(Notice::warning(
                "A split, a multiplier or a holding is for one symbol. Name it, as in NVDA:2024-06-10=10.",
            ));
        };
        named.instruments.rename(Instruments::UNNAMED, symbol);
    }
    for (name, _) in named.instruments.clone().iter().filter(|(name, _)| !name.is_empty()) {
        named.instruments.rename(name, &all.find_symbol(name).map_or(name.to_uppercase(), String::from));
    }
    Ok(named)
}

/// An opening holding is what came before a symbol's first fill, so an earlier export would count it twice.
fn forget_outdated_holdings(
    answers: &mut AccountAnswers,
    given_with: &[Arc<TradeFile>],
    others: &[Arc<TradeFile>],
) -> Vec<Notice> {
    let first_day = |files: &[Arc<TradeFile>], symbol: &str| {
        let firsts = files.iter().filter_map(|file| file.fills.iter().find(|fill| &*fill.symbol == symbol));
        firsts.map(|fill| fill.time.day()).min()
    };
    let mut notices = Vec::new();
    for (symbol, _) in answers.instruments.clone().iter().filter(|(_, settings)| settings.opening_holding != 0.0) {
        if first_day(others, symbol).zip(first_day(given_with, symbol)).is_some_and(|(other, own)| other < own) {
            answers.instruments.edit(symbol, |settings| settings.opening_holding = 0.0);
            let text = format!(
                "The journal has earlier fills of {symbol} than those that its opening holding was given with, so that \
                 no longer applies. `hindsight journal add --opening-holding {symbol}:N` states what was held before them all."
            );
            notices.push(Notice::warning(text));
        }
    }
    notices
}

/// How many of an export's fills the earlier exports lack. Only their fills of the same days can be the same.
fn count_new(export: &TradeFile, fills: Vec<Fill>, earlier: &[Arc<TradeFile>]) -> usize {
    let (Some(first), Some(last)) = (fills.first(), fills.last()) else { return 0 };
    let days = first.time.plus(-2 * DAY)..=last.time.plus(2 * DAY);
    let file_of = |like: &TradeFile, fills: Vec<Fill>| {
        let mut file = TradeFile::default();
        file.broker.clone_from(&like.broker);
        file.fills = fills;
        Arc::new(file)
    };
    let within = |file: &Arc<TradeFile>| {
        file_of(file, file.fills.iter().filter(|fill| days.contains(&fill.time)).cloned().collect())
    };
    let mut files: Vec<Arc<TradeFile>> = earlier.iter().map(within).filter(|file| !file.fills.is_empty()).collect();
    let count = fills.len();
    if files.is_empty() {
        return count;
    }
    let merged = |files| MergedTrades::new(files, Answers { may_short: true, ..Answers::default() }).fills.len();
    let before = merged(files.clone());
    files.push(file_of(export, fills));
    merged(files).saturating_sub(before).min(count)
}

fn add_prices<'a>(
    journal: &Journal,
    id: ChangeId,
    files: impl Iterator<Item = ((&'a Source, &'a PriceFile), Result<String, Notice>)>,
    trades: &MergedTrades,
    added: &mut Added,
) -> Result<(), Notice> {
    let library = journal.library();
    let instruments = journal.answers()?.instruments;
    for ((source, file), symbol) in files {
        let result = symbol.and_then(|symbol| {
            let series = &file.series;
            if series.count() == 1 && series.zone().wall(series.bars().times[0]).time_of_day() != 0 {
                return Err(Notice::warning(format!(
                    "{} has one bar, which does not show its interval.",
                    source.origin.name()
                )));
            }
            let traded = naming::traded_as(&symbol, trades).unwrap_or(&symbol);
            let mut stated = instruments.get(traded);
            stated.overlay(&instruments.get(&symbol.to_uppercase()));
            let known_splits = &[stated.splits.as_slice(), trades.splits_of(traded)].concat();
            library.add(&NewPrices { symbol: &symbol, file, known_splits, change: Some(id) })
        });
        match result {
            Ok(prices) => added.prices.push(prices),
            Err(refusal) => added.refusals.push(refusal),
        }
    }
    let changed: Vec<&PricesAdded> = added.prices.iter().filter(|prices| prices.changed_library()).collect();
    if !changed.is_empty()
        && let Err(error) =
            journal.change(id, |change| changed.iter().try_for_each(|prices| change.record_prices(prices)))
    {
        added.notices.push(Notice::warning(format!("The prices were added, but that cannot be undone. {error}")));
    }
    Ok(())
}
