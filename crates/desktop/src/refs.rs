//! The short names that a model uses for elements.

use std::collections::HashMap;

use reins_tool::{ToolError, quote, shorten};

use crate::{Element, Result, Window};

#[derive(Default)]
pub(crate) struct Refs {
    pub last: u64,
    pub bound: HashMap<u64, (Window, Element)>,
}

impl Refs {
    pub fn avoid(&mut self, result: &str) {
        let numbers = result
            .split("[e")
            .skip(1)
            .filter_map(|rest| rest.split_once(']')?.0.parse::<u32>().ok());
        self.last = numbers.map(u64::from).fold(self.last, u64::max);
    }

    pub fn number_for(&mut self, window: &Window, element: &Element) -> u64 {
        let known = self
            .bound
            .iter()
            .find(|(_, (within, bound))| within.id == window.id && is_same(bound, element));
        if let Some((number, _)) = known {
            return *number;
        }
        self.last += 1;
        self.bound.insert(self.last, (window.clone(), element.clone()));
        self.last
    }

    pub fn get(&self, name: &str) -> Result<(Window, Element)> {
        let number = name.trim().strip_prefix('e').and_then(|number| number.parse().ok());
        number.and_then(|number| self.bound.get(&number).cloned()).ok_or_else(|| {
            ToolError::refused(format!(
                "{} is not a ref of the desktop. Get one from computer_inspect.",
                quote(&shorten(name, 20))
            ))
        })
    }
}

/// An app may make a control anew, with the same name in the same place.
pub(crate) fn is_same(a: &Element, b: &Element) -> bool {
    (a.role, &a.name, &a.row) == (b.role, &b.name, &b.row)
        && (a.identity == b.identity || !a.name.is_empty() && a.area == b.area)
}
