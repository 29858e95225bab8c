//! A text field, which takes text with no keys.

use atspi_common::State;
use reins_desktop::Result;
use reins_tool::ToolError;

use super::{bus::Object, walk::Node};

pub(crate) struct Field(Object);

/// Where text would go.
#[derive(PartialEq)]
pub(crate) struct Caret {
    field: String,
    offset: i32,
}

impl Field {
    pub(super) fn focused_among(nodes: &[Node]) -> Option<Self> {
        let takes_text = |node: &Node| {
            node.text.is_some() && node.states.contains(State::Focused | State::Editable)
        };
        nodes.iter().find_map(|node| {
            Self::focused_among(&node.children)
                .or_else(|| takes_text(node).then(|| Self(node.object.clone())))
        })
    }

    pub fn has_focus(&self) -> bool {
        zbus::block_on(self.0.states()).is_ok_and(|it| it.contains(State::Focused | State::Showing))
    }

    async fn offset(&self) -> Option<i32> {
        self.0.property("Text", "CaretOffset").await.filter(|it| *it >= 0)
    }

    pub fn caret(&self) -> Option<Caret> {
        Some(Caret { field: self.0.path.to_string(), offset: zbus::block_on(self.offset())? })
    }

    /// At most that many characters, and none of a selection, which an app makes of its own suggestion.
    pub fn text_before_caret(&self, most: usize) -> Option<String> {
        zbus::block_on(async {
            let (end, _) = self.selection().await.ok()??;
            self.0.ask("Text", "GetText", &((end - most as i32).max(0), end)).await.ok()
        })
    }

    /// It is empty at the caret if nothing is selected.
    async fn selection(&self) -> zbus::Result<Option<(i32, i32)>> {
        let Some(caret) = self.offset().await else { return Ok(None) };
        // The count of selections can leave out one that runs backwards, as a suggestion does.
        let (one, other): (i32, i32) = match self.0.ask("Text", "GetSelection", &0).await {
            Err(zbus::Error::MethodError(..)) => (caret, caret),
            answer => answer?,
        };
        let (start, end) = (one.min(other), one.max(other));
        Ok(Some(if 0 <= start && start < end { (start, end) } else { (caret, caret) }))
    }

    /// In place of the selection, as typing would. Returns false, with nothing done, if the field takes none so.
    pub fn insert(&self, text: &str) -> Result<bool> {
        zbus::block_on(self.replace_selection(text))
            .map_err(|_| ToolError::lost("The app did not say whether it took the text."))
    }

    async fn replace_selection(&self, text: &str) -> zbus::Result<bool> {
        let interfaces: Vec<String> = self.0.ask("Accessible", "GetInterfaces", &()).await?;
        let is_editable = interfaces.iter().any(|it| it == "org.a11y.atspi.EditableText");
        let Some((start, end)) = self.selection().await?.filter(|_| is_editable) else {
            return Ok(false);
        };
        if start < end {
            self.0.ask::<bool>("EditableText", "DeleteText", &(start, end)).await?;
        }
        let is_taken =
            self.0.ask("EditableText", "InsertText", &(start, text, text.len() as i32)).await?;
        if self.offset().await == Some(start) {
            let after = start + text.chars().count() as i32;
            self.0.ask::<bool>("Text", "SetCaretOffset", &after).await?;
        }
        Ok(is_taken)
    }
}
