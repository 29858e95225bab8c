//! Steps that a session repeated for each row or each value, and those that it may not need again.

use reins_page::Whereabouts;
use reins_routine::{
    step::{Act, Each},
    template::{self, placeholder},
    values::value_of,
};

use crate::{Drafting, Taken, targets::rivals_of};

const LONGEST_BODY: usize = 8;

impl Taken {
    fn turns_page(&self) -> bool {
        matches!(self.step.act, Act::Click { .. })
            && self.places.iter().any(|place| place.is_next_page)
    }

    /// Whether it does what the other does, in whichever row.
    fn is_like(&self, other: &Self) -> bool {
        match (&self.step.act, &other.step.act) {
            (Act::Answer { accept, .. }, Act::Answer { accept: too, .. }) => accept == too,
            (Act::Click { on, .. }, Act::Click { on: too, .. }) if on.ticked != too.ticked => false,
            (own, other) => own == other,
        }
    }
}

impl Drafting {
    /// The user's values that pick its row, with the columns that they are in.
    fn condition_of(&self, place: &Whereabouts) -> Vec<(String, String)> {
        let named = self.condition_cells(place).into_iter();
        named.map(|(_, cell)| (cell.column.clone(), cell.text.clone())).collect()
    }

    /// How many rows of its page met that condition.
    fn rows_like(&self, place: &Whereabouts) -> usize {
        let named = self.condition_cells(place);
        let fitting = rivals_of(place)
            .into_iter()
            .filter(|rival| rival.name && named.iter().all(|(at, _)| rival.cells.contains(at)));
        1 + fitting.map(|rival| rival.count).sum::<usize>()
    }

    /// How often the `length` steps from `start` were taken for rows of one condition, and where that ends.
    fn rounds(&self, start: usize, length: usize) -> (usize, usize) {
        let body = &self.taken[start..start + length];
        let condition = |taken: &Taken| taken.places.first().map(|place| self.condition_of(place));
        let mut rounds = 1;
        let mut end = start + length;
        loop {
            let next =
                end + self.taken[end..].iter().take_while(|taken| taken.turns_page()).count();
            let is_again = self.taken.get(next..next + length).is_some_and(|again| {
                again.iter().zip(body).all(|(again, first)| again.is_like(first))
                    && condition(&again[0]) == condition(&body[0])
            });
            if !is_again {
                return (rounds, end);
            }
            (rounds, end) = (rounds + 1, next + length);
        }
    }

    /// Where the same was done to every row that fitted the user's words, it is one loop.
    pub(crate) fn fold_rows(&mut self) {
        let mut start = 0;
        while start < self.taken.len() {
            let place = self.taken[start]
                .places
                .first()
                .filter(|place| !self.condition_of(place).is_empty());
            let least = place.map(|place| self.rows_like(place).max(2));
            let lengths = 1..=LONGEST_BODY.min((self.taken.len() - start) / 2);
            let found = least.and_then(|least| {
                let mut folds = lengths.map(|length| (length, self.rounds(start, length)));
                folds.find(|(_, (rounds, _))| *rounds >= least)
            });
            let Some((length, (_, end))) = found else {
                start += 1;
                continue;
            };
            self.taken.drain(start + length..end);
            let together = length == 1 && self.taken[start].step.act.only_types();
            let steps = if together { self.through_submit(start) } else { length };
            self.taken[start].step.each = Some(Each::Row { steps, together });
            // A run turns the pages by itself.
            while start > 0 && self.taken[start - 1].turns_page() {
                start -= 1;
                self.taken.remove(start);
            }
            start += steps;
        }
    }

    /// How many steps it takes from there until what was ticked has been acted on.
    fn through_submit(&self, start: usize) -> usize {
        let rest = &self.taken[start + 1..];
        let is_part = |taken: &&Taken| taken.has_effect() || taken.result.has_dialog();
        let before = rest.iter().take_while(|taken| !is_part(taken)).count();
        (1 + before + rest[before..].iter().take_while(is_part).count()).min(1 + rest.len())
    }

    /// Entries of one list that were chosen in a row take one parameter, with a comma between items.
    pub(crate) fn fold_items(&mut self) {
        let item = |taken: &Taken| {
            let mut act = taken.step.act.clone();
            let target = act.targets_mut().into_iter().next()?;
            let [name] = <[String; 1]>::try_from(template::names(&target.name)).ok()?;
            target.name.contains(&placeholder(&name)).then_some(())?;
            let is_tick = target.ticked.is_some() || target.role == "checkbox";
            target.name = template::replace_name(&target.name, &name, "");
            let place = taken.places.first()?;
            (is_tick && taken.step.each.is_none()).then(|| (name, (act, place.label.clone())))
        };
        let uses = |taken: &[Taken], name: &str| {
            taken
                .iter()
                .filter(|taken| taken.step.needs().iter().any(|(own, _)| own == name))
                .count()
        };
        let is_in_loop = self.taken.iter().any(|taken| taken.step.each.is_some());
        for index in (1..self.taken.len()).rev().filter(|_| !is_in_loop) {
            let first = item(&self.taken[index - 1]);
            let each = self.taken[index].step.each.take();
            let Some(((first, kind), (second, other))) = first.zip(item(&self.taken[index])) else {
                self.taken[index].step.each = each;
                continue;
            };
            let [one, more] =
                [&first, &second].map(|name| value_of(&self.values, name).unwrap_or_default());
            let has_comma = one.contains([',', ';']) || each.is_none() && more.contains([',', ';']);
            if kind != other
                || has_comma
                || [&first, &second].iter().any(|name| uses(&self.taken, name) > 1)
            {
                self.taken[index].step.each = each;
                continue;
            }
            let later = self.taken.remove(index);
            self.taken[index - 1].later.extend([later.result].into_iter().chain(later.later));
            self.taken[index - 1].step.each = Some(Each::Item(first.clone()));
            self.items.extend([one.clone(), more.clone()]);
            self.set_value(&first, format!("{one}, {more}"));
            self.values.retain(|(name, _)| *name != second);
        }
    }

    /// A dialog that a page opened by itself, such as a welcome, may not come again.
    pub(crate) fn mark_optional(&mut self) {
        for index in 1..self.last_change().unwrap_or_default() {
            let before = &self.taken[index - 1];
            let taken = &self.taken[index];
            let came_with_page = before.step.optional
                || before.all_seen().any(|seen| seen.is_new_page()) && !before.has_effect();
            let only_closes = matches!(taken.step.act, Act::Click { .. })
                && taken.places.iter().any(|place| place.in_dialog)
                && taken.step.needs().is_empty()
                && taken.step.consequence().is_none()
                && taken.all_seen().all(|seen| seen.announced().next().is_none());
            self.taken[index].step.optional = came_with_page && only_closes;
        }
    }
}
