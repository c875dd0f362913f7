//! Whatever happens to a project, each run gives the answer that a shell gave when it began.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::problems::column;
use crate::snapshots::{GATE, project, shell};
use crate::test_dir::{Ran, TestDir, wait_until};

const PATHS: [&str; 6] = ["a", "d/a", "d/e/b", "ignored/c", "link", "d/e"];
/// Its answer depends on every path, on whether that is a link, and on its mode.
const SOLVER: &str = r#"for f in a d/a d/e/b ignored/c link d/e; do
  test -L $f; echo $?; test -x $f; echo $?; cat $f link/a 2>&1
done | cksum | sed 's/ .*//; s/^/1/'"#;

/// A shell command that changes one path. It may fail, as a user's may.
fn edit() -> impl Strategy<Value = String> {
    let path = || proptest::sample::select(&PATHS[..]);
    (0..7, path(), path(), 0..10).prop_map(|(kind, path, other, digit)| match kind {
        0 | 1 => format!("mkdir -p $(dirname {path}); echo {digit} > {path}"),
        2 => format!("rm -rf {path}; mkdir -p $(dirname {path}); echo {digit} > {path}; touch -t 200001010000 {path}"),
        3 => format!("rm -rf {path}"),
        4 => format!("mv {path} {other}"),
        5 => format!("test -e {other} && rm -f link && ln -s {other} link"),
        _ => format!("test -f {path} && chmod +x {path}"),
    })
}

fn apply(dir: &TestDir, edits: &[String]) {
    shell(dir, &edits.join("\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(30), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_record_holds_the_version_that_it_began_with(
        rounds in prop::collection::vec(prop::collection::vec(edit(), 2..7), 4),
    ) {
        let dir = project();
        // The solver also spoils its working folder, which the next run reuses.
        let spoil = "[ $GRIDWRIGHT_CASE = 0009 ] && { rm -rf d; echo x > a; echo y > link; }";
        dir.write(".gitignore", "ignored").write("sum.sh", SOLVER);
        dir.write("s.sh", format!("{GATE}; sh sum.sh; {spoil}; true"));
        apply(&dir, &rounds[0]);
        let mut expected = Vec::new();
        for (run, edits) in rounds[1..].iter().enumerate() {
            expected.push(shell(&dir, "rm -f .go .waiting; sh sum.sh").out.trim().parse::<f64>().unwrap());
            let runner = dir.start(&format!("run p.toml -j 1 --seeds 1-3 --out runs/{run} -- sh s.sh"));
            wait_until(|| dir.path(".waiting").exists());
            apply(&dir, edits);
            dir.write(".go", "");
            Ran::of(runner).exits(0);
        }
        for (run, score) in expected.into_iter().enumerate() {
            dir.output(&format!("extend runs/{run} -j 1 --seeds 4,9"));
            prop_assert_eq!(column(&dir, &format!("runs/{run}"), "score"), serde_json::json!(vec![score; 5]));
        }
    }
}
