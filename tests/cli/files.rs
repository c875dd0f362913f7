//! What `solve` and `gen` write, and what they must not write over.

use crate::test_dir::{GRIDWRIGHT, Ran, TestDir};

const GARDENS: &str = "1\nP\n3\nRRR\nRPR\nRRR\n0\n";

fn names_in(dir: &TestDir, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(dir.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_answer_is_written_whole_or_not_at_all() {
    let dir = TestDir::new();
    dir.write("good", GARDENS).write("bad", "1\nP\n2\n").write("out/answer", "old");
    dir.run("solve roses bad -o out/answer").exits(2);
    assert_eq!(dir.read("out/answer"), "old");
    assert_eq!(dir.output("solve roses good -o out/answer"), "");
    assert_eq!(dir.read("out/answer"), dir.output("solve roses good -o -"));
    assert_eq!(names_in(&dir, "out"), ["answer"]);
    dir.run("solve roses good -o new/").exits(2).says("a folder, not a file");
    dir.run("solve roses good -o nowhere/answer").exits(2).says("folder does not exist");
}

#[test]
fn no_output_replaces_an_input_or_a_record() {
    let dir = TestDir::new();
    dir.write("gardens", GARDENS).write("answer", "kept").write("r/run.json", "{}");
    for (arguments, cause) in [
        ("solve roses gardens -o r/../gardens", "reads that file"),
        ("solve roses gardens -o r/results.jsonl", "part of a run's record"),
        ("gen roses --seed 1 --dir r/cases", "part of a run's record"),
        ("check roses --protocol testlib gardens answer answer gardens", "reads that file"),
        ("validate roses gardens --testOverviewLogFileName gardens", "reads that file"),
    ] {
        assert_ne!(dir.run(arguments).says(cause).code, Some(0));
    }
    if cfg!(target_os = "linux") {
        let mut solve = dir.command(GRIDWRIGHT);
        solve.args(["solve", "roses", "-o", "gardens"]);
        solve.stdin(std::fs::File::open(dir.path("gardens")).unwrap());
        Ran::of(solve.spawn().unwrap()).exits(2).says("reads that file");
    }
    assert_eq!(dir.read("gardens"), GARDENS);
}

#[test]
fn a_better_answer_replaces_its_start_but_a_story_does_not() {
    let dir = TestDir::new();
    dir.write("board", "2\nX.\n.X\n").write("best", "3\n0 -1\n0 2\n0 -1\n");
    let improve = "solve black-white board --iterations 500 --from best -o best";
    dir.run(&format!("{improve} --explain")).exits(2).says("reads that file");
    dir.output(improve);
    dir.run("check black-white board best").exits(0).prints("1 shift\n");
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_up_costs_no_file() {
    let dir = TestDir::new();
    dir.write("sets", dir.output("gen centipedes --seed 1 --cases 100"));
    for arguments in
        ["solve centipedes sets -o d/0001.txt", "gen roses --seed 1 --cases 999 --dir d"]
    {
        dir.write("d/0001.txt", "old");
        let script = format!("ulimit -f 8; exec \"$GRIDWRIGHT\" {arguments}");
        let child = dir.command("sh").args(["-c", &script]).spawn().unwrap();
        Ran::of(child).exits(2).says("d/0001.txt: ");
        assert_eq!(dir.read("d/0001.txt"), "old");
        assert_eq!(names_in(&dir, "d"), ["0001.txt"]);
    }
}

#[test]
fn gen_says_when_it_replaces_other_content() {
    let dir = TestDir::new();
    for _ in 0..2 {
        assert_eq!(dir.run("gen roses --seeds 1-3 --dir d").exits(0).err, "");
    }
    let ran = dir.run("gen roses --seeds 2-4 --size 5 --dir d").exits(0);
    ran.says("replaced other content in d").says("0002.txt and 1 more file\n");
}

#[test]
fn gen_writes_answers_that_are_right_to_the_byte() {
    let dir = TestDir::new();
    for (puzzle, flags) in [("roses", ""), ("centipedes", ""), ("black-white", " --time 50ms")] {
        dir.output(&format!("gen {puzzle} --seeds 1-2 --dir {puzzle} --answers{flags}"));
        assert_eq!(names_in(&dir, puzzle), ["0001.ans", "0001.in", "0002.ans", "0002.in"]);
        let input = dir.output(&format!("gen {puzzle} --seed 2"));
        assert_eq!(dir.read(&format!("{puzzle}/0002.in")), input);
        dir.output(&format!("check {puzzle} {puzzle}/0002.in {puzzle}/0002.ans --strict"));
    }
    dir.run("gen centipedes --seed 1 --dir late --answers --time 1ns").exits(3).says("seed 1");
    assert!(names_in(&dir, "late").is_empty());
}

#[test]
fn the_json_of_solve_is_an_answer() {
    let dir = TestDir::new();
    dir.write("black-white", "3\nX.X\n...\n...\n").write("roses", GARDENS);
    dir.write("centipedes", "2\nR 3 5 5\nU 1 6 4\n1\nU 1 0 0\n");
    for (puzzle, right, wrong) in [
        ("black-white", "\"shifts\":[[", "\"shifts\":[[7"),
        ("roses", "\"trampled\":1", "\"trampled\":2"),
        ("centipedes", "\"x\":6", "\"x\":7"),
    ] {
        let json = dir.output(&format!("solve {puzzle} {puzzle} --json"));
        let check = format!("check {puzzle} {puzzle} -");
        dir.feed(&check, &json).exits(0).says("it is JSON");
        dir.feed(&check, &json.replace('{', "{\r\n  ").replace(':', " : ")).exits(0);
        dir.feed(&check, &format!("My answer:\n```json\n{json}```\n")).exits(0);
        dir.feed(&check, &json.replace(right, wrong)).exits(1);
        dir.feed(&check, &json[..json.len() - 3]).exits(1).prints("in the JSON");
        dir.feed(&check, &json.repeat(2)).exits(1).prints("text after");
        dir.feed(&format!("{check} --strict"), &json).exits(1).prints("Presentation error");
    }
    let json = dir.output("solve black-white black-white --json");
    let again = dir.feed("solve black-white black-white --from - --iterations 0 --json", &json);
    assert_eq!(again.exits(0).out.split("]]").next(), json.split("]]").next());
}

#[test]
fn one_case_can_be_picked() {
    let dir = TestDir::new();
    dir.write("gardens", GARDENS).write("board", "X.\n.X\n");
    assert_eq!(dir.output("solve roses gardens --case 2"), "At most 1 rose(s) trampled.\n");
    dir.run("solve roses gardens --case 3").exits(2).says("the input has 2 gardens");
    dir.run("solve black-white board --case 2").exits(2).says("the input has 1 board");
}

#[test]
fn a_flag_with_no_effect_gets_a_warning() {
    let dir = TestDir::new();
    for (puzzle, input, flag) in [
        ("roses", GARDENS, "--seed 0"),
        ("centipedes", "1 U 1 0 0", "--iterations 5"),
        ("centipedes", "1 U 1 0 0", "--memory 1"),
        ("black-white", "XX ..", "--memory 1"),
    ] {
        let name = flag.split(' ').next().unwrap();
        let ran = dir.feed(&format!("solve {puzzle} {flag}"), input).exits(0);
        assert_eq!(ran.err, format!("warning: {name} has no effect on {puzzle}\n"));
    }
    assert_eq!(dir.feed("solve roses --memory 64", GARDENS).exits(0).err, "");
}

#[test]
fn an_input_is_never_left_beside_the_answers_of_another() {
    let dir = TestDir::new();
    dir.write("d/0001.in", "old input").write("d/0001.ans", "old answer");
    let generate = "gen centipedes --seed 1 --cases 3 --count 1 --dir d --answers";
    if cfg!(unix) {
        // There is room for the input, but not for its pictures.
        let mut shell = dir.command("sh");
        shell.args(["-c", &format!("ulimit -f 1; exec \"$0\" {generate}"), GRIDWRIGHT]);
        Ran::of(shell.spawn().unwrap()).exits(2).says("0001.ans");
    }
    let mut permissions = std::fs::metadata(dir.path("d/0001.ans")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(dir.path("d/0001.ans"), permissions).unwrap();
    dir.run(generate).exits(2).says("read-only");
    assert_eq!([dir.read("d/0001.in"), dir.read("d/0001.ans")], ["old input", "old answer"]);
    assert_eq!(names_in(&dir, "d"), ["0001.ans", "0001.in"]);
    dir.run("gen roses --dir d/0001.in").exits(2).says("a file, not a folder");
}

#[test]
fn a_mistyped_flag_is_not_the_name_of_testlibs_report() {
    let dir = TestDir::new();
    dir.write("gardens", GARDENS);
    dir.output("solve roses gardens -o answer");
    let check = "check roses --protocol testlib gardens answer answer";
    dir.run(&format!("{check} --stirct")).exits(3).says("--strict");
    assert!(!dir.path("--stirct").exists());
    dir.run(&format!("{check} report -APPES")).exits(0);
}
