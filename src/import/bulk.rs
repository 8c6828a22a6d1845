//! Whole columns of a table, whether it is held row by row or its rest is left to polars.

use polars::prelude::{Column, DataType, PolarsResult};
use rayon::prelude::*;

use super::{
    Fault, ImportError,
    cells::{Cells, Mark, Numbers, Times},
    container::{Rest, guarded, wall_times},
    table::{Row, Table, cleaned},
};
use crate::market::Decimal;

pub struct Columns<'a> {
    pub table: &'a Table,
    cells: &'a Cells<'a>,
    source: Source,
}

enum Source {
    Table,
    /// By their place in the table.
    Polars(Vec<(usize, Column)>),
    /// All rows of a long file that polars would not take.
    Rows(Vec<Row>),
}

impl<'a> Columns<'a> {
    /// `numeric` and `other` are the columns that will be asked for.
    pub fn load(
        table: &'a Table,
        cells: &'a Cells<'a>,
        numeric: &[usize],
        other: &[usize],
    ) -> Result<Self, ImportError> {
        let all = || numeric.iter().chain(other).copied();
        let source = match &table.rest {
            None => Source::Table,
            Some(Rest::Parquet(parquet)) => {
                Source::Polars(all().map(|at| (at, parquet.0.columns()[at].clone())).collect())
            }
            Some(Rest::Text(text)) => {
                let has_points =
                    cells.table_decimal.map_or(table.separator == Some(b','), |decimal| decimal == Decimal::Point);
                let is_plain =
                    |column: &usize| has_points && table.sample(*column).all(|cell| cell.parse::<f64>().is_ok());
                let typed: Vec<usize> = numeric.iter().copied().filter(is_plain).collect();
                let read = |typed: &[usize]| {
                    let kind = |column| if typed.contains(&column) { DataType::Float64 } else { DataType::String };
                    let wanted: Vec<(usize, DataType)> = all().map(|column| (column, kind(column))).collect();
                    guarded("text file", || Ok(text.columns(first_line(table), table.headers.len(), &wanted).ok()))
                        .ok()
                        .flatten()
                };
                // One odd cell or row far down the file is reason to look closer, not to give up.
                match read(&typed).or_else(|| (!typed.is_empty()).then(|| read(&[]))?) {
                    Some(columns) => Source::Polars(all().zip(columns).collect()),
                    None => {
                        let mut rows = text.rows(usize::MAX)?;
                        rows.retain(|row| row.line >= first_line(table));
                        Source::Rows(rows)
                    }
                }
            }
        };
        let columns = Self { table, cells, source };
        columns.rows().iter().try_for_each(|row| table.check_quoting(row))?;
        Ok(columns)
    }

    fn rows(&self) -> &[Row] {
        if let Source::Rows(rows) = &self.source { rows } else { &self.table.rows }
    }

    fn loaded(&self, column: usize) -> Option<&Column> {
        let Source::Polars(columns) = &self.source else { return None };
        columns.iter().find(|(at, _)| *at == column).map(|(_, column)| column)
    }

    /// Runs `work` on a column's cells as text.
    pub fn with_texts<T>(&self, column: usize, work: impl FnOnce(&[&str]) -> T) -> Result<T, ImportError> {
        let Some(loaded) = self.loaded(column) else {
            return Ok(work(&self.rows().iter().map(|row| row.cell(column)).collect::<Vec<_>>()));
        };
        let text = loaded.cast(&DataType::String).map_err(Fault::damaged("table"))?;
        let chunks: Vec<_> = text.str().map_err(Fault::damaged("table"))?.downcast_iter().collect();
        let mut texts = vec![""; text.len()];
        parts(&mut texts, chunks.iter().map(|chunk| chunk.len())).into_par_iter().zip(chunks).for_each(
            |(texts, chunk)| {
                texts.iter_mut().zip(chunk.iter()).for_each(|(text, cell)| *text = cell.map_or("", cleaned));
            },
        );
        Ok(work(&texts))
    }

