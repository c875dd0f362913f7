//! The app's server, through its routes. `viewer/test/app.test.js` has what needs a browser.

use serde_json::json;

use crate::server::{Server, record_run};
use crate::test_dir::{TestDir, wait_until};

const BOARD: &str = "3\nX..\n...\nX..\n";

fn served(runs: &[(&str, &[u64])]) -> (TestDir, Server) {
    let dir = TestDir::new();
    for (name, costs) in runs {
        record_run(&dir, name, costs);
    }
    let server = Server::start(&dir, "serve --port 0");
    (dir, server)
}

/// A run of a script on `BOARD`.
#[cfg(unix)]
fn run_script(dir: &TestDir, name: &str, script: &str) {
    dir.write("boards/one.txt", BOARD).write(&format!("{name}.sh"), script);
    dir.output(&format!("run black-white --inputs boards --out runs/{name} -- sh {name}.sh"));
}

#[test]
fn a_wrong_folder_or_a_taken_port_is_named() {
    let (dir, server) = served(&[]);
    server.get("/").is(200).has("No runs yet");
    assert!(!dir.path("runs").exists());
    Server::start(&dir, "serve runs --port 0").get("/").is(200).has("No runs yet");
    dir.run("serve nowhere --port 0").exits(2).says("nowhere");
    dir.run(&format!("serve --port {}", server.port)).exits(2).says("is in use");
}

#[test]
fn every_view_has_an_address() {
    let (_dir, server) = served(&[("a", &[8; 8]), ("sweep/T=1 #", &[4, 5, 4, 3, 4, 5, 4, 3])]);
    let run = "sweep%2FT%3D1%20%23";
    server.get("/").is(200).has(&format!("href=\"/runs/{run}\"")).has("href=\"/runs/a\"");
    server.get(&format!("/runs/{run}")).is(200).has(&format!("/runs/{run}/cases/0004"));
    server.get(&format!("/runs/{run}/cases/0004")).is(200).has("accepted");
    server.get(&format!("/compare?run={run}&baseline=a")).is(200).has("<strong>Better +");
    server.get(&format!("/compare?run=a&baseline={run}")).is(200).has("<strong>Worse -");
    let puzzles = server.get("/puzzles").is(200).has("Be Wary of Roses");
    assert_eq!(puzzles.body.matches("class=\"cover\"").count(), 3);
    for missing in ["/x", "/runs/b", "/runs/a/cases/0009", "/runs/a/cases/x", "/puzzles/go"] {
        server.get(missing).is(404).has("Back to the runs");
    }
    server.get("/compare?run=a").is(400).has("baseline");
}

#[cfg(unix)]
#[test]
fn the_latest_sweep_is_ranked() {
    let (dir, server) = served(&[]);
    dir.write("solver.sh", "[ $MODE = solve ] && $GRIDWRIGHT solve roses");
    dir.output("run roses --seeds 1-2 --time 1m --sweep MODE=fail,solve -- sh solver.sh");
    server.get("/").is(200).has("The latest sweep. </strong>MODE=solve");
}

#[test]
fn one_run_can_be_served_alone() {
    let dir = TestDir::new();
    record_run(&dir, "only", &[8]);
    Server::start(&dir, "serve runs/only/ --port 0").get("/runs/only").is(200).has("0001");
}

#[test]
fn a_page_is_sent_again_only_when_the_records_change() {
    let (dir, server) = served(&[("a", &[8])]);
    let page = server.get("/runs/a").has("1 of 8 cases done");
    let version = page.body.split("data-version=\"").nth(1).unwrap().split('"').next().unwrap();
    let condition = format!("If-None-Match: \"{version}\"\r\n");
    server.send("GET /runs/a", &condition, "").is(304);
    record_run(&dir, "a", &[8, 7]);
    server.send("GET /runs/a", &condition, "").is(200).has("2 of 8 cases done");
}

#[test]
#[cfg(unix)]
fn an_edit_of_the_problem_file_reaches_the_pages() {
    let dir = TestDir::new();
    let problem = "objective = 'max'\ngenerate = ['echo', '{seed}']\nscore = ['cat', '{output}']\n";
    dir.write("p.toml", problem)
        .run("run p.toml --seeds 1-2 --out runs/a -- echo Score=1")
        .exits(0);
    let server = Server::start(&dir, "serve runs --port 0");
    server.get("/runs/a").has(">p1<");
    dir.write("p.toml", format!("{problem}parameters = ['cities']\n"));
    server.get("/runs/a").has(">cities<");
}

#[test]
fn a_damaged_record_is_named_and_hides_no_other() {
    let (dir, server) = served(&[("sound", &[8]), ("torn", &[8]), ("blank", &[8])]);
    dir.write("runs/torn/results.jsonl", "oops\n").write("runs/blank/run.json", "");
    let history = server.get("/").is(200).has("href=\"/runs/sound\"").has("2 damaged runs");
    history.has("line 1 is damaged").has("blank");
    server.get("/runs/torn").is(422).has("line 1 is damaged");
    server.get("/runs/sound").is(200);
}

