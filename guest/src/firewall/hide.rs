//! Replaces the secrets in one text.

use context_gateway_scanner::Grade;

use super::Firewall;
use super::knowledge::Knowledge;
use super::ledger::{Finding, Findings};
use super::site::Site;
use super::vault::Finder;
use crate::agent::Frame;
use crate::json::InputError;

/// Passes are repeated until one finds nothing new, which is nearly always the second. The bound keeps time linear.
const MAX_PASSES: usize = 8;

impl Firewall {
    /// Repeats `pass` while it learns new values. A value that line 9 names as a password may also stand unlabelled in
    /// line 2.
    pub(super) fn until_settled<T>(
        &mut self,
        mut pass: impl FnMut(&mut Self, &mut Findings) -> Result<T, InputError>,
    ) -> Result<(T, Vec<Finding>), InputError> {
        let mut findings = Findings::default();
        let mut passes = 0;
        loop {
            let before = self.revision();
            let outcome = pass(self, &mut findings)?;
            passes += 1;
            if self.revision() == before || passes == MAX_PASSES {
                return Ok((outcome, findings.finish()));
            }
            findings.restart();
        }
    }

    /// `text` with its secrets hidden. `None` if nothing changes.
    pub(super) fn hide(&mut self, text: &[u8], site: Site, findings: &mut Findings) -> Option<Vec<u8>> {
        #[cfg(feature = "faults")]
        if !site.treatment.only_learns {
            super::faults::provoke(text);
        }
        findings.latest.clear();
        let may_be_framed = site.is_output && site.origin.is_some();
        let Some(output) = may_be_framed.then(|| Frame::output_in(text)).flatten() else {
            return self.hide_sections(text, site, findings);
        };
        let (frame, mut hidden) = (Site { is_output: false, ..site }, Vec::with_capacity(text.len()));
        for (piece, site) in
            [(&text[..output.start], frame), (&text[output.clone()], site), (&text[output.end..], frame)]
        {
            hidden.extend_from_slice(self.hide_sections(piece, site, findings).as_deref().unwrap_or(piece));
        }
        (hidden != text).then_some(hidden)
    }

    fn hide_sections(&mut self, text: &[u8], site: Site, findings: &mut Findings) -> Option<Vec<u8>> {
        let sections = site.origin.filter(|_| site.is_output).map(|origin| origin.sections(text, &self.workplace));
        let Some(sections) = sections.filter(|sections| !sections.is_empty()) else {
            return self.knowledge.hide_section(text, site, findings);
        };
        let mut hidden = Vec::with_capacity(text.len());
        for (span, origin) in sections {
            let site = Site { origin: Some(&origin), ..site };
            let section = self.knowledge.hide_section(&text[span.clone()], site, findings);
            hidden.extend_from_slice(section.as_deref().unwrap_or(&text[span]));
        }
        (hidden != text).then_some(hidden)
    }
}

impl Knowledge {
    fn hide_section(&mut self, text: &[u8], site: Site, findings: &mut Findings) -> Option<Vec<u8>> {
        let mut hidden = self.hide_once(text, site, findings)?;
        // Hiding one secret can expose another that was joined to it. Hide that now, so that redacting twice equals
        // once.
        for _ in 1..MAX_PASSES {
            let Some(further) = self.hide_once(&hidden, site, findings) else { break };
            hidden = further;
        }
        Some(hidden)
    }

    fn hide_once(&mut self, text: &[u8], site: Site, findings: &mut Findings) -> Option<Vec<u8>> {
        let mut found = self.find(text, site, Finder::Conversation);
        found.retain(|finding| !(site.treatment.shows_examples && finding.grade == Grade::Example));
        if found.is_empty() || site.treatment.only_learns {
            return None;
        }
        let mut hidden = Vec::with_capacity(text.len());
        self.ledger.write_hidden(text, &found, site, findings, &mut hidden);
        (hidden != text).then_some(hidden)
    }
}
