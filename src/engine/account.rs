//! A trader's exports as a whole: each symbol's result and, where there are prices for it, its review.

use std::{collections::HashSet, path::PathBuf, sync::Arc};

use rayon::prelude::*;

use super::{
    Engine, Loaded, PolicyChoice, defaults::reviewed_dates, loaded::match_and_place, price_folder::PriceFolder, rates,
};
use crate::{
    account::{Book, Converter, PlacedBars, Pool, Rates, Selection},
    import::{Concern, Settings, Source, TradeFile},
    ledger::{Ledger, TripResult},
    market::{DateRange, Notice, Policy, Rules, Series, has_several_currencies, total},
    placing::{PlacedLedger, PreparedPrices},
    progress::{Progress, Timings},
    review::{Assumptions, Cause, Metric, Real, Review, Study},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AccountRequest {
    /// Only this symbol, as the exports spell it.
    pub symbol: Option<String>,
    /// What closed within these counts. Fills are always matched over the whole record.
    pub dates: DateRange,
    /// A folder whose file names name the symbols.
    pub price_folder: Option<PathBuf>,
    /// How those files are read.
    pub price_settings: Settings,
    pub policy: PolicyChoice,
    /// The rules of the symbol whose prices are loaded, where it has its own.
    pub rules_on_chart: Option<Rules>,
    /// Place the fills on their bars, and leave out each symbol's review.
    pub skips_reviews: bool,
}

/// What a symbol's prices add.
#[derive(Clone, Debug, serde::Serialize)]
pub struct ReviewSummary {
    pub policy: Policy,
    /// The trader's sum of returns over the optimum's.
    pub ratio: Option<f64>,
    pub hit_rate: Option<f64>,
    pub largest_cause: Option<Cause>,
}

#[derive(Debug)]
pub struct SymbolAccount {
    pub symbol: String,
    /// Its place among the pool's books.
    pub book: usize,
    pub ledger: Arc<Ledger>,
    /// Those within the request's dates, in the symbol's own currency.
    pub trips: Vec<TripResult>,
    pub concerns: Vec<Concern>,
    pub prices: Option<Source>,
    /// An error says why those prices do not go with the fills.
    pub review: Option<Result<ReviewSummary, Notice>>,
}

impl SymbolAccount {
    /// Whether it has a result that must not be shown until a question is answered.
    pub fn is_doubtful(&self) -> bool {
        self.concerns.iter().any(|concern| concern.is_doubt) && self.trips.iter().any(|trip| trip.realised.is_some())
    }

    /// Over closed lots; NaN where it is in doubt, or a fill has no price.
    pub fn gross_profit(&self) -> f64 {
        if self.is_doubtful() {
            return f64::NAN;
        }
        total(self.trips.iter().filter_map(|trip| Some(trip.realised?.gross_profit)))
    }

    pub fn fees(&self) -> f64 {
        total(self.trips.iter().filter_map(|trip| Some(trip.realised?.fees)))
    }

    pub fn net_profit(&self) -> f64 {
        self.gross_profit() - self.fees()
    }

    /// Negative for a short.
    pub fn still_held(&self) -> f64 {
        total(self.trips.iter().map(|trip| trip.side.sign() * trip.still_held))
    }
}

#[derive(Debug)]
pub struct Account {
    /// In alphabetical order.
    pub symbols: Vec<SymbolAccount>,
    pub pool: Arc<Pool>,
    pub imports: Vec<Arc<TradeFile>>,
    /// Why the folder of prices, or a file of rates, was of no use.
    pub problems: Vec<Notice>,
}

impl Account {
    /// Leaves each symbol only the round trips that a selection lets through.
    pub fn narrow_to(&mut self, selection: &Selection) {
        for own in &mut self.symbols {
            let passing: HashSet<usize> =
                selection.lots(own.book).map(|lot| own.ledger.trips[lot.trip].first_fill).collect();
            own.trips.retain(|trip| passing.contains(&trip.first_fill));
        }
        if selection.filter.picks_trades() || !selection.filter.accounts.is_empty() {
            self.symbols.retain(|own| !own.trips.is_empty());
        }
    }

    /// The question that must be answered before any result can be given.
    pub fn refusal(&self) -> Option<&Notice> {
        let mut with_results = self.symbols.iter().filter(|own| own.trips.iter().any(|trip| trip.realised.is_some()));
        let first = with_results.clone().next().filter(|_| with_results.all(SymbolAccount::is_doubtful))?;
        first.concerns.iter().find(|concern| concern.is_doubt).map(|doubt| &doubt.notice)
    }

    /// `None` if cancelled.
    pub fn new(engine: &Engine, loaded: &Loaded, request: &AccountRequest, progress: &Progress) -> Option<Self> {
        let trades = &loaded.trades;
        let wanted = request.symbol.as_deref().map(|symbol| trades.contracts(symbol));
        let is_wanted = |symbol: &&str| wanted.as_ref().is_none_or(|wanted| wanted.contains(symbol));
        let names: Vec<&str> = trades.symbols().filter(is_wanted).collect();
        let listing = PriceFolder::list(engine, loaded, request.price_folder.as_deref(), &request.price_settings);
        let folder = listing.as_ref().and_then(|listing| listing.as_ref().ok());
        let rate_files =
            [loaded.inputs.rates.clone(), folder.map(PriceFolder::rate_files).unwrap_or_default()].concat();
        let mut rates = Rates::of_fills(&trades.fills);
        let mut problems: Vec<Notice> =
            rate_files.iter().filter_map(|source| rates::read_into(&mut rates, engine, source).err()).collect();
        let converter = Converter::new(loaded.inputs.currency, trades.currency(), &trades.fills, rates);
        progress.expect(names.len());
        let of_symbol = |symbol: &str| {
            let prices = folder.and_then(|folder| folder.prices_of(symbol, trades));
            let account = symbol_account(engine, loaded, symbol, prices, request, &converter);
            progress.step().map(|()| account)
        };
        let (mut symbols, books): (Vec<SymbolAccount>, Vec<Book>) =
            names.into_par_iter().map(of_symbol).collect::<Option<Vec<_>>>()?.into_iter().unzip();
        for (book, own) in symbols.iter_mut().enumerate() {
            own.book = book;
        }
        match listing {
            Some(Ok(folder)) if symbols.iter().all(|own| own.prices.is_none()) && folder.rate_files().is_empty() => {
                problems.push(folder.names_no_symbol());
            }
            Some(Err(notice)) => problems.push(notice),
            _ => {}
        }
        let cash: Vec<_> = trades.cash.iter().filter(|cash| is_wanted(&&*cash.symbol)).cloned().collect();
        let pool = Arc::new(Pool::new(books, &cash, converter));
        if request.dates != DateRange::default() {
            symbols.retain(|own| !own.trips.is_empty());
        }
        Some(Self { symbols, pool, imports: trades.files.clone(), problems })
    }
}

fn symbol_account(
    engine: &Engine,
    loaded: &Loaded,
    symbol: &str,
    in_folder: Option<Source>,
    request: &AccountRequest,
    converter: &Converter,
) -> (SymbolAccount, Book) {
    // The symbol on the chart is taken as it stands there, so that the two cannot disagree.
    // Fills that name no symbol have a book of their own, so a chart that takes them in would count them twice.
    let is_on_chart = loaded.symbol.as_deref() == Some(symbol) && !loaded.trades.joins_nameless_to(symbol);
    let on_chart = loaded.series.clone().zip(loaded.placed.clone()).filter(|_| is_on_chart);
    let policy = request.rules_on_chart.filter(|_| on_chart.is_some()).map_or(request.policy, PolicyChoice::stated);
    let is_contract_on_chart =
        loaded.symbol.as_deref().is_some_and(|root| root != symbol && loaded.trades.contracts(root).contains(&symbol));
    let in_folder = loaded.inputs.prices.clone().filter(|_| is_contract_on_chart).or(in_folder);
    let (prices, placed) = match on_chart {
        Some(placed) => {
            let notices = loaded.review_problems.iter().map(|problem| &problem.notice);
            (loaded.inputs.prices.clone(), Some(check_clocks(notices).map(|()| placed)))
        }
        None => (in_folder.clone(), in_folder.map(|source| place_on_file(engine, loaded, symbol, &source))),
    };
    let ledger = match &placed {
        Some(Ok((_, placed))) => placed.ledger.clone(),
        _ => Arc::new(Ledger::new(loaded.trades.fills_of(symbol), &loaded.settings_of(symbol))),
    };
    let bars = placed.clone().and_then(Result::ok).map(|(series, placed)| PlacedBars { series, placed });
    let review = placed
        .filter(|placed| !request.skips_reviews || placed.is_err())
        .map(|placed| placed.and_then(|(series, placed)| summarise(series, placed, request.dates, policy)));
    let concerns: Vec<Concern> = loaded.concerns_of(symbol).cloned().collect();
    let rates = converter.rates_of(&ledger);
    let mixes_currencies = rates.is_none() && has_several_currencies(ledger.fills.iter().map(|own| &own.fill));
    let book = Book {
        symbol: symbol.into(),
        instrument: loaded.trades.instrument(symbol).cloned().unwrap_or_default(),
        ledger: ledger.clone(),
        rates,
        is_left_out: mixes_currencies
            || concerns.iter().any(|concern| concern.is_doubt)
            || ledger.fills.iter().any(|fill| fill.price.is_nan()),
        bars,
    };
    let trips = ledger.results(request.dates);
    (SymbolAccount { symbol: symbol.into(), book: 0, ledger, trips, concerns, prices, review }, book)
}

fn place_on_file(
    engine: &Engine,
    loaded: &Loaded,
    symbol: &str,
    source: &Source,
) -> Result<(Arc<Series>, Arc<PlacedLedger>), Notice> {
    // Not through the cache, which would keep every symbol's bars.
    let file = engine.read_prices(source)?;
    let settings = loaded.settings_of(symbol);
    // An interval that was chosen for the prices on the chart is no request about other symbols.
    let interval = loaded.inputs.interval.filter(|_| loaded.prices.is_none());
    let mut prices = PreparedPrices::new(&file, symbol, &settings.splits, interval)?;
    let (placed, notices) = match_and_place(loaded.trades.fills_of(symbol), &settings, &mut prices)?;
    check_clocks(notices.iter())?;
    Ok((prices.series, Arc::new(placed)))
}

/// A chart shows fills that miss their bars, but exits and findings would take them on trust.
fn check_clocks<'a>(mut notices: impl Iterator<Item = &'a Notice>) -> Result<(), Notice> {
    match notices.find(|notice| notice.proposes_zones()) {
        Some(notice) => Err(notice.clone()),
        None => Ok(()),
    }
}

