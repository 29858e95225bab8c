//! What a fetch gives.

use url::Url;

/// A page that has been fetched.
pub(crate) struct Document {
    pub url: Url,
    pub title: String,
    pub text: String,
    /// What the reader should know: an error status, or a part that is missing.
    pub notes: Vec<String>,
}
