use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime};
use serde::{Deserialize, Serialize};

pub const SECOND: i64 = 1_000_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// Nanoseconds since 1970 on some clock: UTC for an instant, a zone's for a wall-clock time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Time(pub i64);

impl Time {
    /// The years that files may use. Inside them, the difference of any two times fits an `i64`.
    pub const YEARS: std::ops::RangeInclusive<i32> = 1850..=2140;

    /// Midnight of a date, held inside what a `Time` can represent.
    pub fn from_date(date: NaiveDate) -> Self {
        Self(i64::from(date.to_epoch_days()).clamp(-100_000, 100_000) * DAY)
    }

    pub fn date_time(self) -> NaiveDateTime {
        DateTime::from_timestamp_nanos(self.0).naive_utc()
    }

    pub fn date(self) -> NaiveDate {
        self.date_time().date()
    }

    /// Days since 1970.
    pub fn day(self) -> i64 {
        self.0.div_euclid(DAY)
    }

    /// Months since the year 0.
    pub fn month(self) -> i64 {
        let date = self.date();
        i64::from(date.year()) * 12 + i64::from(date.month0())
    }

    /// 0 for Monday to 6 for Sunday.
    pub fn weekday(self) -> usize {
        (self.day() + 3).rem_euclid(7) as usize
    }

    pub fn midnight(self) -> Self {
        Self(self.day() * DAY)
    }

    pub fn plus(self, nanos: i64) -> Self {
        Self(self.0.saturating_add(nanos))
    }

    /// ISO 8601, with a fraction of a second only where there is one.
    pub fn iso(self, with_clock: bool) -> String {
        if with_clock { format!("{:?}", self.date_time()) } else { self.date().to_string() }
    }

    /// For people: seconds appear only where there are some.
    pub fn label(self, with_clock: bool) -> String {
        match (with_clock, self.0.rem_euclid(MINUTE)) {
            (false, _) => self.date().to_string(),
            (true, 0) => self.written("%Y-%m-%d %H:%M"),
            (true, _) => self.written("%Y-%m-%d %H:%M:%S"),
        }
    }

    pub fn written(self, pattern: &str) -> String {
        self.date_time().format(pattern).to_string()
    }
}
