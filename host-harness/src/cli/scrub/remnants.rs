//! Finds secrets in a database's raw bytes: deleted rows in its free space and write-ahead log, and the agent's logins.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use context_gateway::Session;
use context_gateway::session_log::open_read_only;

use super::database;
use crate::stored::{DESTINATION, Item, Tally};

/// The file's header comes before that of the first page.
const FILE_HEADER_BYTES: usize = 100;

/// The secrets anywhere in the bytes of the database and of its log.
pub fn find(session: &mut Session, database: &Path) -> Result<Vec<(PathBuf, Tally)>> {
    let mut findings = Vec::new();
    for path in [database.to_owned(), database::log_of(database)].into_iter().filter(|path| path.exists()) {
        let tally = Item::Text(path.clone()).clean(session, &mut io::sink())?;
        findings.extend(tally.is_changed.then_some((path, tally)));
    }
    Ok(findings)
}

/// Whether `VACUUM` could remove a secret. If not, all are in live rows, such as a login's.
pub fn may_be_old_rows(session: &mut Session, path: &Path) -> Result<bool> {
    if database::has_log(path) {
        return Ok(true);
    }
    let database = open_read_only(path)?;
    let page_bytes: u32 = database.query_row("PRAGMA page_size", [], |row| row.get(0))?;
    let mut query = database.prepare("SELECT pageno, pagetype, unused FROM dbstat")?;
    let used = query.query_map([], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?;
    let used: HashMap<u32, (String, u32)> = used.collect::<Result<_, _>>()?;

    let (file, mut page) = (File::open(path)?, vec![0; page_bytes as usize]);
    for number in 1..=(file.metadata()?.len() / u64::from(page_bytes)) as u32 {
        file.read_exact_at(&mut page, u64::from(number - 1) * u64::from(page_bytes))?;
        let free = match used.get(&number).map(|(kind, unused)| (kind.as_str(), *unused as usize)) {
            None => Vec::from_iter(Some(0..page.len())),
            Some(("overflow", unused)) => Vec::from_iter(Some(page.len().saturating_sub(unused)..page.len())),
            Some((kind, _)) => gaps(&page, if number == 1 { FILE_HEADER_BYTES } else { 0 }, kind == "leaf"),
        };
        for bytes in free.into_iter().filter_map(|span| page.get(span)) {
            if bytes.iter().any(|&byte| byte != 0)
                && !session.redact_text(bytes, None, DESTINATION)?.findings.is_empty()
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The free parts of a page of a B-tree, as <https://sqlite.org/fileformat.html#b_tree_pages> lays it out.
fn gaps(page: &[u8], header: usize, is_leaf: bool) -> Vec<Range<usize>> {
    let number = |at: usize| page.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |pair| u16::from_be_bytes(*pair));
    let [mut block, cells, content] = [1, 3, 5].map(|field| usize::from(number(header + field)));
    let pointers_end = header + if is_leaf { 8 } else { 12 } + 2 * cells;
    let mut gaps = Vec::from_iter(Some(pointers_end..if content == 0 { page.len() } else { content }));
    // Free blocks form a chain, in ascending order.
    while block > gaps.last().map_or(0, |last| last.start) {
        gaps.push(block..block + usize::from(number(block + 2)));
        block = number(block).into();
    }
    gaps
}
