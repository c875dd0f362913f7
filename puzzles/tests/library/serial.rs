use std::fmt::Debug;

use gridwright::Options;
use gridwright::black_white::{self, Board, Solution};
use gridwright::centipedes::{self, Outcome, Set, Simulation};
use gridwright::roses::{self, Garden, Route};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[track_caller]
fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) -> Value {
    let text = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&text).unwrap(), value);
    serde_json::from_str(&text).unwrap()
}

/// Each change, a JSON pointer and its new value, must be refused with its cause.
#[track_caller]
fn refuses<T: DeserializeOwned + Debug>(valid: Value, changes: &[(&str, Value, &str)]) {
    serde_json::from_value::<T>(valid.clone()).unwrap();
    for (pointer, value, cause) in changes {
        let mut changed = valid.clone();
        *changed.pointer_mut(pointer).unwrap() = value.clone();
        let error = serde_json::from_value::<T>(changed).unwrap_err().to_string();
        assert!(error.contains(cause), "{pointer} = {value}: {error}");
    }
}

#[test]
fn generated_cases_and_their_answers_come_back_equal() {
    let board = black_white::generate(1);
    round_trip(&board);
    round_trip(&black_white::solve(&board, &Options::new().iterations(100)));
    for garden in roses::generate(1).take(50) {
        round_trip(&garden);
        round_trip(&roses::solve(&garden, &Options::new()).unwrap());
    }
    for set in centipedes::generate(1).take(50) {
        round_trip(&set);
        let mut simulation = Simulation::new(&set);
        round_trip(&simulation.outcome());
        while simulation.step().is_some() {
            round_trip(&simulation.outcome());
        }
    }
}

#[test]
fn a_board_and_a_solution_keep_their_form_and_their_invariants() {
    let form = json!({ "rows": ["X.", ".X"] });
    assert_eq!(round_trip(&"X.\n.X".parse::<Board>().unwrap()), form);
    refuses::<Board>(
        form,
        &[
            ("/rows", json!([]), "positive"),
            ("/rows", json!(vec!["."; 513]), "512"),
            ("/rows/0", json!("X"), "square"),
            ("/rows/0", json!("X.."), "square"),
            ("/rows/1", json!("é"), "square"),
        ],
    );

    let form =
        json!({ "side": 2, "shifts": [{ "direction": "right", "line": 0 }], "lower_bound": 1 });
    let solution: Solution = serde_json::from_value(form.clone()).unwrap();
    assert_eq!(solution.to_string(), "1\n0 -1\n");
    assert_eq!(round_trip(&solution), form);
    refuses::<Solution>(
        form,
        &[
            ("/side", json!(0), "from 1 to 512"),
            ("/side", json!(u32::MAX), "from 1 to 512"),
            ("/shifts/0/line", json!(2), "off the board"),
            ("/lower_bound", json!(2), "lower bound"),
        ],
    );
}

#[test]
fn a_garden_and_a_route_keep_their_form_and_their_invariants() {
    let form = json!({ "rows": ["R.R", "RPR", "RRR"] });
    assert_eq!(round_trip(&"R.R\nRPR\nRRR".parse::<Garden>().unwrap()), form);
    refuses::<Garden>(
        form,
        &[
            ("/rows", json!(["..", ".."]), "odd"),
            ("/rows/1", json!("RRR"), "centre"),
            ("/rows/0", json!("P.R"), "centre"),
        ],
    );

    let form = json!({ "steps": ["up", "left", "down", "down", "right", "down"], "by_facing": [0, 1, 5, 1] });
    let route: Route = serde_json::from_value(form.clone()).unwrap();
    assert_eq!(route.letters(), "ULDDRD");
    assert_eq!(round_trip(&route), form);
    refuses::<Route>(
        form,
        &[
            ("/steps", json!([]), "leave a garden"),
            ("/steps", json!(["up", "up", "left"]), "leave a garden"),
            ("/steps", json!(vec!["up"; 502]), "leave a garden"),
            ("/by_facing/2", json!(6), "more roses"),
        ],
    );
}

#[test]
fn a_set_and_an_outcome_keep_their_form_and_their_invariants() {
    let set: Set = "2\nR 3 5 5\nL 2 9 5".parse().unwrap();
    let form = json!({ "size": 30, "centipedes": [
        { "direction": "right", "length": 3, "x": 5, "y": 5 },
        { "direction": "left", "length": 2, "x": 9, "y": 5 },
    ] });
    assert_eq!(round_trip(&set), form);
    refuses::<Set>(
        form,
        &[
            ("/size", json!(1001), "1,000"),
            ("/centipedes", json!([]), "positive"),
            ("/centipedes/0/length", json!(u64::MAX), "off the board"),
            ("/centipedes/1/x", json!(4), "overlaps"),
        ],
    );

    let site = json!({ "x": 7, "y": 5, "segments": 5, "round": 2, "centipedes": [0, 1] });
    let earlier = json!({ "x": 1, "y": 5, "segments": 2, "round": 1, "centipedes": [2, 3] });
    let form = json!({ "size": 30, "sites": [site], "fell_off": 0, "rounds": 4 });
    assert_eq!(round_trip(&centipedes::solve(&set)), form);
    refuses::<Outcome>(
        form,
        &[
            ("/size", json!(0), "from 1 to 1,000"),
            ("/sites/0/y", json!(30), "off the board"),
            ("/sites", json!([site, site]), "one cell"),
            ("/sites", json!([site, earlier]), "order"),
            ("/rounds", json!(1), "outside the rounds"),
            ("/sites/0/centipedes", json!([0]), "two or more"),
            ("/sites/0/centipedes", json!([0, 1, 0]), "each once"),
            ("/fell_off", json!(u64::MAX), "more segments than cells"),
        ],
    );
}
