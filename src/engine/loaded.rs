//! Inputs that have been read: fills merged and matched, and those of one symbol placed on its bars.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Engine, Inputs, Problem};
use crate::{
    import::{Answers, Concern, MergedTrades, Origin, PriceFile, Source, names_symbol},
    ledger::Ledger,
    market::{Class, DateRange, Fill, Fix, InstrumentSettings, Instruments, Notice, Series, ticker_of, today},
    placing::{self, PlacedLedger, PreparedPrices},
    progress::Timings,
    review::Study,
};

/// As much of some inputs as could be loaded.
#[derive(Debug, Default)]
pub struct Loaded {
    pub inputs: Inputs,
    pub prices: Option<Arc<PriceFile>>,
    pub trades: MergedTrades,
    /// The instrument under review, as the exports spell it or, without any, as the prices do.
    pub symbol: Option<String>,
    /// Those of the inputs, under the symbols that the files use.
    pub instruments: Instruments,
    pub series: Option<Arc<Series>>,
    pub placed: Option<Arc<PlacedLedger>>,
    /// Of reading the files.
    pub file_problems: Vec<Problem>,
    /// Of bringing the prices and the trades together.
    pub review_problems: Vec<Problem>,
}

impl Loaded {
    pub fn new(engine: &Engine, inputs: &Inputs, timings: &Timings) -> Self {
        let mut loaded = Self { inputs: inputs.clone(), ..Self::default() };
        timings.time("read", || loaded.read_files(engine));
        let symbol = loaded.choose_symbol();
        loaded.symbol = symbol.clone().ok().flatten();
        loaded.resolve_instruments();
        loaded.tell_of_disproved_splits();
        if let Some(prices) = loaded.prices.clone() {
            loaded.bring_together(&prices, symbol.err(), timings);
        }
        loaded
    }

    fn read_files(&mut self, engine: &Engine) {
        let inputs = &self.inputs;
        let (prices, trades) = rayon::join(
            || inputs.prices.as_ref().map(|source| (source, engine.prices(source))),
            || inputs.trades.par_iter().map(|source| (source, engine.trades(source))).collect::<Vec<_>>(),
        );
        let about = |source: &Source, notices: &[Notice]| -> Vec<Problem> {
            let problem = |notice: &Notice| Problem { source: Some(source.clone()), ..Problem::of(notice.clone()) };
            notices.iter().map(problem).collect()
        };
        match prices {
            Some((source, Ok(file))) => {
                self.file_problems.extend(about(source, &file.notices));
                self.prices = Some(file);
            }
            Some((source, Err(error))) => self.file_problems.push(Problem::unreadable(source, error)),
            None => {}
        }
        let mut files = Vec::new();
        for (source, file) in trades {
            match file {
                Ok(file) => {
                    self.file_problems.extend(about(source, &file.notices));
                    files.push(file);
                }
                Err(error) => self.file_problems.push(Problem::unreadable(source, error)),
            }
        }
        // With one export missing, the rest would be matched wrongly.
        if files.len() == inputs.trades.len() {
            let answers = Answers {
                may_short: inputs.may_short,
                close_expired_before: inputs.closes_expired.then(today),
                keeps_nameless_apart: inputs
                    .trades
                    .iter()
                    .any(|source| matches!(source.origin, Origin::Journal { .. })),
            };
            self.trades = MergedTrades::new(files, answers);
            self.file_problems.extend(self.trades.notices.iter().cloned().map(Problem::of));
        }
    }

    fn prices_name(&self) -> Option<&str> {
        self.prices.as_ref().map(|prices| prices.series.name())
    }

    fn choose_symbol(&self) -> Result<Option<String>, Notice> {
        if !self.trades.files.is_empty() {
            let symbol = self.trades.choose_symbol(self.inputs.symbol.as_deref(), self.prices_name().unwrap_or(""))?;
            return Ok(Some(symbol.into()));
        }
        // Prices alone are of an instrument that has settings, if their name names one.
        Ok(self.prices_name().map(|name| {
            let known =
                self.inputs.instruments.iter().filter_map(|(symbol, _)| Some((names_symbol(name, symbol)?, symbol)));
            known.max().map_or(name, |(_, symbol)| symbol).into()
        }))
    }

