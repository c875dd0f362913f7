use crate::sandbox::Sandbox;

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("black-white", "3\nXX.\n...\n.X.\n")
        .write("roses", "3\n.R.\nRPR\n.R.\n1\nP\n")
        .write("centipedes", "2\nR 2 1 0\nL 1 3 0\n");
    sandbox
}

#[test]
fn piped_frames_are_plain_text() {
    let sandbox = with_inputs();
    let frames = sandbox.output("view centipedes centipedes --size 4");
    assert!(
        frames.starts_with(
            "Turn 0 of 3: the start\n0 sites, 0 fell off\n   0 0 0 0\n   0 1 2 3\n03 . . . .\n"
        ),
        "{frames}"
    );
    let bottom_rows: Vec<&str> = frames.lines().filter(|line| line.starts_with("00 ")).collect();
    assert_eq!(bottom_rows, ["00 0 0 . 1", "00 . 0 0 1", "00 . 0 X .", "00 . . X ."]);
    sandbox.run("view roses roses --step 1").prints("up: 1 worst").prints(". * .");
    sandbox.run("view roses roses --case 2").prints("At most 0");
}

#[test]
fn wrong_answers_show_where_they_fail() {
    let sandbox = with_inputs();
    sandbox
        .feed("view black-white black-white - --step 1", "1\n2 -1\n")
        .exits(0)
        .prints("Lost: 2 groups")
        .prints(". . x");
    sandbox
        .feed("view black-white black-white -", "2\n2 -1\n7 7\n")
        .exits(0)
        .prints("Malformed on line 3");
    sandbox
        .feed(
            "view roses roses - --case 2",
            "At most 1 rose(s) trampled.\nAt most 5 rose(s) trampled.",
        )
        .prints("the answer says 5");
    let wrong = sandbox.output("solve centipedes centipedes --size 4").replace(". X", "X .");
    sandbox.feed("view centipedes centipedes - --size 4", &wrong).prints("00 . ? ! .");
}

#[test]
fn every_puzzle_makes_pictures_that_decode_and_follow_the_step() {
    let sandbox = with_inputs();
    for puzzle in ["black-white", "roses", "centipedes"] {
        let draw = |flags: &str, file: &str| {
            sandbox.output(&format!("view {puzzle} {puzzle} -o {file}{flags}"));
            std::fs::read(sandbox.path(file)).unwrap()
        };
        assert!(
            draw("", "a.svg").starts_with(b"<svg")
                && draw("", "a.svg") != draw(" --step 0", "a.svg")
        );

        let mut reader =
            png::Decoder::new(std::io::Cursor::new(draw("", "a.png"))).read_info().unwrap();
        let mut still = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut still).unwrap();

        // Laid over each other, the frames of the animation must give the last picture.
        let (mut canvas, mut frames) = (vec![0; still.len()], 0);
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
    let sandbox = with_inputs();
    sandbox.run("view roses roses -o a.jpg").exits(2).says("must end in");
    sandbox.run("view roses roses --step 9").exits(2).says("from 0 to 2");
    sandbox.run("view roses roses --case 3").exits(2).says("has 2 gardens");
}

#[test]
fn a_page_with_ten_thousand_shifts_is_small() {
    let sandbox = Sandbox::new();
    let shifts: String = (0..10_000).map(|index| format!("100 {}\n", index % 100)).collect();
    sandbox
        .write("board", sandbox.output("gen black-white --seed 1 --size 100"))
        .write("answer", shifts);
    sandbox.output("view black-white board answer -o page.html");
    assert!((30_000..500_000).contains(&sandbox.read("page.html").len()));
}
