//! The words for a verdict: the outcome, one signed figure, and a line for each reason or caveat.

use super::STATE_THE_SCORING;
use crate::arena::analysis::pair::{Caveat, Pair};
use crate::arena::analysis::summary::Totals;
use crate::arena::report::figures;
use crate::arena::stats::paired::{CpuLoss, Difference, Look, Obstacle, Outcome};
use crate::arena::store::format::{Limits, Objective, Scoring};
use crate::arena::store::recorded::State;
use crate::text::counted;

/// A verdict in parts, so that several can be aligned.
pub(crate) struct Wording {
    /// Such as "better, 2 new failures".
    pub outcome: String,
    /// Such as "+5.7%". It is empty if the runs cannot be compared.
    pub gain: String,
    /// Such as "(+3.9 to +7.5)". It may be empty.
    pub interval: String,
    /// The word that leads to the baseline, such as "than".
    pub link: &'static str,
    /// Whole sentences, in which "it" is the run.
    pub notes: Vec<String>,
}

impl Wording {
    /// `baseline` names the other side in the notes.
    pub fn of(difference: &Difference, baseline: &str) -> Self {
        let is_comparable = difference.obstacle != Some(Obstacle::OtherTools);
        let remark = match (difference.outcome, difference.chances.look) {
            _ if !is_comparable || difference.objective == Objective::Exact => None,
            (_, Look::WholeContest) => Some("exact, on all inputs".into()),
            (Outcome::Same, _) => Some("on every input".into()),
            _ => interval(difference),
        };
        Self {
            outcome: outcome(difference),
            gain: if is_comparable { gain(difference) } else { String::new() },
            interval: remark.map(|it| format!("({it})")).unwrap_or_default(),
            link: match difference.outcome {
                _ if !is_comparable => "with",
                Outcome::Better | Outcome::Worse => "than",
                Outcome::Unclear => "against",
                Outcome::Same => "as",
            },
            notes: reasons(difference, baseline),
        }
    }

    fn plain(outcome: String, link: &'static str) -> Self {
        Self { outcome, gain: String::new(), interval: String::new(), link, notes: Vec::new() }
    }

    pub fn of_pair(pair: &Pair) -> Self {
        let (run, baseline) = pair.totals;
        if pair.is_retry {
            let failures = counted(baseline.failed() + baseline.unjudged.len(), "failure");
            return Self::plain(format!("{} of {failures} now pass", run.accepted), "against");
        }
        let mut wording = match &pair.difference {
            Some(difference) => Self::of(difference, &baseline.short_label()),
            None if pair.is_running() => Self::plain("nothing to compare yet".into(), "with"),
            None => Self::plain("no input in common".into(), "with"),
        };
        let shared = pair.difference.map(|it| it.inputs).filter(|&inputs| inputs < pair.tried);
        let copies = match pair.cases.len() > pair.common {
            true => " Copies count once here, but each time in a run's own mean.",
            false => "",
        };
        let shared = shared
            .map(|it| format!("They have {} in common.{copies}", counted(it, "distinct input")));
        let is_widened =
            |it: &Difference| it.chances.look == Look::Later && it.more_seeds.is_some();
        let is_extended = run.extensions + baseline.extensions > 0;
        let widened = pair.difference.filter(|it| is_extended && is_widened(it));
        let widened = widened.map(|_| {
            "Seeds were added, so the interval is wider to allow for repeated looks.".into()
        });
        let is_unfinished = matches!(baseline.state, State::Running | State::Interrupted);
        let unfinished = is_unfinished
            .then(|| format!("{} is not finished.", baseline.at_start(baseline.short_label())));
        let caveats = pair.caveats.iter().filter(|caveat| !matches!(caveat, Caveat::Tools));
        let caveats = caveats.map(|it| caveat(it, pair));
        wording.notes.extend(shared.into_iter().chain(widened).chain(unfinished).chain(caveats));
        wording.notes.extend(pair.difference.as_ref().and_then(more_seeds));
        wording
    }

