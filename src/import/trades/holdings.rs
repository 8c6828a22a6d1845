//! Applies to one symbol's fills the events that change its holding.

use std::{collections::HashMap, sync::Arc};

use chrono::NaiveDate;

use super::parsed::Moment;
use crate::{
    import::prices::splits::are_one,
    market::{CashEvent, CashKind, Currency, Effect, Fill, Notice, Side, Split, format},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// An expiry, assignment, exercise or redemption, at no price unless money was paid.
    Ends {
        quantity: Option<f64>,
        settlement: Option<f64>,
        fee: Option<f64>,
    },
    /// The shares that it added or took away.
    Split {
        shares: f64,
        ratio: Option<f64>,
        is_reverse: bool,
    },
    /// `keeps_fee` where the row shows that none was paid back.
    Cancels {
        quantity: f64,
        price: Option<f64>,
        keeps_fee: bool,
    },
    /// Positive for money that came in.
    Funding {
        amount: f64,
        currency: Option<Currency>,
    },
    NotUnderstood {
        words: String,
        moves_holding: bool,
    },
}

#[derive(Clone, Debug)]
pub struct HoldingEvent {
    pub moment: Moment,
    pub account: Arc<str>,
    pub symbol: Arc<str>,
    pub change: Change,
    pub line: usize,
}

impl HoldingEvent {
    /// As a transfer, a merger or a spin-off does.
    pub fn moves_holding_without_trade(&self) -> bool {
        matches!(self.change, Change::NotUnderstood { moves_holding: true, .. })
    }

    fn follows(&self, fill: &Fill) -> bool {
        if self.moment.has_clock && fill.has_clock {
            fill.time <= self.moment.time
        } else {
            fill.time.day() <= self.moment.time.day()
        }
    }

    /// How many of some fills, which are in order, came before it.
    fn place_in(&self, fills: &[Fill]) -> usize {
        fills.partition_point(|fill| self.follows(fill))
    }

    fn is_in_account_of(&self, fill: &Fill) -> bool {
        self.account == fill.account || self.account.is_empty() || fill.account.is_empty()
    }

    fn date(&self) -> String {
        self.moment.time.label(false)
    }
}

/// A split whose ratio came of counting the shares that were held before it.
#[derive(Clone, Copy, Debug)]
pub struct CountedSplit {
    split: Split,
    /// Since when some of them had been held.
    held_since: NaiveDate,
}

impl CountedSplit {
    /// A split within that holding would have thrown the count out. If the count gives its ratio, or a factor of it,
    /// then it was dated too early, as one that is proposed from prices is.
    pub fn disproves(self, stated: Split) -> bool {
        let left = stated.ratio / self.split.ratio;
        let left = if stated.ratio < 1.0 { left.recip() } else { left };
        let is_factor = (stated.ratio > 1.0) == (self.split.ratio > 1.0) && (left / left.round() - 1.0).abs() < 0.01;
        is_factor && self.held_since < stated.date && stated.date < self.split.date && !are_one(stated, self.split)
    }
}

/// One symbol's fills, with its events worked in.
#[derive(Default)]
pub struct History {
    /// In order of time.
    pub fills: Vec<Fill>,
    pub splits: Vec<Split>,
    pub counted_splits: Vec<CountedSplit>,
    /// The account whose rows showed the latest split; empty where they name none.
    split_account: Arc<str>,
    /// Money that belongs to no fill.
    pub cash: Vec<CashEvent>,
    pub notices: Vec<Notice>,
}

impl History {
    /// Both are in order of time.
    pub fn new(fills: Vec<Fill>, events: &[HoldingEvent]) -> Self {
        let mut history = Self { fills, ..Self::default() };
        history.unmark_reversals();
        for event in events {
            if let Change::Cancels { quantity, price, keeps_fee } = event.change {
                history.cancel(event, quantity, price, keeps_fee);
            }
        }
        for day in events.chunk_by(|a, b| a.moment.time.day() == b.moment.time.day()) {
            history.split(day);
            history.end(day);
        }
        for event in events {
            if let Change::Funding { amount, currency } = event.change {
                history.fund(event, amount, currency);
            }
        }
        history.warn_of_unknown_rows(events);
        history
    }

    /// How many shares one of a fill's has become, by the splits so far.
    pub fn split_ratio(&self, fill: &Fill) -> f64 {
        Split::ratio_since(&self.splits, fill.time.date())
    }

    /// What each account holds after some first fills, in the shares of the last split so far.
    fn holdings(&self, count: usize) -> HashMap<Arc<str>, f64> {
        let mut holdings: HashMap<Arc<str>, f64> = HashMap::new();
        for fill in &self.fills[..count] {
            let change = (fill.signed_quantity() - fill.fee_in_kind) * self.split_ratio(fill);
            let held = holdings.entry(fill.account.clone()).or_default();
            let is_flat = (*held + change).abs() <= 1e-9 * change.abs();
            let overshoots = fill.effect == Some(Effect::Close) && (*held + change) * change > 0.0;
            *held = if is_flat || overshoots { 0.0 } else { *held + change };
        }
        holdings
    }

