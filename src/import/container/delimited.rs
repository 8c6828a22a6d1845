//! Text with separators. The first rows are read one by one to find the table; polars reads a long one.

use std::io::Cursor;

use polars::prelude::*;

use super::{MOST_COLUMNS, MOST_ROWS, Rest, Sheet, TOO_LONG, TOO_WIDE};
use crate::import::{Fault, ImportError, finder::is_meaningful, table::Row};

/// How much of a file is searched for its table before the rest is left to polars.
const HEAD_BYTES: usize = 1 << 18;
const MOST_LINE_BYTES: usize = 1 << 20;

pub struct Delimited {
    text: Vec<u8>,
    separator: u8,
    line_end: u8,
}

pub fn sheet(text: Vec<u8>) -> Result<Sheet, ImportError> {
    let start = &text[..text.len().min(MOST_LINE_BYTES + 1)];
    let line_end = if memchr::memchr(b'\n', start).is_some() { b'\n' } else { b'\r' };
    if start.len() > MOST_LINE_BYTES && memchr::memchr(line_end, start).is_none() {
        return Err(Fault::PastLimit("1 MiB a line").into());
    } else if text.len() > 3 * MOST_ROWS && memchr::memchr_iter(line_end, &text).count() > MOST_ROWS {
        return Err(TOO_LONG.into());
    }
    let mut file = Delimited { text, separator: b',', line_end };
    // The right separator is the one that yields the most dates, numbers and known headers.
    let mut merit = |separator: &u8| {
        file.separator = *separator;
        let rows = file.rows(1 << 13).unwrap_or_default();
        let split = rows.iter().filter(|row| row.cells.len() > 1);
        split.flat_map(|row| row.cells.iter()).map(|cell| is_meaningful(cell.trim())).sum::<usize>()
    };
    let merits = [b'|', b'\t', b',', b';'].map(|separator| (merit(&separator), separator));
    file.separator =
        merits.into_iter().filter(|(merit, _)| *merit > 0).max_by_key(|(merit, _)| *merit).map_or(b',', |best| best.1);
    let is_long = file.text.len() > 2 * HEAD_BYTES;
    let rows = file.rows(if is_long { HEAD_BYTES } else { usize::MAX })?;
    Ok(Sheet { name: String::new(), rows, separator: Some(file.separator), rest: is_long.then_some(Rest::Text(file)) })
}

impl Delimited {
    /// The rows that start within the first `bytes`.
    pub fn rows(&self, bytes: usize) -> Result<Vec<Row>, ImportError> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(self.text.as_slice());
        let (mut rows, mut cells) = (Vec::new(), csv::StringRecord::new());
        let (mut line, mut counted) = (1, 0);
        while counted < bytes && reader.read_record(&mut cells).map_err(Fault::damaged("text file"))? {
            // The reader's position lies before any blank lines that it skipped.
            let from = cells.position().map_or(counted, |position| position.byte() as usize);
            let start = from + self.text[from..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            line += memchr::memchr_iter(self.line_end, &self.text[counted..start]).count();
            counted = start;
            if cells.len() > MOST_COLUMNS {
                return Err(ImportError::on_line(line, TOO_WIDE));
            }
            rows.extend(Row::new(line, self.rejoined(&cells)));
        }
        Ok(rows)
    }

    /// In `a, "1,234"` the space hides the quote from the reader, which then splits inside it.
    fn rejoined(&self, cells: &csv::StringRecord) -> csv::StringRecord {
        if !cells.as_slice().contains(" \"") {
            return cells.iter().collect();
        }
        let (mut joined, mut cells) = (csv::StringRecord::new(), cells.iter());
        while let Some(cell) = cells.next() {
            let Some(quoted) = cell.strip_prefix(' ').and_then(|cell| cell.trim_start().strip_prefix('"')) else {
                joined.push_field(cell);
                continue;
            };
            let mut text = quoted.to_string();
            while text.matches('"').count() % 2 == 0
                && let Some(more) = cells.next()
            {
                text.extend([char::from(self.separator)].into_iter().chain(more.chars()));
            }
            joined.push_field(&text.trim_end().strip_suffix('"').unwrap_or(&text).replace("\"\"", "\""));
        }
        joined
    }

    fn text_from(&self, line: usize) -> &[u8] {
        let mut starts = memchr::memchr_iter(self.line_end, &self.text).map(|end| end + 1);
        &self.text[line.checked_sub(2).and_then(|ends| starts.nth(ends)).unwrap_or(0)..]
    }

    /// The wanted columns (in order, with their types) of all rows from `first_line` on. A row that is wider than
    /// `width` is an error.
    pub fn columns(&self, first_line: usize, width: usize, wanted: &[(usize, DataType)]) -> PolarsResult<Vec<Column>> {
        let kind = |column: usize| {
            wanted.iter().find(|(index, _)| *index == column).map_or(DataType::String, |(_, kind)| kind.clone())
        };
        let schema: Schema = (0..width).map(|column| Field::new(column.to_string().into(), kind(column))).collect();
        let text = self.text_from(first_line);
        // Without quotes to look out for, polars finds the ends of lines much faster.
        let quote = memchr::memchr(b'"', text).map(|_| b'"');
        // polars stops checking a row's width once columns are left out, so all of them are read.
        let frame = CsvReadOptions::default()
            .with_has_header(false)
            .with_schema(Some(Arc::new(schema)))
            .with_infer_schema_length(Some(0))
            .map_parse_options(|options| {
                options.with_separator(self.separator).with_eol_char(self.line_end).with_quote_char(quote)
            })
            .into_reader_with_file_handle(Cursor::new(text))
            .finish()?;
        wanted.iter().map(|(column, _)| frame.column(&column.to_string()).cloned()).collect()
    }

    /// The line on which a row of [`Self::columns`] starts.
    pub fn line_of(&self, first_line: usize, row: usize) -> usize {
        let (text, mut in_quotes) = (self.text_from(first_line), false);
        let (mut line, mut rows) = (first_line, 0);
        for at in memchr::memchr2_iter(self.line_end, b'"', text) {
            if rows == row {
                break;
            } else if text[at] == b'"' {
                in_quotes = !in_quotes;
            } else {
                line += 1;
                rows += usize::from(!in_quotes);
            }
        }
        line
    }
}
