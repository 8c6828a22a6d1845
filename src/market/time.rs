//! The two kinds of time. A [`Zone`](super::Zone) turns one into the other.

use std::ops::RangeInclusive;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime};

pub const SECOND: i64 = 1_000_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// A moment, in nanoseconds since 1970 in UTC. The times of a file that states no zone count as UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UtcTime(pub i64);

impl UtcTime {
    pub fn plus(self, nanos: i64) -> Self {
        Self(self.0.saturating_add(nanos))
    }

    /// What a clock shows that is `offset` seconds east of UTC.
    pub fn to_wall(self, offset: i32) -> WallTime {
        WallTime(self.0).plus(i64::from(offset) * SECOND)
    }
}

/// What some clock shows, in nanoseconds since that clock showed 1970. Only this kind of time has a date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WallTime(pub i64);

impl WallTime {
    /// The years that files may use. Inside them, the difference of any two times fits an `i64`.
    pub const YEARS: RangeInclusive<i32> = 1850..=2140;

    pub const MONDAY: usize = 0;
    pub const FRIDAY: usize = 4;
    pub const SATURDAY: usize = 5;
    pub const SUNDAY: usize = 6;

    /// Midnight of a date, held inside what an `i64` can represent.
    pub fn from_date(date: NaiveDate) -> Self {
        Self(i64::from(date.to_epoch_days()).clamp(-100_000, 100_000) * DAY)
    }

    /// The moment at which a clock that is `offset` seconds east of UTC shows this.
    pub fn to_utc(self, offset: i32) -> UtcTime {
        UtcTime(self.0).plus(-i64::from(offset) * SECOND)
    }

    pub fn date_time(self) -> NaiveDateTime {
        DateTime::from_timestamp_nanos(self.0).naive_utc()
    }

    pub fn date(self) -> NaiveDate {
        // Every time that an `i64` holds lies within the dates that chrono knows.
        NaiveDate::from_epoch_days(self.day() as i32).unwrap_or_default()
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

    /// Nanoseconds since midnight.
    pub fn time_of_day(self) -> i64 {
        self.0.rem_euclid(DAY)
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

    /// By a `strftime` pattern.
    pub fn written(self, pattern: &str) -> String {
        self.date_time().format(pattern).to_string()
    }
}
