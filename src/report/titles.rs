//! What each key is called, and what it means.

use crate::{
    market::{DateOrder, Decimal, Side},
    review::{Breach, Cause, ExitRule, Grouping, MapFigure, Metric, Score, Undefined},
};

pub trait Titled: Copy {
    fn title(self) -> &'static str;
}

pub trait Explained: Copy {
    fn meaning(self) -> &'static str;
}

impl Titled for Metric {
    fn title(self) -> &'static str {
        match self {
            Self::TotalReturn => "Sum of trade returns",
            Self::AverageTrade => "Average trade",
            Self::WinRate => "Win rate",
            Self::ProfitFactor => "Profit factor",
            Self::PayoffRatio => "Payoff ratio",
            Self::Expectancy => "Expectancy",
            Self::RelativeProfit => "Relative profit",
            Self::CompoundReturn => "Compound return",
            Self::AnnualReturn => "Annual return",
            Self::Sharpe => "Sharpe",
            Self::Sortino => "Sortino",
            Self::MaxDrawdown => "Drawdown",
            Self::ReturnOverDrawdown => "Return / drawdown",
            Self::AverageVariation => "Average bar",
            Self::ValueAtRisk => "Value at risk",
            Self::TailValueAtRisk => "Tail value at risk",
            Self::TimeInMarket => "Time in market",
        }
    }
}

impl Explained for Metric {
    fn meaning(self) -> &'static str {
        match self {
            Self::TotalReturn => "The net returns of closed positions, added up by weight.",
            Self::AverageTrade => "The weighted mean net return of a closed position.",
            Self::WinRate => "The share of closed positions, by weight, that made money after costs.",
            Self::ProfitFactor => {
                "All gains over all losses, as returns and not in money. Above 1, the gains are larger."
            }
            Self::PayoffRatio => "The average win over the average loss.",
            Self::Expectancy => "The average trade over the average loss.",
            Self::RelativeProfit => {
                "How steadily each round trip and the next gain together. It can be positive while money is lost."
            }
            Self::CompoundReturn => "The growth of an account that stakes all of its equity on each round trip.",
            Self::AnnualReturn => "The compound return, as a rate for one year.",
            Self::Sharpe => "The mean return of a bar over its standard deviation, scaled to a year.",
            Self::Sortino => "Like Sharpe, but only falls count as risk.",
            Self::MaxDrawdown => "The account's largest fall from a peak. Less is better.",
            Self::ReturnOverDrawdown => "The annual return over the largest drawdown.",
            Self::AverageVariation => "The account's mean return for one bar, flat bars included.",
            Self::ValueAtRisk => "One bar in twenty had this return or a worse one.",
            Self::TailValueAtRisk => "The mean return of the bars at or below the value at risk.",
            Self::TimeInMarket => "The share of bars over which something was held.",
        }
    }
}

impl Titled for Cause {
    fn title(self) -> &'static str {
        match self {
            Self::Missed => "Missed",
            Self::LateEntry => "Late entry",
            Self::EarlyExit => "Early exit",
            Self::Size => "Partial size",
            Self::WrongSide => "Wrong side",
            Self::Outside => "No move",
            Self::Execution => "Fills",
            Self::Costs => "Fees",
            Self::Sizing => "Bet sizes",
        }
    }
}

impl Explained for Cause {
    fn meaning(self) -> &'static str {
        match self {
            Self::Missed => "Optimal positions whose side you never held while they ran.",
            Self::LateEntry => "What optimal positions earned before you joined them.",
            Self::EarlyExit => "What optimal positions earned after you had left them.",
            Self::Size => {
                "Where you held the right side: the optimum's return less yours, from a smaller holding or a worse opening price."
            }
            Self::WrongSide => "What you lost while only the other side was optimal.",
            Self::Outside => "What you lost while there was no move worth taking, on either side.",
            Self::Execution => "What your fills lost against the closes of their bars.",
            Self::Costs => "What you paid to trade. The optimum's own costs come off the moves that it made.",
            Self::Sizing => "What your trades would have made at your usual size, less what they did make.",
        }
    }
}

impl Titled for Undefined {
    fn title(self) -> &'static str {
        match self {
            Self::NoTrades => "no position has closed",
            Self::NoLosses => "there are no losses",
            Self::NoWins => "there are no wins",
            Self::UnderAYear => "the range is shorter than a year",
            Self::TooFewBars => "there are too few bars",
            Self::TooFewTrades => "there are too few round trips",
            Self::NoVariation => "nothing varies",
            Self::NoDrawdown => "there is no drawdown",
            Self::TooLarge => "it is too large for a number",
            Self::OptimumNotPositive => "the optimum's figure is not above zero",
            Self::TooBrief => "under four weeks say nothing of a year",
            Self::BeyondAnyAccount => "no real account compounds like this",
        }
    }
}

impl Titled for Side {
    fn title(self) -> &'static str {
        match self {
            Self::Long => "Long",
            Self::Short => "Short",
        }
    }
}

impl Titled for Score {
    fn title(self) -> &'static str {
        match self {
            Self::Hit => "Had room",
            Self::Timing => "Timing",
            Self::Capture => "Entry quality",
            Self::Reward => "Reward",
        }
    }
}

impl Titled for Breach {
    fn title(self) -> &'static str {
        match self {
            Self::None => "",
            Self::WithinBar => "Within a bar",
            Self::OnClose => "On a close",
            Self::PastDeadline => "Held too long",
            Self::OutsideHours => "Outside the hours",
        }
    }
}

impl Titled for Grouping {
    fn title(self) -> &'static str {
        match self {
            Self::Side => "Side",
            Self::Month => "Month",
            Self::Weekday => "Weekday",
            Self::HoldingTime => "Holding time",
            Self::Tag => "Tag",
        }
    }
}

impl Titled for MapFigure {
    fn title(self) -> &'static str {
        match self {
            Self::Optimum => "Optimum's return",
            Self::Ratio => "My share of the optimum",
            Self::Edge => "Room to earn, over chance",
            Self::WhatIf => "What-if return",
        }
    }
}

impl Titled for ExitRule {
    fn title(self) -> &'static str {
        match self {
            Self::Breach => "Exit on a breach",
            Self::Enough => "Exit when enough",
        }
    }
}

impl Titled for DateOrder {
    fn title(self) -> &'static str {
        match self {
            Self::Dmy => "Day first",
            Self::Mdy => "Month first",
            Self::Ymd => "Year first",
        }
    }
}

impl Titled for Decimal {
    fn title(self) -> &'static str {
        match self {
            Self::Point => "Decimal point (1,234.56)",
            Self::Comma => "Decimal comma (1.234,56)",
        }
    }
}
