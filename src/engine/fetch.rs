//! Finds the prices and the exchange rates that the journal lacks, and downloads them into it.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};

use super::{
    Engine, Loaded,
    journal::{Addition, add_in_change},
    rates,
};
use crate::{
    account::{Converter, Rates},
    download::{
        self, Access, Client, Failure, Monitor, Need, Plan, Provider, RATES_FILE, Receipt, Received, Request, Span,
        Stored, Tickers, last_final_day,
    },
    import::{DataTable, Origin, Source},
    journal::{ChangeId, ImportKind, Journal, LibraryIndex, NewPrices, RECEIPTS},
    ledger::Ledger,
    market::{Class, Currency, DateRange, Fill, Instrument, InstrumentSettings, Interval, Notice, Split},
};

const YEAR: i64 = 365;

/// What the user may state in place of what the trades call for.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// None stands for all of the journal's, with the exchange rates.
    pub symbols: Vec<String>,
    pub dates: DateRange,
    pub interval: Option<Interval>,
}

/// What the journal's trades call for. Finding it sends nothing.
#[derive(Clone, Debug)]
pub struct Needs {
    pub symbols: Vec<Need>,
    pub lacks_rates: bool,
    now: DateTime<Utc>,
    /// Those that the user or the broker stated, by symbol.
    stated_splits: BTreeMap<String, Vec<Split>>,
}

impl Needs {
    pub fn find(
        engine: &Engine,
        journal: &Journal,
        loaded: &Loaded,
        choice: &Choice,
        now: DateTime<Utc>,
    ) -> Result<Self, Notice> {
        let trades = &loaded.trades;
        let mut symbols: Vec<&str> = Vec::new();
        for wanted in &choice.symbols {
            symbols.extend(trades.find_symbol(wanted).map_or(vec![wanted.as_str()], |found| trades.contracts(found)));
        }
        if choice.symbols.is_empty() {
            symbols.extend(trades.symbols());
        }
        symbols.retain(|symbol| !symbol.trim().is_empty());
        symbols.sort_unstable();
        symbols.dedup();

        let index = journal.library().index()?;
        let lacks_rates = choice.symbols.is_empty() && lacks_rates(engine, loaded, now.date_naive());
        let mut needs = Self { symbols: Vec::new(), lacks_rates, now, stated_splits: BTreeMap::new() };
        for symbol in symbols {
            let mut need = need_of(symbol, loaded, &index, now.date_naive());
            need.receipts = journal.get(RECEIPTS, &symbol.to_uppercase())?.unwrap_or_default();
            need.interval = choice.interval.unwrap_or(need.interval);
            if choice.dates != DateRange::default() {
                need.state_dates(choice.dates, now.date_naive());
            }
            needs.symbols.push(need);
            needs.stated_splits.insert(symbol.into(), loaded.settings_of(symbol).splits);
        }
        Ok(needs)
    }

    pub fn plan(&self, access: &Access) -> Plan {
        Plan::new(&self.symbols, self.lacks_rates, access, self.now)
    }

    /// For the symbols that nobody can be asked for, and those that their source turned out not to have.
    pub fn yfinance_command(&self, plan: &Plan, outcomes: &[Outcome]) -> Option<String> {
        let has_failed = |need: &&Need| outcomes.iter().any(|own| own.symbol == need.symbol && own.needs_other_source);
        let rest = plan.rest.iter().map(|lacking| &lacking.need);
        download::yfinance_command(rest.chain(self.symbols.iter().filter(has_failed)), self.now.date_naive())
    }
}

fn dates_of(fills: &[Fill]) -> Option<Span> {
    let dates = || fills.iter().map(|fill| fill.time.date());
    Some(Span { from: dates().min()?, to: dates().max()? })
}

