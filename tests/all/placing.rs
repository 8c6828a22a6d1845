//! Prices and trades together, and what the tests of that share.

mod bars;
mod clocks;
mod instruments;
mod series;

use hindsight::{
    engine::{Inputs, Loaded},
    import::Source,
    market::{DateRange, Notice, Place, Rules, Series, SeriesBar, UtcTime, WallTime, Zone},
    progress::Timings,
    review::{Assumptions, Review},
};

use crate::support::{Folder, load};

/// `inputs` holds all but the files.
fn pair_with(prices: (&str, &str), trades: &[&str], inputs: Inputs, zones: [Option<&str>; 2]) -> Loaded {
    let folder = Folder::new();
    let zoned = |mut source: Source, zone: Option<&str>| {
        source.settings.zone = zone.map(|zone| zone.parse().unwrap());
        source
    };
    let export = |(number, text): (usize, &&str)| zoned(folder.source(&format!("t{number}.csv"), text), zones[1]);
    let trades = trades.iter().enumerate().map(export).collect();
    load(&Inputs { prices: Some(zoned(folder.source(prices.0, prices.1), zones[0])), trades, ..inputs })
}

fn pair(prices: &str, trades: &str) -> Loaded {
    pair_with(("p.csv", prices), &[trades], Inputs::default(), [None; 2])
}

fn series(loaded: &Loaded) -> &Series {
    loaded.series.as_ref().unwrap()
}

fn bar(bar: usize) -> Place {
    Place::Bar(SeriesBar(bar))
}

/// Each fill's place, quantity and price.
fn placed(loaded: Loaded) -> Vec<(Place, f64, f64)> {
    let placed = loaded.whole().unwrap().placed.unwrap();
    placed
        .placements
        .iter()
        .zip(&placed.ledger.fills)
        .map(|(own, fill)| (own.place, fill.quantity, fill.price))
        .collect()
}

fn refusal(loaded: Loaded) -> Notice {
    loaded.whole().unwrap_err()
}

fn places(loaded: Loaded) -> Vec<Place> {
    placed(loaded).iter().map(|fill| fill.0).collect()
}

fn says(loaded: &Loaded, words: &str) -> bool {
    loaded.notices().iter().any(|notice| notice.text.contains(words))
}

fn reviewed(loaded: Loaded) -> Review {
    let study = loaded.whole().unwrap().study(DateRange::default()).unwrap();
    Review::new(study, Rules { cost: Some(0.0), ..Rules::default() }, Assumptions::default(), &Timings::default())
}

fn wall(text: &str) -> WallTime {
    hindsight::import::typed_time(text).unwrap()
}

/// Bars that rise by 10 from `first`, each with a range of 4 either way.
fn rising(times: &[&str], first: f64) -> String {
    let mut text = String::from("time,open,high,low,close\n");
    for (bar, time) in times.iter().enumerate() {
        let close = first + 10.0 * bar as f64;
        text += &format!("{time},{},{},{},{close}\n", close - 1.0, close + 4.0, close - 4.0);
    }
    text
}

const WEEK: [&str; 5] = ["2024-03-07", "2024-03-08", "2024-03-11", "2024-03-12", "2024-03-13"];

fn written(instant: UtcTime, zone: &Zone) -> String {
    let offset = zone.offset_at(instant);
    let sign = if offset < 0 { '-' } else { '+' };
    format!("{}{sign}{:02}:{:02}", zone.wall(instant).iso(true), offset.abs() / 3600, offset.abs() / 60 % 60)
}
