//! A PowerPoint presentation, slide by slide.

use reins_formats::markdown;
use roxmltree::Node;

use super::drawing;
use crate::{
    Result,
    package::{Element, Package, Relation, damaged, parse, target_at, target_of},
    section::{Label, Section},
};

pub(crate) fn read(package: &mut Package) -> Result<Vec<Section>> {
    let main = package.main_part()?.ok_or_else(|| damaged("it has no slides"))?;
    let relations = package.relations(&main)?;
    let xml = package.required(&main)?;
    let tree = parse(&xml)?;
    let slides = tree.root().all_within("sldId").filter_map(|id| target_at(&relations, id));
    (1..).zip(slides).map(|(number, name)| slide(package, number, name)).collect()
}

fn slide(package: &mut Package, number: usize, name: &str) -> Result<Section> {
    let relations = package.relations(name)?;
    let xml = package.required(name)?;
    let tree = parse(&xml)?;
    let mut blocks = vec![shapes(tree.root(), &relations)];
    blocks.extend(drawing::figures(package, &relations)?);
    if let Some(notes) = target_of(&relations, "notesSlide") {
        let xml = package.required(notes)?;
        let tree = parse(&xml)?;
        let bodies = tree.root().all_within("sp").filter(|shape| role(*shape) == Some("body"));
        let text = markdown::joined(bodies.map(|body| paragraphs(body, false, &[])));
        blocks.push(markdown::aside("Notes", &text));
    }
    let is_hidden = matches!(tree.root_element().value("show"), Some("0" | "false"));
    Ok(Section {
        label: Label::Slide(number),
        notes: Vec::from_iter(is_hidden.then(|| "This slide is hidden.".into())),
        text: markdown::joined(blocks),
        ..Section::default()
    })
}

/// What the shape stands for in its slide's layout.
fn role<'a>(shape: Node<'a, '_>) -> Option<&'a str> {
    Some(shape.child("nvSpPr")?.within("ph")?.value("type").unwrap_or("content"))
}

fn corner(shape: Node) -> Option<[f64; 2]> {
    const UNITS_IN_A_POINT: f64 = 12_700.0;
    let properties = shape.child("spPr").or(shape.child("grpSpPr")).unwrap_or(shape);
    let offset = properties.child("xfrm")?.child("off")?;
    let side = |name| Some(offset.value(name)?.parse::<f64>().ok()? / UNITS_IN_A_POINT);
    Some([side("x")?, side("y")?])
}

fn shapes(parent: Node, relations: &[Relation]) -> String {
    let is_title = |shape: &Node| matches!(role(*shape), Some("title" | "ctrTitle"));
    let placed = drawing::in_reading_order(parent.children(), corner);
    let (titles, others): (Vec<_>, Vec<_>) = placed.into_iter().partition(is_title);
    let title = |shape| markdown::heading(1, &paragraphs(shape, false, relations));
    let other = |shape: Node| match shape.name() {
        "sp" => paragraphs(shape, matches!(role(shape), Some("content" | "body")), relations),
        "pic" => markdown::picture(shape.within("cNvPr").and_then(|own| own.value("descr"))),
        "tbl" => {
            let cells =
                |row: Node| row.all("tc").map(|it| paragraphs(it, false, relations)).collect();
            markdown::table(&shape.all("tr").map(cells).collect::<Vec<_>>())
        }
        "Fallback" | "timing" => String::new(),
        _ => shapes(shape, relations),
    };
    markdown::joined(titles.into_iter().map(title).chain(others.into_iter().map(other)))
}

fn paragraphs(shape: Node, is_list: bool, relations: &[Relation]) -> String {
    let line = |paragraph: Node| {
        let mut text = String::new();
        for run in paragraph.children() {
            let words = run.within("t").and_then(|own| own.text()).unwrap_or_default();
            let address = run.within("hlinkClick").and_then(|link| target_at(relations, link));
            let look = run.child("rPr").unwrap_or(run);
            let marks = markdown::Marks {
                is_raised: look.number("baseline") > Some(0),
                is_struck: look.value("strike").is_some_and(|kind| kind != "noStrike"),
            };
            let words =
                if run.name() == "br" { "\n".into() } else { markdown::link(words, address) };
            markdown::add_marked(&mut text, &words, marks);
        }
        let settings = paragraph.child("pPr");
        let has = |name| settings.is_some_and(|own| own.child(name).is_some());
        match is_list && !has("buNone") || has("buChar") || has("buAutoNum") {
            true => {
                markdown::item(settings.and_then(|it| it.number("lvl")).unwrap_or(0), "-", &text)
            }
            false => text,
        }
    };
    let lines = shape.all_within("p").map(line).filter(|line| !line.trim().is_empty());
    lines.collect::<Vec<_>>().join("\n")
}
