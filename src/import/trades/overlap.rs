//! What several exports have in common counts once. Identical rows within one export are all real.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    hash::Hash,
    sync::Arc,
};

use super::{
    TradeFile,
    accounts::{Accounts, Owner},
};
use crate::market::{Fill, Notice, Side};

/// What two exports of one fill share, however little else they state.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    symbol: Arc<str>,
    side: Side,
    quantity: u64,
    price: Option<u64>,
    /// The instant or the day.
    when: i64,
}

impl Likeness {
    fn new(fill: &Fill, when: i64) -> Self {
        let price = fill.price.map(f64::to_bits);
        Self { symbol: fill.symbol.clone(), side: fill.side, quantity: fill.quantity.to_bits(), price, when }
    }
}

pub struct Joined<'a> {
    /// Those of all files, in order of time.
    pub fills: Cow<'a, [Fill]>,
    /// For each file: the account of its nameless rows.
    pub owners: Vec<Option<Owner>>,
    pub notice: Option<Notice>,
}

pub fn join(files: &[Arc<TradeFile>]) -> Joined<'_> {
    if let [only] = files {
        return Joined { fills: Cow::Borrowed(&only.fills), owners: vec![None], notice: None };
    }
    // Those that say most come first, so that theirs are the fills that are kept. Then the earlier ones, so that a day
    // which two of them share keeps its order.
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.sort_by_cached_key(|number| {
        let file = &files[*number];
        let lacks_clock = !file.fills.iter().any(|fill| fill.has_clock);
        let lacks_account = file.fills.iter().all(|fill| fill.account.is_empty());
        (lacks_clock, lacks_account, file.fills.first().map(Fill::instant), std::cmp::Reverse(file.fills.len()))
    });
    let mut kept: Vec<Fill> = Vec::new();
    let mut file_of: Vec<usize> = Vec::new();
    let mut accounts = Accounts::of(files);
    for number in order {
        let mut unclaimed = Unclaimed::among(&kept, &files[number].fills);
        for fill in &files[number].fills {
            let Some(place) = unclaimed.claim(&kept, fill, |place| accounts.may_share(file_of[place], number)) else {
                kept.push(fill.clone());
                file_of.push(number);
                continue;
            };
            let twin = &mut kept[place];
            accounts.share((file_of[place], &twin.account), (number, &fill.account));
            if let Some(broker) = files[number].broker.as_ref().filter(|_| accounts.is_broker(&twin.account)) {
                // The broker's own export knows better than a fill by hand.
                twin.account = broker.clone();
            }
            twin.effect = twin.effect.or(fill.effect);
            if twin.fee.is_none() && twin.rounding == 0.0 {
                twin.fee = fill.fee;
            }
        }
    }
    let owners = accounts.owners();
    let first_brokers = accounts.first_brokers(&owners);
    for (fill, file) in kept.iter_mut().zip(file_of).filter(|(fill, _)| fill.account.is_empty()) {
        if let Some(owner) = owners[file].as_ref().or_else(|| first_brokers.get(&*fill.symbol).copied()) {
            fill.account = owner.name.clone();
            fill.is_account_inferred = owner.is_broker;
        }
    }
    kept.sort_by_key(Fill::instant);
    number_twins_of_brokers(&mut kept);
    Joined { fills: Cow::Owned(kept), notice: accounts.guess_notice(&owners), owners }
}

/// A fill's key leaves out an inferred account, so like fills of two brokers need numbers of their own.
fn number_twins_of_brokers(fills: &mut [Fill]) {
    for same_time in fills.chunk_by_mut(|a, b| a.time == b.time).filter(|fills| fills.len() > 1) {
        let mut taken = HashSet::new();
        for fill in same_time.iter_mut().filter(|fill| fill.is_account_inferred) {
            while !taken.insert((fill.symbol.clone(), fill.side, fill.price.map(f64::to_bits), fill.twin)) {
                fill.twin += 1;
            }
        }
    }
}

