//! What a trader keeps from week to week: exports, notes and prices.
//!
//! A [`Journal`] is one SQLite file in the data folder, and its [`PriceLibrary`] a folder of Parquet files beside it.
//! Neither exists before the first write. Adding files needs their readers, and so is in `engine::journal`.

mod answers;
mod archive;
mod change_id;
mod corrections;
mod database;
mod documents;
mod error;
mod history;
mod imports;
mod names;
mod notes;
mod plans;
mod prices;
mod store;
mod trip_fills;
mod undo;

pub use answers::{AccountAnswers, Layout};
pub use archive::Archive;
pub use change_id::ChangeId;
pub use corrections::{Correction, FillChange};
pub use database::{Database, Revision, create_private_folder};
pub use error::{Cause, JournalError};
pub use history::Change;
pub use imports::{Contents, Import, ImportKind, NewImport};
pub use names::NameIndex;
pub use plans::{DefaultPlan, Plan, Plans};
pub use prices::{Coverage, LibraryIndex, NewPrices, PriceLibrary, PricesAdded, StoredSeries};
pub use store::Journal;
pub use trip_fills::fills_by_trip;
pub use undo::RECEIPTS;
