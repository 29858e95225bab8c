//! Steps in plain words.

use std::fmt;

use reins_page::{Click, History, counted};

use crate::step::{Act, Each, Expect, Reading, RowRule, Step, Tab, Target, TextPlace};

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.role.as_str() {
            "textbox" | "searchbox" | "spinbutton" | "combobox" => "field",
            "listbox" => "list",
            "radio" => "option",
            "menuitem" => "menu item",
            "clickable" | "generic" => "item",
            "scrollable" | "dropzone" => "area",
            "file" => "file field",
            role => role,
        };
        match self.name.as_str() {
            "" if kind == crate::step::ANY_ROLE => write!(f, "something")?,
            "" => write!(f, "the unnamed {kind}")?,
            name => write!(f, "the {kind} “{name}”")?,
        }
        for (index, RowRule { is, has, column, .. }) in self.row.iter().enumerate() {
            match (is, column, index) {
                (Some(is), Some(column), 0) => write!(f, " in the row where {column} is “{is}”")?,
                (Some(is), Some(column), _) => write!(f, " and {column} is “{is}”")?,
                (Some(is), None, 0) => write!(f, " in the row of “{is}”")?,
                (Some(is), None, _) => write!(f, " and “{is}”")?,
                (None, Some(column), _) => write!(
                    f,
                    " in the row where {column} has “{}”",
                    has.as_deref().unwrap_or_default()
                )?,
                (None, ..) => write!(f, " beside “{}”", has.as_deref().unwrap_or_default())?,
            }
        }
        if !self.list.is_empty() {
            write!(f, " in the list “{}”", self.list)?;
        }
        if !self.section.is_empty() {
            write!(f, " under “{}”", self.section)?;
        }
        if !self.leads_to.is_empty() {
            write!(f, " that leads to {}", self.leads_to)?;
        }
        if !self.field.is_empty() {
            write!(f, " that the page calls “{}”", self.field)?;
        }
        match self.frame.as_deref() {
            None => Ok(()),
            Some("") => write!(f, " in a frame"),
            Some(frame) => write!(f, " in the frame “{frame}”"),
        }
    }
}

impl Step {
    /// `number` is its own, from 1.
    pub fn sentence(&self, number: usize) -> String {
        let act = self.act.to_string();
        match &self.each {
            _ if self.optional => format!("{act}, if it is there"),
            Some(Each::Item(name)) => format!("{act}, for each item of {name}"),
            Some(Each::Row { steps: 1, .. }) => format!("{act}, in every such row, on every page"),
            Some(Each::Row { steps, together }) => {
                let last = number + steps - 1;
                let rest = match last - number {
                    1 => format!("step {last}"),
                    _ => format!("steps {} to {last}", number + 1),
                };
                let how = if *together {
                    "once for each page of them"
                } else {
                    "for each, on every page"
                };
                format!("{act}, in every such row, with {rest} {how}")
            }
            None => act,
        }
    }
}

impl fmt::Display for Act {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Open { address, new_tab } => {
                format!("Open {address}{}", if *new_tab { " in a new tab" } else { "" })
            }
            Self::Go(History::Back) => "Go back".into(),
            Self::Go(History::Forward) => "Go forward".into(),
            Self::Go(History::Reload) => "Reload the page".into(),
            Self::Click { on, how, modifiers, hold_ms } => {
                let click = Click { kind: *how, modifiers: modifiers.clone(), hold_ms: *hold_ms };
                format!("{} {on}{}", click.verb()[0], click.manner())
            }
            Self::Type { into, text, place, enter } => {
                typing(into, text, *place)
                    + if *enter { ", and press Enter to send its form" } else { "" }
            }
            Self::Press { key, times, on } => {
                let times = times.filter(|times| *times > 1).map(|times| format!(" {times} times"));
                let place =
                    on.as_ref().map_or("wherever the focus is".into(), |on| format!("in {on}"));
                format!(
                    "Press {key}{} {place}{}",
                    times.unwrap_or_default(),
                    if self.sends_form() { " to send its form" } else { "" }
                )
            }
            Self::Hover { on } => format!("Point at {on}"),
            Self::Scroll { on: Some(on), .. } => format!("Scroll {on}"),
            Self::Scroll { on: None, .. } => "Scroll the page".into(),
            Self::Drag { from, to } => format!("Drag {from} onto {to}"),
            Self::Upload { to, files } => format!("Upload “{}” with {to}", files.join("”, “")),
            Self::Answer { says, accept, text } => {
                let text = text.as_ref().map(|text| format!(", with “{text}”")).unwrap_or_default();
                format!(
                    "{} the dialog that says “{says}”{text}",
                    if *accept { "Accept" } else { "Dismiss" }
                )
            }
            Self::SwitchTab(Tab::New) => "Switch to the tab that has opened".into(),
            Self::SwitchTab(Tab::Previous) => "Switch back to the tab before".into(),
            Self::Wait { text } => format!("Wait until the page shows “{text}”"),
            Self::Read(Reading { after, skip, link: true, first_row, name, .. }) => {
                let link =
                    if *skip == 0 { "the link".into() } else { format!("link {}", skip + 1) };
                let row = if *first_row { "first row" } else { "row" };
                format!("Read {link} in the {row} with “{after}”, as {name}")
            }
            Self::Read(Reading { after, skip, first_row: true, name, .. }) => {
                let column = after.split('|').nth(*skip).unwrap_or_default().trim();
                format!("Read “{column}” of the table's first row, as {name}")
            }
            Self::Read(Reading { after, skip, back: true, name, .. }) => {
                format!("Read cell {} before “{after}”, as {name}", skip + 1)
            }
            Self::Read(Reading { after, skip: 0, name, .. }) => {
                format!("Read what follows “{after}”, as {name}")
            }
            Self::Read(Reading { after, skip, name, .. }) => {
                format!("Read cell {} after “{after}”, as {name}", skip + 1)
            }
            Self::Extract { list, path, pages } => {
                let extent = pages.map_or("every page".into(), |pages| counted(pages, "page"));
                let by = list.next.iter().map(|next| format!(", clicking “{}”", next.name));
                format!("Collect {extent} of the list into {path}{}", by.collect::<String>())
            }
            Self::Manual { what } => format!("Stop, since a routine cannot do this: {what}"),
        })
    }
}

fn typing(into: &Target, text: &str, place: TextPlace) -> String {
    match (text, place) {
        ("true", _) if into.is_toggle() => format!("Tick {into}"),
        ("false", _) if into.is_toggle() => format!("Untick {into}"),
        ("", TextPlace::Replace) => format!("Clear {into}"),
        (_, TextPlace::Replace | TextPlace::Option) => format!("Set {into} to “{text}”"),
        (_, TextPlace::Line) => format!("Add the line “{text}” to {into}"),
        (_, TextPlace::End) => format!("Add “{text}” to {into}"),
        (_, TextPlace::Caret) => format!("Type “{text}” at the caret in {into}"),
    }
}

impl Expect {
    pub fn words(&self) -> Option<String> {
        let writes: Vec<String> = self.writes.iter().flatten().map(ToString::to_string).collect();
        let parts = [
            (!writes.is_empty())
                .then(|| format!("the site takes the change ({})", writes.join(", "))),
            (!self.says.is_empty()).then(|| format!("the page says “{}”", self.says)),
            (!self.address.is_empty()).then(|| format!("the address is under {}", self.address)),
            (!self.text.is_empty()).then(|| format!("the page shows “{}”", self.text)),
            self.download.then(|| "a file is downloaded".into()),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| format!("Then {}", parts.join(", and ")))
    }
}
