//! Whole columns as numbers and times.

use rayon::prelude::*;

use super::{
    numbers,
    numbers::{Written, is_missing},
    times,
    times::{Count, Date, LastDate, Stamp},
};
use crate::{
    import::{Fault, Profile, Settings, table::Table},
    market::{DAY, DateOrder, Decimal, WallTime, Zone},
};

const BLOCK: usize = 1 << 14;
/// Since this day of 2001, the size of an epoch tells its unit.
const RECENT_DAY: i64 = 11_600;

/// A column of numbers. A cell that cannot be read is an error only for whoever needs it.
#[derive(Debug, Default)]
pub struct Numbers {
    /// NaN for a missing cell, +∞ for a bad one, −∞ for one whose mark is in doubt.
    pub values: Vec<f64>,
    /// Where the column has both decimal marks, the first row with the rarer one.
    pub odd_row: Option<usize>,
}

impl Numbers {
    /// A stored or plainly written number. −∞ would read as a doubtful mark; like any number too large to add up, it is
    /// simply a bad one.
    pub fn entry(value: f64) -> f64 {
        if value.abs() >= 1e100 { f64::INFINITY } else { value }
    }

    pub fn get(&self, row: usize) -> Result<Option<f64>, Fault> {
        match self.values[row] {
            f64::INFINITY => Err(Fault::NotANumber),
            f64::NEG_INFINITY => Err(Fault::Decimal),
            value => Ok(Some(value).filter(|value| !value.is_nan())),
        }
    }
}

/// How many cells can only be read with a point, only with a comma, or either way, and the first row of each.
#[derive(Clone, Copy, Default)]
struct Evidence([(usize, usize); 3]);

impl Evidence {
    fn note(&mut self, row: usize, written: Written) {
        let (count, first) = match written {
            Written::Point(_) => &mut self.0[0],
            Written::Comma(_) => &mut self.0[1],
            Written::Either(..) => &mut self.0[2],
            _ => return,
        };
        *first = if *count == 0 { row } else { *first };
        *count += 1;
    }

    fn then(self, later: Self) -> Self {
        Self(std::array::from_fn(|kind| {
            let (own, other) = (self.0[kind], later.0[kind]);
            (own.0 + other.0, if own.0 > 0 { own.1 } else { other.1 })
        }))
    }

    fn decimal(self) -> Option<Decimal> {
        match (self.0[0].0, self.0[1].0) {
            (1.., 0) => Some(Decimal::Point),
            (0, 1..) => Some(Decimal::Comma),
            _ => None,
        }
    }
}

/// What an empty cell gives among times that are read as their file is gathered.
pub const NO_TIME: WallTime = WallTime(i64::MIN);

/// What a cell of a time column holds, apart from the time itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Missing,
    Bad,
    Date,
    Unmarked,
    /// Minutes east of UTC.
    Offset(i16),
}

impl Mark {
    pub fn of(has_clock: bool, offset: Option<i32>) -> Self {
        match offset {
            _ if !has_clock => Self::Date,
            Some(seconds) => Self::Offset((seconds / 60) as i16),
            None => Self::Unmarked,
        }
    }

    pub fn is_time(self) -> bool {
        !matches!(self, Self::Missing | Self::Bad)
    }

    pub fn offset(self) -> Option<i32> {
        if let Self::Offset(minutes) = self { Some(i32::from(minutes) * 60) } else { None }
    }
}

#[derive(Debug)]
pub struct Times {
    /// As written.
    pub wall: Vec<WallTime>,
    pub marks: Vec<Mark>,
    /// How a bad cell was expected to be written, for its message.
    pub expected: &'static str,
}

/// Parses the columns of one table.
pub struct Cells<'a> {
    table: &'a Table,
    settings: &'a Settings,
    profile: Option<&'a Profile>,
    /// The decimal mark that the table's first rows agree on.
    pub table_decimal: Option<Decimal>,
}

impl<'a> Cells<'a> {
    pub fn new(table: &'a Table, settings: &'a Settings, profile: Option<&'a Profile>) -> Self {
        let mut evidence = Evidence::default();
        table.rows.iter().take(300).flat_map(|row| row.filled()).for_each(|cell| evidence.note(0, numbers::read(cell)));
        let table_decimal = settings.decimal.or(evidence.decimal()).or(profile.and_then(|profile| profile.decimal));
        Self { table, settings, profile, table_decimal }
    }