/// The earlier files' fills that no fill of the present file has been taken for.
struct Unclaimed {
    by_instant: HashMap<Likeness, Vec<usize>>,
    by_day: HashMap<Likeness, Vec<usize>>,
    is_claimed: Vec<bool>,
}

impl Unclaimed {
    fn among(kept: &[Fill], present: &[Fill]) -> Self {
        // Only those near the present file's days can be twins. Two zones differ by less than two days.
        let days = || present.iter().map(|fill| fill.time.day());
        let near = days().min().unwrap_or(0) - 2..=days().max().unwrap_or(0) + 2;
        let index = |when: fn(&Fill) -> i64| {
            let mut index: HashMap<Likeness, Vec<usize>> = HashMap::new();
            for (place, fill) in kept.iter().enumerate().rev().filter(|(_, fill)| near.contains(&fill.time.day())) {
                index.entry(Likeness::new(fill, when(fill))).or_default().push(place);
            }
            index
        };
        Self {
            by_instant: index(|fill| fill.instant().0),
            by_day: index(|fill| fill.time.day()),
            is_claimed: vec![false; kept.len()],
        }
    }

    fn claim(&mut self, kept: &[Fill], fill: &Fill, may_share: impl Fn(usize) -> bool) -> Option<usize> {
        let is_claimed = &self.is_claimed;
        let is_free = |place: usize| {
            let other = &kept[place].account;
            let may_be_one_account = *other == fill.account || other.is_empty() || fill.account.is_empty();
            !is_claimed[place] && may_be_one_account && may_share(place)
        };
        let take = |places: Option<&mut Vec<usize>>, fits: &dyn Fn(&Fill) -> bool| {
            let places = places?;
            let at = places.iter().rposition(|place| is_free(*place) && fits(&kept[*place]))?;
            Some(places.remove(at))
        };
        // One of the two may lack the time, its seconds or its zone.
        let is_same_time = |other: &Fill| {
            let is_in_minute =
                |cut: &Fill, full: &Fill| cut.time.0 == full.time.0 - full.time.0.rem_euclid(crate::market::MINUTE);
            !other.has_clock
                || !fill.has_clock
                || other.time == fill.time
                || is_in_minute(other, fill)
                || is_in_minute(fill, other)
        };
        let place = take(self.by_instant.get_mut(&Likeness::new(fill, fill.instant().0)), &|_| true)
            .or_else(|| take(self.by_day.get_mut(&Likeness::new(fill, fill.time.day())), &is_same_time))?;
        self.is_claimed[place] = true;
        Some(place)
    }
}

/// The items of all files, each as often as the file that has it most often. Like items of two named accounts are two.
pub fn counted_once<T, K: Hash + Eq>(
    files: impl Iterator<Item = Vec<T>>,
    key: impl Fn(&T) -> K,
    account: impl Fn(&T) -> &str,
) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    let mut by_key: HashMap<K, Vec<usize>> = HashMap::new();
    for file in files {
        // The earlier files' items that none of this file has been taken for.
        let mut unclaimed: HashMap<K, Vec<usize>> = HashMap::new();
        for item in file {
            let alike = by_key.entry(key(&item)).or_default();
            let free = unclaimed.entry(key(&item)).or_insert_with(|| alike.clone());
            let in_own_account = free.iter().position(|place| account(&kept[*place]) == account(&item));
            let may_be_own = |place: &usize| account(&item).is_empty() || account(&kept[*place]).is_empty();
            match in_own_account.or_else(|| free.iter().position(may_be_own)) {
                Some(at) => {
                    let twin = &mut kept[free.swap_remove(at)];
                    if account(twin).is_empty() && !account(&item).is_empty() {
                        *twin = item;
                    }
                }
                None => {
                    alike.push(kept.len());
                    kept.push(item);
                }
            }
        }
    }
    kept
}
