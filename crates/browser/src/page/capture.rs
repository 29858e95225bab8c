//! Screenshots, and coordinates read off them.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use chromiumoxide::cdp::browser_protocol::page::{self, CaptureScreenshotParams};
use reins_tool::{Image, Output, Picture, Rect, refuse};
use serde_json::json;
use tokio::time::Instant;

use super::{Element, Point};
use crate::{
    Fault, Happening, Result, TabCall,
    viewport::{Shot, Viewport},
};

/// Providers shrink or reject anything larger, and coordinates would then be off.
const LONGEST_SIDE: f64 = 2000.0;
/// Of a page, in CSS pixels. More would be too small to read at `LONGEST_SIDE`.
const LONGEST_CAPTURE: f64 = 4000.0;
/// Providers take 5 MB of Base64, and a refused image would be in every later request too.
const MOST_BYTES: usize = 3_500_000;
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(4);

pub(crate) enum Extent<'a> {
    Viewport,
    Page,
    Element(&'a Element),
}

/// Shows the overlay again after a capture, however that ends.
struct Veil<'a>(&'a TabCall);

impl Drop for Veil<'_> {
    fn drop(&mut self) {
        self.0.driver.tell_overlay(self.0.tab, "veil", false);
    }
}

impl TabCall {
    /// Takes a screenshot for the caller, and keeps it in the workspace.
    pub async fn screenshot(&self, extent: Extent<'_>) -> Result<Output> {
        let document = self.showable_page().await?;
        self.refuse_hidden_frames().await?;
        let mark = if let Extent::Element(element) = extent {
            Some(self.reveal(element).await?)
        } else {
            None
        };
        let view: Viewport = self.ask(&document, "viewport", ()).await?;
        let area = match (&extent, mark) {
            (Extent::Page, _) => {
                let y = view.scroll_y.min(view.page_height - LONGEST_CAPTURE).max(0.0);
                Rect { x: 0.0, y, width: view.page_width, height: view.page_height - y }
            }
            (_, Some(mark)) => {
                Rect { x: view.scroll_x + mark.x, y: view.scroll_y + mark.y, ..mark }
            }
            _ => visible_area(&view),
        };
        let area = Rect {
            width: area.width.clamp(1.0, LONGEST_CAPTURE),
            height: area.height.clamp(1.0, LONGEST_CAPTURE),
            ..area
        };
        let (image, scale) = self.capture(area, &view).await?;

        let is_viewport = matches!(extent, Extent::Viewport);
        self.with_tab(|tab| {
            tab.last_screenshot =
                is_viewport.then_some(Shot { document: document.serial, view, scale })
        })?;
        let (file, path) = self.driver.surroundings.new_artifact("screenshot", "png")?;
        tokio::fs::write(file, &image.png)
            .await
            .map_err(|error| Fault::refused(format!("Cannot save {path}: {error}.")))?;
        self.driver.surroundings.tell(Happening::Saved(path.clone()));
        let mut text =
            format!("Screenshot of {} x {} pixels, saved as {path}", image.width, image.height);
        if matches!(extent, Extent::Page) && area.height < view.page_height {
            text += &format!(
                "\nIt shows {:.0} of the page's {:.0} px, from {:.0} down. Scroll and take another for the rest.",
                area.height, view.page_height, area.y
            );
        }
        Ok(Output { image: Some(image), ..text.into() })
    }

    /// Adds a screenshot to an action's result, if one was asked for.
    pub async fn illustrated(&self, output: Output, wanted: bool) -> Output {
        if !wanted {
            return output;
        }
        let call =
            Self { deadline: self.deadline.max(Instant::now() + SHORTEST_TIMEOUT), ..self.clone() };
        let shot = call
            .screenshot(Extent::Viewport)
            .await
            .unwrap_or_else(|fault| format!("No screenshot was taken. {fault}").into());
        Output { text: format!("{}\n{}", output.text, shot.text), image: shot.image, ..output }
    }

    /// The view with the target marked, for the user's eyes. It is widened to hold `extent`, which
    /// is measured from the target's corner.
    pub async fn card_picture(
        &self,
        element: Option<&Element>,
        extent: Option<Rect>,
    ) -> Result<Picture> {
        let mark = match element {
            Some(element) => self.reveal(element).await.ok(),
            None => None,
        };
        let view: Viewport = self.ask(&self.main_document().await?, "viewport", ()).await?;
        let moved = |rect: Rect, x: f64, y: f64| Rect { x: rect.x + x, y: rect.y + y, ..rect };
        let mark = mark.map(|mark| moved(mark, view.scroll_x, view.scroll_y));
        let scene = mark.zip(extent).map(|(mark, extent)| moved(extent, mark.x, mark.y));
        let mut area = visible_area(&view);
        if let Some(scene) = scene {
            let bottom = (scene.y + scene.height).min(view.page_height).max(area.y + area.height);
            let bottom = bottom.min(area.y + LONGEST_CAPTURE);
            area.y = scene.y.min(area.y).max(bottom - LONGEST_CAPTURE).max(0.0);
            area.height = bottom - area.y;
        }
        let (image, scale) = self.capture(area, &view).await?;
        let in_image = |rect: Rect| Rect {
            x: (rect.x - area.x) * scale,
            y: (rect.y - area.y) * scale,
            width: rect.width * scale,
            height: rect.height * scale,
        };
        Ok(Picture { image, mark: mark.map(in_image), scene: scene.map(in_image) })
    }

