//! Assigns a hue to each centipede, so that centipedes that meet look different.

use super::Site;
use crate::puzzle::scene::HUES;

/// A centipede never has the same hue as one that it strikes (runs into). Two centipedes at one
/// site share a hue only if that site uses every hue. In a set of up to twelve centipedes, all hues
/// differ.
pub(super) fn hues(count: usize, sites: &[Site]) -> Vec<u8> {
    const STRIKE_WEIGHT: usize = 1 << 20;
    // A centipede strikes at most once, because its head stops at the site and the rest follows it.
    let mut victims = vec![None; count];
    let mut sites_of = vec![Vec::new(); count];
    for (index, site) in sites.iter().enumerate() {
        victims[site.centipedes[1]] = Some(site.centipedes[0]);
        site.centipedes.iter().for_each(|&number| sites_of[number].push(index));
    }

    let mut hues = vec![0; count];
    let mut taken = vec![[0; HUES]; sites.len()];
    let mut is_done = vec![false; count];
    let mut is_seen = vec![false; count];
    for first in 0..count {
        // A struck centipede gets its hue before its striker, so each centipede must avoid at most
        // two hues: its victim's and, if the strikes form a cycle, its striker's.
        let chain: Vec<usize> = std::iter::successors(Some(first), |&number| victims[number])
            .take_while(|&number| !std::mem::replace(&mut is_seen[number], true))
            .collect();
        for &number in chain.iter().rev() {
            let mut clashes = [0; HUES];
            for &index in &sites_of[number] {
                clashes.iter_mut().zip(taken[index]).for_each(|(sum, users)| *sum += users);
                let pair = &sites[index].centipedes[..2];
                for &other in pair.iter().filter(|&&other| is_done[other] && pair.contains(&number))
                {
                    clashes[usize::from(hues[other])] += STRIKE_WEIGHT;
                }
            }
            let choices = (number..number + HUES).map(|hue| hue % HUES);
            let hue = choices.min_by_key(|&hue| clashes[hue]).unwrap_or(0);
            sites_of[number].iter().for_each(|&index| taken[index][hue] += 1);
            hues[number] = hue as u8;
            is_done[number] = true;
        }
    }
    hues
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(centipedes: &[usize]) -> Site {
        Site { x: 0, y: 0, segments: centipedes.len(), round: 1, centipedes: centipedes.to_vec() }
    }

    #[test]
    fn those_that_meet_differ_although_their_numbers_would_share_a_hue() {
        let hues = hues(37, &[site(&[0, 12, 24]), site(&[12, 36]), site(&[36, 0])]);
        for (first, second) in [(0, 12), (0, 24), (12, 24), (12, 36), (36, 0)] {
            assert_ne!(hues[first], hues[second], "{first} and {second}");
        }
    }

    #[test]
    fn one_that_is_struck_by_every_hue_differs_from_all_its_strikers() {
        let sites: Vec<Site> = (0..30).map(|striker| site(&[30, striker])).collect();
        let hues = hues(31, &sites);
        assert!(!hues[..30].contains(&hues[30]));
    }
}
