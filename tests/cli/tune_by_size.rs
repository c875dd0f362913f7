//! `tune --by` and `--where`, fixed inputs, and the code to paste, with a compiled solver.

use serde_json::Value;

use crate::server::Server;
use crate::test_dir::TestDir;

/// N runs from 10 to 49. The best WIDTH is 20 below N = 30, and from there on it is the first
/// argument. The best MODE changes with it. With a second argument, the scores are noisy.
const SOLVER: &str = r#"
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let (n, seed): (f64, u64) = (words[0].parse().unwrap(), words[1].parse().unwrap());
    let number = |name, default: f64| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let best: f64 = if n < 30.0 { 20.0 } else { std::env::args().nth(1).unwrap().parse().unwrap() };
    let (width, rate) = (number("WIDTH", 50.0), number("RATE", 0.9));
    let is_right_mode = (std::env::var("MODE").as_deref() == Ok("a\"\\b")) == (best == 20.0);
    let loss = (width - best).powi(2) + 4000.0 * (rate - 0.3).powi(2) + 600.0 * f64::from(!is_right_mode);
    let hash = (seed + 1000 * width as u64).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56;
    let noise = if std::env::args().len() > 2 { hash as f64 } else { 0.0 };
    println!("Score = {}", 100_000.0 - loss + noise);
}
"#;
const PROBLEM: &str = r#"
objective = "max"
scoring = "absolute"
parameters = ["N", "seed", "kind"]
generate = ["sh", "-c", "echo $((10 + $0 * 7 % 40)) $0 grid", "{seed}"]
score = ["cat", "{output}"]
[derived]
ratio = "N / 7"
[tune]
WIDTH = "10..90:step=10"
RATE = "0..1:step=0.1"
MODE = ['a"\b', "other"]
"#;

fn compile(dir: &TestDir, name: &str, source: &str) {
    dir.write(&format!("{name}.rs"), source);
    let built =
        dir.command("rustc").args(["--edition=2021", "-Dwarnings", &format!("{name}.rs")]).output();
    assert!(built.as_ref().unwrap().status.success(), "{source}\n{built:?}");
}

fn project() -> TestDir {
    let dir = TestDir::new();
    compile(dir.write("p.toml", PROBLEM), "solver", SOLVER);
    dir
}

fn groups(result: &Value) -> &[Value] {
    result["groups"].as_array().unwrap()
}

fn sizes_run(dir: &TestDir) -> Vec<u64> {
    let lines = dir.read("runs/t/trials.jsonl");
    let lines = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let seeds = lines.filter_map(|line| line["trial"]["case"].as_str()?.parse::<u64>().ok());
    seeds.map(|seed| 10 + seed * 7 % 40).collect()
}

/// Runs the printed function at both ends of every range. A language whose tools are not installed
/// is left out, except Rust.
fn assert_code_gives_the_groups(dir: &TestDir, tune: &str) {
    for language in ["rust", "cpp", "python"] {
        let result = dir.json(&format!("{tune} --code {language} --json -- ./solver 80"));
        let (mut calls, mut expected) = (String::new(), String::new());
        for (group, end) in groups(&result).iter().flat_map(|it| [(it, "from"), (it, "to")]) {
            let (size, best) = (&group[end], &group["best"]);
            calls += &match language {
                "rust" => format!(
                    r#"let t = tuned({size} as _); println!("{{}} {{:.1}} {{}}", t.WIDTH, t.RATE, t.MODE);"#
                ),
                "cpp" => format!(
                    r#"{{ Tuned t = tuned({size}); printf("%d %.1f %s\n", t.WIDTH, t.RATE, t.MODE); }}"#
                ),
                _ => format!("print(*tuned({size}).values())\n"),
            };
            expected +=
                &format!("{} {} {}\n", best["WIDTH"], best["RATE"], best["MODE"].as_str().unwrap());
        }
        let code = result["code"].as_str().unwrap();
        let script = match language {
            "rust" => {
                let pasted = TestDir::new();
                compile(&pasted, "pasted", &format!("{code}fn main() {{ {calls} }}"));
                assert_eq!(
                    pasted.command("./pasted").output().unwrap().stdout,
                    expected.as_bytes()
                );
                continue;
            }
            "cpp" => (
                "c++",
                format!("#include <cstdio>\n{code}int main() {{ {calls} }}"),
                "c++ -Wall -Werror -x c++ code && ./a.out",
            ),
            _ => ("python3", format!("{code}{calls}"), "python3 code"),
        };
        let pasted = TestDir::new();
        if pasted.write("code", &script.1).command(script.0).arg("--version").output().is_ok() {
            let ran = pasted.command("sh").args(["-c", script.2]).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&ran.stdout), expected, "{ran:?}\n{code}");
        }
    }
}

