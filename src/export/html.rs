//! A report as one page that needs no script and no other file.

use super::methods;
use crate::formats::table::Table;
use crate::glossary::TERMS;
use crate::plot::{Figure, figures_of_check, report_figures};
use crate::report::{Checked, Checklist, Portrait, Report, Subject};
use html_escape::encode_text;

const STYLE: &str = "body{font:15px/1.5 system-ui,sans-serif;color:#1c2430;max-width:46rem;margin:2rem auto;padding:0 1rem;\
    overflow-wrap:anywhere}h1{font-size:1.4rem}svg{width:100%;max-width:640px;height:auto}figure{margin:2rem 0;\
    break-inside:avoid}figcaption{color:#5a6575}.caution{background:#fdf7e3;padding:.5rem}dt{font-weight:600}dd{margin:0 0 .4rem}.passed{padding:.5rem}pre{white-space:pre-wrap;font:inherit}\
    div{overflow:auto}table{border-collapse:collapse;overflow-wrap:normal}td,th{padding:2px 8px;text-align:left;\
    border-bottom:1px solid #d9dee6}.narrow{display:none}@media screen and (max-width:480px){.narrow{display:block}\
    .wide{display:none}}";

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
    format!(
        "<figure><div class=\"wide\">{}</div><div class=\"narrow\">{}{}</div>{numbers}{}</figure>\n",
        figure.svg(subject),
        element("b", figure.title),
        figure.narrow_svg(subject),
        element("figcaption", figure.caption)
    )
}

/// The `parts` are markup, and the rest text.
pub(super) fn page(title: &str, parts: Vec<String>, methods: &str) -> String {
    let terms: String =
        TERMS.iter().map(|term| element("dt", term.spellings[0]) + &element("dd", term.meaning)).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n{}<style>{STYLE}</style>\n{}{}{}<details><summary>Terms</summary><dl>{terms}</dl></details>\n</html>\n",
        element("title", &format!("indelscope: {title}")),
        parts.concat(),
        element("h2", "Methods"),
        element("pre", methods)
    )
}

fn figures(report: &Report, names: &[&str]) -> String {
    report_figures(report).filter(|one| names.contains(&one.name)).map(|one| figure(one, report)).collect()
}

fn check(report: &Report, check: &Checked) -> String {
    let mut evidence = figures(report, figures_of_check(check.subject));
    if check.subject == Subject::Rows && !report.ranking.gaps.is_empty() {
        evidence += &table("The least likely rows", &report.ranking.row_table());
        evidence += &table("The longest gaps", &report.ranking.gap_table());
    } else if check.subject == Subject::Calibration {
        evidence = element("p", &report.validation_sentence()) + &evidence;
    }
    let line = format!("{}. {}: {}", check.outcome(), check.subject.title(), check.finding);
    let class = if check.passed { "passed" } else { "caution" };
    match evidence.is_empty() {
        true => element(&format!("p class=\"{class}\""), &line),
        false => format!("<details>{}{evidence}</details>\n", element(&format!("summary class=\"{class}\""), &line)),
    }
}

pub fn html(report: &Report) -> String {
    let facts: Vec<String> = report.input.facts().iter().map(|(label, value)| format!("{label}: {value}.")).collect();
    let Portrait { headline, traits } = report.portrait();
    let traits: String = traits.iter().map(|one| element("dt", one.question) + &element("dd", &one.answer)).collect();
    let mut parts = vec![
        element("p", &format!("{}. {}", report.input.alignment_file, facts.join(" "))),
        element("h1", &headline),
        format!("<dl>{traits}</dl>\n"),
        element("p", &format!("Brackets hold 95% intervals. Settings: {}.", report.settings.text())),
    ];
    parts.extend(report.cautions().iter().map(|caution| element("p class=\"caution\"", caution)));
    if let Some(history) = report.history() {
        parts.extend([element("h2", "Which indels happened where?"), element("p", &history.paragraph())]);
        parts.push(table("The events", &history.table(0..history.events.len())));
        parts.push(table("Events on each branch", &history.branch_table()));
    }
    if !report.set_aside.is_empty() {
        parts.push(table("What was set aside", &report.set_aside_table()));
    }
    for Checklist { question, answer, checks } in report.checklists() {
        parts.extend([element("h2", question), element("p", &answer)]);
        parts.extend(checks.iter().map(|one| check(report, one)));
    }
    parts.extend([
        element("h2", "Which law?"),
        element("p", &report.explanation),
        figures(report, &["families", "gap_lengths"]),
    ]);
    parts.push(element("h2", "With what parameters?"));
    let sentences = [
        Some(report.variant_sentence()),
        report.bias_sentence(),
        report.crowding_sentence(),
        Some(report.run_sentence()),
    ];
    parts.extend(sentences.iter().flatten().map(|text| element("p", text)));
    parts.push(figures(report, &["parameters", "gap_costs"]));
    page(&report.input.alignment_file, parts, &methods(report))
}
