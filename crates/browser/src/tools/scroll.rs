use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchMouseEventParams, DispatchMouseEventType, MouseButton,
};
use reins_page::{Act, Done, Report, Scrolled};
use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;

use super::Common;
use crate::{
    Browser, Result, TabCall,
    act::mouse_event,
    document::Document,
    page::{Element, Point, PointTarget},
    step::Step,
};

pub(super) struct Scroll(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    #[serde(flatten)]
    target: PointTarget,
    #[serde(default)]
    dx: f64,
    #[serde(default)]
    dy: f64,
    #[serde(flatten)]
    common: Common,
}

/// What the script did: it scrolled, or found that only the wheel, turned at this point, would.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Attempt {
    Scrolled(Scrolled),
    Wheel(Point),
}

impl Tool for Scroll {
    type Args = Args;
    const NAME: &'static str = "browser.scroll";
    const TITLE: &'static str = "Scroll";
    const DESCRIPTION: &'static str = "Scrolls the page, or the area round a target, by dx and dy pixels. Actions scroll by themselves.";
    const TIER: Tier = Tier::Control;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let call = self.0.tab_call(args.common.timeout.get()).await?;
        let element = call.locate_point(&args.target).await?;
        let (dx, dy) = (args.dx, args.dy);
        if dx == 0.0 && dy == 0.0 && element.is_none() {
            refuse!("Give `dy` or `dx` in pixels, such as 600, or a target to bring into view.");
        }
        let targets = element.iter().map(|element| element.target.clone()).collect();
        let summary = Summary::of(Act::Scroll { right: dx, down: dy }, targets);
        let step = Step::on(call, Tier::Control, element.as_ref(), summary).await?;
        Ok(step
            .with_screenshot(args.common.screenshot)
            .run(move |call| scroll(call, element, dx, dy)))
    }
}

async fn scroll(call: TabCall, element: Option<Element>, dx: f64, dy: f64) -> Result<Report> {
    let document = match &element {
        Some(element) => element.document.clone(),
        None => call.approved_page().await?,
    };
    let cause = call.begin_once_awake(&document).await?;
    call.begin_effect();
    if let Some(element) = element.as_ref().filter(|_| dx == 0.0 && dy == 0.0) {
        call.ask::<IgnoredAny>(&document, "reveal", json!({ "id": element.id })).await?;
        // The page hears of it, and shows what it held back, only in the next frames.
        call.ask::<IgnoredAny>(&document, "rest", ()).await?;
        return call.conclude(cause, [Done::BroughtIntoView(element.mention())]).await;
    }
    let request = json!({ "id": element.as_ref().map(|element| element.id), "dx": dx, "dy": dy });
    // A map or a canvas has no scroller, and pans by the wheel.
    let attempt = match element.as_ref().and_then(|element| element.point) {
        Some(point) => Attempt::Wheel(point),
        None => call.ask(&document, "scroll", request).await?,
    };
    let done = match attempt {
        Attempt::Scrolled(scrolled) => Done::Scrolled(scrolled),
        Attempt::Wheel(point) => {
            turn_wheel(&call, &document, point, dx, dy).await?;
            Done::TurnedWheel
        }
    };
    call.conclude(cause, [done]).await
}

async fn turn_wheel(
    call: &TabCall,
    document: &Arc<Document>,
    point: Point,
    dx: f64,
    dy: f64,
) -> Result<()> {
    let point = call.place(document, point, true).await?.in_process;
    let wheel = mouse_event(DispatchMouseEventType::MouseWheel, point, MouseButton::None, 0);
    let wheel = DispatchMouseEventParams { delta_x: Some(dx), delta_y: Some(dy), ..wheel };
    call.acknowledged(call.mouse(document, wheel)).await?;
    call.ask::<IgnoredAny>(document, "rest", ()).await.map(drop)
}
