//! What text documents and presentations have in common: tables, charts and diagrams.

use reins_formats::markdown;
use roxmltree::Node;

use crate::{
    Result,
    package::{Element, Package, Relation, parse},
};

/// Markdown has no table within a table, so the inner ones follow the outermost.
#[derive(Default)]
pub(super) struct Tables {
    open: usize,
    inner: Vec<String>,
    count: usize,
}

impl Tables {
    pub fn open(&mut self) {
        self.open += 1;
    }

    pub fn close(&mut self, rows: &[Vec<String>]) -> String {
        self.open -= 1;
        let table = markdown::table(rows);
        if self.open == 0 {
            return markdown::joined([table].into_iter().chain(self.inner.drain(..)));
        }
        self.count += 1;
        self.inner.push(markdown::aside(&format!("Inner table {}", self.count), &table));
        format!("(inner table {})", self.count)
    }
}

/// A slide's shapes from the top, and each row of them from the left. `corner` gives a shape's left
/// and top in points. Those that take their place from the layout come first, as they stand.
pub(super) fn in_reading_order<'a, 'i>(
    shapes: impl Iterator<Item = Node<'a, 'i>>,
    corner: impl Fn(Node) -> Option<[f64; 2]>,
) -> Vec<Node<'a, 'i>> {
    const LEVEL: f64 = 12.0;
    let mut shapes: Vec<_> = shapes.map(|it| (corner(it).unwrap_or([f64::MIN; 2]), it)).collect();
    shapes.sort_by(|a, b| a.0[1].total_cmp(&b.0[1]));
    for row in shapes.chunk_by_mut(|a, b| b.0[1] - a.0[1] < LEVEL) {
        row.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    }
    shapes.into_iter().map(|(_, shape)| shape).collect()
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