    pub fn numbers(&self, texts: &[&str]) -> Numbers {
        let parse = |decimal: Option<Decimal>| {
            let mut values = vec![0.0; texts.len()];
            let block = |(index, (values, texts)): (usize, (&mut [f64], &[&str]))| {
                let mut evidence = Evidence::default();
                for (row, (value, text)) in (index * BLOCK..).zip(values.iter_mut().zip(texts)) {
                    let written = numbers::read(text);
                    evidence.note(row, written);
                    *value = match (written, decimal) {
                        (Written::Missing, _) => f64::NAN,
                        (Written::Bad, _) => f64::INFINITY,
                        (Written::Either(..), None) => f64::NEG_INFINITY,
                        (Written::Either(value, _), Some(Decimal::Point))
                        | (Written::Either(_, value), Some(Decimal::Comma)) => value,
                        (Written::Plain(value) | Written::Point(value) | Written::Comma(value), _) => value,
                    };
                }
                evidence
            };
            let blocks = values.par_chunks_mut(BLOCK).zip(texts.par_chunks(BLOCK)).enumerate();
            let evidence = blocks.map(block).reduce(Evidence::default, Evidence::then);
            (values, evidence)
        };
        let (values, evidence @ Evidence([points, commas, doubts])) = parse(self.table_decimal);
        let odd_row = (points.0 > 0 && commas.0 > 0).then(|| points.min(commas).1);
        // Where commas separate the cells, nobody writes thousands as 1.234 without showing a decimal comma too.
        let by_separator =
            || (self.table.separator == Some(b',') && texts[doubts.1].contains('.')).then_some(Decimal::Point);
        let decimal = || match odd_row {
            Some(_) => self.settings.decimal,
            None => evidence.decimal().or(self.table_decimal).or_else(by_separator),
        };
        Numbers {
            values: if doubts.0 > 0 && decimal() != self.table_decimal { parse(decimal()).0 } else { values },
            odd_row,
        }
    }

    /// Times that were read as the file was gathered.
    pub fn plain_times(&self, column: usize, mut wall: Vec<WallTime>) -> Times {
        let mark = Mark::of(true, zone_in(&self.table.headers[column]));
        let mut marks = vec![mark; wall.len()];
        for (time, mark) in wall.iter_mut().zip(&mut marks).filter(|(time, _)| **time == NO_TIME) {
            *time = WallTime(0);
            *mark = Mark::Missing;
        }
        Times { wall, marks, expected: "" }
    }

    /// The error is the row that shows why the order of day and month is in doubt.
    pub fn times(&self, column: usize, texts: &[&str], clocks: Option<&[&str]>) -> Result<Times, usize> {
        let count = count_of(texts);
        let order = if count.is_some() { None } else { self.date_order(texts)? };
        let header = &self.table.headers[column];
        let header_offset = zone_in(header);
        let parse = |row: usize, last: &mut LastDate| -> Option<(WallTime, Mark)> {
            let mut stamp = match count {
                None => times::stamp_after(texts[row], last)?,
                // Exchanges have changed their unit midway, and recent times tell theirs by their size alone.
                Some(Counted::Recent) => Count::of(texts[row])?.stamp(texts[row])?,
                Some(Counted::Alike(count)) => count.stamp(texts[row])?,
            };
            if let Some(text) =
                clocks.map(|clocks| clocks[row]).filter(|text| !text.is_empty() && stamp.clock.unwrap_or(0) == 0)
            {
                let (clock, offset) = times::clock(text)?;
                stamp = Stamp { clock: Some(clock), offset: offset.or(stamp.offset), ..stamp };
            }
            Some((
                stamp.wall(order.unwrap_or(DateOrder::Dmy))?,
                Mark::of(stamp.clock.is_some(), stamp.offset.or(header_offset)),
            ))
        };
        let failed = |row: usize| (WallTime(0), if is_missing(texts[row]) { Mark::Missing } else { Mark::Bad });
        let rows = (0..texts.len()).into_par_iter().with_min_len(BLOCK);
        let (wall, marks) = rows.map_with(None, |last, row| parse(row, last).unwrap_or_else(|| failed(row))).unzip();
        let expected = match order {
            None => "",
            Some(DateOrder::Dmy) => " with the day first",
            Some(DateOrder::Mdy) => " with the month first",
            Some(DateOrder::Ymd) => " with the year first",
        };
        Ok(Times { wall, marks, expected })
    }

