//! The commands `side-by-side` and `policy-map`.

use std::path::{Path, PathBuf};

use super::{
    Stop,
    args::{Files, Picture},
    print,
    run::{Run, finished},
    strategy::TrialArgs,
};
use crate::{
    chart::{self, Caption},
    export::ImageFormat,
    market::{Preset, Rules},
    report,
    review::{Contender, MapFigure, MapRequest, Metric, PolicyMap, SideBySide},
    strategies::Strategy,
};

impl Run<'_> {
    pub(super) fn side_by_side(
        &mut self,
        prices: &Path,
        records: &[PathBuf],
        (strategies, settings): (&[Strategy], &TrialArgs),
        metric: Metric,
        output: Option<&Path>,
        picture: &Picture,
    ) -> Result<(), Stop> {
        output.map(ImageFormat::of).transpose()?;
        let (opened, policy) = (self.open(Some(prices), records)?, &self.shared.policy);
        let (mut contenders, mut notices) = (Vec::new(), Vec::new());
        for trades in opened.trades.chunks(1).chain(records.is_empty().then_some([].as_slice())) {
            let (study, read) = self.study(&opened, trades)?;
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
            self.write_chart(path, picture, caption, &opened.paths(), |page| {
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

    pub(super) fn policy_map(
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
        let opened = self.open(Some(&files.prices), &files.trades)?;
        let (study, notices) = self.study(&opened, &opened.trades)?;
        print::notices(notices.into_iter().chain(study.record.iter().flat_map(|record| record.notices.clone())));
        let rules = self.rules(Some(&study))?;
        let request = MapRequest { rules, figure, exit_rule: self.shared.policy.assumptions().exit_rule, steps };
        let map = self.timings.time("metrics", || finished(|progress| PolicyMap::new(&study, request, progress)))?;
        let caption = Caption::across(&study, &study.policy(rules), &opened.inputs.trade_names());
        if let Some(path) = output {
            let current = Some([rules.min_return, rules.max_drawdown]);
            self.write_chart(path, picture, caption.clone(), &opened.paths(), |page| {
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
}
