//! Every view of the same records must say the same.

use proptest::prelude::RngExt;
use serde_json::{Value, json};

use super::invented::row;
use super::simulation::{SCORINGS, World};
use crate::server::Server;
use crate::test_dir::TestDir;

/// Fills `runs` with close rivals of every kind, and returns their names from the oldest.
fn random_folder(seed: usize, dir: &TestDir) -> Vec<String> {
    let mut world = World::new(seed, seed.is_multiple_of(3));
    let scoring = [Value::Null, json!("absolute"), json!("relative"), json!("rank")];
    let mut save = |hour: usize| {
        let (cases, gain) =
            ([12, 40, 40, 60][world.rng.random_range(..4usize)], world.rng.random::<f64>());
        let mut run = world.run(cases, 0.08 * gain).at_hour(hour);
        run.manifest["problem"]["scoring"] = scoring[seed / 2 % 4].clone();
        let mut name = format!("r{hour}");
        match world.rng.random_range(..8u8) {
            _ if seed % 5 < 2 && (2..5).contains(&hour) => {
                run.manifest["settings"] = json!([{ "name": "K", "value": hour.to_string() }]);
                name = format!("sweep/K={hour}");
            }
            0 => run.manifest["purpose"] = json!("scratch"),
            1 => run.manifest["limits"]["time_ms"] = json!(9000),
            2 => run.manifest["extensions"] = json!(2),
            3 => run.results.truncate(cases - 2),
            _ => {}
        }
        run.save(dir, &format!("runs/{name}"));
        name
    };
    (0..5 + seed % 2).map(&mut save).collect()
}

fn verdict(pair: &Value) -> [&Value; 2] {
    [&pair["outcome"], &pair["difference"]]
}

/// Returns the verdict that the swapped pair must have.
fn mirrored(pair: &Value) -> [Value; 2] {
    let mut difference = pair["difference"].clone();
    for (field, source) in [("mean", "mean"), ("low", "high"), ("high", "low")] {
        difference[field] = json!(pair["difference"][source].as_f64().map(|it| -it));
    }
    let outcome = match pair["outcome"].as_str().unwrap() {
        "better" => "worse",
        "worse" => "better",
        other => other,
    };
    [json!(outcome), difference]
}

#[test]
fn a_pair_has_one_verdict_in_every_view_and_its_mirror_when_swapped() {
    let mut outcomes = std::collections::HashSet::new();
    for seed in 0..16 {
        let dir = TestDir::new();
        let names = random_folder(seed, &dir);
        let server = Server::start(&dir, "serve --port 0");
        let named = |run: &Value, baseline: &Value| {
            let [run, baseline] = [run, baseline].map(|name| name.as_str().unwrap());
            dir.json(&format!("report {baseline} {run} --json"))["pairs"][0].take()
        };
        for (later, name) in names.iter().enumerate() {
            for (earlier, other) in names[..later].iter().enumerate() {
                let pair = named(&json!(format!("runs/{name}")), &json!(format!("runs/{other}")));
                let swapped =
                    named(&json!((earlier + 1).to_string()), &json!((later + 1).to_string()));
                assert_eq!(verdict(&swapped), mirrored(&pair).each_ref(), "seed {seed}");
                for (pair, run, baseline) in [(&pair, name, other), (&swapped, other, name)] {
                    let headline =
                        pair["conclusion"].as_str().unwrap().split(" run ").next().unwrap();
                    let address = format!(
                        "run={}&baseline={}",
                        run.replace('=', "%3D"),
                        baseline.replace('=', "%3D")
                    );
                    server
                        .get(&format!("/compare?{address}"))
                        .has(&format!("<strong>{headline} run "));
                }
                outcomes.insert(pair["outcome"].clone());
            }
        }
        let has_sweep = dir.path("runs/sweep").exists();
        for folder in ["runs", "runs/sweep"].into_iter().take(1 + usize::from(has_sweep)) {
            for pair in dir.json(&format!("report {folder} --json"))["pairs"].as_array().unwrap() {
                assert_eq!(
                    verdict(pair),
                    verdict(&named(&pair["run"], &pair["baseline"])),
                    "seed {seed}"
                );
            }
            let places =
                dir.json(&format!("report {folder} --rank --json"))["ranking"]["places"].take();
            for place in &places.as_array().unwrap()[1..] {
                assert_eq!(
                    verdict(place),
                    verdict(&named(&place["name"], &places[0]["name"])),
                    "seed {seed}"
                );
            }
        }
    }
    assert_eq!(outcomes.len(), 3, "the folders should give better, worse and unclear");
}

