//! Lists of seeds, and the parts that a run is split into.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

const MOST_SEEDS: u64 = 10_000_000;

/// Distinct seeds in rising order, written like `1-100,200`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Seeds(Vec<RangeInclusive<u64>>);

impl Seeds {
    pub fn single(seed: u64) -> Self {
        Self(vec![seed..=seed])
    }

    /// What the case of a seed is called.
    pub fn name(seed: u64) -> String {
        format!("{seed:04}")
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        self.0.iter().cloned().flatten()
    }

    pub fn count(&self) -> u64 {
        self.0.iter().fold(0, |count, range| {
            count.saturating_add(range.end() - range.start()).saturating_add(1)
        })
    }

    /// The seed at `index`, which must be below the count.
    pub fn get(&self, mut index: u64) -> u64 {
        for range in &self.0 {
            match index.checked_sub(range.end() - range.start() + 1) {
                Some(later) => index = later,
                None => return range.start() + index,
            }
        }
        unreachable!("the index is below the count")
    }

    pub fn index_of(&self, seed: u64) -> Option<u64> {
        let at = self.0.iter().position(|range| range.contains(&seed))?;
        let earlier: u64 = self.0[..at].iter().map(|range| range.end() - range.start() + 1).sum();
        Some(earlier + (seed - self.0[at].start()))
    }
}

impl FromStr for Seeds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
                .filter(|range| !range.is_empty())
        };
        let ranges: Option<Vec<RangeInclusive<u64>>> = text.split(',').map(range).collect();
        let mut ranges = ranges.ok_or("expected seeds and rising ranges, such as 1-100,200")?;
        ranges.sort_by_key(|range| *range.start());
        if ranges.windows(2).any(|pair| pair[0].end() >= pair[1].start()) {
            return Err("a seed is listed twice");
        }
        Some(Self(ranges))
            .filter(|seeds| seeds.count() <= MOST_SEEDS)
            .ok_or("past the limit of 10,000,000 seeds")
    }
}

impl TryFrom<String> for Seeds {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Seeds> for String {
    fn from(seeds: Seeds) -> Self {
        let spell = |(first, last): (u64, u64)| {
            if first == last { first.to_string() } else { format!("{first}-{last}") }
        };
        seeds.0.into_iter().map(|range| spell(range.into_inner())).collect::<Vec<_>>().join(",")
    }
}

/// Every `count`th case of a run, starting from the one at `number`, which counts from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    pub number: u64,
    pub count: u64,
}

impl Shard {
    pub fn indices(self, cases: u64) -> impl Iterator<Item = u64> {
        (self.number - 1..cases).step_by(self.count as usize)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("expected K/N with K from 1 to N, such as 2/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-of-{}", self.number, self.count)
    }
}
