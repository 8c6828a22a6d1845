//! The columns of a long text file, gathered from slabs of its rows.
//!
//! Touching fresh memory costs more than parsing. So whatever a slab shows plainly is parsed at once, and polars reuses
//! the slab's memory for the next.

use polars::prelude::{Column, DataType, PolarsResult};
use rayon::prelude::*;

use super::{
    cells::{Cells, Times},
    container::{Delimited, guarded},
    table::{Table, cleaned},
};
use crate::market::Decimal;

pub enum Gathered {
    Numbers(Vec<f64>),
    Times(Times),
    /// Left to be parsed as a whole column.
    Raw(Column),
}

/// `None` where polars does not take the file.
pub fn gather(
    text: &Delimited,
    table: &Table,
    cells: &Cells,
    numeric: &[usize],
    other: &[usize],
    lone_time: Option<usize>,
) -> Option<Vec<(usize, Gathered)>> {
    let has_points = cells.table_decimal.map_or(table.separator == Some(b','), |decimal| decimal == Decimal::Point);
    let is_plain = |column: usize| has_points && table.sample(column).all(|cell| cell.parse::<f64>().is_ok());
    let lone_time = lone_time.filter(|at| cells.plain_times(*at, &table.sample(*at).collect::<Vec<_>>()).is_some());
    let read = |parses: bool| {
        let rows = if parses { text.line_count() } else { 0 };
        let start = |column: usize| match column {
            _ if parses && numeric.contains(&column) && is_plain(column) => Gathered::Numbers(Vec::with_capacity(rows)),
            _ if parses && lone_time == Some(column) => {
                Gathered::Times(Times { wall: Vec::with_capacity(rows), marks: Vec::with_capacity(rows), expected: "" })
            }
            _ => Gathered::Raw(Column::new_empty("".into(), &DataType::String)),
        };
        let mut columns: Vec<(usize, Gathered)> = numeric.iter().chain(other).map(|at| (*at, start(*at))).collect();
        let mut kinds = vec![DataType::String; table.headers.len()];
        for (at, _) in columns.iter().filter(|(_, gathered)| matches!(gathered, Gathered::Numbers(_))) {
            kinds[*at] = DataType::Float64;
        }
        for slab in text.slabs(table.first_line(), &kinds) {
            let slab = slab.ok()?;
            columns.par_iter_mut().try_for_each(|(at, gathered)| gathered.append(&slab.columns()[*at], *at, cells))?;
        }
        Some(columns)
    };
    let attempt = |parses| guarded("text file", || Ok(read(parses))).ok().flatten();
    // One odd cell or row far down the file is reason to look closer, not to give up.
    attempt(true).or_else(|| attempt(false))
}

impl Gathered {
    fn append(&mut self, slab: &Column, at: usize, cells: &Cells) -> Option<()> {
        match self {
            Self::Numbers(values) => floats(slab, values).ok(),
            Self::Raw(column) => column.append(slab).map(drop).ok(),
            Self::Times(times) => {
                let Times { wall, marks, .. } = cells.plain_times(at, &texts(slab).ok()?)?;
                times.wall.extend(wall);
                times.marks.extend(marks);
                Some(())
            }
        }
    }
}

pub fn texts(column: &Column) -> PolarsResult<Vec<&str>> {
    let chunks: Vec<_> = column.str()?.downcast_iter().collect();
    let mut texts = vec![""; column.len()];
    let mut rest = texts.as_mut_slice();
    let parts: Vec<_> = chunks.iter().filter_map(|chunk| rest.split_off_mut(..chunk.len())).collect();
    parts.into_par_iter().zip(chunks).for_each(|(texts, chunk)| {
        texts.iter_mut().zip(chunk.iter()).for_each(|(text, cell)| *text = cell.map_or("", cleaned));
    });
    Ok(texts)
}

/// Appends a column's values in the form of [`super::cells::Numbers`].
pub fn floats(column: &Column, values: &mut Vec<f64>) -> PolarsResult<()> {
    for chunk in column.cast(&DataType::Float64)?.f64()?.downcast_iter() {
        let start = values.len();
        // −∞ would read as a doubtful mark; like any number too large to add up, it is simply no price.
        values.extend(chunk.values().iter().map(|value| if value.abs() >= 1e100 { f64::INFINITY } else { *value }));
        let validity = chunk.validity().filter(|validity| validity.unset_bits() > 0).into_iter().flatten();
        values[start..]
            .iter_mut()
            .zip(validity)
            .filter(|(_, is_valid)| !is_valid)
            .for_each(|(value, _)| *value = f64::NAN);
    }
    Ok(())
}
