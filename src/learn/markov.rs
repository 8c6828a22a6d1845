//! A discrete hidden Markov model: scaled Baum-Welch and Viterbi, as in Rabiner (1989).

pub const STATES: usize = 3;
/// The most symbols that a model can have.
const SYMBOLS: usize = 5;
const MOST_ITERATIONS: usize = 100;
const LEAST_GAIN: f64 = 0.01;

type ByState = [f64; STATES];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Markov {
    pub start: ByState,
    /// From each state to each state.
    pub transition: [ByState; STATES],
    /// From each state to each symbol; those not in use have no probability.
    pub emission: [[f64; SYMBOLS]; STATES],
}

/// All zeros stay zeros: a state that is never visited has no row to speak of.
#[inline(always)]
fn normalised<const N: usize>(values: [f64; N]) -> ([f64; N], f64) {
    let sum: f64 = values.iter().sum();
    let scale = if sum > f64::MIN_POSITIVE { 1.0 / sum } else { 0.0 };
    (values.map(|value| value * scale), sum)
}

impl Markov {
    pub fn random(symbols: usize, random: &mut fastrand::Rng) -> Self {
        fn row<const N: usize>(used: usize, random: &mut fastrand::Rng) -> [f64; N] {
            normalised(std::array::from_fn(|at| if at < used { 1.0 - random.f64() } else { 0.0 })).0
        }
        Self {
            start: row(STATES, random),
            transition: std::array::from_fn(|_| row(STATES, random)),
            emission: std::array::from_fn(|_| row(symbols, random)),
        }
    }

    #[inline(always)]
    fn emits(&self, symbol: u8) -> ByState {
        std::array::from_fn(|state| self.emission[state][usize::from(symbol)])
    }

    /// Improves the model until the log-likelihood gains less than 0.01, at most 100 times.
    pub fn fitted(mut self, symbols: &[u8]) -> Self {
        let (mut forward, mut before) = (Vec::with_capacity(symbols.len()), f64::NEG_INFINITY);
        for _ in 0..MOST_ITERATIONS {
            let likelihood = self.forward(symbols, &mut forward);
            self = self.reestimated(symbols, &forward);
            if likelihood - std::mem::replace(&mut before, likelihood) < LEAST_GAIN {
                break;
            }
        }
        self
    }

    /// Fills in each step's scaled forward probabilities and the reciprocal of its scale. Returns the log-likelihood.
    fn forward(&self, symbols: &[u8], steps: &mut Vec<(ByState, f64)>) -> f64 {
        steps.clear();
        let (mut arriving, mut log, mut product) = (self.start, 0.0, 1.0);
        for symbol in symbols {
            let emits = self.emits(*symbol);
            let (here, scale) = normalised(std::array::from_fn(|state| arriving[state] * emits[state]));
            steps.push((here, 1.0 / scale));
            arriving = std::array::from_fn(|to| (0..STATES).map(|from| here[from] * self.transition[from][to]).sum());
            // One logarithm serves many steps.
            product *= scale;
            if product < 1e-100 {
                (log, product) = (log + f64::ln(product), 1.0);
            }
        }
        log + f64::ln(product)
    }

    fn reestimated(&self, symbols: &[u8], forward: &[(ByState, f64)]) -> Self {
        let mut counts =
            Self { start: [0.0; STATES], transition: [[0.0; STATES]; STATES], emission: [[0.0; SYMBOLS]; STATES] };
        let mut backward = [1.0; STATES];
        for (step, (symbol, (here, scale))) in symbols.iter().zip(forward).enumerate().rev() {
            counts.start = std::array::from_fn(|state| here[state] * backward[state]);
            (0..STATES).for_each(|state| counts.emission[state][usize::from(*symbol)] += counts.start[state]);
            let Some((earlier, _)) = step.checked_sub(1).map(|step| &forward[step]) else { break };
            let emits = self.emits(*symbol);
            let onward: ByState = std::array::from_fn(|to| emits[to] * backward[to] * scale);
            for from in 0..STATES {
                let moves: ByState = std::array::from_fn(|to| self.transition[from][to] * onward[to]);
                (0..STATES).for_each(|to| counts.transition[from][to] += earlier[from] * moves[to]);
                backward[from] = moves.iter().sum();
            }
        }
        Self {
            start: normalised(counts.start).0,
            transition: counts.transition.map(|row| normalised(row).0),
            emission: counts.emission.map(|row| normalised(row).0),
        }
    }

    /// δ at the last step, scaled to sum to 1, and the logarithm of that scale.
    pub fn viterbi(&self, symbols: &[u8]) -> (ByState, f64) {
        let (mut arriving, mut best, mut log) = (self.start, self.start, 0.0);
        for symbol in symbols {
            let (emits, scale);
            emits = self.emits(*symbol);
            (best, scale) = normalised(std::array::from_fn(|state| arriving[state] * emits[state]));
            (arriving, log) = (self.likeliest_arrivals(best), log + scale.ln());
        }
        (best, log)
    }

    fn likeliest_arrivals(&self, best: ByState) -> ByState {
        std::array::from_fn(|to| (0..STATES).map(|from| best[from] * self.transition[from][to]).fold(0.0, f64::max))
    }

    /// The symbol `o` with the largest `max δ[i]·A[i][j]·B[j][o]`; the first on a tie.
    pub fn forecast(&self, symbols: &[u8]) -> u8 {
        let arriving = self.likeliest_arrivals(self.viterbi(symbols).0);
        let chance =
            |symbol: u8| (0..STATES).map(|state| arriving[state] * self.emits(symbol)[state]).fold(0.0, f64::max);
        (1..SYMBOLS as u8).fold(0, |best, symbol| if chance(symbol) > chance(best) { symbol } else { best })
    }
}
