//! Whole columns of a table, whether it is held row by row or is too long for that.

use std::{cell::RefCell, collections::HashMap};

use polars::prelude::{Column, DataType};

use super::{
    cells::{Cells, Mark, Numbers, Times},
    fast_reader::{self, Gathered},
    times,
};
use crate::import::{
    Fault, ImportError,
    container::{Rest, wall_times},
    row::{Row, cleaned},
    table::Table,
};

pub struct Columns<'a> {
    pub table: &'a Table,
    cells: &'a Cells<'a>,
    source: Source<'a>,
}

enum Source<'a> {
    Table,
    Parquet(&'a [Column]),
    /// Numbers are taken out when they are asked for, so that they are never copied.
    Gathered(RefCell<HashMap<usize, Gathered<'a>>>),
    /// All rows of a long text file that could not be gathered.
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
        Self::load_with_time(table, cells, numeric, other, None)
    }

    /// The same, sooner, where one of `other` will be asked for only once, as times with no clock beside them.
    pub fn load_with_time(
        table: &'a Table,
        cells: &'a Cells<'a>,
        numeric: &[usize],
        other: &[usize],
        time: Option<usize>,
    ) -> Result<Self, ImportError> {
        let source = match &table.rest {
            None => Source::Table,
            Some(Rest::Parquet(parquet)) => Source::Parquet(parquet.0.columns()),
            Some(Rest::Text(text)) => match fast_reader::gather(text, table, cells, numeric, other, time) {
                Some(columns) => Source::Gathered(columns.into()),
                None => {
                    let mut rows = text.all_rows()?;
                    rows.retain(|row| row.line >= table.first_line());
                    Source::Rows(rows)
                }
            },
        };
        let columns = Self { table, cells, source };
        columns.rows().iter().try_for_each(|row| table.check_quoting(row))?;
        Ok(columns)
    }

    fn rows(&self) -> &[Row] {
        if let Source::Rows(rows) = &self.source { rows } else { &self.table.rows }
    }

    fn typed(&self, column: usize) -> Option<&Column> {
        if let Source::Parquet(columns) = self.source { columns.get(column) } else { None }
    }

    /// Runs `work` on a column's cells as text.
    pub fn with_texts<T>(&self, column: usize, work: impl FnOnce(&[&str]) -> T) -> Result<T, ImportError> {
        if let Source::Gathered(columns) = &self.source
            && let Gathered::Texts(texts) = &columns.borrow()[&column]
        {
            return Ok(work(texts));
        }
        let Some(typed) = self.typed(column) else {
            return Ok(work(&self.rows().iter().map(|row| row.cell(column)).collect::<Vec<_>>()));
        };
        let text = typed.cast(&DataType::String).map_err(Fault::damaged("table"))?;
        let cells = text.str().map_err(Fault::damaged("table"))?.iter();
        Ok(work(&cells.map(|cell| cell.map_or("", cleaned)).collect::<Vec<_>>()))
    }

    pub fn numbers(&self, column: usize) -> Result<Numbers, ImportError> {
        if let Source::Gathered(columns) = &self.source
            && let Some(Gathered::Numbers(values)) = columns.borrow_mut().get_mut(&column)
        {
            return Ok(Numbers { values: std::mem::take(values), odd_row: None });
        }
        let Some(typed) = self.typed(column).filter(|typed| typed.dtype().is_primitive_numeric()) else {
            return self.with_texts(column, |texts| self.cells.numbers(texts));
        };
        let floats = typed.cast(&DataType::Float64).map_err(Fault::damaged("table"))?;
        let mut values = Vec::with_capacity(typed.len());
        for chunk in floats.f64().map_err(Fault::damaged("table"))?.downcast_iter() {
            values.extend(chunk.iter().map(|value| value.map_or(f64::NAN, |value| Numbers::entry(*value))));
        }
        Ok(Numbers { values, odd_row: None })
    }

    pub fn times(&self, column: usize, clock: Option<usize>) -> Result<Times, ImportError> {
        if let Source::Gathered(columns) = &self.source
            && let Some(Gathered::Times(times)) = columns.borrow_mut().get_mut(&column)
        {
            return Ok(self.cells.plain_times(column, std::mem::take(times)));
        }
        if let Some((typed, times)) = self.typed(column).and_then(|typed| Some((typed, wall_times(typed)?))) {
            let has_clock = *typed.dtype() != DataType::Date;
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

    /// Slow for a gathered column of numbers, so it is for messages.
    pub fn text(&self, row: usize, column: usize) -> String {
        match (&self.source, &self.table.rest) {
            (Source::Parquet(columns), _) => {
                let value = columns[column].get(row).ok().filter(|value| !value.is_null());
                value.map(|value| cleaned(&value.str_value()).into()).unwrap_or_default()
            }
            (Source::Gathered(columns), Some(Rest::Text(text))) => match columns.borrow().get(&column) {
                Some(Gathered::Texts(texts)) => texts[row].into(),
                _ => text.row_on(self.line(row)).map(|row| row.cell(column).into()).unwrap_or_default(),
            },
            _ => self.rows()[row].cell(column).into(),
        }
    }

    pub fn line(&self, row: usize) -> usize {
        match self.source {
            Source::Gathered(_) => self.table.first_line() + row,
            Source::Parquet(_) => row + 2,
            _ => self.rows()[row].line,
        }
    }

    pub fn error(&self, row: usize, column: usize, fault: Fault) -> ImportError {
        let text = self.text(row, column);
        let fault = match fault {
            Fault::NotATime(_) if times::is_past_limits(&text) => Fault::PastLimit("the years 1850 to 2140"),
            other => other,
        };
        let cell = (self.table.name_of(column), text);
        ImportError { cell: Some(Box::new(cell)), ..ImportError::on_line(self.line(row), fault) }
    }
}

fn add_clocks(dates: &mut Times, clocks: &[&str]) {
    for ((wall, mark), text) in dates.wall.iter_mut().zip(&mut dates.marks).zip(clocks) {
        match times::clock(text) {
            _ if !mark.is_time() => {}
            Some((clock, offset)) => {
                *wall = wall.plus(clock);
                *mark = Mark::of(true, offset);
            }
            None => *mark = Mark::Bad,
        }
    }
}
