//! From captured pixels to a model's picture.

use std::{cmp::Reverse, collections::BTreeMap};

use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer, images};
use quantette::{
    LengthOutOfRange, PaletteSize,
    color_map::IndexedColorMap,
    deps::palette::Srgb,
    wu::{BinnerU8x3, WuU8x3},
};
use reins_tool::{Image, ToolError};

use crate::{Area, Pixels, Result};

const FLAT_COLOURS: usize = 32;
const GREY: [u8; 4] = [0x80, 0x80, 0x80, 0xff];

impl Pixels {
    pub(crate) fn whole(&self) -> Area {
        Area { x: 0, y: 0, width: self.width, height: self.height }
    }

    /// Greys out what shows of `area` from behind the areas `in_front`.
    pub(crate) fn grey_out(&mut self, area: Area, in_front: &[Area]) {
        let Some(Area { x: left, y: top, width, height }) = area.overlap(self.whole()) else {
            return;
        };
        for y in (top..).take(height as usize) {
            let row = Area { x: left, y, width, height: 1 };
            let covers: Vec<Area> =
                in_front.iter().filter_map(|cover| cover.overlap(row)).collect();
            let start = (y as usize * self.width as usize + left as usize) * 4;
            for (x, pixel) in
                (left..).zip(self.rgba[start..][..width as usize * 4].chunks_exact_mut(4))
            {
                if !covers.iter().any(|cover| (cover.x..cover.x + cover.width as i32).contains(&x))
                {
                    pixel.copy_from_slice(&GREY);
                }
            }
        }
    }

    /// A blinking caret does not count.
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        const CARET_PIXELS: usize = 150;
        let row = self.width as usize * 4;
        let rows = self.rgba.chunks(row).zip(other.rgba.chunks(row)).filter(|(a, b)| a != b);
        let mut changed =
            rows.flat_map(|(a, b)| a.chunks(4).zip(b.chunks(4))).filter(|(a, b)| a != b);
        self.whole() != other.whole() || changed.nth(CARET_PIXELS).is_some()
    }

    pub(crate) fn encode(&self, part: Area, width: u32, height: u32) -> Result<Image> {
        let failed = |error: &dyn std::error::Error| {
            ToolError::failed(format!("The picture could not be made: {error}."))
        };
        let source = images::ImageRef::new(self.width, self.height, &self.rgba, PixelType::U8x4)
            .map_err(|error| failed(&error))?;
        let mut sized = images::Image::new(width, height, PixelType::U8x4);
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom))
            .use_alpha(false)
            .crop(part.x.into(), part.y.into(), part.width.into(), part.height.into());
        Resizer::new().resize(&source, &mut sized, &options).map_err(|error| failed(&error))?;

        // Every later request carries the picture. With 256 colours it is a fraction of the size,
        // and text stays as sharp as it was.
        let pixels = sized.buffer().chunks_exact(4);
        let pixels: Vec<_> = pixels.map(|pixel| Srgb::new(pixel[0], pixel[1], pixel[2])).collect();
        let (palette, indices) = indexed(&pixels).map_err(|error| failed(&error))?;
        let palette = palette.iter().flat_map(|it| [it.red, it.green, it.blue]);
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, width, height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.collect::<Vec<_>>());
        encoder.set_filter(png::Filter::NoFilter);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&indices))
            .map_err(|error| failed(&error))?;
        Ok(Image { png, width, height })
    }
}

/// The colours that fill areas, the largest first.
fn flat_colours(pixels: &[Srgb<u8>]) -> Vec<Srgb<u8>> {
    const SHORTEST_RUN: usize = 16;
    let mut areas: BTreeMap<_, usize> = BTreeMap::new();
    for run in pixels.chunk_by(|a, b| a == b).filter(|run| run.len() >= SHORTEST_RUN) {
        *areas.entry(run[0].into_components()).or_default() += run.len();
    }
    let mut areas: Vec<_> = areas.into_iter().collect();
    areas.sort_by_key(|(_, area)| Reverse(*area));
    areas.into_iter().take(FLAT_COLOURS).map(|(colour, _)| colour.into()).collect()
}

/// Flat colours stay exact, since a white field on a pale window would otherwise merge with it.
fn indexed(pixels: &[Srgb<u8>]) -> Result<(Vec<Srgb<u8>>, Vec<u8>), LengthOutOfRange> {
    let size = PaletteSize::from_u16_clamped(256 - FLAT_COLOURS as u16);
    let colours = WuU8x3::run_slice(pixels, BinnerU8x3::rgb())?.color_map(size);
    let flat = flat_colours(pixels);
    let mut indices = Vec::with_capacity(pixels.len());
    for run in pixels.chunk_by(|a, b| a == b) {
        let own = flat.iter().position(|colour| *colour == run[0]).map(|index| index as u8);
        let index = own.unwrap_or_else(|| flat.len() as u8 + colours.palette_index(&run[0]));
        indices.resize(indices.len() + run.len(), index);
    }
    Ok(([&flat[..], colours.palette()].concat(), indices))
}
