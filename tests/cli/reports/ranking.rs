use serde_json::json;

use super::invented::{FAILED, Run, column, first_line};
use crate::test_dir::TestDir;

#[test]
fn a_sweep_is_ranked_and_a_setting_dropped_early_narrows_nothing() {
    let dir = TestDir::new();
    // K=2 leads only on the two cases that K=3 has.
    let mut slow_start = [100.0; 20];
    slow_start[..2].fill(70.0);
    for (value, scores) in [("1", &slow_start[..]), ("2", &[80.0; 20]), ("3", &[10.0; 2])] {
        let settings = json!([{ "name": "K", "value": value }]);
        Run::new("max", scores).with("settings", settings).save(&dir, &format!("s/{value}"));
    }
    let ranking = dir.json("report s --json")["ranking"].take();
    assert_eq!(column(&ranking["places"], "label"), json!(["K=1", "K=2", "K=3"]));
    assert_eq!(column(&ranking["places"], "outcome"), json!(["same", "worse", "unclear"]));
    assert!(
        first_line(&dir, "report s")
            .starts_with("K=1 leads by total score, but is not clearly ahead of K=3.")
    );
    let clear = "K=1 is the best setting, clearly ahead of every other by total score.";
    assert_eq!(first_line(&dir, "report s/2 s/1 --rank"), clear);
}

#[test]
fn a_run_does_not_lead_for_having_more_cases() {
    let dir = TestDir::new();
    Run::new("max", &[FAILED; 8]).save(&dir, "long");
    Run::new("max", &[5.0; 6]).save(&dir, "good");
    assert!(first_line(&dir, "report long good --rank").starts_with("good is the best"));
}

#[test]
fn many_solvers_stand_in_one_table_against_the_same_tests() {
    let dir = TestDir::new();
    Run::new("exact", &[FAILED, 100.0]).save(&dir, "class/ann");
    Run::new("exact", &[100.0, 100.0]).save(&dir, "class/bo");
    Run::new("exact", &[100.0, 100.0]).save(&dir, "class/cy");
    let table = dir.run("report class --table").exits(0);
    table.prints("class/bo shares first place with class/cy.").prints("class/ann  WA    AC");
    assert_eq!(
        dir.output("report class --table --csv"),
        "place,run,accepted,recorded,score,relative_score,0001,0002\n\
         1,class/bo,2,2,100,,accepted,accepted\n\
         1,class/cy,2,2,100,,accepted,accepted\n\
         3,class/ann,1,2,50,,wrong,accepted\n"
    );
}

#[test]
fn a_run_without_results_is_no_rival_and_no_success() {
    let dir = TestDir::new();
    for (name, score) in [("good", 9.0), ("poor", 5.0), ("void", 1.0), ("void2", 1.0)] {
        Run::new("max", &[score; 8]).save(&dir, &format!("r/{name}"));
    }
    dir.write("r/void/results.jsonl", "").write("r/void2/results.jsonl", "");
    assert_eq!(
        first_line(&dir, "report r/good r/poor r/void --rank"),
        "r/good is the best, clearly ahead of every other by total score."
    );
    dir.run("report r/good r/void r/poor --rank").prints("No input in common with it: r/void.");
    let neither = "r/void has no judged input in common with any other run.";
    assert_eq!(first_line(&dir, "report r/void r/void2 --rank"), neither);
    assert_eq!(dir.output("report r/void --failures"), "r/void has no results.\n");
    assert!(!dir.output("report r").contains("differ in their inputs"));
}
