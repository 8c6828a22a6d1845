use std::{fmt, str::FromStr};

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::{Zone, format};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

impl DateOrder {
    pub const ALL: [Self; 3] = [Self::Dmy, Self::Mdy, Self::Ymd];

    pub fn title(self) -> &'static str {
        ["Day first", "Month first", "Year first"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    pub const ALL: [Self; 2] = [Self::Point, Self::Comma];

    pub fn title(self) -> &'static str {
        ["Decimal point (1,234.56)", "Decimal comma (1.234,56)"][self as usize]
    }
}

/// From `date` on, each old share is `ratio` new ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    pub date: NaiveDate,
    pub ratio: f64,
}

impl Split {
    /// New shares to old, as in `10:1` or `3:2`.
    pub fn terms(self) -> String {
        let whole = |old: &u32| (self.ratio * f64::from(*old) - (self.ratio * f64::from(*old)).round()).abs() < 1e-9;
        match (1..=1000).find(whole) {
            Some(old) => format!("{}:{old}", (self.ratio * f64::from(old)).round()),
            None => format!("{}:1", self.ratio),
        }
    }
}

impl FromStr for Split {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (date, ratio) = text.split_once('=')?;
            let (new, old) = ratio.split_once([':', '/']).unwrap_or((ratio, "1"));
            let ratio = new.trim().parse::<f64>().ok()? / old.trim().parse::<f64>().ok()?;
            (1e-6..=1e6).contains(&ratio).then_some(Self { date: date.trim().parse().ok()?, ratio })
        };
        parse().ok_or_else(|| "write a split as DATE=RATIO, like 2024-06-10=10 or 2024-06-10=1:5".into())
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let terms = self.terms();
        write!(f, "{}={}", self.date, terms.strip_suffix(":1").unwrap_or(&terms))
    }
}

super::saved_as_text!(Split);

/// A change of settings that answers a question or mends a mismatch: a button in the window, an option in a shell.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    Encoding(&'static str),
    DateOrder(DateOrder),
    Decimal(Decimal),
    Symbol(String),
    Split(Split),
    Zones {
        prices: Option<Zone>,
        trades: Option<Zone>,
    },
    OpeningHolding(f64),
    /// The user must say how large it is.
    Multiplier,
    /// The user must say what the columns mean.
    Columns,
    Sheet(String),
    Fit,
    AllDates,
}

impl Fix {
    pub fn title(&self) -> String {
        match self {
            Self::Encoding(name) => format!("Read as {name}"),
            Self::DateOrder(order) => order.title().into(),
            Self::Decimal(decimal) => decimal.title().into(),
            Self::Symbol(symbol) => symbol.clone(),
            Self::Split(split) => format!("Apply a {} split on {}", split.terms(), split.date),
            Self::Zones { prices, trades } => {
                let stated = [("prices", prices), ("trades", trades)];
                let parts: Vec<String> =
                    stated.iter().filter_map(|(file, zone)| Some(format!("{file} as {}", zone.as_ref()?))).collect();
                format!("Read {}", parts.join(" and "))
            }
            Self::OpeningHolding(quantity) => format!("I already held {}", format::quantity(*quantity)),
            Self::Multiplier => "Set the multiplier…".into(),
            Self::Columns => "Choose the columns…".into(),
            Self::Sheet(name) => format!("Read \"{name}\""),
            Self::Fit => "Fit the policy".into(),
            Self::AllDates => "Review all dates".into(),
        }
    }
}

/// Something that the user should know, with the fixes on offer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{text}")]
pub struct Notice {
    pub text: String,
    pub fixes: Vec<Fix>,
    /// An account of what was done, as opposed to something that may make the figures wrong.
    pub is_remark: bool,
}

impl Notice {
    pub fn warning(text: impl Into<String>) -> Self {
        Self { text: text.into(), fixes: Vec::new(), is_remark: false }
    }

    pub fn remark(text: impl Into<String>) -> Self {
        Self { is_remark: true, ..Self::warning(text) }
    }

    pub fn with(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }
}
