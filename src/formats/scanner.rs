//! The punctuation, quotes and bracketed comments that Newick and NEXUS share.

use crate::error::{AtLine, Fault, FileProblem, Problem};

#[derive(Clone)]
pub(crate) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// The line of `at`.
    pub line: usize,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, at: 0, line: 1 }
    }

    pub(crate) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves on by so many bytes, and returns them.
    pub(crate) fn advance(&mut self, bytes: usize) -> &'a str {
        let passed = &self.rest()[..bytes];
        let text = self.text.as_bytes();
        let ends_line = |&at: &usize| text[self.at + at] == b'\n' || text.get(self.at + at + 1) != Some(&b'\n');
        self.line += memchr::memchr2_iter(b'\n', b'\r', passed.as_bytes()).filter(ends_line).count();
        self.at += bytes;
        passed
    }

    /// Moves to the next character that is neither white space nor in a comment, and returns it.
    pub(crate) fn peek(&mut self) -> Result<Option<char>, Fault> {
        self.peek_past(char::is_whitespace)
    }

    /// The same, but stops at the end of a line too.
    pub(crate) fn peek_in_line(&mut self) -> Result<Option<char>, Fault> {
        self.peek_past(|c| c.is_whitespace() && c != '\n' && c != '\r')
    }

    fn peek_past(&mut self, blank: impl Fn(char) -> bool) -> Result<Option<char>, Fault> {
        let mut depth = 0;
        for (offset, c) in self.rest().char_indices() {
            match c {
                '[' => depth += 1,
                ']' if depth > 0 => depth -= 1,
                _ if depth > 0 || blank(c) => {}
                _ => {
                    self.advance(offset);
                    return Ok(Some(c));
                }
            }
        }
        if depth > 0 { Err(self.fault(FileProblem::Unclosed("a comment in square brackets").into())) } else { Ok(None) }
    }

    pub(crate) fn take(&mut self, wanted: char) -> Result<bool, Fault> {
        let found = self.peek()? == Some(wanted);
        self.at += usize::from(found);
        Ok(found)
    }

    /// Quoted, with a doubled quote standing for itself; or bare, up to a comment or a character that `ends` it.
    /// Line ends are dropped, since some programs wrap lines in the middle of a name or number.
    pub(crate) fn word(&mut self, ends: impl Fn(char) -> bool) -> Result<String, Fault> {
        let Some(quote @ ('\'' | '"')) = self.peek()? else {
            let length = self.rest().find(|c| ends(c) || c == '[').unwrap_or(self.rest().len());
            let length = self.rest()[..length].trim_end().len();
            return Ok(self.advance(length).replace(['\n', '\r'], ""));
        };
        let mut word = String::new();
        loop {
            let length = self.rest()[1..]
                .find(quote)
                .ok_or_else(|| self.fault(FileProblem::Unclosed("a quoted name").into()))?;
            word.extend(self.advance(length + 2)[1..=length].chars().filter(|c| !['\n', '\r'].contains(c)));
            if !self.rest().starts_with(quote) {
                return Ok(word);
            }
            word.push(quote);
        }
    }

    pub(crate) fn fault(&self, problem: Problem) -> Fault {
        problem.at(self.line)
    }
}
