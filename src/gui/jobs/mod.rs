//! Work off the UI thread: the job itself, and the jobs that several screens share.

pub mod job;
pub mod journal_link;
pub mod pipeline;
mod preview;
