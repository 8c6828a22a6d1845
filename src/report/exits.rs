//! The sentences and tables of exit rules.

use super::{Cell, Table};
use crate::{
    exits::{ATR_PERIOD, Entries, EntryTrip, ExitRules, Grid, Outcome, Reason, Unit},
    market::{
        Notice, SeriesBar,
        format::{self, counted},
    },
};

pub fn reason_title(reason: Reason) -> &'static str {
    match reason {
        Reason::Stop => "Stop",
        Reason::Target => "Target",
        Reason::Time => "Time",
        Reason::Own => "Your fill",
        Reason::Open => "Still open",
    }
}

pub fn reason_phrase(reason: Reason) -> &'static str {
    match reason {
        Reason::Stop => "stopped out",
        Reason::Target => "reaches the target",
        Reason::Time => "out of time",
        Reason::Own => "closed by your own fill",
        Reason::Open => "still open",
    }
}

pub fn unit_title(unit: Unit) -> &'static str {
    match unit {
        Unit::Rate => "percent",
        Unit::Points => "points",
        Unit::Ticks => "ticks",
        Unit::Atr => "ATRs",
        Unit::Risk => "R",
    }
}

/// A round trip's result under the rules, beside the trader's.
pub fn trip_sentence(entries: &Entries, outcome: &Outcome, place: usize) -> String {
    let (trip, own) = (&entries.trips[place], &outcome.trips[place]);
    format!(
        "{}, {} from {}: you made {}, and the rule {} ({}).",
        symbol_of(entries, trip),
        trip.trade.side.key(),
        opening_time(entries, trip),
        result_text(entries, trip.real_net_profit()),
        result_text(entries, trip.real_net_profit() + own.gain),
        reason_phrase(own.reason()),
    )
}

/// On the clock of its prices, as the chart's axis is.
pub fn opening_time(entries: &Entries, trip: &EntryTrip) -> String {
    match &entries.pool.book_of(&trip.trade).bars {
        Some(bars) => bars.placed.label(trip.lots[0].opened_by),
        None => trip.trade.opened.label(trip.trade.has_clock),
    }
}

/// "stop 2%, target 4%".
pub fn rules_text(rules: &ExitRules) -> String {
    let parts = [
        rules.stop.map(|distance| format!("stop {distance}")),
        rules.target.map(|distance| format!("target {distance}")),
        rules.trail.map(|distance| format!("trail {distance}")),
        rules.break_even.map(|distance| format!("break-even after {distance}")),
        rules.exit_after.map(|bars| format!("exit after {}", counted(bars, "bar"))),
        rules.flat_overnight.then(|| "flat overnight".into()),
    ];
    if rules.is_empty() { "no rule".into() } else { parts.into_iter().flatten().collect::<Vec<_>>().join(", ") }
}

pub fn scope_text(entries: &Entries) -> &'static str {
    if entries.replaces_exits { "in place of your exits" } else { "beside your exits" }
}

/// With its sign and the account's currency.
pub fn result_text(entries: &Entries, amount: f64) -> String {
    format::signed(format::money_in(amount, entries.pool.currency))
}

/// What an entry needs for a distance in this unit.
pub fn need_of(unit: Unit) -> String {
    match unit {
        Unit::Rate | Unit::Points => "a price other than zero".into(),
        Unit::Ticks => "a known tick size".into(),
        Unit::Atr => format!("{} moving bars before its entry", ATR_PERIOD + 1),
        Unit::Risk => "a planned stop".into(),
    }
}

/// Why none of the rules can be tried.
pub fn refusal(entries: &Entries, all_rules: &[ExitRules]) -> Option<Notice> {
    if entries.trips.is_empty() {
        return Some(Notice::warning(if entries.without_prices == 0 {
            "There is no round trip to try exits on."
        } else {
            "Exits are tried on prices, and none of these round trips opens within any that were given."
        }));
    }
    let mut distances = all_rules.iter().flat_map(ExitRules::distances);
    let unknown = distances.find(|distance| !entries.has_unit(distance.unit))?;
    Some(Notice::warning(format!("A distance of {unknown} needs {}, which no round trip has.", need_of(unknown.unit))))
}

