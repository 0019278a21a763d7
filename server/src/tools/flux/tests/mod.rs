mod references;
mod settings;
