use std::process::{Child, Command};
use std::sync::LazyLock;

use crate::test_dir::{GRIDWRIGHT, Ran, TestDir, signal, wait_until};

static PLANTED: LazyLock<String> = LazyLock::new(|| {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/planted.rs");
    let program = concat!(env!("CARGO_TARGET_TMPDIR"), "/planted");
    assert!(
        Command::new("rustc")
            .args(["--edition=2024", "-O", source, "-o", program])
            .status()
            .unwrap()
            .success()
    );
    program.to_owned()
});

/// No clock ends any part of these tests, so a loaded machine cannot change what they find.
fn start(folder: &TestDir, arguments: &str, command: &[&str]) -> Child {
    let mut stress = folder.command(GRIDWRIGHT);
    stress.arg("stress").args(arguments.split(' ')).args(["--for", "1h", "--time", "10m", "--"]);
    stress.args(command).spawn().unwrap()
}

fn stress_in(folder: &TestDir, arguments: &str, command: &[&str]) -> Ran {
    Ran::of(start(folder, arguments, command))
}

fn stress(puzzle: &str, command: &[&str]) -> Ran {
    stress_in(&TestDir::new(), &format!("{puzzle} --seed 1 --runs 12"), command)
}

/// A search with all its shrinking is the slow part of these tests, so three of them share one.
static WOUNDED: LazyLock<Ran> = LazyLock::new(|| wounded(5));

fn wounded(jobs: usize) -> Ran {
    let arguments = format!("centipedes --seed 1 --runs 12 --jobs {jobs}");
    stress_in(&TestDir::new(), &arguments, &[&PLANTED, "spares-the-wounded"]).exits(1)
}

#[test]
fn planted_bugs_are_caught_and_shrunk_to_a_few_legal_lines() {
    let caught = |puzzle, bug| stress(puzzle, &[&PLANTED, bug]).exits(1);
    for (puzzle, ran, most_lines, needs_two_cases) in [
        ("roses", &caught("roses", "ignores-border"), 7, false),
        ("centipedes", &caught("centipedes", "keeps-state"), 5, true),
        ("centipedes", &WOUNDED, 4, false),
    ] {
        assert!(ran.err.contains("Expected:") && ran.err.contains("Given:"), "{}", ran.err);
        assert!(ran.out.lines().count() <= most_lines, "{}", ran.out);
        TestDir::new().feed(&format!("validate {puzzle}"), &ran.out).exits(0);
        assert_eq!(ran.err.contains("case 2"), needs_two_cases);
    }
}

#[test]
fn a_right_solver_passes() {
    for puzzle in ["roses", "centipedes"] {
        assert_eq!(stress(puzzle, &[&PLANTED, "none"]).exits(0).says("No failure").out, "");
    }
}

#[test]
fn a_board_shrinks_to_two_tiles_on_the_contests_least_side() {
    let ran = stress("black-white", &["echo", "0"]).exits(1).says("2 groups remain");
    assert!(ran.out.starts_with("20\n") && ran.out.matches('X').count() == 2, "{}", ran.out);
}

#[test]
fn a_rare_roses_bug_is_shrunk_to_the_least_side_on_which_it_shows() {
    let solver = [&PLANTED, "never-turns-back"];
    let folder = TestDir::new();
    let ran = stress_in(&folder, "roses --seed 1", &solver).exits(1);
    assert!(ran.out.starts_with("7\n") && ran.out.lines().count() == 9, "{}", ran.out);
    folder.write("small.txt", &ran.out);
    stress_in(&folder, "roses --inputs small.txt --shrink-for 0", &solver)
        .exits(1)
        .says("in small.txt");
}

#[test]
fn a_seed_finds_the_same_with_any_number_of_jobs() {
    let alone = wounded(1);
    assert_eq!((&alone.out, &alone.err), (&WOUNDED.out, &WOUNDED.err));
}

