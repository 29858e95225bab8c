//! Where a point of a frame is, seen from the frames round it.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::dom::GetFrameOwnerParams;
use reins_tool::Rect;
use serde_json::json;

use super::{Element, Point, object};
use crate::{
    Fault, Result, TabCall,
    document::{Document, value},
};

pub(crate) struct Placed {
    /// In the tab's viewport.
    pub in_tab: Point,
    /// In the outermost frame that shares the document's process. Input sent to that process goes
    /// by these, and so does not depend on the browser's hit-test data, which lags after a scroll.
    pub in_process: Point,
}

impl TabCall {
    /// With `hit_test`, refuses if anything in an outer frame covers the point.
    pub async fn place(
        &self,
        document: &Arc<Document>,
        point: Point,
        hit_test: bool,
    ) -> Result<Placed> {
        let mut placed = Placed { in_tab: point, in_process: point };
        let mut inner = document.clone();
        let mut same_process = true;
        while let Some(outer) = self.parent_document(&inner)? {
            let owner =
                self.send(&outer.session, GetFrameOwnerParams::new(inner.frame.clone())).await?;
            let element =
                self.handle(&outer, owner["backendNodeId"].as_i64().ok_or(Fault::Gone)?).await?;
            placed.in_tab = self
                .ask_with(
                    &outer,
                    "throughFrame",
                    vec![object(element), value(placed.in_tab), value(hit_test)],
                )
                .await?;
            same_process &= outer.session == document.session;
            if same_process {
                placed.in_process = placed.in_tab;
            }
            inner = outer;
        }
        Ok(placed)
    }

    /// The element's middle for its own process, once it is in view, whatever covers it.
    pub async fn centre(&self, element: &Element) -> Result<Point> {
        let point = match element.point {
            Some(point) => point,
            None => {
                let rect: Rect =
                    self.ask(&element.document, "reveal", json!({ "id": element.id })).await?;
                Point { x: rect.x + rect.width / 2.0, y: rect.y + rect.height / 2.0 }
            }
        };
        Ok(self.place(&element.document, point, false).await?.in_process)
    }

    fn parent_document(&self, document: &Document) -> Result<Option<Arc<Document>>> {
        self.with_tab(|tab| match document.frame == tab.target {
            true => Ok(None),
            false => tab
                .frames
                .get(&document.frame)
                .and_then(|frame| tab.document(frame.parent.as_ref()?))
                .map(Some)
                .ok_or(Fault::Gone),
        })?
    }
}