/// A symbol that was never traded, such as an index fund to compare with, gets the dates of the whole journal.
fn need_of(symbol: &str, loaded: &Loaded, index: &LibraryIndex, today: NaiveDate) -> Need {
    let trades = &loaded.trades;
    let fills = trades.fills_of(symbol);
    let instrument = trades.instrument(symbol).cloned().unwrap_or_else(|| Instrument::named(symbol, ""));
    let mut settings = loaded.settings_of(symbol);
    let mut currency = settings.currency.or(instrument.currency);
    if !fills.is_empty() {
        currency = currency.or(trades.currency());
    }
    let names: Vec<&str> = trades.names_of(symbol).collect();

    let mut stored = Vec::new();
    for series in names.iter().flat_map(|name| index.series_of(name)) {
        let is_own = series.symbol == symbol.trim().to_uppercase();
        // By its name, BTC/EUR would pass for BTC/USD.
        let is_other_pair = Instrument::named(&series.symbol, "").currency.zip(currency).is_some_and(|(a, b)| a != b);
        if is_other_pair && !is_own {
            continue;
        }
        let spans = series.coverage().unwrap_or_default().spans.into_iter().map(|(from, to)| Span { from, to });
        stored.push(Stored { interval: series.interval, spans: spans.collect(), is_own });
        // After a split, a sale of as many shares as were bought leaves some held.
        if instrument.class == Class::Share
            && let Ok(file) = series.read()
        {
            settings.overlay(&InstrumentSettings { splits: file.splits, ..InstrumentSettings::default() });
        }
    }
    let last_year = Span { from: today, to: today }.widened(YEAR, 0);
    let traded = dates_of(&fills).or_else(|| dates_of(&trades.fills)).unwrap_or(last_year);
    let ledger = Ledger::new(fills, &settings);
    let is_held = ledger.trips.iter().any(|trip| trip.last_fill.is_none());
    Need {
        symbol: symbol.into(),
        class: instrument.class,
        tickers: Tickers::new(symbol, &instrument, currency, &names),
        traded,
        is_held,
        is_exact: false,
        interval: Need::interval_for(&ledger, if is_held { Span { to: today, ..traded } } else { traded }),
        stored,
        receipts: Vec::new(),
    }
}

fn is_from_ecb(source: &Source) -> bool {
    source.origin.stem().starts_with("eurofxref")
}

fn last_date_in(table: &Source) -> Option<NaiveDate> {
    Some(DataTable::read(table).ok()?.times.last()?.date())
}

/// Whether some money has no other rate than the ECB's, on a working day after the table that the journal has.
fn lacks_rates(engine: &Engine, loaded: &Loaded, today: NaiveDate) -> bool {
    let trades = &loaded.trades;
    let mut own_rates = Rates::of_fills(&trades.fills);
    for source in loaded.inputs.rates.iter().filter(|source| !is_from_ecb(source)) {
        // The account reports a table that cannot be read.
        let _ = rates::read_into(&mut own_rates, engine, source);
    }
    let converter = Converter::new(loaded.inputs.currency, trades.currency(), &trades.fills, own_rates);
    let of_fills =
        trades.fills.iter().map(|fill| (fill.time, loaded.instruments.get(&fill.symbol).currency.or(fill.currency)));
    let amounts = of_fills.chain(trades.cash.iter().map(|cash| (cash.time, cash.currency)));
    let is_national = |currency: Option<Currency>| currency.is_some_and(Currency::is_national);
    let unconverted =
        amounts.filter(|(time, currency)| is_national(*currency) && converter.rate(time.day(), *currency).is_none());
    let Some(needed) = unconverted.map(|(time, _)| time.date()).max().filter(|_| is_national(converter.currency))
    else {
        return false;
    };
    let held = loaded.inputs.rates.iter().filter(|source| is_from_ecb(source)).filter_map(last_date_in).max();
    held.is_none_or(|held| Span { from: held, to: needed.min(today) }.widened(-1, 0).has_weekday())
}

/// What came of one request.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Outcome {
    /// Empty for the exchange rates.
    pub symbol: String,
    #[serde(rename = "source")]
    pub provider: Provider,
    /// Bars that the library did not have, or days of rates.
    pub new: usize,
    pub splits: Vec<Split>,
    /// Why not everything arrived, or could be kept.
    pub error: Option<String>,
    /// What the checks found in the bars.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub needs_other_source: bool,
    #[serde(skip)]
    pub is_cancelled: bool,
}

impl Outcome {
    fn new(symbol: &str, provider: Provider) -> Self {
        Self {
            symbol: symbol.into(),
            provider,
            new: 0,
            splits: Vec::new(),
            error: None,
            warnings: Vec::new(),
            needs_other_source: false,
            is_cancelled: false,
        }
    }

    fn fail(&mut self, failure: &Failure) {
        self.error = Some(format!("{} {failure}.", self.provider.name()));
        self.needs_other_source = failure.is_lasting();
        self.is_cancelled = *failure == Failure::Cancelled;
    }
}

/// Carries out a plan. Each symbol is kept as it arrives, so a failure or a cancel loses nothing that came before.
pub struct Fetcher<'a> {
    pub engine: &'a Engine,
    pub journal: &'a Journal,
    pub needs: &'a Needs,
    pub access: &'a Access,
    pub monitor: &'a Monitor,
}

