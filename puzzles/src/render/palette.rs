//! The colours of the terminal, of pictures and of pages. Pages get them as CSS variables.

use crate::puzzle::scene::{HUES, Paint, Tone};

/// A colour as `0xRRGGBB`, in the light theme and in the dark one. Pictures use the dark theme.
#[derive(Clone, Copy)]
struct Themed {
    light: u32,
    dark: u32,
}

const fn themed(light: u32, dark: u32) -> Themed {
    Themed { light, dark }
}

const fn fixed(colour: u32) -> Themed {
    themed(colour, colour)
}

const PAGE: Themed = themed(0xf3f5f9, 0x10141c);
const GROUND: Themed = themed(0xedf1f7, 0x1d2535);
const LIT: Themed = themed(0x4a5e85, 0x3b4d73);
const DIM: Themed = themed(0x59657c, 0x98a4bb);
const TILE: Themed = fixed(0xf2f4f8);
const ALERT: Themed = themed(0xd63f00, 0xff6a3d);

/// The first six follow Okabe and Ito's set, which colour-blind people can tell apart.
const HUE_COLOURS: [u32; HUES] = [
    0xe69f00, 0x56b4e9, 0x1fbf92, 0xd982b3, 0xf0e442, 0x7d8cf5, 0xa3d14f, 0xc9a27e, 0x7fe3e0,
    0xc58bf2, 0xffb8b0, 0x9fb0c4,
];

const CSS_COLOURS: [(&str, Themed); 22] = [
    ("page", PAGE),
    ("card", themed(0xffffff, 0x171d2a)),
    ("raised", themed(0xe9edf4, 0x212a3c)),
    ("line", themed(0xd7dde8, 0x2b364c)),
    ("text", themed(0x1a2233, 0xe8ecf4)),
    ("dim", DIM),
    ("accent", themed(0x0069a5, HUE_COLOURS[1])),
    ("on-accent", themed(0xffffff, PAGE.dark)),
    ("good", themed(0x006e50, 0x3ad1a6)),
    ("bad", themed(0xb33a00, 0xff8a5c)),
    ("unsure", themed(0x805b00, 0xf0c24b)),
    ("accent-soft", themed(0xe2f0fa, 0x162a3c)),
    ("good-soft", themed(0xdff5ec, 0x122d2a)),
    ("bad-soft", themed(0xfdeae1, 0x35211e)),
    ("unsure-soft", themed(0xfcf2d4, 0x2f2a1b)),
    ("ground", GROUND),
    ("alert", ALERT),
    ("rose", themed(0xcc79a7, HUE_COLOURS[3])),
    // The board of Black and White is dark in both themes, so that white tiles look white.
    ("board", themed(0x252f44, 0x0a0d13)),
    ("lit", LIT),
    ("tile", TILE),
    ("on-hue", fixed(PAGE.dark)),
];

/// A CSS rule that defines a variable for each colour, and `--hue0` to `--hue11`.
pub fn css_variables() -> String {
    let named = CSS_COLOURS.into_iter().map(|(name, colour)| (name.to_owned(), colour));
    let hues = HUE_COLOURS.into_iter().zip(0..).map(|(hue, at)| (format!("hue{at}"), fixed(hue)));
    let declare = |(name, Themed { light, dark }): (String, Themed)| {
        format!("  --{name}: light-dark(#{light:06x}, #{dark:06x});\n")
    };
    format!(":root {{\n{}}}\n", named.chain(hues).map(declare).collect::<String>())
}

/// An index into `COLOURS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ink(pub u8);

/// The red, green and blue values of each [`Ink`].
pub(super) const COLOURS: [[u8; 3]; 20] = {
    let basics = [PAGE, GROUND, LIT, DIM, TILE, ALERT];
    let mut colours = [[0; 3]; 20];
    let mut index = 0;
    while index < colours.len() {
        let colour = match Ink(index as u8) {
            Ink::UNCHANGED => 0,
            Ink::FAINT => 0x6c4c6a,
            _ if index < basics.len() => basics[index].dark,
            _ => HUE_COLOURS[index - basics.len()],
        };
        let [_, red, green, blue] = colour.to_be_bytes();
        colours[index] = [red, green, blue];
        index += 1;
    }
    colours
};

impl Ink {
    pub const BACKDROP: Self = Self(0);
    pub const GROUND: Self = Self(1);
    pub const LIT: Self = Self(2);
    pub const DIM: Self = Self(3);
    pub const PLAIN: Self = Self(4);
    pub const ALERT: Self = Self(5);
    /// Marks a pixel of a GIF that is the same as in the previous frame.
    pub const UNCHANGED: Self = Self(18);
    /// Stands for a disc that is too small to draw. It mixes the colours of a rose and the ground.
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
