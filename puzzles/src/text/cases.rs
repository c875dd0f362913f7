//! The stream of cases in one input.

use std::fmt;

use super::{InputError, Scanner};

/// Reads the next case, given how many came before; `None` when there are no more.
type ReadCase<'a, T> = Box<dyn FnMut(&mut Scanner, u64) -> Result<Option<T>, InputError> + 'a>;

/// The cases of an input, read one at a time in constant memory. It ends after the first error.
pub struct Cases<'a, T> {
    scanner: Scanner<'a>,
    read_case: ReadCase<'a, T>,
    /// What one case is called.
    noun: &'static str,
    count: u64,
    finished: bool,
    warnings: Vec<InputError>,
    /// Whether the last warning is about text after the `0` that ends the input.
    has_leftover: bool,
}

impl<'a, T> Cases<'a, T> {
    pub(crate) fn new(
        scanner: Scanner<'a>,
        noun: &'static str,
        read_case: impl FnMut(&mut Scanner, u64) -> Result<Option<T>, InputError> + 'a,
    ) -> Self {
        Self {
            scanner,
            read_case: Box::new(read_case),
            noun,
            count: 0,
            finished: false,
            warnings: Vec::new(),
            has_leftover: false,
        }
    }

    /// Returns the warning about text after the `0` that ends the input, if there is such text. The
    /// warning is available only after the iterator has ended.
    pub fn warning(&self) -> Option<&InputError> {
        self.warnings.last().filter(|_| self.has_leftover)
    }

    /// Returns all warnings about the text read so far, such as a title that may be data.
    pub fn warnings(&self) -> &[InputError] {
        &self.warnings
    }

    /// Whether reading the next case would block, because its text has not arrived yet.
    #[doc(hidden)]
    pub fn would_wait(&mut self) -> bool {
        self.scanner.would_wait()
    }

    /// Reads the only case, and fails if the input has none or several.
    pub(crate) fn only(&mut self) -> Result<T, InputError> {
        let noun = self.noun;
        let case = self.next().unwrap_or_else(|| Err(InputError::new(format!("no {noun}"))))?;
        match (self.next(), self.warning().cloned()) {
            (Some(Ok(_)), _) => Err(InputError::new(format!("more than one {noun}"))),
            (Some(Err(error)), _) | (None, Some(error)) => Err(error),
            (None, None) => Ok(case),
        }
    }
}

impl<T> Iterator for Cases<'_, T> {
    type Item = Result<T, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let case = (self.read_case)(&mut self.scanner, self.count).transpose();
        self.count += 1;
        self.finished = !matches!(case, Some(Ok(_)));
        self.warnings.append(&mut self.scanner.take_warnings());
        if case.is_none() {
            let place = match self.scanner.next_if_ready() {
                Ok(extra) => extra,
                Err(_) => Some(self.scanner.last().end()),
            };
            // A 0 before the first case is more likely to be a case number than the end of the
            // input.
            if let Some(place) = place.filter(|_| self.count == 1) {
                let cause = format!("no {} before the closing 0, and text left over", self.noun);
                return Some(Err(self.scanner.error(place, cause)));
            }
            let cause = "text after the closing 0 is ignored";
            let leftover = place.map(|place| self.scanner.error(place, cause));
            self.has_leftover = leftover.is_some();
            self.warnings.extend(leftover);
        }
        case
    }
}

impl<T> fmt::Debug for Cases<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cases").field("finished", &self.finished).finish_non_exhaustive()
    }
}
