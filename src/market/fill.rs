use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{SECOND, Split, Time};

/// The direction of a position. For a fill, `Long` is a buy and `Short` a sale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Gains as the price rises.
    Long,
    /// Gains as the price falls.
    Short,
}

#[doc(hidden)]
impl Side {
    pub const BOTH: [Self; 2] = [Self::Long, Self::Short];

    pub fn sign(self) -> f64 {
        [1.0, -1.0][self as usize]
    }

    pub fn opposite(self) -> Self {
        [Self::Short, Self::Long][self as usize]
    }

    pub fn key(self) -> &'static str {
        ["long", "short"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Long", "Short"][self as usize]
    }

    pub fn action(self) -> &'static str {
        ["buy", "sell"][self as usize]
    }

    /// Runs `work` for both sides at once; the result is indexed by `side as usize`.
    pub fn each<T: Send>(work: impl Fn(Self) -> T + Sync) -> [T; 2] {
        rayon::join(|| work(Self::Long), || work(Self::Short)).into()
    }
}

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
    pub time: Time,
    pub has_clock: bool,
    /// Seconds east of UTC, where known.
    pub offset: Option<i32>,
    pub account: Arc<str>,
    pub symbol: Arc<str>,
    pub side: Side,
    pub effect: Option<Effect>,
    /// Positive.
    pub quantity: f64,
    pub price: Option<f64>,
    /// In the price's currency; negative for a rebate.
    pub fee: Option<f64>,
    pub multiplier: f64,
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
    /// In UTC where the offset is known, else as written.
    pub fn instant(&self) -> Time {
        self.time.plus(-i64::from(self.offset.unwrap_or(0)) * SECOND)
    }

    pub fn key(&self) -> FillKey {
        FillKey {
            account: self.account.clone(),
            symbol: self.symbol.clone(),
            time: self.time.iso(true),
            side: self.side,
            price: self.price.map(|price| price.to_string()).unwrap_or_default(),
            twin: self.twin,
        }
    }
}

/// Where a time falls in a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Before,
    Bar(usize),
    After,
}

impl Place {
    pub fn bar(self) -> Option<usize> {
        if let Self::Bar(bar) = self { Some(bar) } else { None }
    }
}

/// A fill set against a series: on its clock, in its bar, and adjusted for splits.
#[derive(Clone, Debug)]
pub struct Execution {
    pub fill: Fill,
    /// On the wall clock of the prices' zone.
    pub time: Time,
    pub place: Place,
    pub quantity: f64,
    /// NaN only for a fill that has no price and no bar.
    pub price: f64,
}

impl Execution {
    /// A fill with no prices to set it against.
    pub fn unplaced(fill: Fill, splits: &[Split]) -> Self {
        Self::new(fill.time, Place::Before, fill, splits)
    }

    /// The fill in the shares that exist after all of `splits`.
    pub fn new(time: Time, place: Place, fill: Fill, splits: &[Split]) -> Self {
        let ratio: f64 = splits.iter().filter(|split| time.date() < split.date).map(|split| split.ratio).product();
        Self {
            time,
            place,
            quantity: fill.quantity * ratio,
            price: fill.price.map_or(f64::NAN, |price| price / ratio),
            fill,
        }
    }

    pub fn label(&self) -> String {
        self.time.label(self.fill.has_clock)
    }
}