#[test]
fn inputs_are_tried_side_by_side() {
    // Each solver waits for the other two, so one job alone would never end.
    let script = r#"touch "$GRIDWRIGHT_CASE.began"
        until [ -e a.began -a -e b.began -a -e c.began ]; do sleep 0.05; done
        exec "$GRIDWRIGHT" solve roses"#;
    let folder = TestDir::new();
    for name in ["a", "b", "c"] {
        folder.write(&format!("tests/{name}.in"), "1\nP\n0\n");
    }
    stress_in(&folder, "roses --inputs tests --runs 0 --jobs 3", &["sh", "-c", script])
        .exits(0)
        .says("No failure in 3 files.");
}

#[test]
fn the_cells_in_which_two_pictures_differ_are_marked() {
    let ran = &*WOUNDED;
    assert!(!ran.err.contains("\\n"), "{}", ran.err);
    let (expected, given) =
        ran.err.split_once("Expected:\n").unwrap().1.split_once("Given:\n").unwrap();
    let rows_and_marks = |picture: &str| {
        let mut rows: Vec<String> = Vec::new();
        let mut marks = Vec::new();
        for line in picture.trim_end().lines() {
            marks.extend(line.match_indices('^').map(|(column, _)| (rows.len() - 1, column)));
            rows.extend((!line.contains('^')).then(|| line.to_owned()));
        }
        (rows, marks)
    };
    let (expected, marks) = rows_and_marks(expected);
    let (given, same_marks) = rows_and_marks(given);
    let cells = (0..32).flat_map(|row| (0..62).map(move |column| (row, column)));
    let differing: Vec<_> = cells
        .filter(|&(row, at)| expected[row].as_bytes()[at] != given[row].as_bytes()[at])
        .collect();
    assert!(!differing.is_empty());
    assert_eq!([&marks, &same_marks], [&differing; 2]);
}

#[test]
fn a_users_file_is_tried_first_and_shrunk() {
    let folder = TestDir::new();
    folder.write("tests/a.in", "1\nP\n0\n").write("tests/a.ans", "At most 0 rose(s) trampled.\n");
    folder.write(
        "tests/deep/b.in",
        folder.output("gen roses --seed 1 --size 31 --density 1 --cases 3"),
    );
    let ran = stress_in(&folder, "roses --inputs tests", &[&PLANTED, "ignores-border"])
        .exits(1)
        .says("in tests/deep/b.in, and shrank it");
    assert!(ran.out.starts_with("3\n") && ran.out.matches('R').count() == 1, "{}", ran.out);

    stress_in(&folder, "roses --inputs tests/a.in --runs 2 --seed 1", &[&PLANTED, "none"])
        .exits(0)
        .says("No failure in 1 file and 3 gardens (--seed 1).");
}

#[test]
fn a_large_set_on_a_board_of_another_size_is_shrunk() {
    let folder = TestDir::new();
    folder.write(
        "big.txt",
        folder.output("gen centipedes --seed 1 --size 200 --count 2000 --cases 1"),
    );
    let script = r#"tee "$0.$$" | grep -q '^U' && exit 3; exec "$GRIDWRIGHT" solve centipedes --size 200 "$0.$$""#;
    let ran = stress_in(&folder, "centipedes --size 200 --inputs big.txt", &["sh", "-c", script]);
    assert_eq!(ran.exits(1).says("exit code 3").out, "1\nU 1 0 0\n");
    stress_in(&folder, "centipedes --size 1001", &["true"]).exits(2).says("1,000");
    stress_in(
        &folder,
        "centipedes --size 1 --runs 9",
        &[GRIDWRIGHT, "solve", "centipedes", "--size", "1"],
    )
    .exits(0);
}

#[test]
fn a_file_that_fails_only_as_it_is_written_is_left_as_it_is() {
    let folder = TestDir::new();
    let text = "My garden\n3\nRRR\nRPR\nRRR\n0\n";
    folder.write("titled.txt", text);
    let ran = stress_in(&folder, "roses --inputs titled.txt", &[&PLANTED, "none"]).exits(1);
    assert_eq!(ran.says("only on the file as it is written").says("Its standard error").out, text);
}