/// The review over some dates or, where they are open, over those in which the symbol was traded.
pub(super) fn summarise(
    series: Arc<Series>,
    placed: Arc<PlacedLedger>,
    dates: DateRange,
    policy: PolicyChoice,
) -> Result<ReviewSummary, Notice> {
    if placed.placements.iter().all(|placement| placement.place.bar_or_last().is_none()) {
        return Err(Notice::warning("No fill lies within the dates of the prices."));
    }
    let dates = reviewed_dates(&series, &placed, dates);
    let study = Arc::new(Study::new(series, dates, Some(placed))?);
    let rules = policy.rules(&study);
    let review = Review::new(study, rules, Assumptions::default(), &Timings::default());
    let real = review.real.as_ref();
    let outcomes = review.outcomes().iter();
    let hits: Vec<f64> = outcomes.filter_map(|outcome| Some(outcome.scores?.hit)).collect();
    let largest_cause = review.verdict().and_then(|verdict| {
        let amounts = Cause::all().map(|cause| (verdict.causes.get(cause), cause));
        amounts.filter(|(amount, _)| *amount > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cause)| cause)
    });
    // The ratio is of what has closed, so a holding that was never sold has none.
    let has_closed = |real: &Real| real.performance.positions.iter().any(|position| !position.is_open);
    Ok(ReviewSummary {
        policy: *review.policy(),
        ratio: real.filter(|real| has_closed(real)).and_then(|real| real.ratio.get(Metric::TotalReturn).ok()),
        hit_rate: (!hits.is_empty()).then(|| total(hits.iter().copied()) / hits.len() as f64),
        largest_cause,
    })
}
