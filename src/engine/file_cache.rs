//! Reads each file only once while it stays unchanged on disk.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::SystemTime,
};

use crate::{
    import::{Fault, ImportError, Imported, Importer, Inspection, Kind, Origin, PriceFile, Source, TradeFile},
    journal::{Journal, StoredSeries},
    market::Fill,
};

/// What tells that a file has changed.
#[derive(Clone, Copy, PartialEq)]
struct FileVersion {
    size: u64,
    modified: SystemTime,
}

impl FileVersion {
    fn of(source: &Source) -> Option<Self> {
        let metadata = match &source.origin {
            Origin::File(path) | Origin::Library { path, .. } => path.metadata().ok()?,
            // These never change.
            _ => return None,
        };
        Some(Self { size: metadata.len(), modified: metadata.modified().ok()? })
    }
}

struct CachedFile {
    source: Source,
    version: Option<FileVersion>,
    contents: Imported,
}

/// The profiles that files are read with, and the files that have been read.
#[derive(Default)]
pub struct Engine {
    pub importer: Importer,
    cache: Mutex<Vec<CachedFile>>,
    changes: AtomicU64,
}

impl Engine {
    pub fn new(importer: Importer) -> Self {
        Self { importer, cache: Mutex::default(), changes: AtomicU64::new(0) }
    }

    /// How often a file has been found changed on disk. Results from before the count last rose may be out of date.
    pub fn changes_seen(&self) -> u64 {
        self.changes.load(Ordering::Relaxed)
    }

    fn cache(&self) -> MutexGuard<'_, Vec<CachedFile>> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn cached(&self, source: &Source) -> Option<Imported> {
        let version = FileVersion::of(source);
        let cache = self.cache();
        cache.iter().find(|file| file.source == *source && file.version == version).map(|file| file.contents.clone())
    }

    fn keep(&self, source: &Source, version: Option<FileVersion>, contents: Imported) {
        let mut cache = self.cache();
        for earlier in cache.extract_if(.., |file| file.source.origin.is_same_file(&source.origin)) {
            if earlier.version != version {
                self.changes.fetch_add(1, Ordering::Relaxed);
            }
        }
        cache.push(CachedFile { source: source.clone(), version, contents });
    }

    /// Reads a file afresh, as `kind` or as whatever its content shows.
    pub fn inspect(&self, source: &Source, kind: Option<Kind>) -> Inspection {
        let version = FileVersion::of(source);
        if let Origin::Library { .. } = source.origin {
            return Inspection { preview: None, result: self.prices(source).map(Imported::Prices) };
        }
        let mut inspection = self.importer.inspect(source, kind);
        if let Ok(Imported::Trades(file)) = &mut inspection.result
            && let Some(file) = Arc::get_mut(file)
            && let Err(error) = correct(source, file)
        {
            inspection.result = Err(error);
        }
        if let Ok(contents) = &inspection.result {
            self.keep(source, version, contents.clone());
        }
        inspection
    }

    pub fn prices(&self, source: &Source) -> Result<Arc<PriceFile>, ImportError> {
        if let Some(Imported::Prices(file)) = self.cached(source) {
            return Ok(file);
        }
        let version = FileVersion::of(source);
        let file = Arc::new(self.read_prices(source)?);
        self.keep(source, version, Imported::Prices(file.clone()));
        Ok(file)
    }

    pub(super) fn trades(&self, source: &Source) -> Result<Arc<TradeFile>, ImportError> {
        if let Some(Imported::Trades(file)) = self.cached(source) {
            return Ok(file);
        }
        let version = FileVersion::of(source);
        let mut file = self.importer.trades(source)?;
        correct(source, &mut file)?;
        let file = Arc::new(file);
        self.keep(source, version, Imported::Trades(file.clone()));
        Ok(file)
    }

    /// Reads a file's prices or the library's, and does not keep them.
    pub fn read_prices(&self, source: &Source) -> Result<PriceFile, ImportError> {
        match &source.origin {
            Origin::Library { path, .. } => {
                StoredSeries::at(path).ok_or_else(|| fault_in(source, Fault::Missing))?.read()
            }
            _ => self.importer.prices(source),
        }
    }

    /// Forgets all prices but these, since prices can be large.
    pub fn keep_only_prices(&self, kept: Option<&Source>) {
        self.cache().retain(|file| matches!(file.contents, Imported::Trades(_)) || Some(&file.source) == kept);
    }
}

pub(super) fn names_no_symbol(file: &TradeFile) -> bool {
    !file.fills.is_empty() && file.fills.iter().all(|fill| fill.symbol.is_empty())
}

pub(super) fn name_fills(fills: &mut [Fill], symbol: &str) {
    let symbol: Arc<str> = symbol.into();
    for fill in fills {
        fill.symbol = symbol.clone();
    }
}

fn fault_in(source: &Source, fault: Fault) -> ImportError {
    ImportError { file: source.origin.name(), ..fault.into() }
}

/// Gives one of the journal's imports its symbol, if it names none, and the journal's corrections.
fn correct(source: &Source, file: &mut TradeFile) -> Result<(), ImportError> {
    if let (Origin::Journal { .. }, Some(symbol)) = (&source.origin, &source.settings.symbol)
        && names_no_symbol(file)
    {
        name_fills(&mut file.fills, symbol);
    }
    if let Origin::Journal { journal, corrections: Some(_), .. } = &source.origin {
        let corrections = Journal::at(journal).corrections();
        for correction in
            corrections.map_err(|error| fault_in(source, Fault::Unreadable(format!("the journal {}", error.cause))))?
        {
            correction.apply(&mut file.fills, file.broker.as_deref());
        }
    }
    Ok(())
}
