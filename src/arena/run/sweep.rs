//! The settings that `--sweep` asks for, and the folder of each.

use std::collections::HashSet;
use std::path::Path;
use std::str::FromStr;

use super::plan::Variant;
use crate::arena::error::Error;
use crate::arena::store::format::Setting;
use crate::arena::store::recorded::CASE_VARIABLE;

/// Each variant keeps a file open for the whole run, so their number is limited.
const MAX_VARIANTS: usize = 200;

/// An environment variable and its values, written like `NAME=a,b,c`.
#[derive(Clone, Debug)]
pub(crate) struct Sweep {
    name: String,
    values: Vec<String>,
}

impl FromStr for Sweep {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, values) = text.split_once('=').ok_or("expected NAME=a,b,c")?;
        let name = variable_name(name)?;
        let values: Vec<String> = values.split(',').map(|value| value.trim().into()).collect();
        let is_range = |value: &String| {
            value.split_once("..").is_some_and(|(from, _)| from.parse::<f64>().is_ok())
        };
        if values.iter().any(is_range) {
            Err(
                "--sweep takes a list of values. To search a range, use `gridwright tune --param NAME=LOW..HIGH`",
            )
        } else if values.iter().any(String::is_empty) {
            Err("a value is empty")
        } else if values.iter().collect::<HashSet<_>>().len() < values.len() {
            Err("a value is listed twice")
        } else {
            Ok(Self { name: name.into(), values })
        }
    }
}

/// Reads the `NAME=VALUE` of `--set`.
pub(crate) fn parse_setting(text: &str) -> Result<Setting, &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok(Setting { name: variable_name(name)?.into(), value: value.into() })
}

fn variable_name(text: &str) -> Result<&str, &'static str> {
    let name = text.trim();
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    (is_name && name != CASE_VARIABLE)
        .then_some(name)
        .ok_or("expected the name of an environment variable of your own before the =")
}

/// Returns every combination of the values, each with a folder inside `out`. Without a sweep, the
/// only folder is `out`.
pub(crate) fn variants(sweeps: &[Sweep], out: &Path) -> Result<Vec<Variant>, Error> {
    let mut combinations: Vec<Vec<Setting>> = vec![Vec::new()];
    for Sweep { name, values } in sweeps {
        if combinations[0].iter().any(|setting| setting.name == *name) {
            return Err(Error::Other(format!("{name} is swept twice")));
        }
        if combinations.len() * values.len() > MAX_VARIANTS {
            return Err(Error::Other(format!(
                "past the limit of {MAX_VARIANTS} settings in a sweep"
            )));
        }
        let extended = combinations.iter().flat_map(|earlier| {
            let setting = |value: &String| Setting { name: name.clone(), value: value.clone() };
            values.iter().map(move |value| [earlier.clone(), vec![setting(value)]].concat())
        });
        combinations = extended.collect();
    }
    let variant = |settings: Vec<Setting>| {
        let folder =
            if settings.is_empty() { out.into() } else { out.join(folder_name(&settings)) };
        Variant { folder, settings }
    };
    Ok(combinations.into_iter().map(variant).collect())
}

/// Returns the settings as a folder name. If they have unsafe characters, a hash keeps the names
/// distinct.
fn folder_name(settings: &[Setting]) -> String {
    const MAX_LENGTH: usize = 120;
    let words = settings.iter().map(Setting::to_string).collect::<Vec<_>>().join(",");
    let plain = |letter: char| {
        if letter.is_ascii_alphanumeric() || "=,.+-_".contains(letter) { letter } else { '_' }
    };
    let name: String = words.chars().map(plain).take(MAX_LENGTH).collect();
    if name == words {
        name
    } else {
        format!("{name}-{:.8}", crate::arena::hash::sha1_of_bytes(&words))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folders(sweeps: &[&str]) -> Vec<String> {
        let sweeps: Vec<Sweep> = sweeps.iter().map(|text| text.parse().unwrap()).collect();
        let variants = variants(&sweeps, Path::new("")).unwrap();
        variants.iter().map(|variant| variant.folder.display().to_string()).collect()
    }

    #[test]
    fn every_combination_gets_a_folder_of_its_own() {
        assert_eq!(folders(&["A=1, 2", "B=x,y"]), ["A=1,B=x", "A=1,B=y", "A=2,B=x", "A=2,B=y"]);
        let odd = folders(&["P=../a,..:a"]);
        assert!(odd[0] != odd[1] && odd.iter().all(|name| name.starts_with("P=.._a-")));
        for wrong in ["A", "=1", "1A=1", "A B=1", "A=", "A=1,,2", "A=1,1", "GRIDWRIGHT_CASE=1"] {
            assert!(wrong.parse::<Sweep>().is_err(), "{wrong}");
        }
    }
}
