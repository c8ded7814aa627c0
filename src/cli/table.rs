//! Columns of text that line up in a terminal.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

/// The side of its column that a cell keeps to.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// Writes the columns' titles, then the rows.
pub fn write<const N: usize>(
    out: &mut dyn Write,
    columns: [(&str, Align); N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let titles = columns.map(|(title, _)| title.to_owned());
    let rows: Vec<_> = std::iter::once(titles).chain(rows).collect();
    let mut widths = [0; N];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    for row in &rows {
        let mut line = String::new();
        for ((cell, width), (_, align)) in row.iter().zip(widths).zip(columns) {
            let padding = " ".repeat(width - cell.width());
            line.extend(match align {
                Align::Left => ["  ", cell, &padding],
                Align::Right => ["  ", &padding, cell],
            });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
