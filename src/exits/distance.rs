//! How far from its opening price a position exits, in the units that traders use.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::market::{Rate, format};

/// The bars in the average true range that `2atr` refers to.
pub const ATR_PERIOD: usize = 14;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// The opening price, so that 2% is a size of 0.02.
    #[default]
    Rate,
    Points,
    Ticks,
    /// The average true range known at entry.
    Atr,
    /// The distance from the first fill to the planned stop.
    Risk,
}

impl Unit {
    pub const ALL: [Self; 5] = [Self::Rate, Self::Points, Self::Ticks, Self::Atr, Self::Risk];

    /// What follows a number in this unit.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Rate => "%",
            Self::Points => "pt",
            Self::Ticks => " ticks",
            Self::Atr => " ATR",
            Self::Risk => "R",
        }
    }
}

/// What the units are worth in price for one entry, where that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scale {
    pub tick: Option<f64>,
    pub atr: Option<f64>,
    pub risk: Option<f64>,
}

impl Scale {
    /// `atr` has a value for each bar. That of the entry's own bar is not known until it has closed.
    pub fn with_atr_before(self, bar: usize, atr: &[f64]) -> Self {
        Self { atr: bar.checked_sub(1).map(|before| atr[before]).filter(|atr| *atr > 0.0), ..self }
    }

    /// One unit, for an entry at `price`.
    pub fn of(&self, unit: Unit, price: f64) -> Option<f64> {
        match unit {
            Unit::Rate => Some(price.abs()),
            Unit::Points => Some(1.0),
            Unit::Ticks => self.tick,
            Unit::Atr => self.atr,
            Unit::Risk => self.risk,
        }
    }
}

/// Written `2%`, `50bp`, `10pt`, `8ticks`, `2atr` or `2R`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Distance {
    pub size: f64,
    pub unit: Unit,
}

impl Distance {
    pub fn rate(size: f64) -> Self {
        Self { size, unit: Unit::Rate }
    }

    pub fn points(size: f64) -> Self {
        Self { size, unit: Unit::Points }
    }
}

const SUFFIXES: [(&str, Unit); 8] = [
    ("points", Unit::Points),
    ("point", Unit::Points),
    ("pts", Unit::Points),
    ("pt", Unit::Points),
    ("ticks", Unit::Ticks),
    ("tick", Unit::Ticks),
    ("atr", Unit::Atr),
    ("r", Unit::Risk),
];

impl FromStr for Distance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let advice = || "write a distance with its unit, like 2%, 50bp, 10pt, 8ticks, 2atr or 2R".to_string();
        let written = text.trim().to_lowercase();
        let distance = match SUFFIXES.iter().find_map(|(suffix, unit)| Some((written.strip_suffix(suffix)?, *unit))) {
            Some((number, unit)) => Self { size: number.trim().parse().map_err(|_| advice())?, unit },
            None if written.starts_with('-') => return Err("a distance is above zero on either side".into()),
            None if written.contains('%') || written.contains("bp") => Self::rate(written.parse::<Rate>()?.0),
            None => return Err(advice()),
        };
        if distance.size > 0.0 && distance.size.is_finite() {
            Ok(distance)
        } else {
            Err("a distance is above zero on either side".into())
        }
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let size = if self.unit == Unit::Rate { self.size * 100.0 } else { self.size };
        let suffix = if self.unit == Unit::Ticks && size == 1.0 { " tick" } else { self.unit.suffix() };
        write!(f, "{}{suffix}", format::rounded(size, 12))
    }
}

impl TryFrom<String> for Distance {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Distance> for String {
    fn from(distance: Distance) -> Self {
        distance.to_string()
    }
}
