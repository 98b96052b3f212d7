//! Two picture files.

use std::path::Path;

use spellbound_picture::compare::compare;

use super::request::Request;
use super::summary::Summary;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::report::Report;

/// Compares two pictures, or two files of raw bitplanes.
pub fn pictures(context: &Context, request: &Request, paths: [&Path; 2]) -> Result<Summary> {
    let options = request.options(context)?;
    let (first, second) = (request.load(context, paths[0])?, request.load(context, paths[1])?);
    let outputs = request.check_outputs(context)?;
    let found = compare(&first, &second, &options).map_err(Error::input)?;
    outputs.write_diff(&found, &first)?;
    let names = paths.map(Path::to_string_lossy);
    let summary = Summary::new(&found, &options, [&names[0], &names[1]]);
    if let Some(file) = &outputs.report {
        let mut page = Report::new(names.join(" and "));
        page.add_comparison([(&names[0], &first), (&names[1], &second)], &found, &summary.describe(context));
        page.write(file)?;
    }
    Ok(summary)
}
