//! One cell as a date, a time, or both.

use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate};

use super::{numbers, numbers::plain};
use crate::{
    import::vocabulary::{VOCABULARY, key},
    market::{DAY, DateOrder, HOUR, MINUTE, SECOND, WallTime, Zone},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Date {
    /// Midnight of a date that can be read in one way.
    Known(WallTime),
    /// Three numbers whose order the column must decide.
    Open { fields: [u32; 3], is_dotted: bool },
}

/// A time as written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub date: Date,
    /// Nanoseconds since midnight.
    pub clock: Option<i64>,
    /// Seconds east of UTC.
    pub offset: Option<i32>,
}

impl Stamp {
    #[inline(always)]
    pub fn wall(self, order: DateOrder) -> Option<WallTime> {
        let midnight = match (self.date, order) {
            (Date::Known(midnight), _) => midnight,
            (Date::Open { fields: [day, month, year], .. }, DateOrder::Dmy)
            | (Date::Open { fields: [month, day, year], .. }, DateOrder::Mdy)
            | (Date::Open { fields: [year, month, day], .. }, DateOrder::Ymd) => midnight(year, month, day)?,
        };
        Some(midnight.plus(self.clock.unwrap_or(0)))
    }
}

#[inline]
fn midnight(year: u32, month: u32, day: u32) -> Option<WallTime> {
    // Markets have a past only, so a two-digit year is the latest one that is not in the future.
    static NEXT_YEAR: LazyLock<u32> = LazyLock::new(|| {
        let since_1970 = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        WallTime(since_1970.as_nanos() as i64).date().year() as u32 + 1
    });
    let year = if year < 100 { *NEXT_YEAR - (*NEXT_YEAR - year) % 100 } else { year } as i32;
    NaiveDate::from_ymd_opt(year, month, day).filter(|_| WallTime::YEARS.contains(&year)).map(WallTime::from_date)
}

#[derive(Clone, Copy)]
enum Field {
    /// With its number of digits.
    Number(u32, usize),
    Month(u32),
}

struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    #[inline]
    fn take(&mut self, holds: impl Fn(u8) -> bool) -> &'a str {
        let (taken, rest) = self.0.split_at(self.0.bytes().position(|byte| !holds(byte)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    #[inline]
    fn skip(&mut self, byte: u8) -> bool {
        let is_next = self.0.as_bytes().first() == Some(&byte);
        self.0 = &self.0[usize::from(is_next)..];
        is_next
    }

    #[inline]
    fn number(&mut self) -> Option<(u32, usize)> {
        let digits = self.take(|byte| byte.is_ascii_digit());
        (1..=9)
            .contains(&digits.len())
            .then(|| (digits.bytes().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')), digits.len()))
    }

    fn word(&mut self) -> &'a str {
        self.take(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
    }

    #[inline]
    fn field(&mut self) -> Option<Field> {
        loop {
            self.take(|byte| matches!(byte, b'-' | b'/' | b'.' | b',' | b' '));
            if self.0.as_bytes().first()?.is_ascii_digit() {
                return self.number().map(|(value, digits)| Field::Number(value, digits));
            }
            let word = key(self.word());
            if let Some(month) = VOCABULARY.months.get(&word) {
                return Some(Field::Month(*month));
            } else if !VOCABULARY.date_fillers.contains(&word) {
                return None;
            }
        }
    }

    #[inline]
    fn date(&mut self) -> Option<Date> {
        use Field::{Month, Number};
        let first = self.field()?;
        if let Number(compact, 8) = first {
            return midnight(compact / 10_000, compact / 100 % 100, compact % 100)
                .filter(|_| compact > 1_000_000)
                .map(Date::Known);
        }
        let mark = self.0.bytes().next();
        let second = self.field()?;
        let third = if self.0.is_empty() { None } else { Some(self.field()?) };
        let (year, month, day) = match (first, second, third) {
            (Number(year, 4), Number(month, ..=2) | Month(month), Some(Number(day, ..=2)))
            | (Number(day, ..=2), Month(month), Some(Number(year, 2 | 4)))
            | (Month(month), Number(day, ..=2), Some(Number(year, 2 | 4))) => (year, month, day),
            (Month(month), Number(year, 4), None) => (year, month, 1),
            (Number(year, 4), Number(month, 2), None) if mark == Some(b'-') => (year, month, 1),
            (Number(a, ..=2), Number(b, ..=2), Some(Number(c, 2 | 4))) if matches!(mark, Some(b'-' | b'/' | b'.')) => {
                return Some(Date::Open { fields: [a, b, c], is_dotted: mark == Some(b'.') });
            }
            _ => return None,
        };
        midnight(year, month, day).map(Date::Known)
    }

    /// `9:30`, `09:30:05.25`, `093005`, `9:30 PM`.
    #[inline]
    fn clock(&mut self) -> Option<i64> {
        let (first, digits) = self.number()?;
        let mut nanos = 0;
        let (mut hour, minute, second) = match digits {
            ..=2 if self.skip(b':') || self.skip(b'.') || self.skip(b'h') => {
                let minute = self.number().filter(|(_, digits)| *digits == 2)?.0;
                let has_seconds =
                    self.skip(b':') || self.0.as_bytes().get(1).is_some_and(u8::is_ascii_digit) && self.skip(b'.');
                (first, minute, if has_seconds { self.number()?.0 } else { 0 })
            }
            ..=2 if self.0.trim_start().starts_with(['a', 'A', 'p', 'P']) => (first, 0, 0),
            4 => (first / 100, first % 100, 0),
            5 | 6 => (first / 10_000, first / 100 % 100, first % 100),
            9 => {
                nanos = i64::from(first % 1000) * 1_000_000;
                (first / 10_000_000, first / 100_000 % 100, first / 1000 % 100)
            }
            _ => return None,
        };
        if self.skip(b'.') || self.skip(b',') || self.skip(b':') {
            let fraction = self.take(|byte| byte.is_ascii_digit()).bytes().chain(std::iter::repeat(b'0'));
            nanos = fraction.take(9).fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
        }
        let rest = self.0.trim_start();
        for (mark, added) in [("am", 0), ("pm", 12), ("a.m.", 0), ("p.m.", 12), ("a. m.", 0), ("p. m.", 12)] {
            if !rest.is_empty()
                && hour <= 12
                && rest.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark))
            {
                hour = hour % 12 + added;
                self.0 = &rest[mark.len()..];
            }
        }
        let clock = i64::from(hour) * HOUR + i64::from(minute) * MINUTE + i64::from(second) * SECOND + nanos;
        (minute < 60 && second <= 60 && clock <= DAY).then_some(clock)
    }

    /// The outer `None` is text that is no zone; the inner one, a zone that is absent or ambiguous.
    fn offset(&mut self) -> Option<Option<i32>> {
        self.take(|byte| matches!(byte, b' ' | b'('));
        let named = match self.word() {
            "" => None,
            "Z" | "UTC" | "GMT" => Some(0),
            word => match VOCABULARY.zones.get(&key(word)) {
                None if !VOCABULARY.date_fillers.contains(&key(word)) => return None,
                hours => hours.map(|hours| (hours * 3600.0) as i32),
            },
        };
        self.skip(b' ');
        let sign = if self.skip(b'+') { 1 } else { -i32::from(self.skip(b'-')) };
        if sign == 0 {
            return matches!(self.0, "" | ")").then_some(named);
        }
        let (hours, minutes) = match self.number()? {
            (both, 4) => (both / 100, both % 100),
            (hours, ..=2) => (hours, if self.skip(b':') { self.number()?.0 } else { 0 }),
            _ => return None,
        };
        // What may follow is the zone's name, as in `+0000 UTC` and `+01:00[Europe/Paris]`.
        let is_whole = !self.0.starts_with(|c: char| c.is_ascii_digit() || ":-.".contains(c));
        (hours < 24 && minutes < 60 && is_whole).then(|| Some(sign * (hours * 3600 + minutes * 60) as i32))
    }
}

/// A date that is written out, as opposed to counted from some day.
#[inline(always)]
pub fn stamp(cell: &str) -> Option<Stamp> {
    stamp_after(cell, &mut None)
}

/// A date as it was written, with its midnight.
pub type LastDate = Option<([u8; 10], WallTime)>;

/// The same for one cell after another, which mostly share their date.
#[inline(always)]
pub fn stamp_after(cell: &str, last: &mut LastDate) -> Option<Stamp> {
    iso(cell.as_bytes(), last).or_else(|| any_form(cell))
}

fn any_form(cell: &str) -> Option<Stamp> {
    if !cell.is_ascii() {
        return scan(&plain(cell).replace(['年', '月'], "-").replace('日', " "));
    }
    // "04/17/2023 as of 04/15/2023" took effect on the second date.
    scan(cell).or_else(|| scan(cell.split_once(" as of ").filter(|(booked, _)| scan(booked).is_some())?.1))
}

/// The length of `2024-01-31 09:30:00`.
pub const ISO_LENGTH: usize = 19;

/// A cell of just that form.
#[inline(always)]
pub fn iso_time(cell: &[u8], last: &mut LastDate) -> Option<WallTime> {
    iso(cell, last)?.wall(DateOrder::Ymd)
}

/// The form that nearly all long files have, `2024-01-31 09:30:00`, at a fifth of the cost of scanning it.
#[inline(always)]
fn iso(text: &[u8], last: &mut LastDate) -> Option<Stamp> {
    let (date, &[b' ' | b'T', h0, h1, b':', n0, n1, b':', s0, s1]) = text.split_first_chunk()? else { return None };
    let [hour, minute, second] = [two_digits(h0, h1)?, two_digits(n0, n1)?, two_digits(s0, s1)?];
    if hour >= 24 || minute >= 60 || second >= 60 {
        return None;
    }
    let day_start = match *last {
        Some((same, day_start)) if same == *date => day_start,
        _ => last.insert((*date, iso_date(*date)?)).1,
    };
    let clock = Some(i64::from(hour * 3600 + minute * 60 + second) * SECOND);
    Some(Stamp { date: Date::Known(day_start), clock, offset: None })
}

fn iso_date(date: [u8; 10]) -> Option<WallTime> {
    let [y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1] = date else { return None };
    let century = two_digits(y0, y1).filter(|century| *century > 0)?;
    midnight(100 * century + two_digits(y2, y3)?, two_digits(m0, m1)?, two_digits(d0, d1)?)
}

#[inline(always)]
fn two_digits(tens: u8, ones: u8) -> Option<u32> {
    (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| 10 * u32::from(tens - b'0') + u32::from(ones - b'0'))
}

#[inline]
fn scan(text: &str) -> Option<Stamp> {
    let mut scanner = Scanner(text);
    let date = scanner.date()?;
    scanner.take(|byte| matches!(byte, b' ' | b'T' | b't' | b',' | b';' | b'_' | b'.'));
    if scanner.0.starts_with("- ") || scanner.0.len() > 6 && scanner.0.starts_with('-') {
        scanner.take(|byte| matches!(byte, b'-' | b' '));
    }
    let clock = if scanner.0.starts_with(|c: char| c.is_ascii_digit()) { Some(scanner.clock()?) } else { None };
    let offset = match (scanner.0.trim_start(), date) {
        ("", _) => None,
        (name, Date::Known(day)) if name.starts_with(char::is_alphabetic) && name.contains('/') => {
            Some(name.parse::<Zone>().ok()?.offset_for(day.plus(clock.unwrap_or(0))))
        }
        _ => scanner.offset()?,
    };
    Some(Stamp { date, clock, offset })
}

/// A time of day alone, with its offset if it has one.
pub fn clock(cell: &str) -> Option<(i64, Option<i32>)> {
    let mut scanner = Scanner(cell);
    match cell {
        // A spreadsheet's share of a day, and a `hhmmss` that has lost its leading zeros.
        _ if cell.starts_with("0.") && cell.len() > 5 => {
            Some(((cell.parse::<f64>().ok()? * 86_400.0).round() as i64 * SECOND, None))
        }
        "0" => Some((0, None)),
        _ => Some((scanner.clock()?, scanner.offset()?)),
    }
}

/// The ways in which a number can be a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    /// `yyyymmdd`, perhaps followed by `hhmm`, `hhmmss` or that with milliseconds.
    Compact,
    /// A spreadsheet's days since 1899-12-30.
    Serial,
    /// So many nanoseconds a step, since 1970 in UTC.
    Epoch(i64),
}

