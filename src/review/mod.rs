//! The review: given a policy, what was there to be had, and how much of it did the trader get?

mod activity;
mod breakdown;
mod curve;
mod distribution;
mod equity;
mod exact;
mod footprint;
mod gap;
mod matching;
mod metric;
mod opportunity;
mod outcome;
mod performance;
mod policy_map;
mod position;
mod record;
mod side_by_side;
mod skill;
mod study;
mod swing;
mod verdict;
mod what_if;

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use activity::{Activity, Outlook};
pub use breakdown::{Group, Grouping, breakdown};
pub use curve::Curve;
pub use distribution::{Histogram, Judgement, ScoreHistograms};
pub use footprint::Footprint;
pub use gap::{Cause, Gap};
pub use matching::{Ledger, Lot};
pub use metric::{Figure, Metric, Metrics, Undefined, written_ratio};
pub use opportunity::{Opportunity, Scores};
pub use outcome::{Breach, Outcome};
pub use performance::{Performance, RelativeProfit, Year};
pub use policy_map::{MapFigure, MapRequest, PolicyMap};
pub use position::{Position, total};
pub use record::{Record, RoundTrip};
pub use side_by_side::{Column, Contender, SideBySide};
pub use skill::Skill;
pub use study::Study;
pub use swing::swings;
pub use verdict::Verdict;
pub use what_if::ExitRule;

use crate::{
    market::{Fix, Method, Notice, Policy, Rate, Rules, Side, format},
    progress::Timings,
};

/// What a review assumes besides its policy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Assumptions {
    /// Taken from the bars' times unless set.
    pub bars_per_year: Option<f64>,
    /// The annual risk-free rate.
    pub risk_free: f64,
    pub exit_rule: ExitRule,
}

impl Assumptions {
    pub fn year(&self, study: &Study) -> Year {
        Year { bars: self.bars_per_year.unwrap_or(study.bars_per_year), risk_free: self.risk_free }
    }
}

/// The real trades under a policy.
#[derive(Debug)]
pub struct Real {
    pub performance: Performance,
    pub ratio: Metrics,
    pub what_if: Performance,
    /// One for each of the record's round trips.
    pub outcomes: Vec<Outcome>,
    pub gap: Gap,
    pub verdict: Option<Verdict>,
}

/// Everything that follows a slider at once. The slower figures are in [`Judgement`].
#[derive(Debug)]
pub struct Review {
    pub study: Arc<Study>,
    pub rules: Rules,
    pub assumptions: Assumptions,
    pub year: Year,
    pub opportunity: Opportunity,
    pub optimal: Performance,
    pub buy_and_hold: Performance,
    pub real: Option<Real>,
}

impl Review {
    pub fn new(study: Arc<Study>, rules: Rules, assumptions: Assumptions, timings: &Timings) -> Self {
        let (close, policy) = (study.close(), study.policy(rules));
        let year = assumptions.year(&study);
        let opportunity = Opportunity::new(close, policy, timings);
        let optimum = opportunity.optimum(close, timings);
        let (optimal, buy_and_hold, real) = timings.time("metrics", || {
            let perform = |positions| Performance::new(close, positions, year);
            let held = vec![Position::between(close, Side::Long, 0..close.len() - 1, &policy)];
            let traded = |record: &Record| {
                let positions = record.costed(&policy);
                let by_rule = what_if::what_if(
                    &study,
                    &positions,
                    |side| opportunity.activity(side),
                    &policy,
                    assumptions.exit_rule,
                );
                rayon::join(|| perform(positions), || perform(by_rule))
            };
            let ((optimal, buy_and_hold), traded) = rayon::join(
                || rayon::join(|| perform(optimum), || perform(held)),
                || study.record.as_ref().map(traded),
            );
            let real = study.record.as_ref().zip(traded).map(|(record, (performance, what_if))| {
                let outcome = |trip| Outcome::new(trip, &performance.positions, &study, &opportunity);
                let (outcomes, gap) = rayon::join(
                    || record.trips.par_iter().with_min_len(512).map(outcome).collect(),
                    || Gap::new(close, &optimal.positions, &performance.positions),
                );
                let verdict = Verdict::new(record, &performance, &optimal);
                Real { ratio: performance.metrics.over(&optimal.metrics), performance, what_if, outcomes, gap, verdict }
            });
            (optimal, buy_and_hold, real)
        });
        Self { study, rules, assumptions, year, opportunity, optimal, buy_and_hold, real }
    }

