//! What a reader of some figures should know about them, and what each fix is called.

use std::collections::BTreeSet;

use super::{Titled, cost_sentence};
use crate::{
    account::{Figures, Sums},
    engine::Account,
    ledger::{Caveat, Ledger},
    market::{
        Fix, Notice, Place, Rate,
        calendar::Stamps,
        format::{self, counted},
    },
    review::{Record, Review},
};

pub fn fix_title(fix: &Fix) -> String {
    match fix {
        Fix::Encoding(name) => format!("Read as {name}"),
        Fix::DateOrder(order) => order.title().into(),
        Fix::Decimal(decimal) => decimal.title().into(),
        Fix::Symbol(symbol) => symbol.clone(),
        Fix::Split(_, split) => format!("Apply a {} split on {}", split.terms(), split.date),
        Fix::Zones { prices, trades } => {
            let stated = [("prices", prices), ("trades", trades)];
            let parts: Vec<String> =
                stated.iter().filter_map(|(file, zone)| Some(format!("{file} as {}", zone.as_ref()?))).collect();
            format!("Read {}", parts.join(" and "))
        }
        Fix::OpeningHolding(_, quantity) => format!("I already held {}", format::quantity(*quantity)),
        Fix::Stamps(Stamps::Start) => "Times are the bars' starts".into(),
        Fix::Stamps(Stamps::End) => "Times are the bars' ends".into(),
        Fix::MayShort => "I sold short".into(),
        Fix::CloseExpired => "Close expired options at 0".into(),
        Fix::TrustFills => "Use the fills as read".into(),
        Fix::Date => "Give the date…".into(),
        Fix::Rates => "Add exchange rates…".into(),
        Fix::Multiplier(_) => "Set the multiplier…".into(),
        Fix::Columns => "Choose the columns…".into(),
        Fix::Sheet(name) => format!("Read \"{name}\""),
        Fix::Fit => "Fit the policy".into(),
        Fix::AllDates => "Review all dates".into(),
    }
}

fn ledger_notices(ledger: &Ledger) -> impl Iterator<Item = Notice> {
    ledger.caveats.iter().map(|caveat| match *caveat {
        Caveat::UnmatchedClosings { count, first_fill, quantity } => {
            let first = &ledger.fills[first_fill].fill;
            let notice = Notice::warning(format!(
                "Left out of the figures: {} with no earlier opening in the export (the first on {}). A longer export would include the opening.",
                counted(count, "closing fill"),
                first.label()
            ));
            let may_be_short = first.is_effect_inferred;
            notice.with([Fix::OpeningHolding(ledger.symbol().into(), quantity)]).with(may_be_short.then_some(Fix::MayShort))
        }
        Caveat::OpeningHolding { quantity } => Notice::remark(format!(
            "The opening holding of {} has no known price, so the fills that close it are left out.",
            format::quantity(quantity)
        )),
        Caveat::EndsShort { quantity } => Notice::warning(
            "The trades start with a sale and end short. If that sale was of shares already held, they are no short.",
        )
        .with([Fix::OpeningHolding(ledger.symbol().into(), quantity)]),
    })
}

pub fn account_notices(account: &Account) -> Vec<Notice> {
    let mut notices = account.problems.clone();
    for own in &account.symbols {
        let (doubts, warnings): (Vec<_>, Vec<_>) = own.concerns.iter().partition(|concern| concern.is_doubt);
        // A doubt names its own symbol.
        notices.extend(doubts.into_iter().filter(|_| own.is_doubtful()).map(|doubt| doubt.notice.clone()));
        let warnings = warnings.into_iter().map(|concern| concern.notice.clone());
        let mismatch = own.review.as_ref().and_then(|review| review.as_ref().err()).cloned();
        for mut notice in warnings.chain(ledger_notices(&own.ledger)).chain(mismatch) {
            if account.symbols.len() > 1 {
                let name = if own.symbol.is_empty() { "Fills that name no symbol" } else { &own.symbol };
                notice.text = format!("{name}: {}", notice.text);
            }
            notices.push(notice);
        }
    }
    notices.extend(expired_options(account));
    notices
}

