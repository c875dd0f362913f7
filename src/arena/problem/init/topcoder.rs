//! The `tester.jar` of a Topcoder marathon match.

use std::path::Path;

use super::{Family, list};
use crate::arena::error::{AtPath, Error};
use crate::arena::store::format::Scoring;

const PICTURE_HELPER: (&str, &str) = ("Picture.java", include_str!("Picture.java"));

/// Describes the tester. `place` is its path relative to the problem file.
pub(super) fn describe(jar: &Path, place: &Path) -> Result<Family, Error> {
    if jar.extension().is_none_or(|ending| ending != "jar") {
        return Err(Error::at(jar, "expected AtCoder's tools folder, or Topcoder's tester.jar"));
    }
    let place = place.to_string_lossy();
    let mut tester = vec!["java", "-jar", &place, "-novis", "-seed", "{seed}", "-exec", "{solver}"];
    // A jar stores its file names uncompressed, so a text search finds them. Topcoder's testers
    // have included this package since 2020.
    let has_shared_classes =
        String::from_utf8_lossy(&std::fs::read(jar).at(jar)?).contains("com/topcoder/marathon/");
    if has_shared_classes {
        tester.extend(["-saveSolInput", "tester-files", "-saveSolOutput", "tester-files"]);
    }
    let mut lines =
        vec!["seeds = \"1-100\"".into(), list("tester", &tester), "failure_score = -1".into()];
    let visualize = ["java", "-cp", &place, "./Picture.java", "{seed}", "tester-files"];
    lines.extend(
        has_shared_classes
            .then(|| list("visualize", &visualize) + "  # takes a few seconds a case"),
    );
    lines.push("# parameters = [\"N\", \"C\"]  # names for the first words of an input".into());
    Ok(Family {
        time: "10s",
        scoring: Some(Scoring::Relative),
        lines,
        helper: has_shared_classes.then_some(PICTURE_HELPER),
    })
}
