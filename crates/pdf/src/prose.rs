//! Lines of running text as paragraphs and headings.

use reins_formats::markdown;

use super::fragments::{Fragment, is_counter};

/// A shorter line was ended on purpose, as an address's is.
const SHORTEST_WRAPPED_EMS: f64 = 11.0;

fn is_wide(letter: char) -> bool {
    matches!(letter, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

/// Adds a line that goes on from the text, mending a word that was split between them.
pub(super) fn run_on(text: &mut String, line: &str) {
    let word = text.rsplit(' ').next().unwrap_or_default();
    match word.strip_suffix(['-', '\u{2010}']).filter(|start| !start.is_empty()) {
        Some(start) => {
            let rest = line
                .split(' ')
                .next()
                .unwrap_or_default()
                .trim_end_matches(|c: char| !c.is_alphanumeric());
            let start = start.trim_start_matches(|c: char| !c.is_alphanumeric());
            // The hyphen of a code or an address is its own.
            if start.chars().all(char::is_alphabetic) && rest.chars().all(char::is_lowercase) {
                text.pop();
            }
        }
        None if text.is_empty() || text.ends_with(is_wide) && line.starts_with(is_wide) => {}
        None => text.push(' '),
    }
    *text += line;
}

/// Whether the next line's first word had no room between this line and `edge`.
pub(super) fn is_full(line: &Fragment, next: &Fragment, edge: f64) -> bool {
    let letters = next.text.chars().count().max(1) as f64;
    let word = next.text.chars().take_while(|c| *c != ' ' && !is_wide(*c)).count() as f64;
    line.right + (next.right - next.left) * (word + 2.0) / letters > edge
}

pub(super) fn paragraphs(lines: &[&[Fragment]], usual_size: f64) -> String {
    let lines: Vec<Fragment> = lines.iter().map(|line| as_one(line)).collect();
    let is_together = |above: &Fragment, line: &Fragment| {
        line.baseline - above.baseline < 1.7 * line.size
            && (line.size / above.size - 1.0).abs() < 0.1
    };
    markdown::joined(lines.chunk_by(is_together).map(|lines| {
        let edge = lines.iter().map(|line| line.right).fold(f64::MIN, f64::max);
        let full = lines.array_windows().filter(|[above, line]| is_full(above, line, edge)).count();
        let is_running = full > 1 && full * 3 >= (lines.len() - 1) * 2;
        let mut text = lines[0].text.clone();
        for [above, line] in lines.array_windows() {
            let is_wrapped = above.right - above.left > SHORTEST_WRAPPED_EMS * above.size
                && is_full(above, line, edge)
                && !is_counter(line.text.split(' ').next().unwrap_or_default())
                && (is_running || !line.text.starts_with(char::is_uppercase));
            match is_wrapped {
                true => run_on(&mut text, &line.text),
                false => text.extend(["\n", &line.text]),
            }
        }
        match lines[0].size / usual_size {
            _ if text.chars().count() > 120 => text,
            1.6.. => markdown::heading(1, &text),
            1.2.. => markdown::heading(2, &text),
            _ => text,
        }
    }))
}

/// A wide gap stays as two spaces.
fn as_one(line: &[Fragment]) -> Fragment {
    let longest = line.iter().max_by_key(|own| own.text.len()).unwrap_or(&line[0]);
    let mut whole = Fragment { size: longest.size, baseline: longest.baseline, ..line[0].clone() };
    for next in &line[1..] {
        let is_far = next.left - whole.right > 2.0 * whole.size;
        whole.text.extend([if is_far { "  " } else { " " }, &next.text]);
        whole.right = whole.right.max(next.right);
    }
    whole
}