    fn resolve_instruments(&mut self) {
        let mut instruments = self.inputs.instruments.clone();
        for (name, _) in self.inputs.instruments.iter().filter(|(name, _)| !name.is_empty()) {
            // What was set on prices before their trades were opened stands under the prices' name.
            let by_prices = || {
                let symbol = self.symbol.as_deref().filter(|_| self.prices_name() == Some(name))?;
                (symbol.is_empty() || names_symbol(name, symbol).is_some()).then_some(symbol)
            };
            if let Some(symbol) = self.trades.find_symbol(name).or_else(by_prices) {
                instruments.rename(name, symbol);
            }
        }
        if let Some(symbol) = &self.symbol {
            instruments.rename(Instruments::UNNAMED, symbol);
        }
        self.instruments = instruments;
    }

    fn tell_of_disproved_splits(&mut self) {
        for (symbol, settings) in self.instruments.iter() {
            for split in settings.splits.iter().filter(|split| self.trades.disproves(symbol, **split)) {
                let text = format!(
                    "{symbol}: the {} split that was stated for {} is not applied, since the exports now show the real splits.",
                    split.terms(),
                    split.date
                );
                self.file_problems.push(Problem::of(Notice::remark(text)));
            }
        }
    }

    /// The prices are shown even where the trades cannot be, for `refusal` or for a mismatch.
    fn bring_together(&mut self, file: &PriceFile, refusal: Option<Notice>, timings: &Timings) {
        let symbol = self.symbol.clone().unwrap_or_else(|| file.series.name().into());
        let settings = self.settings_of(&symbol);
        let prepared =
            timings.time("read", || PreparedPrices::new(file, &symbol, &settings.splits, self.inputs.interval));
        let mut prices = match prepared {
            Ok(prices) => prices,
            Err(notice) => return self.review_problems.push(Problem::blocking(notice)),
        };
        self.series = Some(prices.series.clone());
        self.review_problems.extend(prices.notices.drain(..).map(Problem::of));
        if self.trades.files.is_empty() {
            return;
        }
        let contracts = self.trades.contracts(&symbol);
        let concerns = contracts.iter().flat_map(|contract| self.concerns_of(contract));
        let (doubts, warnings): (Vec<_>, Vec<_>) = concerns.cloned().partition(|concern| concern.is_doubt);
        self.review_problems.extend(warnings.into_iter().map(|concern| Problem::of(concern.notice)));
        let placed = match refusal.or(doubts.into_iter().next().map(|doubt| doubt.notice)) {
            Some(notice) => Err(notice),
            None => {
                timings.time("match", || match_and_place(self.trades.fills_taken_as(&symbol), &settings, &mut prices))
            }
        };
        // The fills may have settled how the prices are read.
        self.series = Some(prices.series);
        self.review_problems.extend(prices.notices.into_iter().map(Problem::of));
        match placed {
            Ok((placed, notices)) => {
                self.placed = Some(Arc::new(placed));
                self.review_problems.extend(notices.into_iter().map(Problem::of));
            }
            Err(notice) => self.review_problems.push(Problem::blocking(notice)),
        }
    }

    /// What the exports show about an instrument, under what the user has said about its root and about it.
    pub fn settings_of(&self, symbol: &str) -> InstrumentSettings {
        let mut settings = InstrumentSettings { splits: self.trades.splits_of(symbol).into(), ..Default::default() };
        let future = self.trades.instrument(symbol).filter(|own| own.class == Class::Future && own.root != symbol);
        if let Some(future) = future {
            settings.overlay(&InstrumentSettings { opening_holding: 0.0, ..self.instruments.get(&future.root) });
        }
        let mut stated = self.instruments.get(symbol);
        if ticker_of(symbol) != symbol {
            // They may have been stated before another broker's listing took the plain ticker.
            let own = stated.clone();
            stated.splits = self.instruments.get(ticker_of(symbol)).splits;
            stated.overlay(&own);
        }
        stated.splits.retain(|split| !self.trades.disproves(symbol, *split));
        settings.overlay(&stated);
        settings
    }

