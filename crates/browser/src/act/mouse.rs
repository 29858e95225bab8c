use std::{sync::Arc, time::Duration};

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchMouseEventParams, DispatchMouseEventType as Kind, MouseButton,
};
use reins_page::{Click, ClickKind, Done, Trouble, TroubleKind};
use reins_tool::ErrorKind;
use serde::Deserialize;
use serde_json::json;

use super::Modifiers;
use crate::{
    Fault, Result, TabCall,
    connect::Reply,
    document::{Document, Id},
    page::{Element, Point, Refusal},
};

/// A frame in another process scrolls the page round it a moment after it scrolls itself.
const OUTER_SCROLL_TIME: Duration = Duration::from_millis(400);
/// A page that wants a hold of one second times it with a timer, which fires a little late.
const HOLD_MARGIN: Duration = Duration::from_millis(100);
const FRAME_TIME: Duration = Duration::from_millis(16);

/// Input that ends a gesture. It is sent when this is dropped, so that Stop leaves nothing down.
struct Release<F: FnOnce() -> Reply>(Option<F>);

impl<F: FnOnce() -> Reply> Drop for Release<F> {
    fn drop(&mut self) {
        drop(self.0.take().map(|release| release()));
    }
}

#[derive(Deserialize)]
struct Delivery {
    delivered: bool,
    blocked: Option<Refusal>,
}

impl TabCall {
    /// Waits until the element can take the pointer, and returns where, for its own process.
    /// With `press`, the page's guard is then armed, and `delivered` must follow.
    pub async fn aim(&self, element: &Element, press: bool) -> Result<Point> {
        self.aim_past(element, press, None).await
    }

    /// As `aim`, as if the element of the same frame with the id `ignored` were not there.
    pub async fn aim_past(
        &self,
        element: &Element,
        press: bool,
        ignored: Option<Id>,
    ) -> Result<Point> {
        let give_up = self.within(OUTER_SCROLL_TIME);
        loop {
            let request = json!({ "id": element.id, "point": element.point, "press": press, "ignored": ignored, "timeoutMs": self.page_patience() });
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

    pub async fn click(&self, element: &Element, click: &Click) -> Result<()> {
        match self.click_at(element, self.aim(element, true).await?, click).await {
            // The pointer's arrival can swap an icon. The guard held back all of that click.
            Err(fault) if was_covered_on_arrival(&fault) => {
                self.click_at(element, self.aim(element, true).await?, click).await
            }
            clicked => clicked,
        }
    }

    async fn click_at(&self, element: &Element, point: Point, click: &Click) -> Result<()> {
        let document = &element.document;
        let (button, held, clicks) = match click.kind {
            ClickKind::Single => (MouseButton::Left, 1, 1),
            ClickKind::Double => (MouseButton::Left, 1, 2),
            ClickKind::Triple => (MouseButton::Left, 1, 3),
            ClickKind::Right => (MouseButton::Right, 2, 1),
            ClickKind::Middle => (MouseButton::Middle, 4, 1),
        };
        let modifiers =
            Modifiers::named(click.modifiers.iter().map(String::as_str)).unwrap_or_default();
        let keys = |events: Vec<_>| {
            events.into_iter().for_each(|event| drop(self.driver.input(&document.session, event)))
        };
        let send = |kind, button, held, count| {
            let event = mouse_event(kind, point, button, held);
            let modifiers = Some(modifiers.bits());
            self.mouse(
                document,
                DispatchMouseEventParams { click_count: Some(count), modifiers, ..event },
            )
        };
        // Sent together: a move alone is held until the next frame, and a press flushes it.
        drop(send(Kind::MouseMoved, MouseButton::None, 0, 0));
        keys(modifiers.down());
        for count in 1..clicks {
            drop(send(Kind::MousePressed, button.clone(), held, count));
            drop(send(Kind::MouseReleased, button.clone(), 0, count));
        }
        let pressed = send(Kind::MousePressed, button.clone(), held, clicks);
        let mut release = Release(Some(|| {
            let released = send(Kind::MouseReleased, button, 0, clicks);
            keys(modifiers.up());
            released
        }));
        if click.hold_ms > 0 {
            self.acknowledged(pressed).await?;
            tokio::time::sleep(Duration::from_millis(click.hold_ms) + HOLD_MARGIN).await;
        }
        let last = release.0.take().map(|release| release()).expect("it is released only here");
        self.delivered(document, last).await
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
            Ok(Delivery { blocked: Some(refusal), delivered: false }) => {
                Err(self.refusal(document, refusal))
            }
            Ok(Delivery { blocked: Some(refusal), delivered: true }) => {
                Err(self.refusal(document, refusal).after([Done::PartOfInput]))
            }
            Ok(Delivery { delivered: false, .. }) => Err(Fault::told(
                ErrorKind::Lost,
                Trouble::new(
                    "The input was sent, but the target did not report receiving it.",
                    "Read the page.",
                ),
            )),
            Err(fault) if !fault.is_page_moving_on() => Err(fault),
            _ => Ok(()),
        }
    }
}

fn was_covered_on_arrival(fault: &Fault) -> bool {
    let report = fault.report();
    report.done.is_empty()
        && report.trouble.is_some_and(|trouble| trouble.kind == TroubleKind::Covered)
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