#[test]
fn a_bad_file_is_not_blamed_on_the_solver() {
    let folder = TestDir::new();
    folder.write("bad.txt", "3\nRRR\nRRR\nRRR\n0\n").write("empty.txt", "0\n");
    stress_in(&folder, "roses --inputs bad.txt", &["false"]).exits(2).says("bad.txt:3");
    stress_in(&folder, "roses --inputs empty.txt", &["false"]).exits(2).says("no garden");
    stress_in(&folder, "roses --runs 0", &["false"]).exits(2).says("nothing to try");
}

#[test]
fn it_says_when_shrinking_was_cut_short_and_still_prints_a_failure() {
    let folder = TestDir::new();
    let garden = folder.output("gen roses --seed 1 --size 9 --cases 2");
    folder.write("in.txt", &garden);
    let ran = stress_in(&folder, "roses --inputs in.txt --shrink-for 0", &["false"]).exits(1);
    assert_eq!(ran.says("Shrinking ran out of time after 0s").out, garden);

    let script = "if [ $(wc -l) -lt 21 ]; then touch shrinking; sleep 600; fi; exit 1";
    let child = start(&folder, "roses --inputs in.txt", &["sh", "-c", script]);
    wait_until(|| folder.path("shrinking").exists());
    signal(&child, "INT");
    assert_eq!(Ran::of(child).exits(1).says("Shrinking was interrupted").out, garden);
}

#[test]
fn a_failure_that_does_not_repeat_is_called_so() {
    let script = r#"mkdir once && exit 1; exec "$GRIDWRIGHT" solve roses"#;
    stress_in(&TestDir::new(), "roses --shrink-for 0", &["sh", "-c", script])
        .exits(1)
        .says("did not fail alike");
}

