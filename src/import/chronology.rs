//! Times as written, as instants and in order.

use super::cells::Times;
use crate::market::{HOUR, SECOND, Time, Zone};

/// The instants of times as written, and the zone that shows them as the file or the user meant.
pub fn instants(Times { mut wall, marks, .. }: Times, stated: Option<&Zone>) -> (Vec<Time>, Zone) {
    let mut changes = Vec::new();
    for (time, offset) in wall.iter_mut().zip(&marks).filter_map(|(time, mark)| Some((time, mark.offset()?))) {
        *time = time.plus(-i64::from(offset) * SECOND);
        // The first and the last of each run are enough, whichever way the file is sorted.
        if changes.len() >= 2 && changes[changes.len() - 2..].iter().all(|(_, own)| *own == offset) {
            changes.pop();
        }
        changes.push((*time, offset));
    }
    changes.sort_unstable();
    changes.dedup_by_key(|(_, offset)| *offset);
    let zone = match (stated, changes.as_slice()) {
        (Some(zone), _) => zone.clone(),
        (None, []) => return (wall, Zone::Unmarked),
        (None, [(_, offset)]) => Zone::Fixed(*offset),
        (None, _) => Zone::Observed(changes.into()),
    };
    let mut previous = Time(i64::MIN);
    for (time, _) in wall.iter_mut().zip(&marks).filter(|(_, mark)| mark.is_time() && mark.offset().is_none()) {
        // When the clocks go back, an hour is written twice; its second pass follows the first.
        let (first, later) = (zone.instant(*time), zone.instant(*time).plus(HOUR));
        previous = if first <= previous && later > previous && zone.wall(later) == *time { later } else { first };
        *time = previous;
    }
    (wall, zone)
}

/// Sorts rows by time. Those that share one keep the file's order, which in a newest-first file is backwards.
pub fn chronological<T: Ord + Copy>(times: &[T], mut rows: Vec<usize>) -> Vec<usize> {
    let steps = rows.windows(2).map(|pair| times[pair[1]].cmp(&times[pair[0]]) as i64);
    if steps.sum::<i64>() < 0 {
        rows.reverse();
    }
    rows.sort_by_key(|row| times[*row]);
    rows
}
