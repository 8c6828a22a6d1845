//! Which account an export is of, where it names none.

use std::{
    cell::OnceCell,
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use super::TradeFile;
use crate::market::{Fill, Notice};

/// What the fills that exports share have shown so far.
pub struct Accounts<'a> {
    files: &'a [Arc<TradeFile>],
    brokers: BTreeSet<&'a str>,
    /// For each file. Files that name no account and share a fill have one number.
    groups: Vec<usize>,
    /// For each file: the account under which another export has one of its nameless fills.
    named: Vec<Option<Arc<str>>>,
    /// For each file: what it trades in no named account. Few records need to know.
    symbols: Vec<OnceCell<BTreeSet<&'a str>>>,
}

impl<'a> Accounts<'a> {
    pub fn of(files: &'a [Arc<TradeFile>]) -> Self {
        Self {
            files,
            brokers: files.iter().filter_map(|file| file.broker.as_deref()).collect(),
            groups: (0..files.len()).collect(),
            named: vec![None; files.len()],
            symbols: vec![OnceCell::new(); files.len()],
        }
    }

    /// Two brokers never report one fill.
    pub fn may_share(&self, one: usize, other: usize) -> bool {
        let (one, other) = (&self.files[one].broker, &self.files[other].broker);
        one.is_none() || other.is_none() || one == other
    }

    /// Whether an account only bears the name of one of the record's brokers, as that of a fill by hand may.
    pub fn is_broker(&self, account: &str) -> bool {
        self.brokers.contains(account)
    }

    /// Notes that two files have one fill. Each comes with the account that it gives it.
    pub fn share(&mut self, one: (usize, &Arc<str>), other: (usize, &Arc<str>)) {
        match (one.1.is_empty(), other.1.is_empty()) {
            (true, false) if !self.is_broker(other.1) => self.named[one.0] = Some(other.1.clone()),
            (false, true) if !self.is_broker(one.1) => self.named[other.0] = Some(one.1.clone()),
            (true, true) if self.groups[one.0] != self.groups[other.0] => {
                let (old, new) = (self.groups[one.0], self.groups[other.0]);
                for group in self.groups.iter_mut().filter(|group| **group == old) {
                    *group = new;
                }
            }
            _ => {}
        }
    }

    fn group_of(&self, file: usize) -> impl Iterator<Item = usize> {
        (0..self.files.len()).filter(move |other| self.groups[*other] == self.groups[file])
    }

    /// For each file: the account of its nameless rows. It is that of an export that it overlaps, or else its broker
    /// where the record has several.
    pub fn owners(&self) -> Vec<Option<Owner>> {
        // A fill that was entered by hand keeps its broker's name after the other brokers' exports are removed.
        let names_broker = |fill: &Fill| self.is_broker(&fill.account);
        let goes_by_broker = self.brokers.len() > 1 || self.files.iter().flat_map(|file| &file.fills).any(names_broker);
        let name_of = |file: usize| {
            let overlapped = self.group_of(file).find_map(|other| self.named[other].clone());
            let broker = self.group_of(file).find_map(|other| self.files[other].broker.clone());
            let by_broker = broker.filter(|_| goes_by_broker).map(|name| Owner { name, is_broker: true });
            overlapped.map(|name| Owner { name, is_broker: false }).or(by_broker)
        };
        (0..self.files.len()).map(name_of).collect()
    }

    /// For each symbol, the first broker that has it. A list of the trader's own, such as of older purchases, goes with it.
    pub fn first_brokers<'b>(&self, owners: &'b [Option<Owner>]) -> HashMap<&'a str, &'b Owner> {
        let mut first = HashMap::new();
        if owners.iter().all(Option::is_some) {
            return first;
        }
        for (file, owner) in owners.iter().enumerate() {
            let Some(owner) = owner.as_ref().filter(|owner| owner.is_broker) else { continue };
            for symbol in self.nameless_symbols(file) {
                first.entry(*symbol).or_insert(owner);
            }
        }
        first
    }

    /// One that both trade in no named account.
    fn common_symbol(&self, one: usize, other: usize) -> Option<&'a str> {
        self.nameless_symbols(one).intersection(self.nameless_symbols(other)).next().copied()
    }

    fn nameless_symbols(&self, file: usize) -> &BTreeSet<&'a str> {
        self.symbols[file].get_or_init(|| {
            let nameless = self.files[file].fills.iter().filter(|fill| fill.account.is_empty());
            nameless.map(|fill| &*fill.symbol).filter(|symbol| !symbol.is_empty()).collect()
        })
    }

    /// Says so where an export of an unknown source is taken for a known broker's account, with no fill to show it.
    pub fn guess_notice(&self, owners: &[Option<Owner>]) -> Option<Notice> {
        let has_broker = |file: usize| self.group_of(file).any(|other| self.files[other].broker.is_some());
        let (known, unknown): (Vec<usize>, Vec<usize>) = (0..self.files.len()).partition(|file| has_broker(*file));
        // A single fill is plainly an addition.
        let unknown = unknown.iter().filter(|file| owners[**file].is_none() && self.files[**file].fills.len() > 1);
        let mut pairs = unknown.flat_map(|one| known.iter().map(move |other| (*one, *other)));
        pairs.find_map(|(one, other)| {
            let symbol = self.common_symbol(one, other).filter(|_| owners[other].as_ref().is_none_or(|owner| owner.is_broker))?;
            Some(Notice::remark(format!(
                "{} and {} name no account and both trade {symbol}, so they are taken for one account. If they are two, \
                 give the first an Account column.",
                self.files[one].name, self.files[other].name
            )))
        })
    }
}

/// The account that a file's nameless rows are given.
#[derive(Clone, Debug, PartialEq)]
pub struct Owner {
    pub name: Arc<str>,
    pub is_broker: bool,
}
