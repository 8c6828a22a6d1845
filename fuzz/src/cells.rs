//! Any text in the cells of tables that are sure to be found, and in whatever a user types.

#![no_main]

use hindsight::{
    export::ImageSize,
    import::{typed_number, typed_time},
    market::{Interval, Rate, Split, Zone},
};
use hindsight_fuzz::{IMPORTER, import};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for cell in text.split(['|', '\n']) {
        let _ = (typed_number(cell), typed_time(cell), cell.parse::<Rate>(), cell.parse::<ImageSize>());
        let _ = (cell.parse::<Interval>(), cell.parse::<Split>(), cell.parse::<Zone>());
    }
    import(&IMPORTER, format!("time|price|side|quantity|fee\n{text}"));
    import(&IMPORTER, format!("time|close|comment|volume|low\n{text}"));
});
