//! The replay of a recorded case of a built-in puzzle.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Response};
use serde_json::Value;

use super::side::title_of;
use crate::arena::hash::sha1_of;
use crate::arena::store::format::Verdict;
use crate::puzzle::replay::Settings;
use crate::puzzle::scene::{self, Tone};
use crate::web::serve::app::App;
use crate::web::serve::catalog::index_of;
use crate::web::serve::files;
use crate::web::serve::limits::MAX_TEXT_BYTES;
use crate::web::serve::refusal::Refusal;

pub(in crate::web::serve) async fn json(
    State(app): State<Arc<App>>,
    Path((run, case)): Path<(String, String)>,
) -> Response {
    let data = replay_data(&app, run, case).await;
    data.map_or_else(Refusal::into_json, |data| Json(data).into_response())
}

pub(super) async fn replay_data(
    app: &Arc<App>,
    run: String,
    case: String,
) -> Result<Value, Refusal> {
    let shared = Arc::clone(app);
    let work = move |options| {
        let run = shared.catalog.run(&run)?;
        let record = run.records.get(&index_of(&run, &case)?);
        let Some(record) = record.filter(|_| run.manifest.is_built_in()) else {
            return Err(Refusal::not_found("Only a judged case of a built-in puzzle has one."));
        };
        let puzzle = shared.puzzle(&run.manifest.puzzle)?;
        let paths = run.files(&record.case);
        let input = files::read_whole(&run, &paths.input, MAX_TEXT_BYTES)?;
        let output = files::read_whole(&run, &paths.output, MAX_TEXT_BYTES)?;
        if !sha1_of(&input[..]).is_ok_and(|sha1| sha1 == record.input_sha1) {
            return Err(Refusal::unusable("The input has been changed since the run."));
        }
        let failure = || scene::Verdict::new(Tone::Bad, title_of(record.verdict), &record.detail);
        // The replay judges the answer again and gives each case a verdict. So the recorded verdict
        // is passed on only for other failures, such as a crash.
        let is_of_the_answer = matches!(record.verdict, Verdict::Accepted | Verdict::Wrong);
        let settings = Settings {
            side: run.manifest.size,
            options,
            input_name: format!("{}.in", record.case),
            answer_name: format!("{}.out", record.case),
            verdict: (!is_of_the_answer).then(failure),
            ..Settings::default()
        };
        Ok((puzzle.replay)(&input, Some(&output), &settings)?)
    };
    app.replay(work).await
}
