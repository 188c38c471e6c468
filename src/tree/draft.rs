//! From a tree as a file wrote it to the one that is simulated: pruned, rooted and ordered.

use super::{Node, Tree};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DraftNode {
    pub parent: usize,
    pub branch_length: f64,
    /// Set on tips only.
    pub name: Option<String>,
}

/// Nodes in any order that puts parents before their children. Node 0 is the top.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    pub nodes: Vec<DraftNode>,
    /// Whether the file says that the top is no root.
    pub unrooted: bool,
    /// Those that are names, and not support values.
    pub inner_labels: Vec<String>,
    /// So many lengths were set to zero.
    pub negative_branches: usize,
}

/// For each node, its neighbours and the lengths of the branches to them.
type Graph = Vec<Vec<(usize, f64)>>;

/// A walk away from one node: each node, the one before it, and the length of the branch between them.
type Walk = Vec<(usize, usize, f64)>;

impl Draft {
    pub fn tip_names(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter_map(|node| node.name.as_deref())
    }

    /// The tree of the tips that `keep` accepts, of which there must be two or more. A tree written with three or
    /// more branches at its top is unrooted, and gets its root at its midpoint.
    pub fn finish(&self, keep: impl Fn(&str) -> bool) -> Tree {
        let (names, top, mut graph) = self.pruned(keep);
        let root = if self.is_unrooted() { midpoint(&mut graph, &names) } else { top };
        ordered(&graph, &names, root)
    }

    pub(crate) fn is_unrooted(&self) -> bool {
        let (_, top, graph) = self.pruned(|_| true);
        self.unrooted || graph[top].len() > 2
    }

    /// With the root where it stands, for a tree that was finished before it was stored. Pruning can leave a root with
    /// three branches.
    pub(crate) fn as_written(&self) -> Tree {
        let (names, top, graph) = self.pruned(|_| true);
        ordered(&graph, &names, top)
    }

    /// The kept tips' names by node, their common ancestor, and the branches between them.
    fn pruned(&self, keep: impl Fn(&str) -> bool) -> (Vec<Option<&str>>, usize, Graph) {
        let names: Vec<_> = self.nodes.iter().map(|node| node.name.as_deref().filter(|name| keep(name))).collect();
        let mut kept: Vec<usize> = names.iter().map(|name| usize::from(name.is_some())).collect();
        for v in (1..kept.len()).rev() {
            kept[self.nodes[v].parent] += kept[v];
        }
        let top = kept.iter().rposition(|&count| count == kept[0]).unwrap_or(0);
        let mut graph = vec![Vec::new(); kept.len()];
        for (v, node) in self.nodes.iter().enumerate().filter(|&(v, _)| kept[v] > 0 && kept[v] < kept[0]) {
            graph[v].push((node.parent, node.branch_length));
            graph[node.parent].push((v, node.branch_length));
        }
        (names, top, graph)
    }
}

impl Tree {
    /// With its root on the branch that parts the outgroup from the other tips, if one does. A root that is on that
    /// branch already stays; otherwise it goes halfway along it.
    pub(crate) fn rooted_on(&self, is_outgroup: impl Fn(&str) -> bool) -> Option<Self> {
        let marked: Vec<bool> = self.names.iter().map(|name| is_outgroup(name)).collect();
        let parts_them = |node: &Node| {
            let within = marked[node.tips.start as usize];
            (0..).zip(&marked).all(|(tip, &mark)| node.tips.contains(&tip) == (mark == within))
        };
        let branches: Vec<usize> = (1..self.nodes.len()).filter(|&v| parts_them(&self.nodes[v])).collect();
        let &[below] = &branches[..] else { return (branches.len() == 2).then(|| self.clone()) };
        let mut graph: Graph = vec![Vec::new(); self.nodes.len()];
        for (v, node) in self.nodes.iter().enumerate().skip(1) {
            graph[v].push((node.parent as usize, node.branch_length));
            graph[node.parent as usize].push((v, node.branch_length));
        }
        let name = |node: &Node| node.is_tip().then(|| self.names[node.tips.start as usize].as_str());
        let names: Vec<_> = self.nodes.iter().map(name).collect();
        let root =
            split(&mut graph, [self.nodes[below].parent as usize, below], [self.nodes[below].branch_length / 2.0; 2]);
        Some(ordered(&graph, &names, root))
    }
}

fn walk(graph: &Graph, start: usize) -> Walk {
    let mut order = vec![(start, start, 0.0)];
    let mut next = 0;
    while let Some(&(v, from, _)) = order.get(next) {
        order.extend(graph[v].iter().filter(|&&(w, _)| w != from).map(|&(w, length)| (w, v, length)));
        next += 1;
    }
    order
}

