//! A puzzle's card in the list of puzzles: its aim, and a small solved case in the page's colours.

use maud::{Markup, html};

use crate::Options;
use crate::puzzle::scene::{Paint, Panel, Shape};
use crate::puzzle::{Puzzle, Recipe, RecipeField};

const SIDE: usize = 15;
const SEED: u64 = 1;
/// The number of hues that `app.css` defines for a cover.
const HUES: u8 = 5;

pub(super) fn cover<P: Puzzle>() -> Markup {
    let count = P::PROFILE.recipe_fields.contains(&RecipeField::Count).then_some(12);
    let density = count.map(|_| 0.4);
    let recipe = Recipe { size: Some(SIDE), count, density, ..Recipe::default() };
    let case = P::generate(SEED, &recipe).ok().and_then(|mut cases| cases.next());
    let options = Options::new().iterations(1000);
    let replay = case.map(|case| P::replay(&case, None, &options).replay);
    html! {
        h2 { (P::PROFILE.title) }
        @if let Some(mut replay) = replay {
            p { (replay.guide().aim) }
            (board(&replay.frame(replay.last_step() / 5).panels[0]))
        }
    }
}

fn board(panel: &Panel) -> Markup {
    html! {
        svg.cover viewBox={ "0 0 " (10 * panel.side) " " (10 * panel.side) } aria-hidden="true" {
            @for (at, cell) in panel.cells.iter().enumerate() {
                @let x = 10 * (at % panel.side);
                @let y = 10 * (at / panel.side);
                @let paint = match cell.paint {
                    Paint::Plain => "ink".into(),
                    Paint::Alert => "alert".into(),
                    Paint::Hue(hue) => format!("hue{}", hue % HUES),
                };
                rect.ground.lit[cell.is_lit] x=(x) y=(y) width="9" height="9" rx="2" {}
                @match cell.shape {
                    Shape::None => {},
                    Shape::Disc | Shape::Cross => rect class=(paint) x=(x + 1) y=(y + 1) width="7" height="7" rx="4" {},
                    _ => rect class=(paint) x=(x) y=(y) width="9" height="9" rx="2" {},
                }
            }
        }
    }
}
