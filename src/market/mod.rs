//! Plain values that the rest of the program shares: times, bars, fills and policies.

mod described;
mod extents;
mod fill;
pub mod format;
mod interval;
mod marks;
mod notebook;
mod notice;
mod policy;
mod series;
mod tape;
mod time;
mod zone;

pub(crate) use described::described;
pub use extents::{Extent, Extents};
pub use fill::{Effect, Execution, Fill, FillKey, Place, Side};
pub use interval::Interval;
pub use marks::Marks;
pub use notebook::{Note, Notebook};
pub use notice::{DateOrder, Decimal, Fix, Notice, Split};
pub use policy::{Method, Policy, Preset, Rate, Rules, Sides, TOLERANCE};
pub use series::{Bars, DateRange, Series};
pub use tape::{Quotes, Tape};
pub use time::{DAY, HOUR, MINUTE, SECOND, Time};
pub use zone::Zone;

/// Saves a type as the text that its `Display` writes and its `FromStr` reads.
macro_rules! saved_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
use saved_as_text;
