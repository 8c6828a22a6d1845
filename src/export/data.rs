//! Tables for programs, in full precision.

use std::{
    borrow::Cow,
    fmt::Write as _,
    io::{self, Write},
    path::Path,
};

use polars::prelude::{
    Column, DataFrame, Float64Chunked, Int32Chunked, Int64Chunked, IntoColumn, NewChunkedArray, ParquetCompression,
    ParquetWriter, TimeUnit,
};
use rayon::prelude::*;

use super::{ExportError, extension};
use crate::{
    indicators::{Degrees, Periods, rsi},
    market::{Effect, Fill, Marks, Side, Tape, Time, Zone},
    progress::Timings,
    report::Table,
    review::{Opportunity, Outlook, Position, Study},
    signing::Signed,
};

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

pub enum Values {
    /// NaN is undefined.
    Numbers(Vec<f64>),
    /// Wall-clock times, and whether they have a clock.
    Times(Vec<Time>, bool),
    Texts(Vec<String>),
}

/// Named columns of one length.
pub struct Dataset {
    rows: usize,
    columns: Vec<(String, Values)>,
}

/// A spreadsheet runs a cell that starts with one of these; the apostrophe keeps it text, and is dropped on import.
fn inert(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@', '\'']) || text.starts_with(['\t', '\r']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

pub fn table_csv(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(table.headers.iter().map(|header| inert(header).into_owned()))?;
    for row in &table.rows {
        writer.write_record(row.iter().map(|cell| match cell.is_figure {
            true => cell.number.map(|number| denoised(number).to_string()).unwrap_or_default(),
            false => inert(&cell.text).into_owned(),
        }))?;
    }
    writer.flush()
}

impl Dataset {
    /// One row for each reviewed bar.
    pub fn signals(
        study: &Study,
        opportunity: &Opportunity,
        optimum: &[Position],
        periods: Periods,
        timings: &Timings,
    ) -> Self {
        let (series, close, range) = (&study.series, study.close(), study.range.clone());
        let rsi = timings.time("rsi", || rsi(series.close(), periods.rsi));
        let degrees = timings.time("peaks", || Degrees::of(series.close(), periods.look_back));
        let by_bar = |value: &(dyn Fn(usize) -> f64 + Sync)| {
            Values::Numbers((0..close.len()).into_par_iter().with_min_len(1 << 14).map(value).collect())
        };
        let times = Values::Times(
            range.clone().into_par_iter().map(|bar| series.wall(bar)).collect(),
            series.interval().is_intraday(),
        );
        let mut columns = vec![("time".to_string(), times), ("close".into(), Values::Numbers(close.to_vec()))];
        columns.extend(Side::BOTH.map(|side| {
            let held = optimum
                .iter()
                .filter(|position| position.side == side)
                .map(|position| position.open_bar..position.close_bar);
            let held = Marks::from_spans(close.len(), held);
            (format!("optimal_{}", side.key()), by_bar(&|bar| held.has(bar).into()))
        }));
        columns.extend(Side::BOTH.map(|side| {
            let outlook = |bar| match opportunity.activity(side).outlook(bar) {
                Outlook::Undecided => f64::NAN,
                outlook => (outlook == Outlook::Positive).into(),
            };
            (format!("{}_activity", side.key()), by_bar(&outlook))
        }));
        columns.extend(Side::BOTH.map(|side| {
            (format!("{}_potential", side.key()), Values::Numbers(opportunity.activity(side).potential.clone()))
        }));
        let scores = Side::each(|side| {
            let scores = opportunity
                .all_scores(close, side)
                .map(|scores| scores.map_or([f64::NAN; 4], |scores| scores.values()));
            let (timing, capture, reward): (Vec<f64>, Vec<f64>, Vec<f64>) =
                scores.map(|[_, timing, capture, reward]| (timing, capture, reward)).collect();
            [("timing", timing), ("capture", capture), ("reward", reward)]
                .map(|(name, values)| (format!("{}_{name}", side.key()), Values::Numbers(values)))
        });
        columns.extend(scores.into_iter().flatten());
        columns.push(("rsi".into(), Values::Numbers(rsi[range.clone()].to_vec())));
        columns.push(("peak".into(), by_bar(&|bar| degrees.peak_at(range.start + bar))));
        columns.push(("trough".into(), by_bar(&|bar| degrees.trough_at(range.start + bar))));
        Self { rows: close.len(), columns }
    }

    /// The fills as they were understood, in a form that imports again unchanged.
    pub fn fills(fills: &[Fill]) -> Self {
        let texts = |text: fn(&Fill) -> String| Values::Texts(fills.iter().map(text).collect());
        let numbers = |number: fn(&Fill) -> Option<f64>| {
            Values::Numbers(fills.iter().map(|fill| number(fill).unwrap_or(f64::NAN)).collect())
        };
        let columns = [
            ("time", texts(|fill| fill.time.iso(fill.has_clock))),
            ("symbol", texts(|fill| fill.symbol.to_string())),
            ("side", texts(|fill| fill.side.action().into())),
            ("quantity", numbers(|fill| Some(fill.quantity))),
            ("price", numbers(|fill| fill.price)),
            ("fee", numbers(|fill| fill.fee)),
            ("account", texts(|fill| fill.account.to_string())),
            ("multiplier", numbers(|fill| Some(fill.multiplier))),
            (
                "effect",
                texts(|fill| {
                    fill.effect.map_or("", |effect| if effect == Effect::Open { "open" } else { "close" }).into()
                }),
            ),
            ("zone", texts(|fill| fill.offset.map(|offset| Zone::Fixed(offset).to_string()).unwrap_or_default())),
        ];
        Self { rows: fills.len(), columns: columns.into_iter().map(|(name, values)| (name.into(), values)).collect() }
    }

    /// Each trade with each rule's sign. Its `side` is the best that is known, so the file opens as prices with their order flow.
    pub fn signed(tapes: &[Signed]) -> Self {
        let rows = || tapes.iter().flat_map(|own| (0..own.tape.times.len()).map(move |row| (own, row)));
        let numbers = |column: fn(&Tape) -> &Vec<f64>| {
            Values::Numbers(rows().map(|(own, row)| column(&own.tape).get(row).copied().unwrap_or(f64::NAN)).collect())
        };
        let word = |(own, row): (&Signed, usize)| ["sell", "", "buy"][(own.best_side(row) + 1) as usize].into();
        let mut columns: Vec<(String, Values)> = vec![
            (
                "time".into(),
                Values::Times(rows().map(|(own, row)| own.tape.zone.wall(own.tape.times[row])).collect(), true),
            ),
            ("symbol".into(), Values::Texts(rows().map(|(own, _)| own.tape.name.clone()).collect())),
            ("price".into(), numbers(|tape| &tape.price)),
            ("size".into(), numbers(|tape| &tape.size)),
            ("bid".into(), numbers(|tape| &tape.quotes.bid)),
            ("ask".into(), numbers(|tape| &tape.quotes.ask)),
            ("side".into(), Values::Texts(rows().map(word).collect())),
        ];
        for rule in tapes.iter().take(1).flat_map(|own| own.signs.keys()) {
            let signs = rows().map(|(own, row)| f64::from(own.signs[rule][row]));
            columns.push((format!("by_{}", rule.key().replace('-', "_")), Values::Numbers(signs.collect())));
        }
        Self { rows: rows().count(), columns }
    }

    pub fn write(self, format: Format, out: &mut (dyn Write + Send)) -> io::Result<()> {
        match format {
            Format::Csv => self.write_csv(out),
            Format::Json => self.write_json(out),
            Format::Parquet => self.write_parquet(out).map_err(io::Error::other),
        }
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        const BLOCK: usize = 1 << 12;
        let block = |start: usize| -> io::Result<Vec<u8>> {
            let (mut writer, mut cell) = (csv::Writer::from_writer(Vec::new()), String::new());
            if start == 0 {
                writer.write_record(self.columns.iter().map(|(name, _)| name))?;
            }
            for row in start..self.rows.min(start + BLOCK) {
                for (_, values) in &self.columns {
                    cell.clear();
                    match values {
                        Values::Numbers(numbers) if numbers[row].is_nan() => {}
                        Values::Numbers(numbers) => write!(cell, "{}", numbers[row]).map_err(io::Error::other)?,
                        Values::Times(times, has_clock) => cell += &times[row].iso(*has_clock),
                        Values::Texts(texts) => cell += &inert(&texts[row]),
                    }
                    writer.write_field(&cell)?;
                }
                writer.write_record(None::<&[u8]>)?;
            }
            writer.into_inner().map_err(io::Error::other)
        };
        let starts: Vec<usize> = (0..self.rows.max(1)).step_by(BLOCK).collect();
        starts.chunks(32).try_for_each(|starts| {
            let blocks: Vec<Vec<u8>> = starts.par_iter().map(|start| block(*start)).collect::<io::Result<_>>()?;
            blocks.iter().try_for_each(|block| out.write_all(block))
        })
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let record = |row: usize| {
            let value = |values: &Values| match values {
                Values::Numbers(numbers) => serde_json::Value::from(numbers[row]),
                Values::Times(times, has_clock) => times[row].iso(*has_clock).into(),
                Values::Texts(texts) => texts[row].clone().into(),
            };
            self.columns.iter().map(|(name, values)| (name.clone(), value(values))).collect::<serde_json::Map<_, _>>()
        };
        serde::Serializer::collect_seq(&mut serde_json::Serializer::new(&mut *out), (0..self.rows).map(record))?;
        writeln!(out)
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

/// Twelve digits drop the noise of binary fractions, and below a billion they keep every cent.
fn denoised(number: f64) -> f64 {
    if number.abs() < 1e9 { crate::market::format::rounded(number, 12) } else { number }
}
