//! Cuts a stream of bytes into lines of a bounded length.

/// The most bytes in a line, without its ending.
pub const LONGEST: usize = 64;

#[derive(Debug, PartialEq)]
pub enum Line {
    Whole(Vec<u8>),
    /// It is told as soon as the limit is passed, and the rest of that line is dropped.
    TooLong,
}

#[derive(Default)]
pub struct Lines {
    begun: Vec<u8>,
    dropping: bool,
}

impl Lines {
    /// Either of CR and LF ends a line, and empty lines are skipped.
    pub fn push(&mut self, byte: u8) -> Option<Line> {
        match byte {
            b'\r' | b'\n' => {
                self.dropping = false;
                (!self.begun.is_empty()).then(|| Line::Whole(std::mem::take(&mut self.begun)))
            }
            _ if self.dropping => None,
            _ if self.begun.len() == LONGEST => {
                self.begun.clear();
                self.dropping = true;
                Some(Line::TooLong)
            }
            _ => {
                self.begun.push(byte);
                None
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_of_a_long_line_is_not_a_line() {
        let (longest, mut lines) = ("x".repeat(LONGEST), Lines::default());
        let text = format!("\r\n{longest}\r\n{longest}xtalk\nmute\n");
        let cut: Vec<Line> = text.bytes().filter_map(|byte| lines.push(byte)).collect();
        assert_eq!(cut, [Line::Whole(longest.into()), Line::TooLong, Line::Whole("mute".into())]);
    }
}
