//! A frame as SVG.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::indexed_png::encode_png;
use super::picture::{Figure, Picture, STILL_WIDTH};
use crate::puzzle::scene::Frame;

fn escape(text: &str) -> String {
    maud::html! { (text) }.into_string()
}

pub fn svg(frame: &Frame) -> String {
    let Picture { width, height, scale, figures } = Picture::of(frame, STILL_WIDTH);
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         stroke=\"none\" font-family=\"ui-monospace,Menlo,Consolas,monospace\">\n<title>{}</title>\n",
        escape(&frame.full_caption().join(". "))
    );
    for (figure, ink) in figures {
        let [red, green, blue] = ink.rgb();
        let colour = format!("#{red:02x}{green:02x}{blue:02x}");
        text += &match figure {
            Figure::Block { corner: (x, y), width, height } => format!(
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#
            ),
            // The board is one embedded PNG, because SVG viewers refuse a million elements.
            Figure::Bitmap { corner: (x, y), bitmap } => {
                let side = bitmap.width;
                let png = encode_png(&bitmap.pixels, side).expect("a square encodes into memory");
                format!(
                    r#"<image x="{x}" y="{y}" width="{side}" height="{side}" image-rendering="optimizeSpeed" style="image-rendering:pixelated" xlink:href="data:image/png;base64,{}"/>"#,
                    BASE64_STANDARD.encode(png)
                )
            }
            Figure::Disc { corner: (x, y), diameter } => {
                let radius = f64::from(diameter) / 2.0;
                format!(
                    r#"<circle cx="{}" cy="{}" r="{radius}" fill="{colour}"/>"#,
                    f64::from(x) + radius,
                    f64::from(y) + radius
                )
            }
            // A point is a pixel's corner, and the pixel's centre lies half a unit further.
            Figure::Triangle(points) => {
                let points = points.map(|(x, y)| format!("{x}.5,{y}.5")).join(" ");
                format!(
                    r#"<polygon points="{points}" fill="{colour}" stroke="{colour}" stroke-linejoin="round"/>"#
                )
            }
            Figure::Stroke { from: (x1, y1), to: (x2, y2), width } => {
                format!(
                    r#"<path d="M{x1}.5 {y1}.5L{x2}.5 {y2}.5" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"/>"#
                )
            }
            Figure::Caption { corner: (x, y), text } => format!(
                r#"<text x="{x}" y="{}" font-size="{}" fill="{colour}">{}</text>"#,
                y + 14 * scale,
                15 * scale,
                escape(&text)
            ),
            Figure::Label { centre: (x, y), text } => {
                format!(
                    r#"<text x="{x}.5" y="{}" font-size="{}" font-weight="bold" text-anchor="middle" fill="{colour}">{}</text>"#,
                    y + 5 * scale,
                    11 * scale,
                    escape(&text)
                )
            }
        };
        text.push('\n');
    }
    text + "</svg>\n"
}

#[test]
fn a_large_board_is_one_element_that_holds_every_cell() {
    use crate::puzzle::scene::{Cell, Paint, Panel, Shape};
    let mut panel = Panel::empty(1001);
    let tile = Cell::new(b'X', Shape::Tile, Paint::Plain);
    panel.cells.iter_mut().step_by(2).for_each(|cell| *cell = tile);
    let panels = vec![panel];
    let text = svg(&Frame {
        verdict: None,
        event: None,
        caption: vec![],
        panels,
        legend: vec![],
        aim: "",
    });
    assert!(text.matches('<').count() < 500);
    assert!(text.contains(r#"font-size="22""#), "its numbers can be read when it fits a screen");
    let encoded = text.split("base64,").nth(1).unwrap().split('"').next().unwrap();
    let bytes = BASE64_STANDARD.decode(encoded).unwrap();
    let image = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    assert_eq!(image.info().size(), (2002, 2002));
}
