//! What the general vocabulary cannot know about one source.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::{
    Fault, ImportError, Kind, Role,
    vocabulary::{Word, key},
};
use crate::market::{Class, Currency, DateOrder, Decimal, Zone, calendar::Stamps, format::excerpt};

/// The version of the profile format that this build reads and writes.
const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sign {
    Positive,
    Negative,
}

/// Takes values out of a text cell. Each named group of the pattern is a role.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extract {
    pub from: String,
    pub pattern: String,
}

/// Rows that cannot give a right figure. They are skipped, with the reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unreadable {
    pub from: String,
    pub pattern: String,
    pub reason: String,
}

/// Columns are named by their header, or as `#3` by their place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    pub name: String,
    /// Where an export names no account, this tells it from another broker's.
    pub broker: Option<String>,
    /// The profile applies to a table that has all of these.
    pub headers: Vec<String>,
    pub kind: Option<Kind>,
    pub date_order: Option<DateOrder>,
    pub decimal: Option<Decimal>,
    pub zone: Option<Zone>,
    pub stamps: Option<Stamps>,
    /// That of the account, where the file does not say.
    pub currency: Option<Currency>,
    /// What a symbol that shows no class is. A source of CFDs counts in lots.
    pub class: Option<Class>,
    /// A future's price may be written as a hundred times itself.
    pub has_feed_prices: bool,
    /// The broker has no short selling.
    pub long_only: bool,
    /// Decides the order where the times cannot.
    pub newest_first: bool,
    /// The sign of a charge, where the other sign is a rebate.
    pub charges: Option<Sign>,
    /// A row's value is the cash that moved, after its fees.
    pub net_values: bool,
    /// A row's value is in the account's currency, whichever its price is in.
    pub has_converted_values: bool,
    /// Only a file that is not UTF-8 is read in this.
    pub encoding: Option<String>,
    pub columns: BTreeMap<String, Role>,
    /// A column that tells a row's level of detail, and its levels from the finest. Only one level is used.
    pub finest: BTreeMap<String, Vec<String>>,
    /// Two columns that differ only in a row that books the other half of its order's exchange.
    pub mirrors: BTreeMap<String, String>,
    /// A row is used only if each of these columns matches its pattern.
    pub keep: BTreeMap<String, String>,
    /// Columns in which an empty cell repeats the one above.
    pub carry: Vec<String>,
    pub actions: BTreeMap<String, Word>,
    /// What the numbers of a column must be multiplied by.
    pub scale: BTreeMap<String, f64>,
    pub extract: Vec<Extract>,
    pub unreadable: Vec<Unreadable>,
    /// The statement's other tables, whose events and fees count too.
    pub companions: Vec<Profile>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ProfileFile {
    format: u32,
    profile: Vec<Profile>,
}

pub fn pattern(text: &str) -> Result<Regex, Fault> {
    RegexBuilder::new(text).case_insensitive(true).build().map_err(Fault::damaged("pattern"))
}

fn parse(text: &str) -> Result<Vec<Profile>, ImportError> {
    let located = |error: toml::de::Error| {
        let line =
            error.span().map_or(1, |span| text.bytes().take(span.start).filter(|byte| *byte == b'\n').count() + 1);
        ImportError::on_line(line, Fault::damaged("profile")(error.message()))
    };
    let version = toml::from_str::<toml::Table>(text).map_err(located)?.get("format").and_then(toml::Value::as_integer);
    if version.is_some_and(|version| version > i64::from(FORMAT)) {
        return Err(Fault::damaged("profile")("a newer Hindsight wrote it").into());
    }
    Ok(toml::from_str::<ProfileFile>(text).map_err(located)?.profile)
}

pub fn bundled() -> Vec<Profile> {
    parse(include_str!("../../assets/import/profiles.toml")).expect("the bundled profiles are valid")
}

fn read(path: &Path) -> Result<Vec<Profile>, ImportError> {
    let bytes = super::container::read_file(path)?;
    let profiles = parse(&super::container::decode(&bytes, None)?)?;
    profiles.iter().try_for_each(Profile::check)?;
    Ok(profiles)
}

/// A folder that does not exist has no profiles.
pub fn in_folder(folder: &Path) -> Result<Vec<Profile>, ImportError> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")));
    paths.sort();

    let named = |path: &PathBuf| read(path).map_err(|error| error.in_file(path.display().to_string()));
    Ok(paths.iter().map(named).collect::<Result<Vec<_>, _>>()?.concat())
}

impl Profile {
    /// Its place in `folder`, under a name that is safe on any system, and the text for it. Only an earlier profile for
    /// the same headers is replaced.
    pub fn file_in(&self, folder: &Path) -> Result<(PathBuf, String), toml::ser::Error> {
        let text = toml::to_string(&ProfileFile { format: FORMAT, profile: vec![self.clone()] })?;
        let name = super::vocabulary::words(&excerpt(&self.name, 50)).join("-");
        let mut paths = (1..).map(|count| folder.join(format!("profile-{name}-{count}.toml")));
        let is_free = |path: &PathBuf| {
            !path.exists() || matches!(read(path).as_deref(), Ok([earlier]) if earlier.headers == self.headers)
        };
        Ok((paths.find(is_free).unwrap_or_default(), text))
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        if self.headers.is_empty() {
            return Err(Fault::damaged("profile")(format!("\"{}\" names no headers", self.name)));
        }
        self.keep.values().try_for_each(|text| pattern(text).map(drop))?;
        self.extract.iter().try_for_each(|extract| {
            let pattern = pattern(&extract.pattern)?;
            let mut groups = pattern.capture_names().flatten();
            groups.try_for_each(|name| name.parse::<Role>().map(drop).map_err(Fault::damaged("profile")))
        })
    }

    /// `keys` are those of a table's headers.
    pub(super) fn fits(&self, keys: &[String]) -> bool {
        self.headers.iter().all(|header| keys.contains(&key(header)))
    }
}
