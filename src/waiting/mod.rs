//! Entities that wait. A `line` keeps their order, a `queue_list` is a line with statistics, and a
//! `resource` is a queue list in front of some servers.

mod line;
pub(crate) mod queue_list;
pub(crate) mod recorder;
mod report;
pub(crate) mod resource;
pub(crate) mod rules;