#[test]
fn only_the_printed_token_opens_the_app() {
    let (dir, server) = served(&[("private", &[8])]);
    let Server { port, token, .. } = &server;
    let send = |line: &str, headers: &str| {
        server.send_raw(&format!("{line} HTTP/1.0\r\nHost: 127.0.0.1:{port}\r\n{headers}\r\n"))
    };
    let other = Server::start(&dir, "serve runs --port 0");
    let wrong = [String::new(), format!("Cookie: gridwright-{port}={}\r\n", other.token)];
    for headers in &wrong {
        for line in ["GET /", "GET /?token=", "GET /x", "GET /runs/private/cases/0001/output"] {
            send(line, headers).is(403).has("gridwright serve printed").lacks("runs/private");
        }
        let refusal = send("POST /puzzles/roses/solve", headers).is(403).json();
        assert!(refusal["message"].as_str().unwrap().contains("token"));
    }
    send(&format!("GET /runs/private?sort=a%20b&token={token}"), "")
        .is(307)
        .has_header("location: /runs/private?sort=a%20b\r\n")
        .has_header(&format!("gridwright-{port}={token}; Path=/; HttpOnly; SameSite=Lax"));
    let cookies = format!("Cookie: other=é; gridwright-{port}={token}\r\n");
    send("GET /runs/private", &cookies).is(200).lacks(token);
}

