//! Dragging an element, and dropping files on one.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::input::{
    CancelDraggingParams, DispatchDragEventParams, DispatchDragEventType as DragKind,
    DispatchMouseEventType as Kind, DragData, MouseButton, SetInterceptDragsParams,
};
use serde_json::json;

use super::mouse_event;
use crate::{
    Fault, Result, TabCall,
    page::{Element, Point},
};

/// Libraries begin a drag only after the pointer has gone a few pixels, and track it on the way.
const NUDGE: f64 = 8.0;
const STEPS: u8 = 4;
const DRAG_START_WAIT: Duration = Duration::from_millis(50);

/// A held button, which is let go where it was pressed if the drag ends any other way, Stop included.
struct Grip<'a> {
    call: &'a TabCall,
    element: &'a Element,
    start: Option<Point>,
}

impl Drop for Grip<'_> {
    fn drop(&mut self) {
        let cdp = &self.call.driver.cdp;
        let session = &self.element.document.session;
        if let Some(start) = self.start {
            cdp.post(session, CancelDraggingParams::default());
            for (kind, held) in [(Kind::MouseMoved, 1), (Kind::MouseReleased, 0)] {
                drop(
                    self.call
                        .driver
                        .input(session, mouse_event(kind, start, MouseButton::Left, held)),
                );
            }
        }
        cdp.post(session, SetInterceptDragsParams::new(false));
    }
}

impl TabCall {
    /// `way` is what to pass over, and last what to drop on.
    pub async fn drag(&self, from: &Element, way: &[Element]) -> Result<()> {
        let document = &from.document;
        let session = &from.document.session;
        let held =
            |kind, point| self.mouse(document, mouse_event(kind, point, MouseButton::Left, 1));
        let mut offsets = Vec::new();
        for stop in way {
            offsets.push(self.uncovered_spot(stop, from).await?);
        }
        let mut grip = Grip { call: self, element: from, start: None };
        // The browser's own drag loop would wait for a real mouse.
        self.send(session, SetInterceptDragsParams::new(true)).await?;
        self.with_tab(|tab| tab.drag = None)?;

        let mut at = self.aim(from, true).await?;
        grip.start = Some(at);
        drop(self.mouse(document, mouse_event(Kind::MouseMoved, at, MouseButton::None, 0)));
        self.delivered(document, held(Kind::MousePressed, at)).await?;
        for (index, (stop, offset)) in way.iter().zip(offsets).enumerate() {
            // What is being dragged may now cover the stop, so the spot found before has to do.
            let place = async || {
                let middle = self.centre(stop).await?;
                Ok::<_, Fault>(Point { x: middle.x + offset.x, y: middle.y + offset.y })
            };
            if index == 0 {
                // A line that is being drawn must not begin with a hook.
                let first = if stop.point.is_some() {
                    place().await?
                } else {
                    Point { x: at.x + NUDGE, ..at }
                };
                let length = (first.x - at.x).hypot(first.y - at.y).max(NUDGE);
                self.acknowledged(held(Kind::MouseMoved, between(at, first, NUDGE / length)))
                    .await?;
                self.until(self.within(DRAG_START_WAIT), |tab| tab.drag.as_ref().map(drop)).await?;
            }
            let next = place().await?;
            for step in 1..=STEPS {
                if self.with_tab(|tab| tab.drag.is_none())? {
                    let point = between(at, next, f64::from(step) / f64::from(STEPS));
                    self.acknowledged(held(Kind::MouseMoved, point)).await?;
                }
            }
            at = next;
            if let Some(data) = self.with_tab(|tab| tab.drag.clone())? {
                let data = serde_json::from_value(data)
                    .map_err(|error| Fault::Protocol(error.to_string()))?;
                let last = (index + 1 == way.len()).then_some(DragKind::Drop);
                for kind in [DragKind::DragEnter, DragKind::DragOver].into_iter().chain(last) {
                    self.send_drag(session, kind, at, &data).await?;
                }
            }
        }
        grip.start = None;
        let release = mouse_event(Kind::MouseReleased, at, MouseButton::Left, 0);
        self.acknowledged(self.mouse(document, release)).await
    }

    /// How far from the stop's middle it can be reached. What is dragged will be out of the way.
    async fn uncovered_spot(&self, stop: &Element, dragged: &Element) -> Result<Point> {
        // The first look scrolls it into view, so that the other two see it in one place.
        self.centre(stop).await?;
        let ignored = (stop.document.serial == dragged.document.serial).then_some(dragged.id);
        let spot = self.aim_past(stop, false, ignored).await?;
        let middle = self.centre(stop).await?;
        Ok(Point { x: spot.x - middle.x, y: spot.y - middle.y })
    }

    /// Returns false if the page takes no files there. The browser would then open the file itself.
    pub async fn drop_files(&self, on: &Element, files: &[String]) -> Result<bool> {
        const COPY: i64 = 1;
        let document = &on.document;
        let session = &on.document.session;
        let data =
            DragData { items: Vec::new(), files: Some(files.into()), drag_operations_mask: COPY };
        let point = self.aim(on, false).await?;
        self.ask::<()>(document, "expectFiles", json!({ "id": on.id })).await?;
        self.send_drag(session, DragKind::DragEnter, point, &data).await?;
        // Many zones lay a sheet over themselves when a drag enters, and that takes the drop.
        self.let_page_react(document).await?;
        // Over a new element, the first of these is only an entering.
        for _ in 0..2 {
            self.send_drag(session, DragKind::DragOver, point, &data).await?;
        }
        let is_welcome = self.ask(document, "takesFiles", ()).await?;
        if is_welcome {
            self.begin_effect();
        }
        let end = if is_welcome { DragKind::Drop } else { DragKind::DragCancel };
        self.send_drag(session, end, point, &data).await.map(|()| is_welcome)
    }

    async fn send_drag(
        &self,
        session: &str,
        kind: DragKind,
        at: Point,
        data: &DragData,
    ) -> Result<()> {
        let event = DispatchDragEventParams::new(kind, at.x, at.y, data.clone());
        // The generated type leaves out an empty `items`, which the browser requires.
        let sent = self
            .driver
            .cdp
            .send_changed(session, event, |event| event["data"]["items"] = json!(data.items));
        self.acknowledged(sent).await
    }
}

fn between(from: Point, to: Point, share: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}
