//! What every command shares: the engine, its options, and the writing of its results.

use std::{
    io::{self, BufWriter},
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use indicatif::ProgressBar;

use super::{
    options::{Files, Picture, Shared},
    stop::Stop,
};
use crate::{
    chart::{Caption, Page, Scene, Theme},
    engine::{Engine, Inputs, Loaded, journal::library_inputs},
    export::{Dataset, Format, ImageFormat, write_file},
    market::{InstrumentSettings, Instruments, Notice},
    progress::{Halt, Progress, Timings},
    workspace::Home,
};

pub struct Context<'a> {
    pub shared: &'a Shared,
    pub timings: &'a Timings,
    pub engine: Engine,
    pub out: BufWriter<io::Stdout>,
}

/// Keeps a bar at the progress of some work, once that has taken a while. `describe` may add a message to it.
pub fn with_bar<T>(
    bar: ProgressBar,
    progress: &Progress,
    describe: impl Fn(&ProgressBar) + Send,
    work: impl FnOnce() -> T,
) -> T {
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(300)) == Err(RecvTimeoutError::Timeout) {
                if let Some(done) = progress.fraction() {
                    bar.set_position((100.0 * done) as u64);
                }
                describe(&bar);
            }
            bar.finish_and_clear();
        });
        // Dropping the sender ends the bar.
        let _working = working;
        work()
    })
}

/// Nothing cancels work on the command line, so it always has a result. At a terminal, slow work shows a bar.
pub fn with_progress<T>(work: impl FnOnce(&Progress) -> Option<T>) -> Result<T, Stop> {
    let progress = &Progress::default();
    let result = with_bar(ProgressBar::new(100), progress, |_| {}, || work(progress));
    result.ok_or_else(|| Notice::warning("There is nothing to work on.").into())
}

/// [`with_progress`], for work that may refuse its input.
pub fn try_with_progress<T>(work: impl FnOnce(&Progress) -> Result<T, Halt>) -> Result<T, Stop> {
    Ok(with_progress(|progress| Halt::settled(work(progress)))??)
}

fn unused_option(symbol: &str, settings: &InstrumentSettings) -> Stop {
    let (option, value) = match (settings.splits.first(), settings.multiplier) {
        (Some(split), _) => ("--split", split.to_string()),
        (None, Some(multiplier)) => ("--multiplier", multiplier.to_string()),
        (None, None) => ("--opening-holding", settings.opening_holding.to_string()),
    };
    Stop::BadUsage(if symbol.is_empty() {
        format!("{option} is for one symbol, and the trades have several. Name it, as in {option} SYMBOL:{value}.")
    } else {
        format!("{option} names {symbol}, which is in none of the files.")
    })
}

impl<'a> Context<'a> {
    pub fn new(shared: &'a Shared, timings: &'a Timings) -> Result<Self, Stop> {
        let engine = Engine::new(timings.time("read", || Home::of_user().importer())?);
        Ok(Self { shared, timings, engine, out: BufWriter::with_capacity(1 << 16, io::stdout()) })
    }

    /// Fails unless every file could be loaded and every option applies to something.
    pub fn load(&self, prices: Option<&Path>, trades: &[PathBuf]) -> Result<Loaded, Stop> {
        let inputs = self.shared.import.inputs(prices, trades);
        self.load_inputs(&inputs, &inputs.instruments)
    }

    /// `stated` are the settings from the options. The journal's own need not apply to anything.
    fn load_inputs(&self, inputs: &Inputs, stated: &Instruments) -> Result<Loaded, Stop> {
        let loaded = Loaded::new(&self.engine, inputs, self.timings).whole()?;
        if let Some((symbol, settings)) = loaded.unused_settings().find(|(symbol, _)| !stated.get(symbol).is_empty()) {
            return Err(unused_option(symbol, settings));
        }
        Ok(loaded)
    }

