//! A row that is no trade as the event that it is.

use std::collections::HashMap;

use super::{
    currencies::in_main_unit,
    holdings::{Change, HoldingEvent},
    leg::Charge,
    rows::Rows,
};
use crate::{
    import::{
        ImportError, Role,
        parse::{action::Action, numbers},
        skips::Skip,
    },
    market::{CashEvent, CashKind, Class, Currency, Effect, format::excerpt},
};

impl Rows<'_> {
    pub fn read_event(&mut self, row: usize, action: Action, word: &str) -> Result<(), ImportError> {
        let parsed = self.parsed;
        if !parsed.mark(row, Role::Time).is_time() {
            self.skip(row, Skip::NotATrade, word);
            return Ok(());
        }
        let (symbol, instrument) = self.symbol(row);
        let quantity = self.moved_quantity(row);
        let price = parsed.hint(row, Role::Price).filter(|price| *price != 0.0);
        let amount = self.amount(row).map(|(amount, _)| amount);
        let moves_holding = quantity.is_some() && !symbol.is_empty();
        let is_option = instrument.class == Class::Option || parsed.class(row) == Some(Class::Option);
        let change = match action {
            Action::Cancelled => quantity.map(|quantity| {
                let keeps_fee = self.fees.stated_total(parsed, row) == Some(0.0);
                Change::Cancels { quantity: quantity.abs(), price, keeps_fee }
            }),
            // The shares that an assignment delivers.
            Action::Ending if !is_option && price.is_some() && moves_holding => {
                return self.read_trade(row, Action::Unknown, word);
            }
            Action::Ending if !symbol.is_empty() && (is_option || amount.is_some()) => {
                let fee = self.fees.stated_total(parsed, row);
                Some(Change::Ends { quantity: quantity.map(f64::abs), settlement: amount.map(f64::abs), fee })
            }
            Action::Split { is_reverse, effect } => {
                let sign = if effect == Some(Effect::Close) { -1.0 } else { 1.0 };
                let shares = quantity.map_or(0.0, |shares| if shares < 0.0 { shares } else { sign * shares });
                let ratio = parsed.hint(row, Role::SplitRatio).filter(|ratio| *ratio > 0.0);
                Some(Change::Split { shares, ratio, is_reverse })
            }
            Action::Fee if !parsed.text(row, Role::OrderId).is_empty() => {
                self.fee_rows.push(row);
                return Ok(());
            }
            Action::Funding if !symbol.is_empty() => {
                let as_fee = || self.fees.stated_total(parsed, row).map(|fee| (-fee, None));
                let paid = if parsed.has(Role::NetValue) {
                    self.amount(row).or_else(as_fee)
                } else {
                    as_fee().filter(|(fee, _)| *fee != 0.0).or_else(|| self.amount(row))
                };
                paid.map(|(amount, currency)| Change::Funding { amount, currency })
            }

            Action::Fee | Action::Funding => return self.add_cash(row, CashKind::Charge, -1.0, word),
            Action::Cash(kind, sign)
                if kind != CashKind::Transfer
                    || !moves_holding
                    || Currency::known(&symbol).is_some_and(Currency::is_national) =>
            {
                return self.add_cash(row, kind, sign, word);
            }
            Action::Neutral => None,
            _ if moves_holding || (amount.is_some() && !symbol.is_empty()) => {
                Some(Change::NotUnderstood { words: excerpt(word, 40), moves_holding })
            }
            Action::Unknown if amount.is_some() && !word.is_empty() => {
                self.skip(row, Skip::UnknownMoney, word);
                return Ok(());
            }
            _ => None,
        };
        match change {
            Some(change) => {
                let moment = parsed.moment(row, Role::Time)?;
                let account = self.account(row);
                self.events.push(HoldingEvent { moment, account, symbol, change, line: parsed.line(row) });
            }
            None => self.skip(row, Skip::NotATrade, word),
        }
        Ok(())
    }

    /// A cash statement charges an order's fee on a row of its own.
    pub fn attach_fee_rows(&mut self) -> Result<(), ImportError> {
        let parsed = self.parsed;
        if self.fee_rows.is_empty() {
            return Ok(());
        }
        let order = |row: usize| parsed.text(row, Role::OrderId);
        let first_legs: HashMap<&str, usize> =
            self.legs.iter().enumerate().rev().map(|(index, leg)| (order(leg.row), index)).collect();
        // The commoner sign is the charge, and the other a refund.
        let negatives = self.fee_rows.iter().filter(|row| self.amount(**row).is_some_and(|(amount, _)| amount < 0.0));
        let positives = self.fee_rows.iter().filter(|row| self.amount(**row).is_some_and(|(amount, _)| amount > 0.0));
        let charge_sign = if negatives.count() >= positives.count() { -1.0 } else { 1.0 };
        for row in std::mem::take(&mut self.fee_rows) {
            let day = parsed.moment(row, Role::Time)?.time.day();
            // Some statements give every row the same number.
            let is_near = |index: &usize| (day - self.legs[*index].fill.time.day()).abs() <= 1;
            match first_legs.get(order(row)).copied().filter(is_near).zip(self.amount(row)) {
                Some((index, (amount, currency))) => {
                    self.legs[index].charges.push(Charge { amount: charge_sign * amount, currency });
                }
                None => self.add_cash(row, CashKind::Charge, -1.0, parsed.text(row, Role::Side))?,
            }
        }
        Ok(())
    }

    /// Not zero. Robinhood writes `3S` for three that were taken away.
    fn moved_quantity(&self, row: usize) -> Option<f64> {
        let role = self.parsed.size_role();
        let taken_away = || Some(-numbers::guess(self.parsed.text(row, role).strip_suffix('S')?)?);
        self.parsed.hint(row, role).or_else(taken_away).filter(|quantity| *quantity != 0.0)
    }

    /// The money that a row moved, as it is written; not zero.
    fn amount(&self, row: usize) -> Option<(f64, Option<Currency>)> {
        let parsed = self.parsed;
        let stated = |role| Some((role, parsed.hint(row, role).filter(|amount| *amount != 0.0)?));
        let (role, amount) = [Role::NetValue, Role::Value, Role::Swap, Role::Profit].into_iter().find_map(stated)?;
        let in_column =
            [Role::Asset, Role::Currency, Role::AccountCurrency].into_iter().find_map(|role| parsed.code(row, role));
        let of_account = parsed.code(row, Role::AccountCurrency).filter(|_| !parsed.has(Role::RateToAccount));
        if let Some((rate, account)) =
            parsed.hint(row, Role::RateToAccount).zip(parsed.code(row, Role::AccountCurrency))
            && parsed.hint(row, parsed.size_role()).is_none()
        {
            return Some((amount * rate, Some(account)));
        }
        Some(in_main_unit(amount, parsed.currency_of(row, role).or(of_account).or(in_column)))
    }

    /// `usual_sign` is for a table that writes every amount without one.
    fn add_cash(&mut self, row: usize, kind: CashKind, usual_sign: f64, word: &str) -> Result<(), ImportError> {
        let (symbol, _) = self.symbol(row);
        // An exchange lists a deposit of euros as so many of the asset EUR.
        let of_asset = self.moved_quantity(row).zip(Currency::known(&symbol).filter(|asset| asset.is_national()));
        let Some((amount, currency)) = self.amount(row).or(of_asset.map(|(amount, asset)| (amount, Some(asset))))
        else {
            self.skip(row, Skip::NotATrade, word);
            return Ok(());
        };
        let amount = if self.has_signed_cash || amount < 0.0 { amount } else { usual_sign * amount };
        let time = self.parsed.moment(row, Role::Time)?.time;
        let account = self.account(row);
        self.cash.push(CashEvent { time, account, symbol, kind, amount, currency });
        Ok(())
    }
}
