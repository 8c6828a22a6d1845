//! One export as fills and events, checked against itself.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{
    check::{Agreement, Check},
    companions,
    concern::Concern,
    fees,
    holdings::HoldingEvent,
    leg::Leg,
    mirrors, open_marks,
    parsed::Parsed,
    profile_rules, profits,
    rows::Rows,
    sizes,
    statement::Statement,
    values, warnings,
};
use crate::{
    import::{
        Fault, ImportError, Role, Source,
        detect::finder::Found,
        parse::{cells::Cells, chronology::chronological, columns::Columns},
        skips::Skips,
    },
    market::{CashEvent, Conversion, Currency, Effect, Fill, Fix, Notice, UtcTime, format::counted},
};

#[derive(Debug, Default)]
pub struct TradeFile {
    pub name: String,
    /// Where its layout is of a known one.
    pub broker: Option<Arc<str>>,
    /// In chronological order, of all symbols.
    pub fills: Vec<Fill>,
    pub(super) events: Vec<HoldingEvent>,
    pub(super) cash: Vec<CashEvent>,
    /// That of its account, where it says.
    pub currency: Option<Currency>,
    /// A symbol's ISIN and full name, where the file has them too.
    pub aliases: BTreeMap<Arc<str>, Vec<String>>,
    /// One for each kind of figure that it states twice.
    pub checks: Vec<Check>,
    pub(super) doubts: Vec<Concern>,
    pub notices: Vec<Notice>,
}

impl TradeFile {
    pub fn agreement(&self) -> Agreement {
        if self.checks.is_empty() {
            Agreement::Unchecked
        } else if self.checks.iter().any(|check| check.differing > 0) {
            Agreement::Differs
        } else {
            Agreement::Agrees
        }
    }
}

pub fn read(found: Found, source: &Source) -> Result<TradeFile, ImportError> {
    let Found { mut table, mut mapping, profile, companions, outside, notices } = found;
    let settings = &source.settings;
    let profile = profile.unwrap_or_default();
    let mut statement = Statement::read(&outside, &table.rows);
    statement.currency = statement.currency.or(profile.currency);
    if let Some(date) = settings.date.filter(|_| mapping.has_only_clock()) {
        profile_rules::add_date(date, &mut table, &mut mapping)?;
    }
    let mut skips = Skips::default();
    if profile.unreadable.is_empty() {
        mapping.check(&table)?;
    }
    profile_rules::apply(&profile, &mut table, &mut mapping, &mut skips)?;
    if table.rows.is_empty() {
        return Err(Fault::NoRows("fills", skips.summary()).into());
    }

    let cells = Cells::new(&table, settings, Some(&profile));
    let columns = Columns::load(&table, &cells, &[], &[])?;
    let parsed = Parsed::new(&columns, &mapping, &profile, settings.zone.as_ref())?;
    let mut rows = Rows::read(&parsed, skips)?;
    mirrors::join(&parsed, &mut rows.legs);
    rows.legs = in_order(std::mem::take(&mut rows.legs), profile.newest_first);
    open_marks::remove(&mut rows);
    rows.attach_fee_rows()?;
    for companion in companions {
        companions::read(companion, settings, &mut rows)?;
    }
    // A month with no trade may still have its dividends.
    let has_only_events = !(rows.cash.is_empty() && rows.events.is_empty()) && rows.skips.are_harmless();
    if rows.legs.is_empty() && !has_only_events {
        return Err(Fault::NoRows("fills", rows.skips.summary()).into());
    }

    let broker = profile.broker.as_deref().map(Arc::from);
    let mut file = TradeFile { name: source.origin.name(), broker, notices, ..TradeFile::default() };
    file.notices.extend(warnings::of_table(&rows, &file.name));
    let Rows { mut legs, events, cash, aliases, .. } = rows;
    file.events = events;
    file.cash = cash;
    file.aliases = aliases;
    reconcile(&parsed, &statement, &mut legs, &mut file);
    file.doubts = warnings::doubts(&parsed, &mut legs, &file.checks, &file.name);
    if settings.trusts_fills {
        file.doubts.retain(|doubt| !doubt.notice.fixes.contains(&Fix::TrustFills));
    }
    file.fills = numbered(legs);
    name_currencies(&mut file);
    Ok(file)
}