    /// `None` where the column has no date whose order matters.
    fn date_order(&self, texts: &[&str]) -> Result<Option<DateOrder>, usize> {
        let open = |text: &str| times::stamp(text).filter(|stamp| matches!(stamp.date, Date::Open { .. }));
        // Dates that start with their year are passed over without parsing them.
        let is_iso = |text: &str| matches!(text.as_bytes(), [b'1' | b'2', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..]);
        let stamps = || {
            texts
                .iter()
                .enumerate()
                .filter(|(_, text)| !is_iso(text))
                .filter_map(|(row, text)| Some((row, open(text)?)))
        };
        let Some(first) =
            texts.par_iter().with_min_len(BLOCK).filter(|text| !is_iso(text)).find_map_first(|text| open(text))
        else {
            return Ok(None);
        };
        // One setting may serve two files, so a file that plainly has the other order keeps its own.
        let is_refuted = |order: &DateOrder| {
            stamps().take(100_000).filter(|(_, stamp)| stamp.wall(*order).is_none()).nth(1).is_some()
        };
        let stated = self.settings.date_order;
        let is_ordered = |order: DateOrder| {
            let days = || texts.iter().filter_map(|text| times::stamp(text)?.wall(order)).map(WallTime::day);
            days().is_sorted() || days().is_sorted_by(|a, b| a >= b)
        };
        // `24-03-15` is a fine date with its day first too, but read so, the rows are scattered over thirty years.
        let or_year_first = |order: DateOrder| {
            let is_possible = stamps().all(|(_, stamp)| stamp.wall(DateOrder::Ymd).is_some());
            if is_possible && texts.len() >= 6 && is_ordered(DateOrder::Ymd) && !is_ordered(order) {
                DateOrder::Ymd
            } else {
                order
            }
        };
        let shown = || by_values(stamps().map(|(_, stamp)| stamp)).map(or_year_first);
        if let Some(order) = stated.filter(|order| !is_refuted(order)).or_else(shown).or(stated) {
            return Ok(Some(order));
        }
        let differs = |stamp: &Stamp| stamp.wall(DateOrder::Dmy) != stamp.wall(DateOrder::Mdy);
        let Some((doubtful, _)) = stamps().find(|(_, stamp)| differs(stamp)) else { return Ok(Some(DateOrder::Dmy)) };
        let is_dotted = matches!(first.date, Date::Open { is_dotted: true, .. });
        (self.order_of_other_columns())
            .or(self.profile.and_then(|profile| profile.date_order))
            .or_else(|| only(is_ordered))
            .or(is_dotted.then_some(DateOrder::Dmy))
            .map(Some)
            .ok_or(doubtful)
    }

    /// A settlement date with a day past the 12th, or an ISO date in the same row, shows the order for all columns.
    fn order_of_other_columns(&self) -> Option<DateOrder> {
        let rows = || {
            self.table
                .rows
                .iter()
                .take(5000)
                .map(|row| row.filled().filter(|cell| cell.len() >= 6).filter_map(times::stamp))
        };
        by_values(rows().flatten()).or_else(|| {
            rows().find_map(|stamps| {
                let (known, open): (Vec<Stamp>, Vec<Stamp>) =
                    stamps.partition(|stamp| matches!(stamp.date, Date::Known(_)));
                let (known, open) = (known.first()?.wall(DateOrder::Ymd)?, open.first()?);
                only(|order| open.wall(order).is_some_and(|time| (time.0 - known.0).abs() <= 5 * DAY))
            })
        })
    }
}

/// The one of day-first and month-first that holds, if just one does.
fn only(holds: impl Fn(DateOrder) -> bool) -> Option<DateOrder> {
    match (holds(DateOrder::Dmy), holds(DateOrder::Mdy)) {
        (true, false) => Some(DateOrder::Dmy),
        (false, true) => Some(DateOrder::Mdy),
        _ => None,
    }
}

fn by_values(mut stamps: impl Iterator<Item = Stamp>) -> Option<DateOrder> {
    stamps.find_map(|stamp| {
        let is_valid = |order| stamp.wall(order).is_some();
        let starts_with_year =
            matches!(stamp.date, Date::Open { fields, .. } if fields[0] > 31) && is_valid(DateOrder::Ymd);
        only(is_valid).or(starts_with_year.then_some(DateOrder::Ymd))
    })
}

#[derive(Clone, Copy)]
enum Counted {
    Alike(Count),
    Recent,
}

/// How a column of numbers counts time; `None` for a column of written dates.
fn count_of(texts: &[&str]) -> Option<Counted> {
    let stride = texts.len() / 200 + 1;
    let sample = || texts.iter().step_by(stride).chain(texts.last()).filter(|text| !is_missing(text));
    let counts: Vec<(Count, &str)> = sample().filter_map(|text| Some((Count::of(text)?, *text))).collect();
    let most_are = |count: Count| counts.iter().filter(|own| own.0 == count).count() * 2 > counts.len();
    if counts.len() * 2 <= sample().count() {
        return None;
    } else if let Some(count) = [Count::Compact, Count::Serial].into_iter().find(|count| most_are(*count)) {
        return Some(Counted::Alike(count));
    }
    let since_2001 = |(count, text): &(Count, &str)| {
        matches!(count, Count::Epoch(_))
            && count
                .stamp(text)
                .and_then(|stamp| stamp.wall(DateOrder::Ymd))
                .is_some_and(|time| time.day() > RECENT_DAY)
    };
    let finest =
        counts.iter().filter_map(|(count, _)| if let Count::Epoch(step) = count { Some(*step) } else { None }).min()?;
    let is_mixed = counts.iter().any(|(count, _)| *count != Count::Epoch(finest));
    Some(if is_mixed && counts.iter().all(since_2001) { Counted::Recent } else { Counted::Alike(Count::Epoch(finest)) })
}

/// The offset that a header such as `Date(UTC)` or `Time (GMT+8)` states.
fn zone_in(header: &str) -> Option<i32> {
    let upper = header.to_uppercase();
    let from = upper.find("UTC").or(upper.find("GMT"))?;
    let text = upper[from..].split([')', ']', ' ', '_']).next()?;
    Some(text.parse::<Zone>().ok()?.offset_for(WallTime(0)))
}
