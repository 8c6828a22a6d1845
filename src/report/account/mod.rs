//! The account in words and tables.

mod groups;
mod imports;
mod money;
mod symbols;
mod tiles;
mod trades;

pub use groups::{group_name, grouping_title, groups_table};
pub use imports::{check_sentence, check_verdict, checks_summary, imports_table};
pub use money::{exact_money, exact_result, result_in, short_money, short_result, whole_units};
pub use symbols::{Root, narrow_symbols_table, roots, symbols_table};
pub use tiles::{Tile, filter_text, policy_choice_text, tiles, tiles_table, total_table};
pub use trades::{cash_table, has_transfers, open_table, subtotal, trades_subtotal, trades_table, with_total};
