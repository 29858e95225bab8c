//! The Markdown that readers of documents write. Only what would break a table is escaped, so that a
//! value can be copied as it stands.

pub fn table_row<T: AsRef<str>>(cells: impl IntoIterator<Item = T>) -> String {
    let mut row = String::from("|");
    for cell in cells {
        let lines = cell.as_ref().split(['\r', '\n']).map(str::trim).filter(|it| !it.is_empty());
        row.push(' ');
        for (index, line) in lines.enumerate() {
            row += if index > 0 { "<br>" } else { "" };
            row += &line.replace('|', "\\|");
        }
        row += " |";
    }
    row + "\n"
}

pub fn table_rule(columns: usize) -> String {
    format!("|{}\n", "---|".repeat(columns))
}

/// The first row is the header. Nothing, if no cell has text.
pub fn table(rows: &[Vec<String>]) -> String {
    let has_text = |cell: &String| !cell.trim().is_empty();
    let width = rows.iter().filter_map(|row| row.iter().rposition(has_text)).max();
    let Some(width) = width.map(|last| last + 1) else { return String::new() };
    let mut text = String::new();
    for (index, row) in rows.iter().filter(|row| row.iter().any(has_text)).enumerate() {
        text += &table_row((0..width).map(|column| row.get(column).map_or("", String::as_str)));
        text += &if index == 0 { table_rule(width) } else { String::new() };
    }
    text
}

pub fn heading(level: usize, text: &str) -> String {
    match text.trim() {
        "" => String::new(),
        text => format!("{} {}", "#".repeat(level.clamp(1, 6)), text.replace('\n', " ")),
    }
}

pub fn item(depth: usize, marker: &str, text: &str) -> String {
    match text.trim() {
        "" => String::new(),
        text => format!("{}{marker} {text}", "  ".repeat(depth.min(8))),
    }
}

pub fn link(text: &str, address: Option<&str>) -> String {
    match address.filter(|address| address.contains(':') && !address.ends_with(text.trim())) {
        Some(address) => format!("[{text}]({address})"),
        None => text.into(),
    }
}

#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub is_raised: bool,
    pub is_struck: bool,
}

/// Adds a piece to a line. Unmarked, a power or a struck price would run into the next number.
pub fn add_marked(line: &mut String, piece: &str, marks: Marks) {
    if marks.is_struck && !piece.trim().is_empty() {
        match line.ends_with("~~") {
            true => line.truncate(line.len() - 2),
            false => *line += "~~",
        }
        return line.extend([piece, "~~"]);
    }
    let is_figure = piece.trim_start_matches(['-', '−']).starts_with(char::is_numeric);
    if marks.is_raised && is_figure && line.ends_with(char::is_numeric) {
        line.push('^');
    }
    *line += piece;
}

pub fn picture(description: Option<&str>) -> String {
    match description.map(str::trim).filter(|text| !text.is_empty()) {
        Some(text) => format!("[Picture: {text}]"),
        None => "[Picture]".into(),
    }
}

/// A line of its own for what stands apart from the text, such as a header or a slide's notes.
pub fn aside(label: &str, text: &str) -> String {
    match text.trim() {
        "" => String::new(),
        text if text.starts_with('|') => format!("{label}:\n\n{text}"),
        text => format!("{label}: {text}"),
    }
}

pub fn joined(blocks: impl IntoIterator<Item = String>) -> String {
    let mut text = String::new();
    for block in blocks.into_iter().filter(|block| !block.trim().is_empty()) {
        text += if text.is_empty() { "" } else { "\n\n" };
        text += block.trim_end();
    }
    text
}

/// A list's counter in a format that Word or OpenDocument names.
pub fn counter(number: usize, format: &str) -> String {
    const ROMAN: [(usize, &str); 9] = [
        (100, "c"),
        (90, "xc"),
        (50, "l"),
        (40, "xl"),
        (10, "x"),
        (9, "ix"),
        (5, "v"),
        (4, "iv"),
        (1, "i"),
    ];
    match format {
        _ if !(1..400).contains(&number) => number.to_string(),
        "lowerLetter" | "a" => {
            char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26))
        }
        "lowerRoman" | "i" => {
            let mut left = number;
            let digits = ROMAN.map(|(worth, digit)| {
                let times = left / worth;
                left %= worth;
                digit.repeat(times)
            });
            digits.concat()
        }
        "upperLetter" | "A" => counter(number, "a").to_uppercase(),
        "upperRoman" | "I" => counter(number, "i").to_uppercase(),
        _ => number.to_string(),
    }
}
