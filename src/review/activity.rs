//! Positive activity: what opening at each bar could have earned before the policy forced an exit.

use crate::market::{Marks, Policy, Side};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    Positive,
    Negative,
    /// Not enough yet, but the data ends before any breach.
    Undecided,
}

/// One side's outlook from every bar.
#[derive(Clone, Debug)]
pub struct Activity {
    /// The best net return before the forced exit.
    pub potential: Vec<f64>,
    /// The first breach, or the number of bars where there is none.
    exits: Vec<u32>,
    /// From this bar on, no breach follows.
    unbreached_from: usize,
    pub positive: Marks,
}

impl Activity {
    pub fn of(close: &[f64], side: Side, policy: &Policy) -> Self {
        let bars = close.len();
        let (mut potential, mut exits) = (Vec::with_capacity(bars), Vec::with_capacity(bars));
        // The bars up to a leader, and after the one before it, have that leader as their best close.
        let mut settle = |leader: usize, exit: usize| {
            potential.resize(leader + 1, close[leader]);
            exits.resize(leader + 1, exit as u32);
        };
        // Each leader's close is more favourable than every later one so far, so the oldest is breached first.
        let (mut leaders, mut oldest) = (Vec::<(f64, usize)>::new(), 0);
        for (bar, &price) in close.iter().enumerate() {
            while let Some(&(_, leader)) = leaders.get(oldest).filter(|(best, _)| policy.is_breach(side, *best, price))
            {
                settle(leader, bar);
                oldest += 1;
            }
            while leaders.len() > oldest && side.sign() * (price - leaders[leaders.len() - 1].0) >= 0.0 {
                leaders.pop();
            }
            if leaders.len() == oldest {
                leaders.clear();
                oldest = 0;
            }
            leaders.push((price, bar));
        }
        leaders[oldest..].iter().for_each(|(_, leader)| settle(*leader, bars));
        potential.iter_mut().zip(close).for_each(|(best, open)| *best = policy.net_return(side, *open, *best));
        let positive = Marks::from_fn(bars, |bar| policy.is_enough(potential[bar]));
        let unbreached_from = exits.partition_point(|exit| (*exit as usize) < bars);
        Self { potential, exits, unbreached_from, positive }
    }

    pub fn forced_exit(&self, bar: usize) -> Option<usize> {
        (bar < self.unbreached_from).then(|| self.exits[bar] as usize)
    }

    pub fn outlook(&self, bar: usize) -> Outlook {
        match (self.positive.has(bar), bar < self.unbreached_from) {
            (true, _) => Outlook::Positive,
            (false, true) => Outlook::Negative,
            (false, false) => Outlook::Undecided,
        }
    }

    pub fn undecided_count(&self, bars: std::ops::Range<usize>) -> usize {
        let open_ended = bars.start.max(self.unbreached_from)..bars.end;
        open_ended.len() - self.positive.count(open_ended)
    }
}
