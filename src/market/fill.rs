//! Fills, as their files wrote them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Class, Conversion, Currency, Side, UtcTime, WallTime};

/// What a file says that a fill did to the holding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    Open,
    Close,
}

/// One fill as its file wrote it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    /// On the file's own clock.
    pub time: WallTime,
    pub has_clock: bool,
    /// Seconds east of UTC, where known.
    pub offset: Option<i32>,
    pub account: Arc<str>,
    /// Its file names no account, and it has its broker's name while the record has other brokers.
    pub is_account_inferred: bool,
    pub symbol: Arc<str>,
    pub side: Side,
    pub effect: Option<Effect>,
    /// Its file does not say so, but the rest of the record does.
    pub is_effect_inferred: bool,
    /// Positive.
    pub quantity: f64,
    pub price: Option<f64>,
    /// In `currency`, with any swap and funding; negative for a rebate.
    pub fee: Option<f64>,
    /// The units of the instrument itself in which some of that fee was paid.
    pub fee_in_kind: f64,
    /// What the fill cost beyond its figures, where its file has rounded them and states the money too.
    pub rounding: f64,
    pub multiplier: f64,
    pub class: Class,
    /// That of its profit.
    pub currency: Option<Currency>,
    pub conversion: Option<Conversion>,
    /// The planned stop of what it opens, where its file states one.
    pub stop: Option<f64>,
    /// The opening price of what it closes, where its file pairs the two.
    pub entry_price: Option<f64>,
    /// How many earlier fills of its file share its account, symbol, time, side and price.
    pub twin: u32,
}

/// Names a fill in a way that survives a longer export, a split and a change of zone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FillKey {
    pub account: Arc<str>,
    pub symbol: Arc<str>,
    pub time: String,
    pub side: Side,
    pub price: String,
    pub twin: u32,
}

impl Fill {
    /// A fill of a share on a date, with nothing else stated.
    pub fn new(symbol: Arc<str>, time: WallTime, side: Side, quantity: f64, price: Option<f64>) -> Self {
        Self {
            time,
            has_clock: false,
            offset: None,
            account: "".into(),
            is_account_inferred: false,
            symbol,
            side,
            effect: None,
            is_effect_inferred: false,
            quantity,
            price,
            fee: None,
            fee_in_kind: 0.0,
            rounding: 0.0,
            multiplier: 1.0,
            class: Class::Share,
            currency: None,
            conversion: None,
            stop: None,
            entry_price: None,
            twin: 0,
        }
    }

    /// In UTC where the offset is known, else as written.
    pub fn instant(&self) -> UtcTime {
        self.time.to_utc(self.offset.unwrap_or(0))
    }

    /// Its size in money, before fees.
    pub fn value(&self) -> Option<f64> {
        let per_unit = if self.class == Class::Inverse { 1.0 / self.price? } else { self.price? };
        Some(self.quantity * self.multiplier * per_unit)
    }

    /// Positive for a buy.
    pub fn signed_quantity(&self) -> f64 {
        self.side.sign() * self.quantity
    }

    pub fn label(&self) -> String {
        self.time.label(self.has_clock)
    }

    pub fn key(&self) -> FillKey {
        FillKey {
            account: if self.is_account_inferred { "".into() } else { self.account.clone() },
            symbol: self.symbol.clone(),
            time: self.time.iso(true),
            side: self.side,
            price: self.price.map(|price| price.to_string()).unwrap_or_default(),
            twin: self.twin,
        }
    }
}

/// Fills that name no currency are passed over.
pub fn has_several_currencies<'a>(fills: impl IntoIterator<Item = &'a Fill>) -> bool {
    let mut currencies = fills.into_iter().filter_map(|fill| fill.currency);
    currencies.next().is_some_and(|first| currencies.any(|other| other != first))
}
