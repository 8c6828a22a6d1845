//! A study under one policy: the optimum, the real trades, and the gap between them.

use std::sync::{Arc, OnceLock};

use super::{
    Assumptions, Gap, Ladder, Metrics, Opportunity, Performance, Position, Record, Study, TripOutcome, Verdict, Year,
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
    /// A command prints only a few of a long record's.
    outcomes: OnceLock<Vec<TripOutcome>>,
    pub gap: Gap,
    pub verdict: Option<Verdict>,
}

impl Real {
    /// With the optimum's own performance, which is worked out at the same time.
    fn beside(
        optimum: Vec<Position>,
        record: &Record,
        study: &Study,
        opportunity: &Opportunity,
        assumptions: Assumptions,
    ) -> (Performance, Self) {
        let policy = &opportunity.policy;
        let close = study.close();
        let year = assumptions.year(study);
        let measure = |positions: &[Position]| Performance::without_positions(close, positions, year);
        let positions = record.costed(policy);
        let in_holes = record.costed_in_holes(policy);
        let with_other_exits = || {
            let by_rule = what_if(study, &positions, &opportunity.deadlines, policy, assumptions.exit_rule);
            let inputs = LadderInputs {
                study,
                record,
                opportunity,
                real: &positions,
                what_if: &by_rule,
                optimal: &optimum,
                in_holes: &in_holes,
            };
            let (what_if, ladder) = rayon::join(|| measure(&by_rule), || Ladder::new(&inputs));
            (what_if.holding(by_rule), ladder)
        };
        let of_optimum = || rayon::join(|| Gap::new(close, &optimum, &positions), || measure(&optimum));
        let ((gap, optimal), ((mut what_if, ladder), performance)) =
            rayon::join(of_optimum, || rayon::join(with_other_exits, || measure(&positions)));

        let optimal = optimal.holding(optimum);
        let mut performance = performance.holding(positions);
        performance.add_money_of(&in_holes);
        what_if.add_money_of(&in_holes);
        let verdict = ladder.and_then(|ladder| Verdict::new(record, &performance, &optimal, &in_holes, &gap, ladder));
        let ratio = performance.metrics.over(&optimal.metrics);
        (optimal, Self { ratio, performance, what_if, outcomes: OnceLock::new(), gap, verdict })
    }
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
        let ((optimal, buy_and_hold), real) = timings.time("metrics", || {
            let buy_and_hold = || Performance::new(close, held, year);
            let Some(record) = &study.record else {
                return (rayon::join(|| Performance::new(close, optimum, year), buy_and_hold), None);
            };
            let ((optimal, real), buy_and_hold) =
                rayon::join(|| Real::beside(optimum, record, &study, &opportunity, assumptions), buy_and_hold);
            ((optimal, buy_and_hold), Some(real))
        });
        Self { study, rules, assumptions, year, opportunity, optimal, buy_and_hold, real }
    }

    pub fn policy(&self) -> &Policy {
        &self.opportunity.policy
    }

    pub fn traded(&self) -> Option<(&Record, &Real)> {
        self.study.record.as_ref().zip(self.real.as_ref())
    }

    /// One for each of the record's round trips.
    pub fn outcomes(&self) -> &[TripOutcome] {
        let Some((record, real)) = self.traded() else { return &[] };
        // Not `get_or_init`: a thread that waits for the others' share may be given work that asks for them again.
        if real.outcomes.get().is_none() {
            let all = TripOutcome::of_all(&record.trips, &real.performance.positions, &self.study, &self.opportunity);
            let _ = real.outcomes.set(all);
        }
        real.outcomes.get().map_or(&[], Vec::as_slice)
    }

    /// One of them, without working out the others. `trip` must be of the record.
    pub fn outcome(&self, trip: usize) -> TripOutcome {
        match self.traded() {
            Some((record, real)) if real.outcomes.get().is_none() => {
                TripOutcome::new(&record.trips[trip], &real.performance.positions, &self.study, &self.opportunity)
            }
            _ => self.outcomes()[trip],
        }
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
