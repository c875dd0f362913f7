//! Records written by hand, of a problem whose file and tools do not exist.

use serde_json::{Value, json};

use crate::test_dir::TestDir;

/// In a list of scores, a wrong answer.
pub const FAILED: f64 = f64::NAN;

pub struct Run {
    pub manifest: Value,
    pub results: Vec<Value>,
}

impl Run {
    /// On seeds from 1. Each case has the variable `N`, which is its seed.
    pub fn new(objective: &str, scores: &[f64]) -> Self {
        let manifest = json!({
            "format": 1,
            "puzzle": "tour",
            "problem": { "title": "tour", "objective": objective, "file": "/gone/tour.toml" },
            "command": ["./solver"],
            "threads": 1,
            "solver_sha1": "",
            "cases": { "generated": { "seeds": format!("1-{}", scores.len()), "recipe": {} } },
            "limits": { "time_ms": 2000, "memory_bytes": 1 << 30, "output_bytes": 1 << 20 },
            "shards": 1,
        });
        let results = scores.iter().zip(1..).map(|(&score, seed): (_, u64)| {
            json!({
                "index": seed - 1,
                "case": format!("{seed:04}"),
                "size": 0,
                "input_sha1": format!("{seed:040}"),
                "verdict": if score.is_nan() { "wrong" } else { "accepted" },
                "detail": if score.is_nan() { "a city is left out" } else { "" },
                "score": if score.is_nan() { 0.0 } else { score },
                "wall_ms": 10.0,
                "cpu_ms": 10.0,
                "peak_bytes": 1 << 20,
                "variables": { "N": seed },
            })
        });
        Self { manifest, results: results.collect() }
    }

    pub fn with(mut self, field: &str, value: Value) -> Self {
        self.manifest[field] = value;
        self
    }

    pub fn at_hour(self, hour: usize) -> Self {
        self.with("started", json!(format!("2025-01-01T{hour:02}:00:00Z")))
    }

    pub fn save(&self, dir: &TestDir, folder: &str) {
        let lines: String = self.results.iter().map(|result| format!("{result}\n")).collect();
        dir.write(&format!("{folder}/run.json"), self.manifest.to_string());
        dir.write(&format!("{folder}/results.jsonl"), lines);
    }
}

/// One field of each member of a list.
pub fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|member| member[field].clone()).collect()
}

pub fn first_line(dir: &TestDir, arguments: &str) -> String {
    dir.output(arguments).lines().next().unwrap().to_owned()
}

/// The line of the first verdict, with single spaces.
pub fn verdict_line(dir: &TestDir, arguments: &str) -> String {
    let text = dir.output(arguments);
    let line = text.lines().find(|line| line.starts_with("  ")).unwrap();
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The words of a run's row in a table, after its number and name.
pub fn row<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    let mut rows = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    rows.find(|words| words.get(1) == Some(&name) && words[0].parse::<u64>().is_ok())
        .expect(text)
        .split_off(2)
}
