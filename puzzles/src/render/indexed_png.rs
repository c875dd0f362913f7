//! Encodes pixels in the palette's colours as PNG.

use std::io;

use super::palette::COLOURS;

/// `pixels` are indices into the palette.
pub(super) fn encode_png(pixels: &[u8], width: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(COLOURS.as_flattened());
    // PNG's filters subtract neighbouring pixels, which makes palette indices compress worse.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}
