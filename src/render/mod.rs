//! Draws scenes: in the terminal, as SVG, PNG or GIF, and as a page. It names no puzzle.

mod page;
mod palette;
mod picture;
mod raster;
mod svg;
mod terminal;
mod text;

pub(crate) use page::{
    DOM_SCRIPT, PLAYER_STYLE, THEME_SCRIPT, THEME_STYLE, document, join_modules, json_script,
    player_script, replay_page,
};
pub(crate) use raster::{gif, png};
pub(crate) use svg::svg;
pub(crate) use terminal::animate;
pub(crate) use text::{steps_in_text, write_frames};
