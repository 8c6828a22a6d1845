//! Gives columns their meanings: from the user's settings, a profile, their headers and their cells, in that order.

use std::collections::BTreeMap;

use super::{
    arithmetic,
    mapping::{Mapping, has_negatives},
};
use crate::import::{
    Kind, Profile, Role, Settings,
    parse::{action, action::action, fractions, numbers, numbers::is_missing, times},
    profile,
    role::Content,
    symbols,
    table::Table,
    vocabulary::{Reading, VOCABULARY, key},
};

/// The mapping of a table as `kind`, or as whichever kind its columns show.
pub fn map_columns(
    table: &Table,
    kind: Option<Kind>,
    profile: Option<&Profile>,
    settings: &Settings,
    is_headerless: bool,
) -> Mapping {
    let readings: Vec<Reading> = table.headers.iter().map(|header| Reading::of(header)).collect();
    let map = |kind| {
        Mapper { table, readings: &readings, profile, mapping: Mapping::empty(kind, table) }
            .run(settings, is_headerless)
    };
    let trades = map(Kind::Trades);
    if kind.or(profile.and_then(|profile| profile.kind)) == Some(Kind::Trades) {
        return trades;
    }
    let prices = map(Kind::Prices);
    let has_bars = prices.has(Role::High) && prices.has(Role::Low) || prices.has(Role::Bid) && prices.has(Role::Ask);
    let named_close = prices.column(Role::Close).is_some_and(|column| trades.role_of(column) == Role::Ignore);
    let is_signed = trades.quantity().is_some_and(|column| has_negatives(table, column));
    let is_trades = trades.lacks().is_none()
        && (trades.has_round_trips() || !has_bars && (trades.has(Role::Side) || is_signed || trades.has(Role::Fee)))
        && (trades.quantity().is_some() || !named_close);
    match kind.or(profile.and_then(|profile| profile.kind)) {
        None if is_trades || (prices.lacks().is_some() && trades.count() > prices.count()) => trades,
        _ => {
            // A file of ticks has a side and a size too, but no account, fee or exit.
            let only_trades = [Role::Fee, Role::TotalFee, Role::Account, Role::Effect, Role::ExitTime, Role::Profit];
            let is_certain = only_trades.iter().any(|role| trades.has(*role)) || table.rows.len() < 200;
            Mapping { looks_like_trades: is_trades && is_certain && settings.columns.is_empty(), ..prices }
        }
    }
}

struct Mapper<'a> {
    table: &'a Table,
    readings: &'a [Reading],
    profile: Option<&'a Profile>,
    mapping: Mapping,
}