pub fn left_out(entries: &Entries) -> Option<Notice> {
    let causes = [
        (entries.without_prices, "with no prices at the entry"),
        (entries.uncounted, "whose money is in doubt or has no exchange rate"),
    ];
    let present = causes.into_iter().filter(|(count, _)| *count > 0);
    let parts: Vec<String> =
        present.map(|(count, cause)| format!("{} {cause}", counted(count, "round trip"))).collect();
    let mut sentences = Vec::new();
    if !parts.is_empty() {
        sentences.push(format!("The exits leave out {}.", parts.join(", and ")));
    }
    if entries.outlasting_prices > 0 {
        let count = counted(entries.outlasting_prices, "round trip");
        sentences.push(format!("The prices end before you closed {count}, so the last close stands in for your exit."));
    }
    (!sentences.is_empty()).then(|| Notice::warning(sentences.join(" ")))
}

pub fn notices(entries: &Entries, outcome: &Outcome) -> Vec<Notice> {
    left_out(entries).into_iter().chain(lacking_unit_sentence(entries, outcome).map(Notice::remark)).collect()
}

/// "649 round trips".
pub fn count_text(entries: &Entries) -> String {
    counted(entries.trips.len(), "round trip")
}

pub fn gain_sentence(entries: &Entries, rules: &ExitRules, gain: f64) -> String {
    format!("With {}: {} compared with your exits.", rules_text(rules), result_text(entries, gain))
}

pub fn lacking_unit_sentence(entries: &Entries, outcome: &Outcome) -> Option<String> {
    let (trip, _) = entries.trips.iter().zip(&outcome.trips).find(|(_, own)| own.lacks_unit)?;
    let lacked = outcome.rules.distances().find(|distance| trip.excursions(distance.unit).is_none())?;
    let count = counted(outcome.lacking_unit, "round trip");
    Some(format!("Your own exit stands for {count} without {}.", need_of(lacked.unit)))
}

/// What the walk forward allows one to say.
pub fn headline(grid: &Grid) -> &'static str {
    let walk = &grid.walk_forward;
    match walk.p_value {
        None => "Too few trades to tell whether a rule would beat your exits.",
        Some(_) if walk.is_clear() => "A rule would have been better than your exits.",
        Some(_) => "No rule beats your exits by more than chance.",
    }
}

pub fn walk_forward_sentence(entries: &Entries, grid: &Grid) -> String {
    let walk = &grid.walk_forward;
    if walk.blocks.is_empty() {
        return "A walk forward needs round trips that closed before others opened.".into();
    }
    let chance = match walk.p_value {
        Some(..0.001) => " By chance: under 0.1%.".into(),
        Some(p_value) if walk.is_clear() => format!(" By chance: {}.", format::percent(p_value)),
        Some(p_value) if walk.gain > 0.0 => format!(" By chance: {}, too often to trust.", format::percent(p_value)),
        _ => String::new(),
    };
    format!(
        "Walking forward with the best so far of {} made {} {} than you, over {}.{chance}",
        counted(grid.rules.len(), "rule"),
        format::money_in(walk.gain.abs(), entries.pool.currency),
        if walk.gain < 0.0 { "less" } else { "more" },
        counted(walk.tested(), "later round trip"),
    )
}

pub fn outcome_sentence(entries: &Entries, outcome: &Outcome) -> String {
    format!(
        "With {} {}, {} would have made {}. You made {}.",
        rules_text(&outcome.rules),
        scope_text(entries),
        count_text(entries),
        result_text(entries, outcome.net_profit),
        result_text(entries, outcome.real_net_profit),
    )
}

