"""Hindsight beside the fastest tool that we know for each job, on one input in one run.

The peer is warmed up and has its data in memory. Hindsight's time is that of a whole process, from start to exit, or
else that of the stages named. The status is 1 if a goal is missed.
"""

import argparse
import logging
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import polars as pl
import talib
import vectorbt as vbt
from hmmlearn.hmm import CategoricalHMM
from lightgbm import LGBMClassifier
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from markets import DAY, Floats, bars, examples, hindsight, saved, tape, walk

BARS = 2_000_000
LOOK_BACK = 131


@dataclass(frozen=True)
class Race:
    job: str
    peer: str
    run_peer: Callable[[], object]
    arguments: list[object]
    stages: list[str]
    goal: float
    first: list[object] | None = None
    """A command that fills the journal beforehand."""

    def own_seconds(self) -> float:
        run = hindsight(*self.arguments, first=self.first)
        return sum(run.stages[stage] for stage in self.stages) if self.stages else run.seconds


def visible_below(height: Floats) -> NDArray[np.int32]:
    seen = np.zeros(height.size, np.int32)
    for bar in numba.prange(LOOK_BACK, height.size):
        horizon, count = np.inf, 0
        for distance in range(1, LOOK_BACK + 1):
            slope = (height[bar] - height[bar - distance]) / distance
            count += 0 < slope < horizon
            horizon = min(horizon, slope)
        seen[bar] = count
    return seen


def crossover(close: pd.Series) -> object:
    fast, slow = (vbt.MA.run(close, window) for window in (10, 20))
    signals = fast.ma_crossed_above(slow), fast.ma_crossed_below(slow)
    account = vbt.Portfolio.from_signals(close, *signals, direction="both", freq="1min")
    return account.total_return(), account.sharpe_ratio(), account.max_drawdown(), account.trades.profit_factor()


def three_panes(close: Floats, path: Path) -> None:
    page = Figure(figsize=(16, 9), dpi=100)
    for pane in page.subplots(3, sharex=True):
        pane.plot(close, linewidth=1)
    page.savefig(path)


def on_prices(random: np.random.Generator, folder: Path) -> Iterator[Race]:
    close = walk(random, BARS)
    file = saved(bars(close), folder / "SYM.csv")
    signals: list[object] = ["signals", file, "-o", folder / "signals.parquet"]
    times = pl.col("time").str.to_datetime("%Y-%m-%d %H:%M:%S", cache=False)
    dated = pd.Series(close, index=pd.date_range("2001-01-01", periods=BARS, freq="min"))
    backtest = ["backtest", "moving-average", file, "--fast", 10, "--slow", 20, "--cost", 0]

    def read() -> object:
        return pl.scan_csv(file).with_columns(times).collect()

    yield Race("whole", "polars, vectorbt", lambda: (read(), crossover(dated)), backtest, [], goal=2)
    yield Race("backtest", "vectorbt", lambda: crossover(dated), backtest, ["simulate", "match", "metrics"], goal=5)
    yield Race("read", "polars", read, signals, ["read"], goal=1)
    reopen: list[object] = ["review", "--symbol", "SYM"]
    yield Race("reopen", "polars", read, reopen, ["read"], goal=4, first=["journal", "add", file])
    yield Race("rsi", "TA-Lib", lambda: talib.RSI(close, 14), signals, ["rsi"], goal=2)
    like_the_peer = [*signals, "--min-return", "2%", "--max-drawdown", "2%"]
    yield Race("optimum", "vectorbt", lambda: vbt.LEXLB.run(close, 0.02, 0.02), like_the_peer, ["swing"], goal=2)
    compiled = numba.njit(visible_below, parallel=True)
    yield Race("peaks", "numba", lambda: [compiled(side * np.log(close)) for side in (1, -1)], signals, ["peaks"], 3)
    chart: list[object] = ["chart", file, "-o", folder / "chart.png"]
    yield Race("chart", "matplotlib", lambda: three_panes(close, folder / "peer.png"), chart, ["render"], goal=5)