/// Adds a node halfway along the longest path between two tips, unless one is there already, and returns it.
/// Ties go by name, so the choice does not depend on how the tree was written.
fn midpoint(graph: &mut Graph, names: &[Option<&str>]) -> usize {
    let tips = || (0..names.len()).filter(|&v| names[v].is_some());
    let farthest = |start: usize| {
        let mut back = vec![(start, 0.0); graph.len()];
        for (v, from, length) in walk(graph, start) {
            back[v] = (from, back[from].1 + length);
        }
        let others = tips().filter(|&v| v != start);
        let end = others.max_by(|&a, &b| back[a].1.total_cmp(&back[b].1).then(names[b].cmp(&names[a])));
        (end.unwrap_or(start), back)
    };
    let (start, _) = farthest(tips().min_by_key(|&v| names[v]).unwrap_or(0));
    let (mut below, back) = farthest(start);
    let half = back[below].1 / 2.0;
    while back[back[below].0].1 > half {
        below = back[below].0;
    }
    let above = back[below].0;
    let up = half - back[above].1;
    let down = back[below].1 - half;
    if let Some(&(at, _)) = [(above, up), (below, down)].iter().find(|&&(v, off)| off <= 1e-12 && names[v].is_none()) {
        return at;
    }
    split(graph, [above, below], [up, down])
}

/// Adds a node on the branch between two others, at these distances from them, and returns it.
fn split(graph: &mut Graph, [above, below]: [usize; 2], [up, down]: [f64; 2]) -> usize {
    let middle = graph.len();
    for (v, other, length) in [(above, below, up), (below, above, down)] {
        graph[v].retain(|&(w, _)| w != other);
        graph[v].push((middle, length));
    }
    graph.push(vec![(above, up), (below, down)]);
    middle
}

/// Lays the graph out in preorder from `root`, joining the branches around nodes with one child.
fn ordered(graph: &Graph, names: &[Option<&str>], root: usize) -> Tree {
    let name_of = |v: usize| names.get(v).copied().flatten();
    let mut first_name: Vec<Option<&str>> = (0..graph.len()).map(name_of).collect();
    let mut tips: Vec<u32> = first_name.iter().map(|name| u32::from(name.is_some())).collect();
    for &(v, from, _) in walk(graph, root).iter().skip(1).rev() {
        first_name[from] = first_name[from].into_iter().chain(first_name[v]).min();
        tips[from] += tips[v];
    }
    let mut tree = Tree { nodes: Vec::new(), names: Vec::new() };
    let mut stack = vec![(root, root, 0, 0.0)];
    while let Some((v, from, parent, branch_length)) = stack.pop() {
        let mut children: Vec<_> = graph[v].iter().filter(|&&(w, _)| w != from).collect();
        if let [&(only, length)] = children[..] {
            stack.push((only, v, parent, branch_length + length));
            continue;
        }
        let index = tree.nodes.len() as u32;
        let first = tree.names.len() as u32;
        tree.nodes.push(Node { parent, branch_length, tips: first..first + tips[v] });
        tree.names.extend(name_of(v).map(String::from));
        children.sort_by_key(|&&(w, _)| std::cmp::Reverse(first_name[w]));
        stack.extend(children.into_iter().map(|&(w, length)| (w, v, index, length)));
    }
    tree
}

#[cfg(test)]
mod tests {
    use crate::formats::newick;

    fn finished(text: &str, dropped: &str) -> String {
        newick::write(&newick::read(text).unwrap().finish(|name| name != dropped))
    }

    #[test]
    fn a_rooted_tree_keeps_its_root_whatever_the_order_of_children() {
        assert_eq!(finished("((c:1,b:2):3,a:0.5):7;", ""), "(a:0.5,(b:2,c:1):3);");
    }

    #[test]
    fn an_unrooted_tree_is_rooted_at_its_midpoint_however_it_is_written() {
        for text in ["(a:1,b:2,(c:1,d:7):1);", "(d:7,c:1,(b:2,a:1):1);"] {
            assert_eq!(finished(text, ""), "(((a:1,b:2):1,c:1):2,d:5);");
        }
    }

    #[test]
    fn an_outgroup_roots_the_tree_on_its_own_branch() {
        let tree = newick::read("((a:1,b:2):1,((c:4,d:1):2,e:1):3);").unwrap().finish(|_| true);
        let rooted = |outgroup: &str| tree.rooted_on(|name| outgroup.contains(name)).map(|tree| newick::write(&tree));
        assert_eq!(rooted("c").unwrap(), "((((a:1,b:2):4,e:1):2,d:1):2,c:2);");
        assert_eq!(rooted("abe").unwrap(), "(((a:1,b:2):4,e:1):1,(c:4,d:1):1);");
        assert_eq!(rooted("ab"), Some(newick::write(&tree)));
        assert_eq!((rooted("ac"), rooted("abcde")), (None, None));
    }

    #[test]
    fn a_midpoint_on_a_node_adds_no_branch() {
        assert_eq!(finished("(a:2,b:2,c:1);", ""), "(a:2,b:2,c:1);");
    }

    #[test]
    fn pruning_joins_branches_and_drops_the_stem() {
        assert_eq!(finished("((a:1,x:1):2,(b:1,c:1):1);", "x"), "(a:3,(b:1,c:1):1);");
        assert_eq!(finished("(x:1,(a:1,(b:1,c:1):1):9);", "x"), "(a:1,(b:1,c:1):1);");
    }

    #[test]
    fn a_stored_tree_keeps_a_root_of_three_branches() {
        let stored = newick::read("(x:1,(a:1,b:2,c:7):1);").unwrap().finish(|name| name != "x");
        assert_eq!(newick::read(&newick::write(&stored)).unwrap().as_written(), stored);
    }
}
