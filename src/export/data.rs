//! Writing tables as CSV, JSON and Parquet, in full precision.

use std::{
    borrow::Cow,
    io::{self, Write},
    path::Path,
};

use polars::prelude::{
    Column, DataFrame, Float64Chunked, Int32Chunked, Int64Chunked, IntoColumn, NewChunkedArray, ParquetCompression,
    ParquetWriter, TimeUnit,
};
use rayon::prelude::*;

use super::file::{ExportError, extension};
use crate::{market::WallTime, report::Table};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Csv,
    Json,
    Parquet,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, ExportError> {
        match extension(path).as_str() {
            "csv" | "txt" | "" => Ok(Self::Csv),
            "json" => Ok(Self::Json),
            "parquet" => Ok(Self::Parquet),
            _ => Err(ExportError::Extension(path.into(), ".csv, .json or .parquet")),
        }
    }
}

pub(super) enum Values {
    /// NaN is undefined.
    Numbers(Vec<f64>),
    /// Wall-clock times, and whether they have a clock.
    Times(Vec<WallTime>, bool),
    Texts(Vec<String>),
}

/// Named columns of one length.
pub struct Dataset {
    pub(super) rows: usize,
    pub(super) columns: Vec<(String, Values)>,
}

/// A spreadsheet runs a cell that starts with one of these; the apostrophe keeps it text, and is dropped on import.
fn inert(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@', '\'']) || text.starts_with(['\t', '\r']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// A cell of text, in quotes where it needs them.
fn push_text(text: &str, line: &mut Vec<u8>) {
    let text = inert(text);
    if text.contains([',', '"', '\r', '\n']) {
        line.extend(format!("\"{}\"", text.replace('"', "\"\"")).bytes());
    } else {
        line.extend(text.bytes());
    }
}

pub fn table_csv(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let column = |(column, header): (usize, &String)| {
        // A header that recurs, such as "Ratio", belongs to the column before it.
        let name = match table.headers[..column].last() {
            Some(before) if table.headers.iter().filter(|other| *other == header).count() > 1 => {
                format!("{before}: {header}")
            }
            _ => header.clone(),
        };
        let cells = || table.rows.iter().map(|row| &row[column]);
        if cells().all(|cell| cell.is_figure || cell.text.is_empty()) {
            (name, Values::Numbers(cells().map(|cell| cell.number.map_or(f64::NAN, denoised)).collect()))
        } else {
            (name, Values::Texts(cells().map(|cell| cell.text.clone()).collect()))
        }
    };
    let mut columns: Vec<(String, Values)> = table.headers.iter().enumerate().map(column).collect();
    columns.extend(currency_column(table));
    Dataset { rows: table.rows.len(), columns }.write_csv(out)
}

/// A bare number has lost its currency, so a table with amounts in several gets a column of them.
fn currency_column(table: &Table) -> Option<(String, Values)> {
    let is_mixed = |column: &usize| {
        let mut amounts = table.rows.iter().map(|row| &row[*column]).filter(|cell| cell.number.is_some());
        amounts.next().is_some_and(|first| amounts.any(|cell| cell.currency != first.currency))
    };
    let column = (0..table.headers.len()).find(is_mixed)?;
    let codes = table.rows.iter().map(|row| row[column].currency.map(|code| code.to_string()).unwrap_or_default());
    Some(("Currency".into(), Values::Texts(codes.collect())))
}

impl Dataset {
    pub fn write(self, format: Format, out: &mut (dyn Write + Send)) -> io::Result<()> {
        match format {
            Format::Csv => self.write_csv(out),
            Format::Json => self.write_json(out),
            Format::Parquet => self.write_parquet(out).map_err(io::Error::other),
        }
    }

    /// Has `write_row` append each row's text, on all threads, and writes the rows out in order.
    fn write_rows(
        &self,
        out: &mut dyn Write,
        write_row: impl Fn(usize, &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        const BLOCK: usize = 1 << 11;
        let mut blocks = vec![Vec::new(); 8 * rayon::current_num_threads()];
        for first in (0..self.rows).step_by(BLOCK * blocks.len()) {
            blocks.par_iter_mut().enumerate().try_for_each(|(index, block)| {
                block.clear();
                (first + index * BLOCK..self.rows).take(BLOCK).try_for_each(|row| write_row(row, block))
            })?;
            blocks.iter().try_for_each(|block| out.write_all(block))?;
        }
        Ok(())
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let end_of = |column: usize| if column + 1 < self.columns.len() { b',' } else { b'\n' };
        let mut header = Vec::new();
        for (column, (name, _)) in self.columns.iter().enumerate() {
            push_text(name, &mut header);
            header.push(end_of(column));
        }
        out.write_all(&header)?;
        self.write_rows(out, |row, line| {
            for (column, (_, values)) in self.columns.iter().enumerate() {
                match values {
                    Values::Numbers(numbers) => push_number(numbers[row], line),
                    Values::Times(times, has_clock) => line.extend(times[row].iso(*has_clock).bytes()),
                    Values::Texts(texts) => push_text(&texts[row], line),
                }
                line.push(end_of(column));
            }
            Ok(())
        })
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let keys: Vec<String> = self.columns.iter().map(|(name, _)| format!("\"{name}\":")).collect();
        write!(out, "[")?;
        self.write_rows(out, |row, line| {
            line.extend_from_slice(if row == 0 { b"{" } else { b",\n{" });
            for (column, (_, values)) in self.columns.iter().enumerate() {
                line.extend_from_slice(keys[column].as_bytes());
                match values {
                    Values::Numbers(numbers) => serde_json::to_writer(&mut *line, &numbers[row]),
                    Values::Times(times, has_clock) => serde_json::to_writer(&mut *line, &times[row].iso(*has_clock)),
                    Values::Texts(texts) => serde_json::to_writer(&mut *line, &texts[row]),
                }?;
                line.push(if column + 1 < self.columns.len() { b',' } else { b'}' });
            }
            Ok(())
        })?;
        writeln!(out, "]")
    }

    fn write_parquet(self, out: &mut (dyn Write + Send)) -> polars::error::PolarsResult<()> {
        let column = |(name, values): (String, Values)| match values {
            Values::Numbers(numbers) => Float64Chunked::from_iter_options(
                name.into(),
                numbers.into_iter().map(|number| Some(number).filter(|number| !number.is_nan())),
            )
            .into_column(),
            Values::Times(times, true) => {
                Int64Chunked::from_vec(name.into(), times.into_iter().map(|time| time.0).collect())
                    .into_datetime(TimeUnit::Nanoseconds, None)
                    .into_column()
            }
            Values::Times(times, false) => {
                Int32Chunked::from_vec(name.into(), times.into_iter().map(|time| time.day() as i32).collect())
                    .into_date()
                    .into_column()
            }
            Values::Texts(texts) => Column::new(name.into(), texts),
        };
        let mut frame = DataFrame::new(self.rows, self.columns.into_par_iter().map(column).collect())?;
        ParquetWriter::new(out).with_compression(ParquetCompression::Snappy).finish(&mut frame).map(drop)
    }
}

/// The shortest text that reads back as the number; none for NaN.
fn push_number(number: f64, line: &mut Vec<u8>) {
    if !number.is_nan() {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format(number).as_bytes();
        line.extend_from_slice(text.strip_suffix(b".0").unwrap_or(text));
    }
}

/// Twelve digits drop the noise of binary fractions, and below a billion they keep every cent.
fn denoised(number: f64) -> f64 {
    if number.abs() < 1e9 { crate::market::format::rounded(number, 12) } else { number }
}
