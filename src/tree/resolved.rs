//! A binary tree in place of one with polytomies.

use super::{Node, Tree};

impl Tree {
    /// More than two children are halved again and again, under new branches of length 0. The tips keep their order.
    pub(crate) fn resolved(&self) -> Self {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (v, node) in self.nodes.iter().enumerate().skip(1) {
            children[node.parent as usize].push(v);
        }
        let mut nodes = Vec::new();
        // Each is one old node, or several siblings that get a new one; and the new number of its parent.
        let mut stack: Vec<(&[usize], u32)> = vec![(&[0], 0)];
        while let Some((group, parent)) = stack.pop() {
            let [first, last] = [0, group.len() - 1].map(|at| &self.nodes[group[at]]);
            let (below, branch_length) = match group {
                &[v] => (&children[v][..], first.branch_length),
                _ => (group, 0.0),
            };
            if !below.is_empty() {
                let (left, right) = below.split_at(below.len() / 2);
                stack.extend([right, left].map(|half| (half, nodes.len() as u32)));
            }
            nodes.push(Node { parent, branch_length, tips: first.tips.start..last.tips.end });
        }
        Self { nodes, names: self.names.clone() }
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::newick;

    #[test]
    fn polytomies_are_halved_and_the_rest_stays() {
        let tree = newick::read("((a:1,b:2,c:3,d:4):5,e:6,(f:7,g:8):9);").unwrap().as_written();
        assert_eq!(newick::write(&tree.resolved()), "(((a:1,b:2):0,(c:3,d:4):0):5,(e:6,(f:7,g:8):9):0);");
    }
}
