//! Files → tables → series and fills.
//!
//! Every file goes through the same three steps: `finder` finds the table, `mapping` gives its columns meanings,
//! and `cells` parses them. What is particular to a language or a broker is data, under `assets/import`.

mod action;
mod bulk;
mod cells;
mod chronology;
mod container;
mod data_table;
mod diagnosis;
mod error;
mod fees;
mod finder;
mod gathering;
mod initiators;
mod mapping;
mod multiplier;
mod numbers;
mod pairing;
mod prices;
mod profile;
mod role;
mod settings;
mod skips;
mod splits;
mod symbols;
mod table;
mod tape;
mod times;
mod trade_rows;
mod trades;
mod vocabulary;

use std::{path::Path, sync::Arc};

pub use container::hush_damaged_files;
pub use data_table::{Data, DataTable};
pub use error::{Fault, ImportError};
pub use numbers::typed_number;
pub use pairing::{Paired, merged, pair, unpaired};
pub use prices::PriceFile;
pub use profile::Profile;
pub use role::{Kind, Role};
pub use settings::{Adjustments, Inputs, Origin, Settings, Source};
pub use symbols::names_symbol;
pub use times::typed_time;
pub use trades::TradeFile;

use crate::market::{Notice, Tape};
use finder::{Found, Reach};

/// A file that has been read.
#[derive(Clone, Debug)]
pub enum Imported {
    Prices(Arc<PriceFile>),
    Trades(Arc<TradeFile>),
}

impl Imported {
    pub fn notices(&self) -> &[Notice] {
        match self {
            Self::Prices(file) => &file.notices,
            Self::Trades(file) => &file.notices,
        }
    }
}

/// How a file was understood, for a person to check.
#[derive(Clone, Debug)]
pub struct Preview {
    pub kind: Kind,
    pub headers: Vec<String>,
    pub roles: Vec<Role>,
    pub rows: Vec<Vec<String>>,
    pub profile: Option<Profile>,
}

/// Reads files with a set of profiles.
#[derive(Debug)]
pub struct Importer {
    profiles: Vec<Profile>,
}

impl Default for Importer {
    fn default() -> Self {
        Self { profiles: profile::bundled() }
    }
}

impl Importer {
    /// The profiles in `folder` come before the bundled ones.
    pub fn with_profiles_in(folder: &Path) -> Result<Self, ImportError> {
        Ok(Self { profiles: [profile::in_folder(folder)?, profile::bundled()].concat() })
    }

    /// Reads a file as `kind`, or as whatever its content shows. There is a preview as soon as a table is found.
    pub fn inspect(&self, source: &Source, kind: Option<Kind>) -> (Option<Preview>, Result<Imported, ImportError>) {
        let named = |error: ImportError| error.in_file(source.origin.name());
        match finder::find(source, kind, Reach::Head, &self.profiles) {
            Err(error) => (None, Err(named(error))),
            Ok(found) => {
                let preview = preview(&found);
                let imported = match found.mapping.kind {
                    Kind::Prices => self.read_prices(found, source).map(Arc::new).map(Imported::Prices),
                    Kind::Trades => trades::read(found, source).map(Arc::new).map(Imported::Trades),
                };
                (Some(preview), imported.map_err(named))
            }
        }
    }

    pub fn prices(&self, source: &Source) -> Result<PriceFile, ImportError> {
        let found = finder::find(source, Some(Kind::Prices), Reach::Head, &self.profiles);
        found.and_then(|found| self.read_prices(found, source)).map_err(|error| error.in_file(source.origin.name()))
    }

    fn read_prices(&self, found: Found, source: &Source) -> Result<PriceFile, ImportError> {
        if let Some(file) = prices::read(&found, source)? {
            return Ok(file);
        }
        drop(found);
        let found = finder::find(source, Some(Kind::Prices), Reach::Whole, &self.profiles)?;
        Ok(prices::read(&found, source)?.ok_or(Fault::NoTable)?)
    }

    /// Each symbol's trades in each file, with their quotes.
    pub fn tapes(&self, sources: &[Source]) -> Result<(Vec<Tape>, Vec<Notice>), Notice> {
        let (mut tapes, mut notices) = (Vec::new(), Vec::new());
        for source in sources {
            let found = finder::find(source, Some(Kind::Prices), Reach::Head, &self.profiles);
            let read = found.and_then(|found| tape::read(&found, source));
            let (own, said) = read.map_err(|error| error.in_file(source.origin.name()))?;
            tapes.extend(own);
            notices.extend(said);
        }
        Ok((tape::joined(tapes)?, notices))
    }

    pub fn trades(&self, source: &Source) -> Result<TradeFile, ImportError> {
        let found = finder::find(source, Some(Kind::Trades), Reach::Head, &self.profiles);
        found.and_then(|found| trades::read(found, source)).map_err(|error| error.in_file(source.origin.name()))
    }
}

fn preview(Found { table, mapping, profile, .. }: &Found) -> Preview {
    let columns = 0..table.headers.len();
    Preview {
        kind: mapping.kind,
        headers: table.headers.clone(),
        roles: columns.clone().map(|column| mapping.role_of(column)).collect(),
        rows: table
            .rows
            .iter()
            .take(40)
            .map(|row| columns.clone().map(|column| row.cell(column).into()).collect())
            .collect(),
        profile: profile.clone(),
    }
}
