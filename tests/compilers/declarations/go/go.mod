// One module holds every SDK and program, so that the real import paths resolve with nothing to download.
module github.com/pulumi

go 1.24