#[test]
fn a_filter_in_the_app_gives_the_verdict_of_where() {
    let (dir, mut world) = (TestDir::new(), World::new(1, false));
    // The runs are equal, so which one is the best depends on the inputs.
    for hour in 0..6 {
        world.run(40, 0.0).at_hour(hour).save(&dir, &format!("runs/r{hour}"));
    }
    let server = Server::start(&dir, "serve --port 0");
    for (run, last) in (1..6).flat_map(|run| [10, 20].map(|last| (run, last))) {
        let page = server.get(&format!("/compare?run=r{run}&baseline=r0&filter=case%3C%3D{last}"));
        let interval = page.body.split("95% interval ").nth(1).unwrap().split('<').next().unwrap();
        let text = dir.output(&format!("report runs/r0 runs/r{run} --where case<={last}"));
        assert!(text.contains(interval), "{interval} is not in {text}");
    }
}

#[test]
fn the_best_the_ranking_and_the_verdicts_follow_the_same_values() {
    for seed in 0..24 {
        let (dir, mut world) = (TestDir::new(), World::new(seed, seed % 3 == 0));
        for (hour, name) in ["a", "b", "c", "d"].into_iter().enumerate() {
            let gain = 0.2 * world.rng.random::<f64>();
            world.run(40, gain).at_hour(hour).save(&dir, &format!("runs/{name}"));
        }
        let flags = SCORINGS[seed / 2 % 4];
        let history = dir.json(&format!("report --json{flags}"));
        let runs = history["runs"].as_array().unwrap();
        let value = |name: &Value| {
            runs.iter().find(|run| run["name"] == *name).unwrap()["value"].as_f64().unwrap()
        };
        let ranking = dir.json(&format!("report --rank --json{flags}"));
        let places = ranking["ranking"]["places"].as_array().unwrap();
        assert_eq!(places[0]["name"], history["best"]);
        assert!(
            places.is_sorted_by(|a, b| value(&a["name"]) >= value(&b["name"]) - 1e-9),
            "seed {seed}"
        );
        assert!(places.iter().all(|place| place["outcome"] != "better"));
        let named = dir.json(&format!("report runs/d runs/a runs/b runs/c --json{flags}"));
        for pair in
            [&history, &named].into_iter().flat_map(|report| report["pairs"].as_array().unwrap())
        {
            let lead = value(&pair["run"]) - value(&pair["baseline"]);
            let (low, high) = (
                pair["difference"]["low"].as_f64().unwrap(),
                pair["difference"]["high"].as_f64().unwrap(),
            );
            let conclusion = pair["conclusion"].as_str().unwrap();
            match pair["outcome"].as_str().unwrap() {
                "better" => {
                    assert!(lead > 0.0 && low > 0.0 && conclusion.starts_with("Better"))
                }
                "worse" => {
                    assert!(lead < 0.0 && high < 0.0 && conclusion.starts_with("Worse"))
                }
                _ => assert!((low <= 0.0 && high >= 0.0) || conclusion.contains("`scoring`")),
            }
        }
        assert!(
            named["runs"]
                .as_array()
                .unwrap()
                .iter()
                .all(|run| (run["value"].as_f64().unwrap() - value(&run["name"])).abs() < 1e-9)
        );
        let text = dir.output(&format!("report{flags}"));
        assert!(row(&text, history["best"].as_str().unwrap()).contains(&"best"), "{text}");
    }
}
