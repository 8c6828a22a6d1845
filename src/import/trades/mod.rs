//! Tables as a trader's fills, and several such files as one record.
//!
//! `file` has the steps for one table, and `merge` those for a whole record.

mod accounts;
mod check;
mod companions;
mod concern;
mod currencies;
mod day_order;
mod event_rows;
mod fees;
mod file;
mod fill_rows;
mod holdings;
mod leg;
mod listings;
mod merge;
mod mirrors;
mod open_marks;
mod overlap;
mod parsed;
mod pooling;
mod profile_rules;
mod profits;
mod record;
mod rows;
mod sizes;
mod statement;
mod symbol_choice;
mod values;
mod warnings;

pub use check::{Agreement, Basis, Check, Totals};
pub use concern::Concern;
pub use file::{TradeFile, read};
pub use merge::{Answers, MergedTrades};
