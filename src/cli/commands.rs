use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Stop,
    args::{Command, Files, Picture, Shared},
    loading::{Loaded, rules},
    print,
    strategy::TrialArgs,
};
use crate::{
    account::{Overview, PriceFolder},
    chart::{self, Caption, Focus, Layer, Look, Page, PriceChart, Scale, Scene, Subject, Theme, Viewport},
    export::{self, Dataset, Format, ImageFormat, ReportContents, write_file},
    import,
    indicators::{Indicators, Periods},
    market::{Notebook, Notice, Preset, Rules},
    progress::{Progress, Timings},
    report::{self, TripColumn, Trips},
    review::{Contender, Judgement, MapFigure, MapRequest, Metric, Opportunity, PolicyMap, Review, SideBySide},
    strategies::Strategy,
};

/// Longer lists are cut at a terminal.
const MOST_ROWS: usize = 50;

pub struct Run<'a> {
    pub shared: &'a Shared,
    pub timings: &'a Timings,
    pub out: BufWriter<io::Stdout>,
}

pub fn run(command: &Command, shared: &Shared, timings: &Timings) -> Result<(), Stop> {
    let mut run = Run { shared, timings, out: BufWriter::with_capacity(1 << 16, io::stdout()) };
    match command {
        Command::Review { files, html } => run.review(files, html.as_deref()),
        Command::Signals { files, output } => run.signals(files, output.as_deref()),
        Command::Fills { trades, output } => run.fills(trades, output.as_deref()),
        Command::Chart { files, output, picture, layers, scale } => run.chart(files, output, picture, layers, *scale),
        Command::SideBySide { prices, record, strategy, metric, output, picture, trial } => {
            run.side_by_side(prices, record, (strategy, trial), *metric, output.as_deref(), picture)
        }
        Command::Backtest(args) => run.backtest(args),
        Command::RelativeProfit { table, actual, forecast } => run.relative_profit(table, actual, forecast),
        Command::Forecast { file, lab } => run.forecast(file, lab),
        Command::Compare { files, lab } => run.compare(files, lab),
        Command::Sign(args) => run.sign(args),
        Command::PolicyMap { files, figure, steps, output, picture } => {
            run.policy_map(files, *figure, *steps, output.as_deref(), picture)
        }
        Command::Account { trades, prices } => run.account(trades, prices.as_deref()),
    }?;
    Ok(run.out.flush()?)
}

/// Nothing cancels work on the command line, so it always has a result.
pub fn finished<T>(work: impl FnOnce(&Progress) -> Option<T>) -> Result<T, Stop> {
    work(&Progress::default()).ok_or_else(|| Notice::warning("There is nothing to work on.").into())
}

