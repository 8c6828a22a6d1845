//! A study under one policy: the optimum, the real trades, and the gap between them.

use std::sync::Arc;

use super::{
    Assumptions, Gap, Metrics, Opportunity, Performance, Position, Record, Study, TripOutcome, Verdict, Year,
    compare::what_if, gap::LadderInputs,
};
use crate::{
    market::{Policy, Rules, Side},
    progress::Timings,
};

/// The real trades under a policy.
#[derive(Debug)]
pub struct Real {
    pub performance: Performance,
    /// Each metric over the optimum's.
    pub ratio: Metrics,
    pub what_if: Performance,
    /// One for each of the record's round trips.
    pub outcomes: Vec<TripOutcome>,
    pub gap: Gap,
    pub verdict: Option<Verdict>,
}

/// Everything that follows a slider at once. The slower figures are in [`EntryStatistics`](super::EntryStatistics).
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
        let close = study.close();
        let policy = study.policy(rules);
        let year = assumptions.year(&study);
        let opportunity = Opportunity::of(&study.series, study.range.clone(), policy, timings);
        let optimum = opportunity.optimum(close, timings);
        let held = vec![Position::between(close, Side::Long, 0..close.len() - 1, &policy)];
        let perform = |positions| Performance::new(close, positions, year);
        let ((optimal, buy_and_hold), real) = timings.time("metrics", || {
            let Some(record) = &study.record else { return (rayon::join(|| perform(optimum), || perform(held)), None) };
            let positions = record.costed(&policy);
            let by_rule = || what_if(&study, &positions, &opportunity.deadlines, &policy, assumptions.exit_rule);
            // The gap is one long sweep, so the other threads take what can be shared out.
            let (gap, (by_rule, outcomes)) = rayon::join(
                || Gap::new(close, &optimum, &positions),
                || rayon::join(by_rule, || TripOutcome::of_all(&record.trips, &positions, &study, &opportunity)),
            );
            let ((optimal, buy_and_hold), (mut performance, mut what_if)) = rayon::join(
                || rayon::join(|| perform(optimum), || perform(held)),
                || rayon::join(|| perform(positions), || perform(by_rule)),
            );
            let in_holes = record.costed_in_holes(&policy);
            performance.add_money_of(&in_holes);
            what_if.add_money_of(&in_holes);
            let inputs = LadderInputs {
                study: &study,
                record,
                opportunity: &opportunity,
                real: &performance,
                what_if: &what_if,
                optimal: &optimal,
                in_holes: &in_holes,
            };
            let verdict = Verdict::new(&inputs, &gap);
            let ratio = performance.metrics.over(&optimal.metrics);
            ((optimal, buy_and_hold), Some(Real { ratio, performance, what_if, outcomes, gap, verdict }))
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

    /// The best net return of any entry on a side that the policy allows.
    pub fn best_potential(&self) -> f64 {
        let potentials = self.policy().sides.allowed().flat_map(|side| &self.opportunity.activity[side].potential);
        potentials.fold(f64::NEG_INFINITY, |best, potential| best.max(*potential))
    }
}
