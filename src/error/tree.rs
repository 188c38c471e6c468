//! What can be wrong with a tree's text.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TreeProblem {
    #[error("this file holds an alignment, where a tree was expected. Give a tree in Newick or NEXUS format")]
    AlignmentForTree,
    #[error("expected a tree, which starts with '('. Save it as Newick or NEXUS")]
    NotATree,
    #[error("the tree ends with {0} opening bracket(s) unclosed. Check whether the file was cut short")]
    UnclosedBracket(usize),
    #[error("unexpected {0:?} in the tree. Check its brackets, and put quotes around names that hold ( ) , : or ;")]
    UnexpectedInTree(String),
    #[error("a tip of the tree has no name. Check for a stray comma")]
    UnnamedTip,
    #[error("{0} has no branch length. Use a tree with lengths in substitutions per site, as IQ-TREE or RAxML writes")]
    MissingLength(String),
    #[error("{0:?} is not a branch length. Write a number such as 0.12")]
    BadLength(String),
    #[error("branch lengths are written with a decimal comma ({0}). Save the tree with decimal points")]
    DecimalComma(String),
    #[error("the branch length {0} is negative. Set it to zero, or estimate the lengths by maximum likelihood")]
    NegativeLength(f64),
    #[error("the file holds several trees. Keep one, such as the best or the consensus tree")]
    SeveralTrees,
}
