//! Any bytes as a user's profile, which is then applied.

#![no_main]

use hindsight::import::Importer;
use hindsight_fuzz::{import, written};

const STATEMENT: &str = "Booked,Text,Paper,Charge\n03/02/2024,Got 5 at 10.5,XY,-1\n04/02/2024,Gave 7 at 11,,0.5\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(importer) = Importer::with_profiles_in(written("own.toml", bytes).parent().unwrap()) {
        import(&importer, STATEMENT);
    }
});
