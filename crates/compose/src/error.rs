/// An error is one or more sentences that name the cause, and call the file "it".
pub type Result<T> = std::result::Result<T, String>;

pub(crate) fn not_made(cause: impl std::fmt::Display) -> String {
    format!("It could not be made: {cause}.")
}
