//! The colours of pictures. The first six hues follow Okabe and Ito's set, which the colour-blind
//! can tell apart.

use crate::puzzle::scene::{HUES, Paint, Tone};

/// An index into `COLOURS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ink(pub u8);

pub(super) const COLOURS: [[u8; 3]; 20] = [
    [0x10, 0x14, 0x1c],
    [0x1d, 0x25, 0x35],
    [0x3b, 0x4d, 0x73],
    [0x8d, 0x99, 0xb0],
    [0xf2, 0xf4, 0xf8],
    [0xff, 0x6a, 0x3d],
    [0xe6, 0x9f, 0x00],
    [0x56, 0xb4, 0xe9],
    [0x1f, 0xbf, 0x92],
    [0xd9, 0x82, 0xb3],
    [0xf0, 0xe4, 0x42],
    [0x7d, 0x8c, 0xf5],
    [0xa3, 0xd1, 0x4f],
    [0xc9, 0xa2, 0x7e],
    [0x7f, 0xe3, 0xe0],
    [0xc5, 0x8b, 0xf2],
    [0xff, 0xb8, 0xb0],
    [0x9f, 0xb0, 0xc4],
    [0x00, 0x00, 0x00],
    [0x6c, 0x4c, 0x6a],
];

impl Ink {
    pub const BACKDROP: Self = Self(0);
    pub const GROUND: Self = Self(1);
    pub const LIT: Self = Self(2);
    pub const DIM: Self = Self(3);
    pub const PLAIN: Self = Self(4);
    pub const ALERT: Self = Self(5);
    /// In a GIF, a pixel that stays as it was.
    pub const UNCHANGED: Self = Self(18);
    /// Discs too small to draw: about the mix of a rose and the ground around it.
    pub const FAINT: Self = Self(19);

    pub fn of(paint: Paint) -> Self {
        match paint {
            Paint::Plain => Self::PLAIN,
            Paint::Alert => Self::ALERT,
            Paint::Hue(number) => Self(6 + number % HUES as u8),
        }
    }

    pub fn of_tone(tone: Tone) -> Self {
        match tone {
            Tone::Good => Self::of(Paint::Hue(2)),
            Tone::Bad => Self::ALERT,
            Tone::Unsure => Self::of(Paint::Hue(0)),
            Tone::Plain => Self::of(Paint::Hue(1)),
        }
    }

    pub fn rgb(self) -> [u8; 3] {
        COLOURS[usize::from(self.0)]
    }
}