impl Count {
    pub fn of(cell: &str) -> Option<Self> {
        if Self::Compact.stamp(cell).is_some() {
            return Some(Self::Compact);
        }
        Some(match numbers::guess(cell)?.abs() {
            ..100_000.0 => Self::Serial,
            // As seconds these would be the first days of 1970; they are a date of six digits in some unknown order.
            ..1e6 => return None,
            ..1e10 => Self::Epoch(SECOND),
            ..1e13 => Self::Epoch(1_000_000),
            ..1e16 => Self::Epoch(1_000),
            _ => Self::Epoch(1),
        })
    }

    pub fn stamp(self, cell: &str) -> Option<Stamp> {
        let fractional = || cell.replace(',', ".").parse::<f64>().ok();
        let (time, offset) = match self {
            Self::Compact => {
                let digits = cell.strip_suffix(".0").unwrap_or(cell);
                let is_compact =
                    matches!(digits.len(), 8 | 12 | 14 | 17) && digits.bytes().all(|byte| byte.is_ascii_digit());
                let (date, clock) = digits.split_at_checked(8).filter(|_| is_compact)?;
                let clock = if clock.is_empty() { None } else { Some(Scanner(clock).clock()?) };
                return Some(Stamp { clock, ..scan(date)? });
            }
            Self::Serial => {
                // Row numbers and years are no dates. Times are rounded, as a spreadsheet shows them, to the second.
                let days = fractional().filter(|days| (3000.0..80_000.0).contains(days))?;
                let time = WallTime(((days - 25_569.0) * 86_400.0).round() as i64 * SECOND);
                let clock = (days.fract() > 0.0).then(|| time.0 - time.midnight().0);
                return Some(Stamp { date: Date::Known(time.midnight()), clock, offset: None });
            }
            Self::Epoch(step) => match cell.parse::<i64>() {
                Ok(steps) => (WallTime(steps.checked_mul(step)?), Some(0)),
                Err(_) => (WallTime(((fractional()? * step as f64 / 1e3).round() as i64).checked_mul(1000)?), Some(0)),
            },
        };
        let is_in_range = (-43_000..62_000).contains(&time.day());
        is_in_range.then(|| Stamp {
            date: Date::Known(time.midnight()),
            clock: Some(time.0 - time.midnight().0),
            offset,
        })
    }
}

