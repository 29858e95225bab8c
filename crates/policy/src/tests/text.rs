use super::*;

#[test]
fn a_controls_name_tells_its_consequence() {
    use Consequence::*;
    for (name, expected) in [
        ("Pay $42.00", Some(Pays)),
        ("PLACE\u{a0}ORDER", Some(Pays)),
        ("Send money", Some(Pays)),
        ("Zahlungspflichtig bestellen", Some(Pays)),
        ("立即支付", Some(Pays)),
        ("🗑 Delete…", Some(Deletes)),
        ("Send", Some(Sends)),
        ("Save & publish", Some(Publishes)),
        ("Save", None),
        ("Postcode lookup", None),
        ("Sort order", None),
        ("Deleted items", None),
    ] {
        assert_eq!(Consequence::named_by(name), expected, "{name}");
    }
}

#[test]
fn a_message_names_hosts_but_not_mail_domains_or_numbers() {
    let message = "Open (https://Shop.example/a?b=c), then docs.rs. Mail ada@mail.example 42 times, via localhost:3000!";
    assert_eq!(
        hosts_named_in(message).collect::<Vec<_>>(),
        ["shop.example", "docs.rs", "localhost"]
    );
}
