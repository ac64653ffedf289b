//! Finds where JSON values end, without parsing them.
//!
//! It only matches brackets and quotes, so it is several times as fast as a parser's skip, which stops at each escape.
//! It is right for valid JSON. Other text may be cut wrongly or refused, so use it on text that a parser also reads.

/// The part of a JSON text that has yet to be read. Each method first skips white space.
pub struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    /// Runs `read` on `json`. `None` if that fails, or leaves more than white space.
    pub fn read_all<T>(json: &'a str, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut cursor = Self(json);
        read(&mut cursor).filter(|_| cursor.rest().is_empty())
    }

    /// All that is left.
    pub fn rest(&mut self) -> &'a str {
        self.0 = self.0.trim_ascii_start();
        self.0
    }

    /// Takes a value whose length the caller knows.
    pub fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest().split_at(length);
        self.0 = rest;
        taken
    }

    /// Takes the next value, as JSON text.
    pub fn value(&mut self) -> Option<&'a str> {
        let length = value_length(self.rest().as_bytes())?;
        Some(self.advance(length))
    }

    /// Takes an array. `element` is called with the index of each element, and must take it.
    pub fn array<T>(&mut self, element: impl FnMut(&mut Self, usize) -> Option<T>) -> Option<Vec<T>> {
        self.list('[', ']', element)
    }

    /// Takes an object. `member` is called with each key, in its quotes, and must take the value.
    pub fn object<T>(&mut self, mut member: impl FnMut(&mut Self, &'a str) -> Option<T>) -> Option<Vec<T>> {
        self.list('{', '}', |cursor, _| {
            let key = cursor.value().filter(|key| key.starts_with('"'))?;
            cursor.take(':')?;
            member(cursor, key)
        })
    }

    fn take(&mut self, punctuation: char) -> Option<()> {
        self.rest().strip_prefix(punctuation).map(|rest| self.0 = rest)
    }

    fn list<T>(
        &mut self,
        open: char,
        close: char,
        mut item: impl FnMut(&mut Self, usize) -> Option<T>,
    ) -> Option<Vec<T>> {
        self.take(open)?;
        let mut items = Vec::new();
        while self.take(close).is_none() {
            if !items.is_empty() {
                self.take(',')?;
            }
            items.push(item(self, items.len())?);
        }
        Some(items)
    }
}

/// The keys, in their quotes, and the values of an object. `None` if `json` is no object.
pub(crate) fn split_object(json: &str) -> Option<Vec<(&str, &str)>> {
    Cursor::read_all(json, |cursor| cursor.object(|cursor, key| Some((key, cursor.value()?))))
}

/// The elements of an array. `None` if `json` is no array.
pub(crate) fn split_array(json: &str) -> Option<Vec<&str>> {
    Cursor::read_all(json, |cursor| cursor.array(|cursor, _| cursor.value()))
}

fn value_length(text: &[u8]) -> Option<usize> {
    if !matches!(text.first()?, b'"' | b'[' | b'{') {
        let is_in_scalar = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        return Some(text.iter().take_while(is_in_scalar).count()).filter(|&length| length > 0);
    }
    let (mut length, mut depth) = (0, 0_usize);
    loop {
        let byte = *text.get(length)?;
        length += 1;
        match byte {
            b'"' => length += closing_quote(&text[length..])? + 1,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some(length);
        }
    }
}

/// The first quote that is not escaped, which is one after an even number of backslashes.
fn closing_quote(text: &[u8]) -> Option<usize> {
    let backslashes_before = |at: usize| text[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
    memchr::memchr_iter(b'"', text).find(|&at| backslashes_before(at).is_multiple_of(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_brackets_in_strings_end_nothing() {
        let elements = [r#""a\"]\\""#, r#"{"}":["\\\"",{}]}"#, "-1.5e+3", "null", "[ ]", r#""é""#];
        assert_eq!(split_array(&format!(" [ {} ]\n", elements.join(" ,\t"))), Some(elements.to_vec()));
        assert_eq!(
            split_object(r#"{"a\"" : 1, "b":{"c":2}}"#),
            Some(vec![(r#""a\"""#, "1"), (r#""b""#, r#"{"c":2}"#)])
        );
    }

    #[test]
    fn text_that_is_cut_short_or_goes_on_is_refused() {
        for json in ["", "[", "[1,]", "[1 2]", r#"["a\"]"#, "[[1]", "[1]]", "[1] x", "[é]", "{}"] {
            assert_eq!(split_array(json), None, "{json}");
        }
    }
}
