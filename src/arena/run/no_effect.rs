//! Finds a variable that changes nothing, in a sweep or a tuning. Its values would only tie.

use super::contender::Contender;
use crate::arena::store::format::{Record, Verdict};
use crate::arena::store::frozen::Content;
use crate::arena::store::reader::load_one;
use crate::arena::store::recorded::Recorded;

/// Compares the settings that differ in this variable alone. Each row has the results of all
/// settings on one input. Returns the number of inputs that were compared, or `None` if the variable
/// changed a result.
pub(crate) fn inputs_unchanged_by<Value: PartialEq, Outcome>(
    variable: usize,
    settings: &[Vec<Value>],
    rows: &[Vec<Option<Outcome>>],
    is_same: impl Fn(&Outcome, &Outcome) -> bool,
) -> Option<usize> {
    let differ_only_there = |&(a, b): &(usize, usize)| {
        settings[a]
            .iter()
            .zip(&settings[b])
            .enumerate()
            .all(|(at, (a, b))| (a != b) == (at == variable))
    };
    let pairs = (0..settings.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let pairs: Vec<_> = pairs.filter(differ_only_there).collect();
    let mut inputs = 0;
    for row in rows {
        let results = || pairs.iter().filter_map(|&(a, b)| row[a].as_ref().zip(row[b].as_ref()));
        results().all(|(a, b)| is_same(a, b)).then_some(())?;
        inputs += usize::from(results().next().is_some());
    }
    Some(inputs)
}

/// `evidence` is what stayed as it was, such as "the same scores".
pub(crate) fn warning(name: &str, evidence: &str) -> String {
    format!(
        "changing {name} had no effect: it gave {evidence}. Check that the solver reads it \
         from its environment, or gets it as {{{name}}} in its command"
    )
}

/// Returns a warning for each variable of a sweep that changed neither the program nor a
/// result.
pub(super) fn of_sweep(contenders: &[Contender]) -> Vec<String> {
    let settings: Vec<_> = contenders.iter().map(|it| it.draft.manifest.settings.clone()).collect();
    let names = |at: usize| settings[at].iter().map(|it| &it.name);
    let is_sweep =
        (1..settings.len()).all(|at| names(at).eq(names(0)) && settings[at] != settings[0]);
    if settings.len() < 2 || !is_sweep {
        return Vec::new();
    }
    let runs = contenders.iter().map(|it| load_one(&it.folder));
    let Ok(runs) = runs.collect::<Result<Vec<_>, _>>() else { return Vec::new() };
    let has_outputs = !runs[0].manifest.purpose.keeps_only_scores();
    let row = |index: &u64| runs.iter().map(|run| Some((run, run.records.get(index)?))).collect();
    // Failures can all look alike, whatever the variable does.
    let accepted = runs[0].records.iter().filter(|it| it.1.verdict == Verdict::Accepted);
    let rows: Vec<_> = accepted.map(|it| row(it.0)).collect();
    let programs = [contenders.iter().map(|it| Some(&it.draft.frozen)).collect()];
    let warning = |(variable, name): (usize, &String)| {
        // A build may write a new log each time, so plain text does not count.
        inputs_unchanged_by(variable, &settings, &programs, |a, b| {
            let is_text =
                |name: &String| a.file(name).is_some_and(|it| it.content == Content::Text);
            a.changed_in(b).all(is_text)
        })?;
        let inputs = inputs_unchanged_by(variable, &settings, &rows, |a, b| {
            let output = |(run, record): &(&Recorded, &Record)| {
                std::fs::read(run.files(&record.case).output).ok()
            };
            (a.1.verdict, a.1.score) == (b.1.verdict, b.1.score) && output(a) == output(b)
        })?;
        let results = if has_outputs { "outputs" } else { "scores" };
        (inputs > 0).then(|| warning(name, &format!("the same program and the same {results}")))
    };
    names(0).enumerate().filter_map(warning).collect()
}
