//! What a path is wanted for.

use super::export::Export;
use crate::import::Source;

/// What the files are for.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    AddTrades,
    AddRecord,
    /// For the journal.
    Keep,
    /// One symbol of the account.
    PricesOf(String),
    /// In place of a file of the document.
    Replace(Source),
}

#[derive(Clone)]
pub enum PathRequest {
    Files(Purpose),
    Folder,
    Rates,
    Benchmark,
    Forecasts,
    LabTable,
    Tapes,
    JournalExport,
    Destination(Export),
}

impl PathRequest {
    pub fn title(&self) -> String {
        match self {
            Self::Files(Purpose::Open) => "Open prices, trades or a workspace".into(),
            Self::Files(Purpose::AddTrades) => "Add another export of trades".into(),
            Self::Files(Purpose::Keep) => "Add exports or prices to the journal".into(),
            Self::Files(Purpose::AddRecord) => "Add a record to compare".into(),
            Self::Files(Purpose::Replace(source)) => format!("Where is {}?", source.origin.name()),
            Self::Files(Purpose::PricesOf(symbol)) if symbol.is_empty() => "Open the prices of these trades".into(),
            Self::Files(Purpose::PricesOf(symbol)) => format!("Open the prices of {symbol}"),
            Self::Folder => "Choose the folder of prices".into(),
            Self::Rates => "Add prices of a currency pair, or the ECB's table".into(),
            Self::Benchmark => "Open the prices of an index".into(),
            Self::Forecasts => "Open a table of forecasts".into(),
            Self::LabTable => "Open a table to learn from".into(),
            Self::Tapes => "Add trades and quotes to sign".into(),
            Self::JournalExport => "Open an export of the journal".into(),
            Self::Destination(Export::Workspace { .. }) => "Save the workspace".into(),
            Self::Destination(export) => format!("Export as {}", export.extension().to_uppercase()),
        }
    }
}