impl Mapper<'_> {
    pub fn run(mut self, settings: &Settings, is_headerless: bool) -> Mapping {
        let kind = self.mapping.kind;
        let stated = self.profile.iter().flat_map(|profile| &profile.columns).chain(&settings.columns);
        for (name, role) in stated.filter(|(_, role)| **role == Role::Ignore || kind.roles().contains(role)) {
            if let Some(column) = self.table.column(name) {
                if !role.may_repeat() {
                    for own in &mut self.mapping.roles {
                        own.take_if(|own| own == role);
                    }
                }
                self.mapping.roles[column] = Some(*role);
            }
        }
        if kind == Kind::Prices {
            self.choose_among_symbols(settings.symbol.as_deref());
        }
        // Descriptions are whatever is left once the side has been settled.
        for role in kind.roles().iter().filter(|role| **role != Role::Description) {
            self.assign(*role);
        }
        // Rows of tickers or units may stand between the header and the first date.
        let dated = |column: &usize| {
            self.table
                .sample(*column)
                .skip_while(|cell| !cell.contains(char::is_numeric))
                .take(3)
                .any(times::is_written_time)
        };
        // A named time that cannot be read is reported, since the next date along may be that of settlement.
        let is_garbled = |column: &usize| {
            let is_timelike = |cell: &str| cell.len() > 12 && cell.contains(':') && !times::is_bare_clock(cell);
            self.share(*column, is_timelike) > 0.8
        };
        let garbled = self.named(Role::Time).into_iter().find(is_garbled);
        let unnamed = garbled.or_else(|| self.free().find(dated)).filter(|_| !self.mapping.has(Role::Time));
        if let Some(column) = unnamed {
            self.mapping.roles[column] = Some(Role::Time);
        }
        if is_headerless
            || self.table.headers.first().is_some_and(String::is_empty) && self.share(0, times::is_epoch) > 0.8
        {
            self.assign_by_content(Role::Time, times::is_time);
        }
        if let Some(next) = self.mapping.column(Role::Time).map(|time| time + 1)
            && self.is_free(next)
            && !self.mapping.has(Role::Clock)
            && self.share(next, |cell| cell.contains(':') && times::clock(cell).is_some()) > 0.8
        {
            self.mapping.roles[next] = Some(Role::Clock);
        }
        match kind {
            Kind::Prices => self.complete_prices(settings, is_headerless),
            Kind::Trades => self.complete_trades(),
        }
        self.mapping
    }

    fn is_free(&self, column: usize) -> bool {
        self.mapping.roles.get(column) == Some(&None)
    }

    fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.readings.len()).filter(|column| self.is_free(*column))
    }

    /// Of the cells that are not missing; NaN if all are.
    fn share(&self, column: usize, holds: impl Fn(&str) -> bool) -> f64 {
        let header = &self.table.headers[column];
        let cells = self.table.sample(column).filter(|cell| !is_missing(cell) && cell != header);
        let (held, all) = cells.fold((0.0, 0.0), |(held, all), cell| (held + f64::from(holds(cell)), all + 1.0));
        held / all
    }

    fn is_trade(&self, cell: &str) -> bool {
        action(cell, self.profile.map_or(&BTreeMap::new(), |profile| &profile.actions)).is_trade()
    }

    /// The free columns whose headers can name a role, the best first.
    fn named(&self, role: Role) -> Vec<usize> {
        let rank = |column: usize| Some((self.readings[column].rank(self.mapping.kind, role)?, column));
        let mut ranked: Vec<_> = self.free().filter_map(rank).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, column)| column).collect()
    }

    fn fits(&self, role: Role, column: usize) -> bool {
        let some = |holds: &dyn Fn(&str) -> bool| self.share(column, holds) > 0.0;
        match (role, role.content()) {
            (Role::Side, _) => self.table.rows.iter().any(|row| self.is_trade(row.cell(column))),
            (Role::Effect, _) => some(&|cell| action::effect(cell).is_some()),
            (Role::Right, _) => {
                some(&|cell| [&VOCABULARY.calls, &VOCABULARY.puts].iter().any(|words| words.contains(&key(cell))))
            }
            // "Amount" is a quantity at crypto exchanges, and money elsewhere.
            (Role::Quantity | Role::Filled, _) => some(&numbers::is_number) && !some(&numbers::has_currency_sign),
            (Role::Fee | Role::TotalFee, _) => some(&numbers::is_number),
            (Role::Price | Role::ExitPrice | Role::BuyPrice | Role::SellPrice, _) => {
                some(&|cell| numbers::is_number(cell) || fractions::is_fraction(cell))
            }
            (Role::Class, _) => some(&|cell| VOCABULARY.classes.contains_key(&key(cell))),
            (_, Content::Time) => some(&times::is_time) && self.share(column, times::is_bare_clock) < 0.5,
            (_, Content::Clock) => self.share(column, |cell| times::clock(cell).is_some()) > 0.5,
            (_, Content::Number) => some(&numbers::is_number),
            (_, Content::Text) => some(&|_| true),
        }
    }

    fn assign(&mut self, role: Role) {
        if self.mapping.has(role) && !role.may_repeat() {
            return;
        }
        let mut fitting: Vec<usize> = self.named(role).into_iter().filter(|column| self.fits(role, *column)).collect();
        if role.content() == Content::Time {
            // A full time says more than a date, and either says more than a number.
            let detail = |column: &usize| {
                [times::has_clock, times::is_written_time].map(|holds| self.share(*column, holds) <= 0.5)
            };
            fitting.sort_by_cached_key(detail);
        }
        fitting.truncate(if role.may_repeat() { usize::MAX } else { 1 });
        for column in fitting {
            self.mapping.roles[column] = Some(role);
        }
    }

    fn assign_by_content(&mut self, role: Role, holds: impl Fn(&str) -> bool) {
        let is_unclaimed = |column: usize| {
            self.is_free(column)
                || self.mapping.role_of(column).content() == Content::Text
                    && role == Role::Time
                    && self.mapping.roles[column] != Some(Role::Ignore)
        };
        let found = (0..self.readings.len()).find(|column| is_unclaimed(*column) && self.share(*column, &holds) >= 0.5);
        if let Some(column) = found.filter(|_| !self.mapping.has(role)) {
            self.mapping.roles[column] = Some(role);
        }
    }

    /// Where columns belong to symbols (`AAPL.Close`, or a row of tickers), sets aside those of all but one.
    fn choose_among_symbols(&mut self, wanted: Option<&str>) {
        let is_ticker_row = |first: &str| Reading::of(first).rank(Kind::Prices, Role::Symbol).is_some();
        let tickers = self.table.rows.first().filter(|row| is_ticker_row(row.cell(0)));
        let symbol_of = |column: usize| match tickers {
            Some(row) => (column > 0).then(|| row.cell(column).to_string()),
            None => self.readings[column].symbol.clone(),
        };
        let owners: Vec<Option<String>> = (0..self.readings.len()).map(symbol_of).collect();
        for symbol in owners.iter().flatten().filter(|symbol| !symbol.is_empty()) {
            if !self.mapping.symbols.contains(symbol) {
                self.mapping.symbols.push(symbol.clone());
            }
        }
        self.mapping.symbol = symbols::choose(&self.mapping.symbols, wanted).cloned();
        let Some(chosen) = &self.mapping.symbol else { return };
        for (column, _) in
            owners.iter().enumerate().filter(|(_, owner)| owner.as_ref().is_some_and(|owner| owner != chosen))
        {
            self.mapping.roles[column] = Some(Role::Ignore);
        }
        // Under a row of tickers, a repeated "Close 2" is a close like the first.
        for column in (0..owners.len()).filter(|column| tickers.is_some() && owners[*column].as_ref() == Some(chosen)) {
            let reading = Reading::of(self.table.headers[column].trim_end_matches(|c: char| c.is_ascii_digit()));
            let role = Kind::Prices.roles().iter().find(|role| reading.rank(Kind::Prices, **role).is_some());
            self.mapping.roles[column] = self.mapping.roles[column].or(role.copied());
        }
    }

    fn complete_prices(&mut self, settings: &Settings, is_headerless: bool) {
        // A named close with no number in it is bad data, to be reported as such.
        let stand_in = [Role::AdjustedClose, Role::Bid].into_iter().find_map(|role| self.mapping.column(role));
        if !self.mapping.has(Role::Close)
            && let Some(column) = self.named(Role::Close).first().copied().or(stand_in)
        {
            self.mapping.closes_on_bid = self.mapping.role_of(column) == Role::Bid;
            self.mapping.roles[column] = Some(Role::Close);
        }
        if self.mapping.has(Role::Close) || !self.mapping.has(Role::Time) {
            return;
        }
        let is_plain = |column: &usize| {
            is_headerless || !self.table.headers[*column].is_empty() && !self.readings[*column].is_known()
        };
        let numeric: Vec<usize> =
            self.free().filter(is_plain).filter(|column| self.share(*column, numbers::is_number) > 0.5).collect();
        let has_bar_columns = [Role::Open, Role::High, Role::Low].iter().any(|role| self.mapping.has(*role));
        match numeric.as_slice() {
            [open, high, low, close, ..] if self.are_bars([*open, *high, *low, *close]) => {
                let roles = [Role::Open, Role::High, Role::Low, Role::Close, Role::Volume];
                for (column, role) in numeric.iter().zip(roles) {
                    self.mapping.roles[*column] = Some(role);
                }
            }
            [close] | [close, _] if is_headerless => self.mapping.roles[*close] = Some(Role::Close),
            _ if is_headerless || has_bar_columns => {}
            // Each remaining column is one series, named by its header.
            columns => {
                self.mapping.symbols = columns.iter().map(|column| self.table.headers[*column].clone()).collect();
                self.mapping.symbol = symbols::choose(&self.mapping.symbols, settings.symbol.as_deref()).cloned();
                if let Some(column) = self.mapping.symbol.as_ref().and_then(|symbol| self.table.column(symbol)) {
                    self.mapping.roles[column] = Some(Role::Close);
                }
            }
        }
    }

    /// Whether four columns behave as open, high, low and close.
    fn are_bars(&self, columns: [usize; 4]) -> bool {
        let rows = || {
            self.table
                .rows
                .iter()
                .take(200)
                .map(|row| columns.map(|column| numbers::guess(row.cell(column)).unwrap_or(f64::NAN)))
        };
        let holds = |[open, high, low, close]: &[f64; 4]| *high >= open.max(*close) && *low <= open.min(*close);
        rows().filter(holds).count() * 10 >= rows().count() * 9
    }

    /// A day trader's journal has one date for an entry and its exit.
    fn join_ends_of_one_day(&mut self) {
        let (table, mapping) = (self.table, &self.mapping);
        let Some(time) = mapping.column(Role::Time).filter(|_| !mapping.has_round_trips()) else { return };
        let is_timed = mapping.has(Role::Clock) || self.share(time, times::has_clock) > 0.5;
        let can_join = mapping.has(Role::ExitClock) || !is_timed;
        match (mapping.column(Role::BuyPrice).filter(|_| !mapping.has(Role::Price)), mapping.column(Role::SellPrice)) {
            (Some(buy), None) => self.mapping.roles[buy] = Some(Role::Price),
            (Some(buy), Some(sale)) if can_join && !mapping.has(Role::Side) => {
                self.mapping.roles[buy] = Some(Role::Price);
                self.mapping.roles[sale] = Some(Role::ExitPrice);
                self.mapping.has_one_date = true;
            }
            _ => self.mapping.has_one_date = can_join && mapping.names_exit_price(table),
        }
    }

    fn complete_trades(&mut self) {
        let patterns = self.profile.iter().flat_map(|profile| &profile.extract);
        for pattern in patterns.filter_map(|extract| profile::pattern(&extract.pattern).ok()) {
            self.mapping
                .extracted
                .extend(pattern.capture_names().flatten().filter_map(|name| name.parse::<Role>().ok()));
        }
        let profile_words = self.profile.map(|profile| profile.actions.clone()).unwrap_or_default();
        self.join_ends_of_one_day();
        let is_order =
            |cell: &str| cell.len() < 24 && matches!(action(cell, &profile_words), action::Action::Order(..));
        let is_bare_position = |cell: &str| matches!(action(cell, &profile_words), action::Action::Position(_, None));
        if !self.mapping.has_round_trips() {
            // "Long" says which position a fill belongs to, and only "Sell" says what it did to it.
            if let Some(side) = self.mapping.column(Role::Side).filter(|side| self.share(*side, is_bare_position) > 0.5)
                && let Some(orders) =
                    self.named(Role::Side).into_iter().find(|other| self.share(*other, is_order) >= 0.5)
            {
                self.mapping.roles.swap(side, orders);
            }
            self.assign_by_content(Role::Side, |cell| cell.len() < 24 && action(cell, &profile_words).is_trade());
        } else if !self.mapping.has_buys_and_sales() {
            self.assign_by_content(Role::Side, is_bare_position);
        }
        // Better to report words that are not known than to read every row as a buy.
        if self.mapping.is_sideless(self.table) {
            let is_worded = |column: &usize| {
                self.table.sample(*column).filter(|cell| numbers::is_number(cell)).count() * 2
                    <= self.table.sample(*column).count()
            };
            if let Some(column) = self.named(Role::Side).into_iter().find(is_worded) {
                self.mapping.roles[column] = Some(Role::Side);
            }
        }
        arithmetic::prefer_units_to_money(self.table, self.readings, &mut self.mapping);
        arithmetic::find_missing_factor(self.table, &mut self.mapping);
        for column in self.named(Role::Side) {
            self.mapping.roles[column] = Some(Role::Description);
        }
        self.assign(Role::Description);
        // Likewise, a quantity or a price that cannot be read must not pass for a file without one.
        for role in [Role::Quantity, Role::Price] {
            let is_taken = self.mapping.has(role) || role == Role::Quantity && self.mapping.has(Role::Filled);
            let is_garbled = |column: &usize| self.share(*column, numbers::is_number) == 0.0;
            if let Some(column) = self.named(role).into_iter().find(is_garbled).filter(|_| !is_taken) {
                self.mapping.roles[column] = Some(role);
            }
        }
    }
}
