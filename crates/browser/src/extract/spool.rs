//! The rows so far, kept on disk until all of the columns are known, and the file made from them.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
    path::Path,
};

use reins_formats::delimited::write_csv;
use reins_host::{Workspace, is_executed, save_new_file};
use reins_page::shorten;
use reins_tool::refuse;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{DOWNLOADS, Fault, Result};

const MOST_COLUMNS: usize = 200;
const SAMPLE_ROWS: usize = 5;
const SAMPLE_CHARS: usize = 2400;

#[derive(Deserialize)]
pub(crate) struct Column {
    key: String,
    pub label: String,
    pub kind: Kind,
    #[serde(skip)]
    is_used: bool,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Header,
    Text,
    Link,
}

/// A new CSV or JSON file. It replaces nothing, and is none that a program would act on.
#[derive(Clone)]
pub(crate) struct Destination {
    workspace: Workspace,
    pub path: String,
}

impl Destination {
    pub fn new(workspace: &Workspace, path: Option<&str>) -> Result<Self> {
        let path = path.map_or(format!("{DOWNLOADS}/list.csv"), Into::into);
        let real = workspace.resolve(&path)?;
        let shown = workspace.shown(&real).unwrap_or_default();
        if ![".csv", ".json"].iter().any(|kind| shown.to_lowercase().ends_with(kind)) {
            refuse!("`path` must name a .csv or a .json file.");
        }
        if is_executed(shown.as_ref()) {
            refuse!("Programs act on a file such as {shown}, so no list is saved there.");
        }
        if workspace.is_watched(&real) {
            refuse!("A schedule would run the rows of {shown}, so no list is saved there.");
        }
        Ok(Self { workspace: workspace.clone(), path: shown })
    }

    /// Returns its path, which has a number if the name was taken.
    fn save(&self, write: impl FnOnce(File) -> io::Result<()>) -> Result<String> {
        // A link may have been put in its way while the card was open.
        let Self { workspace, path } = Self::new(&self.workspace, Some(&self.path))?;
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let write = |draft: &Path| write(File::create(draft)?);
        if folder == DOWNLOADS {
            return Ok(workspace.save_output(folder, name, write)?);
        }
        let real = workspace.root().join(folder);
        let name = fs::create_dir_all(&real).and_then(|()| save_new_file(&real, name, write));
        let name = name.map_err(|error| Fault::failed(format!("Cannot write {path}: {error}.")))?;
        Ok(workspace.shown(&real.join(name)).unwrap_or_default())
    }
}

pub(crate) struct Spool {
    file: BufWriter<File>,
    columns: Vec<Column>,
    pub rows: usize,
    pub bytes: usize,
}

pub(crate) struct Saved {
    pub path: String,
    pub columns: Vec<String>,
    pub sample: Vec<Vec<String>>,
}

fn no_room(error: io::Error) -> Fault {
    Fault::failed(format!("The rows could not be kept: {error}."))
}

impl Spool {
    pub fn new(folder: &Path) -> Result<Self> {
        let file = BufWriter::new(tempfile::tempfile_in(folder).map_err(no_room)?);
        Ok(Self { file, columns: Vec::new(), rows: 0, bytes: 0 })
    }

    pub fn add(&mut self, columns: Vec<Column>, rows: Vec<Vec<String>>) -> Result<()> {
        let mut places = Vec::new();
        for column in columns {
            let known = self.columns.iter().position(|known| known.key == column.key);
            places.push(known.unwrap_or(self.columns.len()));
            self.columns.extend(known.is_none().then_some(column));
        }
        if self.columns.len() > MOST_COLUMNS {
            return Err(Fault::failed(format!(
                "The rows have over {MOST_COLUMNS} kinds of value."
            )));
        }
        for row in rows {
            let mut line = vec![String::new(); self.columns.len()];
            for (place, value) in places.iter().zip(row) {
                self.columns[*place].is_used |= !value.is_empty();
                self.bytes += value.len();
                line[*place] = value;
            }
            writeln!(self.file, "{}", Value::from(line)).map_err(no_room)?;
            self.rows += 1;
        }
        Ok(())
    }

    /// Where each column of the file is in a line, and its name. Links come last.
    fn layout(&self) -> (Vec<usize>, Vec<String>) {
        let kept = self.columns.iter().enumerate();
        let mut kept: Vec<_> =
            kept.filter(|(_, it)| it.is_used || it.kind == Kind::Header).collect();
        kept.sort_by_key(|(_, column)| column.kind == Kind::Link);
        let mut taken = HashSet::new();
        let named = kept.into_iter().enumerate().map(|(index, (place, column))| {
            let label = match column.label.as_str() {
                "" => format!("column {}", index + 1),
                label => shorten(label, 200),
            };
            let numbered = (2..).map(|number| format!("{label} {number}"));
            let mut names = [label.clone()].into_iter().chain(numbered);
            (place, names.find(|name| taken.insert(name.clone())).unwrap_or_default())
        });
        named.unzip()
    }

    /// The layout with only the `wanted` columns, or the name of one that there is not.
    pub fn chosen<'a>(&self, wanted: &'a [String]) -> Result<(Vec<usize>, Vec<String>), &'a str> {
        let (places, names) = self.layout();
        let place_of = |name: &str| {
            let is_it = |own: &String| own.to_lowercase() == name.trim().to_lowercase();
            names.iter().position(is_it).map(|index| places[index])
        };
        let choose = |column: &'a String| {
            let (new, old) = match column.split_once('=') {
                Some(renamed) if place_of(column).is_none() => renamed,
                _ => (column.as_str(), column.as_str()),
            };
            Ok((place_of(old).ok_or(old)?, new.trim().to_owned()))
        };
        match wanted.is_empty() {
            true => Ok((places.clone(), names.clone())),
            false => wanted.iter().map(choose).collect(),
        }
    }

    /// With all of the columns, if one that is `wanted` is not there.
    pub fn save(self, to: &Destination, wanted: &[String]) -> Result<Saved> {
        let (places, columns) = self.chosen(wanted).unwrap_or_else(|_| self.layout());
        let mut file = self.file.into_inner().map_err(|error| no_room(error.into_error()))?;
        file.rewind().map_err(no_room)?;
        let longest = (SAMPLE_CHARS / SAMPLE_ROWS / columns.len().max(1)).max(12);
        let mut sample = Vec::new();
        let rows = BufReader::new(file).lines().map(|line| {
            let line: Vec<String> = serde_json::from_str(&line?)?;
            let row: Vec<_> =
                places.iter().map(|place| line.get(*place).cloned().unwrap_or_default()).collect();
            if sample.len() < SAMPLE_ROWS {
                sample.push(row.iter().map(|value| shorten(value, longest)).collect());
            }
            Ok(row)
        });
        let path = to.save(|file| {
            match to.path.to_lowercase().ends_with(".json") {
                true => write_json(BufWriter::new(&file), &columns, rows)?,
                false => write_csv(&file, [Ok(columns.clone())].into_iter().chain(rows))?,
            }
            file.sync_all()
        })?;
        Ok(Saved { path, columns, sample })
    }
}

/// A list of objects, one to a line.
fn write_json(
    mut out: impl Write,
    columns: &[String],
    rows: impl Iterator<Item = io::Result<Vec<String>>>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, row) in rows.enumerate() {
        let members: Map<_, _> =
            columns.iter().cloned().zip(row?.into_iter().map(Value::from)).collect();
        write!(out, "{}\n{}", if index == 0 { "" } else { "," }, Value::from(members))?;
    }
    out.write_all(b"\n]\n")?;
    out.flush()
}
