use std::time::Duration;

use async_trait::async_trait;
use chromiumoxide::cdp::browser_protocol::input::{
    CancelDraggingParams, DispatchDragEventParams, DispatchDragEventType,
    DispatchMouseEventType as Kind, DragData, MouseButton, SetInterceptDragsParams,
};
use reins_policy::{Consequence, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Common;
use crate::{
    Browser, Fault, Result, Visit,
    act::mouse_event,
    page::{Element, Point, PointTarget},
    step::Step,
};

pub(super) struct Drag(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    from: PointTarget,
    to: PointTarget,
    #[serde(flatten)]
    common: Common,
}

#[async_trait]
impl Tool for Drag {
    type Args = Args;
    const NAME: &'static str = "browser.drag";
    const TITLE: &'static str = "Drag an element";
    const DESCRIPTION: &'static str = "Drags one target and drops it on another.";

    fn tier(_: &Args) -> Tier {
        Tier::Control
    }

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let visit = self.0.visit(args.common.timeout.get()).await?;
        let (from, to) =
            (visit.require_point(&args.from).await?, visit.require_point(&args.to).await?);
        if from.document.session != to.document.session {
            return Err(ToolError::refused(
                "The two targets are in frames of different sites, between which nothing can be dragged.",
            ));
        }
        let summary =
            Summary::new(["Drag", "Dragged"], format!("{} onto {}", from.label(), to.label()));
        let step = Step::on_elements(visit, Tier::Control, &[&from, &to], summary)?
            .with_facts(|facts| facts.consequence = Consequence::named_by(&to.facts.name));
        Ok(step.with_screenshot(args.common.screenshot).run(|visit| async move {
            let cause = visit.begin(&from.document)?;
            drag(&visit, &from, &to).await?;
            visit.conclude(cause, format!("Dragged {} onto {}.", from.line(), to.line())).await
        }))
    }
}

/// Libraries begin a drag only after the pointer has gone a few pixels, and track it on the way.
const NUDGE: f64 = 8.0;
const STEPS: u8 = 4;
const DRAG_START_WAIT: Duration = Duration::from_millis(50);

/// A held button, which is let go where it was pressed if the drag ends any other way, Stop included.
struct Grip<'a> {
    visit: &'a Visit,
    element: &'a Element,
    start: Option<Point>,
}

impl Drop for Grip<'_> {
    fn drop(&mut self) {
        let (cdp, session) = (&self.visit.driver.cdp, &self.element.document.session);
        if let Some(start) = self.start {
            cdp.post(session, CancelDraggingParams::default());
            for (kind, held) in [(Kind::MouseMoved, 1), (Kind::MouseReleased, 0)] {
                drop(
                    self.visit
                        .driver
                        .input(session, mouse_event(kind, start, MouseButton::Left, held)),
                );
            }
        }
        cdp.post(session, SetInterceptDragsParams::new(false));
    }
}

async fn drag(visit: &Visit, from: &Element, to: &Element) -> Result<()> {
    let (document, session) = (&from.document, &from.document.session);
    let held = |kind, point| visit.mouse(document, mouse_event(kind, point, MouseButton::Left, 1));
    // The first look scrolls it into view, so that the other two see it in one place.
    visit.centre(to).await?;
    let (uncovered, middle) = (visit.aim(to, false).await?, visit.centre(to).await?);
    let mut grip = Grip { visit, element: from, start: None };
    // The browser's own drag loop would wait for a real mouse.
    visit.send(session, SetInterceptDragsParams::new(true)).await?;
    visit.with_tab(|tab| tab.drag = None)?;

    let start = visit.aim(from, true).await?;
    grip.start = Some(start);
    drop(visit.mouse(document, mouse_event(Kind::MouseMoved, start, MouseButton::None, 0)));
    visit.delivered(document, held(Kind::MousePressed, start)).await?;
    visit.acknowledged(held(Kind::MouseMoved, Point { x: start.x + NUDGE, ..start })).await?;
    let native = visit.until(visit.within(DRAG_START_WAIT), |tab| tab.drag.clone()).await?;

    // What is being dragged may now cover the target, so the spot found before the press has to do.
    let now = visit.centre(to).await?;
    let end = Point { x: now.x + uncovered.x - middle.x, y: now.y + uncovered.y - middle.y };
    if native.is_none() {
        for step in (1..=STEPS).map(|step| f64::from(step) / f64::from(STEPS)) {
            visit
                .acknowledged(held(
                    Kind::MouseMoved,
                    Point {
                        x: start.x + (end.x - start.x) * step,
                        y: start.y + (end.y - start.y) * step,
                    },
                ))
                .await?;
        }
    }
    if let Some(data) = visit.with_tab(|tab| tab.drag.take())? {
        let data: DragData =
            serde_json::from_value(data).map_err(|error| Fault::Protocol(error.to_string()))?;
        for kind in [
            DispatchDragEventType::DragEnter,
            DispatchDragEventType::DragOver,
            DispatchDragEventType::Drop,
        ] {
            let event = Dropping(DispatchDragEventParams::new(kind, end.x, end.y, data.clone()));
            visit.acknowledged(visit.driver.cdp.send(session, event)).await?;
        }
    }
    grip.start = None;
    visit
        .acknowledged(
            visit.mouse(document, mouse_event(Kind::MouseReleased, end, MouseButton::Left, 0)),
        )
        .await
}

/// The generated type leaves out an empty `items`, which the browser requires.
struct Dropping(DispatchDragEventParams);

impl serde::Serialize for Dropping {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut params = serde_json::json!(self.0);
        params["data"]["items"] = serde_json::json!(self.0.data.items);
        params.serialize(serializer)
    }
}

impl chromiumoxide::types::Method for Dropping {
    fn identifier(&self) -> chromiumoxide::types::MethodId {
        self.0.identifier()
    }
}

impl chromiumoxide::types::Command for Dropping {
    type Response = serde_json::Value;
}
