//! The JSON of exit rules on an account's entries.

use chrono::NaiveDate;
use serde::Serialize;

use super::keyed::texts;
use crate::{
    exits::{Entries, ExitRules, Grid, Outcome, Reason, walk_forward::Block},
    market::{Currency, Notice, SeriesBar, Side},
};

#[derive(Serialize)]
struct ExitsJson<'a> {
    rules: ExitRules,
    replace_exits: bool,
    currency: Option<Currency>,
    net_profit: f64,
    real_net_profit: f64,
    round_trips: usize,
    doubtful: usize,
    too_short: usize,
    lacking_unit: usize,
    without_prices: usize,
    uncounted: usize,
    outlasting_prices: usize,
    walk_forward: Option<WalkForwardJson>,
    grid: Option<Vec<CellJson>>,
    positions: Vec<PositionJson<'a>>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct WalkForwardJson {
    gain: f64,
    is_clear: bool,
    p_value: Option<f64>,
    round_trips: usize,
    blocks: Vec<BlockJson>,
}

#[derive(Serialize)]
struct BlockJson {
    from: NaiveDate,
    round_trips: usize,
    rules: ExitRules,
    gain: f64,
}

#[derive(Serialize)]
struct CellJson {
    rules: ExitRules,
    net_profit: f64,
}

#[derive(Serialize)]
struct PositionJson<'a> {
    symbol: &'a str,
    side: Side,
    quantity: f64,
    open_time: String,
    open_price: f64,
    close_time: String,
    close_price: f64,
    reason: Reason,
    is_doubtful: bool,
    net_profit: f64,
    real_net_profit: f64,
}

fn walk_forward_json(entries: &Entries, grid: &Grid) -> WalkForwardJson {
    let walk = &grid.walk_forward;
    let block_json = |block: &Block| BlockJson {
        from: entries.trips[block.samples.start].trade.opening_day,
        round_trips: block.samples.len(),
        rules: grid.rules[block.choice],
        gain: block.gain,
    };
    WalkForwardJson {
        gain: walk.gain,
        is_clear: walk.is_clear(),
        p_value: walk.p_value,
        round_trips: walk.tested(),
        blocks: walk.blocks.iter().map(block_json).collect(),
    }
}

/// In the order they opened.
fn positions_json<'a>(entries: &'a Entries, outcome: &Outcome) -> Vec<PositionJson<'a>> {
    let mut positions = Vec::new();
    for (trip, own) in entries.trips.iter().zip(&outcome.trips) {
        let book = entries.pool.book_of(&trip.trade);
        for (lot, exit) in trip.lots.iter().zip(&own.exits) {
            let position = PositionJson {
                symbol: &book.symbol,
                side: lot.entry.side,
                quantity: lot.quantity,
                open_time: trip.series.iso(SeriesBar(lot.entry.fill.bar)),
                open_price: lot.entry.fill.price,
                close_time: trip.series.iso(SeriesBar(exit.bar)),
                close_price: exit.price,
                reason: exit.reason,
                is_doubtful: exit.is_doubtful,
                net_profit: lot.real_net_profit + entries.gain(trip, lot, exit.price),
                real_net_profit: lot.real_net_profit,
            };
            positions.push((book.ledger.fills[lot.opened_by].fill.instant(), position));
        }
    }
    positions.sort_by_key(|(opened, _)| *opened);
    positions.into_iter().map(|(_, position)| position).collect()
}

/// With a grid, `outcome` is that of its best rules.
pub fn exits_json(entries: &Entries, outcome: &Outcome, grid: Option<&Grid>, notices: &[Notice]) -> impl Serialize {
    let cell =
        |(rules, gain): (&ExitRules, &f64)| CellJson { rules: *rules, net_profit: outcome.real_net_profit + gain };
    ExitsJson {
        rules: outcome.rules,
        replace_exits: entries.replaces_exits,
        currency: entries.pool.currency,
        net_profit: outcome.net_profit,
        real_net_profit: outcome.real_net_profit,
        round_trips: entries.trips.len(),
        doubtful: outcome.doubtful,
        too_short: outcome.too_short,
        lacking_unit: outcome.lacking_unit,
        without_prices: entries.without_prices,
        uncounted: entries.uncounted,
        outlasting_prices: entries.outlasting_prices,
        walk_forward: grid.map(|grid| walk_forward_json(entries, grid)),
        grid: grid.map(|grid| grid.rules.iter().zip(&grid.gains).map(cell).collect()),
        positions: positions_json(entries, outcome),
        warnings: texts(notices),
    }
}
