//! Downloads, from a server on loopback. Nothing here is given any other address to ask.

mod arrival;
mod failures;
mod privacy;
pub mod server;

use std::{fmt::Write, path::Path, process::Command, time::Duration};

use chrono::{DateTime, NaiveDate, Utc};
use hindsight::{
    download::{Access, Monitor, Plan, Provider},
    engine::{
        Account, AccountRequest, Engine, Inputs, Loaded,
        fetch::{Choice, Fetcher, Needs, Outcome},
        journal::{Addition, NewFile, add},
    },
    import::PriceFile,
    journal::{ImportKind, Journal},
    progress::Progress,
};

use self::server::{KEY_ID, SECRET, Server, TOKEN, daily_price, price};
use crate::support::{Folder, load};

pub const HEADER: &str = "date,symbol,side,quantity,price,currency\n";

const ALWAYS: std::ops::Range<usize> = 0..usize::MAX;

fn day(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

fn instant(text: &str) -> DateTime<Utc> {
    text.parse().unwrap()
}

/// Ten shares, bought on 1 February 2024 and sold on 2 April.
pub fn swing(symbol: &str) -> String {
    let ticker = symbol.replace('.', "-");
    let [bought, sold] = ["2024-02-01", "2024-04-02"].map(|date| daily_price(&ticker, day(date)));
    let shares = if symbol == "SPLT" { 40 } else { 10 };
    format!("2024-02-01,{symbol},buy,10,{bought},USD\n2024-04-02,{symbol},sell,{shares},{sold},USD\n")
}

/// Held for twenty minutes.
fn scalp(symbol: &str, ticker: &str, date: &str) -> String {
    let mut rows = String::new();
    for (clock, side) in [("15:00", "buy"), ("15:20", "sell")] {
        let time = format!("{date}T{clock}:10Z");
        writeln!(rows, "{time},{symbol},{side},10,{},USD", price(ticker, instant(&time))).unwrap();
    }
    rows
}

const IN_EUROS: &str = "2024-02-01,SAP.DE,buy,10,100,EUR\n2024-02-05,SAP.DE,sell,10,110,EUR\n";

struct Trader {
    folder: Folder,
    journal: Journal,
    server: Server,
    access: Access,
    now: DateTime<Utc>,
}

impl Trader {
    fn new(fills: &str, keyed: &[Provider]) -> Self {
        let folder = Folder::new();
        let server = Server::start();
        let journal = Journal::in_folder(&folder.path("home"));
        let trader =
            Self { access: server.access(keyed), folder, journal, server, now: instant("2024-07-06T12:00:00Z") };
        trader.add("trades.csv", &format!("{HEADER}{fills}"));
        trader
    }

    /// With trades that make one source be asked, and no other.
    fn of(provider: Provider) -> Self {
        match provider {
            Provider::Tiingo => Self::new(&swing("AAA"), &[provider]),
            Provider::Alpaca => Self::new(&scalp("AAA", "AAA", "2024-02-07"), &[provider]),
            Provider::Binance => Self::new(&scalp("BTC-USD", "BTCUSDT", "2024-02-07"), &[]),
            Provider::Ecb => Self::new(&[IN_EUROS, &swing("AAA"), &swing("BBB")].concat(), &[]),
        }
    }

    fn add(&self, name: &str, contents: &str) {
        let files = vec![NewFile::at(self.folder.write(name, contents))];
        add(&Engine::default(), &self.journal, &Addition { files, ..Addition::default() }).unwrap();
    }

    fn loaded(&self) -> Loaded {
        load(&Inputs::of_journal(&self.journal).unwrap())
    }

    fn needs(&self) -> Needs {
        Needs::find(&Engine::default(), &self.journal, &self.loaded(), &Choice::default(), self.now).unwrap()
    }

    fn plan(&self) -> Plan {
        self.needs().plan(&self.access)
    }

    fn fetch_watched(&self, monitor: &Monitor) -> Vec<Outcome> {
        let needs = &self.needs();
        let fetcher =
            Fetcher { engine: &Engine::default(), journal: &self.journal, needs, access: &self.access, monitor };
        let outcomes = fetcher.run(&needs.plan(&self.access));
        assert_no_key(format!("{outcomes:?}").as_bytes());
        assert_clean(&self.folder.path("home"));
        outcomes
    }

    fn fetch(&self) -> Vec<Outcome> {
        self.fetch_watched(&Monitor::default())
    }

    /// Cancels once the server has seen so many requests.
    fn fetch_until(&self, requests: usize) -> Vec<Outcome> {
        let monitor = &Monitor::default();
        std::thread::scope(|scope| {
            let fetching = scope.spawn(|| self.fetch_watched(monitor));
            while self.server.seen().len() < requests && !fetching.is_finished() {
                std::thread::sleep(Duration::from_millis(2));
            }
            monitor.progress.cancel();
            fetching.join().unwrap()
        })
    }

    #[track_caller]
    fn fetch_all(&self) {
        self.server.mend();
        assert_eq!(errors(&self.fetch()), "");
        assert_eq!(self.plan().count(), 0, "{:?}", self.plan());
    }

    fn prices(&self, symbol: &str) -> PriceFile {
        self.journal.library().index().unwrap().series_of(symbol)[0].read().unwrap()
    }

    fn has_nothing(&self) -> bool {
        self.journal.library().list().unwrap().is_empty() && self.journal.sources(ImportKind::Rates).unwrap().is_empty()
    }

    fn account(&self) -> Account {
        Account::new(&Engine::default(), &self.loaded(), &AccountRequest::default(), &Progress::default()).unwrap()
    }

    fn command(&self, line: &str, keyed: &[Provider]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hindsight"));
        command.args(line.split_whitespace()).env("HINDSIGHT_HOME", self.folder.path("home"));
        command.envs(self.server.variables(keyed)).current_dir(self.folder.path(""));
        command
    }
}

fn errors(outcomes: &[Outcome]) -> String {
    outcomes.iter().filter_map(|outcome| outcome.error.as_deref()).collect()
}

#[track_caller]
fn assert_no_key(bytes: &[u8]) {
    for key in [TOKEN, KEY_ID, SECRET] {
        assert!(memchr::memmem::find(bytes, key.as_bytes()).is_none(), "{}", String::from_utf8_lossy(bytes));
    }
}

/// No file holds a key, and none is a draft.
pub fn assert_clean(folder: &Path) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        assert!(!path.ends_with("draft"));
        if path.is_dir() { assert_clean(&path) } else { assert_no_key(&std::fs::read(path).unwrap_or_default()) }
    }
}
