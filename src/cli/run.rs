//! What every command shares: reading its files, and writing its results.

use std::{
    io::{self, BufWriter},
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

use indicatif::ProgressBar;

use super::{
    Stop,
    args::{Picture, Shared},
};
use crate::{
    chart::{Caption, Page, Scene, Theme},
    export::{Dataset, Format, ImageFormat, write_file},
    import::TradeFile,
    market::{DateRange, Notice, Rules},
    opened::Opened,
    progress::{Halt, Progress, Timings},
    review::Study,
    workspace::Home,
};

/// Longer lists are cut at a terminal.
pub const MOST_ROWS: usize = 50;

pub struct Run<'a> {
    pub shared: &'a Shared,
    pub timings: &'a Timings,
    pub out: BufWriter<io::Stdout>,
}

/// Nothing cancels work on the command line, so it always has a result. At a terminal, slow work shows a bar.
pub fn finished<T>(work: impl FnOnce(&Progress) -> Option<T>) -> Result<T, Stop> {
    let (progress, (working, ended)) = (&Progress::default(), mpsc::channel::<()>());
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            let bar = ProgressBar::new(100);
            while ended.recv_timeout(Duration::from_millis(400)) == Err(RecvTimeoutError::Timeout) {
                progress.fraction().into_iter().for_each(|done| bar.set_position((100.0 * done) as u64));
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work(progress)
    });
    result.ok_or_else(|| Notice::warning("There is nothing to work on.").into())
}

/// [`finished`], for work that may refuse its input.
pub fn finished_or_refused<T>(work: impl FnOnce(&Progress) -> Result<T, Halt>) -> Result<T, Stop> {
    Ok(finished(|progress| Halt::settled(work(progress)))??)
}

impl Run<'_> {
    pub(super) fn open(&self, prices: Option<&Path>, trades: &[PathBuf]) -> Result<Opened, Stop> {
        let inputs = self.shared.import.inputs(prices, trades);
        Ok(self.timings.time("read", || Opened::read(Home::of_user().importer()?, inputs))?)
    }

    /// The study of the prices with some of the trade files, and what there is to say about reading them.
    pub(super) fn study(&self, opened: &Opened, trades: &[Arc<TradeFile>]) -> Result<(Arc<Study>, Vec<Notice>), Stop> {
        let dates = DateRange { from: self.shared.policy.from, to: self.shared.policy.to };
        Ok(opened.study(trades, dates, self.timings)?)
    }

    /// The preset or the fit, under whatever was stated outright.
    pub(super) fn rules(&self, study: Option<&Study>) -> Result<Rules, Stop> {
        let policy = &self.shared.policy;
        let base = match (policy.preset.as_slice(), policy.fit) {
            ([], false) => Rules::default(),
            ([], true) => study.map_or(Rules::default(), |study| study.fitted(Rules::default())),
            ([preset], false) => preset.applied(Rules::default()),
            _ => {
                return Err(Stop::BadUsage(
                    "Give one --preset, or --fit. To compare several policies, use side-by-side.".into(),
                ));
            }
        };
        Ok(policy.stated_over(base))
    }

    pub(super) fn write_chart(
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

    pub(super) fn write_dataset(
        &mut self,
        dataset: Dataset,
        output: Option<&Path>,
        opened: &Opened,
    ) -> Result<(), Stop> {
        match output {
            None => dataset.write(if self.shared.json { Format::Json } else { Format::Csv }, &mut self.out)?,
            Some(path) => {
                let format = Format::of(path)?;
                write_file(path, &opened.paths(), |out| dataset.write(format, out))?;
            }
        }
        Ok(())
    }
}
