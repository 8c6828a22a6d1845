//! Whether each close turned out to be a buy, a hold or a sell.

use std::{ops::Range, sync::Arc};

use super::{
    Goal,
    label::{BUY, HOLD, Label, Labels, SELL, class_of},
};
use crate::{
    market::{BySide, Policy, Rules, Series, Side},
    progress::Timings,
    review::{Assumptions, Opportunity, Outlook},
};

/// The bars, and the terms on which they are labelled and then traded.
pub struct TradingLabeller {
    pub series: Arc<Series>,
    /// The bars that are decided and traded.
    pub tested: Range<usize>,
    pub rules: Rules,
    pub assumptions: Assumptions,
    pub policy: Policy,
    pub horizon: usize,
    pub goal: Goal,
    pub threshold: f64,
}

impl TradingLabeller {
    /// Of the bars before `end`, and from those alone.
    pub fn labels(&self, train: &[usize], end: usize) -> Labels {
        let close = &self.series.close()[..end];
        match self.goal {
            Goal::Return => self.by_return(close),
            Goal::Activity => self.by_activity(close, train),
        }
    }

    fn by_return(&self, close: &[f64]) -> Labels {
        // A move of exactly the threshold is a hold, up or down.
        let bounds = vec![(-self.threshold).next_down(), self.threshold];
        let label = |bar: usize| {
            let later = *close.get(bar + self.horizon)?;
            // A return across zero has no meaning. The tested bars have none, but those before them may.
            if later <= 0.0 || close[bar] <= 0.0 {
                return None;
            }
            let number = later / close[bar] - 1.0;
            Some(Label { number, class: class_of(number, &bounds), stake: number.abs() })
        };
        Labels { by_row: (0..close.len()).map(label).collect(), bounds }
    }

    fn by_activity(&self, close: &[f64], train: &[usize]) -> Labels {
        let mut by_row = Vec::with_capacity(close.len());
        // No position is held across a close below zero.
        for stretch in close.chunk_by(|a, b| *a > 0.0 && *b > 0.0) {
            if stretch.len() < 2 {
                by_row.push(None);
                continue;
            }
            let bars = by_row.len()..by_row.len() + stretch.len();
            let opportunity = Opportunity::of(&self.series, bars, self.policy, &Timings::default());
            let scores = opportunity.all_scores(stretch, Side::Long).zip(opportunity.all_scores(stretch, Side::Short));
            for (bar, (long, short)) in scores.enumerate() {
                let rewards = long.zip(short).map(|(long, short)| BySide { long: long.reward, short: short.reward });
                by_row.push(rewards.map(|rewards| activity_label(&opportunity, bar, rewards)));
            }
        }
        // A predicted reward counts as a signal once it is nearer to a usual one than to none.
        let signals = train.iter().filter_map(|row| by_row[*row]).filter(|label| label.class != HOLD);
        let rewards: Vec<f64> = signals.map(|label| label.number.abs()).collect();
        let half = rewards.iter().sum::<f64>() / rewards.len().max(1) as f64 / 2.0;
        Labels { by_row, bounds: vec![-half, half] }
    }
}

/// The side with positive activity, or that with the greater potential if both have it.
fn activity_label(opportunity: &Opportunity, bar: usize, rewards: BySide<f64>) -> Label {
    let label = |(side, class): (Side, u8)| {
        let activity = &opportunity.activity[side];
        let label = Label { number: side.sign() * rewards[side], class, stake: activity.potential[bar] };
        (activity.outlook(bar) == Outlook::Positive).then_some(label)
    };
    let positive = [(Side::Long, BUY), (Side::Short, SELL)].into_iter().filter_map(label);
    positive.max_by(|a, b| a.stake.total_cmp(&b.stake)).unwrap_or(Label { number: 0.0, class: HOLD, stake: 0.0 })
}

#[cfg(test)]
mod tests {
    use super::{Arc, Assumptions, Goal, Rules, Series, TradingLabeller};
    use crate::market::{Bars, DAY, UtcTime, Zone};

    #[test]
    fn nothing_is_learnt_from_a_return_across_zero() {
        let close = vec![20.0, 22.0, 18.0, -37.0, 10.0, 13.0, 12.0, 16.0];
        let times = (0..8).map(|day| UtcTime(day * DAY)).collect();
        let series = Arc::new(Series::new("CL", Bars { times, close, ..Bars::default() }, Zone::Unmarked).unwrap());
        let rules = Rules::default();
        for goal in [Goal::Return, Goal::Activity] {
            let labeller = TradingLabeller {
                series: series.clone(),
                tested: 4..8,
                rules,
                assumptions: Assumptions::default(),
                policy: rules.policy(None),
                horizon: 1,
                goal,
                threshold: 0.02,
            };
            let labels = labeller.labels(&[0, 1, 2, 3], 8).by_row;
            assert!(labels.len() == 8 && labels[3].is_none() && labels[4].is_some());
            assert!(labels.iter().flatten().all(|label| label.stake.abs() < 1.0));
        }
    }
}
