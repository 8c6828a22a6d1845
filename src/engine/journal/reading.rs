//! Reads a new file as whatever it holds, with the answers that were given for its layout.

use std::sync::Arc;

use rayon::prelude::*;

use super::NewFile;
use crate::{
    import::{Fault, ImportError, Imported, Importer, Inspection, Kind, Origin, Settings, Source},
    journal::{Import, ImportKind, Layout},
    market::Notice,
};

pub(super) struct ReadFile {
    /// With the answers that it was read with.
    pub source: Source,
    /// Its trades, or the prices of each of its symbols.
    pub contents: Vec<Imported>,
    /// The answers that later files are to take.
    pub layout: Option<Layout>,
    pub remark: Option<Notice>,
}

struct Attempt {
    source: Source,
    inspection: Inspection,
}

impl Attempt {
    fn new(importer: &Importer, file: &NewFile, settings: Settings) -> Self {
        let source = Source { settings, ..Source::file(&file.path) };
        Self { inspection: importer.inspect(&source, file.kind), source }
    }

    fn headers(&self) -> Option<&Vec<String>> {
        self.inspection.preview.as_ref().map(|preview| &preview.headers)
    }

    fn kind(&self) -> Option<Kind> {
        self.inspection.preview.as_ref().map(|preview| preview.kind)
    }

    /// Those of a file of prices that wants to be told which to take.
    fn symbols(&self) -> Option<&[String]> {
        match &self.inspection.result {
            Err(ImportError { fault: Fault::Symbols(_, symbols), .. }) if self.source.settings.symbol.is_none() => {
                Some(symbols)
            }
            _ => None,
        }
    }

    fn is_readable(&self) -> bool {
        self.inspection.result.is_ok() || self.symbols().is_some()
    }
}

fn with_own_answers(importer: &Importer, file: &NewFile) -> Attempt {
    if file.kind == Some(Kind::Prices) || file.as_prices == file.as_trades {
        return Attempt::new(importer, file, file.as_prices.clone());
    }
    let as_trades = Attempt::new(importer, file, file.as_trades.clone());
    let holds_trades = as_trades.kind() == Some(Kind::Trades);
    if holds_trades && as_trades.is_readable() {
        return as_trades;
    }
    let as_prices = Attempt::new(importer, file, file.as_prices.clone());
    if as_prices.kind() == Some(Kind::Prices) && (as_prices.is_readable() || !holds_trades) {
        as_prices
    } else {
        as_trades
    }
}

/// Without its encoding or its sheet a file shows no headers, or others, so then every layout that has one is tried.
fn with_earlier_answers(importer: &Importer, file: &NewFile, first: &Attempt, layouts: &[Layout]) -> Option<Attempt> {
    let may_fit = |layout: &&Layout| {
        let Settings { encoding, sheet, columns, .. } = &layout.settings;
        let finds_table = encoding.is_some() || sheet.is_some() || !columns.is_empty();
        first.headers() == Some(&layout.headers) || finds_table && !first.is_readable()
    };
    layouts.iter().filter(may_fit).find_map(|layout| {
        let settings = first.source.settings.or(&layout.settings);
        let again = (settings != first.source.settings).then(|| Attempt::new(importer, file, settings))?;
        (again.headers() == Some(&layout.headers) && again.is_readable()).then_some(again)
    })
}

/// The export that the journal keeps already with the same bytes.
fn kept_as<'a>(file: &NewFile, first: &Attempt, imports: &'a [Import]) -> Option<&'a Import> {
    if imports.is_empty() || first.kind() == Some(Kind::Prices) && first.is_readable() {
        return None;
    }
    let checksum = Origin::checksum(&std::fs::read(&file.path).ok()?);
    imports.iter().find(|import| import.kind == ImportKind::Trades && import.checksum == checksum)
}

pub(super) fn read(
    importer: &Importer,
    file: &NewFile,
    imports: &[Import],
    layouts: &[Layout],
) -> Result<ReadFile, ImportError> {
    let mut attempt = with_own_answers(importer, file);
    let mut remark = None;
    let mut serves_later_files = !file.is_by_hand;
    if let Some(kept) = kept_as(file, &attempt, imports) {
        // It keeps its own answers, whatever has been said since about another file with its headers.
        let settings = file.as_trades.or(&kept.settings);
        serves_later_files &= file.as_trades != Settings::default();
        if settings != attempt.source.settings {
            attempt = Attempt::new(importer, file, settings);
        }
    } else if !file.is_by_hand
        && let Some(again) = with_earlier_answers(importer, file, &attempt, layouts)
    {
        attempt = again;
        let name = attempt.source.origin.name();
        remark = Some(Notice::remark(format!("{name} was read with the answers given earlier for the same headers.")));
    }
    let of_symbol = |symbol: &String| {
        let mut source = attempt.source.clone();
        source.settings.symbol = Some(symbol.clone());
        let mut prices = importer.prices(&source)?;
        prices.symbol = Some(symbol.clone());
        Ok(Imported::Prices(Arc::new(prices)))
    };
    let contents = match attempt.symbols() {
        Some(symbols) => symbols.par_iter().map(of_symbol).collect::<Result<_, ImportError>>()?,
        None => vec![attempt.inspection.result.clone()?],
    };
    let headers = attempt.headers().cloned().unwrap_or_default();
    let layout = serves_later_files.then(|| Layout::new(headers, &attempt.source.settings));
    Ok(ReadFile { source: attempt.source, contents, layout, remark })
}
