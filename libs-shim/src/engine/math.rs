//! The functions of `math.library` whose arguments and results are published.

use super::{Arguments, CallError, Library, Outcome};

const LVO_ROTATE: i16 = -30;
const LVO_PROJECT: i16 = -36;
const LVO_SQUARE_ROOT: i16 = -78;
const LVO_SIN_COS: i16 = -102;
pub(super) const NAMES: [(&str, i16); 5] = [
    ("Rotate", LVO_ROTATE),
    ("Project", LVO_PROJECT),
    ("SquareRoot", LVO_SQUARE_ROOT),
    ("Sqrt", LVO_SQUARE_ROOT),
    ("SinCos", LVO_SIN_COS),
];
pub(super) const PROJECTION_BYTES: usize = 14;

/// A place in a plane, or on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// Across.
    pub x: i16,
    /// Down.
    pub y: i16,
}

/// The seven words that the perspective divide takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Projection {
    /// Across, in view space.
    pub x: i16,
    /// Down, in view space.
    pub y: i16,
    /// The depth.
    pub z: i16,
    /// Added to `z`, in 16 bits, to make the divisor.
    pub distance: i16,
    /// Pixels for one unit, where the divisor is 1.
    pub scale: i16,
    /// The vanishing point.
    pub centre: Point,
}

/// `math.library`, from [`Engine::math`](super::Engine::math).
pub struct Math<'a>(pub(super) Library<'a>);

impl Math<'_> {
    /// Turns a point about the origin (-30). A whole turn is 512.
    pub fn rotate(&mut self, point: Point, angle: i16) -> Result<Point, CallError> {
        let arguments = Arguments::new().push_word(angle as u16).push_word(point.x as u16).push_word(point.y as u16);
        let stack = self.call(LVO_ROTATE, &arguments)?.stack;
        Ok(Point { y: word(&stack, 0), x: word(&stack, 2) })
    }

    /// The perspective divide (-36).
    ///
    /// When a quotient overflows, the scale is halved and the work starts again from x. If it was y that overflowed,
    /// x has been stored already and is projected a second time.
    ///
    /// # Errors
    /// A zero divisor is [`CallError::Exception`] number 5.
    pub fn project(&mut self, point: Projection) -> Result<Point, CallError> {
        let words = [point.x, point.y, point.z, point.distance, point.scale, point.centre.x, point.centre.y];
        let record = self.0.engine.scratch;
        self.0.engine.write(record, words.map(i16::to_be_bytes).as_flattened());
        self.call(LVO_PROJECT, &Arguments::new().push_long(record))?;
        let projected = self.0.engine.read(record, 4);
        Ok(Point { x: word(&projected, 0), y: word(&projected, 2) })
    }

    /// The square root, rounded down (-78). The game's is reported to search no higher than $FFFE.
    pub fn square_root(&mut self, square: u32) -> Result<u16, CallError> {
        Ok(self.call(LVO_SQUARE_ROOT, &Arguments::new().d(0, square))?.d[0] as u16)
    }

    /// The raw call, for the other LVOs. The registers of -102, which gives a sine and a cosine, are not published.
    pub fn call(&mut self, lvo: i16, arguments: &Arguments) -> Result<Outcome, CallError> {
        self.0.call(lvo, arguments)
    }
}

fn word(bytes: &[u8], at: usize) -> i16 {
    i16::from_be_bytes([bytes[at], bytes[at + 1]])
}
