//! Fills → lots → round trips, in money. No bar is involved, so a broker's export is all that it takes.

mod adjusted_fill;
mod caveat;
mod matching;
mod results;

pub use adjusted_fill::AdjustedFill;
pub use caveat::Caveat;
pub use matching::{Ledger, Lot, Trip, market_of};
pub use results::{Realised, TripResult};
