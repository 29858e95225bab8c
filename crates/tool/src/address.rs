use reins_policy::Site;
use url::Url;

use crate::{ToolError, quote, shorten};

const MAX_URL_BYTES: usize = 8192;

/// An http or https address, and its site. A bare host means https, unless it is plainly local.
pub fn parse_url(text: &str) -> Result<(Url, Site), ToolError> {
    let text = text.trim();
    let invalid = |cause: &str| {
        ToolError::refused(format!("{} cannot be opened: {cause}.", quote(&shorten(text, 100))))
    };
    if text.len() > MAX_URL_BYTES {
        return Err(invalid("it is over 8 KB"));
    }
    let has_scheme = text.split_once(':').is_some_and(|(scheme, rest)| {
        !scheme.contains(['/', '.', '[', '?']) && !rest.starts_with(|c: char| c.is_ascii_digit())
    });
    let is_local =
        text.starts_with("localhost") || text.starts_with("127.") || text.starts_with("[::1]");
    let spelled = if has_scheme {
        text.into()
    } else {
        format!("{}://{text}", if is_local { "http" } else { "https" })
    };
    let url = Url::parse(&spelled)
        .map_err(|error| invalid(&format!("{error}; give a full https address")))?;
    let site = Site::of(&url).ok_or_else(|| invalid("only http and https addresses can"))?;
    if text.starts_with('/') {
        return Err(invalid("give a full https address, with its host"));
    }
    if url.password().is_some() {
        return Err(invalid("it holds a password, and Reins never enters passwords"));
    }
    Ok((url, site))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_completed_or_refused() {
        for (given, meant) in [
            (" shop.example/a?b=c:d ", "https://shop.example/a?b=c:d"),
            ("shop.example:8443", "https://shop.example:8443/"),
            ("localhost:3000/x", "http://localhost:3000/x"),
            ("HTTP://Shop.Example", "http://shop.example/"),
        ] {
            assert_eq!(parse_url(given).unwrap().0.as_str(), meant);
        }
        for given in [
            "",
            "/cart",
            "file:///etc/passwd",
            "data:text/html,x",
            "javascript:alert(1)",
            "view-source:https://shop.example",
            "https://a:b@shop.example",
            "two words",
        ] {
            assert!(parse_url(given).is_err(), "{given}");
        }
    }
}
