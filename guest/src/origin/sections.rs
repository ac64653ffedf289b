//! Output that quotes several files: a search's hits, a diff, or `head` on many.

use std::ops::Range;

use super::Origin;
use crate::workplace::Workplace;

const MAX_PATH_BYTES: usize = 300;

impl Origin {
    /// The stretches of `text` that each come from one file, with that file's origin. Together they cover all of it.
    /// Empty if it names none.
    pub fn sections(&self, text: &[u8], workplace: &Workplace) -> Vec<(Range<usize>, Origin)> {
        let Some(folder) = &self.sections_from else { return Vec::new() };
        let Ok(text) = str::from_utf8(text) else { return Vec::new() };
        let mut starts: Vec<(usize, Option<&str>)> = vec![(0, None)];
        let (mut at, mut is_under_heading) = (0, false);
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]) {
            let line = &text[at..end];
            if line.is_empty() {
                break;
            }
            let start = &line[..line.floor_char_boundary(MAX_PATH_BYTES)];
            let current = starts.last().and_then(|(_, path)| *path);
            let heading = heading(start.trim_end());
            is_under_heading |= heading.is_some();
            let continues = current.filter(|path| {
                start.starts_with("--") || start.strip_prefix(path).is_some_and(|rest| rest.starts_with('-'))
            });
            let path = if is_under_heading { heading.or(current) } else { gutter(start).or(continues) };
            if path != current {
                starts.push((at, path));
            }
            at = end;
        }
        if starts.len() == 1 {
            return Vec::new();
        }
        let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([text.len()]);
        let origin = |path: Option<&str>| match path {
            Some(path) => {
                let file = Origin::of_file(&workplace.absolute_from(folder, path), workplace);
                let bare = self.bare.clone().or(file.bare.clone()).map(|bare| bare.behind(path));
                Origin { bare, placeholders: self.placeholders.clone(), ..file }
            }
            None => Origin { sections_from: None, ..self.clone() },
        };
        starts.iter().zip(ends).map(|((start, path), end)| (*start..end, origin(*path))).collect()
    }
}

fn heading(line: &str) -> Option<&str> {
    let of_diff = || Some(line.strip_prefix("diff --git ")?.rsplit_once(" b/")?.1);
    let of_head = || line.strip_prefix("==> ")?.strip_suffix(" <==");
    let of_search = || line.strip_suffix(':').filter(|path| path.starts_with('/') && is_path(path));
    of_diff().or_else(of_head).or_else(of_search)
}

fn gutter(line: &str) -> Option<&str> {
    let path = &line[..line.find(|next| !is_in_path(next))?];
    if !line[path.len()..].starts_with(':') {
        return None;
    }
    // In `a.yml-3-key: value`, a line of context, the colon is the line's own.
    let is_context =
        path.split('-').skip(1).any(|piece| piece.parse::<u32>().is_ok()) && !path.rsplit('-').next()?.contains('.');
    (is_path(path) && !is_context).then_some(path)
}

fn is_path(text: &str) -> bool {
    text.contains(['/', '.']) && !text.starts_with('-') && text.chars().all(is_in_path)
}

fn is_in_path(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '/' | '.' | '_' | '-' | '@' | '+' | '[' | ']' | '(' | ')' | '~')
}
