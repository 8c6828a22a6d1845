//! Text with separators. The first rows are read one by one to find the table; polars reads a long one.

use std::io::Cursor;

use polars::prelude::*;
use rayon::prelude::*;

use super::{
    Rest, Sheet,
    limits::{LINE_TOO_LONG, MOST_COLUMNS, MOST_LINE_BYTES, MOST_ROWS, TOO_LONG, TOO_WIDE},
};
use crate::import::{Fault, ImportError, finder::is_meaningful, table::Row};

/// How much of a file is searched for its table before the rest is left to polars.
const HEAD_BYTES: usize = 1 << 18;
/// For each thread.
const SLAB_BYTES: usize = 2 << 20;

pub struct Delimited {
    text: Vec<u8>,
    separator: u8,
    line_end: u8,
    line_count: usize,
}

pub fn sheet(text: Vec<u8>) -> Result<Sheet, ImportError> {
    let start = &text[..text.len().min(MOST_LINE_BYTES + 1)];
    let line_end = if memchr::memchr(b'\n', start).is_some() { b'\n' } else { b'\r' };
    let mut checked = 0;
    while let Some(window) = text.get(checked..=checked + MOST_LINE_BYTES) {
        checked += memchr::memrchr(line_end, window).ok_or(LINE_TOO_LONG)? + 1;
    }
    let line_count =
        text.par_chunks(SLAB_BYTES).map(|part| memchr::memchr_iter(line_end, part).count()).sum::<usize>() + 1;
    if line_count > MOST_ROWS + 2 {
        return Err(TOO_LONG.into());
    }
    let mut file = Delimited { text, separator: b',', line_end, line_count };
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
    pub fn line_count(&self) -> usize {
        self.line_count
    }

    fn reader<'a>(&self, text: &'a [u8]) -> csv::Reader<&'a [u8]> {
        csv::ReaderBuilder::new().delimiter(self.separator).has_headers(false).flexible(true).from_reader(text)
    }

    pub fn row_on(&self, line: usize) -> Option<Row> {
        Row::new(line, self.reader(self.text_from(line)).records().next()?.ok()?)
    }

    /// The rows that start within the first `bytes`.
    pub fn rows(&self, bytes: usize) -> Result<Vec<Row>, ImportError> {
        let mut reader = self.reader(&self.text);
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

    /// All rows from `first_line` on, some at a time, as columns of `kinds`. A wider row is an error.
    pub fn slabs(&self, first_line: usize, kinds: &[DataType]) -> impl Iterator<Item = PolarsResult<DataFrame>> {
        // polars stops checking a row's width once columns are left out, so all of them are read.
        let fields = kinds.iter().enumerate().map(|(column, kind)| Field::new(column.to_string().into(), kind.clone()));
        let (schema, mut rest) = (Arc::new(fields.collect::<Schema>()), self.text_from(first_line));
        std::iter::from_fn(move || {
            let (length, is_quoted) = self.next_slab(rest);
            let slab = rest.split_off(..length).filter(|slab| !slab.is_empty())?;
            // Without quotes to look out for, polars finds the ends of lines much faster.
            let quote = is_quoted.then_some(b'"');
            let options = CsvReadOptions::default()
                .with_has_header(false)
                .with_schema(Some(schema.clone()))
                .with_infer_schema_length(Some(0))
                .map_parse_options(|options| {
                    options.with_separator(self.separator).with_eol_char(self.line_end).with_quote_char(quote)
                });
            Some(options.into_reader_with_file_handle(Cursor::new(slab)).finish())
        })
    }

    /// The length of a slab, which ends before a line that is outside quotes and not blank; and whether it has quotes.
    fn next_slab(&self, text: &[u8]) -> (usize, bool) {
        let least = text.len().min(SLAB_BYTES * rayon::current_num_threads());
        let mut quotes = memchr::memchr_iter(b'"', &text[..least]).count();
        for at in memchr::memchr2_iter(self.line_end, b'"', &text[least..]).map(|at| least + at) {
            quotes += usize::from(text[at] == b'"');
            if text[at] != b'"' && quotes % 2 == 0 && !matches!(text.get(at + 1), Some(b'\r' | b'\n')) {
                return (at + 1, quotes > 0);
            }
        }
        (text.len(), quotes > 0)
    }

    /// The line on which a row of [`Self::slabs`] starts.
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
