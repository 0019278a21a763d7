// Type-checks the packages that `go list -deps -json` prints, and prints a path, a tab and a message for each error.
// The compiler would take many minutes over the SDKs. This skips the bodies of their functions.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"strings"
)

type listing struct {
	Dir, ImportPath string
	GoFiles         []string
	ImportMap       map[string]string
	DepOnly         bool
	Error           *struct{ Err string }
}

var (
	positions = token.NewFileSet()
	checked   = map[string]*types.Package{"unsafe": types.Unsafe}
)

func main() {
	// Each package is listed after those that it imports.
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var listed listing
		if err := input.Decode(&listed); err != nil {
			log.Fatal(err)
		}
		if listed.Error != nil {
			listed.report(listed.Dir+"/", listed.Error.Err)
		} else if checked[listed.ImportPath] == nil {
			listed.check()
		}
	}
}

func (listed listing) check() {
	var files []*ast.File
	for _, name := range listed.GoFiles {
		path := filepath.Join(listed.Dir, name)
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			listed.report(path, "syntax error")
			return
		}
		files = append(files, file)
	}
	config := types.Config{Importer: listed, IgnoreFuncBodies: listed.DepOnly, Error: func(err error) {
		found := err.(types.Error)
		listed.report(positions.Position(found.Pos).Filename, found.Msg)
	}}
	checked[listed.ImportPath], _ = config.Check(listed.ImportPath, positions, files, nil)
}

func (listed listing) Import(path string) (*types.Package, error) {
	if vendored, ok := listed.ImportMap[path]; ok {
		path = vendored
	}
	if checked[path] == nil {
		return nil, fmt.Errorf("no package %s", path)
	}
	return checked[path], nil
}

// A package that is missing or broken shows as an error in the program that imports it.
func (listed listing) report(path, message string) {
	if !listed.DepOnly {
		fmt.Printf("%s\t%s\n", path, strings.Join(strings.Fields(message), " "))
	}
}
