//! What must hold for any input, for the fuzzer.

use crate::{servers, text};

pub fn config(bytes: &[u8]) {
    let before = reins_formats::decode_text(bytes);
    if let Ok(value) = text::parse_value(&before) {
        let warnings = &mut Vec::new();
        for (name, entry) in servers::named(&value["mcpServers"], warnings) {
            let _ =
                servers::McpSection::read(&name, &entry, warnings).map(|read| read.config(&name));
        }
    }
    if text::check(&before).is_ok()
        && let Ok(after) = text::with_changes(&before, vec![("tools.browser.enabled", true.into())])
    {
        assert!(text::check(&after).is_ok(), "saving a setting broke the config: {after}");
        let saved = text::parse_value(&after).unwrap_or_default();
        assert_eq!(saved["tools"]["browser"]["enabled"], true, "{after}");
    }
}