#[test]
fn strict_forgives_only_what_the_contests_judge_does() {
    let solver = ["sh", "-c", r#""$GRIDWRIGHT" solve roses | sed 's/$/ /'"#];
    let folder = TestDir::new();
    stress_in(&folder, "roses --seed 1 --runs 3", &solver).exits(0);
    assert_eq!(
        stress_in(&folder, "roses --seed 1 --runs 3 --strict", &solver).exits(1).out,
        "1\nP\n0\n"
    );
}

/// The answer is the input, and the solver gets it wrong from 7 on.
fn echo_problem(generate: &str) -> TestDir {
    let folder = TestDir::new();
    let score = r#"score = ["sh", "-c", 'cmp -s "$0" "$1" && echo Score = 5 || echo Score = 0', "{input}", "{output}"]"#;
    folder.write(
        "echo.toml",
        format!("name = 'echo'\nobjective = 'max'\ntool_time = '10m'\n{generate}\n{score}\n"),
    );
    folder.write("solver.sh", "read n; echo $((n % 7))\n");
    folder
}

#[test]
fn a_problem_of_the_users_own_is_searched_seed_by_seed() {
    let folder = echo_problem(r#"generate = ["echo", "{seed}"]"#);
    let solver = ["sh", "solver.sh"];
    let ran = stress_in(&folder, "echo.toml --jobs 4 --shrink-for 0", &solver).exits(1);
    assert_eq!(ran.says("on seed 7.").says("Given:\n0").out, "7\n");
    stress_in(&folder, "echo.toml --seed 2 --runs 5", &solver)
        .exits(0)
        .says("No failure in 5 seeds (2 to 6).\nThat shows little. To try more, raise --runs.");
    stress_in(&folder, "echo.toml --seed 18446744073709551615", &["cat"])
        .exits(0)
        .says("No failure in 1 seed");
}

#[test]
fn the_search_goes_on_for_the_smallest_failing_input() {
    // The inputs count down from 120, and 99 is the first with two digits.
    let folder = echo_problem(r#"generate = ["expr", "120", "-", "{seed}"]"#);
    let ran = stress_in(&folder, "echo.toml --runs 40 --shrink-for 1h", &["sh", "solver.sh"]);
    let ran = ran.exits(1).says("on seed 21. It is the smallest that failed in 40 seeds");
    assert_eq!(ran.out, "99\n");
}

#[test]
fn the_failing_input_itself_is_tried_again_if_the_generator_takes_no_seed() {
    let count = r#"generate = ["sh", "-c", 'echo >> "$0"; wc -l < "$0"', "COUNT"]"#;
    let elsewhere = TestDir::new();
    let folder = echo_problem(&count.replace("COUNT", elsewhere.path("count").to_str().unwrap()));
    let ran = stress_in(&folder, "echo.toml -j 1 --runs 5", &["sed", "s/3/wrong/"]).exits(1);
    assert_eq!(ran.out.trim(), "3");
    assert!(!ran.err.contains("did not fail alike") && !ran.err.contains("on seed"), "{ran:?}");
}

#[test]
fn a_generator_that_repeats_itself_is_called_so() {
    let folder = echo_problem(r#"generate = ["echo", "1"]"#);
    stress_in(&folder, "echo.toml --runs 9", &["cat"]).exits(0).says("only 1 different input.");
}

#[test]
fn a_scorer_that_never_prints_a_score_is_not_the_solvers_fault() {
    let folder = TestDir::new();
    let problem = |score: &str| {
        let keys = "objective = 'max'\ntool_time = '10m'\ngenerate = ['echo', '{seed}']";
        folder.write("p.toml", format!("{keys}\nscore = ['sh', '-c', '{score}', '{{output}}']"));
    };
    folder.write("in/0.in", "0\n").write("in/1.in", "1\n");
    for flags in ["--runs 3", "--inputs in --runs 0"] {
        let stress = || stress_in(&folder, &format!("p.toml --shrink-for 1h {flags}"), &["cat"]);
        problem("true");
        stress().exits(2).says("It printed nothing");
        problem("if grep -q 0 $0; then echo illegal; else echo Score = 1; fi");
        assert_eq!(stress().exits(1).says("wrong: illegal").out, "0\n");
    }
}

#[test]
fn a_problem_without_a_generator_needs_inputs_and_a_broken_one_is_not_the_solvers_fault() {
    let folder = echo_problem("");
    folder.write("in/a.txt", "3\n").write("in/b.txt", "9\n");
    stress_in(&folder, "echo.toml", &["cat"]).exits(2).says("--inputs");
    stress_in(&folder, "echo.toml --inputs in", &["cat"]).exits(0).says("No failure in 2 files.");
    assert_eq!(
        stress_in(&folder, "echo.toml --inputs in", &["sh", "solver.sh"])
            .exits(1)
            .says("in in/b.txt")
            .out,
        "9\n"
    );

    let broken = echo_problem(r#"generate = ["false", "{seed}"]"#);
    assert_eq!(
        stress_in(&broken, "echo.toml", &["cat"]).exits(2).says("seed 0: the problem's").out,
        ""
    );
}

#[cfg(target_os = "linux")]
#[test]
fn threads_that_cannot_start_are_an_error_and_not_a_panic() {
    let folder = TestDir::new();
    let mut stress = folder.command(GRIDWRIGHT);
    // No address space has room for such a stack.
    stress.env("RUST_MIN_STACK", (1u64 << 60).to_string());
    stress.args("stress roses --seed 1 --runs 12 --for 1h --time 10m --jobs 4 --".split(' '));
    Ran::of(stress.args([&PLANTED, "none"]).spawn().unwrap()).exits(2).says("cannot start");
}

#[test]
fn a_generated_failure_is_not_taken_for_the_users_own_file() {
    let folder = TestDir::new();
    folder.write("mine.in", "1\nP\n0\n");
    let script = r#"[ "$GRIDWRIGHT_CASE" = mine ] && exec "$GRIDWRIGHT" solve roses"#;
    stress_in(&folder, "roses --inputs mine.in", &["sh", "-c", script])
        .exits(1)
        .says("No failure in 1 file of --inputs.\nFound a failure within");
}