    /// What is unclear about a symbol's figures. A multiplier from the user answers the doubts that ask for one.
    pub fn concerns_of(&self, symbol: &str) -> impl Iterator<Item = &Concern> {
        let has_multiplier = self.settings_of(symbol).multiplier.is_some();
        let is_answered =
            move |concern: &Concern| has_multiplier && matches!(concern.notice.fixes.first(), Some(Fix::Multiplier(_)));
        self.trades.concerns_of(symbol).iter().filter(move |concern| !is_answered(concern))
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.file_problems.iter().chain(&self.review_problems)
    }

    pub fn notices(&self) -> Vec<Notice> {
        self.problems().map(|problem| problem.notice.clone()).collect()
    }

    /// Itself, unless something could not be loaded.
    pub fn whole(self) -> Result<Self, Notice> {
        let refusal = self.problems().find(|problem| problem.is_blocking).map(|problem| problem.notice.clone());
        refusal.map_or(Ok(self), Err)
    }

    /// The inputs with each setting under its symbol, so that it stays with it when other files are opened.
    pub fn settled_inputs(&self) -> Inputs {
        Inputs { instruments: self.instruments.clone(), ..self.inputs.clone() }
    }

    /// Settings that apply to nothing here: those of another symbol, or of none where there are several.
    pub fn unused_settings(&self) -> impl Iterator<Item = (&str, &InstrumentSettings)> {
        let is_used = |symbol: &str| self.symbol.as_deref() == Some(symbol) || self.trades.instrument(symbol).is_some();
        self.instruments.iter().filter(move |(symbol, _)| !is_used(symbol))
    }

    /// The fills as their files wrote them, with any stated multipliers; of all symbols unless one was asked for.
    pub fn fills(&self, dates: DateRange) -> Result<Vec<Fill>, Notice> {
        let mut fills = match self.inputs.symbol.as_deref() {
            Some(wanted) => self.trades.fills_taken_as(self.trades.choose_symbol(Some(wanted), "")?),
            None => self.trades.fills.clone(),
        };
        fills.retain(|fill| dates.contains(fill.time.date()));
        if self.instruments.iter().next().is_some() {
            for fill in &mut fills {
                self.settings_of(&fill.symbol).apply(fill);
            }
        }
        Ok(fills)
    }

    /// The bars within some dates, and the trades made on them.
    pub fn study(&self, dates: DateRange) -> Result<Arc<Study>, Notice> {
        let series = self.series.clone().ok_or_else(|| Notice::warning("A review needs a file of prices."))?;
        let mut study = Study::new(series, dates, self.placed.clone())?;
        // Fills bring their own multiplier.
        if let Some(symbol) = self.symbol.as_deref().filter(|_| study.record.is_none()) {
            study.units.multiplier = self.settings_of(symbol).multiplier.unwrap_or(study.units.multiplier);
        }
        Ok(Arc::new(study))
    }
}

/// Matches one instrument's fills in the shares that its prices are in, and only then finds their bars.
pub(super) fn match_and_place(
    fills: Vec<Fill>,
    settings: &InstrumentSettings,
    prices: &mut PreparedPrices,
) -> Result<(PlacedLedger, Vec<Notice>), Notice> {
    let settings = InstrumentSettings { splits: prices.splits.clone(), ..settings.clone() };
    let ledger = Ledger::new(fills, &settings);
    prices.follow_later_splits(&ledger.fills)?;
    placing::place(Arc::new(ledger), prices)
}
