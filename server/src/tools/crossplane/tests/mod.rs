mod cel;
mod checks;
mod kcl;
mod pipelines;
