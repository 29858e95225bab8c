//! Values on a page, known by the text before them.

use std::cmp::Reverse;

use crate::{
    seen::{Seen, label_of},
    step::Reading,
    template::find_whole,
};

const LONGEST_LABEL_WORDS: usize = 5;
const MARKS: [char; 5] = [' ', ':', '=', '–', '#'];
/// A label may end in the first of a pair, and the value then ends before the second.
const BRACKETS: [(char, char); 4] = [('(', ')'), ('“', '”'), ('"', '"'), ('„', '“')];

/// A dash that touches what follows is a minus sign.
fn after_marks(text: &str) -> &str {
    let rest = text.trim_start_matches(MARKS);
    let marks = &text[..text.len() - rest.len()];
    match marks.strip_suffix('–').filter(|_| !rest.is_empty() && !rest.starts_with('|')) {
        Some(before) => &text[before.len()..],
        None => rest,
    }
}

/// "Status:" or "Status: open".
fn is_labelled(line: &str) -> bool {
    let label = line.split_once(": ").map(|(label, _)| label).or(line.strip_suffix(':'));
    label.is_some_and(|label| {
        label.split(' ').count() <= LONGEST_LABEL_WORDS
            && !label.contains(|c: char| c.is_ascii_digit())
    })
}

/// The names of those that a reading uses.
pub struct Columns {
    pub label: String,
    pub value: String,
    /// Of the whole table.
    pub count: usize,
}

impl Reading {
    /// One for each place where its label stands. `has_neighbours` is false for the lines of a search.
    pub fn values_on(&self, page: &Seen, has_neighbours: bool) -> Vec<String> {
        if self.controls {
            let held = page.fields().filter(|(field, _)| label_of(field) == self.after.trim());
            let held: Vec<String> = held.map(|(_, value)| value.into()).collect();
            if !held.is_empty() {
                return held;
            }
            let lines = page.lines_with_controls();
            return self
                .values_in(&Vec::from_iter(lines.iter().map(String::as_str)), has_neighbours);
        } else if !self.link {
            return self.values_in(&page.value_lines(), has_neighbours);
        }
        let rows = page.linked_lines();
        let key = self.after.trim();
        let names =
            rows.iter().filter(|(line, _)| find_whole(line, key).is_some()).map(|(line, links)| {
                // Rows differ in which links they have, so the count starts at the label's own if it has one.
                let at = match links.iter().position(|it| *it == key) {
                    Some(own) if self.back => own.checked_sub(self.skip + 1)?,
                    Some(own) => own + self.skip + 1,
                    None => Some(self.skip).filter(|_| !self.back)?,
                };
                let name = links.get(at)?;
                find_whole(&line.replacen(name, " ", 1), key).map(|_| name.to_string())
            });
        names
            .take(if self.first_row { has_neighbours.into() } else { usize::MAX })
            .flatten()
            .collect()
    }

    fn values_in(&self, lines: &[&str], has_neighbours: bool) -> Vec<String> {
        let after = self.after.trim();
        let value = |(index, line): (usize, &&str)| {
            let above = index.checked_sub(1).map(|above| lines[above]);
            if self.first_row {
                let is_first = above.is_some_and(|above| above.trim() == after) && has_neighbours;
                let cell =
                    line.split('|').nth(self.skip).filter(|_| is_first && line.contains('|'));
                return cell.map(|cell| cell.trim().to_owned());
            } else if !self.under.is_empty() && above != Some(&self.under) {
                return None;
            }
            let start = find_whole(line, after)?;
            let after_label = &line[start + after.len()..];
            if self.back {
                let is_cell = after_label.is_empty() || after_label.starts_with(" |");
                let cells = line[..start].strip_suffix("| ").filter(|_| is_cell)?;
                return Some(cells.rsplit('|').nth(self.skip)?.trim().into());
            } else if let Some((_, closing)) = BRACKETS.iter().find(|it| after.ends_with(it.0)) {
                return Some(after_label.split_once(*closing)?.0.into());
            }
            let rest = after_marks(after_label);
            let has_colon = after_label.trim_start().starts_with(':');
            let (value, is_whole_label) = match rest.strip_prefix('|') {
                Some(cells) => (
                    cells.split('|').nth(self.skip).unwrap_or_default(),
                    start == 0 || line[..start].ends_with("| "),
                ),
                None if rest.is_empty() && has_neighbours => {
                    let is_value = |next: &&&str| **next != self.before && !is_labelled(next);
                    (lines.get(index + 1).filter(is_value).copied().unwrap_or_default(), start == 0)
                }
                None if rest.is_empty() => return None,
                // What ends a sentence is no part of the value in it.
                None => (
                    rest.split(" | ").next()?.trim_end_matches(['.', ',', ';', '!']),
                    has_colon || self.words.is_some(),
                ),
            };
            let words: Vec<&str> = value.split_whitespace().collect();
            let value = match self.words.filter(|most| *most < words.len()) {
                Some(most) => words[..most].join(" ").trim_end_matches(['.', ',', ';', '!']).into(),
                None => words.join(" "),
            };
            // "Total" is not meant by "Total weight: 3 kg", nor by "Net Total | 3".
            is_whole_label.then_some(value)
        };
        let mut found: Vec<String> = lines.iter().enumerate().filter_map(value).collect();
        if found.iter().any(|value| !value.is_empty()) {
            found.retain(|value| !value.is_empty());
        }
        found.dedup();
        found
    }

