// Compiles each program alone, in one process. Prints a path, a tab and a message for each error.
using System;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

var (framework, sdk, programs) = (args[0], args[1], args[2]);
var references = Directory.GetFiles(framework, "*.dll").Append(sdk)
    .Select(path => MetadataReference.CreateFromFile(path)).ToList();

foreach (var folder in Directory.GetDirectories(programs))
{
    var trees = Directory.GetFiles(folder, "*.cs")
        .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), path: path)).ToList();
    // Only a program may have top-level statements, and only a library may lack an entry point.
    var isProgram = trees.Any(tree => tree.GetRoot().ChildNodes().Any(node => node.IsKind(SyntaxKind.GlobalStatement)));
    var options = new CSharpCompilationOptions(
        isProgram ? OutputKind.ConsoleApplication : OutputKind.DynamicallyLinkedLibrary);
    var found = CSharpCompilation.Create("Program", trees, references, options).GetDiagnostics();
    foreach (var error in found.Where(error => error.Severity == DiagnosticSeverity.Error))
    {
        Console.WriteLine($"{error.Location.SourceTree?.FilePath ?? folder + "/"}\t{error.Id}: {error.GetMessage()}");
    }
}
