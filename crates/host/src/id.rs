/// Short enough to type, and random enough never to repeat on one machine.
pub fn new_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()[..12].to_owned()
}
