//! A parallel search that gives the same result as a sequential one.

use std::sync::Mutex;

use crate::arena::error::Error;
use crate::arena::pool::{lock, run_workers};

/// Tests items on all `workers` at once. Returns the result of the earliest item for which `test`
/// finds something or fails.
pub(super) fn find_first<Worker: Send, Item, Found: Send, Fault: From<Error> + Send>(
    workers: &mut [Worker],
    items: impl Iterator<Item = Item> + Send,
    test: impl Fn(&mut Worker, Item) -> Result<Option<Found>, Fault> + Sync,
) -> Result<Option<Found>, Fault> {
    // Items are handed out in order, so all items before a match have already been started.
    let queue = Mutex::new(Some(items.enumerate()));
    let next = || lock(&queue).as_mut()?.next();
    let work = |worker: &mut Worker| {
        let find = std::iter::from_fn(next)
            .find_map(|(index, item)| Some((index, test(worker, item).transpose()?)));
        *lock(&queue) = None;
        find
    };
    let finds = run_workers(workers, work)?.into_iter().flatten();
    finds.min_by_key(|&(index, _)| index).map(|(_, result)| result).transpose()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn every_worker_takes_part_and_the_earliest_find_counts() {
        let all_busy = Barrier::new(4);
        let found = find_first(&mut [(); 4], 0.., |(), item| {
            all_busy.wait();
            if item == 3 { Err(Error::Interrupted) } else { Ok(Some(item)) }
        });
        assert_eq!(found.unwrap(), Some(0));
    }

    #[test]
    fn without_a_find_each_item_is_tested_once() {
        let mut sums = [0; 3];
        let found = find_first(&mut sums, 1..=100, |sum, item| {
            *sum += item;
            Ok::<Option<()>, Error>(None)
        });
        assert_eq!((found.unwrap(), sums.iter().sum()), (None, 5050));
    }
}
