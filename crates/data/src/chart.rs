//! A chart's definition, and the points that it has now.

use reins_protocol::{ChartKind, ChartSeries};
use reins_tool::{ToolError, refuse};
use serde::{Deserialize, Serialize};

use crate::engine::{Engine, Rows, as_table, identifier};

const MOST_POINTS: usize = 2000;
const MOST_SERIES: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub id: String,
    pub title: String,
    pub kind: ChartKind,
    pub sql: String,
    pub x: String,
    pub y: Vec<String>,
    pub bins: u32,
    /// It is drawn again when a file that it was loaded from changes.
    pub live: bool,
    /// Counts its drawings and other changes.
    pub revision: u32,
    pub labels: Vec<String>,
    pub series: Vec<ChartSeries>,
    /// Why a live chart still shows its last good data.
    pub error: Option<String>,
}

impl Chart {
    pub(crate) async fn draw(&mut self, engine: &Engine) -> Result<(), ToolError> {
        if self.kind != ChartKind::Histogram && !(1..=MOST_SERIES).contains(&self.y.len()) {
            refuse!("Give 1 to {MOST_SERIES} columns of numbers as `y`.");
        }
        let Rows { columns, rows } = engine.select(&self.points()?, MOST_POINTS + 1).await?;
        if rows.len() > MOST_POINTS {
            refuse!("That is over {MOST_POINTS} points. Aggregate or sample them in the SQL.");
        }
        let number = |cell: &Option<String>| {
            cell.as_deref()?.parse().ok().filter(|number: &f64| number.is_finite())
        };
        let series = columns.into_iter().enumerate().skip(1).map(|(at, name)| ChartSeries {
            name,
            values: rows.iter().map(|row| number(&row[at])).collect(),
        });
        self.series = series.collect();
        self.labels = rows
            .iter()
            .map(|row| reins_tool::shorten(row[0].as_deref().unwrap_or("(none)"), 200))
            .collect();
        (self.revision, self.error) = (self.revision + 1, None);
        Ok(())
    }

    /// A cell that is no number fails the cast, and so is never drawn as zero.
    fn points(&self) -> Result<String, ToolError> {
        let source = as_table(&self.sql)?;
        let x = identifier(&self.x);
        let numbers = self
            .y
            .iter()
            .map(|name| identifier(name))
            .map(|y| format!("{y}::DOUBLE AS {y}"))
            .collect::<Vec<_>>()
            .join(", ");
        Ok(match self.kind {
            ChartKind::Histogram => format!(
                "(WITH numbers AS (SELECT {x}::DOUBLE AS v FROM {source} WHERE isfinite({x}::DOUBLE)),
                 span AS (SELECT min(v) AS low, max(v) AS high, coalesce(nullif(high - low, 0), 1) / {bins} AS rough,
                   pow(10, floor(log10(rough))) AS unit, unit * list_filter([1, 2, 2.5, 5, 10], lambda m: m * unit >= rough * 0.999)[1] AS width FROM numbers),
                 counts AS (SELECT floor(v / width + 1e-9)::BIGINT AS bin, count(*) AS n FROM numbers, span GROUP BY 1),
                 bins AS (SELECT unnest(range(min(bin), max(bin) + 1)) AS bin FROM counts)
                 SELECT printf('%.10g to %.10g', bin * width, (bin + 1) * width), coalesce(n, 0) AS count FROM bins LEFT JOIN counts USING (bin), span ORDER BY bin)",
                bins = self.bins.clamp(1, 200)
            ),
            ChartKind::Scatter => format!("(SELECT {x}::DOUBLE AS \" x\", {numbers} FROM {source} WHERE {x} IS NOT NULL)"),
            _ => format!("(SELECT {x} AS \" x\", {numbers} FROM {source})"),
        })
    }
}