/// A year, a date or a time that a person typed; `None` if it is none, or could be read in two ways.
pub fn typed_time(text: &str) -> Option<WallTime> {
    let text = text.trim();
    if let (4, Ok(year)) = (text.len(), text.parse()) {
        return midnight(year, 1, 1);
    }
    let stamp = stamp(text)?;
    match (stamp.wall(DateOrder::Dmy), stamp.wall(DateOrder::Mdy)) {
        (Some(one), Some(other)) if one != other && !text.contains('.') => None,
        (day_first, month_first) => day_first.or(month_first),
    }
}

fn is_possible(stamp: Stamp) -> bool {
    DateOrder::ALL.iter().any(|order| stamp.wall(*order).is_some())
}

pub fn is_written_time(cell: &str) -> bool {
    cell.len() >= 6 && stamp(cell).is_some_and(is_possible) || is_past_limits(cell)
}

/// Whether a cell would be a date, but for a year outside [`WallTime::YEARS`].
pub fn is_past_limits(cell: &str) -> bool {
    let numbers = cell.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let is_outside =
        |digits: &&str| digits.len() == 4 && digits.parse().is_ok_and(|year| !WallTime::YEARS.contains(&year));
    // With fewer than three numbers it may be a year and a month, or a month and a year, but is more likely a code.
    let is_whole = cell.len() >= 8 && numbers.clone().nth(2).is_some();
    let year = if is_whole { numbers.take(3).find(is_outside) } else { None };
    year.and_then(|year| stamp(&cell.replacen(year, "2000", 1))).is_some_and(is_possible)
}

pub fn is_time(cell: &str) -> bool {
    is_written_time(cell) || Count::of(cell).is_some_and(|count| count.stamp(cell).is_some())
}

pub fn is_epoch(cell: &str) -> bool {
    matches!(Count::of(cell), Some(Count::Epoch(_))) && cell.len() >= 9
}

pub fn has_clock(cell: &str) -> bool {
    stamp(cell).is_some_and(|stamp| stamp.clock.is_some())
}

/// Six digits are `hhmmss`, though they could pass for seconds in the first days of 1970.
pub fn is_bare_clock(cell: &str) -> bool {
    (cell.len() == 6 || cell.contains(':')) && !is_written_time(cell) && clock(cell).is_some()
}
