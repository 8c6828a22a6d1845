//! Hindsight shows a trader what was there to be had.
//!
//! The window and the command line are two faces on the calls below. A module uses only those listed before it in
//! `docs/architecture.md`.
//!
//! ```
//! use std::sync::Arc;
//!
//! use hindsight::{
//!     import::{self, Adjustments, Importer, Origin, Source},
//!     market::{DateRange, Rules},
//!     progress::Timings,
//!     review::{Assumptions, Ledger, Review, Study},
//! };
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let importer = Importer::default();
//! let prices = importer.prices(&Source::new(Origin::SamplePrices))?; // or Source::file("prices.csv")
//! let trades = Arc::new(importer.trades(&Source::new(Origin::SampleTrades))?);
//! let paired = import::pair(&prices, &[trades], &Adjustments::default())?;
//! let ledger = paired.fills.transpose()?.map(|fills| Arc::new(Ledger::new(fills, 0.0)));
//! let study = Arc::new(Study::new(paired.series, DateRange::default(), ledger)?);
//!
//! let review = Review::new(study, Rules::default(), Assumptions::default(), &Timings::default());
//! let verdict = review.verdict().ok_or("no trades")?;
//! assert!(verdict.made < verdict.allowed);
//! println!("{}", verdict.sentence());
//! # Ok(())
//! # }
//! ```

pub mod account;
pub mod chart;
pub mod cli;
pub mod export;
pub mod gui;
pub mod import;
pub mod indicators;
pub mod lab;
pub mod learn;
pub mod market;
pub mod progress;
pub mod report;
pub mod review;
pub mod signing;
pub mod strategies;
pub mod workspace;
