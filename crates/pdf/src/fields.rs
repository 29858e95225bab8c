//! A page's form values and comments.

use hayro::{
    hayro_syntax::{
        object::{self, Array, Dict, Name, Object},
        page::Page,
    },
    kurbo::Rect,
};

const DEEPEST_FIELD: usize = 16;
const IS_PASSWORD: u32 = 1 << 13;
const IS_RADIO: u32 = 1 << 15;
const IS_PUSH_BUTTON: u32 = 1 << 16;
/// What the bytes 0x80 to 0xa0 mean in PDF's own encoding. The others are Latin-1.
const UPPER_CODES: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";

fn decode(bytes: &[u8]) -> String {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into(),
        None => {
            let upper = |byte: u8| UPPER_CODES.chars().nth(byte.checked_sub(0x80)?.into());
            bytes.iter().map(|&byte| upper(byte).unwrap_or(byte.into())).collect()
        }
    }
}

pub(super) fn text_at(owner: &Dict, key: &str) -> Option<String> {
    Some(decode(owner.get::<object::String>(key)?.as_bytes()))
}

fn texts_of(value: Object) -> Vec<String> {
    match value {
        Object::String(text) => vec![decode(text.as_bytes())],
        Object::Name(name) => vec![reins_formats::decode_text(&name).into()],
        Object::Stream(stream) => Vec::from_iter(stream.decoded().ok().map(|it| decode(&it))),
        Object::Array(items) => items.iter::<Object>().flat_map(texts_of).collect(),
        _ => Vec::new(),
    }
}

/// Where each checkbox and radio button is, and whether it is ticked. Its own name may say nothing.
pub(super) fn boxes(page: &Page) -> Vec<(Rect, bool)> {
    let annotations = page.raw().get::<Array>("Annots");
    let own = |widget: Dict| {
        widget.get::<Name>("Subtype").filter(|kind| &**kind == b"Widget")?;
        let [x0, y0, x1, y1] = widget.get::<[f64; 4]>("Rect")?;
        Some((Rect::new(x0, y0, x1, y1), &*widget.get::<Name>("AS")? != b"Off"))
    };
    annotations.iter().flat_map(|all| all.filter_iter::<Dict>()).filter_map(own).collect()
}

pub(super) fn of(page: &Page) -> String {
    let annotations = page.raw().get::<Array>("Annots");
    let mut fields = Vec::new();
    let mut comments = Vec::new();
    for annotation in annotations.iter().flat_map(|all| all.filter_iter::<Dict>()) {
        match annotation.get::<Name>("Subtype").as_deref() {
            Some(b"Widget") => fields.extend(field(annotation).filter(|it| !fields.contains(it))),
            Some(b"Link" | b"Popup" | b"FreeText") => {}
            _ => comments.extend(text_at(&annotation, "Contents").filter(|it| !it.is_empty())),
        }
    }
    let list = |title: &str, lines: Vec<String>| match lines.is_empty() {
        true => String::new(),
        false => lines.iter().fold(title.to_owned(), |text, line| {
            text + "\n- " + &line.replace("\r\n", "\n").replace(['\r', '\n'], "\n  ")
        }),
    };
    reins_formats::markdown::joined([list("Form fields:", fields), list("Comments:", comments)])
}

/// "name: value". A field takes from those above it what it does not say itself.
fn field(widget: Dict) -> Option<String> {
    let line = std::iter::successors(Some(widget), |own| own.get::<Dict>("Parent"));
    let line: Vec<Dict> = line.take(DEEPEST_FIELD).collect();
    let inherited = |key| line.iter().find_map(|own| own.get::<Object>(key));
    let flags = line.iter().find_map(|own| own.get::<u32>("Ff")).unwrap_or(0);
    let kind = texts_of(inherited("FT")?).concat();
    if kind == "Btn" && flags & IS_PUSH_BUTTON != 0 {
        return None;
    }
    let name = line.iter().rev().filter_map(|own| text_at(own, "T")).collect::<Vec<_>>().join(".");
    let name = match line.iter().find_map(|own| text_at(own, "TU")) {
        Some(label) if !label.is_empty() && label != name => format!("{label} ({name})"),
        _ => name,
    };
    let values = inherited("V").map(texts_of).unwrap_or_default();
    let options = inherited("Opt").and_then(Object::into_array);
    let options: Vec<_> =
        options.iter().flat_map(|all| all.iter::<Object>()).map(texts_of).collect();
    let shown = |value: &String| {
        let option = match kind.as_str() {
            "Btn" => value.parse().ok().and_then(|index: usize| options.get(index)),
            _ => options.iter().find(|option| option.first() == Some(value)),
        };
        option.and_then(|option| option.last()).unwrap_or(value).clone()
    };
    let value = values.iter().map(shown).collect::<Vec<_>>().join(", ");
    let value = match (kind.as_str(), value.as_str()) {
        ("Btn", "" | "Off") if flags & IS_RADIO != 0 => "(none chosen)".into(),
        ("Btn", "" | "Off") => "not ticked".into(),
        ("Btn", "Yes" | "On" | "1") if flags & IS_RADIO == 0 => "ticked".into(),
        ("Sig", _) if inherited("V").is_some() => "(signed, which was not checked)".into(),
        (_, "") => "(empty)".into(),
        ("Tx", _) if flags & IS_PASSWORD != 0 => reins_host::redact::MASK.into(),
        _ => value,
    };
    Some(format!("{name}: {value}"))
}