#[test]
fn a_step_gets_two_ranges_and_code_that_gives_their_values() {
    let dir = project();
    let tune = "tune p.toml --by n --budget 600 -j1 --out runs/t";
    let result = dir.json(&format!("{tune} --json -- ./solver 80"));
    let [low, high] = groups(&result) else { panic!("{result:#}") };
    assert_eq!((&low["from"], &high["to"], &result["by"]), (&10.into(), &49.into(), &"N".into()));
    let border = high["from"].as_u64().unwrap();
    assert!((28..=32).contains(&border) && low["to"] == border - 1, "{result:#}");
    assert_eq!(low["best"], serde_json::json!({"WIDTH": 20, "RATE": 0.3, "MODE": "a\"\\b"}));
    assert_eq!(high["best"], serde_json::json!({"WIDTH": 80, "RATE": 0.3, "MODE": "other"}));
    assert_eq!([&result["check"]["outcome"], &result["split_check"]["outcome"]], ["better"; 2]);
    assert!(result["cases"].as_u64().unwrap() <= 600);
    let results = dir.read("runs/t/results.jsonl");
    assert_eq!(results.lines().count(), result["split_check"]["inputs"]);
    assert!(result["code"].as_str().unwrap().contains("fn tuned(n: usize)"));
    assert_code_gives_the_groups(&dir, tune);

    let trials = dir.read("runs/t/trials.jsonl");
    let ran = dir.run(&format!("{tune} -- ./solver 80")).exits(0).prints("Values by N");
    assert!(!ran.out.contains("WIDTH=") && dir.read("runs/t/trials.jsonl") == trials, "{ran:?}");
    dir.run("tune p.toml --out runs/t -- ./solver 80").exits(2).says("its --by is N");
    let server = Server::start(&dir, "serve runs --port 0");
    server.get("/runs/t").is(200).has("The best WIDTH against N").has("WIDTH = 20 | 80");
    drop(server);

    let more = dir.json("tune p.toml --by N --budget 1200 -j1 --out runs/t --json -- ./solver 80");
    assert_eq!(groups(&more).last().unwrap()["best"], high["best"]);
    assert!(more["split_check"]["inputs"].as_u64() > result["split_check"]["inputs"].as_u64());
}

#[test]
fn a_derived_variable_with_fractions_gets_code_too() {
    let dir = project();
    let tune = "tune p.toml --by ratio --budget 400 -j1 --out runs/t";
    assert!(groups(&dir.json(&format!("{tune} --json -- ./solver 80"))).len() > 1);
    assert_code_gives_the_groups(&dir, tune);
    dir.run("tune p.toml --by kind -- ./solver 80").exits(2).says("use --where kind=grid");
}

#[test]
fn one_setting_is_advised_where_nothing_moves() {
    let dir = project();
    let tune = "tune p.toml --by N --budget 400 -j1 --out runs/t";
    assert_eq!(groups(&dir.json(&format!("{tune} --json -- ./solver 20 noisy"))).len(), 1);
    let ran =
        dir.run(&format!("{tune} -- ./solver 20 noisy")).exits(0).prints("one setting is advised");
    assert!(ran.out.lines().last().unwrap().starts_with("WIDTH=20 RATE=0."), "{ran:?}");
    let code: Vec<&str> = ran.out.lines().filter(|line| line.starts_with("const ")).collect();
    let main = r#"fn main() { assert!(WIDTH == 20 && RATE < 0.5 && MODE == "a\"\\b") }"#;
    compile(&dir, "pasted", &(code.concat() + main));
    assert!(dir.command("./pasted").status().unwrap().success());
}

#[test]
fn where_keeps_the_search_and_the_check_to_some_inputs() {
    let dir = project();
    let result =
        dir.json("tune p.toml --where N>=30 --budget 200 -j1 --out runs/t --json -- ./solver 80");
    assert_eq!(
        (&result["best"]["WIDTH"], &result["check"]["outcome"]),
        (&80.into(), &"better".into())
    );
    assert!(sizes_run(&dir).len() == 160 && sizes_run(&dir).iter().all(|&n| n >= 30));
    dir.run("report runs/t --where N>=30").exits(0).prints("20/20");
}