    /// The readings that give exactly this value and no other, among a page's texts and then its controls too.
    pub fn all_on(value: &str, page: &Seen) -> Vec<Self> {
        let lines = page.lines_with_controls();
        let among_controls = Self::all(value, &Vec::from_iter(lines.iter().map(String::as_str)));
        let among_controls = among_controls.into_iter().map(|it| Self { controls: true, ..it });
        Self::all(value, &page.value_lines()).into_iter().chain(among_controls).collect()
    }

    /// If it reads a table, whose first row is taken for its header.
    pub fn columns<'a>(&self, lines: &[&'a str]) -> Option<Columns> {
        let cells = |line: &'a str| Vec::from_iter(line.split('|').map(str::trim));
        let (row, label) = lines.iter().enumerate().find_map(|(row, line)| {
            Some((row, cells(line).iter().position(|cell| *cell == self.after)?))
        })?;
        // A table that only lays a form out may stand right above, and is narrower.
        let above =
            lines[..row].iter().rev().take_while(|it| it.contains(" | ")).map(|it| cells(it));
        let header = above.filter(|it| it.len() >= cells(lines[row]).len()).last()?;
        let value =
            if self.back { label.checked_sub(self.skip + 1)? } else { label + self.skip + 1 };
        let name = |at: usize| header.get(at).map(|it| it.to_string());
        Some(Columns { label: name(label)?, value: name(value)?, count: header.len() })
    }

    fn all(value: &str, lines: &[&str]) -> Vec<Self> {
        let candidates = |(index, line): (usize, &&str)| {
            let Some(start) = find_whole(line, value) else { return Vec::new() };
            let before = line[..start].trim_end_matches(MARKS);
            let reading = |after: &str, skip| Self {
                after: after.trim_matches(MARKS).into(),
                skip,
                ..Self::default()
            };
            let labels = if let Some(cells) = before.strip_suffix('|') {
                cells
                    .trim()
                    .rsplit(" | ")
                    .enumerate()
                    .map(|(skip, cell)| reading(cell, skip))
                    .collect::<Vec<_>>()
                    .into_iter()
                    .rev()
                    .collect()
            } else if before.is_empty() {
                let before = lines.get(index + 1).copied().unwrap_or_default().to_owned();
                let label = index.checked_sub(1).map(|above| reading(lines[above], 0));
                label.map(|label| Self { before, ..label }).into_iter().collect()
            } else {
                let words = before.rsplit(' ').take_while(|word| {
                    !word.contains(|c: char| c.is_ascii_digit() || ".!,|".contains(c))
                });
                let length: usize =
                    words.take(LONGEST_LABEL_WORDS).map(|word| word.len() + 1).sum();
                vec![reading(&before[before.len().saturating_sub(length.saturating_sub(1))..], 0)]
            };
            let counted = |label: Self| {
                [label.clone(), Self { words: Some(value.split_whitespace().count()), ..label }]
            };
            let later_cells = line[start + value.len()..].strip_prefix(" | ").into_iter();
            let later_cells = later_cells.flat_map(|cells| cells.split(" | ").enumerate());
            let backwards =
                later_cells.map(|(skip, cell)| Self { back: true, ..reading(cell, skip) });
            labels.into_iter().flat_map(counted).chain(backwards).collect()
        };
        let is_label = |after: &str| {
            after.contains(char::is_alphabetic) && after.split(' ').count() <= LONGEST_LABEL_WORDS
        };
        let gives_it = |reading: &Self| reading.values_in(lines, true) == [value];
        let labelled = |under_line_above: bool| {
            let readings = lines.iter().enumerate().flat_map(|(index, line)| {
                let above = index.checked_sub(1).map(|above| lines[above]);
                let under = above.filter(|above| under_line_above && is_label(above));
                let under = move |it| Self { under: under.unwrap_or_default().into(), ..it };
                candidates((index, line)).into_iter().map(under)
            });
            // A cell is a whole label, however long.
            let is_cell = |it: &Self| {
                it.back
                    || it.skip > 0
                    || lines.iter().any(|line| line.contains(&format!("{} | ", it.after)))
            };
            let is_usable = |it: &Self| {
                is_label(&it.after) || it.after.contains(char::is_alphabetic) && is_cell(it)
            };
            readings.filter(is_usable).filter(gives_it).collect::<Vec<_>>()
        };
        let mut found =
            Some(labelled(false)).filter(|it| !it.is_empty()).unwrap_or_else(|| labelled(true));
        found.sort_by_key(|reading| reading.back);
        found
    }

    /// For a link in a list with no columns, in the only or the first row that holds `key`.
    pub fn of_link(value: &str, key: &str, page: &Seen) -> Option<Self> {
        let rows = page.linked_lines();
        let (_, links) = rows.iter().find(|(_, links)| links.contains(&value))?;
        let place = |name: &str| links.iter().position(|it| *it == name);
        let (at, own) = (place(value)?, place(key));
        let skip = own.map_or(at, |own| own.abs_diff(at).saturating_sub(1));
        let back = own.is_some_and(|own| at < own);
        let reading = |first_row| Self {
            after: key.into(),
            skip,
            back,
            link: true,
            first_row,
            ..Self::default()
        };
        [false, true].map(reading).into_iter().find(|it| it.values_on(page, true) == [value])
    }

    /// For a link in the first row of a list, whose rows are known by another link that they share.
    pub fn of_first_link(value: &str, page: &Seen) -> Option<Self> {
        let rows = page.linked_lines();
        let at = rows.iter().position(|(_, links)| links.contains(&value))?;
        let count = |name: &str| rows.iter().filter(|(_, links)| links.contains(&name)).count();
        // A link that only some rows have is a record's own, such as its author. One in small letters is the list's.
        let is_the_lists = |name: &&&str| {
            name.chars().all(char::is_lowercase)
                || rows.get(at + 1).is_some_and(|(_, next)| next.contains(name))
        };
        let place = |name: &str| rows[at].1.iter().position(|it| *it == name).unwrap_or_default();
        let distance = |name: &str| place(name).abs_diff(place(value));
        let keys = rows[at].1.iter().filter(|it| **it != value).filter(is_the_lists);
        let reading =
            Self::of_link(value, keys.max_by_key(|it| (count(it), Reverse(distance(it))))?, page)?;
        Some(Self { first_row: true, ..reading })
    }

    /// For a value in the first row of a table, such as one that has just been sorted.
    pub fn of_first_row(value: &str, lines: &[&str]) -> Option<Self> {
        let is_row = |line: &str| line.contains(" | ");
        let firsts = (1..lines.len()).filter(|at| {
            is_row(lines[*at]) && is_row(lines[at - 1]) && (*at < 2 || !is_row(lines[at - 2]))
        });
        let mut readings = firsts.filter_map(|at| {
            let skip = lines[at].split('|').position(|cell| cell.trim() == value)?;
            let after = lines[at - 1].trim().into();
            Some(Self { after, skip, first_row: true, ..Self::default() })
        });
        readings.find(|reading| {
            !reading.after.contains(|c: char| c.is_ascii_digit())
                && reading.values_in(lines, true) == [value]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_found_again_by_the_text_before_it() {
        for (page, value, later, read) in [
            (
                "Total weight: 3 kg\nTotal: €42.00",
                "€42.00",
                "Total: €7.50\nTotal weight: 1 kg",
                &["€7.50"][..],
            ),
            (
                "Thanks, Bob. Your order number is A-1042. See you",
                "A-1042",
                "Thanks, Al. Your order number is B-7.",
                &["B-7"],
            ),
            ("Owner\nAda Lovelace", "Ada Lovelace", "Owner\nGrace B. Hopper", &["Grace B. Hopper"]),
            (
                "Al | 1.00 | open\nBob | 42.00 | paid",
                "paid",
                "Jim Bob | 3.00 | late\nBob | 2.00 | open",
                &["open"],
            ),
            ("Code: 12", "12", "Code: 1\nCode: 2", &["1", "2"]),
            ("Code: 12", "12", "Key: 12", &[]),
            (
                "Email\nHome a@b.example\nPhone\nHome 020 79 04",
                "020 79 04",
                "Phone\nHome 030 11 22\nEmail\nHome c@d.example",
                &["030 11 22"],
            ),
            ("Balance: 42.00", "42.00", "Balance: –42.00", &["–42.00"]),
            ("Balance – 42.00 today", "42.00", "Balance – -7.00 today", &["-7.00"]),
            ("Owner\nAda\nStatus\nopen", "Ada", "Owner\nStatus\nopen", &[""]),
            ("Owner: Ada\nStatus: open", "Ada", "Owner:\nStatus: open", &[""]),
            ("Al | Acme | open", "Acme", "Al | Acme Inc. | open", &["Acme Inc."]),
            ("Al | Acme | open", "Acme", "Al | | open", &[""]),
            ("17 | Door", "17", "4 | Back Door\n9 | Door | x", &["9"]),
            ("Enter its code (a-b) below.", "a-b", "Enter its code (c d) below.", &["c d"]),
        ] {
            let readings = Reading::all(value, &page.lines().collect::<Vec<_>>());
            let reading = readings.first().expect(page);
            assert_eq!(
                reading.values_in(&later.lines().collect::<Vec<_>>(), true),
                read,
                "{reading:?}"
            );
        }
        assert_eq!(Reading::all("12", &["12"]), []);
    }
}
