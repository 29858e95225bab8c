//! The sheets of Excel's workbooks.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xls, Xlsx};

use super::{
    Sheet,
    address::{MOST_COLUMNS, MOST_ROWS, Place},
    cells::{Filler, Form, Look, text_of},
    parts::Parts,
};
use crate::{Result, kind::HAS_PASSWORD, package::damaged};

pub(super) struct Book<'a> {
    cells: Xlsx<Cursor<&'a [u8]>>,
    pub parts: Parts<'a>,
}

pub(super) struct Formula {
    pub place: Place,
    /// Without its `=`.
    pub text: String,
    /// Whether the stored result is nothing, or 0.
    result: [bool; 2],
}

fn empty_sheets(listed: &[calamine::Sheet]) -> Vec<Sheet> {
    let sheet = |own: &calamine::Sheet| Sheet {
        name: own.name.clone(),
        is_hidden: own.visible != SheetVisible::Visible,
        ..Sheet::default()
    };
    listed.iter().filter(|own| own.typ == SheetType::WorkSheet).map(sheet).collect()
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self {
            parts: Parts::open(bytes)?,
            cells: Xlsx::new(Cursor::new(bytes)).map_err(damaged)?,
        })
    }

    /// With no cells yet.
    pub fn sheets(&self) -> Vec<Sheet> {
        empty_sheets(self.cells.sheets_metadata())
    }

    pub fn fill(&mut self, sheet: Sheet, form: Form) -> Result<Sheet> {
        let name = sheet.name.clone();
        let mut filler = Filler::new(sheet);
        let mut reader = self.cells.worksheet_cells_reader(&name).map_err(damaged)?;
        let look = |style: &calamine::Style| {
            style.number_format.as_ref().map(|it| Look::of(&it.format_code))
        };
        let looks: Vec<Look> =
            reader.styles().iter().map(|it| look(it).unwrap_or_default()).collect();
        let plain = Look::default();
        let mut has_gap = false;
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let text = text_of(cell.get_value(), looks.get(style).unwrap_or(&plain), form);
            has_gap |= text.is_empty();
            filler.put(cell.get_position().into(), text)?;
        }
        drop(reader);
        if has_gap || self.parts.awaits_calculation {
            self.mark_uncomputed(&mut filler, form)?;
        }
        if form != Form::Plain {
            filler.sheet.hidden_rows = self.parts.hidden_rows(&name)?;
            filler.sheet.comments = self.parts.comments(&name)?;
        }
        Ok(filler.sheet)
    }

    fn mark_uncomputed(&mut self, filler: &mut Filler, form: Form) -> Result<()> {
        let formulas = self.formulas(&filler.sheet.name)?;
        // Libraries that cannot calculate store 0 for every result, and ask for a calculation.
        let zeros_mean_nothing = self.parts.awaits_calculation
            && formulas.iter().all(|formula| formula.result.contains(&true));
        for Formula { place, text, result: [is_missing, _] } in formulas {
            if is_missing || zeros_mean_nothing {
                filler.sheet.uncomputed.push(place);
                filler.put(place, format!("={text}"))?;
                let row =
                    filler.sheet.rows.get_mut(place[0] as usize).filter(|_| form == Form::Plain);
                row.and_then(|row| row.get_mut(place[1] as usize)).map(String::clear);
            }
        }
        Ok(())
    }

    pub fn formulas(&mut self, sheet: &str) -> Result<Vec<Formula>> {
        let mut reader = self.cells.worksheet_cells_reader(sheet).map_err(damaged)?;
        let mut formulas = Vec::new();
        while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
            let is_zero = matches!(cell.value, DataRef::Int(0) | DataRef::Float(0.0));
            let result = [cell.value == DataRef::Empty, is_zero];
            let is_inside = cell.pos.0 < MOST_ROWS && cell.pos.1 < MOST_COLUMNS;
            let text = cell.formula.filter(|_| is_inside);
            formulas.extend(text.map(|text| Formula { place: cell.pos.into(), text, result }));
        }
        Ok(formulas)
    }

    pub fn has_1904_epoch(&self) -> bool {
        self.cells.has_1904_epoch()
    }
}

pub(super) fn old_sheets(bytes: &[u8], form: Form) -> Result<Vec<Sheet>> {
    let mut book = Xls::new(Cursor::new(bytes)).map_err(|error| match error {
        calamine::XlsError::Password => HAS_PASSWORD.into(),
        other => damaged(other),
    })?;
    let sheets = empty_sheets(book.sheets_metadata()).into_iter();
    let fill = |sheet: Sheet| {
        let range = book.worksheet_range(&sheet.name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut filler = Filler::new(sheet);
        for (row, column, value) in range.used_cells() {
            let value = match value {
                calamine::Data::DateTime(moment) => DataRef::DateTime(*moment),
                calamine::Data::Float(number) => DataRef::Float(*number),
                other => DataRef::String(other.to_string()),
            };
            let text = text_of(&value, &Look::default(), form);
            filler.put([top + row as u32, left + column as u32], text)?;
        }
        Ok(filler.sheet)
    };
    sheets.map(fill).collect()
}
