//! Results in words: titles, sentences and tables. The window, the terminal, CSV files and the HTML report all show these.

pub mod account;
mod caveats;
mod clock;
mod comparison;
pub mod download;
pub mod exits;
mod figures;
pub mod findings;
mod lab;
mod sentences;
mod signing;
mod strategy;
mod summary;
mod table;
mod titles;
mod trips;

pub use account::check_verdict;
pub use caveats::{account_notices, figures_notices, fix_title, record_notices, review_notices};
pub use clock::clock_notice;
pub use comparison::{
    breakdown_table, group_name, holder_name, policy_map_table, policy_name, scores_table, side_by_side_table,
};
pub use figures::{written_metric, written_ratio};
pub use lab::{
    confusion_table, contrasts_table, lab_sentence, lab_table, ranking_sentence, ranking_table, tally_sentences,
};
pub use sentences::*;
pub use signing::{importance_table, signing_sentence, signing_table};
pub use strategy::*;
pub use summary::*;
pub use table::{Cell, Table, Tone};
pub use titles::{Explained, Titled};
pub use trips::*;
