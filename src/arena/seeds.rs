//! Lists of seeds, and the parts that a run is split into.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::str::FromStr;

const MAX_SEEDS: u64 = 10_000_000;

/// Distinct seeds in rising order, written like `1-100,200`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Seeds {
    ranges: Vec<RangeInclusive<u64>>,
    /// The index of each range's first seed, followed by the total count.
    starts: Vec<u64>,
}

impl Seeds {
    fn new(ranges: Vec<RangeInclusive<u64>>) -> Self {
        let mut count = 0u64;
        let ends = ranges.iter().map(|range| {
            count = count.saturating_add(range.end() - range.start()).saturating_add(1);
            count
        });
        Self { starts: [0].into_iter().chain(ends).collect(), ranges }
    }

    pub fn single(seed: u64) -> Self {
        Self::new(vec![seed..=seed])
    }

    /// What the case of a seed is called.
    pub fn name(seed: u64) -> String {
        format!("{seed:04}")
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        self.ranges.iter().cloned().flatten()
    }

    pub fn count(&self) -> u64 {
        self.starts[self.ranges.len()]
    }

    /// The seed at `index`, which must be below the count.
    pub fn get(&self, index: u64) -> u64 {
        let at = self.starts.partition_point(|&start| start <= index) - 1;
        self.ranges[at].start() + (index - self.starts[at])
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.union(other).count() == self.count()
    }

    /// Returns the seeds of both lists, merged into as few ranges as possible.
    pub fn union(&self, other: &Self) -> Self {
        let mut ranges = [&self.ranges[..], &other.ranges[..]].concat();
        ranges.sort_by_key(|range| *range.start());
        ranges.dedup_by(|next, merged| {
            let touches = *next.start() <= merged.end().saturating_add(1);
            if touches {
                *merged = *merged.start()..=*merged.end().max(next.end());
            }
            touches
        });
        Self::new(ranges)
    }

    pub fn index_of(&self, seed: u64) -> Option<u64> {
        let at = self.ranges.partition_point(|range| *range.end() < seed);
        Some(self.starts[at] + seed.checked_sub(*self.ranges.get(at)?.start())?)
    }
}

/// The seeds may come in any order, and more than once.
impl FromIterator<u64> for Seeds {
    fn from_iter<Items: IntoIterator<Item = u64>>(seeds: Items) -> Self {
        Self::new(seeds.into_iter().map(|seed| seed..=seed).collect()).union(&Self::new(Vec::new()))
    }
}

impl Seeds {
    /// Reads a list such as `1-100,200`, or else the name of a file with one seed on each line.
    pub fn from_argument(text: &str) -> Result<Self, String> {
        const MAX_FILE_BYTES: u64 = 256 << 20;
        let as_list = text.parse::<Self>();
        let is_list =
            as_list.is_ok() || text.bytes().all(|it| it.is_ascii_digit() || b",- ".contains(&it));
        let file = match File::open(text) {
            Ok(file) if !is_list => file,
            _ if is_list => return Ok(as_list?),
            _ => {
                return Err(
                    "expected seeds such as 1-100,200, or a file with a seed on each line".into()
                );
            }
        };
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        let content = crate::text::decode(&bytes).map_err(|error| error.to_string())?;
        let lines =
            content.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or_default());
        let is_padding = |sign: char| sign.is_whitespace() || ",;\"".contains(sign);
        let mut lines = lines
            .map(|line| line.trim_matches(is_padding))
            .filter(|line| !line.is_empty())
            .peekable();
        // Skip a heading, which a column from a spreadsheet may have.
        lines.next_if(|line| {
            line.starts_with(char::is_alphabetic) && !line.contains(|it: char| it.is_ascii_digit())
        });
        let seed = |line: &str| {
            line.parse::<u64>()
                .map_err(|_| format!("expected one seed on each line, but a line has `{line:.40}`"))
        };
        let seeds: Self = lines.map(seed).collect::<Result<_, _>>()?;
        match seeds.count() {
            0 => Err("this file has no seeds".into()),
            1..=MAX_SEEDS => Ok(seeds),
            _ => Err("past the limit of 10,000,000 seeds".into()),
        }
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
        Some(Self::new(ranges))
            .filter(|seeds| seeds.count() <= MAX_SEEDS)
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
        seeds
            .ranges
            .into_iter()
            .map(|range| spell(range.into_inner()))
            .collect::<Vec<_>>()
            .join(",")
    }
}

/// One of `count` parts of a run. It has every `count`th case, starting at case `number` (from 1).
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
        // Job arrays count from 0 or from 1. Shard 0 is treated as shard N, so both cover every
        // case once.
        shard
            .map(
                |shard| {
                    if shard.number == 0 { Self { number: shard.count, ..shard } } else { shard }
                },
            )
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("expected K/N with K from 1 to N or from 0 to N-1, such as 2/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-of-{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seeds(text: &str) -> Seeds {
        text.parse().unwrap()
    }

    #[test]
    fn a_seed_and_its_index_lead_to_each_other() {
        let list = seeds("7,1-3,18446744073709551615");
        for (index, seed) in (0..).zip(list.iter()) {
            assert_eq!((list.get(index), list.index_of(seed)), (seed, Some(index)));
        }
        assert_eq!(list.index_of(4), None);
    }

    #[test]
    fn a_union_merges_what_touches() {
        assert_eq!(String::from(seeds("1-5,9,20-30").union(&seeds("6-7,22,30-31"))), "1-7,9,20-31");
        assert!(seeds("1-3,4-9").includes(&seeds("2-5,9")));
        assert!(!seeds("1-3,5-9").includes(&seeds("2-5")));
    }
}
