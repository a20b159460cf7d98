package payloadbench.toolbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.tools.javac.api.JavacTaskPool;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** The compiler for one class path. Like JShell, it reads the libraries' classes only once. */
final class Javac {
  private static final List<String> OPTIONS = List.of("-proc:none", "-nowarn");

  private final List<File> classPath = new ArrayList<>();
  private final StandardJavaFileManager files =
      ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, null, UTF_8);
  private JavacTaskPool pool;

  Javac(String classPath) {
    for (String entry : classPath.split(File.pathSeparator)) {
      this.classPath.add(new File(entry));
    }
  }

  void compile(String[] sources, File output) throws IOException {
    if (pool == null) {
      pool = new JavacTaskPool(1);
      files.setLocation(StandardLocation.CLASS_PATH, classPath);
    }
    files.setLocation(StandardLocation.CLASS_OUTPUT, List.of(output));
    var found = new DiagnosticCollector<JavaFileObject>();
    var units = files.getJavaFileObjects(sources);
    if (pool.getTask(null, files, found, OPTIONS, null, units, task -> task.call())) {
      return;
    }
    // Nothing of a failure may reach the next program.
    pool = null;
    for (var each : found.getDiagnostics()) {
      if (each.getKind() == Diagnostic.Kind.ERROR) {
        String place = each.getSource() == null ? "" : new File(each.getSource().getName()).getName();
        throw new IllegalStateException(
            place + ":" + each.getLineNumber() + ": " + each.getMessage(Locale.ROOT));
      }
    }
    throw new IllegalStateException("it stopped without a reason");
  }
}
