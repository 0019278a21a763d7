import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles our declarations, then each program alone. Prints a path, a tab and a message for each error. */
public class Compile {
    static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    static final StandardJavaFileManager FILES = COMPILER.getStandardFileManager(null, Locale.ROOT, null);

    public static void main(String[] args) throws IOException {
        String jars = args[0], declarations = args[1];
        compile(Path.of(declarations), jars);
        for (File program : new File(args[2]).listFiles()) {
            compile(program.toPath(), jars + File.pathSeparator + declarations);
        }
    }

    static void compile(Path folder, String classPath) throws IOException {
        List<Path> sources;
        try (var paths = Files.walk(folder)) {
            sources = paths.filter(path -> path.toString().endsWith(".java")).toList();
        }
        var found = new DiagnosticCollector<JavaFileObject>();
        var options = List.of("-proc:none", "-classpath", classPath, "-d", folder.toString());
        COMPILER.getTask(null, FILES, found, options, null, FILES.getJavaFileObjectsFromPaths(sources)).call();
        for (var error : found.getDiagnostics()) {
            if (error.getKind() == Diagnostic.Kind.ERROR) {
                String path = error.getSource() == null ? folder + "/" : error.getSource().getName();
                System.out.println(path + "\t" + error.getMessage(Locale.ROOT).replaceAll("\\s+", " "));
            }
        }
    }
}
