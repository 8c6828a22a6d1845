//! Any bytes as a file.

#![no_main]

use hindsight_fuzz::{IMPORTER, import};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| import(&IMPORTER, bytes));
