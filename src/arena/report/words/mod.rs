//! The words for the results of `analysis` and `stats`. The terminal, JSON, the pages and `tune`
//! all take them from here.

pub(crate) mod ranking;
pub(crate) mod run;
pub(crate) mod verdict;

const STATE_THE_SCORING: &str = "Set `scoring` in the problem file to \"absolute\", \"relative\" or \"rank\", as the contest scores.";

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