impl Fetcher<'_> {
    /// One outcome for each thing that the plan asks for. One undo takes back all that arrived.
    pub fn run(&self, plan: &Plan) -> Vec<Outcome> {
        let id = ChangeId::random();
        let progress = &self.monitor.progress;
        progress.expect(plan.count());
        let mut outcomes = Vec::new();
        for requests in plan.requests.chunk_by(|a, b| a.provider == b.provider) {
            let mut client = Client::new(requests[0].provider, self.access, self.monitor);
            for request in requests {
                self.monitor.begin(request.provider, &request.ticker);
                let mut outcome = Outcome::new(&request.symbol, request.provider);
                let result = client
                    .as_ref()
                    .map_err(Failure::clone)
                    .and_then(|own| self.get_bars(own, request, id, &mut outcome));
                if let Err(failure) = result {
                    outcome.fail(&failure);
                    if failure.ends_source() {
                        client = Err(failure);
                    }
                }
                outcomes.push(outcome);
                progress.step();
            }
        }
        if plan.asks_for_rates {
            self.monitor.begin(Provider::Ecb, "");
            let mut outcome = Outcome::new("", Provider::Ecb);
            if let Err(failure) = self.get_rates(id, &mut outcome) {
                outcome.fail(&failure);
            }
            outcomes.push(outcome);
            progress.step();
        }
        outcomes
    }

    fn get_bars(&self, client: &Client, request: &Request, id: ChangeId, outcome: &mut Outcome) -> Result<(), Failure> {
        let query = request.query(self.needs.now);
        let mut received = Received::default();
        let result = download::bars(client, request.provider, &query, &mut received);
        // A source that has sent nonsense is not believed about its earlier pages either.
        if matches!(result, Err(Failure::Unusable(_))) || result.is_err() && request.is_needed_whole {
            return result;
        }
        let file = match received.into_prices(&query) {
            Ok(file) => file,
            Err(failure) => return result.and(Err(failure)),
        };
        let known_splits = self.needs.stated_splits.get(&request.symbol).map_or(&[][..], Vec::as_slice);
        let keep = || -> Result<usize, Notice> {
            let prices = NewPrices { symbol: &request.symbol, file: &file, known_splits, change: Some(id) };
            let added = self.journal.library().add(&prices)?;
            if added.changed_library() {
                self.journal.change(id, |change| change.record_prices(&added))?;
            }
            let series = &file.series;
            let arrived = Span { from: series.day(series.first()).date(), to: series.day(series.last()).date() };
            let answered = if result.is_ok() { request.dates } else { request.dates.until(arrived.widened(0, -1).to) };
            let asked = answered.until(last_final_day(self.needs.now));
            let receipt = Receipt { interval: request.interval, asked, arrived };
            self.journal.update(RECEIPTS, &added.symbol, |receipts| receipt.add_to(receipts))?;
            Ok(added.new)
        };
        match keep() {
            Ok(new) => {
                outcome.new = new;
                outcome.splits = file.splits.iter().copied().filter(|split| split.ratio != 1.0).collect();
                outcome.warnings = file.notices.iter().filter(|own| !own.is_remark).map(Notice::to_string).collect();
            }
            Err(refusal) => outcome.error = Some(refusal.text),
        }
        result
    }

    fn get_rates(&self, id: ChangeId, outcome: &mut Outcome) -> Result<(), Failure> {
        let bytes = download::rates(&Client::new(Provider::Ecb, self.access, self.monitor)?)?;
        let unwritable =
            |error: std::io::Error| Failure::Unusable(format!("it cannot be set down for checking ({error})"));
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let path = folder.path().join(RATES_FILE);
        std::fs::write(&path, bytes).map_err(unwritable)?;
        let source = Source::file(path);
        let table = DataTable::read(&source).ok().filter(|table| table.numbers("USD").is_ok());
        let days = table.map(|table| table.times).filter(|days| !days.is_empty());
        let days = days.ok_or_else(|| Failure::Unusable("it is not a table of rates".into()))?;

        let keep = || -> Result<usize, Notice> {
            let mut earlier = Vec::new();
            for import in self.journal.sources(ImportKind::Rates)? {
                if import.origin.name() == RATES_FILE {
                    earlier.push((DataTable::read(&import).map_or(0, |table| table.rows), import.origin));
                }
            }
            add_in_change(self.engine, self.journal, &Addition { rates: vec![source], ..Addition::default() }, id)?;
            // The table only ever grows, so a shorter one has nothing that the new one lacks.
            for (rows, origin) in &earlier {
                if let Origin::Journal { id: shorter, .. } = origin
                    && *rows < days.len()
                {
                    self.journal.change(id, |change| change.remove_import(*shorter))?;
                }
            }
            Ok(days.len().saturating_sub(earlier.iter().map(|(rows, _)| *rows).max().unwrap_or(0)))
        };
        match keep() {
            Ok(new) => outcome.new = new,
            Err(refusal) => outcome.error = Some(refusal.text),
        }
        Ok(())
    }
}