    pub fn policy(&self) -> &Policy {
        &self.opportunity.policy
    }

    pub fn traded(&self) -> Option<(&Record, &Real)> {
        self.study.record.as_ref().zip(self.real.as_ref())
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.real.as_ref()?.verdict.as_ref()
    }

    /// The verdict in a sentence or two; without trades, what the policy allowed.
    pub fn sentence(&self) -> String {
        self.told(self.verdict_sentence())
    }

    /// See [`Record::told`].
    pub fn told(&self, sentence: String) -> String {
        match &self.study.record {
            Some(record) => record.told(sentence),
            None => sentence,
        }
    }

    fn verdict_sentence(&self) -> String {
        if let Some(verdict) = self.verdict() {
            return verdict.sentence();
        }
        let opening = if self.real.is_some() { "None of your trades opens in this range. " } else { "" };
        let sum = self.optimal.marked_return;
        match self.optimal.positions.len() {
            0 => format!("{opening}This policy allowed no trade."),
            count => format!(
                "{opening}This policy allowed {}, worth {} in all: {} at a stake of 10,000.",
                format::counted(count, "position"),
                format::percent(sum),
                format::money(sum * 10_000.0)
            ),
        }
    }

    /// Under the exact method, the ceiling that it finds.
    pub fn ceiling(&self) -> Option<String> {
        let profit = format::money(self.optimal.net_profit);
        (self.policy().method == Method::Exact)
            .then(|| format!("Holding one unit and keeping the policy, the most to be had was {profit}."))
    }

    /// Which costs the real trades were charged.
    pub fn cost_basis(&self) -> Option<String> {
        let cost = Rate(self.policy().cost);
        Some(self.told(match (self.study.record.as_ref()?.has_fees, self.rules.cost) {
            (true, None) => format!("Your trades pay the file's fees, and the optimum their average, {cost}."),
            (true, Some(_)) => format!("Your trades pay the file's fees, and the optimum the policy's {cost}."),
            (false, None) => "The trades have no fees, so no cost is charged to them or to the optimum.".into(),
            (false, Some(_)) => format!("The trades have no fees, so they pay the policy's {cost}, like the optimum."),
        }))
    }

    pub fn notices(&self) -> Vec<Notice> {
        let mut notices = self.study.record.as_ref().map(|record| record.notices.clone()).unwrap_or_default();
        if self.study.record.as_ref().is_some_and(|record| !record.has_fees && !record.is_simulated())
            && self.rules.cost.is_none()
        {
            notices.extend(self.cost_basis().map(Notice::remark));
        }
        if self.optimal.positions.is_empty() {
            let policy = self.policy();
            let potentials = policy.sides.allowed().flat_map(|side| &self.opportunity.activity(side).potential);
            let best = potentials.fold(f64::NEG_INFINITY, |best, potential| best.max(*potential));
            let reason = match best {
                _ if policy.is_enough(best) => "no swing earns the minimum return".into(),
                ..=0.0 => "no move beats the cost before the drawdown limit ends it".into(),
                _ => format!(
                    "the best move earns {} net, short of the minimum of {}",
                    Rate(best),
                    Rate(policy.min_return)
                ),
            };
            notices.push(Notice::warning(format!("There is no optimal position: {reason}.")).with([Fix::Fit]));
        }
        notices
    }
}