    pub fn numbers(&self, column: usize) -> Result<Numbers, ImportError> {
        match self.loaded(column).filter(|loaded| loaded.dtype().is_primitive_numeric()) {
            Some(loaded) => Ok(Numbers { values: floats(loaded).map_err(Fault::damaged("table"))?, odd_row: None }),
            None => self.with_texts(column, |texts| self.cells.numbers(texts)),
        }
    }

    pub fn times(&self, column: usize, clock: Option<usize>) -> Result<Times, ImportError> {
        if let Some((loaded, times)) = self.loaded(column).and_then(|loaded| Some((loaded, wall_times(loaded)?))) {
            let has_clock = *loaded.dtype() != DataType::Date;
            let marked = |time: Option<_>| {
                time.map_or((<_>::default(), Mark::Missing), |(wall, offset)| (wall, Mark::of(has_clock, offset)))
            };
            let (wall, marks) = times.into_iter().map(marked).unzip();
            let mut times = Times { wall, marks, expected: "" };
            if let Some(clock) = clock.filter(|_| !has_clock) {
                self.with_texts(clock, |clocks| add_clocks(&mut times, clocks))?;
            }
            return Ok(times);
        }
        let parsed = self.with_texts(column, |texts| match clock {
            Some(clock) => self.with_texts(clock, |clocks| self.cells.times(column, texts, Some(clocks))),
            None => Ok(self.cells.times(column, texts, None)),
        })??;
        parsed.map_err(|row| self.error(row, column, Fault::DateOrder))
    }

    pub fn text(&self, row: usize, column: usize) -> String {
        match self.loaded(column) {
            Some(loaded) => loaded
                .get(row)
                .ok()
                .filter(|value| !value.is_null())
                .map(|value| cleaned(&value.str_value()).into())
                .unwrap_or_default(),
            None => self.rows()[row].cell(column).into(),
        }
    }

    pub fn line(&self, row: usize) -> usize {
        match (&self.source, &self.table.rest) {
            (Source::Polars(_), Some(Rest::Text(text))) => text.line_of(first_line(self.table), row),
            (Source::Polars(_), _) => row + 2,
            _ => self.rows()[row].line,
        }
    }

    pub fn error(&self, row: usize, column: usize, fault: Fault) -> ImportError {
        let cell = (self.table.name_of(column), self.text(row, column));
        ImportError { cell: Some(Box::new(cell)), ..ImportError::on_line(self.line(row), fault) }
    }
}

fn first_line(table: &Table) -> usize {
    table.rows.first().map_or(1, |row| row.line)
}

fn add_clocks(times: &mut Times, clocks: &[&str]) {
    for ((wall, mark), text) in
        times.wall.iter_mut().zip(&mut times.marks).zip(clocks).filter(|((_, mark), _)| mark.is_time())
    {
        (*wall, *mark) = super::times::clock(text)
            .map_or((*wall, Mark::Bad), |(clock, offset)| (wall.plus(clock), Mark::of(true, offset)));
    }
}

fn parts<T>(mut whole: &mut [T], lengths: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.filter_map(|length| whole.split_off_mut(..length)).collect()
}

fn floats(column: &Column) -> PolarsResult<Vec<f64>> {
    let floats = column.cast(&DataType::Float64)?;
    let chunks: Vec<_> = floats.f64()?.downcast_iter().collect();
    let mut values = vec![0.0; floats.len()];
    parts(&mut values, chunks.iter().map(|chunk| chunk.len())).into_par_iter().zip(chunks).for_each(
        |(values, chunk)| {
            // −∞ would read as a doubtful mark; like +∞, it is simply no price.
            let finite = |value: f64| if value == f64::NEG_INFINITY { f64::INFINITY } else { value };
            values.iter_mut().zip(chunk.values().iter()).for_each(|(value, read)| *value = finite(*read));
            if let Some(validity) = chunk.validity().filter(|validity| validity.unset_bits() > 0) {
                values
                    .iter_mut()
                    .zip(validity)
                    .filter(|(_, is_valid)| !is_valid)
                    .for_each(|(value, _)| *value = f64::NAN);
            }
        },
    );
    Ok(values)
}
