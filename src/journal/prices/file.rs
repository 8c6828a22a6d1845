//! One series as a Parquet file. What the columns cannot say is JSON in the file's own metadata.

use std::{
    fmt::Write,
    fs::File,
    io::BufWriter,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::Arc,
};

use chrono::NaiveDate;
use polars::prelude::{
    ChunkedArray, Column, DataFrame, DataType, Float64Chunked, Float64Type, Int64Chunked, Int64Type, IntoColumn,
    KeyValueMetadata, ParallelStrategy, ParquetCompression, ParquetReader, ParquetWriter, PolarsError,
    PolarsNumericType, PolarsResult, SerReader, TimeUnit, polars_ensure, polars_err,
};
use serde::{Deserialize, Serialize};

use crate::{
    import::{Fault, ImportError, Origin, PriceFile, Source},
    journal::ChangeId,
    market::{
        Bars, DAY, Interval, Series, SeriesBar, Split, UtcTime, Zone,
        calendar::{Market, Stamps},
    },
};

const METADATA_KEY: &str = "hindsight";
const FORMAT: u32 = 1;
/// A longer time without bars is a hole, and no weekend with its holidays.
const LONGEST_CLOSURE: i64 = 5 * DAY;

/// What a stored series holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub bars: usize,
    /// The first and last trading day of each stretch without a hole, in order.
    pub spans: Vec<(NaiveDate, NaiveDate)>,
}

impl Coverage {
    pub(super) fn of(series: &Series) -> Self {
        let longest_gap = LONGEST_CLOSURE + series.interval().longest().max(DAY);
        let mut spans: Vec<(NaiveDate, NaiveDate)> = Vec::new();
        for bars in series.days(0..series.count()) {
            let date = series.day(SeriesBar(bars.start)).date();
            match spans.last_mut() {
                Some((_, last)) if (date - *last).num_days() <= longest_gap / DAY => *last = date,
                _ => spans.push((date, date)),
            }
        }
        Self { bars: series.count(), spans }
    }

