//! The shapes that make up a picture. Coordinates are whole pixels from the top left.

use super::bitmap::Bitmap;

pub(super) type Point = (i32, i32);

pub(crate) enum Figure {
    Block {
        corner: Point,
        width: i32,
        height: i32,
    },
    /// A bitmap has its own colours, so it ignores the figure's ink.
    Bitmap {
        corner: Point,
        bitmap: Bitmap,
    },
    Disc {
        corner: Point,
        diameter: i32,
    },
    Triangle([Point; 3]),
    Stroke {
        from: Point,
        to: Point,
        width: i32,
    },
    /// One line of a caption. `corner` is its top left.
    Caption {
        corner: Point,
        text: String,
    },
    Label {
        centre: Point,
        text: String,
    },
}

impl Figure {
    pub(super) fn square((x, y): Point, size: i32, inset: i32) -> Self {
        let side = size - 2 * inset;
        Self::Block { corner: (x + inset, y + inset), width: side, height: side }
    }
}