    /// The viewport point under a pixel of the latest screenshot, if that still shows the truth.
    pub(super) async fn point_on_screenshot(&self, pixel: Point) -> Result<Point> {
        let document = self.main_document().await?;
        let view: Viewport = self.ask(&document, "viewport", ()).await?;
        let placement =
            |view: &Viewport| (view.scroll_x, view.scroll_y, view.width, view.height, view.moves);
        let shot = self.with_tab(|tab| tab.last_screenshot)?;
        let Some(Shot { scale, .. }) = shot.filter(|shot| {
            shot.document == document.serial && placement(&shot.view) == placement(&view)
        }) else {
            refuse!(
                "Coordinates need a screenshot of the viewport that is not stale: none has been taken since the page last \
                 scrolled, resized or navigated. Take one with browser_screenshot, or use a ref."
            );
        };
        let point = Point { x: pixel.x / scale, y: pixel.y / scale };
        if (0.0..view.width).contains(&point.x) && (0.0..view.height).contains(&point.y) {
            return Ok(point);
        }
        Err(Fault::refused(format!(
            "The point is outside the screenshot of the viewport, which is {:.0} x {:.0}.",
            view.width * scale,
            view.height * scale
        )))
    }

    /// A picture cannot leave a frame out the way a read does.
    pub(super) async fn refuse_hidden_frames(&self) -> Result<()> {
        let sites: Vec<_> = self.with_tab(|tab| {
            let loaded = tab
                .frames
                .iter()
                .filter(|(_, frame)| frame.document.is_some() && !frame.unreachable);
            loaded
                .filter_map(|(id, _)| {
                    Some((tab.site(id)?, self.driver.is_off_limits(tab, id), *id == tab.target))
                })
                .collect()
        })?;
        for (site, is_off_limits, is_main) in sites {
            let reason = if is_off_limits {
                "is on the block list or a private address"
            } else if !is_main && !self.may_show(&site) {
                "this call was not approved for"
            } else {
                continue;
            };
            return Err(Fault::refused(format!("The page has a frame of {site}, which {reason}."))
                .advise("Use browser_get_content."));
        }
        Ok(())
    }

    /// The element's place in the tab's viewport.
    async fn reveal(&self, element: &Element) -> Result<Rect> {
        const POINT_SIZE: f64 = 16.0;
        let rect = match element.point {
            Some(Point { x, y }) => Rect {
                x: x - POINT_SIZE / 2.0,
                y: y - POINT_SIZE / 2.0,
                width: POINT_SIZE,
                height: POINT_SIZE,
            },
            None => self.ask(&element.document, "reveal", json!({ "id": element.id })).await?,
        };
        let Point { x, y } =
            self.place(&element.document, Point { x: rect.x, y: rect.y }, false).await?.in_tab;
        Ok(Rect { x, y, ..rect })
    }

    /// Returns the image, and its pixels per CSS pixel.
    async fn capture(&self, area: Rect, view: &Viewport) -> Result<(Image, f64)> {
        const HEADROOM: f64 = 0.85;
        let _one_at_a_time = self.driver.capturing.lock().await;
        let _veil = Veil(self);
        if let Some(hidden) = self.driver.tell_overlay(self.tab, "veil", true) {
            self.reply(hidden, None).await?;
        }
        let mut scale = (LONGEST_SIDE / area.width.max(area.height)).min(1.0);
        loop {
            let image = self.capture_at(area, view, scale / view.scale).await?;
            if image.png.len() <= MOST_BYTES {
                return Ok((image, scale));
            }
            scale *= HEADROOM * (MOST_BYTES as f64 / image.png.len() as f64).sqrt();
        }
    }

    async fn capture_at(&self, area: Rect, view: &Viewport, scale: f64) -> Result<Image> {
        let visible = visible_area(view);
        let beyond = area.x < visible.x
            || area.y < visible.y
            || area.x + area.width > visible.x + visible.width
            || area.y + area.height > visible.y + visible.height;
        // A clip makes a visible window flicker, so it is used only where it changes something.
        let clip = (area != visible || scale != 1.0).then_some(page::Viewport {
            x: area.x,
            y: area.y,
            width: area.width,
            height: area.height,
            scale,
        });
        let shot = self
            .send_to_tab(CaptureScreenshotParams {
                clip,
                capture_beyond_viewport: Some(beyond),
                ..Default::default()
            })
            .await?;
        let png =
            BASE64_STANDARD.decode(shot["data"].as_str().unwrap_or_default()).unwrap_or_default();
        let header = |at: usize| Some(u32::from_be_bytes(png.get(at..at + 4)?.try_into().ok()?));
        let (width, height) = header(16)
            .zip(header(20))
            .ok_or_else(|| Fault::Protocol("the screenshot was empty".into()))?;
        Ok(Image { png, width, height })
    }
}

fn visible_area(view: &Viewport) -> Rect {
    Rect { x: view.scroll_x, y: view.scroll_y, width: view.width, height: view.height }
}
