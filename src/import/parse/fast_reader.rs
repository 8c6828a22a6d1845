//! The columns of a long text file in which each line is one row, gathered on all threads.
//!
//! Parsing a number also finds its end. That makes this twice as fast as a general reader, which has to split a row
//! before it can parse it. Whatever is less simple is left to the general reader.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{
    cells::{Cells, NO_TIME, Numbers},
    numbers,
    times::{ISO_LENGTH, iso_time},
};
use crate::{
    import::{container::Delimited, row::cleaned, table::Table},
    market::{Decimal, WallTime},
};

pub enum Gathered<'a> {
    Numbers(Vec<f64>),
    /// All were written in the plainest form, or not at all.
    Times(Vec<WallTime>),
    Texts(Vec<&'a str>),
}

/// Where one part of the file puts the cells of one column.
enum Slot<'a, 'text> {
    Numbers(&'a mut [f64]),
    Times(&'a mut [WallTime]),
    Texts(&'a mut [&'text str]),
    Unused,
}

/// The wanted columns by their place. `time` is one of `other`, which is only ever asked for as times.
/// `None` if a row spans lines, has a doubled quote, or is too wide.
pub fn gather<'a>(
    text: &'a Delimited,
    table: &Table,
    cells: &Cells,
    numeric: &[usize],
    other: &[usize],
    time: Option<usize>,
) -> Option<HashMap<usize, Gathered<'a>>> {
    let has_points = cells.table_decimal.map_or(table.separator == Some(b','), |decimal| decimal == Decimal::Point);
    let is_plain = |column: &usize| has_points && table.sample(*column).all(|cell| cell.parse::<f64>().is_ok());
    let plain: Vec<usize> = numeric.iter().copied().filter(is_plain).collect();
    let is_iso = |column: &usize| table.sample(*column).all(|cell| iso_time(cell.as_bytes(), &mut None).is_some());
    let time = time.filter(is_iso);
    let parts = text.parts(table.first_line()).ok()?;
    let rows = parts.iter().map(|(_, lines)| lines).sum();
    let read = |plain: &[usize], time: Option<usize>| {
        let blank = |column: &usize| {
            if plain.contains(column) {
                (*column, Gathered::Numbers(vec![0.0; rows]))
            } else if time == Some(*column) {
                (*column, Gathered::Times(vec![NO_TIME; rows]))
            } else {
                (*column, Gathered::Texts(vec![""; rows]))
            }
        };
        let mut columns: HashMap<usize, Gathered> = numeric.par_iter().chain(other).map(blank).collect();
        let mut unfilled: Vec<Slot> = table.headers.iter().map(|_| Slot::Unused).collect();
        for (column, gathered) in &mut columns {
            unfilled[*column] = match gathered {
                Gathered::Numbers(values) => Slot::Numbers(values),
                Gathered::Times(times) => Slot::Times(times),
                Gathered::Texts(texts) => Slot::Texts(texts),
            };
        }
        let share = |(_, lines): &(_, usize)| unfilled.iter_mut().map(|slot| slot.split_off(*lines)).collect();
        let shares: Vec<Vec<Slot>> = parts.iter().map(share).collect::<Option<_>>()?;
        shares
            .into_par_iter()
            .zip(&parts)
            .try_for_each(|(mut slots, (part, lines))| fill(part, *lines, text.marks(), &mut slots))?;
        Some(columns)
    };
    // One odd cell far down the file is reason to look closer, not to give up.
    read(&plain, time)
        .or_else(|| time.and_then(|_| read(&plain, None)))
        .or_else(|| if plain.is_empty() { None } else { read(&[], None) })
}

impl Slot<'_, '_> {
    fn split_off(&mut self, rows: usize) -> Option<Self> {
        match self {
            Self::Numbers(values) => values.split_off_mut(..rows).map(Self::Numbers),
            Self::Times(times) => times.split_off_mut(..rows).map(Self::Times),
            Self::Texts(texts) => texts.split_off_mut(..rows).map(Self::Texts),
            Self::Unused => Some(Self::Unused),
        }
    }
}

/// A short or blank line has empty cells.
fn fill<'a>(bytes: &'a [u8], lines: usize, [separator, line_end]: [u8; 2], slots: &mut [Slot<'_, 'a>]) -> Option<()> {
    let has_words = slots.iter().any(|slot| matches!(slot, Slot::Texts(_) | Slot::Unused));
    let text = if has_words { str::from_utf8(bytes).ok()? } else { "" };
    let mut at = 0;
    let mut last_date = None;
    for row in 0..lines {
        for slot in slots.iter_mut() {
            at += match slot {
                Slot::Numbers(values) => {
                    let (value, length) = numbers::leading(&bytes[at..]).unwrap_or((f64::NAN, 0));
                    values[row] = Numbers::entry(value);
                    length
                }
                Slot::Times(times) => {
                    match bytes.get(at..at + ISO_LENGTH).and_then(|cell| iso_time(cell, &mut last_date)) {
                        Some(time) => {
                            times[row] = time;
                            ISO_LENGTH
                        }
                        // Unless the cell is empty, what follows is no separator.
                        None => 0,
                    }
                }
                Slot::Texts(texts) => {
                    let (cell, length) = first_cell(&text[at..], separator, line_end)?;
                    texts[row] = cleaned(cell);
                    length
                }
                Slot::Unused => first_cell(&text[at..], separator, line_end)?.1,
            };
            match bytes.get(at) {
                Some(byte) if *byte == separator => at += 1,
                Some(b'\r' | b'\n') | None => {}
                Some(_) => return None,
            }
        }
        while let Some(byte) = bytes.get(at).filter(|byte| **byte != line_end) {
            at += [separator, b'\r'].contains(byte).then_some(1)?;
        }
        at += 1;
    }
    Some(())
}

/// The cell without its quotes, and its length with them.
#[inline(always)]
fn first_cell(text: &str, separator: u8, line_end: u8) -> Option<(&str, usize)> {
    if let Some(quoted) = text.strip_prefix('"') {
        let end = memchr::memchr2(b'"', line_end, quoted.as_bytes()).filter(|end| quoted[*end..].starts_with('"'))?;
        return Some((&quoted[..end], end + 2));
    }
    let end = memchr::memchr3(separator, b'\r', b'\n', text.as_bytes()).unwrap_or(text.len());
    (!text.starts_with(" \"")).then_some((&text[..end], end))
}
