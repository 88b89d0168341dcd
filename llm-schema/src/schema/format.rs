//! The values of `format`. The derive holds their source, since it checks literals with them.

llm_schema_derive::__define_formats!();
