//! The swing optimum of Baía (2015), chapter 4: one pass for each side.

use std::ops::Range;

use crate::market::{Policy, Side};

/// The opening and closing bar of each swing that earns enough, in order.
pub fn swings(close: &[f64], side: Side, policy: &Policy) -> Vec<Range<usize>> {
    match side {
        Side::Long => scan(close, Side::Long, policy),
        Side::Short => scan(close, Side::Short, policy),
    }
}

/// Inlined for each side, so that its sign costs nothing in the loop.
#[inline(always)]
fn scan(close: &[f64], side: Side, policy: &Policy) -> Vec<Range<usize>> {
    let favours = |price: f64, over: f64| if side == Side::Long { price > over } else { price < over };
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(&opened) = close.get(start) {
        let (mut best, mut end) = (opened, start + 1);
        while let Some(&price) = close.get(end) {
            best = if favours(price, best) { price } else { best };
            if favours(opened, price) | policy.is_breach(side, best, price) {
                break;
            }
            end += 1;
        }
        if policy.is_enough(policy.net_return(side, opened, best)) {
            // Few swings are kept, so finding the best bar again is cheaper than tracking it.
            found.extend((start..end).find(|bar| close[*bar] == best).map(|best_bar| start..best_bar));
        }
        start = end;
    }
    found
}
