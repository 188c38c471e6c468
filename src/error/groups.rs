//! What can be wrong with a study's table of groups.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GroupsProblem {
    #[error("this is a workbook or an archive. Save the table of groups as CSV or as tab-separated text")]
    Workbook,
    #[error(
        "no row has one of the study's data sets beside a group. Name them as the study's table does, one in each row"
    )]
    NoneNamed,
    #[error("it is unclear which column holds the groups. Head that one “group”")]
    WhichColumn,
    #[error("this row has more words than the header. Put a name with spaces in quotes, or part the columns by tabs")]
    LooseWords,
    #[error("this seems to have a column for each group. Give each data set a row, with its group beside it")]
    Columns,
    #[error("{name} is in two groups, “{}” and “{}”. Keep one", groups[0], groups[1])]
    TwoGroups { name: String, groups: [String; 2] },
    #[error("“{cell}” could be {names}. Write the whole name, with its folder")]
    Ambiguous { cell: String, names: String },
}
