//! The parameters of an input, which are its first words.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::arena::Recorded;
use crate::arena::error::{AtPath, Error};
use crate::arena::store::format::Record;
use crate::arena::variables::{Variable, Variables};

/// A first line with more words than this is treated as data, not as parameters.
const MAX_UNNAMED_PARAMETERS: usize = 8;
const BYTES_READ: u64 = 4096;

/// Returns an input's first words as variables with the given `names`. Without `names`, the numbers
/// on the first line are called `p1`, `p2` and so on. Returns `None` if the input is blank.
pub(super) fn parameters(
    input: &Path,
    names: Option<&[String]>,
) -> Result<Option<Variables>, Error> {
    let mut file = crate::text::decoding_reader(File::open(input).at(input)?);
    let mut start = Vec::new();
    while start.trim_ascii().is_empty() {
        start.clear();
        if file.by_ref().take(BYTES_READ).read_to_end(&mut start).at(input)? == 0 {
            return Ok(None);
        }
    }
    let text = String::from_utf8_lossy(start.trim_ascii_start());
    // Topcoder's inputs have one parameter per line, so named parameters may span several lines.
    let words = if names.is_some() { &text } else { text.lines().next().unwrap_or_default() };
    Ok(Some(name_words(words, names)))
}

fn name_words(line: &str, names: Option<&[String]>) -> Variables {
    let values: Vec<Variable> = line
        .split_whitespace()
        .take(names.map_or(usize::MAX, <[_]>::len))
        .map(Variable::parse)
        .collect();
    let are_parameters = values.len() <= MAX_UNNAMED_PARAMETERS
        && values.iter().all(|value| matches!(value, Variable::Number(_)));
    let mut variables = Variables::default();
    for (place, value) in values.into_iter().enumerate() {
        match names.map(|names| names.get(place)) {
            Some(Some(name)) if name != "_" => variables.set(name, value),
            None if are_parameters => variables.set(&unnamed(place), value),
            _ => {}
        }
    }
    variables
}

/// Returns the names that an input's parameters can have.
pub(super) fn parameter_names(names: Option<&[String]>) -> Vec<String> {
    match names {
        Some(names) => names.iter().filter(|name| *name != "_").cloned().collect(),
        None => (0..MAX_UNNAMED_PARAMETERS).map(unnamed).collect(),
    }
}

fn unnamed(place: usize) -> String {
    format!("p{}", place + 1)
}

/// Applies parameter names that were added to the problem file, or changed, after the run was recorded.
pub(crate) fn name_parameters(run: &mut Recorded, names: &[String]) {
    let wanted = || names.iter().enumerate().filter(|(_, name)| *name != "_");
    let read = |run: &Recorded, case: &str| {
        let input = run.files(case).input;
        input.is_file().then(|| parameters(&input, Some(names)).ok()?)?
    };
    let Some(Record { case, variables: first, .. }) = run.records.values().next() else { return };
    // A record lists the parameters in the order of the input's words.
    let places = || wanted().map(|(_, name)| first.iter().position(|it| it.0 == name));
    let is_reordered = !places().flatten().is_sorted();
    let is_same = |fresh: Variables| fresh.iter().all(|(name, it)| first.get(name) == Some(it));
    if first.get(&unnamed(0)).is_none()
        && places().all(|place| place.is_some())
        && !is_reordered
        && read(run, case).is_none_or(is_same)
    {
        return;
    }
    let mut records = std::mem::take(&mut run.records);
    for record in records.values_mut() {
        let mut named = Variables::default();
        for (place, name) in wanted() {
            record
                .variables
                .get(&unnamed(place))
                .into_iter()
                .for_each(|it| named.set(name, it.clone()));
        }
        if wanted().any(|(_, name)| named.get(name).is_none()) {
            named = read(run, &record.case).unwrap_or(named);
        }
        // Drop `p1`, `p2` and so on, since the named parameters have the same values.
        let is_repeat = |name: &str| {
            wanted().any(|(place, new)| name == unnamed(place) && named.get(new).is_some())
        };
        let is_outdated = |name: &str| is_reordered && names.iter().any(|it| it == name);
        record.variables.retain(|name| !is_repeat(name) && !is_outdated(name));
        record.variables = named.with_others(&record.variables);
    }
    run.records = records;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_line_gives_parameters_if_it_is_named_or_short() {
        let json = |line, names| serde_json::to_string(&name_words(line, names)).unwrap();
        let names = ["N", "_", "kind"].map(String::from);
        assert_eq!(json("15 2 dense 9\r\n", Some(&names)), r#"{"N":15,"kind":"dense"}"#);
        assert_eq!(json("15 0.01", None), r#"{"p1":15,"p2":0.01}"#);
        assert_eq!(json("1 2 3 4 5 6 7 8 9", None), "{}");
        assert_eq!(json("#..#", None), "{}");
    }
}