    /// The date of the last of some fills that began a holding.
    fn held_since<'a>(&self, fills: impl Iterator<Item = &'a Fill>) -> Option<NaiveDate> {
        let mut held = 0.0_f64;
        let mut since = None;
        for fill in fills {
            let change = fill.signed_quantity() * self.split_ratio(fill);
            if held.abs() <= 1e-9 * change.abs() {
                since = Some(fill.time.date());
            }
            held += change;
        }
        since
    }

    /// A broker may mark as closing a fill that also opens the other side. That shows when the holding is flat again
    /// with no opening in between.
    fn unmark_reversals(&mut self) {
        let mut accounts: HashMap<Arc<str>, (f64, Option<usize>)> = HashMap::new();
        for place in 0..self.fills.len() {
            let fill = &self.fills[place];
            let (held, reversal) = accounts.entry(fill.account.clone()).or_default();
            let after = *held + fill.signed_quantity();
            if fill.effect != Some(Effect::Close) {
                *reversal = None;
            } else if after * *held < 0.0 {
                *reversal = Some(place);
            } else if let Some(reversal) = reversal.take_if(|_| after == 0.0) {
                self.fills[reversal].effect = None;
            }
            *held = after;
        }
    }

    fn cancel(&mut self, event: &HoldingEvent, quantity: f64, price: Option<f64>, keeps_fee: bool) {
        let is_like = |fill: &Fill| {
            event.is_in_account_of(fill) && fill.quantity == quantity && (price.is_none() || fill.price == price)
        };
        let earlier = &self.fills[..event.place_in(&self.fills)];
        let Some(last) = earlier.iter().rposition(is_like) else {
            if !self.fills.is_empty() {
                let text = format!("The cancellation on {} (line {}) matches no fill.", event.date(), event.line);
                self.notices.push(Notice::warning(text));
            }
            return;
        };
        // Of a fill and its rebooking, which share their time, the first is the one that was cancelled.
        let place = earlier
            .iter()
            .position(|fill| is_like(fill) && fill.time == earlier[last].time && fill.side == earlier[last].side)
            .unwrap_or(last);
        let cancelled = self.fills.remove(place);
        let Some(fee) = cancelled.fee.filter(|fee| keeps_fee && *fee != 0.0) else { return };
        match self.fills[place..]
            .iter_mut()
            .find(|fill| fill.side == cancelled.side && fill.time.day() == cancelled.time.day())
        {
            Some(rebooked) => *rebooked.fee.get_or_insert(0.0) += fee,
            None => self.add_charge(event, -fee, cancelled.currency),
        }
    }

    /// Each account books a split in its own way and on its own day, and the first to show it does so for all.
    fn split(&mut self, day: &[HoldingEvent]) {
        let mut rows: Vec<&HoldingEvent> =
            day.iter().filter(|event| matches!(event.change, Change::Split { .. })).collect();
        if rows.iter().any(|row| row.account.is_empty()) {
            return self.add_split(&rows, "".into());
        }
        rows.sort_by_key(|row| &row.account);
        for own in rows.chunk_by(|a, b| a.account == b.account) {
            let HoldingEvent { account, moment, .. } = own[0];
            let is_near = |latest: &Split| are_one(*latest, Split { date: moment.time.date(), ..*latest });
            let is_of_another = !self.split_account.is_empty() && self.split_account != *account;
            if !(is_of_another && self.splits.last().is_some_and(is_near)) {
                self.add_split(own, account.clone());
            }
        }
    }

    /// The rows are one split: the shares that it added, or the old shares and the new.
    fn add_split(&mut self, rows: &[&HoldingEvent], account: Arc<str>) {
        let Some(first) = rows.first().filter(|_| !self.fills.is_empty()) else { return };
        let (mut added, mut removed, mut stated, mut is_any_reverse) = (0.0, 0.0, None, false);
        for row in rows {
            if let Change::Split { shares, ratio, is_reverse } = row.change {
                added += shares.max(0.0);
                removed -= shares.min(0.0);
                stated = stated.or(ratio);
                is_any_reverse |= is_reverse;
            }
        }
        // It takes effect at the start of its day, unless it was booked after that day's fills.
        let mut date = first.moment.time.date();
        let is_that_day = |fill: &Fill| fill.time.date() == date;
        let is_late = first.moment.has_clock
            && self.fills.iter().any(|fill| is_that_day(fill) && fill.has_clock && first.follows(fill));
        if is_late {
            date = date.succ_opt().unwrap_or(date);
        }
        let before = self.fills.partition_point(|fill| fill.time.date() < date);
        let is_named = |account: &Arc<str>| {
            rows.iter().any(|row| row.account == *account || row.account.is_empty() || account.is_empty())
        };
        let held: f64 =
            self.holdings(before).iter().filter(|(account, _)| is_named(account)).map(|(_, held)| held.abs()).sum();
        let counted = if added > 0.0 && removed > 0.0 {
            added / removed
        } else if is_any_reverse && added > 0.0 {
            added / held
        } else {
            (held + added - removed) / held
        };
        // The counted ratio leaves out a fraction that was paid in cash. Far from the stated one, it is of a part.
        let ratio = stated.filter(|stated| !(0.9..1.1).contains(&(counted / stated))).unwrap_or(counted);
        if ratio.is_finite() && ratio > 0.0 && ratio != 1.0 {
            let split = Split { date, ratio: format::rounded(ratio, 15) };
            let own = self.fills[..before].iter().filter(|fill| is_named(&fill.account));
            // A pair of rows shows its ratio whatever was held.
            let is_pair = added > 0.0 && removed > 0.0;
            let is_of_holding = ratio == counted && (!is_pair || (removed / held - 1.0).abs() < 0.01);
            if let Some(held_since) = self.held_since(own).filter(|_| is_of_holding) {
                self.counted_splits.push(CountedSplit { split, held_since });
            }
            self.splits.push(split);
            self.split_account = account;
        } else if held > 0.0 {
            let text = format!(
                "The split on {} (line {}) does not show its ratio, and is not counted.",
                first.date(),
                first.line
            );
            self.notices.push(Notice::warning(text));
        }
    }

    fn end(&mut self, day: &[HoldingEvent]) {
        // An option that is settled in cash has one row for the money and one for its removal.
        let is_paid = |event: &&HoldingEvent| matches!(event.change, Change::Ends { settlement: Some(_), .. });
        for event in day.iter().filter(is_paid).chain(day.iter().filter(|event| !is_paid(event))) {
            let Change::Ends { quantity, settlement, fee } = event.change else { continue };
            let place = event.place_in(&self.fills);
            let mut holdings: Vec<_> = self.holdings(place).into_iter().filter(|(_, held)| *held != 0.0).collect();
            holdings.sort_by(|a, b| a.0.cmp(&b.0));
            for (account, held) in holdings {
                let is_own = |fill: &&Fill| fill.account == account && event.is_in_account_of(fill);
                let Some(last) = self.fills[..place].iter().rfind(is_own) else { continue };
                let ended = quantity.unwrap_or(held.abs());
                let price = settlement.map_or(0.0, |amount| amount / ended / last.multiplier);
                let side = if held > 0.0 { Side::Short } else { Side::Long };
                let mut fill = Fill {
                    account,
                    effect: Some(Effect::Close),
                    fee,
                    multiplier: last.multiplier,
                    class: last.class,
                    currency: last.currency,
                    conversion: last.conversion,
                    has_clock: event.moment.has_clock,
                    offset: event.moment.offset.or(last.offset),
                    ..Fill::new(last.symbol.clone(), event.moment.time, side, ended, Some(price))
                };
                // A row with no time comes after its day's fills.
                let previous = &self.fills[place - 1];
                if fill.instant() < previous.instant() {
                    fill = Fill { time: previous.time, has_clock: previous.has_clock, offset: previous.offset, ..fill };
                }
                self.fills.insert(place, fill);
            }
        }
    }

    /// Funding is a cost of the position that was held.
    fn fund(&mut self, event: &HoldingEvent, amount: f64, currency: Option<Currency>) {
        let place = event.place_in(&self.fills);
        let is_payer = |fill: &&mut Fill| {
            event.is_in_account_of(fill) && (currency.is_none() || fill.currency.is_none() || fill.currency == currency)
        };
        match self.fills[..place].iter_mut().rfind(is_payer) {
            Some(fill) => *fill.fee.get_or_insert(0.0) -= amount,
            None => self.add_charge(event, amount, currency),
        }
    }

    fn add_charge(&mut self, event: &HoldingEvent, amount: f64, currency: Option<Currency>) {
        let (account, symbol) = (event.account.clone(), event.symbol.clone());
        self.cash.push(CashEvent {
            time: event.moment.time,
            account,
            symbol,
            kind: CashKind::Charge,
            amount,
            currency,
        });
    }

    fn warn_of_unknown_rows(&mut self, events: &[HoldingEvent]) {
        let is_ending = |event: &&HoldingEvent| matches!(event.change, Change::Ends { .. });
        let endings: Vec<i64> = events.iter().filter(is_ending).map(|event| event.moment.time.day()).collect();
        let unknown = || {
            // A redemption may have one row for the holding and one for the money.
            let has_ended = |event: &&HoldingEvent| endings.contains(&event.moment.time.day());
            events.iter().filter(move |event| !has_ended(event)).filter_map(|event| match &event.change {
                Change::NotUnderstood { words, moves_holding } => Some((event, words, *moves_holding)),
                _ => None,
            })
        };
        let Some((first, words, _)) = unknown().next().filter(|_| !self.fills.is_empty()) else { return };
        let what = if unknown().any(|(.., moves_holding)| moves_holding) { "the holding" } else { "money" };
        let rows = format::counted(unknown().count(), "row");
        let text = format!(
            "Not counted: {rows} that moved {what} without a trade, such as \"{words}\" on {} (line {}).",
            first.date(),
            first.line
        );
        self.notices.push(Notice::warning(text));
    }
}