    pub fn load_files(&self, files: &Files) -> Result<Loaded, Stop> {
        let trades = Some(files.trades.as_slice()).filter(|trades| !trades.is_empty());
        self.load_prices(files.prices.as_deref(), trades)
    }

    /// A file of prices or else the library's for `--symbol`. With `None` for trades, the library's get the journal's.
    pub fn load_prices(&self, prices: Option<&Path>, trades: Option<&[PathBuf]>) -> Result<Loaded, Stop> {
        if prices.is_some() { self.load(prices, trades.unwrap_or_default()) } else { self.load_symbol(trades) }
    }

    /// The journal's trades and answers, under the options.
    fn journal_inputs(&self, options: &Inputs) -> Result<Inputs, Stop> {
        let mut inputs = Inputs::of_journal(&Home::of_user().journal())?;
        let mut answers = inputs.answers();
        answers.overlay(&options.answers());
        inputs.set_answers(answers);
        inputs.rates.extend(options.rates.clone());
        for source in &mut inputs.trades {
            source.settings.trusts_fills |= self.shared.import.trust_fills;
            source.settings.zone = self.shared.import.trades_zone.clone().or(source.settings.zone.take());
        }
        Ok(Inputs { symbol: options.symbol.clone(), interval: options.interval, ..inputs })
    }

    pub fn load_journal(&self) -> Result<Loaded, Stop> {
        let options = self.shared.import.inputs(None, &[]);
        let inputs = self.journal_inputs(&options)?;
        if inputs.trades.is_empty() {
            return Err(Stop::BadUsage(
                "The journal has no trades. Name an export, or keep one with `hindsight journal add FILE`.".into(),
            ));
        }
        self.load_inputs(&inputs, &options.instruments)
    }

    fn load_symbol(&self, trades: Option<&[PathBuf]>) -> Result<Loaded, Stop> {
        let import = &self.shared.import;
        let Some(symbol) = &import.symbol else {
            return Err(Stop::BadUsage("Name a file of prices, or with --symbol one of the journal's symbols.".into()));
        };
        if import.adjusted || import.stamps.is_some() || import.prices_zone.is_some() {
            return Err(Stop::BadUsage(
                "--adjusted, --stamps and --prices-zone are for a file. The library's prices are as they were added."
                    .into(),
            ));
        }
        let options = import.inputs(None, trades.unwrap_or_default());
        let mut inputs = self.journal_inputs(&options)?;
        if trades.is_some() {
            inputs.trades = options.trades;
            // They are what came before the journal's trades.
            inputs.instruments.forget_opening_holdings();
            for (symbol, stated) in options.instruments.iter() {
                inputs.instruments.edit(symbol, |settings| settings.opening_holding = stated.opening_holding);
            }
        }
        let journal = Home::of_user().journal();
        let dates = self.shared.policy.dates();
        let inputs = self.timings.time("read", || library_inputs(&self.engine, &journal, inputs, symbol, dates))?;
        self.load_inputs(&inputs, &options.instruments)
    }

    pub fn write_chart(
        &self,
        path: &Path,
        picture: &Picture,
        caption: Caption,
        inputs: &[PathBuf],
        lay_out: impl FnOnce(&Page) -> Scene,
    ) -> Result<(), Stop> {
        let format = ImageFormat::of(path)?;
        let page =
            Page { size: picture.size.in_points(), theme: Theme::of(picture.theme == "dark"), caption: Some(caption) };
        Ok(self.timings.time("render", || {
            write_file(path, inputs, |out| out.write_all(&format.encode(&lay_out(&page), picture.size)?))
        })?)
    }

    pub fn write_dataset(&mut self, dataset: Dataset, output: Option<&Path>, inputs: &[PathBuf]) -> Result<(), Stop> {
        match output {
            None => dataset.write(if self.shared.json { Format::Json } else { Format::Csv }, &mut self.out)?,
            Some(path) => {
                let format = Format::of(path)?;
                write_file(path, inputs, |out| dataset.write(format, out))?;
            }
        }
        Ok(())
    }
}
