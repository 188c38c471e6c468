//! The tree of some of the tips.

use super::{Node, Tree};

impl Tree {
    /// Its root is the common ancestor of `tips`, which must be two or more and ascending. They keep their order.
    pub(crate) fn subtree(&self, tips: &[usize]) -> Self {
        let kept_before = |tip: u32| tips.partition_point(|&kept| kept < tip as usize) as u32;
        let mut nodes: Vec<Node> = Vec::new();
        // For each of the old nodes, the new one whose branch it lies on.
        let mut places = vec![0; self.nodes.len()];
        for (v, node) in self.nodes.iter().enumerate() {
            let below = kept_before(node.tips.start)..kept_before(node.tips.end);
            let above = places[node.parent as usize];
            if v > 0 && nodes[above].tips == below {
                places[v] = above;
                nodes[above].branch_length += node.branch_length;
            } else if !below.is_empty() {
                places[v] = nodes.len();
                nodes.push(Node { parent: above as u32, branch_length: node.branch_length, tips: below });
            }
        }
        nodes[0].branch_length = 0.0;
        Self { nodes, names: tips.iter().map(|&tip| self.names[tip].clone()).collect() }
    }

    /// The tip nearest to the root among those that part from `tip` there.
    pub(crate) fn across_the_root(&self, tip: usize) -> usize {
        let side = self.nodes[1..].iter().find(|node| node.tips.contains(&(tip as u32))).expect("it is a tip");
        let others = self.nodes.iter().zip(self.depths());
        let others = others.filter(|(node, _)| node.is_tip() && !side.tips.contains(&node.tips.start));
        others.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a root has two sides").0.tips.start as usize
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::newick;

    #[test]
    fn a_subtree_joins_branches_and_drops_the_stem() {
        let tree = newick::read("(((a:1,b:2):4,(c:8,d:16):32):64,(e:3,f:1):1);").unwrap().finish(|_| true);
        assert_eq!(newick::write(&tree.subtree(&[0, 2, 3])), "(a:5,(c:8,d:16):32);");
        assert_eq!(newick::write(&tree.subtree(&[1, 2, 5])), "((b:6,c:40):64,f:2);");
        assert_eq!([tree.across_the_root(1), tree.across_the_root(4)], [5, 0]);
    }
}
