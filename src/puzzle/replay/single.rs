//! One case, for a picture or the terminal.

use std::io::Read;
use std::ops::ControlFlow;

use super::pass::{Remarks, Settings, ShownCase, pass, urgency};
use crate::puzzle::Puzzle;
use crate::puzzle::scene::{Frame, Guide, Replay, Tone};
use crate::text::{Cases, InputError};

/// The wanted case, or else the first that fails, or else the first. Its frames have its verdict.
pub(crate) fn single<P: Puzzle>(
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
        summary.remarks.note =
            Some(format!("showing case {}{reason}; --case picks another", chosen.number));
    }
    if let Some(fault) = summary.fault.filter(|_| chosen.verdict.tone != Tone::Bad) {
        chosen.verdict = fault;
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

    fn guide(&self) -> &'static Guide {
        self.replay.guide()
    }

    fn page_data(&self) -> serde_json::Value {
        self.replay.page_data()
    }
}
