//! One case, for a picture or the terminal.

use std::io::Read;
use std::ops::ControlFlow;

use super::Remarks;
use super::pass::{Settings, ShownCase, pass, urgency};
use crate::puzzle::Puzzle;
use crate::puzzle::scene::{Frame, Guide, Replay, Tone, Verdict};
use crate::text::{Cases, InputError};

/// Returns the replay of the requested case. Without a request, it picks the first failed case, or
/// else the first undecided case, or else the first case. The frames carry the verdict on that
/// case. If the case did not fail, they carry the verdict on the whole file instead, unless the
/// file is fully accepted.
pub fn single<P: Puzzle>(
    cases: &mut Cases<P::Case>,
    answer: Option<impl Read>,
    settings: &Settings,
) -> Result<(Box<dyn Replay>, Remarks), InputError> {
    let has_answer = answer.is_some();
    let mut chosen: Option<ShownCase> = None;
    let mut summary = pass::<P>(cases, answer, settings, |_, shown| {
        let is_final = !has_answer || shown.verdict.tone == Tone::Bad;
        if chosen.as_ref().is_none_or(|old| urgency(&shown.verdict) > urgency(&old.verdict)) {
            chosen = Some(shown);
        }
        if is_final { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    let mut chosen = chosen.expect("a pass shows a case or fails");

    if settings.case.is_none() && (summary.count > 1 || summary.has_more) {
        let reason = if chosen.verdict.tone == Tone::Bad { ", the first that fails" } else { "" };
        summary.remarks.selection = Some(format!("showing case {}{reason}", chosen.number));
    }
    if chosen.verdict.tone == Tone::Bad {
        // The pass stopped at this case, so the counts in the notes do not cover the whole file.
        summary.remarks.notes.clear();
    } else if let Some(of_file) = summary.verdict.filter(|verdict| verdict.tone != Tone::Good) {
        let detail = [&[of_file.detail][..], &summary.remarks.notes].concat().join("; ");
        chosen.verdict = Verdict::new(of_file.tone, of_file.title, detail);
    }
    Ok((Box::new(chosen), summary.remarks))
}

impl Replay for ShownCase {
    fn last_step(&self) -> usize {
        self.replay.last_step()
    }

    fn frame(&mut self, step: usize) -> Frame {
        Frame { verdict: Some(self.verdict.clone()), ..self.replay.frame(step) }
    }

    fn still(&mut self) -> Frame {
        Frame { verdict: Some(self.verdict.clone()), ..self.replay.still() }
    }

    fn guide(&self) -> &'static Guide {
        self.replay.guide()
    }

    fn page_data(&self) -> serde_json::Value {
        self.replay.page_data()
    }
}
