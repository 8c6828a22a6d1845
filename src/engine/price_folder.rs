//! Finds each symbol's prices: in a folder by the files' names, in one file, or in the journal's library.

use std::path::{Path, PathBuf};

use super::{Engine, Loaded, rates::pair_named_by};
use crate::{
    import::{Fault, ImportError, MergedTrades, Origin, Settings, Source},
    journal::{LibraryIndex, NameIndex},
    market::{DateRange, Interval, Notice},
};

pub struct PriceFolder {
    /// `None` where there is only the library.
    path: Option<PathBuf>,
    /// Each file of a folder, or each symbol of a file, in the order of `names`.
    sources: Vec<Source>,
    names: NameIndex,
    library: LibraryIndex,
    /// The interval that was asked for.
    coarsest: Option<Interval>,
}

/// In the order of their names.
pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Notice> {
    let entries = std::fs::read_dir(folder)
        .map_err(|error| Notice::warning(format!("{} cannot be listed: {}.", folder.display(), error.kind())))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    Ok(paths)
}

fn source_of(path: &Path, settings: &Settings) -> Source {
    Source { settings: settings.clone(), ..Source::file(path) }
}

/// The exports of `trades` may lie in the folder too, and are passed over.
fn in_folder(folder: &Path, settings: &Settings, trades: &MergedTrades) -> Result<Vec<(String, Source)>, Notice> {
    let mut sources: Vec<Source> = files_in(folder)?.iter().map(|path| source_of(path, settings)).collect();
    sources.retain(|source| trades.files.iter().all(|export| export.name != source.origin.name()));
    Ok(sources.into_iter().map(|source| (source.origin.stem(), source)).collect())
}

/// A file that names no symbol is of the only one that was traded or asked for.
fn in_file(engine: &Engine, source: Source, loaded: &Loaded) -> Result<Vec<(String, Source)>, Notice> {
    match engine.read_prices(&source) {
        Ok(file) => {
            let name = file.symbol.or(loaded.symbol.clone()).unwrap_or_else(|| file.series.name().into());
            Ok(vec![(name, source)])
        }
        Err(ImportError { fault: Fault::Symbols(_, symbols), .. }) => {
            let of_symbol = |symbol: String| {
                let mut source = source.clone();
                source.settings.symbol = Some(symbol.clone());
                (symbol, source)
            };
            Ok(symbols.into_iter().map(of_symbol).collect())
        }
        Err(error) => Err(error.into()),
    }
}

impl PriceFolder {
    /// The prices in a file or a folder and, for the journal's trades, in its library. `None` if there is neither.
    pub fn list(
        engine: &Engine,
        loaded: &Loaded,
        path: Option<&Path>,
        settings: &Settings,
    ) -> Option<Result<Self, Notice>> {
        let list = || {
            let library =
                loaded.inputs.journal().map(|journal| journal.library().index()).transpose()?.unwrap_or_default();
            let named = match path {
                Some(file) if file.is_file() => in_file(engine, source_of(file, settings), loaded)?,
                Some(folder) => in_folder(folder, settings, &loaded.trades)?,
                None if loaded.inputs.trades.iter().any(|source| source.origin == Origin::OtherSampleTrades) => {
                    let of_sample = |origin| in_file(engine, Source::new(origin), loaded);
                    [of_sample(Origin::SamplePrices)?, of_sample(Origin::OtherSamplePrices)?].concat()
                }
                None if library.is_empty() => return Ok(None),
                None => Vec::new(),
            };
            let (names, sources) = named.into_iter().unzip();
            let names = NameIndex::new(names);
            Ok(Some(Self { path: path.map(PathBuf::from), sources, names, library, coarsest: loaded.inputs.interval }))
        };
        list().transpose()
    }

    pub fn names_no_symbol(&self) -> Notice {
        match &self.path {
            Some(file) if file.is_file() => {
                Notice::warning(format!("{} has prices for none of the symbols.", file.display()))
            }
            Some(folder) => {
                Notice::warning(format!("No file in {} is named after one of the symbols.", folder.display()))
            }
            None => Notice::remark("The library has prices for none of these symbols."),
        }
    }

    /// The ECB's table, and the prices of pairs of national currencies.
    pub fn rate_files(&self) -> Vec<Source> {
        let is_pair = |name: &str| pair_named_by(name).is_some_and(|(base, _)| base.is_national());
        let has_rates = |name: String| name.starts_with("eurofxref") || is_pair(&name);
        let stored =
            self.library.symbols().filter(|symbol| is_pair(symbol)).flat_map(|symbol| self.library.series_of(symbol));
        let files =
            self.sources.iter().filter(|source| source.settings.symbol.is_none() && has_rates(source.origin.stem()));
        // A rate has no adjusted close, whatever was asked of the other prices.
        let as_rates =
            |file: &Source| Source { settings: Settings { adjusted: false, ..file.settings.clone() }, ..file.clone() };
        stored.map(|series| series.source()).chain(files.map(as_rates)).collect()
    }

    /// The file whose name most surely names the symbol, or else the library's finest bars that cover its trades.
    pub fn prices_of(&self, symbol: &str, trades: &MergedTrades) -> Option<Source> {
        let is_only_nameless = self.sources.len() == 1 && symbol.is_empty() && self.names.name(0).is_empty();
        let is_own = |place: &usize| !trades.is_other_listing(self.names.name(*place), symbol);
        let Some(place) = self.names.surest(trades.names_of(symbol)).filter(is_own).or(is_only_nameless.then_some(0))
        else {
            return Some(self.library.best_for(symbol, trades, DateRange::default(), self.coarsest)?.source());
        };
        let mut source = self.sources[place].clone();
        source.settings.symbol.get_or_insert_with(|| symbol.into());
        Some(source)
    }
}