#[test]
fn a_few_fixed_inputs_are_all_searched_and_the_check_repeats_them() {
    let dir = project();
    for (name, n) in [("a", 10), ("b", 15), ("c", 40), ("d", 45)] {
        dir.write(&format!("in/{name}.txt"), format!("{n} 1 grid\n"));
    }
    let result =
        dir.json("tune p.toml --inputs in --budget 200 -j1 --out runs/t --json -- ./solver 60");
    assert_eq!(
        (&result["best"]["WIDTH"], &result["check"]["outcome"]),
        (&40.into(), &"better".into())
    );
    assert_eq!(dir.read("runs/t/results.jsonl").lines().count(), 4);
    // The solver has no noise, so the gain on these inputs is certain, though it differs among them.
    assert_eq!([&result["check"]["low"], &result["check"]["high"]], [1540.0; 2]);
    let conclusion = result["check"]["conclusion"].as_str().unwrap();
    assert!(conclusion.contains("on the search's own 4 inputs, 5 more runs each"), "{conclusion}");

    let result = dir.json("tune p.toml --inputs in --by N --budget 300 -j1 --json -- ./solver 60");
    let widths: Vec<_> = groups(&result).iter().map(|it| &it["best"]["WIDTH"]).collect();
    assert_eq!(widths, [20, 60]);
}

#[test]
fn a_compiled_solver_gets_the_tuned_value_and_not_that_of_set() {
    let dir = project();
    let tune = "tune p.toml --param WIDTH=10..90:step=10 --budget 100 -j1 --json";
    let result = dir.json(&format!("{tune} --set WIDTH=90 -- ./solver 20"));
    assert_eq!((&result["best"]["WIDTH"], &result["check"]["mean"]), (&20.into(), &4900.0.into()));

    // The solver's own WIDTH is 50, so the best argument is 50 too.
    let tune = "tune p.toml --param BEST=30..90:step=10 --where N>=30 --budget 100 -j1 --json";
    dir.run(&format!("{tune} -- ./solver {{BEST}}")).exits(2).says("Add --set BEST=VALUE");
    let result = dir.json(&format!("{tune} --set BEST=80 -- ./solver {{BEST}}"));
    assert_eq!((&result["best"]["BEST"], &result["check"]["mean"]), (&50.into(), &900.0.into()));
}

#[test]
fn a_sweep_names_the_variable_that_had_no_effect() {
    let dir = project();
    let ran = dir.run("run p.toml --seeds 1-4 --sweep WIDTH=20,30 --sweep seed=1,2 -- ./solver 20");
    let ran = ran
        .exits(0)
        .says("changing seed had no effect: it gave the same program and the same outputs");
    assert!(!ran.err.contains("changing WIDTH"), "{ran:?}");
    // The solver crashes without its argument, which shows nothing about the variable.
    let ran = dir.run("run p.toml --seeds 3-4 --sweep WIDTH=20,30 -- ./solver");
    assert!(ran.out.contains("0 accepted") && !ran.err.contains("no effect"), "{ran:?}");
}

#[test]
fn a_range_with_the_single_setting_runs_once_for_both() {
    let dir = project();
    // Four in five inputs want the same MODE, which is then that of the single setting.
    let tune =
        "tune p.toml --param MODE=a\"\\b,other --by N --where N<35 --budget 300 -j1 --out runs/t";
    let result = dir.json(&format!("{tune} --json -- ./solver 80"));
    assert_eq!((groups(&result).len(), &groups(&result)[0]["best"]), (2, &result["best"]));
    let inputs = result["split_check"]["inputs"].as_u64().unwrap() as usize;
    let of_split = dir.read("runs/t/trials.jsonl").matches(r#""arm":"split""#).count();
    assert!((1..inputs / 2).contains(&of_split), "{of_split} of {inputs}");
    let gain = result["split_check"]["mean"].as_f64().unwrap();
    assert!((gain - 600.0 * of_split as f64 / inputs as f64).abs() < 1e-6, "{result:#}");
    assert_eq!(dir.read("runs/t/results.jsonl").lines().count(), inputs);
}