pub fn figures_notices(figures: &Figures) -> Option<Notice> {
    let name = |sums: &Sums| sums.currency.map_or("no named currency".into(), |currency| currency.to_string());
    let currencies: Vec<String> = figures.unconverted.iter().map(name).collect();
    let text = format!("Money in {} has a total of its own, for want of an exchange rate.", currencies.join(", "));
    (!currencies.is_empty()).then(|| Notice::warning(text).with([Fix::Rates]))
}

fn expired_options(account: &Account) -> Option<Notice> {
    let today = crate::market::today();
    let mut expired = Vec::new();
    for own in &account.symbols {
        let is_held = own.ledger.trips.iter().any(|trip| trip.last_fill.is_none());
        if let Some(expiry) = account.pool.books[own.book].instrument.expiry.filter(|expiry| is_held && *expiry < today)
        {
            expired.push((expiry, &own.symbol));
        }
    }
    let (date, symbol) = expired.iter().min()?;
    let text = match expired.len() {
        1 => format!("{symbol} expired on {date}, and no row closes it."),
        count => format!("{count} options expired with no row that closes them, the first {symbol} on {date}."),
    };
    Some(Notice::warning(format!("{text} The result leaves out what was paid or received.")).with([Fix::CloseExpired]))
}

pub fn record_notices(record: &Record) -> Vec<Notice> {
    let ledger = record.ledger();
    let mut notices = match &record.placed.simulated_by {
        Some(strategy) => strategy.notices.clone(),
        None => ledger_notices(ledger).collect(),
    };
    // Those in a hole in the prices have a warning of their own.
    let is_in_hole = |fill: usize| matches!(record.placed.placements[fill].place, Place::Hole(_));
    let on_bars = ledger.lots.iter().filter(|lot| !is_in_hole(lot.opened_by) && !lot.closed_by.is_some_and(is_in_hole));
    let traded: BTreeSet<usize> = on_bars.map(|lot| lot.trip).collect();
    let left_out = traded.len().saturating_sub(record.trips.len());
    if left_out > 0 {
        let any_off_file = ledger.lots.iter().any(|lot| record.placed.placements[lot.opened_by].place.bar().is_none());
        let reach = if any_off_file { "the prices' dates" } else { "the reviewed range" };
        notices.push(Notice::warning(format!("Left out: {} outside {reach}.", counted(left_out, "round trip"))));
    }
    let within_a_bar = record.trips.iter().filter(|trip| !trip.is_open() && trip.bars_held() == 0).count();
    if within_a_bar >= 3 && within_a_bar * 4 > record.trips.len() {
        notices.push(Notice::warning(format!(
            "{within_a_bar} of {} open and close inside one bar. The bars are too coarse to judge them; finer prices would.",
            counted(record.trips.len(), "round trip")
        )));
    }
    notices
}

pub fn review_notices(review: &Review) -> Vec<Notice> {
    let mut notices = Vec::new();
    if let Some(record) = &review.study.record {
        notices = record_notices(record);
        if !record.has_fees && !record.is_simulated() && review.rules.cost.is_none() {
            notices.extend(cost_sentence(review).map(Notice::remark));
        }
    }
    if review.optimal.positions.is_empty() {
        let policy = review.policy();
        let reason = match review.best_potential() {
            best if policy.is_enough(best) => "no swing earns the minimum return".into(),
            ..=0.0 => "no move beats the cost before the drawdown limit ends it".into(),
            best => {
                format!("the best move earns {} net, short of the minimum of {}", Rate(best), policy.minimum())
            }
        };
        notices.push(Notice::warning(format!("There is no optimal position: {reason}.")).with([Fix::Fit]));
    }
    notices
}
