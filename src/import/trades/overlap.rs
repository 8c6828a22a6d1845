//! What several exports have in common counts once. Identical rows within one export are all real.

use std::{borrow::Cow, collections::HashMap, hash::Hash, sync::Arc};

use super::TradeFile;
use crate::market::{Fill, Side};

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

/// The fills of all files, in order of time.
pub fn fills(files: &[Arc<TradeFile>]) -> Cow<'_, [Fill]> {
    if let [only] = files {
        return Cow::Borrowed(&only.fills);
    }
    // Those that say most come first, so that theirs are the fills that are kept. Then the earlier ones, so that a day
    // which two of them share keeps its order.
    let mut files: Vec<&Arc<TradeFile>> = files.iter().collect();
    files.sort_by_cached_key(|file| {
        let lacks_clock = !file.fills.iter().any(|fill| fill.has_clock);
        let lacks_account = file.fills.iter().all(|fill| fill.account.is_empty());
        (lacks_clock, lacks_account, file.fills.first().map(Fill::instant), std::cmp::Reverse(file.fills.len()))
    });
    let mut kept: Vec<Fill> = Vec::new();
    // The pairs of a nameless account's fills with a named one's.
    let mut nameless: Vec<(std::ops::Range<usize>, Option<Arc<str>>)> = Vec::new();
    for file in files {
        let mut unclaimed = Unclaimed::among(&kept, &file.fills);
        let start = kept.len();
        let mut own_account = None;
        for fill in &file.fills {
            let Some(place) = unclaimed.claim(&kept, fill) else {
                kept.push(fill.clone());
                continue;
            };
            let twin = &mut kept[place];
            if fill.account.is_empty() && !twin.account.is_empty() {
                own_account = Some(twin.account.clone());
            } else if twin.account.is_empty() && !fill.account.is_empty() {
                for (_, account) in nameless.iter_mut().filter(|(places, _)| places.contains(&place)) {
                    *account = Some(fill.account.clone());
                }
            }
            twin.effect = twin.effect.or(fill.effect);
            if twin.fee.is_none() && twin.rounding == 0.0 {
                twin.fee = fill.fee;
            }
        }
        nameless.push((start..kept.len(), own_account));
    }
    // An export that names no account is of the one that it overlaps.
    for (places, account) in nameless {
        for fill in kept[places].iter_mut().filter(|fill| fill.account.is_empty()) {
            fill.account = account.clone().unwrap_or_else(|| fill.account.clone());
        }
    }
    kept.sort_by_key(Fill::instant);
    Cow::Owned(kept)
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

    fn claim(&mut self, kept: &[Fill], fill: &Fill) -> Option<usize> {
        let is_claimed = &self.is_claimed;
        let is_free = |place: usize| {
            let other = &kept[place].account;
            !is_claimed[place] && (*other == fill.account || other.is_empty() || fill.account.is_empty())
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
pub fn counted_once<'a, T: Clone + 'a, K: Hash + Eq>(
    files: impl Iterator<Item = &'a [T]>,
    key: impl Fn(&T) -> K,
    account: impl Fn(&T) -> &str,
) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    let mut by_key: HashMap<K, Vec<usize>> = HashMap::new();
    for file in files {
        // The earlier files' items that none of this file has been taken for.
        let mut unclaimed: HashMap<K, Vec<usize>> = HashMap::new();
        for item in file {
            let alike = by_key.entry(key(item)).or_default();
            let free = unclaimed.entry(key(item)).or_insert_with(|| alike.clone());
            let in_own_account = free.iter().position(|place| account(&kept[*place]) == account(item));
            let may_be_own = |place: &usize| account(item).is_empty() || account(&kept[*place]).is_empty();
            match in_own_account.or_else(|| free.iter().position(may_be_own)) {
                Some(at) => {
                    let twin = &mut kept[free.swap_remove(at)];
                    if account(twin).is_empty() && !account(item).is_empty() {
                        twin.clone_from(item);
                    }
                }
                None => {
                    alike.push(kept.len());
                    kept.push(item.clone());
                }
            }
        }
    }
    kept
}
