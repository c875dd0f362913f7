//! No record holds the results of two solvers.

use crate::test_dir::TestDir;

const RUN: &str = "run roses --seeds 1-3 --size 3 --out run --jobs 1 --time 1h --";

#[test]
fn an_edit_is_seen_however_the_solver_is_started() {
    for (command, file) in [
        ("/bin/sh s.sh", "s.sh"),
        ("/bin/sh -e script", "script"),
        ("env A=1 sh s.sh", "s.sh"),
        ("bin/timeout 9 bin/solver", "bin/solver"),
        ("bin/python3 -u main.py", "main.py"),
        ("bin/python3 -m package", "package/part.py"),
        ("bin/java -cp classes Main", "classes/Main$Inner.class"),
        ("/bin/sh -c bin/solver;true", "bin/solver"),
        ("bin/solver --settings=beam.txt", "beam.txt"),
    ] {
        let dir = TestDir::new();
        for program in ["timeout", "python3", "java", "solver"] {
            dir.write_program(&format!("bin/{program}"), "#!/bin/sh\n");
        }
        let run = format!("{RUN} {command}");
        dir.write(file, "#!/bin/sh\n# one").output(&run);
        dir.run(&run).exits(0).says("reusing 3 old results");
        let cause = format!("the solver has changed since, in {file}");
        dir.write(file, "#!/bin/sh\n# two").run(&run).exits(2).says(&cause);
    }
}

#[test]
fn a_record_with_only_the_first_fields_resumes() {
    let dir = TestDir::new();
    let results = include_str!("../fixtures/format-1/results.jsonl");
    // The fixture's own script is not kept, so it is given the hash of an empty one.
    let manifest = include_str!("../fixtures/format-1/run.json").replace(
        "655e0f9c95b8cc2e3d007566c5f9992be2b95e29",
        "da39a3ee5e6b4b0d3255bfef95601890afd80709",
    );
    dir.write("run/run.json", &manifest).write("run/results.jsonl", results);
    let run =
        "run black-white --seeds 1-8 --out run --time 2s --memory 64 --output-limit 1 -- sh s.sh";
    dir.write("s.sh", "true").run(run).exits(2).says("the solver has changed");
    dir.write("s.sh", "").run(run).exits(0).prints("8 cases (7 recorded earlier): 1 accepted");
    assert!(dir.read("run/results.jsonl").starts_with(results));
    assert_eq!(dir.read("run/run.json"), manifest);
}

#[test]
fn a_run_of_our_own_solver_goes_on_only_with_the_same_build() {
    let dir = TestDir::new();
    let run = "run roses --seeds 1 --size 3 --time 1h --out run";
    dir.output(run);
    dir.output("extend run --seeds 2");
    let mut manifest: serde_json::Value = serde_json::from_str(&dir.read("run/run.json")).unwrap();
    manifest["solver_sha1"] = "another build".into();
    dir.write("run/run.json", manifest.to_string());
    dir.run(&run.replace("1 --size", "1-2 --size")).exits(2).says("the solver has changed");
    dir.run("extend run").exits(2).says("another build");
}