def many_rules(random: np.random.Generator, folder: Path) -> Iterator[Race]:
    prices = bars(walk(random, BARS // 10))
    file = saved(prices, folder / "shorter.csv")
    columns = {name: prices[name].to_numpy().reshape(-1, 1) for name in ("open", "high", "low", "close")}
    step = np.arange(len(prices)) % 200
    is_entry, is_exit = step == 0, step == 190
    traded = prices.with_columns(quantity=is_entry.astype(int) - is_exit).filter(is_entry | is_exit)
    export = saved(traded.select("time", "quantity", price="close"), folder / "fills.csv")
    distances = range(5, 101, 5)
    stops, targets = np.array(list(product(distances, distances))).T[:, None] / 10_000

    def stops_and_targets() -> object:
        signals = {"entries": is_entry.reshape(-1, 1), "exits": is_exit.reshape(-1, 1)}
        return vbt.Portfolio.from_signals(**columns, **signals, sl_stop=stops, tp_stop=targets).total_profit()

    listed = ",".join(f"{distance}bp" for distance in distances)
    exits = ["exits", export, "--prices", file, "--stop", listed, "--target", listed]
    yield Race("exits", "vectorbt", stops_and_targets, exits, ["exits"], goal=300)

    floors, ceilings = range(20, 40, 2), range(60, 80, 2)
    low, high = np.array(list(product(floors, ceilings))).T

    def settings() -> object:
        rsi = vbt.RSI.run(columns["close"].ravel(), 14, ewm=True).rsi.to_numpy().reshape(-1, 1)
        account = vbt.Portfolio.from_signals(columns["close"], rsi < low, rsi > high, freq="1min")
        return account.total_return(), account.sharpe_ratio(), account.max_drawdown()

    enter, leave = (",".join(map(str, levels)) for levels in (floors, ceilings))
    rule = ["--enter-long", f"rsi(14) < {{{enter}}}", "--exit-long", f"rsi(14) > {{{leave}}}", "--cost", 0]
    yield Race("sweep", "vectorbt", settings, ["backtest", "rule", file, *rule], [], goal=20)


def markov_models(random: np.random.Generator, folder: Path) -> Iterator[Race]:
    close, first = walk(random, 225, 0.015), 100
    prices = bars(close, DAY)
    has_risen = (np.diff(close, prepend=close[0]) > 0).astype(int).reshape(-1, 1)
    windows = [has_risen[day + 1 - length : day + 1] for day in range(first, len(close)) for length in (30, 60)]

    def fit_each() -> None:
        for seed, window in enumerate(windows):
            model = CategoricalHMM(3, n_features=2, n_iter=100, implementation="scaling", random_state=seed)
            model.fit(window).decode(window)

    file, start = saved(prices, folder / "daily.csv"), prices["time"][first].date()
    arguments = ["backtest", "hmm", file, "--from", start, "--models", "daily", "--runs", 1]
    yield Race("hmm", "hmmlearn", fit_each, arguments, ["fit", "predict"], goal=200)


def learners(random: np.random.Generator, folder: Path) -> Iterator[Race]:
    x, y = examples(random, 40_000, 20)
    file = saved(pl.DataFrame(x).with_columns(y=y), folder / "table.csv", 4)
    halves = list(zip(np.split(x, 2), np.split(y > np.median(y), 2), strict=True))
    task = ["forecast", file, "--target", "y", "--classes", 2, "--approach", "classification", "--folds", 2]
    task += ["--repeats", 1, "--learner"]
    forest = RandomForestClassifier(100, n_jobs=-1)
    yield Race("forest", "scikit-learn", lambda: [forest.fit(*half) for half in halves], [*task, "forest"], ["fit"], 15)
    boosted = LGBMClassifier(n_estimators=50, max_depth=3, learning_rate=0.3, verbose=-1)
    yield Race("boosted", "LightGBM", lambda: [boosted.fit(*half) for half in halves], [*task, "boosted"], ["fit"], 2.5)


def signing(random: np.random.Generator, folder: Path) -> Iterator[Race]:
    trades = tape(random, BARS).drop("side")
    price, bid, ask = (np.rint(trades[name].to_numpy() * 100).astype(np.int64) for name in ("price", "bid", "ask"))

    def clnv() -> object:
        ticks = np.sign(np.diff(price, prepend=price[0]))
        last_move = np.maximum.accumulate(np.arange(price.size) * (ticks != 0))
        tenths, spread = 10 * (price - bid), ask - bid
        near = [(7 * spread <= tenths) & (price <= ask), (tenths <= 3 * spread) & (price >= bid)]
        return np.select(near, [1, -1], ticks[last_move])

    file = saved(trades, folder / "tape.csv")
    yield Race("signing", "NumPy", clnv, ["sign", file, "--rule", "clnv"], ["rules"], goal=5)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help="all by default")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    # hmmlearn remarks on every short window.
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    random, is_short = np.random.default_rng(options.seed), False
    with tempfile.TemporaryDirectory() as folder:
        groups = [on_prices, many_rules, markov_models, learners, signing]
        for race in (race for group in groups for race in group(random, Path(folder))):
            if options.jobs and race.job not in options.jobs:
                continue
            is_slow = timeit.timeit(race.run_peer, number=1) > 3
            theirs = min(timeit.repeat(race.run_peer, number=1, repeat=2 if is_slow else 5))
            ours = min(race.own_seconds() for _ in range(5))
            is_short |= theirs / ours < race.goal
            figures = f"{1000 * ours:8.1f} ms   {race.peer:<17}{1000 * theirs:8.1f} ms {theirs / ours:6.1f} times"
            print(f"{race.job:<9}{figures} as fast (goal {race.goal:g})", flush=True)
    return is_short


if __name__ == "__main__":
    sys.exit(main())
