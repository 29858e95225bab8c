//! What text documents and presentations have in common: tables, charts and diagrams.

use roxmltree::Node;

use crate::{
    Result, markdown,
    package::{Element, Package, Relation, parse},
};

/// Markdown has no table within a table, and the outer one is there to place things.
pub(super) fn table_or_layout(rows: Vec<Vec<String>>, holds_table: bool) -> String {
    match holds_table {
        true => markdown::joined(rows.into_iter().flatten()),
        false => markdown::table(&rows),
    }
}

/// The charts and diagrams of a part.
pub(super) fn figures(package: &mut Package, relations: &[Relation]) -> Result<Vec<String>> {
    let mut figures = Vec::new();
    for Relation { kind, target, .. } in relations {
        if ["chart", "diagramData"].contains(&kind.as_str())
            && let Some(xml) = package.text(target)?
        {
            let tree = parse(&xml)?;
            let words = texts(tree.root(), "t").join("; ");
            figures.push(match kind.as_str() {
                "chart" => format!("Chart: {words}\n\n{}", chart_values(tree.root())),
                _ => markdown::aside("Diagram", &words),
            });
        }
    }
    Ok(figures)
}

fn texts(parent: Node, name: &'static str) -> Vec<String> {
    parent.all_within(name).filter_map(|node| Some(node.text()?.into())).collect()
}

/// A row for each category, and a column for each series.
fn chart_values(chart: Node) -> String {
    const MOST_POINTS: usize = 10_000;
    let mut rows = vec![vec![String::new()]];
    for (column, series) in (1..).zip(chart.all_within("ser")) {
        rows[0].push(series.child("tx").map(|name| texts(name, "v").concat()).unwrap_or_default());
        for (name, column) in [("cat", 0), ("xVal", 0), ("val", column), ("yVal", column)] {
            for point in series.all(name).flat_map(|values| values.all_within("pt")) {
                let row = point.number("idx").unwrap_or(0).min(MOST_POINTS) + 1;
                rows.resize(rows.len().max(row + 1), Vec::new());
                let cells = &mut rows[row];
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = texts(point, "v").concat();
            }
        }
    }
    markdown::table(&rows)
}
