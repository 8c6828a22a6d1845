//! Any records under any policies, in one table.

use std::sync::Arc;

use super::{Assumptions, Metrics, Review, Study, performance::round_trips};
use crate::{
    market::{Policy, Preset, Rate, Rules},
    progress::{Progress, Timings},
};

/// A named record on the bars that all contenders share.
#[derive(Clone, Debug)]
pub struct Contender {
    pub name: String,
    pub study: Arc<Study>,
}

/// One record, or the optimum, under one policy.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Column {
    pub record: String,
    pub policy_name: String,
    pub policy: Policy,
    pub positions: usize,
    pub round_trips: usize,
    /// What the metrics of trades leave out.
    pub open_return: Option<f64>,
    pub metrics: Metrics,
    /// To the optimum under the same policy; `None` for the optimum itself.
    pub ratio: Option<Metrics>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct SideBySide {
    /// Policy by policy, each with the same records in the same order.
    pub columns: Vec<Column>,
}

impl SideBySide {
    /// Names the user's own policy, the presets on top of `base`, and pinned policies.
    pub fn named(own: Option<Rules>, presets: &[Preset], base: Rules, pinned: &[Rules]) -> Vec<(String, Rules)> {
        let own = own.map(|rules| ("Current".to_string(), rules));
        let presets = presets.iter().map(|preset| (format!("{preset:?}"), preset.applied(base)));
        let pinned = pinned.iter().zip(1..).map(|(rules, number)| (format!("Pin {number}"), *rules));
        let with_rates = |(name, rules): (String, Rules)| {
            (format!("{name} ({} / {})", Rate(rules.min_return), Rate(rules.max_drawdown)), rules)
        };
        own.into_iter().chain(presets).chain(pinned).map(with_rates).collect()
    }

    /// Unless the user has set a cost, the first contender's is used for all, so that they meet one optimum.
    /// `None` if cancelled, or without a contender.
    pub fn new(
        contenders: &[Contender],
        policies: &[(String, Rules)],
        assumptions: Assumptions,
        progress: &Progress,
    ) -> Option<Self> {
        let mut columns = Vec::new();
        progress.expect(contenders.len() * policies.len());
        for (policy_name, rules) in policies {
            let policy = contenders.first()?.study.policy(*rules);
            let mut held = None;
            for contender in contenders {
                let rules = Rules { cost: Some(policy.cost), ..*rules };
                let review = Review::new(contender.study.clone(), rules, assumptions, &Timings::default());
                let column = |record: String, performance: &super::Performance, is_optimum: bool| Column {
                    record,
                    policy_name: policy_name.clone(),
                    policy,
                    positions: performance.positions.len(),
                    round_trips: round_trips(&performance.positions),
                    open_return: performance.open_return,
                    metrics: performance.metrics,
                    ratio: (!is_optimum).then(|| performance.metrics.over(&review.optimal.metrics)),
                };
                if held.is_none() {
                    columns.push(column("Optimum".into(), &review.optimal, true));
                    held = Some(column("Buy and hold".into(), &review.buy_and_hold, false));
                }
                if let Some(real) = &review.real {
                    columns.push(column(contender.name.clone(), &real.performance, false));
                    columns.push(column(format!("{}, what if", contender.name), &real.what_if, false));
                }
                progress.step()?;
            }
            columns.extend(held);
        }
        Some(Self { columns })
    }

    /// The columns of each policy in turn.
    pub fn by_policy(&self) -> impl Iterator<Item = &[Column]> {
        self.columns.chunk_by(|a, b| a.policy_name == b.policy_name)
    }
}
