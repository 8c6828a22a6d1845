//! The journal as inputs, and adding files to it.

mod adding;
mod addition;
mod by_hand;
mod naming;
mod reading;
mod sources;

pub(super) use adding::add_in_change;
pub use adding::{Added, TradesAdded, add};
pub use addition::{Addition, NewFile};
pub use by_hand::{NewFill, correct, enter};
pub use sources::library_inputs;
