//! What the trainer needs: every candidate of a text, measured by the code that measures it in a scan.

use std::cell::RefCell;

use super::known::Known;
use super::resolve::{Config, Pass};
use super::scanner::{credential_name, findings};
use crate::finding::Origin;
use crate::judge;
use crate::syntax::{Candidate, Verdict};

/// A candidate that the model is asked about.
pub struct Sample {
    /// One for each of [`feature_names`].
    pub measures: Vec<u8>,
    /// The text in front of the value.
    pub before: Vec<u8>,
    /// The value as it is written.
    pub value: Vec<u8>,
    /// The text after it.
    pub after: Vec<u8>,
}

thread_local! {
    /// A judge is a function pointer with no state, so the samples are collected here.
    static SAMPLES: RefCell<Vec<Sample>> = const { RefCell::new(Vec::new()) };
}

/// The names of the model's features, in order.
pub fn feature_names() -> impl Iterator<Item = &'static str> {
    judge::FEATURES.iter().map(|feature| feature.name)
}

/// The samples in `text`. None is hidden, so they do not depend on the present model.
pub fn samples(text: &[u8], origin: &Origin) -> Vec<Sample> {
    let (config, mut known) = (Config::default(), Known::default());
    let mut pass = Pass { judge: note, ..Pass::new(&config, &mut known, origin) };
    findings(&mut pass, text, origin, credential_name(origin));
    SAMPLES.take()
}

fn note(candidate: &Candidate) -> Verdict {
    if let Ok(measures) = judge::measures(candidate) {
        let [before, value, after] = [candidate.before, candidate.value, candidate.after].map(<[u8]>::to_vec);
        let measures = measures[..judge::FEATURES.len()].to_vec();
        SAMPLES.with_borrow_mut(|samples| samples.push(Sample { measures, before, value, after }));
    }
    Verdict::Harmless
}
