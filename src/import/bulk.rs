//! Whole columns of a table, whether it is held row by row or its rest is left to polars.

use std::{cell::RefCell, collections::HashMap};

use polars::prelude::{Column, DataType};

use super::{
    Fault, ImportError,
    cells::{Cells, Mark, Numbers, Times},
    container::{Rest, wall_times},
    gathering::{self, Gathered, floats, texts},
    table::{Row, Table, cleaned},
};

pub struct Columns<'a> {
    pub table: &'a Table,
    cells: &'a Cells<'a>,
    source: Source,
    /// Those that were parsed as they were read. Each is handed over once, so that it is never copied.
    parsed: RefCell<HashMap<usize, Gathered>>,
}

enum Source {
    Table,
    /// By their place in the table.
    Polars(HashMap<usize, Column>),
    /// All rows of a long file that polars would not take.
    Rows(Vec<Row>),
}

impl<'a> Columns<'a> {
    /// `numeric` and `other` are the columns that will be asked for. `lone_time` is the one of `other` that holds
    /// whole times, with no column of clocks to add.
    pub fn load(
        table: &'a Table,
        cells: &'a Cells<'a>,
        numeric: &[usize],
        other: &[usize],
        lone_time: Option<usize>,
    ) -> Result<Self, ImportError> {
        let all = || numeric.iter().chain(other).copied();
        let mut parsed = HashMap::new();
        let source = match &table.rest {
            None => Source::Table,
            Some(Rest::Parquet(parquet)) => {
                Source::Polars(all().map(|at| (at, parquet.0.columns()[at].clone())).collect())
            }
            Some(Rest::Text(text)) => match gathering::gather(text, table, cells, numeric, other, lone_time) {
                Some(columns) => {
                    let mut raw = HashMap::new();
                    for (at, gathered) in columns {
                        match gathered {
                            Gathered::Raw(column) => drop(raw.insert(at, column)),
                            _ => drop(parsed.insert(at, gathered)),
                        }
                    }
                    Source::Polars(raw)
                }
                None => {
                    let mut rows = text.rows(usize::MAX)?;
                    rows.retain(|row| row.line >= table.first_line());
                    Source::Rows(rows)
                }
            },
        };
        let columns = Self { table, cells, source, parsed: parsed.into() };
        columns.rows().iter().try_for_each(|row| table.check_quoting(row))?;
        Ok(columns)
    }

    fn rows(&self) -> &[Row] {
        if let Source::Rows(rows) = &self.source { rows } else { &self.table.rows }
    }

    fn loaded(&self, column: usize) -> Option<&Column> {
        let Source::Polars(columns) = &self.source else { return None };
        columns.get(&column)
    }

    /// Runs `work` on a column's cells as text.
    pub fn with_texts<T>(&self, column: usize, work: impl FnOnce(&[&str]) -> T) -> Result<T, ImportError> {
        let Some(loaded) = self.loaded(column) else {
            return Ok(work(&self.rows().iter().map(|row| row.cell(column)).collect::<Vec<_>>()));
        };
        let text = loaded.cast(&DataType::String).map_err(Fault::damaged("table"))?;
        Ok(work(&texts(&text).map_err(Fault::damaged("table"))?))
    }

    pub fn numbers(&self, column: usize) -> Result<Numbers, ImportError> {
        if let Some(Gathered::Numbers(values)) = self.parsed.borrow_mut().remove(&column) {
            return Ok(Numbers { values, odd_row: None });
        }
        let Some(loaded) = self.loaded(column).filter(|loaded| loaded.dtype().is_primitive_numeric()) else {
            return self.with_texts(column, |texts| self.cells.numbers(texts));
        };
        let mut values = Vec::with_capacity(loaded.len());
        floats(loaded, &mut values).map_err(Fault::damaged("table"))?;
        Ok(Numbers { values, odd_row: None })
    }

    pub fn times(&self, column: usize, clock: Option<usize>) -> Result<Times, ImportError> {
        if let Some(Gathered::Times(times)) = self.parsed.borrow_mut().remove(&column) {
            return Ok(times);
        }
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

    /// Slow for a column that was parsed as it was read, so it is for messages.
    pub fn text(&self, row: usize, column: usize) -> String {
        match (self.loaded(column), &self.source, &self.table.rest) {
            (Some(loaded), ..) => loaded
                .get(row)
                .ok()
                .filter(|value| !value.is_null())
                .map(|value| cleaned(&value.str_value()).into())
                .unwrap_or_default(),
            (None, Source::Polars(_), Some(Rest::Text(text))) => {
                text.row_on(self.line(row)).map(|row| row.cell(column).into()).unwrap_or_default()
            }
            _ => self.rows()[row].cell(column).into(),
        }
    }

    pub fn line(&self, row: usize) -> usize {
        match (&self.source, &self.table.rest) {
            (Source::Polars(_), Some(Rest::Text(text))) => text.line_of(self.table.first_line(), row),
            (Source::Polars(_), _) => row + 2,
            _ => self.rows()[row].line,
        }
    }

    pub fn error(&self, row: usize, column: usize, fault: Fault) -> ImportError {
        let cell = (self.table.name_of(column), self.text(row, column));
        ImportError { cell: Some(Box::new(cell)), ..ImportError::on_line(self.line(row), fault) }
    }
}

fn add_clocks(times: &mut Times, clocks: &[&str]) {
    for ((wall, mark), text) in
        times.wall.iter_mut().zip(&mut times.marks).zip(clocks).filter(|((_, mark), _)| mark.is_time())
    {
        (*wall, *mark) = super::times::clock(text)
            .map_or((*wall, Mark::Bad), |(clock, offset)| (wall.plus(clock), Mark::of(true, offset)));
    }
}
