use std::{sync::Arc, time::Duration};

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchMouseEventParams, DispatchMouseEventType as Kind, MouseButton,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{
    Fault, Result, Visit,
    connect::Reply,
    page::{Element, Point, Refusal},
    state::Document,
};

/// A frame in another process scrolls the page round it a moment after it scrolls itself.
const OUTER_SCROLL_TIME: Duration = Duration::from_millis(400);
const FRAME_TIME: Duration = Duration::from_millis(16);

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

#[derive(Deserialize)]
struct Delivery {
    delivered: bool,
    blocked: Option<Refusal>,
}

impl Visit {
    /// Waits until the element can take the pointer, and returns where, for its own process.
    /// With `press`, the page's guard is then armed, and `delivered` must follow.
    pub async fn aim(&self, element: &Element, press: bool) -> Result<Point> {
        let give_up = self.within(OUTER_SCROLL_TIME);
        loop {
            let request = json!({ "id": element.id, "point": element.point, "press": press, "timeoutMs": self.page_patience() });
            let point = self.ask(&element.document, "aim", request).await?;
            match self.place(&element.document, point, true).await {
                Ok(placed) => {
                    if press {
                        self.driver.tell_overlay(self.tab, "ripple", placed.in_tab);
                    }
                    return Ok(placed.in_process);
                }
                Err(Fault::Told(_)) if tokio::time::Instant::now() < give_up => {
                    tokio::time::sleep(FRAME_TIME).await
                }
                Err(fault) => {
                    let _ = self.ask::<Delivery>(&element.document, "disarm", ()).await;
                    return Err(fault);
                }
            }
        }
    }

    pub async fn click(&self, element: &Element, button: Button, clicks: u8) -> Result<()> {
        let point = self.aim(element, true).await?;
        let (button, held) = match button {
            Button::Left => (MouseButton::Left, 1),
            Button::Right => (MouseButton::Right, 2),
            Button::Middle => (MouseButton::Middle, 4),
        };
        // Sent together: a move alone is held until the next frame, and a press flushes it.
        let mut last = self
            .mouse(&element.document, mouse_event(Kind::MouseMoved, point, MouseButton::None, 0));
        for count in 1..=clicks {
            for (kind, held) in [(Kind::MousePressed, held), (Kind::MouseReleased, 0)] {
                let event = DispatchMouseEventParams {
                    click_count: Some(count.into()),
                    ..mouse_event(kind, point, button.clone(), held)
                };
                last = self.mouse(&element.document, event);
            }
        }
        self.delivered(&element.document, last).await
    }

    pub async fn hover(&self, element: &Element) -> Result<()> {
        let move_to = |point| {
            self.acknowledged(self.mouse(
                &element.document,
                mouse_event(Kind::MouseMoved, point, MouseButton::None, 0),
            ))
        };
        let point = self.aim(element, false).await?;
        move_to(point).await?;
        // Leaving one menu can close it and shift the next.
        let hurried = Self { deadline: self.within(FRAME_TIME), ..self.clone() };
        match hurried.aim(element, false).await {
            Ok(now) if now != point => move_to(now).await,
            _ => Ok(()),
        }
    }

    pub fn mouse(&self, document: &Document, event: DispatchMouseEventParams) -> Reply {
        self.begin_effect();
        self.driver.input(&document.session, event)
    }

    /// Waits for the page to have handled input. A dialog or a navigation shows that it has.
    pub async fn acknowledged(&self, input: Reply) -> Result<()> {
        match self.reply(input, None).await {
            Err(fault) if !fault.is_page_moving_on() => Err(fault),
            _ => Ok(()),
        }
    }

    /// Asks the guard whether the input, of which `last` is the end, reached its target.
    pub async fn delivered(&self, document: &Arc<Document>, last: Reply) -> Result<()> {
        self.acknowledged(last).await?;
        match self.ask(document, "disarm", ()).await {
            Ok(Delivery { blocked: Some(refusal), delivered: false }) => Err(self.refusal(document, refusal)),
            Ok(Delivery { blocked: Some(refusal), delivered: true }) => Err(self.refusal(document, refusal).after(
                "The page got the start of the input, and may have reacted to it. The rest was held back.",
            )),
            Ok(Delivery { delivered: false, .. }) => Err(reins_tool::ToolError::lost(
                "The input was sent, but the target did not report receiving it. Read the page.",
            )
            .into()),
            Err(fault) if !fault.is_page_moving_on() => Err(fault),
            _ => Ok(()),
        }
    }
}

pub(crate) fn mouse_event(
    kind: Kind,
    Point { x, y }: Point,
    button: MouseButton,
    held: i64,
) -> DispatchMouseEventParams {
    let force = Some(if held == 0 { 0.0 } else { 0.5 });
    DispatchMouseEventParams {
        button: Some(button),
        buttons: Some(held),
        force,
        ..DispatchMouseEventParams::new(kind, x, y)
    }
}
