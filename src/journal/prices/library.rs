//! Adding to the library, and taking that back.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use super::{
    Coverage, LibraryIndex, StoredSeries,
    file::{self, file_name, price_file},
    joining::{Joined, in_zone, join, shown_in_zone, with_splits},
    rebasing::lacking,
};
use crate::{
    import::PriceFile,
    journal::{ChangeId, create_private_folder},
    market::{
        Interval, Notice, Series, Split, Zone,
        calendar::{Market, Stamps},
    },
};

/// In bytes. Escaped, it still fits a file's name.
const LONGEST_SYMBOL: usize = 64;

pub struct NewPrices<'a> {
    pub symbol: &'a str,
    pub file: &'a PriceFile,
    /// Those that the user or the broker stated. They explain a step between these prices and the library's.
    pub known_splits: &'a [Split],
    /// With one, the addition can be undone.
    pub change: Option<ChangeId>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct PricesAdded {
    pub symbol: String,
    pub interval: Interval,
    pub new: usize,
    pub already_there: usize,
    /// Those of them that had another close.
    pub revised: usize,
    /// The points by which the older bars of a back-adjusted future were moved to meet the newer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roll: Option<f64>,
    /// All that the library now holds at this interval.
    pub coverage: Coverage,
    /// It had nothing at this interval before.
    #[serde(skip)]
    pub is_first: bool,
    #[serde(skip)]
    pub has_changed: bool,
    /// The symbol's other series that learnt of a split from these prices.
    #[serde(skip)]
    pub other_intervals: Vec<Interval>,
}

impl PricesAdded {
    pub fn changed_library(&self) -> bool {
        self.has_changed || !self.other_intervals.is_empty()
    }
}

/// A folder of prices. Each file is replaced whole, so readers need no lock.
#[derive(Clone, Debug, PartialEq)]
pub struct PriceLibrary {
    folder: PathBuf,
}

impl PriceLibrary {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub(in crate::journal) fn folder(&self) -> &Path {
        &self.folder
    }

    /// It changes with every addition and removal.
    pub fn last_changed(&self) -> Option<SystemTime> {
        self.folder.metadata().ok()?.modified().ok()
    }

    /// By symbol, and then from the finest interval.
    pub fn list(&self) -> Result<Vec<StoredSeries>, Notice> {
        let entries = match fs::read_dir(&self.folder) {
            Ok(entries) => entries,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            Err(error) => return Err(self.failure(&error)),
        };
        let mut stored: Vec<_> = entries.flatten().filter_map(|entry| StoredSeries::at(&entry.path())).collect();
        stored.sort_by(|a, b| (&a.symbol, a.interval).cmp(&(&b.symbol, b.interval)));
        Ok(stored)
    }

    /// For looking up many symbols.
    pub fn index(&self) -> Result<LibraryIndex, Notice> {
        self.list().map(LibraryIndex::new)
    }

    /// Extends what it holds at the same interval. A refusal changes nothing.
    pub fn add(&self, new: &NewPrices) -> Result<PricesAdded, Notice> {
        let symbol = new.symbol.trim().to_uppercase();
        if symbol.is_empty() || symbol.len() > LONGEST_SYMBOL {
            return Err(Notice::warning(format!("Prices need a symbol of 1 to {LONGEST_SYMBOL} letters to be kept.")));
        }
        let series = &new.file.series;
        let interval = series.interval();
        let path = self.folder.join(file_name(&symbol, &interval.to_string()));
        let _turn = self.lock().map_err(|error| self.failure(&error))?;
        let stored = StoredSeries { symbol: symbol.clone(), interval, path };
        let old = stored.path.exists().then(|| stored.read()).transpose()?;
        // A split belongs to the instrument, though only one of its intervals may show it.
        let mut others = self.list()?;
        others.retain(|other| other.symbol == symbol && other.interval != interval);
        let their_splits: Vec<Split> = others.iter().flat_map(StoredSeries::splits).collect();
        let Joined { prices, repeated, revised, roll } = match &old {
            Some(old) => join(&symbol, old, new.file, &[&their_splits, new.known_splits].concat())?,
            None => {
                let named = named_for(series, &symbol).map_err(Notice::warning)?;
                Joined {
                    prices: price_file(named, new.file.splits.clone(), new.file.are_stamps_stated),
                    repeated: 0,
                    revised: 0,
                    roll: None,
                }
            }
        };
        let prices = with_splits(&prices, &their_splits).unwrap_or(prices);
        let has_changed = old.as_ref().is_none_or(|old| !is_same(old, &prices));
        if has_changed {
            self.replace(&stored.path, &prices, new.change).map_err(|error| self.failure(&error))?;
        }
        let mut other_intervals = Vec::new();
        for other in others.iter().filter(|other| !lacking(&other.splits(), &prices.splits).is_empty()) {
            // One that is damaged is reported when it is used.
            if let Some(adjusted) = other.read().ok().and_then(|own| with_splits(&own, &prices.splits)) {
                self.replace(&other.path, &adjusted, new.change).map_err(|error| self.failure(&error))?;
                other_intervals.push(other.interval);
            }
        }
        Ok(PricesAdded {
            symbol,
            interval,
            new: series.count() - repeated,
            already_there: repeated,
            revised,
            roll,
            coverage: Coverage::of(&prices.series),
            is_first: old.is_none(),
            has_changed,
            other_intervals,
        })
    }

