//! Previous and Next, which walk the table that the user came from, in its order.

use maud::{Markup, html};

use crate::arena::Recorded;
use crate::arena::analysis::Comparison;
use crate::arena::report::table::{Link, Row, Table};
use crate::arena::report::views;
use crate::web::pages::{case_address, run_address};
use crate::web::serve::catalog::Catalog;
use crate::web::serve::compare::seed_table;
use crate::web::serve::context::Context;
use crate::web::serve::runs::place_of;

pub(super) fn navigation(
    catalog: &Catalog,
    run: &Recorded,
    index: u64,
    context: &Context,
) -> Markup {
    let cases = match table(catalog, run, context) {
        Some(table) => cases_in(&table, run, context),
        None => run.records.keys().chain(run.unjudged.keys()).map(|&it| (it, true)).collect(),
    };
    // This case may itself be hidden by the filter, and still has neighbours.
    let place = cases.iter().position(|case| case.0 == index);
    let (before, rest) = cases.split_at(place.unwrap_or(0));
    let shown = |cases: &[(u64, bool)]| cases.iter().filter(|case| case.1).count();
    let link = |case: &(u64, bool)| {
        context.link(&case_address(&run.name, &run.manifest.cases.name(case.0)))
    };
    let previous = before.iter().rfind(|case| case.1).map(link);
    let next = rest.iter().find(|case| case.1 && case.0 != index).map(link);
    let back = match context.pair(&run.name) {
        Some(_) => context.link("/compare") + "#seeds",
        None => context.link(&run_address(&run.name)) + "#cases",
    };
    html! {
        nav.row aria-label="Cases" {
            a.button href=[previous] rel="prev" aria-label="Previous case" { "‹" span.wide { "\u{a0}Previous" } }
            a #table href=(back) title="Back to the table" {
                @if place.is_some_and(|at| cases[at].1) { (shown(before) + 1) " of " (shown(&cases)) } @else { "Table" }
            }
            a.button href=[next] rel="next" aria-label="Next case" { span.wide { "Next\u{a0}" } "›" }
        }
    }
}

/// Returns the table that the user came from, unless it simply lists all the run's cases.
fn table(catalog: &Catalog, run: &Recorded, context: &Context) -> Option<Table> {
    let archive = || catalog.archive(&catalog.listing());
    if let Some(pair) = context.pair(&run.name) {
        return seed_table(catalog, &archive(), pair).ok();
    }
    context.get("filter").or(context.get("sort"))?;
    let archive = archive();
    let comparison = Comparison::unpaired(&[run], place_of(&archive, &run.name).ok()?.0);
    Some(views::cases(&comparison.runs[0], &comparison))
}

/// Returns the index of each of the run's cases in the table, and whether the filter shows it.
fn cases_in(table: &Table, run: &Recorded, context: &Context) -> Vec<(u64, bool)> {
    let index = |row: &Row| {
        row.cells.iter().find_map(|cell| match cell.link.as_deref()? {
            Link::Case { run: name, case } if *name == run.name => {
                run.manifest.cases.index_of(case)
            }
            _ => None,
        })
    };
    let matches = context.get("filter").and_then(|filter| table.matches(filter));
    let is_shown = |row: usize| matches.as_ref().is_none_or(|matches| matches[row]);
    let order = table.order(context.get("sort").unwrap_or_default()).into_iter();
    order.filter_map(|row| Some((index(&table.rows[row])?, is_shown(row)))).collect()
}