    /// Returns the verdict's first line, without alignment.
    pub fn line(&self, baseline: &str) -> String {
        let parts = [&self.outcome, &self.gain, &self.interval, self.link, baseline];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// Returns the whole verdict as one paragraph.
    pub fn paragraph(&self, baseline: &str) -> String {
        let first = super::capitalised(&self.line(baseline)) + ".";
        [&[first], &self.notes[..]].concat().join(" ")
    }
}

/// Returns the outcome with the failures beside it, since one failure may cost a whole contest.
pub(crate) fn outcome(difference: &Difference) -> String {
    let word = match (difference.outcome, difference.obstacle) {
        (_, Some(Obstacle::OtherTools)) => return "not comparable".into(),
        (Outcome::Better, _) => "better",
        (Outcome::Worse, _) => "worse",
        (Outcome::Same, _) => "same",
        (Outcome::Unclear, _) => "unclear",
    };
    let (new, old) = (difference.tally.fails_alone.0, difference.tally.both_fail);
    match difference.outcome {
        Outcome::Unclear if new > 0 => format!("{}, {word}", counted(new, "new failure")),
        _ if new > 0 => format!("{word}, {}", counted(new, "new failure")),
        Outcome::Better if old > 0 => format!("{word}, {}", counted(old, "failure")),
        _ => word.into(),
    }
}

/// Returns the difference as one signed figure, in which a gain is positive. It is in percent if
/// possible, and otherwise in the units of the mean.
pub(crate) fn gain(difference: &Difference) -> String {
    match difference.base {
        _ if difference.objective == Objective::Exact => {
            match difference.tally.wins as i64 - difference.tally.losses as i64 {
                0 => String::new(),
                net => format!("{}{}", if net < 0 { '-' } else { '+' }, counted(net.abs(), "case")),
            }
        }
        _ if !difference.mean.is_finite() => String::new(),
        Some(_) => spell(difference, difference.mean) + "%",
        None => spell(difference, difference.mean),
    }
}

/// Returns the confidence interval in the units of `gain`, if there is one.
pub(crate) fn interval(difference: &Difference) -> Option<String> {
    let is_estimate = difference.chances.look != Look::WholeContest;
    let (low, high) = difference.low.zip(difference.high).filter(|_| is_estimate)?;
    (difference.objective != Objective::Exact)
        .then(|| format!("{} to {}", spell(difference, low), spell(difference, high)))
}

/// Returns the largest gain or loss within the interval, such as "0.42%".
pub(crate) fn largest_possible(difference: &Difference) -> Option<String> {
    let largest = difference.low?.abs().max(difference.high?.abs());
    let unit = if difference.base.is_some() { "%" } else { "" };
    Some(format!("{}{unit}", spell(difference, largest).trim_start_matches('+')))
}

/// Writes the mean or one end of the interval. All three get the same number of decimals: enough
/// for two significant digits in the largest.
fn spell(difference: &Difference, value: f64) -> String {
    let scale = difference.base.map_or(1.0, |base| 100.0 / base);
    let ends = [difference.low, difference.high].into_iter().flatten();
    let size = scale * ends.fold(difference.mean.abs(), |size, it| size.max(it.abs()));
    let needed = if size > 0.0 { 1.0 - size.log10().floor() } else { 0.0 };
    let fewest = if size < 100.0 { 1.0 } else { 0.0 };
    let decimals = needed.clamp(fewest, 12.0) as usize;
    // The sign stays even if the digits round to zero, since it decides the outcome.
    if value == 0.0 {
        format!("{:.decimals$}", 0.0)
    } else {
        format!("{:+.decimals$}", scale * value)
    }
}

/// Says what the figures of a verdict are.
pub(crate) fn legend(difference: &Difference) -> Option<String> {
    let name = match difference.scoring {
        Scoring::Absolute if difference.base.is_none() => "mean score",
        scoring => figures::scoring_name(scoring),
    };
    let base = match difference.base {
        Some(base) if base != difference.values.1.abs() => ", in percent of the earlier run's",
        _ => "",
    };
    let interval = interval(difference).map_or("", |_| ", with 95% intervals");
    (difference.objective != Objective::Exact && difference.obstacle != Some(Obstacle::OtherTools))
        .then(|| format!("Figures are gains (+) or losses (-) in {name}{base}{interval}."))
}

/// Returns the command that runs a pair until its verdict is clear.
pub(crate) fn settle_command(one: &Totals, other: &Totals) -> String {
    let (first, second) = if one.order() < other.order() { (one, other) } else { (other, one) };
    format!("gridwright extend {} {} --until-clear", first.in_command(), second.in_command())
}

fn reasons(difference: &Difference, baseline: &str) -> Vec<String> {
    if difference.obstacle == Some(Obstacle::OtherTools) {
        return vec![
            match difference.objective {
                Objective::Exact => {
                    "The answers or the judging changed between them. Run the older solver again."
                }
                _ => "The problem's tools changed between them. Run the older solver again.",
            }
            .into(),
        ];
    }
    let tally = difference.tally;
    let inputs = |count: usize| (count > 0).then(|| counted(count, "input"));
    let is_unclear = difference.outcome == Outcome::Unclear;
    let cpu_loss = |who: &str, loss: Option<CpuLoss>| {
        let loss = loss.filter(|loss| is_unclear || 2 * loss.inputs > difference.inputs);
        let (inputs, percent) = (counted(loss?.inputs, "input"), 100.0 * loss?.share);
        let effect = if is_unclear { ", which could explain the difference" } else { "" };
        Some(format!(
            "On {inputs}, a busy machine took {percent:.0}% of the CPU time of {who}{effect}."
        ))
    };
    let is_open = is_unclear
        && difference.obstacle.is_none()
        && tally.unjudged == (0, 0)
        && difference.cpu_loss == (None, None)
        && difference.objective != Objective::Exact;
    let is_ahead = difference.mean > 0.0;
    let picked = if is_ahead { difference.chances.run } else { difference.chances.baseline };
    let notes = [
        inputs(tally.fails_alone.1).map(|it| format!("It passes {it} that {baseline} fails.")),
        inputs(tally.both_fail).map(|it| format!("Both fail {it}.")),
        inputs(tally.unjudged.0)
            .map(|it| format!("It was not judged on {it}, which may be failures.")),
        inputs(tally.unjudged.1)
            .map(|it| format!("On {it}, {baseline} was not judged. Those may be failures.")),
        cpu_loss("this run", difference.cpu_loss.0),
        cpu_loss(baseline, difference.cpu_loss.1),
        (difference.obstacle == Some(Obstacle::Scoring))
            .then(|| format!("But {}. {STATE_THE_SCORING}", total_in_words(difference))),
        (is_open && interval(difference).is_none())
            .then(|| "Too few inputs differ to rule out chance.".into()),
        (is_open && picked > 1)
            .then(|| "The test allows for the leader being picked from several runs.".into()),
    ];
    notes.into_iter().flatten().collect()
}

/// Returns a text such as "its total score is 4.6% lower".
pub(crate) fn total_in_words(difference: &Difference) -> String {
    let objective = difference.objective;
    let (own, other) =
        (objective.points(difference.totals.0), objective.points(difference.totals.1));
    let way = if own < other { "lower" } else { "higher" };
    let words = match own / other {
        _ if own == other => "its total score is the same".into(),
        ratio if other > 0.0 && own >= 0.0 && ratio.is_finite() => {
            format!("its total score is {} {way}", figures::percent_from_one(ratio))
        }
        _ => format!(
            "its mean score is {} {way}",
            figures::score(Some((own - other).abs()), objective)
        ),
    };
    words + if difference.has_penalties { " (with a penalty for each failure)" } else { "" }
}

pub(super) fn more_seeds(difference: &Difference) -> Option<String> {
    const TOO_MANY: u64 = 100_000;
    let needed = difference.more_seeds.filter(|_| difference.tally.fails_alone.0 == 0)?;
    if needed > TOO_MANY {
        return Some("A difference this small would take more than 100,000 seeds to show.".into());
    }
    let unit = 10u64.pow(needed.ilog10().saturating_sub(1));
    let seeds = counted(needed.next_multiple_of(unit), "more seed");
    Some(format!("If the difference is real, about {seeds} would show it."))
}

pub(crate) fn caveat(caveat: &Caveat, pair: &Pair) -> String {
    let limits = |kind: &str, limit: fn(Limits) -> u64, spell: fn(f64) -> String| {
        let [own, other] = [pair.totals.0, pair.totals.1].map(|it| spell(limit(it.limits) as f64));
        format!("Their {kind} limits differ: {own} against {other}.")
    };
    match caveat {
        Caveat::TimeLimit => limits("time", |it| it.time_ms, figures::duration),
        Caveat::MemoryLimit => limits("memory", |it| it.memory_bytes, figures::memory),
        Caveat::OutputLimit => limits("output", |it| it.output_bytes, figures::memory),
        Caveat::Strictness => "Only one of them was judged with --strict.".into(),
        Caveat::Tools => "The problem or its tools changed between them.".into(),
        Caveat::Machines(inputs) => {
            format!("On {}, they ran on different kinds of machine.", counted(inputs, "input"))
        }
        Caveat::UnjoinedShards(why) => {
            format!("They are not joined as shards of one run, because {why}.")
        }
    }
}

/// Returns the lines of some verdicts on one run, with their columns aligned. Each pair comes with
/// the role of its baseline, which may be empty.
pub(crate) fn lines(pairs: &[(&Pair, String)]) -> Vec<String> {
    let wordings: Vec<Wording> = pairs.iter().map(|(pair, _)| Wording::of_pair(pair)).collect();
    let width = |part: fn(&Wording) -> &str| wordings.iter().map(|it| part(it).len()).max();
    let [outcomes, gains, intervals] =
        [width(|it| &it.outcome), width(|it| &it.gain), width(|it| &it.interval)]
            .map(Option::unwrap_or_default);
    let mut lines = Vec::new();
    for (Wording { outcome, gain, interval, link, notes }, (pair, role)) in
        wordings.iter().zip(pairs)
    {
        let (run, baseline) = pair.totals;
        let role = if role.is_empty() { String::new() } else { format!(", {role}") };
        let columns = [
            format!("{outcome:outcomes$}"),
            format!("{gain:>gains$}"),
            format!("{interval:intervals$}"),
            format!("{link} {}{role}", baseline.label()),
        ];
        lines
            .push(columns.iter().filter(|it| !it.is_empty()).map(|it| format!("  {it}")).collect());
        let settle =
            pair.needs_seeds.then(|| format!("To settle it: {}", settle_command(run, baseline)));
        lines.extend(notes.iter().chain(&settle).map(|note| format!("      {note}")));
    }
    lines
}
