//! A report as one page that needs no script and no other file.

use super::methods;
use crate::formats::table::Table;
use crate::plot::{Figure, report_figures};
use crate::report::Report;
use html_escape::encode_text;

const STYLE: &str = "body{font:15px/1.5 system-ui,sans-serif;color:#1c2430;max-width:46rem;margin:2rem auto;padding:0 1rem;\
    overflow-wrap:anywhere}h1{font-size:1.4rem}svg{width:100%;max-width:640px;height:auto}figure{margin:2rem 0;\
    break-inside:avoid}figcaption{color:#5a6575}.caution{background:#fdf7e3;padding:.5rem}pre{white-space:pre-wrap;font:inherit}\
    div{overflow:auto}table{border-collapse:collapse;overflow-wrap:normal}td,th{padding:2px 8px;text-align:left;\
    border-bottom:1px solid #d9dee6}";

pub(super) fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{}>\n", encode_text(text), tag.split(' ').next().unwrap_or(tag))
}

pub(super) fn table(title: &str, Table { header, rows }: &Table) -> String {
    let head: String = header.iter().map(|name| element("th", &name.replace('_', " "))).collect();
    let cells = |row: &Vec<crate::formats::table::Cell>| {
        row.iter().map(|cell| element("td", &cell.rounded())).collect::<String>()
    };
    let body: String = rows.iter().map(|row| format!("<tr>{}</tr>", cells(row))).collect();
    format!("<details>{}<div><table><tr>{head}</tr>{body}</table></div></details>\n", element("summary", title))
}

pub(super) fn figure<T>(figure: &Figure<T>, subject: &T) -> String {
    let numbers = table(&format!("Table: {}", figure.title), &(figure.table)(subject));
    format!("<figure>{}{numbers}{}</figure>\n", figure.svg(subject), element("figcaption", figure.caption))
}

/// The `parts` are markup, and the rest text.
pub(super) fn page(title: &str, parts: Vec<String>, methods: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n{}<style>{STYLE}</style>\n{}{}{}</html>\n",
        element("title", &format!("indelscope: {title}")),
        parts.concat(),
        element("h2", "Methods"),
        element("pre", methods)
    )
}

pub fn html(report: &Report) -> String {
    let facts: Vec<String> = report.input.facts().iter().map(|(label, value)| format!("{label}: {value}.")).collect();
    let mut parts = vec![
        element("p", &format!("{}. {}", report.input.alignment_file, facts.join(" "))),
        element("h1", &report.summary),
        element("p", &report.explanation),
    ];
    parts.extend(report.cautions().iter().map(|caution| element("p class=\"caution\"", caution)));
    parts.extend(
        [report.validation_sentence(), report.variant_sentence(), report.run_sentence()]
            .map(|text| element("p", &text)),
    );
    let sentences = [report.bias_sentence(), report.crowding_sentence()];
    parts.extend(sentences.iter().flatten().map(|text| element("p", text)));
    parts.extend(report_figures(report).map(|one| figure(one, report)));
    if let Some(history) = report.history() {
        parts.extend([element("h2", "Which indels happened where?"), element("p", &history.paragraph())]);
        parts.push(table("The events", &history.table(0..history.events.len())));
        parts.push(table("Events on each branch", &history.branch_table()));
    }
    if !report.set_aside.is_empty() {
        parts.push(table("What was set aside", &report.set_aside_table()));
    }
    if !report.ranking.gaps.is_empty() {
        parts.extend([
            table("The least likely rows", &report.ranking.row_table()),
            table("The longest gaps", &report.ranking.gap_table()),
        ]);
    }
    page(&report.input.alignment_file, parts, &methods(report))
}
