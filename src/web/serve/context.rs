//! The query of the page that the user came from: the runs that it compares, and its table's filter,
//! order and axes. A case's page hands it on in every link, so that the user keeps their place.

use serde::Deserialize;

use crate::web::pages::encoded;

/// These say where the player is within one case, so they do not apply to another.
const OF_THE_PLAYER: [&str; 2] = ["case", "step"];

#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Context(Vec<(String, String)>);

impl Context {
    /// An empty value counts as none.
    pub fn get(&self, name: &str) -> Option<&str> {
        let found = self.0.iter().find(|(known, value)| known == name && !value.is_empty());
        found.map(|(_, value)| value.as_str())
    }

    pub fn with(&self, name: &str, value: &str) -> Self {
        let others = self.0.iter().filter(|(known, _)| known != name).cloned();
        Self(others.chain([(name.into(), value.into())]).collect())
    }

    /// If the user came from a comparison of `run` with another, returns its run and its baseline.
    pub fn pair(&self, run: &str) -> Option<[&str; 2]> {
        Some([self.get("run")?, self.get("baseline")?]).filter(|pair| pair.contains(&run))
    }

    /// The run that the user has chosen to see beside `run`.
    pub fn other(&self, run: &str) -> Option<&str> {
        match self.pair(run) {
            Some([first, second]) if second == run => Some(first),
            _ => self.get("baseline"),
        }
    }

    /// Returns `path` with this query.
    pub fn link(&self, path: &str) -> String {
        let kept = self.0.iter().filter(|it| !it.1.is_empty() && !OF_THE_PLAYER.contains(&&*it.0));
        kept.enumerate().fold(path.to_owned(), |link, (at, (name, value))| {
            format!("{link}{}{}={}", if at == 0 { '?' } else { '&' }, encoded(name), encoded(value))
        })
    }
}