/// Takes the reading under which the file agrees with itself, and records how well it then does.
fn reconcile<'a>(parsed: &'a Parsed<'a>, statement: &Statement, legs: &mut [Leg], file: &mut TradeFile) {
    let in_column = legs.first().and_then(|leg| parsed.code(leg.row, Role::AccountCurrency));
    file.currency = statement.currency.or(in_column);
    sizes::identify(parsed, legs);
    let (of_values, fees_in_values) = values::reconcile(parsed, legs);
    for leg in legs.iter_mut() {
        if let Some(rate) = parsed.hint(leg.row, Role::RateToAccount).filter(|rate| *rate > 0.0) {
            // A rate of 1 is that of the account's own currency.
            if rate == 1.0 {
                file.currency = file.currency.or(leg.fill.currency);
            } else {
                leg.fill.conversion = Some(Conversion { to: None, rate });
            }
        }
    }
    for conversion in legs.iter_mut().filter_map(|leg| leg.fill.conversion.as_mut()) {
        conversion.to = conversion.to.or(file.currency);
    }
    file.cash.extend(fees::settle(parsed, legs));
    let (of_profits, fees_in_profits) = profits::reconcile(parsed, legs, file.currency, &of_values);
    file.checks = vec![of_values, of_profits, statement.check_total(legs)];
    file.checks.retain(|check| check.compared > 0);

    file.notices.extend(file.checks.iter().filter_map(|check| warnings::of_check(check, &file.name)));
    for (count, noun) in [(fees_in_values, "values"), (fees_in_profits, "profits")] {
        if count > 0 {
            let text = format!("{}: counted {} that only its {noun} show.", file.name, counted(count, "fee"));
            file.notices.push(Notice::remark(text));
        }
    }
}

/// Whatever names no currency and was not converted is in the account's.
fn name_currencies(file: &mut TradeFile) {
    let converted_to = file.fills.iter().find_map(|fill| fill.conversion?.to);
    file.currency = converted_to.or(file.currency);
    for fill in file.fills.iter_mut().filter(|fill| fill.conversion.is_none()) {
        fill.currency = fill.currency.or(file.currency);
    }
    for totals in file.checks.iter_mut().flat_map(|check| &mut check.totals) {
        totals.currency = totals.currency.or(file.currency);
    }
    for event in &mut file.cash {
        event.currency = event.currency.or(file.currency);
    }
}

/// By time. Ties keep the file's order, or that of its trade numbers, an entry before its exit.
fn in_order(legs: Vec<Leg>, newest_first: bool) -> Vec<Leg> {
    let starts: Vec<usize> = (0..legs.len()).filter(|at| *at == 0 || legs[*at].row != legs[at - 1].row).collect();
    let times: Vec<UtcTime> = starts.iter().map(|start| legs[*start].fill.instant()).collect();
    let mut rows: Vec<usize> = (0..starts.len()).collect();
    if newest_first {
        rows.reverse();
    }
    let places_of = |row: usize| starts[row]..starts.get(row + 1).copied().unwrap_or(legs.len());
    let mut order: Vec<usize> = chronological(&times, rows).into_iter().flat_map(places_of).collect();
    let is_numbered = legs.iter().all(|leg| leg.trade_number.is_some() && leg.fill.effect.is_some());
    order.sort_by_key(|place| {
        let leg = &legs[*place];
        let within_time = is_numbered.then_some((leg.trade_number, leg.fill.effect == Some(Effect::Close)));
        (leg.fill.instant(), within_time)
    });
    if order.is_sorted() {
        return legs;
    }
    let mut legs: Vec<Option<Leg>> = legs.into_iter().map(Some).collect();
    order.into_iter().filter_map(|place| legs[place].take()).collect()
}

/// Tells apart fills that are alike in all that names them.
fn numbered(legs: Vec<Leg>) -> Vec<Fill> {
    let mut fills: Vec<Fill> = legs.into_iter().map(|leg| leg.fill).collect();
    for same_time in fills.chunk_by_mut(|a, b| a.time == b.time).filter(|fills| fills.len() > 1) {
        let mut seen = HashMap::new();
        for fill in same_time {
            let identity = (fill.account.clone(), fill.symbol.clone(), fill.side, fill.price.map(f64::to_bits));
            fill.twin = *seen.entry(identity).and_modify(|count| *count += 1).or_insert(0);
        }
    }
    fills
}
