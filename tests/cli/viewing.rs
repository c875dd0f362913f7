use crate::test_dir::TestDir;

fn with_inputs() -> TestDir {
    let dir = TestDir::new();
    dir.write("black-white", "3\nXX.\n...\n.X.\n")
        .write("roses", "3\n.R.\nRPR\n.R.\n1\nP\n")
        .write("centipedes", "2\nR 2 1 0\nL 1 3 0\n");
    dir
}

/// The data in the page that a command makes.
fn page_data(dir: &TestDir, view: &str) -> serde_json::Value {
    dir.output(&format!("{view} -o page.html"));
    let page = dir.read("page.html");
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

fn tones(page: &serde_json::Value) -> Vec<&str> {
    let cases = page["cases"].as_array().unwrap();
    cases.iter().map(|case| case["verdict"]["tone"].as_str().unwrap()).collect()
}

#[test]
fn piped_frames_are_plain_text() {
    let dir = with_inputs();
    let frames = dir.output("view centipedes centipedes --size 4");
    assert!(
        frames.starts_with(
            "Turn 0 of 3: the start\n0 sites, 0 fell off\n   0 0 0 0\n   0 1 2 3\n03 . . . .\n"
        ),
        "{frames}"
    );
    let bottom_rows: Vec<&str> = frames.lines().filter(|line| line.starts_with("00 ")).collect();
    assert_eq!(bottom_rows, ["00 0 0 . 1", "00 . 0 0 1", "00 . 0 X .", "00 . . X ."]);
    dir.run("view roses roses --step 1").prints("up: 1 worst").prints(". * .");
    dir.run("view roses roses --case 2").prints("At most 0");
}

#[test]
fn wrong_answers_show_where_they_fail() {
    let dir = with_inputs();
    dir.feed("view black-white black-white - --step 1", "1\n2 -1\n")
        .exits(0)
        .prints("Lost: 2 groups")
        .prints(". . x");
    dir.feed("view black-white black-white -", "2\n2 -1\n7 7\n")
        .exits(0)
        .prints("Malformed on line 3");
    dir.feed(
        "view roses roses - --case 2",
        "At most 1 rose(s) trampled.\nAt most 5 rose(s) trampled.",
    )
    .prints("the answer says 5");
    let wrong = dir.output("solve centipedes centipedes --size 4").replace(". X", "X .");
    dir.feed("view centipedes centipedes - --size 4", &wrong).prints("00 . ? ! .");
}

#[test]
fn an_unreadable_answer_fails_in_the_first_line_and_is_not_replaced_by_ours() {
    let dir = with_inputs();
    for puzzle in ["black-white", "roses", "centipedes"] {
        for answer in ["", "Segmentation fault\n"] {
            dir.write("answer", answer);
            let checked = dir.run(&format!("check {puzzle} {puzzle} answer")).exits(1);
            let verdict = checked.out.lines().next().unwrap();
            let view = format!("view {puzzle} {puzzle} answer");
            let text = dir.run(&view).exits(0).says("--> answer:").out;
            assert!(text.starts_with(verdict), "{text}");
            assert!(!text.contains("Won") && !text.contains("\nAt most"), "{text}");
            assert_eq!(text.contains("Gridwright's own"), puzzle != "black-white", "{text}");

            dir.output(&format!("{view} --step 0 -o a.svg"));
            assert!(dir.read("a.svg").contains(">Malformed answer: "));
            let page = page_data(&dir, &view);
            assert_eq!(page["cases"][0]["verdict"]["title"], "Malformed answer");
            assert!(tones(&page).iter().all(|&tone| tone == "bad"));
        }
    }
}

#[test]
fn the_first_case_that_fails_is_shown_however_late_it_comes() {
    let dir = TestDir::new();
    let answer = |case| format!("At most {} rose(s) trampled.\n", u8::from(case % 700 == 0));
    dir.write("gardens", "1\nP\n".repeat(1500));
    dir.write("answer", (1..=1500).map(answer).collect::<String>());
    let view = "view roses gardens answer";
    dir.run(view)
        .prints("Wrong answer: case 700: expected 0, given 1")
        .says("showing case 700, the first that fails");
    assert!(!dir.output(&format!("{view} --case 701")).contains("Wrong"));

    let page = page_data(&dir, view);
    assert_eq!(page["openAt"], 700);
    assert_eq!(tones(&page), [vec!["good"; 500], vec!["bad"; 2]].concat());
    assert_eq!(page["cases"][501]["number"], 1400);
    assert!(page["selection"].as_str().unwrap().contains("first 500 gardens, and 2 of the 2 "));
}

#[test]
fn cases_after_an_unreadable_one_count_as_not_answered() {
    let dir = TestDir::new();
    let right = "At most 0 rose(s) trampled.\n";
    dir.write("gardens", "1\nP\n".repeat(3)).write("answer", format!("{right}oops\n{right}"));
    let page = page_data(&dir, "view roses gardens answer");
    assert_eq!(tones(&page), ["good", "bad", "bad"]);
    assert_eq!(page["openAt"], 2);
    dir.run("view roses gardens answer --case 3")
        .prints("Not answered: the answer cannot be read from case 2 on")
        .says("answer:2:1");

    dir.write("answer", right.repeat(4));
    dir.run("view roses gardens answer").prints("Malformed answer: line 4");
}

#[test]
fn the_output_never_replaces_an_input() {
    let dir = with_inputs();
    dir.write("garden.svg", "1\nP\n").write("answer.html", "At most 0 rose(s) trampled.\n");
    dir.run("view roses garden.svg -o garden.svg").exits(2);
    dir.run("view roses garden.svg answer.html -o ./answer.html").exits(2);
    assert_eq!(dir.read("garden.svg"), "1\nP\n");
    assert!(dir.read("answer.html").starts_with("At most"));
}

#[test]
fn long_text_is_sampled_and_keeps_both_ends() {
    let dir = TestDir::new();
    dir.write("set", "1\nR 1 0 0\n");
    let ran = dir.run("view centipedes set --size 1000").exits(0).says(" of 1001 frames");
    assert!(ran.out.len() < 20_000_000);
    assert!(ran.out.starts_with("Turn 0 of 1000") && ran.out.contains("\nTurn 1000 of 1000"));
}

#[test]
fn every_puzzle_makes_pictures_that_decode_and_follow_the_step() {
    let dir = with_inputs();
    for puzzle in ["black-white", "roses", "centipedes"] {
        // A search that is paced by the clock would give each picture an answer of its own.
        dir.output(&format!("solve {puzzle} {puzzle} --time 200ms -o answer"));
        let draw = |flags: &str, file: &str| {
            dir.output(&format!("view {puzzle} {puzzle} answer -o {file}{flags}"));
            std::fs::read(dir.path(file)).unwrap()
        };
        assert!(
            draw("", "a.svg").starts_with(b"<svg")
                && draw("", "a.svg") != draw(" --step 0", "a.svg")
        );

        // The default picture of Centipedes adds the start to the last step.
        let last_step = match puzzle {
            "centipedes" => {
                let svg = String::from_utf8(draw("", "a.svg")).unwrap();
                let turns = svg.split_once("the sites after ").unwrap().1;
                format!(" --step {}", turns.split(' ').next().unwrap())
            }
            _ => String::new(),
        };
        let last = std::io::Cursor::new(draw(&last_step, "a.png"));
        let mut reader = png::Decoder::new(last).read_info().unwrap();
        let mut still = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut still).unwrap();

        // Laid over each other, the frames of the animation must give the last picture.
        let mut canvas = vec![0; still.len()];
        let mut frames = 0;
        for frame in
            gif::Decoder::new(&draw("", "a.gif")[..]).unwrap().into_iter().map(Result::unwrap)
        {
            canvas
                .iter_mut()
                .zip(frame.buffer.iter())
                .filter(|(_, new)| Some(**new) != frame.transparent)
                .for_each(|(old, new)| *old = *new);
            frames += 1;
        }
        assert!(frames > 1 && canvas == still, "{puzzle}");
    }
}

#[test]
fn what_cannot_be_shown_is_refused() {
    let dir = with_inputs();
    dir.run("view roses roses -o a.jpg").exits(2).says("must end in");
    dir.run("view roses roses --step 9").exits(2).says("from 0 to 2");
    dir.run("view roses roses --case 3").exits(2).says("has 2 gardens");
}

#[test]
fn a_page_with_ten_thousand_shifts_is_small() {
    let dir = TestDir::new();
    let shifts: String = (0..10_000).map(|index| format!("100 {}\n", index % 100)).collect();
    dir.write("board", dir.output("gen black-white --seed 1 --size 100")).write("answer", shifts);
    dir.output("view black-white board answer -o page.html");
    assert!((30_000..500_000).contains(&dir.read("page.html").len()));
}
