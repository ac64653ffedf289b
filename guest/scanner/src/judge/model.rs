//! Gradient-boosted decision trees over integers, so that every host gives the same score.
//!
//! `model.bin` is written by `training/train.py`. It holds complete binary trees of one depth, each as an array in which
//! the children of node `n` are `2n + 1` and `2n + 2`. A node has four bytes: a feature, a threshold, and the mean score
//! of the samples that reached it, as a little-endian `i16`. A measure above the threshold leads to the second child.

use super::features::{FEATURES, Measures};

/// Scores are log-odds in fixed point, and this is 1.0.
pub(super) const UNIT: i32 = 256;
const DEPTH: usize = 6;
const NODES: usize = (2 << DEPTH) - 1;
/// This many trees are walked side by side, since each step waits for a load.
const GROUP: usize = 8;
/// Later trees only refine a score, so one that is this far from even odds is final.
const DECIDED: i32 = 7 * UNIT;

type Node = [u8; 4];
type Tree = [Node; NODES];

fn trees() -> &'static [Tree] {
    include_bytes!("model.bin").as_chunks().0.as_chunks().0
}

fn mean([_, _, low, high]: Node) -> i32 {
    i16::from_le_bytes([low, high]).into()
}

fn child(tree: &Tree, node: usize, measures: &Measures) -> usize {
    let [feature, threshold, ..] = tree[node];
    2 * node + 1 + usize::from(measures[usize::from(feature) % measures.len()] > threshold)
}

/// The log-odds that the candidate with these measures is a secret.
pub(super) fn score(measures: &Measures) -> i32 {
    let mut score = 0;
    for group in trees().as_chunks::<GROUP>().0 {
        let mut nodes = [0; GROUP];
        for _ in 0..DEPTH {
            for (node, tree) in nodes.iter_mut().zip(group) {
                *node = child(tree, *node, measures);
            }
        }
        score += nodes.iter().zip(group).map(|(&leaf, tree)| mean(tree[leaf])).sum::<i32>();
        if score.abs() >= DECIDED {
            break;
        }
    }
    score
}

/// The feature that lowered the score most. Each step down a tree is credited with the change in the mean.
pub(super) fn most_negative_feature(measures: &Measures) -> usize {
    let mut credits = [0; FEATURES.len()];
    for tree in trees() {
        let mut node = 0;
        for _ in 0..DEPTH {
            let next = child(tree, node, measures);
            credits[usize::from(tree[node][0])] += mean(tree[next]) - mean(tree[node]);
            node = next;
        }
    }
    (0..credits.len()).min_by_key(|&feature| credits[feature]).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_was_trained_on_these_features() {
        let names: Vec<_> = FEATURES.iter().map(|feature| feature.name).collect();
        let trained_on: Vec<_> = include_str!("model.txt").lines().filter_map(|line| line.split('\t').nth(1)).collect();
        assert_eq!(names, trained_on, "run `make judge`");
        assert_eq!(include_bytes!("model.bin").len() % size_of::<[Tree; GROUP]>(), 0);
    }
}
