const DIGITS: usize = 12;

/// Short enough to type, and random enough never to repeat on one machine.
pub fn new_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()[..DIGITS].to_owned()
}

pub fn is_id(text: &str) -> bool {
    text.len() == DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
