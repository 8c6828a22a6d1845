//! The commands `review`, `signals` and `chart`.

use std::{path::Path, sync::Arc};

use super::{
    Stop,
    args::{Files, Picture},
    print,
    run::{MOST_ROWS, Run, finished},
};
use crate::{
    chart::{Caption, Layer, Look, Scale, Subject, review_chart},
    export::{self, Dataset, Format, ImageFormat, ReportContents, write_file},
    indicators::{Indicators, Periods},
    market::{Notebook, Notice},
    opened::Opened,
    report::{self, TripColumn, Trips},
    review::{Judgement, Opportunity, Review},
};

impl Run<'_> {
    fn reviewed(&self, files: &Files) -> Result<(Opened, Arc<Review>, Vec<Notice>), Stop> {
        let opened = self.open(Some(&files.prices), &files.trades)?;
        let (study, notices) = self.study(&opened, &opened.trades)?;
        let review =
            Review::new(study.clone(), self.rules(Some(&study))?, self.shared.policy.assumptions(), self.timings);
        let notices = print::notices(notices.into_iter().chain(review.notices()));
        Ok((opened, Arc::new(review), notices))
    }

    pub(super) fn review(&mut self, files: &Files, html: Option<&Path>) -> Result<(), Stop> {
        let (opened, review, notices) = self.reviewed(files)?;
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
                    inputs: &opened.inputs,
                    notices: &notices,
                };
                write_file(path, &opened.paths(), |out| out.write_all(export::html_report(&contents)?.as_bytes()))
            })?;
        }
        if self.shared.json {
            return Ok(print::json(&mut self.out, &export::review_json(&review, judgement, notebook, &notices))?);
        }
        self.print_review(&review, judgement, &opened.inputs.trade_names())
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

    pub(super) fn signals(&mut self, files: &Files, output: Option<&Path>) -> Result<(), Stop> {
        output.map(Format::of).transpose()?;
        let opened = self.open(Some(&files.prices), &files.trades)?;
        let (study, notices) = self.study(&opened, &opened.trades)?;
        print::notices(notices);
        let opportunity = Opportunity::new(study.close(), study.policy(self.rules(Some(&study))?), self.timings);
        let optimum = opportunity.optimum(study.close(), self.timings);
        self.write_dataset(
            Dataset::signals(&study, &opportunity, &optimum, Periods::default(), self.timings),
            output,
            &opened,
        )
    }

    pub(super) fn chart(
        &mut self,
        files: &Files,
        output: &Path,
        picture: &Picture,
        layers: &[Layer],
        scale: Scale,
    ) -> Result<(), Stop> {
        ImageFormat::of(output)?;
        let (opened, review, _) = self.reviewed(files)?;
        let usual = Look { scale, ..Look::default() };
        let look = &if layers.is_empty() { usual } else { Look { layers: layers.iter().copied().collect(), ..usual } };
        let indicators =
            Indicators::new(review.study.series.clone(), Periods::default(), look.wanted(), None, self.timings);
        self.write_chart(
            output,
            picture,
            Caption::of(&review, &opened.inputs.trade_names()),
            &opened.paths(),
            |page| review_chart(page, &Subject::new(review.clone()), Some(&indicators), look),
        )?;
        if self.shared.json {
            print::json(
                &mut self.out,
                &serde_json::json!({ "file": output.to_string_lossy(), "size": picture.size, "policy": review.policy() }),
            )?;
        }
        Ok(())
    }
}
