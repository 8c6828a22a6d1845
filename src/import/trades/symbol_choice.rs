//! Which of a record's symbols a user, or a file of prices, means.

use super::MergedTrades;
use crate::{
    import::{error::listed, symbols},
    market::{Fix, Notice},
};

impl MergedTrades {
    /// The symbol or root that a user means by some text.
    pub fn find_symbol(&self, wanted: &str) -> Option<&str> {
        if let Some((root, _)) = self.roots.get_key_value(&wanted.to_uppercase()) {
            return Some(root);
        } else if let Some((symbol, _)) = self.by_symbol.get_key_value(wanted) {
            return Some(symbol);
        }
        let has_alias = |symbol: &&str| self.names_of(symbol).any(|name| name.eq_ignore_ascii_case(wanted));
        symbols::find(self.symbols(), wanted).or_else(|| self.symbols().find(has_alias))
    }

    /// The symbol that was asked for, else the only one, else the one that the prices' name names. Contracts count
    /// as their root, unless the prices name one of them.
    pub fn choose_symbol(&self, wanted: Option<&str>, prices_name: &str) -> Result<&str, Notice> {
        let is_contract = |symbol: &&str| self.roots.values().flatten().any(|contract| &**contract == *symbol);
        let mut named: Vec<&str> = self.symbols().filter(|symbol| !symbol.is_empty() && !is_contract(symbol)).collect();
        named.extend(self.roots.keys().map(String::as_str));
        named.sort_unstable();
        let named_contract = || {
            let contracts = self.roots.values().flatten().map(|contract| &**contract);
            symbols::sole(contracts.filter(|contract| symbols::names_symbol(prices_name, contract).is_some()))
        };
        let sureness =
            |symbol: &str| self.names_of(symbol).filter_map(|name| symbols::names_symbol(prices_name, name)).max();
        let is_of_nameless = || {
            self.keeps_nameless_apart
                && self.has_nameless_file()
                && named.iter().all(|symbol| sureness(symbol).is_none())
        };
        let chosen = match (named.as_slice(), wanted) {
            ([], _) => Some(""),
            (_, None) if is_of_nameless() => named_contract().or(Some("")),
            (_, Some(wanted)) => self.find_symbol(wanted),
            ([only], None) => named_contract().or(Some(*only)),
            (_, None) => named_contract().or_else(|| {
                let surest = named.iter().filter_map(|symbol| sureness(symbol)).max();
                symbols::sole(named.iter().copied().filter(|symbol| surest.is_some() && sureness(symbol) == surest))
            }),
        };
        chosen.ok_or_else(|| {
            let cause = match wanted {
                Some(wanted) => format!("No trade is of {wanted}"),
                None => "The trades are of several symbols".into(),
            };
            let all: Vec<String> = named.into_iter().map(String::from).collect();
            Notice::warning(format!("{cause}. Choose one of {}.", listed(&all))).with(all.into_iter().map(Fix::Symbol))
        })
    }
}
