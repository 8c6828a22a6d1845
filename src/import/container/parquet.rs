use std::io::Cursor;

use polars::prelude::*;

use super::{
    Rest, Sheet,
    limits::{MOST_COLUMNS, MOST_ROWS, TOO_LONG, TOO_WIDE},
    typed_number,
};
use crate::{
    import::{Fault, table::Row},
    market::{DAY, Time, Zone},
};

const HEAD_ROWS: usize = 500;

pub struct Parquet(pub DataFrame);

type WallTime = (Time, Option<i32>);

pub fn sheet(bytes: Vec<u8>) -> Result<Sheet, Fault> {
    let damaged = Fault::damaged("Parquet file");
    let mut reader = ParquetReader::new(Cursor::new(bytes));
    if reader.num_rows().map_err(&damaged)? > MOST_ROWS {
        return Err(TOO_LONG);
    } else if reader.schema().map_err(&damaged)?.len() > MOST_COLUMNS {
        return Err(TOO_WIDE);
    }
    let parquet = Parquet(reader.finish().map_err(&damaged)?);
    let rows = parquet.rows(HEAD_ROWS)?;
    let rest = (parquet.0.height() > HEAD_ROWS).then_some(Rest::Parquet(parquet));
    Ok(Sheet { rest, ..Sheet::of("", rows) })
}

/// Each value of a date or datetime column on its own wall clock, with its offset where the column has a zone.
pub fn wall_times(column: &Column) -> Option<Vec<Option<WallTime>>> {
    let (unit, zone) = match column.dtype() {
        DataType::Date => (DAY, None),
        DataType::Datetime(unit, zone) => {
            let unit = match unit {
                TimeUnit::Nanoseconds => 1,
                TimeUnit::Microseconds => 1_000,
                TimeUnit::Milliseconds => 1_000_000,
            };
            (unit, zone.as_ref().map(|zone| zone.parse().unwrap_or(Zone::Fixed(0))))
        }
        _ => return None,
    };
    let counts = column.to_physical_repr().cast(&DataType::Int64).ok()?;
    let wall = |count: Option<i64>| {
        let time = Time(count?.checked_mul(unit)?);
        Some(zone.as_ref().map_or((time, None), |zone| (zone.wall(time), Some(zone.offset_at(time)))))
    };
    Some(counts.i64().ok()?.iter().map(wall).collect())
}

fn texts(column: &Column) -> PolarsResult<Vec<String>> {
    if let Some(times) = wall_times(column) {
        let has_clock = *column.dtype() != DataType::Date;
        let text = |(time, offset): (Time, Option<i32>)| {
            time.iso(has_clock) + &offset.map(|offset| format!(" {}", Zone::Fixed(offset))).unwrap_or_default()
        };
        return Ok(times.into_iter().map(|time| time.map(text).unwrap_or_default()).collect());
    } else if column.dtype().is_float() {
        let numbers = column.cast(&DataType::Float64)?;
        return Ok(numbers.f64()?.iter().map(|number| number.map(typed_number).unwrap_or_default()).collect());
    }
    // Lists and other nested columns have no text, and no meaning here.
    let Ok(text) = column.cast(&DataType::String) else { return Ok(vec![String::new(); column.len()]) };
    Ok(text.str()?.iter().map(|cell| cell.unwrap_or_default().into()).collect())
}

impl Parquet {
    /// The header as line 1, and up to `count` rows after it.
    pub fn rows(&self, count: usize) -> Result<Vec<Row>, Fault> {
        let head = self.0.head(Some(count.min(self.0.height())));
        let columns: Vec<Vec<String>> =
            head.columns().iter().map(texts).collect::<Result<_, _>>().map_err(Fault::damaged("Parquet file"))?;
        let header = Row::new(1, head.columns().iter().map(|column| column.name().as_str()).collect());
        let rows =
            (0..head.height()).filter_map(|row| Row::new(row + 2, columns.iter().map(|column| &column[row]).collect()));
        Ok(header.into_iter().chain(rows).collect())
    }
}
