//! Curves: the successive values of a `[DATA]` variable that a solver prints many times,
//! downsampled to a bounded number of points.

use std::collections::BTreeMap;

const MAX_CURVES: usize = 8;
const MAX_NAMES_FOLLOWED: usize = 100;
const MAX_POINTS: usize = 200;
/// A variable that is printed fewer times than this gets no curve.
const MIN_POINTS: usize = 3;

/// The points of each variable's curve. A point `(n, value)` is the variable's nth value, from 1.
pub(crate) type Curves = BTreeMap<String, Vec<(u64, f64)>>;

#[derive(Default)]
pub(super) struct CurveRecorder(BTreeMap<String, Course>);

#[derive(Default)]
struct Course {
    points: Vec<(u64, f64)>,
    last: (u64, f64),
    /// How often the points were thinned out. One value in every `2^halvings` is kept.
    halvings: u32,
}

impl CurveRecorder {
    pub fn add(&mut self, name: &str, value: f64) {
        if !self.0.contains_key(name) && self.0.len() < MAX_NAMES_FOLLOWED {
            self.0.insert(name.into(), Course::default());
        }
        let Some(course) = self.0.get_mut(name) else { return };
        course.last = (course.last.0 + 1, value);
        if course.points.len() + 1 >= MAX_POINTS {
            course.halvings += 1;
            let stride = 1 << course.halvings;
            course.points.retain(|point| (point.0 - 1) % stride == 0);
        }
        if (course.last.0 - 1) % (1 << course.halvings) == 0 {
            course.points.push(course.last);
        }
    }

    pub fn finish(self) -> Curves {
        let curve = |(name, mut course): (String, Course)| {
            course
                .points
                .extend(Some(course.last).filter(|last| course.points.last() != Some(last)));
            (course.points.len() >= MIN_POINTS).then_some((name, course.points))
        };
        self.0.into_iter().filter_map(curve).take(MAX_CURVES).collect()
    }
}

#[test]
fn a_long_course_keeps_its_ends_and_evenly_spaced_points() {
    let mut recorder = CurveRecorder::default();
    (1..=100_000).for_each(|step| recorder.add("score", f64::from(step) * 2.0));
    recorder.add("once", 1.0);
    let curves = recorder.finish();
    let points = &curves["score"];
    assert_eq!(curves.len(), 1);
    assert!((MAX_POINTS / 2..=MAX_POINTS).contains(&points.len()));
    assert_eq!((points[0], points[points.len() - 1]), ((1, 2.0), (100_000, 200_000.0)));
    assert!(points.iter().all(|&(number, value)| value == number as f64 * 2.0));
}
