//! A stock split.

use std::{fmt, str::FromStr};

use chrono::NaiveDate;

/// From `date` on, each old share is `ratio` new ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    pub date: NaiveDate,
    pub ratio: f64,
}

impl Split {
    /// How many shares one of `date` has become through the splits after it.
    pub fn ratio_since(splits: &[Self], date: NaiveDate) -> f64 {
        splits.iter().filter(|split| date < split.date).map(|split| split.ratio).product()
    }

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

super::saved_as_text::saved_as_text!(Split);
