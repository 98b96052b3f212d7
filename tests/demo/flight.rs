//! Watches the running demo through the status record in `guest/demo/flight/main.c`.

use spellbound_emu::{Config, Machine, Media};

use super::words;

pub const WIDTH: usize = 320;
pub const HEIGHT: usize = 184;
const DEPTH: usize = 5;
/// The screen's rows above the view.
const VIEW_TOP: usize = 2;
pub const GRID_SIZE: usize = 64;
const TAG: &[u8; 16] = b"Flight status 2\0";

/// A colour number for each pixel, row by row.
pub type Page = Vec<u8>;

/// One node of a display list, as `guest/demo/include/vector.h` has it.
pub struct Primitive {
    pub planes: u8,
    pub colours: [u8; 2],
    pub shape: Shape,
}

pub enum Shape {
    Polygon(Vec<[i32; 2]>),
    /// Left, top, right and bottom.
    Box([i32; 4]),
    /// Each a box, a start and a step.
    Strips(Vec<([i32; 4], i32, i32)>),
    Stencil {
        at: [i32; 2],
        width: i32,
        bits: Vec<u8>,
    },
}

pub struct Picture {
    pub number: usize,
    pub list: Vec<Primitive>,
    pub page: Page,
}

pub struct Flight {
    pub machine: Machine,
    status: u32,
}

impl Flight {
    pub fn start(config: &Config, disc: Media) -> Self {
        let mut flight = Self { machine: Machine::new(config, disc).unwrap(), status: 0 };
        while flight.status == 0 {
            assert!(flight.machine.frames() < 400, "the program did not start");
            flight.machine.run_frame().unwrap();
            let places = [0, 0x18_0000, 0xc0_0000].into_iter().flat_map(|base| {
                let memory = flight.bytes(base, 0x8_0000);
                (0..memory.len())
                    .step_by(2)
                    .filter(move |&at| memory[at..].starts_with(TAG))
                    .map(move |at| base + at as u32)
            });
            flight.status = places.into_iter().find(|&place| flight.long(place + 24) != 0).unwrap_or(0);
        }
        flight
    }

    pub fn finished(&self) -> usize {
        self.long(self.status + 16) as usize
    }

    /// Runs until a frame ends while a picture is being drawn, and on until that picture is on the screen.
    pub fn next_picture(&mut self) -> Picture {
        self.run_until(|flight| flight.long(flight.status + 20) != 0);
        let (number, list) = (self.finished(), self.list(self.long(self.status + 20)));
        self.run_until(|flight| flight.finished() > number);
        let page =
            self.screen()[VIEW_TOP * WIDTH..][..HEIGHT * WIDTH].iter().map(|colour| colour % (1 << DEPTH)).collect();
        Picture { number, list, page }
    }

    /// The colour numbers in the Intuition screen's `BitMap`.
    pub fn screen(&self) -> Page {
        let bitmap = self.long(self.status + 24);
        let (sizes, depth) = (words(&self.bytes(bitmap, 4)), self.bytes(bitmap + 5, 1)[0]);
        let (row_bytes, rows) = (sizes[0] as usize, sizes[1] as usize);
        let mut screen = vec![0; WIDTH * rows];
        for plane in 0..u32::from(depth) {
            let bits = self.bytes(self.long(bitmap + 8 + 4 * plane), row_bytes * rows);
            for (at, colour) in screen.iter_mut().enumerate() {
                *colour |= (bits[at / WIDTH * row_bytes + at % WIDTH / 8] >> (7 - at % 8) & 1) << plane;
            }
        }
        screen
    }

    /// What CityGen made: planes of cell types, models and window patterns.
    pub fn grid(&self) -> Vec<u8> {
        self.bytes(self.long(self.status + 28), 3 * GRID_SIZE * GRID_SIZE)
    }

    fn run_until(&mut self, done: impl Fn(&Self) -> bool) {
        let start = self.machine.frames();
        while !done(self) {
            assert!(self.machine.frames() < start + 100, "the flight has stalled");
            self.machine.run_frame().unwrap();
        }
    }

    fn list(&self, first: u32) -> Vec<Primitive> {
        let nodes = std::iter::successors(Some(first), |&node| Some(self.long(node)).filter(|&next| next != 0));
        nodes.map(|node| self.primitive(node + 4)).collect()
    }

    fn primitive(&self, address: u32) -> Primitive {
        let head = self.bytes(address, 6);
        let data: Vec<i32> = words(&self.bytes(address + 6, 1024)).into_iter().map(i32::from).collect();
        let count = usize::from(head[5]);
        let shape = match head[0] {
            1 => Shape::Polygon(data.chunks(2).take(count).map(|point| [point[0], point[1]]).collect()),
            2 => Shape::Box(data[..4].try_into().unwrap()),
            3 => {
                let strip = |strip: &[i32]| (strip[..4].try_into().unwrap(), strip[4] & 0xffff, strip[5]);
                Shape::Strips(data.chunks(6).take(count).map(strip).collect())
            }
            4 => {
                let bits = self.bytes(self.long(address + 14), (data[2] / 8 * data[3]) as usize);
                Shape::Stencil { at: [data[0], data[1]], width: data[2], bits }
            }
            other => panic!("a primitive of type {other} is in the list"),
        };
        Primitive { planes: head[1], colours: [head[2], head[3]], shape }
    }

    pub fn bytes(&self, address: u32, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.machine.read_memory(address, &mut bytes);
        bytes
    }

    fn long(&self, address: u32) -> u32 {
        u32::from_be_bytes(self.bytes(address, 4).try_into().unwrap())
    }
}
