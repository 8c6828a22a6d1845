//! What happens in an account beside its fills.

use std::sync::Arc;

use serde::Serialize;

use super::{Currency, WallTime};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CashKind {
    Dividend,
    Interest,
    Tax,
    /// A deposit or a withdrawal.
    Transfer,
    /// A fee that belongs to no fill, such as a subscription.
    Charge,
}

/// Money that came or went without a trade.
#[derive(Clone, Debug, PartialEq)]
pub struct CashEvent {
    pub time: WallTime,
    pub account: Arc<str>,
    pub symbol: Arc<str>,
    pub kind: CashKind,
    /// Positive for money that came in.
    pub amount: f64,
    pub currency: Option<Currency>,
}