    pub fn holds(&self, date: NaiveDate) -> bool {
        let span = self.spans.get(self.spans.partition_point(|(_, last)| *last < date));
        span.is_some_and(|(first, _)| *first <= date)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedZone {
    Unmarked,
    Stated(Zone),
    Observed(Vec<(i64, i32)>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Metadata {
    format: u32,
    /// It tells their market.
    name: String,
    zone: SavedZone,
    stamps: Stamps,
    are_stamps_stated: bool,
    /// The prices allow for them.
    splits: Vec<Split>,
    coverage: Coverage,
    /// The change that wrote the file, if it can be undone.
    pub change: Option<ChangeId>,
}

/// A file of the library, which is named like `AAPL@1d.parquet`.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredSeries {
    /// In capitals.
    pub symbol: String,
    pub interval: Interval,
    pub path: PathBuf,
}

/// Bars and what is known about them, as if they had been read from a file.
pub(super) fn price_file(series: Series, splits: Vec<Split>, are_stamps_stated: bool) -> PriceFile {
    PriceFile {
        series: Arc::new(series),
        symbol: None,
        are_stamps_stated,
        end_stamped_by: None,
        splits,
        adjustments: Arc::default(),
        notices: Vec::new(),
    }
}

/// What some system does not allow in a name is escaped as in a URL.
pub(super) fn file_name(symbol: &str, interval: &str) -> String {
    let mut name = String::new();
    for byte in symbol.bytes() {
        if byte.is_ascii_alphanumeric() || b".-_!^=".contains(&byte) {
            name.push(byte.into());
        } else {
            let _ = write!(name, "%{byte:02X}");
        }
    }
    if let Some((stem, rest)) = name.split_once('.')
        && is_windows_device(stem)
    {
        name = format!("{stem}%2E{rest}");
    }
    format!("{name}@{interval}.parquet")
}

/// Windows takes such a name for a device whatever follows its dot, and `CON.DE` is Continental's symbol.
fn is_windows_device(stem: &str) -> bool {
    matches!(
        stem.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    )
}

fn unescaped(name: &str) -> Option<String> {
    let mut parts = name.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}

impl StoredSeries {
    /// `None` for a file that is not named like one of the library's.
    pub fn at(path: &Path) -> Option<Self> {
        let (symbol, interval) = path.file_name()?.to_str()?.strip_suffix(".parquet")?.split_once('@')?;
        let interval = match interval {
            "ticks" => Interval::Ticks,
            _ => interval.parse().ok()?,
        };
        Some(Self { symbol: unescaped(symbol)?, interval, path: path.into() })
    }

    pub fn source(&self) -> Source {
        Source::new(Origin::Library { path: self.path.clone(), symbol: self.symbol.clone() })
    }

    /// It reads only the file's footer.
    pub fn coverage(&self) -> Result<Coverage, ImportError> {
        Ok(metadata(&self.path)?.coverage)
    }

    /// From the file's footer; none if it is damaged.
    pub(super) fn splits(&self) -> Vec<Split> {
        metadata(&self.path).map(|metadata| metadata.splits).unwrap_or_default()
    }

    pub fn read(&self) -> Result<PriceFile, ImportError> {
        guarded(&self.path, |mut reader| {
            let metadata = read_metadata(&mut reader)?;
            let zone = match metadata.zone {
                SavedZone::Stated(zone) => zone,
                SavedZone::Observed(changes) if !changes.is_empty() => {
                    Zone::Observed(changes.into_iter().map(|(from, offset)| (UtcTime(from), offset)).collect())
                }
                _ => Zone::Unmarked,
            };
            let bars = bars_of(reader.read_parallel(ParallelStrategy::Columns).finish()?)?;
            let series = series_of(&metadata.name, bars, zone, metadata.stamps)
                .map_err(|text| polars_err!(ComputeError: text))?;
            Ok(price_file(series, metadata.splits, metadata.are_stamps_stated))
        })
    }
}

pub(super) fn series_of(name: &str, bars: Bars, zone: Zone, stamps: Stamps) -> Result<Series, String> {
    let series = Series::new(name, bars, zone).map_err(|error| error.to_string())?;
    let market = Market::of_name(name, series.close()[series.count() - 1]);
    let is_read_so = stamps == series.stamps() && market == series.market();
    Ok(if is_read_so { series } else { series.read_as(stamps, market) })
}

/// polars can panic on a damaged file.
fn guarded<T>(path: &Path, read: impl FnOnce(ParquetReader<File>) -> PolarsResult<T>) -> Result<T, ImportError> {
    let error = |fault: Fault| ImportError { file: path.display().to_string(), ..fault.into() };
    let damaged = |reason: String| {
        error(Fault::Damaged("file of the price library", format!("{reason}. Remove these prices, and add them again")))
    };
    let file = File::open(path).map_err(|cause| match cause.kind() {
        std::io::ErrorKind::NotFound => error(Fault::Missing),
        kind => error(Fault::Unreadable(kind.to_string())),
    })?;
    match catch_unwind(AssertUnwindSafe(|| read(ParquetReader::new(file)))) {
        Ok(result) => result.map_err(|cause| damaged(cause.to_string())),
        Err(_) => Err(damaged("its contents are inconsistent".into())),
    }
}

pub(super) fn metadata(path: &Path) -> Result<Metadata, ImportError> {
    guarded(path, |mut reader| read_metadata(&mut reader))
}

fn read_metadata(reader: &mut ParquetReader<File>) -> PolarsResult<Metadata> {
    let mut pairs = reader.get_metadata()?.key_value_metadata().iter().flatten();
    let json = pairs.find(|pair| pair.key == METADATA_KEY).and_then(|pair| pair.value.as_deref()).unwrap_or_default();
    let metadata: Metadata =
        serde_json::from_str(json).map_err(|error| polars_err!(ComputeError: error.to_string()))?;
    polars_ensure!(metadata.format <= FORMAT, ComputeError: "a newer Hindsight wrote it");
    Ok(metadata)
}

/// A column of one chunk gives up its memory without a copy.
fn values<T: PolarsNumericType>(column: ChunkedArray<T>) -> Vec<T::Native> {
    let mut chunks = column.downcast_into_iter().map(|chunk| chunk.into_inner().1);
    let mut values = chunks.next().map(|first| first.to_vec()).unwrap_or_default();
    for chunk in chunks {
        values.extend_from_slice(&chunk);
    }
    values
}

fn number_columns(bars: &mut Bars) -> [(&'static str, &mut Vec<f64>); 7] {
    [
        ("open", &mut bars.open),
        ("high", &mut bars.high),
        ("low", &mut bars.low),
        ("close", &mut bars.close),
        ("volume", &mut bars.volume),
        ("buy_volume", &mut bars.flow.long),
        ("sell_volume", &mut bars.flow.short),
    ]
}

fn bars_of(frame: DataFrame) -> PolarsResult<Bars> {
    let mut bars = Bars::default();
    for column in frame.into_columns() {
        let column = column.take_materialized_series();
        if column.name() == "time" {
            let nanoseconds = column.datetime()?.physical().clone();
            drop(column);
            bars.times = values::<Int64Type>(nanoseconds).into_iter().map(UtcTime).collect();
        } else if let Some((_, own)) = number_columns(&mut bars).into_iter().find(|(name, _)| column.name() == name) {
            polars_ensure!(*column.dtype() == DataType::Float64, ComputeError: "a column is not of numbers");
            *own = values(column.take_inner::<Float64Type>());
        }
    }
    Ok(bars)
}

/// One row group without compression, so that each column is read straight into its vector.
pub(super) fn write(out: &File, prices: &PriceFile, change: Option<ChangeId>) -> PolarsResult<()> {
    let series = &prices.series;
    let metadata = Metadata {
        format: FORMAT,
        name: series.name().into(),
        zone: match series.zone() {
            Zone::Unmarked => SavedZone::Unmarked,
            Zone::Observed(changes) => {
                SavedZone::Observed(changes.iter().map(|(from, offset)| (from.0, *offset)).collect())
            }
            zone => SavedZone::Stated(zone.clone()),
        },
        stamps: series.stamps(),
        are_stamps_stated: prices.are_stamps_stated,
        splits: prices.splits.clone(),
        coverage: Coverage::of(series),
        change,
    };
    let json = serde_json::to_string(&metadata).map_err(|error| PolarsError::from(std::io::Error::other(error)))?;
    let mut bars = series.bars().clone();
    let times = Int64Chunked::from_vec("time".into(), bars.times.iter().map(|time| time.0).collect());
    let mut columns: Vec<Column> = vec![times.into_datetime(TimeUnit::Nanoseconds, None).into_column()];
    for (name, values) in number_columns(&mut bars).into_iter().filter(|(_, values)| !values.is_empty()) {
        columns.push(Float64Chunked::from_vec(name.into(), std::mem::take(values)).into_column());
    }
    let mut out = BufWriter::new(out);
    ParquetWriter::new(&mut out)
        .with_compression(ParquetCompression::Uncompressed)
        .with_row_group_size(Some(series.count()))
        .with_key_value_metadata(Some(KeyValueMetadata::from_static(vec![(METADATA_KEY.into(), json)])))
        .finish(&mut DataFrame::new(series.count(), columns)?)?;
    Ok(std::io::Write::flush(&mut out)?)
}