impl Run<'_> {
    fn reviewed(&self, files: &Files) -> Result<(Loaded, Arc<Review>, Vec<Notice>), Stop> {
        let loaded = Loaded::read(Some(&files.prices), &files.trades, self.shared, self.timings)?;
        let (study, notices) = loaded.study(&loaded.trades, self.shared, self.timings)?;
        let review = Review::new(
            study.clone(),
            rules(Some(&study), self.shared)?,
            self.shared.policy.assumptions(),
            self.timings,
        );
        let notices = print::notices(notices.into_iter().chain(review.notices()));
        Ok((loaded, Arc::new(review), notices))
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
        loaded: &Loaded,
    ) -> Result<(), Stop> {
        match output {
            None => dataset.write(if self.shared.json { Format::Json } else { Format::Csv }, &mut self.out)?,
            Some(path) => {
                let format = Format::of(path)?;
                write_file(path, &loaded.paths(), |out| dataset.write(format, out))?;
            }
        }
        Ok(())
    }

    fn review(&mut self, files: &Files, html: Option<&Path>) -> Result<(), Stop> {
        let (loaded, review, notices) = self.reviewed(files)?;
        let judgement = &self.timings.time("skill", || finished(|progress| Judgement::new(&review, progress)))?;
        let notebook = &Notebook::default();
        if let Some(path) = html {
            let look = &Look::default();
            let indicators =
                Indicators::new(review.study.series.clone(), Periods::default(), look.wanted(), None, self.timings);
            self.timings.time("render", || {
                let subject = &Subject::new(review.clone());
                let contents = ReportContents {
                    subject,
                    indicators: Some(&indicators),
                    look,
                    judgement,
                    notebook,
                    inputs: &loaded.inputs,
                    notices: &notices,
                };
                write_file(path, &loaded.paths(), |out| out.write_all(export::html_report(&contents)?.as_bytes()))
            })?;
        }
        if self.shared.json {
            return Ok(print::json(&mut self.out, &export::review_json(&review, judgement, notebook, &notices))?);
        }
        self.print_review(&review, judgement, &loaded.inputs.trade_names())
    }

    pub(super) fn print_review(
        &mut self,
        review: &Review,
        judgement: &Judgement,
        trades: &[String],
    ) -> Result<(), Stop> {
        let (out, notebook) = (&mut self.out, &Notebook::default());
        let Caption { subject, policy } = Caption::of(review, trades);
        let skill = judgement.skill.as_ref().map(|skill| review.told(skill.sentence()));
        let lines = [
            Some(subject),
            Some(policy),
            review.cost_basis(),
            Some(String::new()),
            Some(review.sentence()),
            review.ceiling(),
            skill,
        ];
        lines.iter().flatten().try_for_each(|line| print::line(out, line))?;
        print::table(out, &report::metrics_table(review, true), 0)?;
        if let Some(((gap, _), trips)) = report::gap_table(review).zip(Trips::of(review, notebook)) {
            use TripColumn::{
                Bars, Best, Breach, Capture, Closed, Entry, Exit, Net, Opened, Profit, Quantity, Side, Worst,
            };
            let (all, columns) = (
                trips.record.trips.len(),
                [Side, Opened, Closed, Quantity, Entry, Exit, Net, Profit, Bars, Capture, Worst, Best, Breach],
            );
            print::table(out, &gap, 0)?;
            print::table(out, &report::scores_table(judgement), 0)?;
            print::table(out, &trips.table(0..all.min(MOST_ROWS), &columns), all)?;
        }
        let optimum = &review.optimal.positions;
        Ok(print::table(
            out,
            &report::positions_table(review, &optimum[..optimum.len().min(MOST_ROWS)]),
            optimum.len(),
        )?)
    }

    fn signals(&mut self, files: &Files, output: Option<&Path>) -> Result<(), Stop> {
        output.map(Format::of).transpose()?;
        let loaded = Loaded::read(Some(&files.prices), &files.trades, self.shared, self.timings)?;
        let (study, notices) = loaded.study(&loaded.trades, self.shared, self.timings)?;
        print::notices(notices);
        let opportunity =
            Opportunity::new(study.close(), study.policy(rules(Some(&study), self.shared)?), self.timings);
        let optimum = opportunity.optimum(study.close(), self.timings);
        self.write_dataset(
            Dataset::signals(&study, &opportunity, &optimum, Periods::default(), self.timings),
            output,
            &loaded,
        )
    }

    fn fills(&mut self, trades: &[PathBuf], output: Option<&Path>) -> Result<(), Stop> {
        let loaded = Loaded::read(None, trades, self.shared, self.timings)?;
        let (mut fills, notices) = import::unpaired(&loaded.trades, &loaded.inputs.adjustments)?;
        let policy = &self.shared.policy;
        fills.retain(|fill| {
            policy.from.is_none_or(|from| fill.time.date() >= from) && policy.to.is_none_or(|to| fill.time.date() <= to)
        });
        print::notices(notices);
        self.write_dataset(Dataset::fills(&fills), output, &loaded)
    }

    fn chart(
        &mut self,
        files: &Files,
        output: &Path,
        picture: &Picture,
        layers: &[Layer],
        scale: Scale,
    ) -> Result<(), Stop> {
        ImageFormat::of(output)?;
        let (loaded, review, _) = self.reviewed(files)?;
        let usual = Look { scale, ..Look::default() };
        let look = &if layers.is_empty() { usual } else { Look { layers: layers.iter().copied().collect(), ..usual } };
        let indicators =
            Indicators::new(review.study.series.clone(), Periods::default(), look.wanted(), None, self.timings);
        self.write_chart(
            output,
            picture,
            Caption::of(&review, &loaded.inputs.trade_names()),
            &loaded.paths(),
            |page| {
                let (subject, viewport) = (&Subject::new(review.clone()), Viewport::of(review.study.range.clone()));
                PriceChart { subject, indicators: Some(&indicators), look, viewport, focus: Focus::default() }
                    .lay_out(page)
                    .0
            },
        )?;
        if self.shared.json {
            print::json(
                &mut self.out,
                &serde_json::json!({ "file": output.to_string_lossy(), "size": picture.size, "policy": review.policy() }),
            )?;
        }
        Ok(())
    }

    fn side_by_side(
        &mut self,
        prices: &Path,
        records: &[PathBuf],
        (strategies, settings): (&[Strategy], &TrialArgs),
        metric: Metric,
        output: Option<&Path>,
        picture: &Picture,
    ) -> Result<(), Stop> {
        output.map(ImageFormat::of).transpose()?;
        let (loaded, policy) = (Loaded::read(Some(prices), records, self.shared, self.timings)?, &self.shared.policy);
        let (mut contenders, mut notices) = (Vec::new(), Vec::new());
        for trades in loaded.trades.chunks(1).chain(records.is_empty().then_some([].as_slice())) {
            let (study, read) = loaded.study(trades, self.shared, self.timings)?;
            for notice in read.into_iter().chain(study.record.iter().flat_map(|record| record.notices.clone())) {
                notices.extend((!notices.contains(&notice)).then_some(notice));
            }
            contenders
                .push(Contender { name: trades.first().map(|file| file.name.clone()).unwrap_or_default(), study });
        }
        let notices = print::notices(notices);
        let stated = policy.stated_over(if policy.fit {
            contenders[0].study.fitted(Rules::default())
        } else {
            Rules::default()
        });
        for strategy in strategies {
            let backtest = self
                .run_trial(&contenders[0].study, settings.trial(*strategy, contenders[0].study.policy(stated).cost)?)?;
            contenders.push(Contender { name: backtest.median.name(), study: backtest.study });
        }
        let has_own = policy.fit || policy.min_return.is_some() || policy.max_drawdown.is_some();
        let presets = if policy.preset.is_empty() && !has_own { Preset::ALL.as_slice() } else { &policy.preset };
        let policies = SideBySide::named(has_own.then_some(stated), presets, stated, &[]);
        let comparison = self.timings.time("metrics", || {
            finished(|progress| SideBySide::new(&contenders, &policies, policy.assumptions(), progress))
        })?;
        if let Some(path) = output {
            let caption = Caption::across(&contenders[0].study, &comparison.columns[0].policy, &[]);
            self.write_chart(path, picture, caption, &loaded.paths(), |page| {
                chart::side_by_side_chart(page, &comparison, metric, true)
            })?;
        }
        if self.shared.json {
            let warnings: Vec<&String> = notices.iter().map(|notice| &notice.text).collect();
            return Ok(print::json(
                &mut self.out,
                &serde_json::json!({ "columns": comparison.columns, "warnings": warnings }),
            )?);
        }
        print::line(&mut self.out, &Caption::across(&contenders[0].study, &comparison.columns[0].policy, &[]).subject)?;
        let metrics: Vec<Metric> = Metric::all().collect();
        Ok(metrics.chunks(4).try_for_each(|metrics| {
            print::table(&mut self.out, &report::side_by_side_table(&comparison, metrics), 0)
        })?)
    }

    fn policy_map(
        &mut self,
        files: &Files,
        figure: Option<MapFigure>,
        steps: usize,
        output: Option<&Path>,
        picture: &Picture,
    ) -> Result<(), Stop> {
        output.map(ImageFormat::of).transpose()?;
        let figure = figure.unwrap_or(if files.trades.is_empty() { MapFigure::Optimum } else { MapFigure::default() });
        if figure.needs_trades() && files.trades.is_empty() {
            return Err(Stop::BadUsage("That figure needs --trades.".into()));
        }
        let loaded = Loaded::read(Some(&files.prices), &files.trades, self.shared, self.timings)?;
        let (study, notices) = loaded.study(&loaded.trades, self.shared, self.timings)?;
        print::notices(notices.into_iter().chain(study.record.iter().flat_map(|record| record.notices.clone())));
        let rules = rules(Some(&study), self.shared)?;
        let request = MapRequest { rules, figure, exit_rule: self.shared.policy.assumptions().exit_rule, steps };
        let map = self.timings.time("metrics", || finished(|progress| PolicyMap::new(&study, request, progress)))?;
        let caption = Caption::across(&study, &study.policy(rules), &loaded.inputs.trade_names());
        if let Some(path) = output {
            let current = Some([rules.min_return, rules.max_drawdown]);
            self.write_chart(path, picture, caption.clone(), &loaded.paths(), |page| {
                chart::policy_map_chart(page, &map, current)
            })?;
        }
        if self.shared.json {
            return Ok(print::json(&mut self.out, &map)?);
        }
        [caption.subject, caption.policy]
            .iter()
            .chain(&map.sentences())
            .try_for_each(|line| print::line(&mut self.out, line))?;
        Ok(print::table(&mut self.out, &report::policy_map_table(&map, steps.div_ceil(10)), 0)?)
    }

    fn account(&mut self, trades: &[PathBuf], prices: Option<&Path>) -> Result<(), Stop> {
        let loaded = Loaded::read(None, trades, self.shared, self.timings)?;
        let rules = rules(None, self.shared)?;
        let folder = prices.map(|path| PriceFolder { path, importer: &loaded.importer, rules });
        let mut overview = self.timings.time("match", || {
            finished(|progress| Overview::new(&loaded.trades, &loaded.inputs.adjustments, folder, progress))
        })?;
        let mismatches =
            overview.holdings.iter().filter_map(|holding| holding.reviewed.as_ref()?.as_ref().err().cloned());
        overview.notices = print::notices(overview.notices.iter().cloned().chain(mismatches));
        if self.shared.json {
            return Ok(print::json(&mut self.out, &export::overview_json(&overview))?);
        }
        print::table(&mut self.out, &report::overview_table(&overview), 0)?;
        let trips = || {
            overview.holdings.iter().flat_map(|holding| holding.record.trips.iter().map(move |trip| (holding, trip)))
        };
        Ok(print::table(&mut self.out, &report::account_trips_table(trips().take(MOST_ROWS)), trips().count())?)
    }
}
