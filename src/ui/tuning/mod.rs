//! A tuning's result as text, JSON and a page.

mod page;
mod text;
