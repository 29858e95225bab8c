//! A viewport of the model's choosing.

use std::fmt;

use chromiumoxide::cdp::browser_protocol::emulation::SetDeviceMetricsOverrideParams;
use reins_tool::ToolError;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub(crate) struct Emulated {
    width: u32,
    height: u32,
    scale: Option<f64>,
}

impl Emulated {
    pub fn checked(self) -> Result<Self, ToolError> {
        let fits = [self.width, self.height].iter().all(|side| (200..=4000).contains(side));
        match fits && (0.5..=4.0).contains(&self.scale()) {
            true => Ok(self),
            false => Err(ToolError::refused(
                "A viewport's `width` and `height` are from 200 to 4000, and its `scale` from 0.5 to 4.",
            )),
        }
    }

    pub fn command(self) -> SetDeviceMetricsOverrideParams {
        SetDeviceMetricsOverrideParams::new(self.width, self.height, self.scale(), false)
    }

    fn scale(self) -> f64 {
        self.scale.unwrap_or(1.0)
    }
}

impl fmt::Display for Emulated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {} at scale {}", self.width, self.height, self.scale())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Viewport {
    pub scroll_x: f64,
    pub scroll_y: f64,
    pub width: f64,
    pub height: f64,
    pub page_width: f64,
    pub page_height: f64,
    pub scale: f64,
    pub moves: u64,
}

/// The view that the caller's latest screenshot showed.
#[derive(Clone, Copy)]
pub(crate) struct Shot {
    pub document: u64,
    pub view: Viewport,
    /// Image pixels per CSS pixel.
    pub scale: f64,
}