/// How much of the outcome the bars leave open.
pub fn doubt_sentence(outcome: &Outcome) -> Option<String> {
    let mut sentences = Vec::new();
    if outcome.doubtful > 0 {
        let count = counted(outcome.doubtful, "round trip");
        sentences.push(format!("In {count} the order within a bar is in doubt, and went against the rule."));
    }
    if outcome.too_short > 0 {
        let count = counted(outcome.too_short, "round trip");
        sentences.push(format!("{count} ended within the entry's bar, too soon for these bars to judge."));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

pub fn reasons_table(entries: &Entries, outcome: &Outcome) -> Table {
    let mut rows = Vec::new();
    for reason in Reason::ALL {
        let trips = || entries.trips.iter().zip(&outcome.trips).filter(|(_, own)| own.reason() == reason);
        let real: f64 = trips().map(|(trip, _)| trip.real_net_profit()).sum();
        let gain: f64 = trips().map(|(_, own)| own.gain).sum();
        let count = trips().count();
        if count > 0 {
            rows.push(vec![
                Cell::text(reason_title(reason)),
                Cell::count(count),
                Cell::money(real + gain),
                Cell::money(real),
                Cell::money(gain),
            ]);
        }
    }
    Table::new("How they would have closed", ["Exit", "Round trips", "With the rule", "You", "Difference"], rows)
}

pub fn blocks_table(entries: &Entries, grid: &Grid) -> Table {
    let rows = grid.walk_forward.blocks.iter().map(|block| {
        vec![
            Cell::text(entries.trips[block.samples.start].trade.opening_day.to_string()),
            Cell::count(block.samples.len()),
            Cell::text(rules_text(&grid.rules[block.choice])),
            Cell::money(block.gain),
        ]
    });
    Table::new("Walk forward", ["From", "Round trips", "Best rule until then", "Difference"], rows)
}

/// The `most` best rules.
pub fn grid_table(entries: &Entries, grid: &Grid, most: usize) -> Table {
    let real = entries.real_net_profit();
    let mut ranked: Vec<(&ExitRules, f64)> = grid.rules.iter().zip(grid.gains.iter().copied()).collect();
    ranked.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let row = |(rules, gain)| vec![Cell::text(rules_text(rules)), Cell::money(real + gain), Cell::money(gain)];
    Table::new(
        "In hindsight, which flatters the best",
        ["Rule", "Net P&L", "Difference"],
        ranked.into_iter().take(most).map(row),
    )
}

/// Each lot with the trader's exit and the rule's.
pub fn positions_table(entries: &Entries, outcome: &Outcome) -> Table {
    let mut rows = Vec::new();
    for (trip, own) in entries.trips.iter().zip(&outcome.trips) {
        let time = |bar: usize| Cell::text(trip.series.label(SeriesBar(bar)));
        let price = |price: f64| Cell::figure(price, format::quantity);
        for (lot, exit) in trip.lots.iter().zip(&own.exits) {
            rows.push(vec![
                Cell::text(symbol_of(entries, trip)),
                Cell::side(lot.entry.side),
                Cell::figure(lot.quantity, format::quantity),
                time(lot.entry.fill.bar),
                price(lot.entry.fill.price),
                time(lot.real_exit.bar),
                price(lot.real_exit.price),
                Cell::money(lot.real_net_profit),
                time(exit.bar),
                price(exit.price),
                Cell::text(reason_title(exit.reason)),
                Cell::money(lot.real_net_profit + entries.gain(trip, lot, exit.price)),
            ]);
        }
    }
    let headers = ["Symbol", "Side", "Quantity", "Opened", "Entry", "You closed", "Your exit", "Your P&L"];
    let of_rule = ["Rule closed", "Rule's exit", "Reason", "Rule's P&L"];
    Table::new(format!("With {}", rules_text(&outcome.rules)), headers.into_iter().chain(of_rule), rows)
}

/// That of its fills or, where they name none, of its prices.
pub fn symbol_of<'a>(entries: &'a Entries, trip: &'a EntryTrip) -> &'a str {
    let symbol = &entries.pool.book_of(&trip.trade).symbol;
    if symbol.is_empty() { trip.series.name() } else { symbol }
}
