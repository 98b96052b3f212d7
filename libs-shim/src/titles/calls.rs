//! Calls the disc's own rotate and project, and compares them with models of their published listings.

use spellbound_media::Media;

use super::check::Finding;
use super::facts::{SineTable, TURN};
use super::manifest::Model;
use crate::engine::{CallError, Engine, Math, Point, Projection};

/// Rotate and project each take some dozens of instructions, so a call that lasts this long has hung.
const LIMIT_FRAMES: u64 = 10;
const PROJECTIONS: usize = 512;

pub(super) fn compare(media: &Media, model: Model, table: &SineTable) -> Finding {
    let text = |error: CallError| error.to_string();
    let mut engine = Engine::new(media.clone()).map_err(text)?;
    engine.math().map_err(text)?;
    engine.set_limit(LIMIT_FRAMES);
    let mut math = engine.math().map_err(text)?;
    match model {
        Model::Rotate => compare_rotate(&mut math, table),
        Model::Project => compare_project(&mut math),
    }
}

/// Pseudo-random words of every magnitude, the same in each run.
fn words() -> impl FnMut() -> i16 {
    let mut state: u32 = 1;
    move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) as i16 >> ((state >> 8) % 10)
    }
}

/// The model takes its sines from the library, whose table is not quite the rounded one.
fn compare_rotate(math: &mut Math, table: &SineTable) -> Finding {
    let mut word = words();
    for angle in 0..TURN {
        let point = Point { x: word(), y: word() };
        let [x, y, sin, cos] = [point.x, point.y, table[angle], table[(angle + TURN / 4) % TURN]].map(i64::from);
        let turned = Point { x: ((x * cos - y * sin) >> 14) as i16, y: ((x * sin + y * cos) >> 14) as i16 };
        let expected = if angle == 0 { point } else { turned };
        agree(math.rotate(point, angle as i16), expected, || format!("({}, {}) by {angle}", point.x, point.y))?;
    }
    Ok(format!("all {TURN} angles agree with the model"))
}

fn compare_project(math: &mut Math) -> Finding {
    let (mut word, mut retried) = (words(), 0);
    let points = std::iter::repeat_with(|| Projection {
        x: word(),
        y: word(),
        z: (word() >> 2).abs() + 1,
        distance: word() & 63,
        scale: word() & 511,
        centre: Point { x: word() & 255, y: word() & 127 },
    });
    for (point, (expected, retries)) in points.filter_map(|point| Some((point, project(point)?))).take(PROJECTIONS) {
        agree(math.project(point), expected, || format!("{point:?}"))?;
        retried += usize::from(retries > 0);
    }
    Ok(format!("{PROJECTIONS} points agree with the model, {retried} of them after an overflow"))
}

/// The point and the count of retries, unless they never end. An x that was stored is what the next try starts from.
fn project(point: Projection) -> Option<(Point, u32)> {
    let (divisor, mut x) = (i32::from(point.z.wrapping_add(point.distance)), point.x);
    (0..15).find_map(|retries| {
        let factor = i32::from(point.scale.wrapping_mul(4) >> (retries + 1));
        let onto = |value: i16, centre: i16| {
            let quotient = i16::try_from((i32::from(value) * factor).checked_div(divisor)?).ok()?;
            Some((quotient >> 1).wrapping_add(centre))
        };
        x = onto(x, point.centre.x)?;
        Some((Point { x, y: onto(point.y, point.centre.y)? }, retries))
    })
}

fn agree(result: Result<Point, CallError>, expected: Point, input: impl Fn() -> String) -> Result<(), String> {
    match result {
        Ok(point) if point == expected => Ok(()),
        Ok(Point { x, y }) => Err(format!("{} gives ({x}, {y}), not ({}, {})", input(), expected.x, expected.y)),
        Err(error) => Err(format!("{}: {error}", input())),
    }
}
