//! The real entries with the policy as their exit rule, and no hindsight.

use crate::{
    exits::{BarFill, Distance, Entry, ExitRules, Reason, Scale, latest_exits},
    market::Policy,
    review::{
        Deadlines, Position, Study,
        read_ahead::{map_reading_ahead, read_at},
    },
};

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ExitRule {
    /// A trailing stop at the maximum drawdown
    #[default]
    Breach,
    /// Also a target at the minimum return
    Enough,
}

impl ExitRule {
    pub const ALL: [Self; 2] = [Self::Breach, Self::Enough];

    /// `bars_allowed` is the way from the entry to the policy's deadline.
    fn rules_for(self, position: &Position, policy: &Policy, bars_allowed: Option<usize>) -> ExitRules {
        // The gain g that is enough solves g − cost_at(open + sign·g) = least, and the cost is linear in the price.
        let open = position.open_price;
        let cost_slope = (policy.cost_at(open) - policy.cost_at(0.0)) / open;
        let enough =
            (policy.least_return(open) * open + policy.cost_at(open)) / (1.0 - position.side.sign() * cost_slope);
        ExitRules {
            trail: Some(policy.max_drawdown_points.map_or(Distance::rate(policy.max_drawdown), Distance::points)),
            trail_follows_best: true,
            target: (self == Self::Enough).then_some(Distance::points(enough)),
            exit_after: bars_allowed,
            ..ExitRules::default()
        }
    }
}

/// Each of the record's positions, `real`, closed by the rule in place of the trader, and at the latest by the next
/// round trip. It pays the trader's fees, or the policy's cost where the file has none.
pub fn what_if(
    study: &Study,
    real: &[Position],
    deadlines: &Deadlines,
    policy: &Policy,
    rule: ExitRule,
) -> Vec<Position> {
    let Some(record) = &study.record else { return Vec::new() };
    let (series, range) = (&*study.series, &study.range);
    let latest = latest_exits(record.ledger(), &record.lots);
    let by_rule = |index: usize| {
        let position = &real[index];
        let carried_in =
            BarFill { bar: range.start + position.open_bar, price: position.open_price, is_at_open: false };
        let opening = BarFill::on_bar(series, &record.placed, record.lots[index].opened_by)
            .filter(|fill| range.contains(&fill.bar));
        let entry = Entry { side: position.side, fill: opening.unwrap_or(carried_in), scale: Scale::default() };
        let entry_bar = entry.fill.bar - range.start;
        let rules =
            rule.rules_for(position, policy, deadlines.of_entry(entry_bar).map(|deadline| deadline - entry_bar));
        let latest = latest[index].and_then(|fill| BarFill::on_or_before_bar(series, &record.placed, fill));
        let exit = rules.exit(series, &entry, latest, range.end - 1);
        exit.map_or(*position, |exit| {
            let is_open = exit.reason == Reason::Open;
            let cost = match (record.has_fees, is_open) {
                (true, _) => position.cost,
                (false, true) => 0.0,
                (false, false) => policy.cost_at(exit.price),
            };
            Position { close_bar: exit.bar - range.start, close_price: exit.price, cost, is_open, ..*position }
        })
    };
    let columns = [&series.bars().open, series.high(), series.low(), series.close()];
    let first_read = |index: usize| {
        let bar = range.start + real[index].open_bar;
        read_at(columns, bar) + series.bars().times[bar].0 as f64
    };
    map_reading_ahead(real.len(), first_read, by_rule)
}
