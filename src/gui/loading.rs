//! Reading a document's files, each only once while it stays unchanged on disk.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use crate::{
    import::{self, Fault, ImportError, Imported, Importer, Inputs, Kind, Preview, PriceFile, Source, TradeFile},
    market::{Fix, Notice, Series},
    review::Ledger,
};

/// A notice, with the file that its fixes apply to.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub notice: Notice,
    pub source: Option<Source>,
    /// Something could not be loaded because of it.
    pub is_blocking: bool,
    pub is_missing_file: bool,
}

impl Problem {
    pub fn of(notice: Notice) -> Self {
        Self { notice, source: None, is_blocking: false, is_missing_file: false }
    }

    pub fn blocking(notice: Notice) -> Self {
        Self { is_blocking: true, ..Self::of(notice) }
    }
}

/// A file's size and time of change.
type Stamp = Option<(u64, SystemTime)>;

pub struct Library {
    pub importer: Importer,
    read: Mutex<Vec<(Source, Stamp, Imported)>>,
}

fn stamp(source: &Source) -> Stamp {
    let metadata = source.origin.path()?.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl Library {
    pub fn new(importer: Importer) -> Self {
        Self { importer, read: Mutex::default() }
    }

    fn shelf(&self) -> std::sync::MutexGuard<'_, Vec<(Source, Stamp, Imported)>> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn inspect(&self, source: &Source, kind: Option<Kind>) -> (Option<Preview>, Result<Imported, ImportError>) {
        let stamp = stamp(source);
        let (preview, imported) = self.importer.inspect(source, kind);
        if let Ok(imported) = &imported {
            let mut shelf = self.shelf();
            shelf.retain(|(known, ..)| known.origin != source.origin);
            shelf.push((source.clone(), stamp, imported.clone()));
        }
        (preview, imported)
    }

    fn read(&self, source: &Source, kind: Kind) -> Result<Imported, ImportError> {
        let is_it = |(known, stamped, imported): &&(Source, Stamp, Imported)| {
            known == source
                && *stamped == stamp(source)
                && matches!(imported, Imported::Prices(_)) == (kind == Kind::Prices)
        };
        let known = self.shelf().iter().find(is_it).map(|(.., imported)| imported.clone());
        known.map_or_else(|| self.inspect(source, Some(kind)).1, Ok)
    }

    /// Forgets the prices of other files, which can be large.
    pub fn keep_prices_of(&self, inputs: &Inputs) {
        self.shelf().retain(|(source, _, imported)| {
            matches!(imported, Imported::Trades(_)) || Some(source) == inputs.prices.as_ref()
        });
    }
}

/// As much of a document's inputs as could be loaded.
#[derive(Default)]
pub struct Loaded {
    pub inputs: Inputs,
    pub prices: Option<Arc<PriceFile>>,
    pub trades: Vec<Arc<TradeFile>>,
    pub series: Option<Arc<Series>>,
    pub ledger: Option<Arc<Ledger>>,
    pub problems: Vec<Problem>,
}

impl Loaded {
    pub fn new(library: &Library, inputs: &Inputs) -> Self {
        let mut loaded = Self { inputs: inputs.clone(), ..Self::default() };
        let mut owners = Vec::new();
        let kinds = inputs
            .prices
            .iter()
            .map(|source| (source, Kind::Prices))
            .chain(inputs.trades.iter().map(|source| (source, Kind::Trades)));
        for (source, kind) in kinds {
            match library.read(source, kind) {
                Err(error) => loaded.problems.push(Problem {
                    source: Some(source.clone()),
                    is_missing_file: error.fault == Fault::Missing,
                    ..Problem::blocking(error.into())
                }),
                Ok(imported) => {
                    owners.extend(imported.notices().iter().map(|notice| (notice.clone(), source)));
                    match imported {
                        Imported::Prices(file) => loaded.prices = Some(file),
                        Imported::Trades(file) => loaded.trades.push(file),
                    }
                }
            }
        }
        // With one export missing, the rest would be matched wrongly.
        if loaded.trades.len() < inputs.trades.len() {
            loaded.trades.clear();
        }
        match loaded.prices.as_ref().map(|prices| import::pair(prices, &loaded.trades, &inputs.adjustments)) {
            None => {}
            Some(Err(notice)) => loaded.problems.push(Problem::blocking(notice)),
            Some(Ok(paired)) => {
                match paired.fills.transpose() {
                    Ok(fills) => {
                        loaded.ledger =
                            fills.map(|fills| Arc::new(Ledger::new(fills, inputs.adjustments.opening_holding)))
                    }
                    Err(notice) => loaded.problems.push(Problem::blocking(Notice {
                        text: format!("Your trades are not shown. {}", notice.text),
                        ..notice
                    })),
                }
                let owned = |notice: Notice| {
                    let is_about_file = notice.fixes.iter().any(|fix| matches!(fix, Fix::Sheet(_) | Fix::Columns));
                    let owner = owners.iter().find(|(own, _)| is_about_file && *own == notice);
                    Problem { source: owner.map(|(_, source)| (*source).clone()), ..Problem::of(notice) }
                };
                loaded.problems.extend(paired.notices.into_iter().map(owned));
                loaded.series = Some(paired.series);
            }
        }
        loaded
    }
}
