//! What several groups of tests share.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use hindsight::{
    engine::{Engine, Inputs, Loaded},
    import::Source,
    ledger::Ledger,
    market::{
        Bars, DAY, DateRange, Fill, InstrumentSettings, Place, Rules, Series, SeriesBar, Side, Sides, UtcTime,
        WallTime, Zone,
    },
    placing::{PlacedLedger, Placement},
    progress::Timings,
    review::{Assumptions, Review, Study},
    workspace::Document,
};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn assert_near(got: f64, wanted: f64) {
    assert!((got - wanted).abs() <= 1e-9 * (1.0 + wanted.abs()), "got {got}, wanted {wanted}");
}

/// Whole-number walks, which are full of ties; smooth ones; and flat, rising and falling runs.
pub fn closes(most: usize) -> impl Strategy<Value = Vec<f64>> {
    let walk = |steps: Vec<f64>| {
        let next = |price: &mut f64, step: f64| {
            *price = (*price + step).max(5.0);
            Some(*price)
        };
        steps.into_iter().scan(100.0, next).collect::<Vec<f64>>()
    };
    prop_oneof![
        4 => prop::collection::vec((-3..=3).prop_map(f64::from), 1..most).prop_map(walk),
        4 => prop::collection::vec(-3.0..3.0, 1..most).prop_map(walk),
        1 => (1..most, -1..=1).prop_map(move |(bars, step)| walk(vec![f64::from(step); bars])),
    ]
}

pub fn rules() -> impl Strategy<Value = Rules> {
    let rate = |rates: &'static [f64]| prop::sample::select(rates);
    let sides = prop::sample::select(&[Sides::Both, Sides::Both, Sides::Long, Sides::Short][..]);
    (rate(&[0.0, 0.01, 0.02, 0.05]), rate(&[0.0, 0.01, 0.03, 0.1]), rate(&[0.0, 0.005]), sides).prop_map(
        |(min_return, max_drawdown, cost, sides)| Rules {
            min_return,
            max_drawdown,
            cost: Some(cost),
            sides,
            ..Rules::default()
        },
    )
}

/// A fill: its place along the series, its signed quantity, and how far its price is from the close.
pub type Order = (f64, i32, f64);

pub fn orders() -> impl Strategy<Value = Vec<Order>> {
    prop::collection::vec((0.0..1.0, prop_oneof![-3..0, 1..4], -0.01..0.01), 0..14)
}

/// The day since 1970 on which [`series`] starts.
const FIRST_DAY: i64 = 19_000;

pub fn series(close: &[f64]) -> Arc<Series> {
    // So many days would run out of calendar.
    let step = if close.len() > 30_000 { DAY / 1440 } else { DAY };
    let times = (0..close.len() as i64).map(|bar| UtcTime(FIRST_DAY * DAY + bar * step)).collect();
    Arc::new(Series::new("TEST", Bars { times, close: close.to_vec(), ..Bars::default() }, Zone::Unmarked).unwrap())
}

/// A fill on a bar of [`series`]; a negative quantity sells.
pub fn fill_on(bar: usize, quantity: f64, price: f64) -> Fill {
    let (time, side) =
        (WallTime((FIRST_DAY + bar as i64) * DAY), if quantity > 0.0 { Side::Long } else { Side::Short });
    Fill::new("TEST".into(), time, side, quantity.abs(), Some(price))
}

/// Fills from [`fill_on`], matched and on their bars.
pub fn placed(fills: Vec<Fill>) -> Arc<PlacedLedger> {
    let on_its_bar =
        |fill: &Fill| Placement::new(fill.time, Place::Bar(SeriesBar((fill.time.day() - FIRST_DAY) as usize)));
    let placements = fills.iter().map(on_its_bar).collect();
    let ledger = Arc::new(Ledger::new(fills, &InstrumentSettings::default()));
    Arc::new(PlacedLedger { ledger, placements, scales: Arc::default(), simulated_by: None })
}

pub fn load(inputs: &Inputs) -> Loaded {
    Loaded::new(&Engine::default(), inputs, &Timings::default())
}

pub fn fills_for(close: &[f64], orders: &[Order]) -> Vec<Fill> {
    let fill = |(place, quantity, slip): &Order| {
        let bar = (place * close.len() as f64) as usize;
        fill_on(bar, f64::from(*quantity), close[bar] * (1.0 + slip))
    };
    let mut fills: Vec<Fill> = orders.iter().map(fill).collect();
    fills.sort_by_key(|fill| fill.time);
    fills
}

pub fn review(close: &[f64], fills: Option<Vec<Fill>>, rules: Rules) -> Review {
    let study = Study::new(series(close), DateRange::default(), fills.map(placed)).unwrap();
    Review::new(Arc::new(study), rules, Assumptions::default(), &Timings::default())
}

pub fn sample_review() -> Review {
    let document = Document::sample();
    let study = load(&document.inputs).study(document.dates).unwrap();
    Review::new(study, document.rules, Assumptions::default(), &Timings::default())
}

pub fn random_walk(random: &mut fastrand::Rng, bars: usize, step: f64) -> Vec<f64> {
    std::iter::successors(Some(100.0), |price| Some(price * (1.0 + step * (random.f64() - 0.5)))).take(bars).collect()
}

pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A folder that is removed with the test.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        dunce::canonicalize(self.0.path()).unwrap().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn source(&self, name: &str, contents: impl AsRef<[u8]>) -> Source {
        Source::file(self.write(name, contents))
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap()).into()
    }

    /// Copies of the sample, as `AAPL.csv` and `trades.csv`.
    pub fn with_sample(self) -> Self {
        self.write("AAPL.csv", std::fs::read(project_file("sample_data/prices.csv")).unwrap());
        self.write("trades.csv", std::fs::read(project_file("sample_data/simulated_trades.csv")).unwrap());
        self
    }
}