    /// Says how the times of one of its files were meant: their zone, or the end that they name.
    /// Times that had a zone stay the instants that they were.
    pub fn set_clock(&self, stored: &StoredSeries, zone: Option<&Zone>, stamps: Option<Stamps>) -> Result<(), Notice> {
        let _turn = self.lock().map_err(|error| self.failure(&error))?;
        let old = stored.read()?;
        let mut series = match zone {
            Some(zone) if old.series.zone().is_marked() => shown_in_zone(&old.series, zone)?,
            Some(zone) => in_zone(&old.series, zone)?,
            None => Series::clone(&old.series),
        };
        if let Some(stamps) = stamps {
            series = series.read_as(stamps, series.market());
        }
        let prices = price_file(series, old.splits, old.are_stamps_stated || stamps.is_some());
        self.replace(&stored.path, &prices, None).map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &io::Error) -> Notice {
        let reason = if error.kind() == ErrorKind::StorageFull { "the disk is full".into() } else { error.to_string() };
        Notice::warning(format!(
            "The price library {} cannot be used: {reason}. These prices are as they were.",
            self.folder.display()
        ))
    }

    /// Writers take turns until the file is dropped.
    fn lock(&self) -> io::Result<File> {
        create_private_folder(&self.folder)?;
        let turn = File::create(self.folder.join("lock"))?;
        // Where the file system has no locks, writing unlocked is still better than not writing.
        let _ = turn.lock();
        Ok(turn)
    }

    fn replace(&self, path: &Path, prices: &PriceFile, change: Option<ChangeId>) -> io::Result<()> {
        // One name serves, since writers take turns, and so a draft that a kill leaves behind does not stay for ever.
        let draft = self.folder.join("draft");
        let write = || {
            let out = File::create(&draft)?;
            file::write(&out, prices, change).map_err(io::Error::other)?;
            out.sync_all()?;
            if let Some(change) = change.filter(|_| path.exists()) {
                self.keep_for_undo(path, change)?;
            }
            when_free(|| fs::rename(&draft, path))
        };
        write().inspect_err(|_| drop(fs::remove_file(&draft)))
    }

    fn undo_folder(&self, change: ChangeId) -> PathBuf {
        self.folder.join("undo").join(change.to_string())
    }

    /// Prices are large, so only the last change keeps what it replaced.
    fn keep_for_undo(&self, path: &Path, change: ChangeId) -> io::Result<()> {
        let folder = self.undo_folder(change);
        if !folder.exists() {
            let _ = fs::remove_dir_all(self.folder.join("undo"));
            fs::create_dir_all(&folder)?;
        }
        let kept = folder.join(path.file_name().unwrap_or_default());
        if kept.exists() || file::metadata(path).is_ok_and(|metadata| metadata.change == Some(change)) {
            return Ok(());
        }
        fs::hard_link(path, &kept).or_else(|_| fs::copy(path, &kept).map(drop))
    }

    pub(in crate::journal) fn remove(&self, stored: &StoredSeries, change: ChangeId) -> Result<(), Notice> {
        let remove = || {
            let _turn = self.lock()?;
            self.keep_for_undo(&stored.path, change)?;
            when_free(|| fs::remove_file(&stored.path))
        };
        remove().map_err(|error| self.failure(&error))
    }

    /// Whether the series is now as it was before the change.
    pub(in crate::journal) fn undo(
        &self,
        symbol: &str,
        interval: &str,
        was_new: bool,
        change: ChangeId,
    ) -> io::Result<bool> {
        let _turn = self.lock()?;
        let name = file_name(symbol, interval);
        let path = self.folder.join(&name);
        let kept = self.undo_folder(change).join(&name);
        if path.exists() && !file::metadata(&path).is_ok_and(|metadata| metadata.change == Some(change)) {
            Ok(false)
        } else if kept.exists() {
            when_free(|| fs::rename(&kept, &path)).map(|()| true)
        } else if was_new && path.exists() {
            when_free(|| fs::remove_file(&path)).map(|()| true)
        } else {
            Ok(was_new)
        }
    }
}

/// Windows refuses to replace or remove a file while a reader has it mapped or a virus scanner has it open. Neither
/// lasts long, so there the change is tried again for two seconds.
fn when_free(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    // ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION.
    let is_in_use = |error: &io::Error| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32));
    for _ in 0..40 {
        match change() {
            Err(error) if is_in_use(&error) => std::thread::sleep(Duration::from_millis(50)),
            outcome => return outcome,
        }
    }
    change()
}

/// A series takes its symbol's name, unless only its own name tells its market.
fn named_for(series: &Series, symbol: &str) -> Result<Series, String> {
    let named = file::series_of(symbol, series.bars().clone(), series.zone().clone(), series.stamps())?;
    Ok(if named.market() == Market::Unknown && series.market() != Market::Unknown { series.clone() } else { named })
}

fn is_same(old: &PriceFile, new: &PriceFile) -> bool {
    let bits = |column: &'_ Vec<f64>| column.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    let columns = |prices: &PriceFile| {
        let bars = prices.series.bars();
        [&bars.open, &bars.high, &bars.low, &bars.close, &bars.volume, &bars.flow.long, &bars.flow.short].map(bits)
    };
    old.series.bars().times == new.series.bars().times
        && old.series.zone() == new.series.zone()
        && old.splits == new.splits
        && old.are_stamps_stated == new.are_stamps_stated
        && columns(old) == columns(new)
}