#[test]
fn other_sites_are_refused() {
    let (_dir, server) = served(&[("a", &[8])]);
    let port = server.port;
    let with_host =
        |host: &str| server.send_raw(&format!("GET / HTTP/1.0\r\n{host}{}\r\n", server.cookie()));
    with_host(&format!("Host: localhost:{port}\r\n")).is(200);
    with_host(&format!("Host: site.test:{port}\r\n")).is(403).lacks("Black");
    with_host("").is(403);
    for origin in ["http://site.test", "null", "http://127.0.0.1:1", "http://127.0.0.1"] {
        for line in ["GET /runs/a", "GET /nowhere", "POST /puzzles/roses/solve"] {
            server.send(line, &format!("Origin: {origin}\r\n"), "").is(403);
        }
    }
    server.send("GET /", &format!("Origin: http://127.0.0.1:{port}\r\n"), "").is(200);
    let from_elsewhere = |kind| format!("Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: {kind}\r\n");
    server.send("GET /", &from_elsewhere("image"), "").is(403);
    server
        .send("GET /", &from_elsewhere("document"), "")
        .is(200)
        .has_header("frame-ancestors 'none'");
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_records_is_served() {
    let (dir, server) = served(&[("a", &[8, 8])]);
    dir.write("private.in", "private text").write("runs/a/cases/0001.out", "the output");
    dir.write("runs/a/notes.txt", "private text");
    std::os::unix::fs::symlink(dir.path("private.in"), dir.path("runs/a/cases/0001.in")).unwrap();
    server.get("/runs/a/cases/0001/output").is(200).has("the output").has_header("text/plain");
    server.get("/runs/a/cases/0001").is(200).has("leads out of").lacks("private text");
    for address in [
        "/runs/a/cases/0001/input",
        "/runs/a/cases/..%2F..%2F..%2Fprivate/input",
        "/runs/a/cases/0001/..%2Fnotes.txt",
        "/runs/..%2Fruns%2Fa",
        "/runs/a/notes.txt",
        "/assets/../private.in",
        "/private.in",
    ] {
        server.get(address).is(404).lacks("private text");
    }
    server.post("/runs/a/cases/0001/replay", &json!({})).is(404).lacks("private text");
}

#[test]
fn an_unclear_comparison_is_headed_by_its_failures() {
    let (_dir, server) = served(&[("a", &[8, 8, 8]), ("b", &[8, 0, 8]), ("c", &[7, 9, 8])]);
    server.get("/compare?run=b&baseline=a").has("new failure, unclear");
    server.get("/compare?run=a&baseline=b").has("It passes 1 input that run 2 fails.");
    server.get("/compare?run=c&baseline=a").has("<strong>Unclear ");
}

#[test]
fn an_address_typed_by_hand_leads_somewhere() {
    let (_dir, server) = served(&[("a", &[8])]);
    server.get("/runs").is(303).has_header("location: /");
    server.get("/runs/a/").is(200).has("1 of 1");
    server.get("/compare?run=a").is(400).has("needs two runs");
}

#[test]
fn users_text_stays_text() {
    let (dir, server) = served(&[("a", &[0, 8])]);
    dir.write("runs/a/cases/0001.err", "</pre><img>");
    server.get("/runs/a").has("&lt;/script&gt;&lt;img&gt;").lacks("<img").lacks("\u{1b}");
    server.get("/runs/a/cases/0001").has("&lt;/pre&gt;").has("0001.out is missing").lacks("<img");
    server.get("/runs/%3Cimg%3E").is(404).lacks("<img");
    server.get("/puzzles/roses?seed=%22%3E%3Cimg%3E").has("whole number").lacks("<img");
}

#[cfg(unix)]
#[test]
fn a_case_shows_its_recorded_verdict_and_runs_nothing() {
    let (dir, server) = served(&[]);
    run_script(
        &dir,
        "crash",
        "echo >> $GRIDWRIGHT_TEST/started; $GRIDWRIGHT solve black-white; echo why >&2; exit 3",
    );
    server.get("/runs/crash/cases/one").is(200).has("exit code 3").has("why");
    let replay = "/runs/crash/cases/one/replay";
    server.post(replay, &json!({})).is(200).has("Crashed").has("exit code 3");
    assert_eq!(dir.read("started"), "\n");

    dir.write("runs/crash/cases/one.in", "2\nX.\n..\n");
    server.post(replay, &json!({})).is(422).has("changed since the run");
    std::fs::remove_file(dir.path("runs/crash/cases/one.out")).unwrap();
    server.post(replay, &json!({})).is(404).has("one.out is missing");
}

#[test]
fn a_scorers_page_is_sandboxed_however_it_is_opened() {
    let (dir, server) = served(&[("a", &[8])]);
    let problem =
        r#""problem": {"title": "Tour", "objective": "min", "file": "/tour.toml"}, "format""#;
    dir.write("runs/a/run.json", dir.read("runs/a/run.json").replace("\"format\"", problem));
    let results = dir.read("runs/a/results.jsonl").replace('{', "{\"picture\":\"html\",");
    dir.write("runs/a/results.jsonl", results).write("runs/a/cases/0001.html", "<h1>tour");
    server.get("/runs/a/cases/0001").has("sandbox=\"allow-scripts\"").lacks("<h1>tour");
    let picture = server.get("/runs/a/cases/0001/picture").is(200).has("<h1>tour");
    picture.has_header("text/html").has_header("sandbox allow-scripts; default-src 'none'");
}

#[test]
fn a_seed_gives_the_input_that_gen_does() {
    let (dir, server) = served(&[]);
    let input = dir.output("gen roses --seed 5 --size 7 --cases 2 --style maze");
    server.get("/puzzles/roses?seed=5&size=7&cases=2&style=maze").has(&format!(">{input}<"));
    server.get("/puzzles/black-white?size=513").has("limit of 512");
    server.get("/puzzles/roses?cases=101").has("1 to 100 gardens");
    server.get("/puzzles/roses?style=neat").has("the styles are");
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let (_dir, server) = served(&[]);
    for route in ["replay", "solve"] {
        let question = json!({"input": "3\nX..\n.?.\nX..", "seconds": 1});
        let refusal =
            server.post(&format!("/puzzles/black-white/{route}"), &question).is(422).json();
        assert_eq!([&refusal["line"], &refusal["column"]], [3, 2]);
    }
    server.post("/puzzles/roses/replay", &json!({"answer": 1})).is(422).has("message");
}

#[test]
fn requests_past_a_limit_are_told_it() {
    let (_dir, server) = served(&[]);
    for seconds in [-1.0, 0.0, 61.0, 1e300] {
        let question = json!({"input": BOARD, "seconds": seconds});
        server.post("/puzzles/black-white/solve", &question).is(422).has("at most 60 s");
    }
    let padding = (16 << 20) + 1 - json!({"input": ""}).to_string().len();
    let long = json!({"input": " ".repeat(padding)});
    server.post("/puzzles/roses/replay", &long).is(413).has("limit of 16 MB");
}

#[test]
fn the_solver_streams_answers_that_check_accepts() {
    let (dir, server) = served(&[]);
    for puzzle in ["black-white", "roses", "centipedes"] {
        let input = dir.output(&format!("gen {puzzle} --seed 1"));
        let seconds = if puzzle == "black-white" { 0.3 } else { 60.0 };
        let question = json!({"input": input, "seconds": seconds});
        let reply = server.post(&format!("/puzzles/{puzzle}/solve"), &question).is(200);
        let lines: Vec<serde_json::Value> =
            reply.body.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let better = lines.iter().filter_map(|line| line["better"]["answer"].as_str());
        let last = lines.last().unwrap()["end"]["answer"].as_str().unwrap();
        assert_eq!(better.clone().next().is_some(), puzzle == "black-white");
        for answer in better.chain([last]) {
            dir.write("input", &input).write("answer", answer);
            dir.run(&format!("check {puzzle} input answer")).exits(0);
        }
    }
}

#[test]
fn a_search_holds_up_no_other_request_and_ends_with_its_connection() {
    let (dir, server) = served(&[("a", &[8])]);
    let long = json!({"input": dir.output("gen black-white --seed 2"), "seconds": 60});
    let short = json!({"input": BOARD, "seconds": 1});
    let address = "/puzzles/black-white/solve";
    let searches = [server.begin_post(address, &long), server.begin_post(address, &long)];
    let _silent = server.connect();
    server.get("/runs/a").is(200);
    server.post(address, &short).is(429).has("2 searches are running");
    drop(searches);
    // Left alone, they would keep their places for more tries than these, of a second each.
    let mut tries = 0..40;
    wait_until(|| {
        tries.next().expect("the searches went on");
        server.post(address, &short).status == 200
    });
}
