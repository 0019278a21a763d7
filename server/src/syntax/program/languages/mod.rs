mod csharp;
mod go;
mod java;
mod python;
mod typescript;

pub use csharp::CSharp;
pub use go::Go;
pub use java::Java;
pub use python::Python;
pub use typescript::TypeScript;
