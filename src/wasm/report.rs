//! A report as part of a reply.

use std::ops::Deref;
use std::rc::Rc;

use serde::{Serialize, Serializer};

use crate::engine::Report;
use crate::report::json::ValidationReport;

/// Serializes as `check --format json` prints it. It is shared, since a preview and its refusal show the same one.
#[derive(Clone)]
pub struct JsonReport(Rc<Report>);

impl From<Report> for JsonReport {
    fn from(report: Report) -> Self {
        Self(Rc::new(report))
    }
}

impl Deref for JsonReport {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.0
    }
}

impl Serialize for JsonReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ValidationReport::from(&*self.0).serialize(serializer)
    }
}
